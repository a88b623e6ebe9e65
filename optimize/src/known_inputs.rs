//! Makes a phi take the value that a branch has just found equal to a constant, in place of the constant.

use tinsel_ir::edges::two_way_branch;
use tinsel_ir::mir::{Block, Function, Value};
use tinsel_ir::op::view;
use tinsel_ir::{IntPred, Result, op};
use tinsel_pipeline::Pass;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, ..) = pass.parts();
    let mut changes = Vec::new();
    for block in function.blocks() {
        for phi in function.phis(block) {
            for (index, (input, from)) in function.phi_inputs(phi).enumerate() {
                let Some(number) = function.constant(input) else { continue };
                let equal = equal_on_edge(function, from, block, number);
                changes.extend(
                    equal.filter(|&value| function.ty(value) == function.ty(input)).map(|value| (phi, index, value)),
                );
            }
        }
    }
    changes.into_iter().for_each(|(phi, index, value)| function.set_phi_input(phi, index, value));
    Ok(())
}

/// The value that must equal `number` for control to take an edge.
fn equal_on_edge(function: &Function, from: Block, to: Block, number: i64) -> Option<Value> {
    let (branch, jump) = two_way_branch(function, from)?;
    let compare = function.def_as(branch.c, view::G_ICMP).filter(|_| branch.target != jump.target)?;
    let (value, wanted) = (compare.a, if to == branch.target { IntPred::Eq } else { IntPred::Ne });
    // A value that is only tested may never need a register.
    let is_folded = function.uses(value) == 1 && function.def_with(value, op::G_AND).is_some();
    (compare.p == wanted && function.constant(compare.b) == Some(number) && !is_folded).then_some(value)
}
