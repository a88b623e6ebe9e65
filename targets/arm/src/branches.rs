//! The branches that end blocks.

use tinsel_ir::mir::{Block, Function, Inst};
use tinsel_patterns::arm::op;

/// A block's end that goes one of two ways: a `Bcc` and then a `B`.
#[derive(Clone, Copy)]
pub(crate) struct Fork {
    pub test: Inst,
    pub jump: Inst,
    /// The index of a `Cond`.
    pub condition: i64,
    pub taken: Block,
    pub otherwise: Block,
}

impl Fork {
    #[inline]
    pub fn ending(function: &Function, block: Block) -> Option<Fork> {
        let jump = function.last_inst(block).filter(|&last| function.opcode(last) == op::B)?;
        let test = function.prev(jump).filter(|&test| function.opcode(test) == op::Bcc)?;
        let (taken, otherwise) = (function.operand(test, 2).block()?, function.operand(jump, 0).block()?);
        Some(Fork { test, jump, condition: function.imm(test, 0), taken, otherwise })
    }
}
