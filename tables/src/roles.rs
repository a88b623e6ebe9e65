//! The parts that registers and instructions play for the passes that name no target.

use crate::{Features, Opcode, PhysReg, TypeSet, UnitSet};

macro_rules! roles {
    ($(#[$doc:meta])* $sort:ident { $($(#[$role_doc:meta])* $role:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $sort { $($(#[$role_doc])* $role,)* }

        impl $sort {
            /// Each role with its name in `.pat` files.
            pub const NAMED: &[($sort, &str)] = &[$(($sort::$role, $name),)*];

            /// Its name in `.pat` files.
            pub fn name(self) -> &'static str {
                $sort::NAMED[self as usize].1
            }
        }
    };
}

roles! {
    /// What a `role` says of a register.
    RegisterRole {
        /// Points at a stack that grows down. By default, the register named `sp`.
        StackPointer "stack_pointer",
        /// A call leaves its return address here. By default, the register named `lr`.
        ReturnAddress "return_address",
        /// Points at the record of the frame, in a function that asks for one.
        FramePointer "frame_pointer",
        /// Holds the stack pointer as the prologue left it, in a function that moves that later.
        FrameBase "frame_base",
        /// Never allocated, and never saved.
        Reserved "reserved",
        /// Has shorter encodings than the others.
        Compact "compact",
        /// A value that an operand needs in just this register is copied there, and lives elsewhere until then.
        CopiedInto "copied_into",
    }
}

roles! {
    /// What a `role` says of an instruction. The first whose operands suit is used.
    InstRole {
        /// Goes to a block.
        Jump "jump",
        /// Calls a symbol or an address.
        Call "call",
        /// Leaves the function for a symbol or an address.
        TailCall "tail_call",
        /// Returns.
        Return "return",
        /// Copies a register.
        Copy "copy",
        /// Stores a whole register at a base and an offset.
        Spill "spill",
        /// Loads one.
        Reload "reload",
        /// Adds a number to a register.
        Add "add",
        /// Subtracts one.
        Subtract "subtract",
        /// Sets the stack pointer for an allocation at run time.
        Allocate "allocate",
        /// Marks where the frame is to be built.
        Prologue "prologue",
        /// Marks where it is to be taken down.
        Epilogue "epilogue",
    }
}

roles! {
    /// The kinds of `variant` that those passes use.
    VariantRole {
        /// The branch that is taken when this one is not.
        Opposite "opposite",
        /// The access that first adds its offset to its base, and has the sum as one more result.
        Pre "pre",
        /// The access that does so afterwards.
        Post "post",
    }
}

/// The CPUs on which something holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, crate::Pack)]
#[doc(hidden)]
pub struct Condition {
    pub needs: Features,
    pub unless: Features,
}

impl Condition {
    #[inline]
    pub fn holds(&self, features: Features) -> bool {
        features.includes(self.needs) && !features.overlaps(self.unless)
    }
}

/// A branch that is its own opposite, with another value in one operand.
#[derive(Clone, Copy, Debug, crate::Pack)]
#[doc(hidden)]
pub struct Inversion {
    pub opcode: Opcode,
    pub operand: u8,
    /// By value. One with no opposite has itself.
    pub opposites: &'static [u8],
}

/// The addresses that accesses of some types take at no cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, crate::Pack)]
#[doc(hidden)]
pub struct Addressing {
    /// The least and the greatest constant that can be added to a base.
    pub offsets: (i64, i64),
    /// Likewise, by which an access can move its base.
    pub steps: (i64, i64),
    /// The powers of two, ORed together, by which an index that is added to a base can be multiplied.
    pub scales: u64,
}

/// All that `role`, `variant` and `addressing` declare.
#[derive(Clone, Copy, Debug, Default, crate::Pack)]
#[doc(hidden)]
pub struct Roles {
    pub registers: [&'static [(PhysReg, Condition)]; RegisterRole::NAMED.len()],
    pub insts: [&'static [(Opcode, Condition)]; InstRole::NAMED.len()],
    /// Sorted by their bases.
    pub variants: [&'static [(Opcode, Opcode)]; VariantRole::NAMED.len()],
    pub inversions: &'static [Inversion],
    pub addressing: &'static [(TypeSet, Condition, Addressing)],
    /// What each `pooled` instruction needs.
    pub pooling: &'static [Features],
    /// The units of the flags and their like.
    pub status: UnitSet,
    /// All others.
    pub general: UnitSet,
    /// The units of each line of a bank, and the features that it needs.
    pub banked: &'static [(UnitSet, Features)],
}

/// What a spill or a reload gives an operand that follows its offset, such as an index or a scale.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Idle {
    Zero(PhysReg),
    Number(i64),
}
