//! The branches that end blocks.

use tinsel_ir::mir::{Block, Function, Inst};
use tinsel_patterns::arm::Cond;
use tinsel_patterns::arm::op::view;

/// A block's end that goes one of two ways: a `Bcc` and then a `B`.
#[derive(Clone, Copy)]
pub(crate) struct Fork {
    pub test: Inst,
    pub jump: Inst,
    pub condition: Cond,
    pub taken: Block,
    pub otherwise: Block,
}

impl Fork {
    #[inline]
    pub fn ending(function: &Function, block: Block) -> Option<Fork> {
        let jump = function.view_if(function.last_inst(block)?, view::B)?;
        let test = function.view_if(function.prev(jump.inst)?, view::Bcc)?;
        Some(Fork { test: test.inst, jump: jump.inst, condition: test.cc, taken: test.to, otherwise: jump.to })
    }
}
