//! What happens once a table has accepted a rule.

use crate::{ExprId, Flags, Opcode, PhysReg, Place, Ty};

/// One form of a rule, which [`RuleSet::rule`](crate::RuleSet::rule) looks up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
pub struct RuleId(#[doc(hidden)] pub u16);

/// The table that a rule is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
#[non_exhaustive]
pub enum Stage {
    /// Rewrites of generic code that make it better.
    Combine,
    /// The clauses of `legalize` blocks.
    Legalize,
    /// Rewrites to a wider type.
    Widen,
    /// Rewrites to halves.
    Narrow,
    /// Rewrites to other generic opcodes.
    Lower,
    /// Rewrites to the target's instructions.
    Select,
}

impl Stage {
    /// Every stage, in the order of a rule set's tables.
    #[doc(hidden)]
    pub const ALL: [Stage; 6] =
        [Stage::Combine, Stage::Legalize, Stage::Widen, Stage::Narrow, Stage::Lower, Stage::Select];

    /// The keyword that starts its rules.
    pub fn keyword(self) -> &'static str {
        ["combine", "legalize", "widen", "narrow", "lower", "select"][self as usize]
    }
}

/// One form of a written rule: a member of its family, with one choice of alternatives and commuted operands.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Rule {
    /// The name that it was given.
    pub name: &'static str,
    /// The table that it is in.
    pub stage: Stage,
    /// An index into [`RuleSet::files`](crate::RuleSet::files).
    pub file: u16,
    /// Its line in that file, from 1.
    pub line: u32,
    /// Where its checks start in its stage's naive table. They run up to its `Accept`.
    #[doc(hidden)]
    pub checks: u32,
    /// The matched instructions other than the root whose memory accesses the result takes over.
    #[doc(hidden)]
    pub folded: &'static [u8],
    /// The result does not make the matched accesses one for one, so none of them may be volatile or atomic.
    #[doc(hidden)]
    pub reshapes_memory: bool,
    /// Empty for a `legalize` clause.
    #[doc(hidden)]
    pub steps: &'static [Step],
    #[doc(hidden)]
    pub action: Option<Action>,
}

/// What a `legalize` clause says to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
#[doc(hidden)]
pub enum Action {
    Legal,
    /// Leave it: it only wraps pieces, and dies once its users have been rewritten.
    Defer,
    /// Apply a `widen` rule, for the next power of two that holds the root's `operand` and is `at_least` bits.
    Widen {
        operand: u8,
        at_least: u16,
    },
    /// Apply a `narrow` rule, which works on halves.
    Narrow,
    /// Apply a `lower` rule or the legalizer's own expansion.
    Lower,
    /// Work on floats as integers of the same width.
    Soften,
    /// Work on one lane at a time.
    Scalarize,
    /// Call a function with the operands. A `runtime` one has the convention of the target's run-time helpers.
    Libcall {
        name: &'static str,
        runtime: bool,
    },
    /// Ask the target's Rust code.
    Custom,
}

/// A step in building a rule's result. New instructions go before the root, which is then removed.
#[derive(Clone, Copy, Debug, crate::Pack)]
#[doc(hidden)]
pub enum Step {
    /// `args` has the results first.
    Emit { opcode: Opcode, args: &'static [Arg], flags: Flags, mem: &'static [MemSource] },
    /// Sets a temporary to a constant, sign-extended or cut to the type.
    Constant { temp: u8, ty: TypeExpr, value: ExprId },
    /// Sets `temp` to a value's low half and `temp + 1` to its high half.
    Split { temp: u8, of: Arg },
    /// Gives the uses of the root's result with this index another value.
    Replace { result: u8, with: Arg },
}

/// An operand of a new instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
#[doc(hidden)]
pub enum Arg {
    /// An operand as it was matched. As a result, one of the root's.
    Matched(Place),
    Temp(u8),
    /// A result that defines a temporary.
    NewTemp(u8, TypeExpr),
    /// Sign-extended or cut to the width of the operand's kind.
    Immediate(ExprId),
    /// A matched symbol operand with an amount added to its offset.
    Offset(Place, ExprId),
    /// A named register, or the only one of its class, such as the flags.
    Register(PhysReg),
}

/// The type of a new value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
#[doc(hidden)]
pub enum TypeExpr {
    Fixed(Ty),
    Of(Place),
    /// The integer of a computed width.
    Scalar(ExprId),
}

/// A new instruction's memory operand: a matched one, perhaps moved or resized.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
#[doc(hidden)]
pub struct MemSource {
    pub inst: u8,
    pub index: u8,
    pub offset: Option<ExprId>,
    pub size: Option<ExprId>,
}
