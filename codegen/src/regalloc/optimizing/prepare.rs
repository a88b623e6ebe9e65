//! Changes that make a function easier to allocate, and that leave it in SSA form.
//!
//! A result that is tied to an input, or that becomes the next value of a phi, needs no copy if what it replaces has
//! been read for the last time. Swapping inputs or moving one instruction a short way often makes that so.

use bumpalo::Bump;
use bumpalo::collections::Vec;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::insts::only_spoils_flags;
use tinsel_ir::mir::{Block, Entity, Function, Inst, Operand, Position, Value};
use tinsel_ir::op;
use tinsel_ir::tables::{Props, RuleSet};

use crate::regalloc::RegisterFile;

/// How many instructions one may be moved past.
const MAX_DISTANCE: usize = 24;

/// Drops inputs that never arrive, and phis that merge nothing or that nothing reads.
pub(super) fn simplify_phis(function: &mut Function, cfg: &Cfg, scratch: &Bump) {
    let mut inputs = Vec::new_in(scratch);
    for phi in Vec::from_iter_in(cfg.order().iter().flat_map(|&block| function.phis(block)), scratch) {
        let result = function.result(phi);
        inputs.clear();
        inputs.extend(function.phi_inputs(phi).filter(|input| cfg.position(input.1).is_some()));
        let mut others = inputs.iter().map(|input| input.0).filter(|&input| input != result);
        let only = others.next().filter(|&first| others.all(|other| other == first));
        if let Some(only) = only.filter(|&only| function.class(only) == function.class(result)) {
            function.remove(phi);
            function.replace_value(result, only);
        } else if function.uses(result) == 0 {
            function.remove(phi);
        } else if 2 * inputs.len() < function.inputs(phi).len() {
            function.set_phi_inputs(phi, inputs.iter().copied());
        }
    }
    function.settle_replacements();
}

#[derive(Clone, Copy, Default)]
struct Notes {
    /// The phi that it is an input of, on a way back to that phi.
    replaces: Option<Value>,
    /// How many of its reads the walk has passed.
    reads: u32,
}

struct Preparer<'a> {
    function: &'a mut Function,
    rules: &'a RuleSet,
    file: &'a RegisterFile,
    notes: &'a mut [Notes],
}

pub(super) fn shorten_overlaps(
    function: &mut Function,
    rules: &RuleSet,
    file: &RegisterFile,
    cfg: &Cfg,
    scratch: &Bump,
) {
    let notes = scratch.alloc_slice_fill_copy(function.value_count(), Notes::default());
    let mut preparer = Preparer { function, rules, file, notes };
    let mut wishes = Vec::new_in(scratch);
    for &block in cfg.order() {
        preparer.note_phis(block, cfg);
        let mut next = preparer.function.first_inst(block);
        while let Some(inst) = next {
            next = preparer.function.next(inst);
            preparer.visit(inst, block, &mut wishes);
        }
        while let Some((inst, old)) = wishes.pop() {
            preparer.put_after_last_read(inst, old);
        }
    }
}

impl Preparer<'_> {
    fn note_phis(&mut self, block: Block, cfg: &Cfg) {
        for phi in self.function.phis(block) {
            for (input, _) in self.function.phi_inputs(phi).filter(|input| cfg.position(input.1) >= cfg.position(block))
            {
                self.notes[input.index()].replaces = Some(self.function.result(phi));
            }
        }
    }

    #[inline]
    fn has_later_reads(&self, value: Value) -> bool {
        self.notes[value.index()].reads < self.function.uses(value)
    }

    /// Commutes an instruction, and lists the values that its results would replace but that are read again.
    #[inline]
    fn visit(&mut self, inst: Inst, block: Block, wishes: &mut Vec<(Inst, Value)>) {
        let opcode = self.function.opcode(inst);
        if opcode == op::G_PHI {
            return;
        }
        for input in self.function.inputs(inst) {
            if let Operand::Value(value) = *input {
                self.notes[value.index()].reads += 1;
            }
        }
        for result in self.function.results(inst).iter().filter_map(|result| result.value()) {
            if let Some(old) = self.notes[result.index()].replaces.filter(|&old| self.has_later_reads(old)) {
                wishes.push((inst, old));
            }
        }
        if !self.file.has_ties(opcode) {
            return;
        }
        let info = self.rules.inst(opcode);
        if let Some((a, b)) = info.commutes.map(|(a, b)| (usize::from(a), usize::from(b))) {
            match (info.operands[a].tied_to, info.operands[b].tied_to) {
                _ if info.operands[a].kind != info.operands[b].kind => {}
                (Some(result), None) => self.commute(inst, block, result.into(), [a, b]),
                (None, Some(result)) => self.commute(inst, block, result.into(), [b, a]),
                _ => {}
            }
        }
        let operands = info.operands.iter().zip(self.function.operands(inst));
        let tied = operands.filter_map(|(declared, operand)| declared.tied_to.and(operand.value()));
        wishes.extend(tied.filter(|&old| self.has_later_reads(old)).map(|old| (inst, old)));
    }

    fn commute(&mut self, inst: Inst, block: Block, result: usize, places: [usize; 2]) {
        let function = &*self.function;
        let [Some(tied), Some(other)] = places.map(|place| function.operand(inst, place).value()) else { return };
        let replaced = function.operand(inst, result).value().and_then(|result| self.notes[result.index()].replaces);
        let merit = |value: Value| {
            let is_local = function.def(value).is_some_and(|def| function.block_of(def) == Some(block));
            let is_last = !self.has_later_reads(value);
            (is_last && replaced == Some(value), is_last && is_local, is_last)
        };
        if merit(other) > merit(tied) {
            self.function.set_operand(inst, places[0], other.into());
            self.function.set_operand(inst, places[1], tied.into());
        }
    }

    /// Sinks an instruction below the last nearby read of `old`, or else lifts that read above it.
    fn put_after_last_read(&mut self, inst: Inst, old: Value) {
        let function = &*self.function;
        let below = || std::iter::successors(function.next(inst), |&inst| function.next(inst)).take(MAX_DISTANCE);
        let readers = below().enumerate().filter(|&(_, other)| function.inputs(other).contains(&old.into()));
        let (count, last) = readers.fold((0, None), |(count, _), reader| (count + 1, Some(reader)));
        let Some((distance, reader)) = last else { return };
        if below().take(distance + 1).all(|other| self.may_swap(inst, other)) {
            self.function.move_inst(inst, Position::after(self.function, reader));
        } else if count == 1 && below().take(distance).chain([inst]).all(|other| self.may_swap(other, reader)) {
            self.function.move_inst(reader, Position::Before(inst));
        }
    }

    /// Whether two neighbours may change places. Nothing comes between a machine register's write and its read.
    fn may_swap(&self, first: Inst, second: Inst) -> bool {
        let function = &*self.function;
        let [a, b] = [first, second].map(|inst| self.rules.props(function.opcode(inst)));
        let names_registers = |&inst: &Inst| {
            let is_machine = |operand: &Operand| match *operand {
                Operand::Reg(reg) => !self.rules.units(reg).is_empty(),
                operand => matches!(operand, Operand::Reads(_) | Operand::Writes(_)),
            };
            function.operands(inst).iter().any(is_machine) && !only_spoils_flags(function, inst, self.rules)
        };
        let only_load =
            !(a | b).contains(Props::STORES) && [first, second].iter().all(|&i| function.has_only_plain_accesses(i));
        !(a | b).intersects(Props::TERMINATOR | Props::CALL | Props::SIDE_EFFECTS)
            && (!a.intersects(Props::MEMORY) || !b.intersects(Props::MEMORY) || only_load)
            && ![first, second].iter().any(names_registers)
            && !function.results(first).iter().any(|result| function.inputs(second).contains(result))
    }
}
