//! The values of the bit-vector language.

/// A bit vector of up to 128 bits, or a plain signed number that takes the width of whatever it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    value: u128,
    width: u32,
}

impl Bits {
    /// The widest vector.
    pub const MAX_WIDTH: u32 = 128;

    /// The low `width` bits of `value`. Width 0 makes a plain number.
    #[inline]
    pub const fn new(value: u128, width: u32) -> Bits {
        Bits { value: value & Bits::mask(width), width }
    }

    /// A plain number.
    #[inline]
    pub const fn number(value: i128) -> Bits {
        Bits { value: value as u128, width: 0 }
    }

    /// One bit.
    #[inline]
    pub const fn truth(value: bool) -> Bits {
        Bits { value: value as u128, width: 1 }
    }

    /// `width` ones, and all 128 for a plain number.
    #[inline]
    pub const fn mask(width: u32) -> u128 {
        // A load is several times quicker than a shift of this length.
        const MASKS: &[u128; 128] = &{
            let (mut masks, mut width) = ([u128::MAX; 128], 1);
            while width < 128 {
                (masks[width], width) = ((1 << width) - 1, width + 1);
            }
            masks
        };
        MASKS[width as usize % 128]
    }

    /// The width, or 0 for a plain number.
    #[inline]
    pub const fn width(self) -> u32 {
        self.width
    }

    /// The number of bits held: 128 for a plain number.
    #[inline]
    pub const fn span(self) -> u32 {
        if self.width == 0 { 128 } else { self.width }
    }

    /// The value, zero-extended.
    #[inline]
    pub const fn unsigned(self) -> u128 {
        self.value
    }

    /// The value, sign-extended.
    #[inline]
    pub const fn signed(self) -> i128 {
        let sign = (Bits::mask(self.width) >> 1) + 1;
        (self.value ^ sign).wrapping_sub(sign) as i128
    }

    /// Whether any bit is set.
    #[inline]
    pub const fn is_true(self) -> bool {
        self.value != 0
    }

    /// Sign-extended or truncated to `width`.
    #[inline]
    pub const fn resize(self, width: u32) -> Bits {
        Bits::new(self.signed() as u128, width)
    }
}
