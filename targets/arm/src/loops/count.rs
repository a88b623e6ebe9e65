//! Gives counted loops, on generic code, a counter that runs down.

use tinsel_ir::analysis::{Flow, flow};
use tinsel_ir::edges::two_way_branch;
use tinsel_ir::mir::{Block, Cursor, Flags, Function, Inst, Position, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::tables::{Props, RuleSet};
use tinsel_ir::{IntPred, Result, op};
use tinsel_optimize::{Atom, ExitTest, Induction, Linear, TripCount};
use tinsel_patterns::arm::op as arm;
use tinsel_pipeline::Pass;

use super::guards::{is_nonzero, least};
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
    if count_narrow_counter(function, flow, induction, rules).is_some() {
        return Ok(());
    }
    let trips = induction.trip_count(function, &flow.cfg, &flow.loops);
    let trips = trips.filter(|trips| function.ty(trips.test().tested).bits() == 32);
    let trips = trips.ok_or("it has no 32-bit count that is known on entry and tested only at its end")?;
    if trips.constant(function).is_some_and(|repeats| repeats < FEW) {
        return Err("it runs only twice");
    }
    let count = iterations(function, flow, induction, &trips, rules).ok_or("it may run 2^32 times")?;
    run_down(function, induction, trips.test().branch, count, 1, rules);
    Ok(())
}

/// Counts a loop that ends when a byte or a halfword, which is kept in a word, has run down to zero.
fn count_narrow_counter(function: &mut Function, flow: &Flow, induction: &Induction, rules: &RuleSet) -> Option<()> {
    let (branch, _) = two_way_branch(function, induction.latch).filter(|_| leaves_only_at_end(flow, induction))?;
    let compare = function.def_as(branch.c, view::G_ICMP).filter(|compare| function.constant(compare.b) == Some(0))?;
    let goes_on = if branch.target == induction.blocks[0] { IntPred::Ne } else { IntPred::Eq };
    let low = function.def_as(compare.a, view::G_ZEXT_INREG).filter(|low| compare.p == goes_on && low.n < 32)?;
    let counter = induction.counters.iter().find(|it| it.next == low.x && it.step.as_constant() == Some(-1))?;
    let cursor = &mut before(function, induction, rules);
    let stepped = (cursor.ty(low.x) == Ty::S32).then(|| cursor.binary_imm(op::G_ADD, counter.start, -1))?;
    let repeats = cursor.compute(op::G_ZEXT_INREG, Ty::S32, &[stepped.into(), low.n.into()]);
    let count = cursor.binary_imm(op::G_ADD, repeats, 1);
    run_down(function, induction, branch.inst, count, 1, rules);
    Some(())
}

pub(super) fn leaves_only_at_end(flow: &Flow, induction: &Induction) -> bool {
    let exits = |block: &&Block| flow.cfg.successors(**block).iter().any(|&to| !flow.loops.contains(induction.id, to));
    induction.blocks.iter().filter(exits).eq([&induction.latch])
}

/// The iterations of a loop that counts down to a constant from what is known not to be far below it, times its stride.
fn way_down(function: &Function, flow: &Flow, induction: &Induction, test: &ExitTest) -> Option<Linear> {
    let (&[(Atom::Value(start), 1)], offset @ ..=0) = (test.start.terms(), test.start.constant()) else { return None };
    let bound = test.bound.as_constant().filter(|&bound| bound >= 0 && test.step < 0)?;
    let is_signed = test.predicate == IntPred::Sgt;
    let lowest = least(function, &flow.cfg, induction, start, is_signed)? + offset;
    let added = -2 * test.step - 1 - bound;
    let most = if is_signed { i32::MAX.into() } else { i64::from(u32::MAX) } + offset + added;
    let is_exact = (is_signed || test.predicate == IntPred::Ugt && lowest >= 0) && lowest > bound + test.step;
    (is_exact && most <= u32::MAX.into()).then(|| test.start.clone().plus(&Linear::number(32, added), 1))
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
    let travel = if is_exact { cannot_wrap.then_some(travel) } else { way_down(function, flow, induction, test) };
    // A strict comparison with such a bound leaves out two numbers.
    let stops_short = test.bound.as_constant().is_some_and(|bound| match test.predicate {
        IntPred::Ugt => bound != 0,
        IntPred::Sgt => bound != i32::MIN.into(),
        _ => false,
    });
    let cursor = &mut before(function, induction, rules);
    if let Some(travel) = travel {
        let travel = travel.emit(cursor, Ty::S32, POINTER);
        return Some(if stride == 1 { travel } else { cursor.binary_imm(op::G_LSHR, travel, stride.ilog2().into()) });
    }
    (cannot_wrap || stops_short || stride > 1).then(|| {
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

/// Makes a new counter, which it returns, end the loop in place of `branch`.
pub(super) fn run_down(
    function: &mut Function,
    induction: &Induction,
    branch: Inst,
    start: Value,
    step: i64,
    rules: &RuleSet,
) -> Value {
    let (header, counter) = (induction.blocks[0], function.new_value(Ty::S32));
    let jump = function.next(branch).expect("a jump follows the branch");
    let (taken, otherwise) = (function.view(branch, view::G_BRCOND).target, function.view(jump, view::G_BR).target);
    let exit = if taken == header { otherwise } else { taken };
    let mut cursor = Cursor::before(function, branch);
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
    function.remove_with_dead_inputs(branch, rules);
    counter
}
