//! Bits, and which of them the program may rely on.

use fastrand::Rng;
use smallvec::SmallVec;
use tinsel_ir::mir::Ty;
use tinsel_ir::tables::Bits;

/// Up to 128 bits. Undefined ones hold garbage, so code that relies on them goes wrong even where nobody tracks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    pub bits: u128,
    pub undefined: u128,
    pub width: u32,
    /// All bits are undefined, and so are those of whatever generic opcodes compute from them.
    pub poison: bool,
}

/// A whole value, lowest bits first: a word for each lane, or several where a lane is wider than a word.
pub type Words = SmallVec<[Word; 1]>;

impl Word {
    #[inline]
    pub fn new(bits: u128, width: u32) -> Word {
        Word { bits: bits & Bits::mask(width), undefined: 0, width, poison: false }
    }

    pub fn garbage(width: u32, rng: &mut Rng) -> Word {
        Word { undefined: Bits::mask(width), ..Word::new(rng.u128(..), width) }
    }

    pub fn poison(width: u32, rng: &mut Rng) -> Word {
        Word { poison: true, ..Word::garbage(width, rng) }
    }

    #[inline]
    pub fn value(self) -> Bits {
        Bits::new(self.bits, self.width)
    }

    #[inline]
    pub fn slice(self, low: u32, width: u32) -> Word {
        let mask = Bits::mask(width);
        Word { bits: self.bits >> low & mask, undefined: self.undefined >> low & mask, width, poison: self.poison }
    }

    /// This word with `high` above it.
    #[inline]
    pub fn below(self, high: Word) -> Word {
        Word {
            bits: self.bits | high.bits << self.width,
            undefined: self.undefined | high.undefined << self.width,
            width: self.width + high.width,
            poison: self.poison | high.poison,
        }
    }

    /// Which NaN an operation gives is left open, so a NaN keeps only the bits that make it one.
    pub fn with_any_nan(mut self) -> Word {
        let Some(fraction) = Ty::fraction_bits(self.width) else { return self };
        let (sign, infinity) = (1 << (self.width - 1), Bits::mask(self.width - 1) & !Bits::mask(fraction));
        if self.bits & !sign > infinity {
            self.bits |= 1 << (fraction - 1);
            self.undefined |= sign | Bits::mask(fraction);
        }
        self
    }
}

impl From<Bits> for Word {
    #[inline]
    fn from(bits: Bits) -> Word {
        Word::new(bits.unsigned(), bits.span())
    }
}

/// The widths of the words of an integer.
pub fn integer_layout(bits: u32) -> impl Iterator<Item = u32> + Clone {
    (0..bits).step_by(Bits::MAX_WIDTH as usize).map(move |low| (bits - low).min(Bits::MAX_WIDTH))
}

/// The widths of the words of a value.
pub fn layout(ty: Ty) -> impl Iterator<Item = u32> {
    std::iter::repeat_n(integer_layout(ty.element_bits()), ty.lanes() as usize).flatten()
}

/// The words of one lane. What is no vector is the same in every lane.
pub fn lane(words: &[Word], ty: Ty, index: u32) -> &[Word] {
    let size = words.len() / ty.lanes() as usize;
    if ty.is_vector() { &words[index as usize * size..][..size] } else { words }
}

/// The same bits in words of other widths. `fill` makes those that lie past the end.
pub fn repack(words: &[Word], widths: impl IntoIterator<Item = u32>, mut fill: impl FnMut(u32) -> Word) -> Words {
    let (mut index, mut used) = (0, 0);
    let mut take = |most: u32| {
        let Some(word) = words.get(index) else { return fill(most) };
        let piece = word.slice(used, most.min(word.width - used));
        (index, used) = if used + piece.width == word.width { (index + 1, 0) } else { (index, used + piece.width) };
        piece
    };
    let gather = |width: u32| {
        let mut word = take(width);
        while word.width < width {
            word = word.below(take(width - word.width));
        }
        word
    };
    widths.into_iter().map(gather).collect()
}

pub fn zeros(width: u32) -> Word {
    Word::new(0, width)
}
