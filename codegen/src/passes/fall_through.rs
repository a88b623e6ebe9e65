//! Turns two-way branches so that emission can drop their jump.

use tinsel_ir::Result;
use tinsel_ir::mir::{Function, Operand};
use tinsel_ir::verify::Phase;

use super::OptimizerHooks;
use crate::Pipeline;

impl Pipeline<'_> {
    /// The pass that [`fall_through`] is, which leaves the blocks in their final order.
    ///
    /// # Errors
    /// Those of the verifier, if that is on.
    pub fn fall_through(&mut self, hooks: &dyn OptimizerHooks) -> Result<()> {
        self.required("branches", Phase::Final, |(): &mut (), pass| {
            fall_through(pass.function, hooks);
            pass.keep_graph();
            Ok(())
        })
    }
}

/// Where a conditional branch goes to the next block and the jump after it elsewhere, exchanges the two.
pub fn fall_through(function: &mut Function, hooks: &dyn OptimizerHooks) {
    let mut following = function.entry();
    while let Some(block) = following {
        following = function.next_block(block);
        let Some((next, jump)) = following.zip(function.last_inst(block)) else { continue };
        let (&[far @ Operand::Block(_)], Some(test)) = (function.operands(jump), function.prev(jump)) else { continue };
        let near = function.operands(test).iter().position(|&operand| operand == next.into());
        if let Some(index) = near.filter(|_| hooks.invert_branch(function, test)) {
            function.set_operand(test, index, far);
            function.set_operand(jump, 0, next.into());
        }
    }
}
