//! Registers, classes, banks and CPU features.

use crate::{Ty, TypeSet};

/// A machine register: an index into [`RuleSet::registers`](crate::RuleSet::registers).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "bake", derive(databake::Bake), databake(path = tinsel_tables))]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "bake", derive(databake::Bake), databake(path = tinsel_tables))]
pub struct ClassId(#[doc(hidden)] pub u8);

macro_rules! bit_set {
    ($(#[$doc:meta])* $name:ident($word:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "bake", derive(databake::Bake), databake(path = tinsel_tables))]
        pub struct $name(#[doc(hidden)] pub $word);

        impl $name {
            /// No members.
            pub const EMPTY: $name = $name(0);
            /// The most members that a set can hold.
            pub const CAPACITY: usize = <$word>::BITS as usize;

            /// Whether there is no member.
            #[inline]
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// Whether the sets share a member.
            #[inline]
            pub const fn overlaps(self, other: $name) -> bool {
                self.0 & other.0 != 0
            }

            /// Whether every member of `other` is here.
            #[inline]
            pub const fn includes(self, other: $name) -> bool {
                other.0 & !self.0 == 0
            }

            /// The members of either.
            #[inline]
            pub const fn union(self, other: $name) -> $name {
                $name(self.0 | other.0)
            }

            /// The members that are not in `other`.
            #[inline]
            pub const fn without(self, other: $name) -> $name {
                $name(self.0 & !other.0)
            }

            /// The members' indices, rising.
            #[inline]
            pub fn indices(self) -> impl Iterator<Item = usize> {
                let mut rest = self.0;
                std::iter::from_fn(move || {
                    let index = (rest != 0).then(|| rest.trailing_zeros() as usize);
                    rest &= rest.wrapping_sub(1);
                    index
                })
            }
        }

        impl std::ops::BitOr for $name {
            type Output = $name;
            #[inline]
            fn bitor(self, other: $name) -> $name {
                self.union(other)
            }
        }

        impl std::ops::BitOrAssign for $name {
            #[inline]
            fn bitor_assign(&mut self, other: $name) {
                self.0 |= other.0;
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = $name;
            #[inline]
            fn bitand(self, other: $name) -> $name {
                $name(self.0 & other.0)
            }
        }
    };
}

bit_set! {
    /// A set of register units, the smallest pieces of the register file. Registers overlap when their units do.
    UnitSet(u64)
}
bit_set! {
    /// A set of registers.
    RegSet(u128)
}
bit_set! {
    /// A set of the features that a rule set declares.
    Features(u64)
}

impl RegSet {
    /// Whether `reg` is a member.
    #[inline]
    pub const fn contains(self, reg: PhysReg) -> bool {
        // Shifting one half is several times quicker than shifting the whole.
        (if reg.0 < 64 { self.0 as u64 } else { (self.0 >> 64) as u64 }) >> (reg.0 % 64) & 1 != 0
    }
}

/// A declared register.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "bake", derive(databake::Bake), databake(path = tinsel_tables))]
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
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "bake", derive(databake::Bake), databake(path = tinsel_tables))]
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
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "bake", derive(databake::Bake), databake(path = tinsel_tables))]
#[doc(hidden)]
pub struct BankInfo {
    pub name: &'static str,
    pub types: TypeSet,
    pub class: ClassId,
    pub needs: Features,
}
