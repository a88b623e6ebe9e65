//! Gives counted loops, on generic code, a counter that runs down.

use tinsel_ir::analysis::{Flow, flow};
use tinsel_ir::mir::{Cursor, Flags, Function, Inst, Position, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::tables::{Props, RuleSet};
use tinsel_ir::{IntPred, Result, op};
use tinsel_optimize::{ExitTest, Induction, TripCount};
use tinsel_patterns::arm::op as arm;
use tinsel_pipeline::Pass;

use super::guards::is_nonzero;
use crate::registers::POINTER;

/// So few iterations do not pay for saving the link register.
const FEW: u64 = 2;

/// The innermost loops that may be counted. The pass's flow then describes them.
pub(super) fn find(pass: &mut Pass) -> Vec<Induction> {
    pass.flow.require(flow::Level::Loops, pass.function, pass.context.machine.rules);
    Induction::find(pass.function, &pass.flow.cfg, &pass.flow.loops)
}

/// On legal code, where every call shows: any other counted loop counts its iterations.
pub(crate) fn count_iterations(pass: &mut Pass) -> Result<()> {
    let rules = pass.context.machine.rules;
    for induction in find(pass) {
        let last = pass.function.last_inst(induction.latch);
        let origin = last.map_or(pass.function.origin, |last| pass.function[last].origin);
        if let Err(cause) = count_iterations_of(pass.function, pass.flow, &induction, rules) {
            pass.remark(origin, || format!("no hardware loop: {cause}"));
        }
    }
    Ok(())
}

fn count_iterations_of(
    function: &mut Function,
    flow: &Flow,
    induction: &Induction,
    rules: &RuleSet,
) -> Result<(), &'static str> {
    if let Some(cause) = obstacle(function, induction, rules) {
        return Err(cause);
    }
    if insts_of(function, induction).any(|inst| function.opcode(inst) == arm::G_ARM_GOES_ON) {
        return Ok(());
    }
    let trips = induction.trip_count(function, &flow.cfg, &flow.loops);
    let trips = trips.filter(|trips| function.ty(trips.test().tested).bits() == 32);
    let trips = trips.ok_or("it has no 32-bit count that is known on entry and tested only at its end")?;
    if trips.constant(function).is_some_and(|repeats| repeats < FEW) {
        return Err("it runs only twice");
    }
    let count = iterations(function, flow, induction, &trips, rules).ok_or("it may run 2^32 times")?;
    run_down(function, induction, trips.test(), count, 1, rules);
    Ok(())
}

/// Computes how often the body runs, if that is sure to fit in a word.
fn iterations(
    function: &mut Function,
    flow: &Flow,
    induction: &Induction,
    trips: &TripCount,
    rules: &RuleSet,
) -> Option<Value> {
    let (test, stride) = (trips.test(), trips.test().step.abs());
    let mut travel = test.bound.clone().plus(&test.start, -1).times(test.step.signum());
    travel.add_constant(stride);
    let is_exact = test.predicate == IntPred::Ne;
    let cannot_wrap = makes_promise(function, induction, test, Flags::NUW | Flags::NSW | Flags::INBOUNDS)
        || is_exact && is_nonzero(function, &flow.cfg, induction, &travel);
    let cursor = &mut before(function, induction, rules);
    if is_exact && cannot_wrap {
        let travel = travel.emit(cursor, Ty::S32, POINTER);
        return Some(if stride == 1 { travel } else { cursor.binary_imm(op::G_LSHR, travel, stride.ilog2().into()) });
    }
    (cannot_wrap || stride > 1).then(|| {
        let repeats = trips.emit(cursor, POINTER);
        cursor.binary_imm(op::G_ADD, repeats, 1)
    })
}

pub(super) fn insts_of(function: &Function, induction: &Induction) -> impl Iterator<Item = Inst> {
    induction.blocks.iter().flat_map(|&block| function.insts(block))
}

pub(super) fn before<'f>(function: &'f mut Function, induction: &Induction, rules: &RuleSet) -> Cursor<'f> {
    Cursor::new(function, Position::before_terminators(function, induction.entry, rules))
}

/// Whether what is tested is a counter just after a step that makes one of these promises.
pub(super) fn makes_promise(function: &Function, induction: &Induction, test: &ExitTest, promises: Flags) -> bool {
    let counter = induction.counters.iter().find(|counter| counter.next == test.tested);
    counter.zip(function.def(test.tested)).is_some_and(|(counter, step)| {
        matches!(function.opcode(step), op::G_ADD | op::G_PTR_ADD)
            && function.binary(step).a == counter.phi
            && function[step].flags.intersects(promises)
    })
}

/// What in a loop may want the link register for itself.
pub(super) fn obstacle(function: &Function, induction: &Induction, rules: &RuleSet) -> Option<&'static str> {
    insts_of(function, induction).find_map(|inst| match function.opcode(inst) {
        op::INLINEASM => Some("it has inline assembly"),
        opcode => rules
            .inst(opcode)
            .props
            .contains(Props::CALL)
            .then_some("it makes a call, perhaps to the compiler's own library"),
    })
}

/// Makes a new counter, which it returns, end the loop in place of `test`.
pub(super) fn run_down(
    function: &mut Function,
    induction: &Induction,
    test: &ExitTest,
    start: Value,
    step: i64,
    rules: &RuleSet,
) -> Value {
    let (header, counter) = (induction.blocks[0], function.new_value(Ty::S32));
    let jump = function.next(test.branch).expect("a jump follows the branch");
    let (taken, otherwise) =
        (function.view(test.branch, view::G_BRCOND).target, function.view(jump, view::G_BR).target);
    let exit = if taken == header { otherwise } else { taken };
    let mut cursor = Cursor::before(function, test.branch);
    let next = cursor.binary_imm(op::G_ADD, counter, -step);
    let again = cursor.compute(arm::G_ARM_GOES_ON, Ty::S1, &[next.into(), step.into()]);
    cursor.emit(op::G_BRCOND, 0, &[again.into(), header.into()]);
    cursor.position = Position::after_phis(cursor.function, header);
    cursor.emit(
        op::G_PHI,
        1,
        &[counter.into(), start.into(), induction.entry.into(), next.into(), induction.latch.into()],
    );
    function.set(jump, view::G_BR.target, exit);
    function.remove_with_dead_inputs(test.branch, rules);
    counter
}
