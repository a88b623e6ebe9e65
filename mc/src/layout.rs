//! Gives blocks their offsets, and branches the shortest form that reaches.
//!
//! Most instructions have the same bytes wherever they land. Only the others, the spans, take part in layout.

use tinsel_ir::mir::{Align, Block, EntityVec, Function, Inst, JumpTable, Opcode, Operand};
use tinsel_ir::tables::{Evaluator, ImmForm, ImmKind, InstInfo, Props, RuleSet};
use tinsel_ir::{Error, Result};

use crate::encode::length;
use crate::operands::imm_kind;

/// Real code settles in a few rounds, but a chain of branches that each push the next out of reach would take a round
/// for each. From this round on, branches are judged as if all had their longest form, which ends it.
const EXACT_ROUNDS: usize = 12;

/// A place in a function, by what comes before it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Point {
    /// Bytes outside spans, with inline assembly at its largest.
    pub fixed: i64,
    /// How many of those bytes inline assembly may not need.
    pub slack: i64,
    pub spans: usize,
}

/// An instruction whose bytes depend on the layout, with the jump table that follows it.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub inst: Inst,
    pub start: Point,
    /// Where it belongs among the output of the other instructions.
    pub cut: usize,
    /// It is only the gap that aligns the instruction, which is data.
    pub is_padding: bool,
    /// With its table and that table's padding.
    size: i64,
}

/// A jump table that lies in the code.
pub(crate) struct InlineTable {
    pub table: JumpTable,
    pub entry: Opcode,
}

impl InlineTable {
    #[inline]
    pub fn after(info: &InstInfo, operands: &[Operand], rules: &RuleSet) -> Option<InlineTable> {
        operands.iter().take(info.operands.len()).enumerate().find_map(|(index, operand)| {
            let Operand::Table(table) = *operand else { return None };
            let ImmForm::Table { entry } = imm_kind(info, index, rules)?.form else { return None };
            Some(InlineTable { table, entry: entry? })
        })
    }

    /// Where in the table an entry's distance counts from: data from the table's start, and a branch from its own.
    pub fn origin(&self, index: usize, rules: &RuleSet) -> usize {
        let entry = rules.inst(self.entry);
        if entry.props.contains(Props::DATA) { 0 } else { index * entry.encoding.bytes.len() }
    }

    /// Without padding.
    pub fn size(&self, function: &Function, rules: &RuleSet) -> usize {
        function.jump_tables[self.table].len() * rules.inst(self.entry).encoding.bytes.len()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Fails,
    /// It depends on the size of inline assembly, which only the assembler knows.
    Unsure,
    Reaches,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub spans: Vec<Span>,
    pub blocks: EntityVec<Block, Point>,
    /// The place that the next instruction will have.
    pub end: Point,
    /// What the function's start must have for its data.
    pub align: Align,
    /// The total size of the first so many spans.
    before: Vec<i64>,
    instruction_align: usize,
}

impl Layout {
    pub fn reset(&mut self, function: &Function, instruction_align: usize) {
        self.spans.clear();
        self.blocks.reset(function.block_count(), Point::default());
        (self.end, self.align, self.instruction_align) = (Point::default(), Align::BYTE, instruction_align);
    }

    pub fn add_span(&mut self, inst: Inst, cut: usize, function: &Function, rules: &RuleSet) {
        let size = self.size(inst, function.opcode(inst), function, rules);
        self.spans.push(Span { inst, start: self.end, cut, is_padding: false, size });
        self.end.spans += 1;
    }

    /// Leaves room to align a block that starts a run of data.
    pub fn align_data(&mut self, function: &Function, block: Block, cut: usize, rules: &RuleSet) {
        let align_of = |inst: Inst| {
            Some(rules.inst(function.opcode(inst)))
                .filter(|info| info.props.contains(Props::DATA))
                .map(|info| info.align)
        };
        let Some((inst, align)) = function.first_inst(block).and_then(|inst| Some((inst, align_of(inst)?))) else {
            return;
        };
        if self.spans.last().filter(|last| last.cut == cut).and_then(|last| align_of(last.inst)) != Some(align) {
            let size = i64::from(align).saturating_sub(self.instruction_align as i64).max(0);
            self.spans.push(Span { inst, start: self.end, cut, is_padding: true, size });
            self.end.spans += 1;
            self.align = self.align.max(Align::of(align.into()));
        }
    }

    /// The offset of a point from the function's start, once branches are relaxed.
    #[inline]
    pub fn offset(&self, point: Point) -> i64 {
        point.fixed + self.before[point.spans]
    }

    /// Follows `relaxed` until every label is in reach.
    pub fn relax(&mut self, function: &mut Function, rules: &RuleSet, evaluator: &mut Evaluator) -> Result<()> {
        for round in 0.. {
            if round == EXACT_ROUNDS {
                self.sum_sizes(|layout, span| {
                    let forms = std::iter::successors(Some(function.opcode(span.inst)), |&at| rules.inst(at).relaxed);
                    forms.map(|form| layout.size(span.inst, form, function, rules)).max().unwrap_or(span.size)
                });
                while self.relax_once(function, rules, evaluator).0 {}
            }
            self.sum_sizes(|layout, span| match span.is_padding {
                // After inline assembly, only the assembler knows how much it takes.
                true if span.start.slack == 0 => {
                    -layout.offset(span.start) & (i64::from(rules.inst(function.opcode(span.inst)).align) - 1)
                }
                _ => span.size,
            });
            match self.relax_once(function, rules, evaluator) {
                (true, _) => {}
                (false, None) => break,
                (false, Some(stuck)) => {
                    let name = rules.inst(function.opcode(stuck)).name;
                    let error = Error::new(format!("`{name}` cannot reach its target, and has no longer form"));
                    let size = self.offset(self.end);
                    return Err(error
                        .note(format!("the function has {size} bytes; split it"))
                        .at(function[stuck].origin));
                }
            }
        }
        Ok(())
    }

    fn sum_sizes(&mut self, size: impl Fn(&Layout, &Span) -> i64) {
        self.before.clear();
        self.before.push(0);
        for index in 0..self.spans.len() {
            self.before.push(self.before[index] + size(self, &self.spans[index]));
        }
    }

    /// Whether anything changed, and an instruction that cannot reach.
    fn relax_once(
        &mut self,
        function: &mut Function,
        rules: &RuleSet,
        evaluator: &mut Evaluator,
    ) -> (bool, Option<Inst>) {
        let (mut changed, mut stuck) = (false, None);
        for index in 0..self.spans.len() {
            let Span { inst, start, .. } = self.spans[index];
            match (self.reach(inst, start, function, rules, evaluator), rules.inst(function.opcode(inst)).relaxed) {
                (Reach::Reaches, _) | (Reach::Unsure, None) => {}
                (Reach::Fails, None) => stuck = Some(inst),
                (_, Some(longer)) => {
                    function[inst].opcode = longer;
                    self.spans[index].size = self.size(inst, longer, function, rules);
                    changed = true;
                }
            }
        }
        (changed, stuck)
    }

    #[inline]
    fn size(&self, inst: Inst, opcode: Opcode, function: &Function, rules: &RuleSet) -> i64 {
        let info = rules.inst(opcode);
        let table = InlineTable::after(info, function.operands(inst), rules);
        let table = table.map_or(0, |table| table.size(function, rules).next_multiple_of(self.instruction_align));
        (length(info, function.operands(inst), rules) + table) as i64
    }

    #[inline]
    fn reach(&self, inst: Inst, start: Point, function: &Function, rules: &RuleSet, eval: &mut Evaluator) -> Reach {
        let (info, operands) = (rules.inst(function.opcode(inst)), function.operands(inst));
        // Pools are placed within reach, and what their loads count from is not settled yet.
        if info.align > 1 {
            return Reach::Reaches;
        }
        let mut worst = Reach::Reaches;
        let mut check = |kind: Option<&ImmKind>, skipped: usize, target: Block| {
            let Some(kind) = kind else { return };
            let target = self.blocks[target];
            let farthest = self.offset(target) - self.offset(start) - skipped as i64;
            let nearest = farthest - (target.slack - start.slack);
            worst = worst.min(match (kind.fits(farthest, eval), nearest == farthest) {
                (true, true) => Reach::Reaches,
                (false, true) => Reach::Fails,
                (true, false) if kind.fits(nearest, eval) => Reach::Reaches,
                _ => Reach::Unsure,
            });
        };
        for (index, operand) in operands.iter().take(info.operands.len()).enumerate() {
            if let Operand::Block(target) = *operand {
                check(imm_kind(info, index, rules), 0, target);
            }
        }
        if let Some(table) = InlineTable::after(info, operands, rules) {
            let kind = imm_kind(rules.inst(table.entry), 0, rules);
            for (index, &target) in function.jump_tables[table.table].iter().enumerate() {
                check(kind, length(info, operands, rules) + table.origin(index, rules), target);
            }
        }
        worst
    }
}
