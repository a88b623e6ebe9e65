//! What the assembler reads, beside the `asm` of each instruction.

use super::Condition;
use crate::{AsmPiece, InstInfo, Opcode, Packed, RuleSet};

/// The `form`s and the `syntax` blocks.
#[derive(Clone, Copy, Debug, Default, crate::Pack)]
pub struct Syntax {
    pub forms: &'static [Form],
    /// To be tried in order.
    pub aliases: &'static [Alias],
    /// Words, each with one that it may stand for.
    pub synonyms: &'static [(&'static str, &'static str)],
    /// The endings of a mnemonic that ask for an encoding of so many bytes.
    pub widths: &'static [(&'static str, u8)],
    /// The marks in templates that may be left out.
    pub optional: &'static [u8],
    pub blocks: &'static [Block],
    /// What follows a name in data to ask for a relocation, with the field's bytes and that relocation.
    pub suffixes: &'static [(&'static str, u8, u32)],
    /// Instructions that fewer CPUs have than their `needs` say.
    pub only: &'static [(Opcode, Condition)],
    /// An instruction is read whatever it `needs`.
    pub is_for_any_cpu: bool,
    /// The tags of the build attributes that speak of compiled code, and not of the CPU.
    pub compiler_attributes: &'static [u32],
}

/// An instruction that is only ever assembled, and so has no `does`.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Form {
    pub info: InstInfo,
    /// Its symbol is written as a difference, such as `x - (. + 8)`.
    pub is_difference: bool,
    /// Its label is taken as an address, which for a function includes the tag.
    pub is_address: bool,
    /// Its number is written with a point, and is the bits of an `f64`.
    pub is_real: bool,
}

/// A statement that stands for another. Each [`AsmPiece::Operand`] is a hole for text.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Alias {
    pub written: &'static [AsmPiece],
    pub means: &'static [AsmPiece],
    /// A bit for each hole that may hold commas.
    pub lists: u16,
    /// Unless it is 0, the last hole goes into a literal pool in so many bytes, and stands for its place there.
    pub literal_bytes: u8,
    pub when: Condition,
}

/// Instructions that govern those after them. The mnemonic is the stem, and a letter for each but the first of those.
#[derive(Clone, Copy, Debug, crate::Pack)]
pub struct Block {
    pub stem: &'static str,
    /// For an instruction that runs if the test holds, and for one that runs if it fails.
    pub letters: [u8; 2],
}

impl RuleSet {
    /// Unpacks what only the assembler needs. The storage is never freed.
    #[doc(hidden)]
    pub fn unpack_syntax(&self) -> Syntax {
        self.syntax.as_ref().map(Packed::unpack).unwrap_or_default()
    }
}
