//! Values of more than 128 bits. Such a term is only ever narrower ones side by side. It can be made, joined, sliced,
//! chosen and compared, each of which works on the pieces, so no formula holds one.

use tinsel_tables::Bits;

use super::eval::Model;
use super::term::{Op, Term, Terms};

/// The most bits that arithmetic takes.
pub const WORD: u32 = Bits::MAX_WIDTH;

impl Terms {
    pub fn is_wide(&self, term: Term) -> bool {
        self.width(term) > WORD
    }

    /// A value of this width, from what `word` gives for the lowest bit and the width of each of its words.
    pub(super) fn by_words(&mut self, width: u32, mut word: impl FnMut(&mut Terms, u32, u32) -> Term) -> Term {
        let words: Vec<_> =
            (0..width).step_by(WORD as usize).map(|low| word(self, low, WORD.min(width - low))).collect();
        self.join(&words)
    }

    /// The lowest comes first.
    pub fn words(&mut self, term: Term) -> Vec<Term> {
        let width = self.width(term);
        (0..width).step_by(WORD as usize).map(|low| self.extract(term, low, WORD.min(width - low))).collect()
    }

    /// The value of up to a word of any term.
    pub fn eval_slice(&self, term: Term, low: u32, width: u32, model: &Model) -> u128 {
        let (Op::Concat, upper, lower) = self.view(term) else {
            return Bits::new(self.eval(term, model) >> low, width).unsigned();
        };
        match self.width(lower).checked_sub(low) {
            None | Some(0) => self.eval_slice(upper, low - self.width(lower), width, model),
            Some(below) if below >= width => self.eval_slice(lower, low, width, model),
            Some(below) => {
                self.eval_slice(upper, 0, width - below, model) << below | self.eval_slice(lower, low, below, model)
            }
        }
    }
}
