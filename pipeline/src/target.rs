//! What a back end says that its rules cannot declare.

use tinsel_ir::mir::{Cursor, Function, Inst, Opcode, Operand};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{Context, Machine, Result};
use tinsel_selector::lowering;

use crate::{AccessRun, Planned, Step, Transfer};

/// A back end.
pub trait Target: Send + Sync {
    /// Its built-in rules. A pipeline may have more, which leave every id as it is here.
    fn rules(&self) -> &'static RuleSet;

    /// Its passes in order, up to the last before emission.
    fn passes(&self) -> &'static [Step];

    /// Whether its frames and returns can serve as those of an interrupt handler. If not, a handler is refused.
    fn handles_interrupts(&self) -> bool {
        false
    }

    /// Removes or rewrites an instruction whose `legalize` clause says `custom`; one that keeps its opcode counts as
    /// legal. The cursor is before it. New instructions may be generic, of any type, and are legalised in turn.
    ///
    /// The default is [`lowering::lower`], which a target's own should end by calling.
    ///
    /// # Errors
    /// If the target cannot compile the instruction.
    fn lower(&self, cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
        lowering::lower(cursor, inst, context)
    }

    /// What a conditional branch tests, if that is whether a register, as it is at the branch, holds a number.
    fn equality_test(&self, _function: &Function, _branch: Inst) -> Option<EqualityTest> {
        None
    }

    /// Whether accesses with this opcode, whose operands are a register, a base and an offset, can be merged.
    fn transfer(&self, _opcode: Opcode) -> Option<Transfer> {
        None
    }

    /// Fewer instructions that do the same as a whole run and its step, leave the flags alone, and of which one accesses
    /// memory.
    fn merge_accesses(&self, _machine: &Machine, _run: &AccessRun) -> Option<Vec<Planned>> {
        None
    }
}

/// A conditional branch that depends on whether a register holds a number.
#[derive(Clone, Copy, Debug)]
pub struct EqualityTest {
    /// The register.
    pub operand: Operand,
    /// The number, sign-extended from the register's width.
    pub number: i64,
    /// Whether the branch is taken when they are equal.
    pub is_taken_if_equal: bool,
}
