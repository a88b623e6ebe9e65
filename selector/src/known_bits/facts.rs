//! Arithmetic on partly known numbers.

use tinsel_ir::IntPred;
use tinsel_tables::Bits;

/// What is known of a number of 1 to 128 bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    pub zero: u128,
    pub one: u128,
    pub width: u32,
    pub sign_bits: u32,
}

/// The lowest `count` bits.
fn low_mask(count: u32) -> u128 {
    1u128.checked_shl(count).unwrap_or(0).wrapping_sub(1)
}

/// Constructors and bounds.
impl Facts {
    pub fn new(zero: u128, one: u128, width: u32) -> Facts {
        Facts { zero: zero & low_mask(width), one: one & low_mask(width), width, sign_bits: 1 }
    }

    pub fn unknown(width: u32) -> Facts {
        Facts::new(0, 0, width)
    }

    pub fn constant(number: u128, width: u32) -> Facts {
        Facts::new(!number, number, width).settled()
    }

    pub fn truth(known: Option<bool>) -> Facts {
        known.map_or(Facts::unknown(1), |holds| Facts::constant(holds.into(), 1))
    }

    /// A number whose lowest `zeros` bits are 0.
    pub fn aligned(zeros: u32, width: u32) -> Facts {
        Facts::new(low_mask(zeros), 0, width)
    }

    /// An unsigned number from `low` to `high`, both of which fit.
    pub fn between(low: u128, high: u128, width: u32) -> Facts {
        let shared = !low_mask(128 - (low ^ high).leading_zeros());
        Facts::new(!low & shared, low & shared, width)
    }

    /// A signed number from `low` to `high`. Nothing is known if either does not fit.
    pub fn between_signed(low: i128, high: i128, width: u32) -> Facts {
        let needed = |bound: i128| 129 - (bound ^ bound >> 127).leading_zeros();
        match (width + 1).saturating_sub(needed(low).max(needed(high))) {
            0 => Facts::unknown(width),
            spare => Facts::between(low as u128, high as u128, width).with_sign_bits(spare),
        }
    }

    pub fn with_sign_bits(self, count: u32) -> Facts {
        Facts { sign_bits: self.sign_bits.max(count).min(self.width), ..self }
    }

    /// Lets the bits and the count of sign bits tell each other what they know.
    pub fn settled(mut self) -> Facts {
        let signs = self.mask() & !low_mask(self.width - self.sign_bits);
        self.zero |= if self.zero & signs != 0 { signs } else { 0 };
        self.one |= if self.one & signs != 0 { signs } else { 0 };
        if self.zero & self.one != 0 {
            // Only poison has contradictory facts. Users may rely on the masks being disjoint.
            return Facts::unknown(self.width);
        }
        let leading = |known: u128| (known << (128 - self.width)).leading_ones();
        self.with_sign_bits(leading(self.zero).max(leading(self.one)))
    }

    fn mask(self) -> u128 {
        low_mask(self.width)
    }

    pub fn is_unknown(self) -> bool {
        self.zero | self.one == 0 && self.sign_bits == 1
    }

    pub fn number(self) -> Option<u128> {
        (self.zero | self.one == self.mask()).then_some(self.one)
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zero.trailing_ones()
    }

    /// The least and greatest unsigned values.
    pub fn bounds(self) -> (u128, u128) {
        (self.one, !self.zero & self.mask())
    }

    /// The least and greatest signed values.
    pub fn signed_bounds(self) -> (i128, i128) {
        let (sign, (low, high)) = (1 << (self.width - 1), self.bounds());
        let signed = |bits: u128| Bits::new(bits, self.width).signed();
        let limit = low_mask(self.width - self.sign_bits) as i128;
        (signed(low | sign & !self.zero).max(!limit), signed(high & (!sign | self.one)).min(limit))
    }

    /// What holds of a number that is this one or `other`.
    pub fn or_else(self, other: Facts) -> Facts {
        let sign_bits = self.sign_bits.min(other.sign_bits);
        Facts { zero: self.zero & other.zero, one: self.one & other.one, sign_bits, ..self }
    }

    /// What holds of a number that both describe.
    pub fn and_also(self, other: Facts) -> Facts {
        Facts { zero: self.zero | other.zero, one: self.one | other.one, ..self }.with_sign_bits(other.sign_bits)
    }
}

/// Moving bits.
impl Facts {
    /// Moves the bits by `permute`, which brings in no new ones.
    pub fn permuted(self, permute: impl Fn(u128) -> u128) -> Facts {
        Facts::new(permute(self.zero), permute(self.one), self.width)
    }

    /// Truncated, or extended with unknown bits.
    pub fn resized(self, width: u32) -> Facts {
        let kept = self.width.checked_sub(width).map_or(1, |dropped| self.sign_bits.saturating_sub(dropped));
        Facts::new(self.zero, self.one, width).with_sign_bits(kept)
    }

    /// Truncated, or extended with zeros.
    pub fn zero_extended(self, width: u32) -> Facts {
        Facts::new(!self.mask(), 0, width).and_also(self.resized(width))
    }

    /// Truncated, or extended with the sign.
    pub fn sign_extended(self, width: u32) -> Facts {
        let extend = |known| Bits::new(known, self.width).signed() as u128;
        let sign_bits = (self.sign_bits + width).saturating_sub(self.width);
        Facts::new(extend(self.zero), extend(self.one), width).with_sign_bits(sign_bits)
    }

    /// The `width` bits from `low` up, all of which exist.
    pub fn slice(self, low: u32, width: u32) -> Facts {
        self.ashr(low).resized(width)
    }

    /// This number below `high`, if the two fit 128 bits.
    pub fn below(self, high: Facts) -> Option<Facts> {
        let width = Some(self.width + high.width).filter(|&width| width <= Bits::MAX_WIDTH)?;
        let joined = Facts::new(self.zero | high.zero << self.width, self.one | high.one << self.width, width);
        Some(joined.with_sign_bits(high.sign_bits))
    }

    pub fn shl(self, by: u32) -> Facts {
        Facts::new(self.zero << by | low_mask(by), self.one << by, self.width)
            .with_sign_bits(self.sign_bits.saturating_sub(by))
    }

    pub fn lshr(self, by: u32) -> Facts {
        self.slice(by, self.width - by).zero_extended(self.width)
    }

    pub fn ashr(self, by: u32) -> Facts {
        self.permuted(|known| (Bits::new(known, self.width).signed() >> by) as u128).with_sign_bits(self.sign_bits + by)
    }

    /// The low half of `high ++ self` shifted right by up to the width.
    pub fn funnel(self, high: Facts, by: u32) -> Facts {
        match by {
            0 => self,
            _ if by == self.width => high,
            _ => self.lshr(by).or(high.shl(self.width - by)),
        }
    }

    /// What `shift` gives for every amount below the width that this number may be.
    pub fn for_each_amount(self, shift: impl Fn(u32) -> Facts) -> Option<Facts> {
        let (low, high) = self.bounds();
        let mut shared = None::<Facts>;
        for by in (low..=high.min(u128::from(self.width - 1))).filter(|by| by & self.zero == 0 && !by & self.one == 0) {
            let shifted = shift(by as u32).settled();
            shared = Some(shared.map_or(shifted, |shared| shared.or_else(shifted))).filter(|facts| !facts.is_unknown());
            shared?;
        }
        shared
    }
}

/// Logic and arithmetic on two numbers of one width.
impl Facts {
    pub fn not(self) -> Facts {
        Facts { zero: self.one, one: self.zero, ..self }
    }

    pub fn and(self, other: Facts) -> Facts {
        Facts { zero: self.zero | other.zero, ..self.or_else(other) }
    }

    pub fn or(self, other: Facts) -> Facts {
        Facts { one: self.one | other.one, ..self.or_else(other) }
    }

    pub fn xor(self, other: Facts) -> Facts {
        self.and(other.not()).or(self.not().and(other))
    }

    /// The sum with a one-bit carry.
    pub fn add_with(self, other: Facts, carry: Facts) -> Facts {
        // Carries only rise with the operands: those of the least sum always happen, and no others than the greatest's.
        let carries = |a: u128, b: u128, carry: u128| a.wrapping_add(b).wrapping_add(carry) ^ a ^ b;
        let (certain, possible) =
            (carries(self.one, other.one, carry.one), carries(!self.zero, !other.zero, carry.bounds().1));
        let sum = self.xor(other).xor(Facts::new(!possible, certain, self.width));
        sum.with_sign_bits(self.sign_bits.min(other.sign_bits) - 1)
    }

    pub fn add(self, other: Facts) -> Facts {
        self.add_with(other, Facts::truth(Some(false)))
    }

    pub fn sub(self, other: Facts) -> Facts {
        self.add_with(other.not(), Facts::truth(Some(true)))
    }

    /// The least and greatest unsigned products, unless those need over 128 bits.
    fn product_bounds(self, other: Facts) -> Option<(u128, u128)> {
        Some((self.one.checked_mul(other.one)?, self.bounds().1.checked_mul(other.bounds().1)?))
    }

    fn signed_product_bounds(self, other: Facts) -> Option<(i128, i128)> {
        let ((a, b), (c, d)) = (self.signed_bounds(), other.signed_bounds());
        let corners = [a.checked_mul(c)?, a.checked_mul(d)?, b.checked_mul(c)?, b.checked_mul(d)?];
        Some((corners.into_iter().min()?, corners.into_iter().max()?))
    }

    pub fn mul(self, other: Facts) -> Facts {
        let exact = |a: Facts, b: Facts| (a.zero | a.one).trailing_ones() + b.trailing_zeros();
        let (exact, low) = (low_mask(exact(self, other).min(exact(other, self))), self.one.wrapping_mul(other.one));
        let mut product = Facts::new(!low & exact, low & exact, self.width);
        if let Some((low, high)) = self.product_bounds(other).filter(|bounds| bounds.1 <= self.mask()) {
            product = product.and_also(Facts::between(low, high, self.width));
        }
        let signed = self.signed_product_bounds(other);
        signed.map_or(product, |(low, high)| product.and_also(Facts::between_signed(low, high, self.width)))
    }

    pub fn umul_high(self, other: Facts) -> Option<Facts> {
        let (low, high) = self.product_bounds(other)?;
        Some(Facts::between(low.unbounded_shr(self.width), high.unbounded_shr(self.width), self.width))
    }

    pub fn smul_high(self, other: Facts) -> Option<Facts> {
        let (low, high) = self.signed_product_bounds(other)?;
        Some(Facts::between_signed(low.unbounded_shr(self.width), high.unbounded_shr(self.width), self.width))
    }

    pub fn udiv(self, other: Facts) -> Facts {
        let ((low, high), (least, most)) = (self.bounds(), other.bounds());
        Facts::between(low / most.max(1), high / least.max(1), self.width)
    }

    /// Subtracting a multiple of `divisor` keeps the bits below its lowest 1.
    fn low_bits_modulo(self, divisor: Facts) -> Facts {
        self.permuted(|known| known & low_mask(divisor.trailing_zeros()))
    }

    pub fn urem(self, other: Facts) -> Facts {
        let most = self.bounds().1.min(other.bounds().1.saturating_sub(1));
        Facts::between(0, most, self.width).and_also(self.low_bits_modulo(other))
    }

    pub fn sdiv(self, other: Facts) -> Facts {
        let ((low, high), least) = (self.signed_bounds(), other.signed_bounds().0);
        if least >= 0 {
            return Facts::between_signed(low.min(0) / least.max(1), high.max(0) / least.max(1), self.width);
        }
        Facts::unknown(self.width).with_sign_bits(self.sign_bits - 1)
    }

    pub fn srem(self, other: Facts) -> Facts {
        let ((low, high), (least, most)) = (self.signed_bounds(), other.signed_bounds());
        let limit = least.unsigned_abs().max(most.unsigned_abs()).saturating_sub(1) as i128;
        Facts::between_signed(low.clamp(-limit, 0), high.clamp(0, limit), self.width)
            .and_also(self.low_bits_modulo(other))
    }

    /// The result of an operation that never falls as either unsigned operand rises.
    pub fn rising(self, other: Facts, operation: impl Fn(u128, u128) -> u128) -> Facts {
        let ((a, b), (c, d)) = (self.bounds(), other.bounds());
        Facts::between(operation(a, c).min(self.mask()), operation(b, d).min(self.mask()), self.width)
    }

    /// The saturated result of an operation that never falls as either signed operand rises.
    pub fn rising_signed(self, other: Facts, operation: impl Fn(i128, i128) -> i128) -> Facts {
        let ((a, b), (c, d)) = (self.signed_bounds(), other.signed_bounds());
        let (least, most) = Facts::unknown(self.width).signed_bounds();
        Facts::between_signed(operation(a, c).clamp(least, most), operation(b, d).clamp(least, most), self.width)
    }

    /// How a comparison comes out, if that is known.
    pub fn compare(self, predicate: IntPred, other: Facts) -> Option<bool> {
        fn less<T: Ord>((a, b): (T, T), (c, d): (T, T)) -> Option<bool> {
            if b < c { Some(true) } else { (a >= d).then_some(false) }
        }
        match predicate {
            IntPred::Eq if self.xor(other).one != 0 => Some(false),
            IntPred::Eq => self.number().and(other.number()).map(|_| true),
            IntPred::Ult => less(self.bounds(), other.bounds()),
            IntPred::Ugt => less(other.bounds(), self.bounds()),
            IntPred::Slt => less(self.signed_bounds(), other.signed_bounds()),
            IntPred::Sgt => less(other.signed_bounds(), self.signed_bounds()),
            _ => self.compare(predicate.inverted(), other).map(|holds| !holds),
        }
    }

    /// Whether the unsigned sum wraps, as one bit.
    pub fn carry(self, other: Facts) -> Facts {
        Facts::truth(self.not().compare(IntPred::Ult, other))
    }

    /// Whether the unsigned difference wraps, as one bit.
    pub fn borrow(self, other: Facts) -> Facts {
        Facts::truth(self.compare(IntPred::Ult, other))
    }
}
