//! Guesses which way each branch usually goes from what it compares.

use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::two_way_branch;
use tinsel_ir::mir::{Flags, Function, Value};
use tinsel_ir::op::view;
use tinsel_ir::{IntPred, Result};
use tinsel_pipeline::Pass;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    flow.require(Level::Loops, function, rules);
    for &block in flow.cfg.order() {
        let Some((branch, jump)) = two_way_branch(function, block) else { continue };
        // The shape of a loop says more than any comparison.
        let leaves_loop = flow.loops.is_exit(block, branch.target) != flow.loops.is_exit(block, jump.target);
        if leaves_loop || function[branch.inst].flags.intersects(Flags::HINTS) {
            continue;
        }
        if let Some(holds) = usually_holds(function, branch.c) {
            function[branch.inst].flags |= Flags::GUESSED | if holds { Flags::LIKELY } else { Flags::UNLIKELY };
        }
    }
    flow.keep_only(Level::Loops);
    Ok(())
}

/// Pointers are seldom equal, and numbers are seldom zero, negative or the error code -1.
fn usually_holds(function: &Function, condition: Value) -> Option<bool> {
    let compare = function.def_as(condition, view::G_ICMP)?;
    let mask = function.def_as(compare.a, view::G_AND).and_then(|and| function.constant(and.b));
    if mask.is_some_and(|mask| mask.count_ones() == 1) {
        return None;
    }
    match (compare.p, function.constant(compare.b)) {
        (IntPred::Eq, _) if function.ty(compare.a).is_pointer() => Some(false),
        (IntPred::Ne, _) if function.ty(compare.a).is_pointer() => Some(true),
        (IntPred::Eq, Some(0 | -1)) | (IntPred::Slt, Some(0 | 1)) => Some(false),
        (IntPred::Ne | IntPred::Sgt, Some(0 | -1)) => Some(true),
        _ => None,
    }
}
