//! The operands of instructions.

use tinsel_tables::{PackedUnits, PhysReg, UnitSet};

use super::{Asm, Block, CallSite, Helper, JumpTable, Slot, Symbol, Value};
use crate::{FloatPred, IntPred, Ordering};

/// A result or an input of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// A virtual register.
    Value(Value),
    /// A machine register.
    Reg(PhysReg),
    /// A number, a member of an enum or a register list, sign-extended from the width of its kind or type.
    Imm(i64),
    /// A branch target, or a phi's predecessor.
    Block(Block),
    /// The address of a symbol plus an offset.
    Symbol(Symbol, i32),
    /// The address of a symbol that the back end brought in.
    Helper(Helper),
    /// The address of a stack object.
    Slot(Slot),
    /// The targets of a computed jump.
    Table(JumpTable),
    /// A call's signature.
    Site(CallSite),
    /// A piece of inline assembly.
    Asm(Asm),
    /// After a target instruction's declared operands: registers that it also reads, such as a call's arguments.
    Reads(PackedUnits),
    /// Likewise, registers that it also writes, such as all that a call may change.
    Writes(PackedUnits),
}

const _: () = assert!(size_of::<Operand>() == 16);

impl Operand {
    /// Makes an [`Operand::Reads`].
    #[inline]
    pub fn reads(units: UnitSet) -> Operand {
        Operand::Reads(units.into())
    }

    /// Makes an [`Operand::Writes`].
    #[inline]
    pub fn writes(units: UnitSet) -> Operand {
        Operand::Writes(units.into())
    }

    /// The virtual register, if it is one.
    #[inline]
    pub fn value(self) -> Option<Value> {
        if let Operand::Value(value) = self { Some(value) } else { None }
    }

    /// The machine register, if it is one.
    #[inline]
    pub fn reg(self) -> Option<PhysReg> {
        if let Operand::Reg(reg) = self { Some(reg) } else { None }
    }

    /// The number, if it is one.
    #[inline]
    pub fn imm(self) -> Option<i64> {
        if let Operand::Imm(imm) = self { Some(imm) } else { None }
    }

    /// The block, if it is one.
    #[inline]
    pub fn block(self) -> Option<Block> {
        if let Operand::Block(block) = self { Some(block) } else { None }
    }
}

macro_rules! operand_from {
    ($($ty:ty => $variant:ident),*) => {$(
        impl From<$ty> for Operand {
            #[inline]
            fn from(inner: $ty) -> Operand {
                Operand::$variant(inner)
            }
        }
    )*};
}

operand_from!(Value => Value, PhysReg => Reg, i64 => Imm, Block => Block, Slot => Slot, Helper => Helper, JumpTable => Table);

macro_rules! operand_from_member {
    ($($ty:ty),*) => {$(
        impl From<$ty> for Operand {
            #[inline]
            fn from(member: $ty) -> Operand {
                Operand::Imm(member as i64)
            }
        }
    )*};
}

operand_from_member!(IntPred, FloatPred, Ordering);
