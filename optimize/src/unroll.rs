//! Unrolls counted loops of one block, on generic instructions.
//!
//! The unrolled loop runs first. The original follows it and always runs at least once, so that it still defines every
//! value that is used afterwards.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::mir::{Block, Cursor, Function, Inst, MemOperand, Operand, Position, Ty, Value};
use tinsel_ir::tables::{Props, RuleSet};
use tinsel_ir::{IntPred, op};

use crate::{Induction, TripCount};

/// Several iterations of a loop, in a block that nothing enters yet. A pass can try to improve the block, and then
/// [`attach`](Unrolled::attach) it or [`discard`](Unrolled::discard) it.
#[must_use]
pub struct Unrolled {
    body: Block,
    original: Block,
    entry: Block,
    factor: u32,
    phis: Vec<Phi>,
}

/// A phi of the original loop.
#[derive(Clone, Copy)]
struct Phi {
    original: Inst,
    copy: Inst,
    /// What each iteration adds, if that is constant.
    step: Option<i64>,
}

impl Unrolled {
    /// Copies a loop's body `factor` times, which is a power of two. `None` if the loop has several blocks, does more
    /// than compute, load and store, or is entered by something other than a branch.
    pub fn new(function: &mut Function, rules: &RuleSet, induction: &Induction, factor: u32) -> Option<Unrolled> {
        assert!(factor.is_power_of_two(), "the factor is a power of two");
        let (&[original], entry) = (&induction.blocks[..], induction.entry) else { return None };
        let props = |inst| rules.props(function.opcode(inst));
        let is_work = |&inst: &Inst| function.opcode(inst) != op::G_PHI && !props(inst).contains(Props::TERMINATOR);
        let work: Vec<_> = function.insts(original).filter(is_work).collect();
        if work.iter().any(|&inst| props(inst).intersects(Props::CALL | Props::SIDE_EFFECTS))
            || !function.terminators(entry, rules).all(|inst| matches!(function.opcode(inst), op::G_BR | op::G_BRCOND))
        {
            return None;
        }

        let body = function.new_block_after(entry);
        let old_phis: Vec<_> = function.phis(original).collect();
        let mut copier = Copier { cursor: Cursor::new(function, Position::End(body)), copies: FxHashMap::default() };
        let copy_phi = |original| {
            let value = copier.cursor.function.result(original);
            let counter = induction.counters.iter().find(|counter| counter.phi == value);
            Phi {
                original,
                copy: copier.copy(original, 1),
                step: counter.and_then(|counter| counter.step.as_constant()),
            }
        };
        let phis: Vec<_> = old_phis.into_iter().map(copy_phi).collect();
        for iteration in 1..=factor {
            work.iter().for_each(|&inst| _ = copier.copy(inst, usize::MAX));
            copier.advance(&phis, original, iteration);
        }
        // Analyses of the copies look through their phis, and so must find every input there.
        for &Phi { original: phi, copy, .. } in &phis {
            let function = &mut *copier.cursor.function;
            let (start, next) = (input_from(function, phi, entry), copier.copies[&function.result(phi)]);
            function.set_phi_inputs(copy, [(start, entry), (next, body)]);
        }
        Some(Unrolled { body, original, entry, factor, phis })
    }

    /// The block with the copies.
    pub fn body(&self) -> Block {
        self.body
    }

    /// Leaves the function as it was.
    pub fn discard(self, function: &mut Function) {
        while let Some(inst) = function.last_inst(self.body) {
            function.remove(inst);
        }
        function.unplace_block(self.body);
    }

    /// Makes the copies run for as long as more iterations are left than they do. `pointer` is the type of objects'
    /// addresses. The type that `trips` tests must be able to hold the factor.
    pub fn attach(self, function: &mut Function, rules: &RuleSet, trips: &TripCount, pointer: Ty) {
        let Unrolled { body, original, entry, factor, phis } = self;
        let (guard, rest) = (function.new_block_after(entry), function.new_block_after(body));
        for branch in function.terminators(entry, rules).collect::<Vec<_>>() {
            if let Some(index) = function.operands(branch).iter().position(|&to| to == Operand::Block(original)) {
                function.set_operand(branch, index, guard.into());
            }
        }

        let mut cursor = Cursor::new(function, Position::End(guard));
        let repeats = trips.emit(&mut cursor, pointer);
        let rounds = cursor.binary_imm(op::G_LSHR, repeats, factor.ilog2().into());
        let is_worthwhile = cursor.compare_imm(IntPred::Ne, rounds, 0);
        cursor.branch(is_worthwhile, body, rest);

        let left = cursor.function.new_value(cursor.ty(rounds));
        cursor.position = Position::End(body);
        let next = cursor.binary_imm(op::G_ADD, left, -1);
        let again = cursor.compare_imm(IntPred::Ne, next, 0);
        cursor.branch(again, body, rest);
        cursor.position = Position::after_phis(cursor.function, body);
        cursor.emit(op::G_PHI, 1, &[left.into(), rounds.into(), guard.into(), next.into(), body.into()]);

        for Phi { original: phi, copy, step } in phis {
            let [start, repeated] = [entry, original].map(|from| input_from(cursor.function, phi, from));
            let inputs = [(start, guard), (input_from(cursor.function, copy, body), body)];
            cursor.function.set_phi_inputs(copy, inputs);
            // An index that nothing reads after the copies can give way to pointers.
            let resumed = if let Some(step) = step.filter(|_| cursor.ty(start) == cursor.ty(rounds)) {
                cursor.position = Position::End(rest);
                let distance = cursor.binary_imm(op::G_MUL, rounds, step.wrapping_mul(factor.into()));
                cursor.binary(op::G_ADD, start, distance)
            } else {
                cursor.position = Position::after_phis(cursor.function, rest);
                let inputs = inputs.map(|(value, from)| [value.into(), from.into()]);
                cursor.compute(op::G_PHI, cursor.ty(start), inputs.as_flattened())
            };
            cursor.function.set_phi_inputs(phi, [(resumed, rest), (repeated, original)]);
        }
        cursor.position = Position::End(rest);
        cursor.jump(original);
    }
}

fn input_from(function: &Function, phi: Inst, from: Block) -> Value {
    function.phi_inputs(phi).find(|input| input.1 == from).expect("a phi has an input for each predecessor").0
}

struct Copier<'f> {
    cursor: Cursor<'f>,
    /// What each value of the loop is in the iteration being copied.
    copies: FxHashMap<Value, Value>,
}

impl Copier<'_> {
    fn current(&self, value: Value) -> Value {
        self.copies.get(&value).copied().unwrap_or(value)
    }

    /// Copies an instruction with at most `count` of its operands.
    fn copy(&mut self, inst: Inst, count: usize) -> Inst {
        let function = &*self.cursor.function;
        let (data, results) = (function[inst], function.result_count(inst));
        let mems = SmallVec::<[MemOperand; 2]>::from_slice(function.mems(inst));
        let mut operands: SmallVec<[Operand; 6]> = function.resolved_operands(inst).take(count).collect();
        for (index, operand) in operands.iter_mut().enumerate() {
            let Operand::Value(value) = operand else { continue };
            if index < results {
                self.copies.insert(*value, self.cursor.function.new_value(self.cursor.ty(*value)));
            }
            *value = self.current(*value);
        }
        self.cursor.origin = data.origin;
        let copy = self.cursor.emit(data.opcode, results, &operands);
        self.cursor.function[copy].flags = data.flags;
        self.cursor.function.set_mems(copy, &mems);
        copy
    }

    /// Gives the phis their values after `done` iterations. A counter is computed from its first, and not from the one
    /// before, so that addresses are one base plus constants.
    fn advance(&mut self, phis: &[Phi], latch: Block, done: u32) {
        let next = |&Phi { original: phi, copy, step }: &Phi| {
            let [old, first] = [phi, copy].map(|phi| self.cursor.function.result(phi));
            let next = match step.map(|step| step.wrapping_mul(done.into())) {
                Some(distance) if self.cursor.ty(first).is_pointer() => self.cursor.offset(first, distance),
                Some(distance) => self.cursor.binary_imm(op::G_ADD, first, distance),
                None => self.current(input_from(self.cursor.function, phi, latch)),
            };
            (old, next)
        };
        let next: SmallVec<[_; 4]> = phis.iter().map(next).collect();
        self.copies.extend(next);
    }
}
