//! Registers, classes and banks.

use crate::{Features, RegSet, Ty, TypeSet, UnitSet};

/// A machine register: an index into [`RuleSet::registers`](crate::RuleSet::registers).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
pub struct PhysReg(pub u8);

impl PhysReg {
    /// The register that is declared `steps` after this one.
    #[inline]
    #[must_use]
    pub const fn nth(self, steps: u32) -> PhysReg {
        PhysReg(self.0 + steps as u8)
    }
}

/// A register class: an index into [`RuleSet::classes`](crate::RuleSet::classes).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
pub struct ClassId(#[doc(hidden)] pub u8);

impl RegSet {
    /// Whether `reg` is a member.
    #[inline]
    pub const fn contains(&self, reg: PhysReg) -> bool {
        self.has(reg.0 as usize)
    }
}

/// A declared register.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct RegInfo {
    /// Its name in the rules and in assembly.
    pub name: &'static str,
    /// Its width.
    pub bits: u16,
    /// Its number in encodings.
    pub number: u8,
    /// The lowest unit holds the lowest bits, and all are equally wide. A `fixed` register, which liveness never
    /// tracks, has none.
    pub units: UnitSet,
}

/// A declared register class.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct ClassInfo {
    /// Its name in the rules.
    pub name: &'static str,
    /// In the order that allocators should try them.
    pub order: &'static [PhysReg],
    /// The same registers, as a set.
    pub members: RegSet,
    /// The type of a temporary of this class.
    pub ty: Ty,
    /// An operand may be a frame slot until the frame is laid out, which makes it a base register and adds the slot's
    /// offset to the operand after it.
    pub takes_slots: bool,
}

/// One line of a declared bank: where values of some types live.
#[derive(Clone, Copy, Debug, crate::Pack)]
#[doc(hidden)]
pub struct BankInfo {
    pub name: &'static str,
    pub types: TypeSet,
    pub class: ClassId,
    pub needs: Features,
}
