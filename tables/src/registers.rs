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
    /// It reads as zero, and what is written to it vanishes. It has no units.
    pub is_zero: bool,
}

impl RegInfo {
    /// The widest register.
    pub const MAX_BITS: u16 = Ty::MAX_BITS as u16;
}

/// A sub-register: a name for some bits of a register. Instructions hold the whole register, and the class of an
/// operand says which part is meant. So nothing that tracks registers needs to know of parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
pub struct PartInfo {
    /// Its name in the rules and in assembly.
    pub name: &'static str,
    /// The register that it lies in.
    pub whole: PhysReg,
    /// Where in that it starts.
    pub low: u16,
    /// Its width.
    pub bits: u16,
    /// Its number in encodings.
    pub number: u8,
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
    /// The type of a temporary of this class, which fills a whole register.
    pub ty: Ty,
    /// An operand may be a frame slot until the frame is laid out, which makes it a base register and adds the slot's
    /// offset to the operand after it.
    pub takes_slots: bool,
    /// For a class of sub-registers, the part of each register in `order` that its operands read and write.
    pub parts: &'static [PartInfo],
    /// Writing a part clears the rest of its register, which is otherwise kept.
    pub is_zeroing: bool,
}

impl ClassInfo {
    /// The part of a register that an operand of this class stands for, unless that is all of it.
    #[inline]
    pub fn part_of(&self, reg: PhysReg) -> Option<&'static PartInfo> {
        self.parts.iter().find(|part| part.whole == reg)
    }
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
