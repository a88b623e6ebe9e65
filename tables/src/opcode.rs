//! The name of an operation.

/// A generic or target opcode. The generic ones come first, and are the same in every rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
pub struct Opcode(#[doc(hidden)] pub u16);
