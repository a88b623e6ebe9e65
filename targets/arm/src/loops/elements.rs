//! Makes a vector loop that masks off its last lanes count the elements that are left.

use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::{Block, Flags, Function, Inst, Module, Ty};
use tinsel_ir::op::view;
use tinsel_ir::{Context, IntPred, Result};
use tinsel_optimize::{ExitTest, Induction, Linear};
use tinsel_patterns::arm::op as arm;
use tinsel_pipeline::Pass;
use tinsel_selector::KnownBits;

use super::count::{before, find, insts_of, makes_promise, run_down};
use super::guards::{in_full, is_nonzero, is_positive, only_value, sum_of};
use crate::registers::POINTER;

/// This runs before legalization.
pub(crate) fn count_elements(pass: &mut Pass) -> Result<()> {
    for induction in find(pass) {
        let (function, flow) = (&mut *pass.function, &*pass.flow);
        let exits =
            |block: &&Block| flow.cfg.successors(**block).iter().any(|&to| !flow.loops.contains(induction.id, to));
        if induction.blocks.iter().filter(exits).eq([&induction.latch])
            && let Some(test) = induction.exit_test(function, &flow.loops, induction.latch)
            && matches!(test.step.unsigned_abs(), 4 | 8 | 16)
            && function.ty(test.tested) == Ty::S32
        {
            let convert = if test.step > 0 { count_up_to_elements } else { count_down_elements };
            convert(function, flow, &induction, &test, &pass.context);
        }
    }
    Ok(())
}

/// As with intrinsics, a counter of the elements that are left makes the mask, and is compared with what one
/// iteration takes.
fn count_down_elements(
    function: &mut Function,
    flow: &Flow,
    induction: &Induction,
    test: &ExitTest,
    context: &Context,
) -> Option<()> {
    let left = induction.counters.iter().find(|counter| [counter.phi, counter.next].contains(&test.tested))?;
    let (lanes, is_stepped) = (-test.step, test.tested == left.next);
    let is_mask = |inst| function.view_if(inst, arm::view::G_ARM_VCTP).is_some_and(|mask| mask.count == left.phi);
    let is_same_test = match test.predicate {
        IntPred::Ugt => !is_stepped,
        IntPred::Sgt => is_positive(function, &flow.cfg, induction, left.start),
        _ => false,
    };
    let bound = if is_stepped { 0 } else { lanes };
    if !is_same_test || test.bound.as_constant() != Some(bound) || !insts_of(function, induction).any(is_mask) {
        return None;
    }
    let masks: Vec<_> = insts_of(function, induction).filter(|&inst| is_mask(inst)).collect();
    let counter = run_down(function, induction, test, left.start, lanes, context.machine.rules);
    masks.into_iter().for_each(|mask| function.set(mask, arm::view::G_ARM_VCTP.count, counter));
    Some(())
}

/// As the vectoriser has it, an index rises to the number of elements, rounded up.
fn count_up_to_elements(
    function: &mut Function,
    flow: &Flow,
    induction: &Induction,
    test: &ExitTest,
    context: &Context,
) -> Option<()> {
    let lanes = test.step;
    let index = induction.counters.iter().find(|counter| counter.next == test.tested)?;
    if test.predicate != IntPred::Ne || function.constant(index.start) != Some(0) {
        return None;
    }
    let expand = |value| induction.expand(function, &flow.loops, value);
    let limit_of = |inst: Inst| {
        let remainder = function.view_if(inst, view::G_USUBSAT).filter(|remainder| remainder.b == index.phi)?;
        let limit = expand(remainder.a)?;
        is_rounded_up(function, context.module, &test.bound, &limit, lanes).then_some((inst, limit))
    };
    let remainders: Vec<_> = insts_of(function, induction).filter_map(limit_of).collect();
    let limit = &remainders.first()?.1;
    // With no elements the index would go all the way round, unless it promises not to.
    if !makes_promise(function, induction, test, Flags::NUW) && !is_nonzero(function, &flow.cfg, induction, limit) {
        return None;
    }
    let start = limit.emit(&mut before(function, induction, context.machine.rules), Ty::S32, POINTER);
    let left = run_down(function, induction, test, start, lanes, context.machine.rules);
    for (inst, _) in remainders.iter().filter(|other| other.1 == *limit) {
        function.replace_value(function.result(*inst), left);
        function.remove(*inst);
    }
    function.settle_replacements();
    Some(())
}

/// Whether `bound` is `limit`, rounded up to a multiple of `lanes`.
fn is_rounded_up(function: &Function, module: &Module, bound: &Linear, limit: &Linear, lanes: i64) -> bool {
    let mut beyond = in_full(function, limit);
    beyond.add_constant(lanes - 1);
    if let Some(bound) = bound.as_constant() {
        return beyond.as_constant().map(|beyond| beyond & -lanes) == Some(bound);
    }
    only_value(bound).and_then(|bound| function.def_as(bound, view::G_AND)).is_some_and(|and| {
        let (sum, mask) = (and.a, function.constant(and.b));
        // The mask need not keep bits that are zero anyway.
        let may_be_set = !KnownBits::default().bits(function, module, sum).zero as u32;
        mask.is_some_and(|mask| (mask ^ -lanes) as u32 & may_be_set == 0) && in_full(function, &sum_of(sum)) == beyond
    })
}
