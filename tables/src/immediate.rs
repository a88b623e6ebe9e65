//! The kinds of operand that are no registers.

use crate::{Bits, ClassId, Evaluator, ExprId, Opcode};

/// An index into [`RuleSet::imm_kinds`](crate::RuleSet::imm_kinds).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, crate::Pack)]
#[doc(hidden)]
pub struct ImmKindId(pub u8);

/// A declared kind of operand that is no register.
#[derive(Clone, Copy, Debug, crate::Pack)]
#[doc(hidden)]
pub struct ImmKind {
    pub name: &'static str,
    pub form: ImmForm,
    /// Instructions hold the value sign-extended from this width.
    pub width: u8,
    /// A value fits when it is in `min..=max`, is a multiple of `step` (a power of two), and passes `test`.
    pub min: i64,
    pub max: i64,
    pub step: u16,
    pub test: Option<ExprId>,
    /// Turns the value into what `bits` sees.
    pub encode: Option<ExprId>,
}

impl ImmKind {
    /// Whether an instruction can hold `value` in an operand of this kind.
    #[inline]
    pub fn fits(&self, value: i64, evaluator: &mut Evaluator) -> bool {
        let passes = |test| evaluator.eval_on(test, self.bits(value)).is_some_and(Bits::is_true);
        self.spans(value) && self.test.is_none_or(passes)
    }

    /// Whether `value` is in range and on a step, which is all of fitting but the test.
    #[inline]
    pub fn spans(&self, value: i64) -> bool {
        (self.min..=self.max).contains(&value) && value & i64::from(self.step - 1) == 0
    }

    /// What `bits` sees of a value that fits.
    #[inline]
    pub fn encoded(&self, value: i64, evaluator: &mut Evaluator) -> Option<u64> {
        let Some(encode) = self.encode else { return Some(value as u64) };
        evaluator.eval_on(encode, self.bits(value)).map(|bits| bits.unsigned() as u64)
    }

    /// A value at this kind's width.
    #[inline]
    pub fn bits(&self, value: i64) -> Bits {
        Bits::new(value as u128, self.width.into())
    }
}

/// What an [`ImmKind`] stands for, and so which value it tests and encodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Pack)]
#[doc(hidden)]
pub enum ImmForm {
    Number,
    /// An index into the names.
    Enum(&'static [&'static str]),
    /// A mask with one bit for each register number of the class.
    RegisterList(ClassId),
    /// A block. The value is its distance in bytes from the start of this instruction, or from the start of the table
    /// for an entry that is data.
    Label,
    /// A symbol and an offset, which is the value. The ELF relocation applies `at` bytes into the instruction. A
    /// `relative` one to a local symbol in the same section needs no linker: the distance is added to the value.
    Symbol {
        relocation: u32,
        at: u8,
        relative: bool,
        /// The relocation applies at its field instead, and counts from the end of the instruction.
        is_displacement: bool,
    },
    /// A jump table. It follows the instruction, as one `entry` for each target.
    Table {
        entry: Option<Opcode>,
    },
    Slot,
    /// The signature of a call.
    CallSite,
    /// An inline assembly template.
    Assembly,
}
