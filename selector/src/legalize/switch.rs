//! Switches become jump tables where their cases are dense, and a binary search elsewhere.

use rustc_hash::FxHashMap;

use crate::mir::{Block, Cursor, Inst, Position, Ty, Value};
use crate::{IntPred, op};

/// The fewest cases that are worth a table.
const MIN_TABLE_CASES: usize = 4;
/// The most entries in a table for each case.
const MAX_ENTRIES_PER_CASE: u64 = 10;

/// `word` is the type of a table's index.
pub(super) fn lower(cursor: &mut Cursor, inst: Inst, word: Ty) {
    let function = &*cursor.function;
    let (value, head) = (function.value(inst, 0), function.block_of(inst).expect("the switch is in a block"));
    let default = function.operand(inst, 1).block().expect("a switch has a default");
    let cases =
        function.operands(inst)[2..].chunks_exact(2).filter_map(|case| Some((case[0].imm()?, case[1].block()?)));
    let mut cases: Vec<_> = cases.filter(|case| case.1 != default).collect();
    cases.sort_unstable();
    cursor.function.remove(inst);
    cursor.position = Position::End(head);
    let value = if cursor.ty(value).bits() < word.bits() { cursor.convert(op::G_SEXT, word, value) } else { value };
    let mut search = Search { cursor, value, word, default, last: head, edges: FxHashMap::default() };
    search.dispatch(head, &cases);
    let mut edges: Vec<_> = search.edges.into_iter().collect();
    edges.sort_unstable();
    for (target, mut sources) in edges {
        sources.sort_unstable();
        sources.dedup();
        cursor.function.replace_predecessor(target, head, &sources);
    }
}

struct Search<'a, 'f> {
    cursor: &'a mut Cursor<'f>,
    value: Value,
    word: Ty,
    default: Block,
    /// The block that new ones follow.
    last: Block,
    /// The blocks that now go to each target.
    edges: FxHashMap<Block, Vec<Block>>,
}

impl Search<'_, '_> {
    fn dispatch(&mut self, block: Block, cases: &[(i64, Block)]) {
        self.cursor.position = Position::End(block);
        match *cases {
            [] => {
                self.cursor.jump(self.default);
                self.link(block, self.default);
            }
            [(low, _), .., (high, _)] if self.is_dense(cases.len(), high.abs_diff(low)) => self.table(block, cases),
            [(number, target), ref rest @ ..] if cases.len() < MIN_TABLE_CASES => {
                let is_case = self.cursor.compare_imm(IntPred::Eq, self.value, number);
                let next = if rest.is_empty() { self.default } else { self.new_block() };
                self.cursor.branch(is_case, target, next);
                self.link(block, target);
                if rest.is_empty() { self.link(block, next) } else { self.dispatch(next, rest) }
            }
            _ => {
                let (lower, upper) = cases.split_at(cases.len() / 2);
                let is_upper = self.cursor.compare_imm(IntPred::Sge, self.value, upper[0].0);
                let (lower_block, upper_block) = (self.new_block(), self.cursor.function.new_block());
                self.cursor.branch(is_upper, upper_block, lower_block);
                self.dispatch(lower_block, lower);
                self.cursor.function.place_block_after(upper_block, self.last);
                self.last = upper_block;
                self.dispatch(upper_block, upper);
            }
        }
    }

    fn is_dense(&self, count: usize, span: u64) -> bool {
        let is_allowed = !self.cursor.function.attributes.no_jump_tables;
        is_allowed && count >= MIN_TABLE_CASES && span < count as u64 * MAX_ENTRIES_PER_CASE
    }

    fn table(&mut self, block: Block, cases: &[(i64, Block)]) {
        let (low, high) = (cases[0].0, cases[cases.len() - 1].0);
        let index =
            if low == 0 { self.value } else { self.cursor.binary_imm(op::G_ADD, self.value, low.wrapping_neg()) };
        let is_outside = self.cursor.compare_imm(IntPred::Ugt, index, high - low);
        let inside = self.new_block();
        self.cursor.branch(is_outside, self.default, inside);
        self.link(block, self.default);
        let mut targets = vec![self.default; (high - low + 1) as usize];
        cases.iter().for_each(|&(number, target)| targets[(number - low) as usize] = target);
        targets.iter().for_each(|&target| self.link(inside, target));
        self.cursor.position = Position::End(inside);
        let index = self.cursor.convert(op::G_TRUNC, self.word, index);
        let table = self.cursor.function.jump_tables.push(targets);
        self.cursor.emit(op::G_BRJT, 0, &[index.into(), table.into()]);
    }

    fn new_block(&mut self) -> Block {
        self.last = self.cursor.function.new_block_after(self.last);
        self.last
    }

    fn link(&mut self, from: Block, target: Block) {
        self.edges.entry(target).or_default().push(from);
    }
}
