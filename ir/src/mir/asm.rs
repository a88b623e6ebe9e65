//! Inline assembly.

/// What an operand of inline assembly is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AsmOperandKind {
    /// A result. An `early` one shares a register with no input.
    Output {
        /// It is written before the inputs are read.
        early: bool,
    },
    /// A value, or a constant where the constraint allows one.
    Input,
    /// An input in the same register as the operand with this number.
    Tied(u32),
    /// The address of memory that is read or written.
    Memory,
}

/// An operand that a template can name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AsmOperand {
    /// What it is.
    pub kind: AsmOperandKind,
    /// GCC's constraint letters, or in braces a register's name, or `@cc` and a condition.
    pub constraint: String,
}

impl AsmOperand {
    /// An operand.
    pub fn new(kind: AsmOperandKind, constraint: impl Into<String>) -> AsmOperand {
        AsmOperand { kind, constraint: constraint.into() }
    }
}

/// The text and constraints of an `INLINEASM` instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InlineAsm {
    /// In LLVM's notation: `$0` or `${0:c}` names an operand, and `$$` is a dollar sign.
    pub template: String,
    /// By number. The outputs are the instruction's results in order, and the others are its inputs in order.
    pub operands: Vec<AsmOperand>,
    /// The names of the registers that it changes, and `cc` or `memory`. With `sp`, it needs the stack aligned as for a call.
    pub clobbers: Vec<String>,
}
