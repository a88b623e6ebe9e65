//! What a calling convention needs to know about functions and calls.

use smallvec::SmallVec;

use super::{Align, Ty};

/// How a narrow integer fills its register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Extension {
    /// With any bits.
    #[default]
    Any,
    /// With zeros.
    Zero,
    /// With its sign.
    Sign,
}

/// What is passed for a parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Passing {
    /// The value.
    #[default]
    Direct,
    /// The value, as the first member of an array or struct that is passed whole.
    FirstMember,
    /// The value, as a further member of the array or struct before it.
    NextMember,
    /// A copy of this many bytes at the pointer, aligned like the parameter.
    ByValue(u32),
    /// The pointer, which says where to put the result.
    ResultAddress,
}

/// A parameter, an argument or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Param {
    /// The type of its value.
    pub ty: Ty,
    /// How it fills a register.
    pub extension: Extension,
    /// What is passed.
    pub passing: Passing,
    /// The alignment of what a pointer points to.
    pub align: Align,
    /// The alignment of its place among the arguments, where that is not its type's.
    pub stack_align: Option<Align>,
    /// What is changed through this pointer is reached through no other.
    pub noalias: bool,
}

impl Param {
    /// A value passed directly.
    pub const fn new(ty: Ty) -> Param {
        let (extension, passing) = (Extension::Any, Passing::Direct);
        Param { ty, extension, passing, align: Align::BYTE, stack_align: None, noalias: false }
    }

    /// The same with an extension.
    #[must_use]
    pub const fn extended(self, extension: Extension) -> Param {
        Param { extension, ..self }
    }
}

impl From<Ty> for Param {
    fn from(ty: Ty) -> Param {
        Param::new(ty)
    }
}

/// A calling convention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Convention {
    /// The target's C convention.
    #[default]
    C,
    /// The C convention with floats in integer registers.
    SoftFloat,
    /// The C convention with floats in float registers.
    HardFloat,
    /// That of the target's run-time helpers.
    Runtime,
}

/// The parameters and results of a function, or the arguments and results of a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Signature {
    /// A call lists its unnamed arguments too.
    pub params: SmallVec<[Param; 6]>,
    /// Several results are the members of one aggregate.
    pub results: SmallVec<[Param; 1]>,
    /// For a variadic function, how many of `params` are named.
    pub variadic: Option<u32>,
    /// The calling convention.
    pub convention: Convention,
    /// The other side runs in a less trusted state: a function is an entry to secure code, and a call leaves that.
    pub nonsecure: bool,
}

impl Signature {
    /// A C function with these parameters and results.
    pub fn new<P: Into<Param>>(params: impl IntoIterator<Item = P>, results: impl IntoIterator<Item = P>) -> Signature {
        Signature {
            params: params.into_iter().map(Into::into).collect(),
            results: results.into_iter().map(Into::into).collect(),
            ..Signature::default()
        }
    }
}

/// What a function or a call asks of the inliner. A call's wish wins over its callee's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Inlining {
    /// Inline it where that pays.
    #[default]
    Usual,
    /// Allow it a larger size.
    Hinted,
    /// Inline it whatever its size.
    Always,
    /// Keep the call.
    Never,
}

/// What a `G_CALL` knows beyond its operands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallData {
    /// The arguments and results.
    pub signature: Signature,
    /// The callee uses nothing in the caller's frame, so the call may become a jump.
    pub may_tail_call: bool,
    /// The call must become a jump.
    pub must_tail_call: bool,
    /// No pass may set `may_tail_call`.
    pub no_tail_call: bool,
    /// Whether to put the callee's body in its place.
    pub inlining: Inlining,
}

impl From<Signature> for CallData {
    fn from(signature: Signature) -> CallData {
        CallData { signature, ..CallData::default() }
    }
}
