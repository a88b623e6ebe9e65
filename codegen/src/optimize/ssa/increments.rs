//! Computes the next value of a loop's phi only after the last use of its present one, so that both share a register.

use smallvec::SmallVec;
use tinsel_selector::mir::{Function, Inst, Operand, Position, Value};

use super::users::{Spot, Use, Users};
use super::writeback::rebased_offset;
use crate::analysis::Effects;
use crate::optimize::Context;
use crate::optimize::flow::{Flow, Level};
use crate::optimize::insts::{home, input_values, is_movable, names_registers};

/// A value with more uses than this is left alone.
const MAX_USES: u32 = 32;

pub(in crate::optimize) fn run(function: &mut Function, context: &Context, flow: &mut Flow) {
    let rules = context.rules();
    flow.require(Level::Loops, function, rules);
    let mut increments = Vec::<(Value, Value, Inst)>::new();
    for id in flow.loops.all() {
        for phi in function.phis(flow.loops.header(id)) {
            let present = function.value(phi, 0);
            for next in input_values(function, phi).filter(|_| function.uses(present) > 1) {
                let is_step = |&def: &Inst| {
                    function.result_count(def) == 1
                        && function.mems(def).is_empty()
                        && is_movable(function, def, rules)
                        && input_values(function, def).any(|input| input == present)
                };
                if function.uses(present).max(function.uses(next)) <= MAX_USES
                    && home(function, next).is_some_and(|block| flow.loops.innermost(block) == Some(id))
                {
                    increments.extend(function.def(next).filter(is_step).map(|def| (present, next, def)));
                }
            }
        }
    }
    if increments.is_empty() {
        return;
    }
    increments.dedup();
    let mut users = Users::new(function, flow, increments.iter().flat_map(|increment| [increment.0, increment.1]));
    for (present, next, increment) in increments {
        delay(function, context, flow, &mut users, [present, next], increment);
    }
}

fn delay(
    function: &mut Function,
    context: &Context,
    flow: &Flow,
    users: &mut Users,
    [present, next]: [Value; 2],
    increment: Inst,
) -> Option<()> {
    let rules = context.rules();
    let mut spot = users.of(function, present).find(|user| user.inst == increment)?.spot;
    let overlapping: SmallVec<[Use; 4]> =
        users.of(function, present).filter(|user| user.spot.order > spot.order).collect();
    if overlapping.is_empty() {
        return None;
    }
    let first = users.of(function, next).min_by_key(|user| user.spot.order)?;
    let leads = |user: Use| user.spot.order == first.spot.order || first.spot.precedes(user.spot, flow);
    let is_same_loop = flow.loops.innermost(first.spot.block) == flow.loops.innermost(spot.block);
    if is_same_loop
        && overlapping.iter().any(|user| user.spot.order < first.spot.order)
        && users.of(function, next).all(leads)
    {
        let is_terminator = |inst| function.terminators(first.spot.block, rules).any(|found| found == inst);
        let is_at_end = function.opcode(first.inst) == tinsel_selector::op::G_PHI || is_terminator(first.inst);
        let mut before = if is_at_end { function.terminators(first.spot.block, rules).last()? } else { first.inst };
        // It stays out of a run of instructions that machine registers hold together, unless it would then be too early.
        let is_needed_by = |inst| input_values(function, inst).any(|input| input == present);
        while let Some(prev) = function.prev(before).filter(|&prev| {
            names_registers(function.results(prev))
                && !(is_needed_by(prev) && context.status.includes(Effects::of(function, prev, rules).writes))
        }) {
            before = prev;
        }
        if before != increment {
            function.move_inst(increment, Position::Before(before));
            spot = Spot { order: first.spot.order - 1, ..first.spot };
            users.moved(function, increment, spot);
        }
    }
    let (_, step) = context.hooks.as_addition(function, increment)?;
    // What still reads the old value afterwards can often make do with the new one.
    let rebased = |user: &Use| {
        let can_use_next = spot.precedes(user.spot, flow) && function.class(next) == function.class(present);
        Some((*user, rebased_offset(function, rules, *user, step).filter(|_| can_use_next)?))
    };
    let late = overlapping.iter().filter(|user| user.spot.order > spot.order);
    for (user, offset) in late.map(rebased).collect::<Option<SmallVec<[_; 4]>>>()? {
        function.set_operand(user.inst, user.index, next.into());
        function.set_operand(user.inst, user.index + 1, Operand::Imm(offset));
        users.add(next, user);
    }
    Some(())
}
