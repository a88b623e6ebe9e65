//! Makes a phi take the value that a branch has just found equal to a constant, in place of the constant.

use tinsel_ir::edges::{branch_before, final_jump};
use tinsel_ir::mir::{Block, Function, Value};
use tinsel_ir::{Context, IntPred, Result, op};
use tinsel_pipeline::Pass;

use crate::predicates::int_predicate;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, _) = pass.parts();
    let mut changes = Vec::new();
    for block in function.blocks() {
        for phi in function.phis(block) {
            for (index, (input, from)) in function.phi_inputs(phi).enumerate() {
                let Some(number) = function.constant(input) else { continue };
                let equal = equal_on_edge(function, context, from, block, number);
                changes.extend(
                    equal.filter(|&value| function.ty(value) == function.ty(input)).map(|value| (phi, index, value)),
                );
            }
        }
    }
    changes.into_iter().for_each(|(phi, index, value)| function.set_operand(phi, 1 + 2 * index, value.into()));
    Ok(())
}

/// The value that must equal `number` for control to take an edge.
fn equal_on_edge(function: &Function, context: &Context, from: Block, to: Block, number: i64) -> Option<Value> {
    let (jump, otherwise) = final_jump(function, from, context.rules())?;
    let (branch, _, then) =
        branch_before(function, jump, context.rules()).filter(|found| function.opcode(found.0) == op::G_BRCOND)?;
    let compare = function.def_with(function.value(branch, 0), op::G_ICMP).filter(|_| then != otherwise)?;
    let wanted = if to == then { IntPred::Eq } else { IntPred::Ne };
    let value = function.value(compare, 2);
    // A value that is only tested may never need a register.
    let is_folded =
        function.uses(value) == 1 && function.def(value).is_some_and(|def| function.opcode(def) == op::G_AND);
    (int_predicate(function, compare) == wanted
        && function.constant(function.value(compare, 3)) == Some(number)
        && !is_folded)
        .then_some(value)
}
