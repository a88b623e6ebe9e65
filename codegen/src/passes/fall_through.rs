//! Turns two-way branches so that emission can drop their jump.

use tinsel_ir::edges::set_jump_target;
use tinsel_ir::mir::{Function, Operand};
use tinsel_ir::{Machine, Result};
use tinsel_pipeline::Pass;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    fall_through(pass.function, &pass.context.machine);
    pass.keep_graph();
    Ok(())
}

/// Where a conditional branch goes to the next block and the jump after it elsewhere, exchanges the two.
pub fn fall_through(function: &mut Function, machine: &Machine) {
    let mut following = function.entry();
    while let Some(block) = following {
        following = function.next_block(block);
        let Some((next, jump)) = following.zip(function.last_inst(block)) else { continue };
        let (&[far @ Operand::Block(_)], Some(test)) = (function.operands(jump), function.prev(jump)) else { continue };
        let near = function.operands(test).iter().position(|&operand| operand.block() == Some(next));
        if let Some(index) = near.filter(|_| machine.invert_branch(function, test)) {
            function.set_operand(test, index, far);
            set_jump_target(function, jump, next);
        }
    }
}
