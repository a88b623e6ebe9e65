//! Calls that may throw, and where they land.

use rustc_hash::FxHashMap;

use super::FunctionBuilder;
use crate::mir::{Block, Clause, Flags, Function, Operand, Symbol, Ty, Value};
use crate::{Error, Result, op};

/// The operands that stand for the clauses of each landing pad.
pub(super) type Pads = FxHashMap<Block, Vec<Operand>>;

impl FunctionBuilder<'_> {
    /// Ends the block, whose last call goes to a [landing pad](Self::landing_pad) if it throws, and else on to `next`.
    /// The function needs a [`personality`](crate::mir::Attributes::personality).
    pub fn unwind_to(&mut self, pad: Block, next: Block) -> Result<()> {
        self.check_block(next)?;
        let has_effect =
            |&inst: &_| self.rules.props(self.function.opcode(inst)).intersects(tinsel_tables::Props::MEMORY);
        let last = self.current_block().and_then(|block| self.function.insts_backwards(block).find(has_effect));
        let call = last.and_then(|last| Some((last, self.function.call(last)?.site)));
        let (call, site) = call.ok_or_else(|| self.error(format_args!("the block does not end in a call")))?;
        if self.function.call_sites[site].signature.nonsecure {
            return Err(self.error(format_args!("an exception cannot come from the non-secure state")));
        }
        self.add(op::G_BR_UNWIND, 0, &[pad.into()], &[])?;
        self.function[call].flags |= Flags::LANDS;
        self.scratch.has_unwinds = true;
        self.jump(next)
    }

    /// Makes the current block one that exceptions land in if a clause takes them. Gives the exception, which has the
    /// type `pointer`, and its selector. It must come before any call.
    pub fn landing_pad(&mut self, pointer: Ty, clauses: &[Clause]) -> Result<[Value; 2]> {
        let (values, mut operands) = (self.instruction(op::G_EXCEPTION, &[pointer, Ty::S32], &[], &[])?, Vec::new());
        clauses.iter().for_each(|clause| clause.write(&mut operands));
        if self.current_block().and_then(|block| self.scratch.pads.insert(block, operands)).is_some() {
            return Err(self.error(format_args!("the block is a landing pad already")));
        }
        Ok([values[0], values[1]])
    }

    /// The selector of an exception that is caught as a type.
    pub fn type_id(&mut self, caught: Symbol) -> Result<Value> {
        self.instruction(op::G_TYPE_ID, &[Ty::S32], &[Operand::Symbol(caught, 0)], &[]).map(|values| values[0])
    }

    /// Ends the block by passing an exception that has landed on to the caller.
    pub fn resume(&mut self, exception: Value) -> Result<()> {
        self.add(op::G_RESUME, 0, &[exception.into()], &[]).map(drop)
    }
}

/// Gives each `G_BR_UNWIND` the clauses of its pad.
pub(super) fn add_clauses(function: &mut Function, pads: &Pads) -> Result<()> {
    for block in Vec::from_iter(function.blocks()) {
        let before_jump = function.last_inst(block).and_then(|last| function.prev(last));
        let Some(branch) = before_jump.and_then(|inst| function.view_if(inst, op::view::G_BR_UNWIND)) else { continue };
        let error = |message| Error::new(message).at(function[branch.inst].origin);
        function
            .attributes
            .personality
            .ok_or_else(|| error("a call can land only in a function with a personality"))?;
        let clauses = pads.get(&branch.pad).ok_or_else(|| error("this unwinds to a block that is no landing pad"))?;
        function.rewrite(branch.inst, op::G_BR_UNWIND, 0, &[&[branch.pad.into()], &clauses[..]].concat());
    }
    Ok(())
}
