//! The branches that end blocks.

use tinsel_ir::mir::{Block, Function, Inst, Mir};
use tinsel_patterns::arm::op::{operands, view};
use tinsel_patterns::arm::{Cond, op};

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
        let last = function.last_inst(block).filter(|&last| matches!(function.opcode(last), op::B | op::tB))?;
        let (jump, test) = (function.view(last, view::B), conditional(function, function.prev(last)?)?);
        Some(Fork { test: test.inst, jump: jump.inst, condition: test.cc, taken: test.to, otherwise: jump.to })
    }
}

#[inline]
pub(crate) fn conditional(function: &Function, inst: Inst) -> Option<operands::Of_Bcc<Mir>> {
    matches!(function.opcode(inst), op::Bcc | op::tBcc).then(|| function.view(inst, view::Bcc))
}

#[inline]
pub(crate) fn compare_with_number(function: &Function, inst: Inst) -> Option<operands::Of_CMPri<Mir>> {
    matches!(function.opcode(inst), op::CMPri | op::tCMPri).then(|| function.view(inst, view::CMPri))
}
