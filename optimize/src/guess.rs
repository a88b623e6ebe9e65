//! Guesses which way each branch usually goes from what it compares.

use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::{branch_before, final_jump};
use tinsel_ir::mir::{Flags, Function, Inst};
use tinsel_ir::{IntPred, Result, op};
use tinsel_pipeline::Pass;

use crate::predicates::int_predicate;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    flow.require(Level::Loops, function, rules);
    for &block in flow.cfg.order() {
        let Some((jump, otherwise)) = final_jump(function, block, rules) else { continue };
        let Some((branch, _, then)) = branch_before(function, jump, rules) else { continue };
        // The shape of a loop says more than any comparison.
        let leaves_loop = flow.loops.is_exit(block, then) != flow.loops.is_exit(block, otherwise);
        if function.opcode(branch) != op::G_BRCOND || leaves_loop || function[branch].flags.intersects(Flags::HINTS) {
            continue;
        }
        let compare = function.def_with(function.value(branch, 0), op::G_ICMP);
        if let Some(holds) = compare.and_then(|compare| usually_holds(function, compare)) {
            function[branch].flags |= Flags::GUESSED | if holds { Flags::LIKELY } else { Flags::UNLIKELY };
        }
    }
    flow.keep_only(Level::Loops);
    Ok(())
}

/// Pointers are seldom equal, and numbers are seldom zero, negative or the error code -1.
fn usually_holds(function: &Function, compare: Inst) -> Option<bool> {
    let left = function.value(compare, 2);
    let tests_one_bit = |and| function.constant(function.value(and, 2)).is_some_and(|mask| mask.count_ones() == 1);
    if function.def_with(left, op::G_AND).is_some_and(tests_one_bit) {
        return None;
    }
    match (int_predicate(function, compare), function.constant(function.value(compare, 3))) {
        (IntPred::Eq, _) if function.ty(left).is_pointer() => Some(false),
        (IntPred::Ne, _) if function.ty(left).is_pointer() => Some(true),
        (IntPred::Eq, Some(0 | -1)) | (IntPred::Slt, Some(0 | 1)) => Some(false),
        (IntPred::Ne | IntPred::Sgt, Some(0 | -1)) => Some(true),
        _ => None,
    }
}
