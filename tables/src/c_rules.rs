//! What an `abi` declares of C's types.

use crate::Ty;

/// How C lays out its types and passes its structs. By default every struct goes through memory.
#[derive(Clone, Copy, Debug, Default, crate::Pack)]
#[doc(hidden)]
pub struct CRules {
    /// The most that a scalar is aligned to, if that is less than its size.
    pub scalar_align: Option<u32>,
    pub signed_char: bool,
    pub long_double: Option<Ty>,
    /// The receiver of an integer that is narrower than `int` may rely on its sender to extend it.
    pub trust_extension: bool,
    /// The size of the largest struct that is passed as words.
    pub struct_arguments: u32,
    /// The size of the largest struct that is returned as words.
    pub struct_results: u32,
    /// A larger argument is the address of a copy, and not a copy among the stack arguments.
    pub large_by_address: bool,
    /// Each word goes to the line that takes its scalars, and a struct is wholly in registers or wholly in memory.
    pub classify_words: bool,
}
