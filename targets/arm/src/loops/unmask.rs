//! Rewrites the body of a loop for tail predication.

use tinsel_codegen::analysis::Effects;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Function, Inst};
use tinsel_ir::tables::{Mixing, Props, RuleSet, UnitSet};
use tinsel_patterns::arm::op::{self, view};
use tinsel_patterns::arm::variant::{merging, predicated};

use super::expand::touches;
use super::tail::is_zeros;
use crate::registers::units;
use crate::vectors::overwrites_input;

/// How many blocks before a loop are searched for what a register holds.
const MAX_BLOCKS: usize = 16;

fn last_touch(function: &Function, before: Inst, units: UnitSet, rules: &RuleSet) -> Option<Inst> {
    let mut earlier = std::iter::successors(function.prev(before), |&inst| function.prev(inst));
    earlier.find(|&inst| touches(function, inst, units, rules))
}

/// Whether a vector register is all zero whenever a block starts.
pub(super) fn holds_zeros(function: &Function, cfg: &Cfg, block: Block, register: UnitSet, rules: &RuleSet) -> bool {
    let (mut seen, mut next) = (cfg.predecessors(block).to_vec(), 0);
    while let Some(&block) = seen.get(next) {
        next += 1;
        match function.insts_backwards(block).find(|&inst| Effects::of(function, inst, rules).writes.overlaps(register))
        {
            Some(writer) if is_zeros(function, writer) => {}
            None if Some(block) != function.entry() && seen.len() < MAX_BLOCKS => {
                let unseen: Vec<_> = cfg.predecessors(block).iter().filter(|earlier| !seen.contains(earlier)).collect();
                seen.extend(unseen);
            }
            _ => return false,
        }
    }
    true
}

/// Takes the predicate from instructions that have only the loop's own. `live_out` is what is live after the body.
pub(super) fn unmask(function: &mut Function, implied: &[Inst], live_out: UnitSet, rules: &RuleSet) {
    for &inst in implied {
        if let Some(plain) = predicated::base_of(function.opcode(inst)) {
            let operands = function.operands(inst)[..rules.inst(plain).operands.len()].to_vec();
            function.rewrite(inst, plain, function.result_count(inst), &operands);
            continue;
        }
        if let Some(plain) = merging::base_of(function.opcode(inst)) {
            let mut operands = function.operands(inst).to_vec();
            operands.pop();
            if !overwrites_input(plain, rules) {
                operands.remove(1);
            }
            function.rewrite(inst, plain, 1, &operands);
            continue;
        }
        // A select becomes a move, which leaves the lanes that are off as they were.
        let select = function.view(inst, view::VPSEL);
        function.rewrite(inst, op::VMOVQ, 1, &[select.d, select.a]);
        if select.d == select.a || compute_in_place(function, inst, live_out, rules).is_some() {
            function.remove(inst);
        }
    }
}

/// Lets the instruction that makes what a move copies write to the move's register, as in `sum = sum + x`.
fn compute_in_place(function: &mut Function, copy: Inst, live_out: UnitSet, rules: &RuleSet) -> Option<()> {
    let (to, from) = (function.view(copy, view::VMOVQ).d, function.view(copy, view::VMOVQ).m);
    let (to_units, from_units) = (units(to.reg()?), units(from.reg()?));
    let mut later = std::iter::successors(function.next(copy), |&inst| function.next(inst))
        .map(|it| Effects::of(function, it, rules));
    let next_touch = later.find(|effects| effects.reads.overlaps(from_units) || effects.writes.includes(from_units));
    let is_needed = next_touch.map_or(live_out.overlaps(from_units), |effects| effects.reads.overlaps(from_units));
    let maker = last_touch(function, copy, to_units | from_units, rules).filter(|_| !is_needed)?;
    let info = rules.inst(function.opcode(maker));
    let is_lanewise = info.lanes.is_some_and(|lanes| matches!(lanes.mixing, Mixing::Apart | Mixing::Multiplied));
    if !is_lanewise || info.props.intersects(Props::MEMORY) || function.results(maker) != [from] {
        return None;
    }
    let mut operands = [&[to], function.inputs(maker)].concat();
    if overwrites_input(function.opcode(maker), rules) {
        // It works on a copy of that register.
        let start = last_touch(function, maker, to_units | from_units, rules)?;
        if function.opcode(start) != op::VMOVQ || function.operands(start) != [from, to] {
            return None;
        }
        function.remove(start);
        operands.iter_mut().filter(|operand| **operand == from).for_each(|operand| *operand = to);
    }
    function.rewrite(maker, function.opcode(maker), 1, &operands);
    Some(())
}

/// Drops the vectors of zeros that a block makes for selects that have gone.
pub(super) fn drop_zeros(function: &mut Function, block: Block, mut needed: UnitSet, rules: &RuleSet) {
    for inst in function.insts_backwards(block).collect::<Vec<_>>() {
        let effects = Effects::of(function, inst, rules);
        if is_zeros(function, inst) && !effects.writes.overlaps(needed) {
            function.remove(inst);
        }
        needed |= effects.reads;
    }
}
