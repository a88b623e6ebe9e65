//! The register `lanes_on`, which turns off some lanes of every vector instruction, as at the end of a tail-predicated loop.

use tinsel_ir::mir::{Opcode, Operand};
use tinsel_ir::tables::{Bits, InstInfo, Props};

use super::Simulator;
use crate::word::Word;

/// How one instruction runs while some lanes are off.
pub struct Switch {
    /// The form of it to run.
    pub info: &'static InstInfo,
    /// A bit for each byte that is on.
    bytes: Word,
    /// A bit for each bit of a vector that is on.
    bits: u128,
}

impl Simulator<'_> {
    /// `None` if all lanes are on, or if the instruction takes no notice.
    #[inline]
    pub(super) fn switch_for(&self, opcode: Opcode) -> Option<Switch> {
        let bytes = Some(self.registers.read(self.image.lane_switch?)).filter(|it| it.bits != Bits::mask(it.width))?;
        let info = self.rules.inst(self.rules.inst(opcode).switched_lanes()?.predicated.unwrap_or(opcode));
        let on = (0..bytes.width).filter(|byte| bytes.bits >> byte & 1 != 0);
        Some(Switch { info, bytes, bits: on.fold(0, |bits, byte| bits | 0xff << (8 * byte)) })
    }
}

fn masked(word: Word, mask: u128) -> Word {
    Word { bits: word.bits & mask, undefined: word.undefined & mask, ..word }
}

impl Switch {
    fn is_vector(&self, word: Word) -> bool {
        word.width == 8 * self.bytes.width
    }

    fn is_predicate(&self, word: Word) -> bool {
        word.width == self.bytes.width
    }

    /// `words` are the values of the operands, results first.
    pub fn mask_inputs(&self, operands: &[Operand], words: &mut Vec<Word>) {
        let results = &words[..self.info.results.into()];
        let is_reduction = !self.info.props.intersects(Props::MEMORY)
            && !results.iter().any(|&result| self.is_vector(result) || self.is_predicate(result));
        for (word, _) in words.iter_mut().zip(operands).filter(|(_, operand)| operand.reg().is_some()) {
            if self.is_predicate(*word) {
                *word = masked(*word, self.bytes.bits);
            } else if is_reduction && self.is_vector(*word) {
                *word = masked(*word, self.bits);
            }
        }
        words.resize(self.info.operands.len(), self.bytes);
    }

    /// What a register gets, given what it held. A load writes all of its lanes.
    pub fn mask_result(&self, new: Word, old: Word) -> Word {
        if self.is_predicate(new) {
            return masked(new, self.bytes.bits);
        }
        if !self.is_vector(new) || self.info.props.contains(Props::LOADS) {
            return new;
        }
        let (on, off) = (masked(new, self.bits), masked(old, !self.bits));
        Word { bits: on.bits | off.bits, undefined: on.undefined | off.undefined, ..new }
    }
}
