//! What a target says about its calls: where each value travels, and the instructions that transfer control.

use smallvec::SmallVec;
use tinsel_ir::mir::{Align, Cursor, Extension, Function, Operand, Param, Signature, Ty};
use tinsel_ir::tables::{PhysReg, RuleSet, UnitSet};
use tinsel_ir::{Error, Result};

/// Where a part of a value travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// In a register.
    Reg(PhysReg),
    /// This many bytes above the stack pointer at the call.
    Stack(i32),
}

/// A piece of a parameter or result. The parts of one value have one type, and run from its lowest bits up.
///
/// What is passed `ByValue` has a part for each register that it starts in, and then one on the stack that stands for
/// the whole object. That offset is negative if there were registers: the callee's prologue must store them there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// The index of its parameter or result.
    pub index: u32,
    /// The value's own type, its lanes' type, or an integer as wide as the location.
    pub ty: Ty,
    /// Where it travels.
    pub location: Location,
}

impl Part {
    /// A piece of the parameter or result with this index.
    #[inline]
    pub fn new(index: u32, ty: Ty, location: Location) -> Part {
        Part { index, ty, location }
    }
}

/// Where all the parameters, or all the results, of a signature travel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assignment {
    /// In the order of the values.
    pub parts: SmallVec<[Part; 12]>,
    /// How much of the stack they take.
    pub stack_bytes: u32,
}

impl Assignment {
    /// Each value's index with its parts.
    pub(super) fn values(&self) -> impl Iterator<Item = (usize, &[Part])> {
        self.parts.chunk_by(|a, b| a.index == b.index).map(|parts| (parts[0].index as usize, parts))
    }

    /// The registers that carry something.
    pub(super) fn units(&self, rules: &RuleSet) -> UnitSet {
        self.parts.iter().fold(UnitSet::EMPTY, |units, part| match part.location {
            Location::Reg(reg) => units | rules.units(reg),
            Location::Stack(_) => units,
        })
    }
}

/// A target's calling convention. It is never asked about a value of more than [`Ty::MAX_BITS`] bits.
pub trait CallingConvention {
    /// The target's declarations.
    fn rules(&self) -> &'static RuleSet;

    /// The type of an address on the stack.
    fn pointer(&self) -> Ty;

    /// The alignment of the stack pointer at a call.
    fn stack_align(&self) -> Align;

    /// Where the parameters travel.
    ///
    /// # Errors
    /// If one of them cannot be passed.
    fn params(&self, signature: &Signature) -> Result<Assignment>;

    /// The registers of the results, or `None` if they must be returned through memory.
    ///
    /// # Errors
    /// If one of them cannot be returned.
    fn results(&self, signature: &Signature) -> Result<Option<Assignment>>;

    /// How the sender of a value must fill its register. By default, as the value says.
    fn extension(&self, value: &Param) -> Extension {
        value.extension
    }

    /// Adds a call of a symbol or a value, which reads these registers and changes all that the callee may.
    fn call(&self, cursor: &mut Cursor, callee: Operand, reads: UnitSet);

    /// Whether the target lets the function end in a jump to another. By default it does not.
    fn allows_tail_calls(&self, _function: &Function) -> bool {
        false
    }

    /// Adds such a jump, which reads these registers.
    fn tail_call(&self, _cursor: &mut Cursor, _callee: Operand, _reads: UnitSet) {
        unreachable!("a convention that allows tail calls must implement `tail_call`")
    }

    /// Adds a return with results in these registers.
    fn leave(&self, cursor: &mut Cursor, reads: UnitSet);
}

fn too_wide(values: &[Param]) -> Option<Ty> {
    values.iter().map(|value| value.ty).find(|ty| ty.bits() > Ty::MAX_BITS)
}

#[inline]
pub(super) fn params_of(convention: &impl CallingConvention, signature: &Signature) -> Result<Assignment> {
    match too_wide(&signature.params) {
        Some(ty) => Err(Error::new(format!("a value of type {ty} is too large to pass"))
            .note(format!("the limit is {} bits; pass its address", Ty::MAX_BITS))),
        None => convention.params(signature),
    }
}

#[inline]
pub(super) fn results_of(convention: &impl CallingConvention, signature: &Signature) -> Result<Option<Assignment>> {
    if too_wide(&signature.results).is_some() { Ok(None) } else { convention.results(signature) }
}

/// The registers of results that [`prepare`](super::prepare) has left.
pub(super) fn results_in_registers(convention: &impl CallingConvention, signature: &Signature) -> Result<Assignment> {
    results_of(convention, signature)?.ok_or_else(|| Error::new("the results do not fit in registers"))
}
