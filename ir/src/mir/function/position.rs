//! Places between instructions.

use tinsel_tables::RuleSet;

use super::Function;
use crate::mir::{Block, Inst};
use crate::op;

/// Where new instructions go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Just before an instruction.
    Before(Inst),
    /// Last in a block.
    End(Block),
}

impl Position {
    /// Just after an instruction.
    #[inline]
    pub fn after(function: &Function, inst: Inst) -> Position {
        match function.next(inst) {
            Some(next) => Position::Before(next),
            None => Position::End(function.block_of(inst).expect("the instruction is in a block")),
        }
    }

    /// First in a block, but after its phis.
    pub fn after_phis(function: &Function, block: Block) -> Position {
        let first = function.insts(block).find(|&inst| function.opcode(inst) != op::G_PHI);
        first.map_or(Position::End(block), Position::Before)
    }

    /// Last in a block, but before its terminators.
    pub fn before_terminators(function: &Function, block: Block, rules: &RuleSet) -> Position {
        function.terminators(block, rules).last().map_or(Position::End(block), Position::Before)
    }
}
