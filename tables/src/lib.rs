//! A compiled `.pat` file: the one format shared by the rule compiler, which writes it, and the selector, printer,
//! encoder, simulator and prover, which read it.
//!
//! What a target needs of it is documented. The rest is public only because generated code builds it: it is hidden,
//! and may change in any release.

mod abi;
#[doc(hidden)]
mod bits;
#[doc(hidden)]
pub mod bytecode;
mod c_rules;
#[doc(hidden)]
mod encoding;
#[doc(hidden)]
mod eval;
#[doc(hidden)]
mod expr;
mod flags;
mod float;
mod immediate;
mod inst;
#[doc(hidden)]
mod intrinsic;
mod lanes;
#[doc(hidden)]
mod memo;
mod opcode;
mod pack;
#[doc(hidden)]
pub mod platform;
mod registers;
mod roles;
mod rule;
mod rule_set;
mod sets;
mod ty;
pub mod view;

pub use abi::{Abi, ArgumentFile};
#[doc(hidden)]
pub use bits::Bits;
#[doc(hidden)]
pub use c_rules::CRules;
#[doc(hidden)]
pub use encoding::{Branch, Encoding, Field, FieldSource};
#[doc(hidden)]
pub use eval::{Env, Evaluator, MAX_LOCALS, apply};
#[doc(hidden)]
pub use expr::{Effect, Expr, ExprId, Function, Leaf, MemField, Place, Query};
pub use flags::Flags;
pub use immediate::{ImmForm, ImmKind, ImmKindId};
pub use inst::{AsmPiece, Guard, InstInfo, OperandInfo, OperandKind, Props, ShortOperand, Shortening};
#[doc(hidden)]
pub use intrinsic::{Annotation, Intrinsic, Parameter, Recipe};
pub use lanes::{Lanes, Mixing};
#[doc(hidden)]
pub use memo::Memo;
pub use opcode::Opcode;
#[doc(hidden)]
pub use pack::Packed;
pub use pack::StaticRules;
pub use registers::{BankInfo, ClassId, ClassInfo, PartInfo, PhysReg, RegInfo};
#[doc(hidden)]
pub use roles::Idle;
pub use roles::{Addressing, Condition, InstRole, Inversion, RegisterRole, Roles, VariantRole};
pub use rule::{Action, Arg, MemSource, Rule, RuleId, Stage, Step, TypeExpr};
pub use rule_set::RuleSet;
pub use sets::{Features, PackedUnits, RegSet, UnitSet};
pub use ty::{Shape, Ty, TypeSet};

use tinsel_tables_derive::Pack;
