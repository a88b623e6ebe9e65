//! The constraints, register names and operand modifiers of inline assembly.

use super::Condition;
use crate::{ClassId, ExprId, ImmKindId, Opcode, PhysReg, Ty};

/// The `inline_assembly` blocks.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct InlineRules {
    /// To be tried in order.
    pub constraints: &'static [Constraint],
    /// Other names for registers and conditions.
    pub aliases: &'static [(&'static str, &'static str)],
    /// Registers that the rules do not declare, and in which no value lives.
    pub unused: &'static [&'static str],
    /// To be tried in order.
    pub modifiers: &'static [Modifier],
    pub flag_output: Option<FlagOutput>,
}

/// One way to meet a constraint.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Constraint {
    /// Its letters, or none for a register that is asked for by name.
    pub code: &'static str,
    pub when: Condition,
    pub accepts: Accepts,
}

#[derive(Clone, Copy, Debug, crate::Pack)]
pub enum Accepts {
    /// A value that fits this type, and gets into the class as that. A vector type stands for any as wide that has a bank.
    Class(ClassId, Ty),
    /// A value that fits one of these registers and the one declared after it.
    Pair(&'static [PhysReg]),
    /// A number, as local 0, that passes a test.
    Number(ExprId),
    Symbol,
}

/// How `${0:name}` prints some operands.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Modifier {
    pub name: &'static str,
    pub of: Modified,
    /// What the operand's constraint must contain.
    pub constraint: &'static str,
    /// Local 0 is the operand's value, or its register's number.
    pub test: Option<ExprId>,
    pub pieces: &'static [Printed],
}

#[derive(Clone, Copy, Debug, crate::Pack)]
pub enum Modified {
    Any,
    Memory,
    Number,
    Symbol,
    Class(ClassId),
}

#[derive(Clone, Copy, Debug, crate::Pack)]
pub enum Printed {
    Text(&'static str),
    /// The operand's plain spelling.
    Operand,
    /// The second register of a pair.
    Next,
    /// The part of its register that a class has.
    Part(ClassId),
    Number(ExprId),
}

/// The instruction that turns a condition on the flags into 1 or 0, for an output such as `@cceq`.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct FlagOutput {
    pub opcode: Opcode,
    pub ty: Ty,
    pub flags: PhysReg,
    /// The enum that names the conditions.
    pub conditions: ImmKindId,
    pub inputs: &'static [FlagInput],
}

#[derive(Clone, Copy, Debug, crate::Pack)]
pub enum FlagInput {
    Flags,
    Condition,
    Immediate(i64),
    /// A number in a register.
    Constant(i64),
}
