//! What an `abi` declares: where arguments and results travel, and what a call leaves alone.

use crate::{CRules, Features, PhysReg, Ty, TypeSet, UnitSet};

/// A calling convention.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Abi {
    /// The type of an address. Each value on the stack takes a multiple of its size.
    pub pointer: Ty,
    /// The alignment of the stack pointer at a call, in bytes.
    pub stack_align: u32,
    /// What a callee keeps whole.
    pub saved: UnitSet,
    /// What it keeps the low half of.
    pub half_saved: UnitSet,
    /// Where the address of a result in memory travels, unless that is an ordinary first argument.
    pub result_address: Option<PhysReg>,
    /// The types that their sender fills with zeros, whatever the signature says.
    #[doc(hidden)]
    pub zero_extended: TypeSet,
    /// How far a call moves the stack pointer down, to push its return address.
    pub pushed_bytes: u32,
    /// A function gives back the address of its result in memory, as if that were its result.
    #[doc(hidden)]
    pub returns_address: bool,
    /// What receives a narrow value does not count on its having been extended.
    #[doc(hidden)]
    pub extends_again: bool,
    /// An object that is passed by value keeps an alignment above the stack's.
    #[doc(hidden)]
    pub aligns_objects: bool,
    /// What it says of C's types.
    #[doc(hidden)]
    pub c: CRules,
    /// A value travels in the first that takes it, and the last takes all.
    pub files: &'static [ArgumentFile],
}

/// Registers that carry the values of some types.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct ArgumentFile {
    /// In the order in which arguments take them. All have one width.
    pub registers: &'static [PhysReg],
    /// Likewise for results.
    pub results: &'static [PhysReg],
    #[doc(hidden)]
    pub units: UnitSet,
    #[doc(hidden)]
    pub types: TypeSet,
    /// The only sizes of vector that it takes, unless this is empty.
    #[doc(hidden)]
    pub vector_bits: &'static [u32],
    /// The types, by rising width, in which a value travels that has no bank here.
    #[doc(hidden)]
    pub carriers: &'static [Ty],
    /// Unless these are none, it is the hard-float variant's, which the C convention is on a CPU that has them.
    #[doc(hidden)]
    pub needs: Features,
    /// A variadic function does not use it.
    #[doc(hidden)]
    pub fixed_arity: bool,
    /// The most members of an aggregate that stay together.
    #[doc(hidden)]
    pub members: u32,
    /// The most floats of one type that a C struct may consist of, to travel here.
    #[doc(hidden)]
    pub homogeneous: u32,
    /// A value may take a register that an earlier one has skipped.
    #[doc(hidden)]
    pub back_fill: bool,
    /// A value that is more aligned than a pointer starts in an even register.
    #[doc(hidden)]
    pub even: bool,
    /// What does not fit leaves the other registers to later values.
    #[doc(hidden)]
    pub leaves_rest: bool,
    /// Where a variadic call says how many of the registers it uses.
    #[doc(hidden)]
    pub counted_in: Option<PhysReg>,
    /// The registers count as lying just below the stack arguments, where a callee stores them if it needs them there.
    pub homed: bool,
}
