//! Makes a vector loop that masks off its last lanes count the elements that are left.

use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::{Flags, Function, Inst, Module, Ty};
use tinsel_ir::op::view;
use tinsel_ir::{Context, IntPred, Result, op};
use tinsel_optimize::{Counter, ExitTest, Induction, Linear};
use tinsel_patterns::arm::op as arm;
use tinsel_pipeline::Pass;
use tinsel_selector::KnownBits;

use super::count::{before, find, insts_of, leaves_only_at_end, makes_promise, run_down};
use super::guards::{in_full, is_at_most, is_nonzero, least, only_value, sum_of};
use crate::registers::POINTER;

/// This runs before legalization.
pub(crate) fn count_elements(pass: &mut Pass) -> Result<()> {
    for induction in find(pass) {
        let (function, flow) = (&mut *pass.function, &*pass.flow);
        if leaves_only_at_end(flow, &induction)
            && let Some(test) = induction.exit_test(function, &flow.loops, induction.latch)
            && matches!(test.step.unsigned_abs(), 4 | 8 | 16)
            && function.ty(test.tested) == Ty::S32
        {
            let convert = match test.predicate {
                _ if test.step < 0 => count_down_elements,
                IntPred::Ne => count_up_to_elements,
                _ => count_beside_index,
            };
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
    let masks = masks_of(function, induction, left);
    let is_same_test = match test.predicate {
        IntPred::Ugt => !is_stepped,
        IntPred::Sgt => true,
        _ => false,
    };
    let bound = if is_stepped { 0 } else { lanes };
    if !is_same_test || test.bound.as_constant() != Some(bound) || masks.is_empty() {
        return None;
    }
    let mut start = left.start;
    if test.predicate == IntPred::Sgt && least(function, &flow.cfg, induction, start, true).is_none() {
        // A negative count turns on every lane, and goes round once: unless its first step takes it to the other end.
        let may_wrap = is_stepped && !makes_promise(function, induction, test, Flags::NSW);
        let cursor = &mut before(function, induction, context.machine.rules);
        let step = if may_wrap { lanes } else { 0 };
        let stepped = cursor.binary_imm(op::G_ADD, start, -step);
        let (is_negative, all) = (cursor.compare_imm(IntPred::Slt, stepped, -step), cursor.constant(Ty::S32, lanes));
        start = cursor.select(is_negative, all, start);
    }
    let counter = run_down(function, induction, test.branch, start, lanes, context.machine.rules);
    masks.into_iter().for_each(|mask| function.set(mask, arm::view::G_ARM_VCTP.count, counter));
    Some(())
}

fn masks_of(function: &Function, induction: &Induction, left: &Counter) -> Vec<Inst> {
    let is_mask =
        |&inst: &Inst| function.view_if(inst, arm::view::G_ARM_VCTP).is_some_and(|mask| mask.count == left.phi);
    insts_of(function, induction).filter(is_mask).collect()
}

/// Likewise, but an index that rises to the number of elements ends the loop.
fn count_beside_index(
    function: &mut Function,
    flow: &Flow,
    induction: &Induction,
    test: &ExitTest,
    context: &Context,
) -> Option<()> {
    let index = induction.counters.iter().find(|counter| counter.next == test.tested)?;
    let elements = in_full(function, &test.bound.clone().plus(&sum_of(index.start), -1));
    let counts_the_rest = |left: &&Counter| {
        left.step.as_constant() == Some(-test.step) && in_full(function, &sum_of(left.start)) == elements
    };
    let left = induction.counters.iter().find(counts_the_rest)?;
    let (promise, is_in_order) = match test.predicate {
        IntPred::Ult => (Flags::NUW, is_at_most(function, &flow.cfg, induction, index.start, &test.bound)),
        IntPred::Slt => {
            let is_natural = least(function, &flow.cfg, induction, left.start, true).is_some();
            (Flags::NSW, is_natural && function.constant(index.start) == Some(0))
        }
        _ => return None,
    };
    let masks = masks_of(function, induction, left);
    if !is_in_order || !makes_promise(function, induction, test, promise) || masks.is_empty() {
        return None;
    }
    let counter = run_down(function, induction, test.branch, left.start, test.step, context.machine.rules);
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
    if function.constant(index.start) != Some(0) {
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
    let left = run_down(function, induction, test.branch, start, lanes, context.machine.rules);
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
