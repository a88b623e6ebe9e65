//! What a frontend builds for a call of a target's intrinsic.
//!
//! A definition numbers what it names: its result is 0, its parameters follow, and then each `let` and `lane` that is
//! in reach. Expressions see these as the operands of the root.

use crate::{ExprId, Opcode, Ty, TypeSet};

/// One `intrinsic` declaration. Several may have the same name.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Intrinsic {
    /// With underscores where a frontend has dots.
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    /// The types of the first result, if it names them.
    pub result: Option<TypeSet>,
    pub guard: Option<ExprId>,
    pub body: Recipe,
}

/// What an argument must be.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub enum Parameter {
    Value(TypeSet),
    Constant,
}

/// How to get some values or numbers.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub enum Recipe {
    Named(u8),
    Number(ExprId),
    /// The results of a generic instruction. The last input of a variadic one is worked out for each lane.
    Op {
        opcode: Opcode,
        ty: Option<Annotation>,
        inputs: &'static [Recipe],
    },
    /// The results of an intrinsic that is declared earlier.
    Call {
        name: &'static str,
        ty: Option<Annotation>,
        inputs: &'static [Recipe],
    },
    /// The first of two if the condition holds, or else the second.
    If(ExprId, &'static [Recipe]),
    /// The second of two, with names for this many results of the first.
    Let(u8, &'static [Recipe]),
    All(&'static [Recipe]),
}

/// A type that a definition writes.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub enum Annotation {
    Fixed(Ty),
    Of(u8),
    Integer { lanes: ExprId, bits: ExprId },
}
