//! The branches that end blocks.

use tinsel_patterns::arm::op;
use tinsel_selector::mir::{Block, Function, Inst, Operand};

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

    /// Tests the opposite, and exchanges the ways.
    pub fn invert(self, function: &mut Function) {
        function.set_operand(self.test, 0, Operand::Imm(self.condition ^ 1));
        function.set_operand(self.test, 2, self.otherwise.into());
        function.set_operand(self.jump, 0, self.taken.into());
    }
}

/// Makes the final jump the one that goes to the next block, where either does, since emission drops such a jump.
pub(crate) fn fall_through(function: &mut Function) {
    let mut next = function.entry();
    while let Some(block) = next {
        next = function.next_block(block);
        if let Some(fork) = Fork::ending(function, block).filter(|fork| Some(fork.taken) == next) {
            fork.invert(function);
        }
    }
}
