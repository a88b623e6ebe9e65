//! Merges equal counters, and lets the code after a loop read the bound in place of the counter that has reached it.
//!
//! A loop that was unrolled has both, and either keeps strength reduction from doing without the counter.

use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::{Block, Flags, Function, Operand};
use tinsel_ir::op::view;
use tinsel_ir::{IntPred, op};

use crate::{Counter, Induction};

/// How far apart the increments of two counters may be.
const MAX_DISTANCE: usize = 32;

/// Returns whether anything has changed, so that the loops must be described again.
pub(crate) fn simplify(function: &mut Function, flow: &Flow, inductions: &mut [Induction]) -> bool {
    let mut has_changed = false;
    for induction in inductions {
        for dropped in (0..induction.counters.len()).rev() {
            let counters = &induction.counters;
            if counters.iter().any(|kept| merge(function, kept, &counters[dropped])) {
                induction.counters.remove(dropped);
                has_changed = true;
            }
        }
        has_changed |= use_bound_after(function, flow, induction).is_some();
    }
    function.settle_replacements();
    has_changed
}

/// Replaces one counter by another that always equals it, and whose increment comes first.
fn merge(function: &mut Function, kept: &Counter, dropped: &Counter) -> bool {
    let [a, b] = [kept.start, dropped.start].map(|start| function.resolve(start));
    let starts_alike = a == b || function.constant(a).is_some_and(|start| function.constant(b) == Some(start));
    let [Some(first), Some(second), Some(phi)] =
        [kept.next, dropped.next, dropped.phi].map(|value| function.def(value))
    else {
        return false;
    };
    let later = std::iter::successors(function.next(first), |&inst| function.next(inst));
    let is_increment = |inst, counter: &Counter| function.inputs(inst).contains(&counter.phi.into());
    if !(starts_alike
        && function.ty(kept.phi) == function.ty(dropped.phi)
        && kept.step == dropped.step
        && second != phi
        // An OR is a sum only by its promise, which the other counter did not make.
        && function.opcode(first) != op::G_OR
        && is_increment(first, kept)
        && is_increment(second, dropped)
        && later.take(MAX_DISTANCE).any(|inst| inst == second))
    {
        return false;
    }
    // The other counter made no promise not to overflow.
    function[first].flags = Flags::NONE;
    for (def, old, new) in [(phi, dropped.phi, kept.phi), (second, dropped.next, kept.next)] {
        function.remove(def);
        function.replace_value(old, new);
    }
    true
}

fn use_bound_after(function: &mut Function, flow: &Flow, induction: &Induction) -> Option<()> {
    let test =
        induction.exit_test(function, &flow.loops, induction.latch).filter(|test| test.predicate == IntPred::Ne)?;
    let compare = function.view(test.compare, view::G_ICMP);
    let bound = if compare.a == test.tested { compare.b } else { compare.a };
    let leaves = |&block: &Block| flow.cfg.successors(block).iter().any(|&to| !flow.loops.contains(induction.id, to));
    if !induction.counters.iter().any(|counter| counter.next == test.tested && function.ty(counter.next).is_scalar())
        || !induction.is_outside(function, &flow.loops, bound)
        || induction.blocks.iter().any(|block| *block != induction.latch && leaves(block))
    {
        return None;
    }
    let insts = induction.blocks.iter().flat_map(|&block| function.insts(block));
    let operands = insts.flat_map(|inst| (0..function.operands(inst).len()).map(move |index| (inst, index)));
    let inside: Vec<_> =
        operands.filter(|&(inst, index)| function.operand(inst, index) == test.tested.into()).collect();
    // One of those is its definition.
    (function.uses(test.tested) as usize >= inside.len()).then(|| {
        let renamed = Operand::Value(function.new_value(function.ty(test.tested)));
        inside.into_iter().for_each(|(inst, index)| function.set_operand(inst, index, renamed));
        function.replace_value(test.tested, bound);
    })
}
