//! A compiled `.pat` file: the one format shared by the rule compiler, which writes it, and the selector, printer,
//! encoder, simulator and prover, which read it.
//!
//! The records here are built by generated code, so their fields are public. They are an internal format that changes
//! between releases; programs use the `tinsel` crate.

#![allow(missing_docs)]

mod bits;
pub mod bytecode;
mod eval;
mod expr;
mod float;
mod inst;
mod memo;
mod registers;
mod rule;
mod rule_set;
mod ty;

pub use bits::Bits;
pub use eval::{Env, Evaluator, MAX_LOCALS, apply};
pub use expr::{Effect, Expr, ExprId, Function, Leaf, MemField, Place, Query};
pub use inst::{
    AsmPiece, Encoding, Field, FieldSource, Flags, ImmForm, ImmKind, ImmKindId, InstInfo, Opcode, OperandInfo,
    OperandKind, Props, ShortOperand, Shortening,
};
pub use memo::Memo;
pub use registers::{BankInfo, ClassId, ClassInfo, Features, PhysReg, RegInfo, RegSet, UnitSet};
pub use rule::{Action, Arg, MemSource, Rule, RuleId, Stage, Step, TypeExpr};
pub use rule_set::RuleSet;
pub use ty::{Shape, Ty, TypeSet};
