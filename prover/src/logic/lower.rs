//! Spells out the operations that SMT-LIB lacks.

use tinsel_tables::Function;

use super::term::{COUNT_BITS, Op, Term, Terms, mask};

impl Terms {
    pub(super) fn lower(&mut self, root: Term) -> Term {
        let lowered = self.rewrite(root, |terms, _, term| match terms.view(term) {
            (op @ (Op::Clz | Op::Ctz), a, _) => terms.count_zeros(op, a),
            (Op::Popcount, a, _) => {
                let count = terms.count_ones(a);
                terms.zext(count, COUNT_BITS)
            }
            (Op::Reverse, a, _) => {
                let bits: Vec<_> = (0..terms.width(a)).rev().map(|index| terms.bit(a, index)).collect();
                terms.join(&bits)
            }
            (Op::Float(function @ (Function::FToS | Function::FToU), _), a, _) => {
                terms.float_to_integer(a, terms.width(term), function == Function::FToS)
            }
            _ => term,
        });
        // Simplifying a node may have made one of these below it.
        let is_left = |terms: &Terms, term: &Term| {
            matches!(terms.node(*term).op, Op::Clz | Op::Ctz | Op::Popcount | Op::Reverse)
                || matches!(terms.node(*term).op, Op::Float(Function::FToS | Function::FToU, _))
        };
        let root = lowered[&root];
        if self.reachable(&[root]).iter().any(|term| is_left(self, term)) { self.lower(root) } else { root }
    }

    fn count_zeros(&mut self, op: Op, a: Term) -> Term {
        let width = self.width(a);
        let none_set = self.constant(width.into(), COUNT_BITS);
        (0..width).rev().fold(none_set, |further, count| {
            let is_set = self.bit(a, if op == Op::Ctz { count } else { width - 1 - count });
            let count = self.like(further, count.into());
            self.ite(is_set, count, further)
        })
    }

    /// A tree of sums, which is what the usual bit tricks compute.
    fn count_ones(&mut self, a: Term) -> Term {
        let width = self.width(a);
        if width == 1 {
            return a;
        }
        let (high, low) = self.split(a, width.next_power_of_two() / 2);
        let [high, low] = [high, low].map(|half| {
            let count = self.count_ones(half);
            self.zext(count, width.ilog2() + 1)
        });
        self.add(high, low)
    }

    fn float_to_integer(&mut self, float: Term, width: u32, is_signed: bool) -> Term {
        let fraction_bits = Terms::fraction_bits(self.width(float));
        let exponent_bits = tinsel_tables::Ty::exponent_bits(self.width(float));
        let bias = mask(exponent_bits - 1);
        let exponent = self.extract(float, self.width(float) - 1 - exponent_bits, exponent_bits);
        let is_infinite = self.is(exponent, u128::MAX);
        let exponent = self.zext(exponent, 16);

        let (one, fraction) = (self.constant(1, 1), self.zext(float, fraction_bits));
        let significand = self.concat(one, fraction);
        let significand = self.zext(significand, width.max(fraction_bits + 1));
        let whole_at = self.like(exponent, bias + u128::from(fraction_bits));
        let (up, down) = (self.sub(exponent, whole_at), self.sub(whole_at, exponent));
        let (raised, lowered) = (self.shift(Op::Shl, significand, up), self.shift(Op::LShr, significand, down));
        let has_fraction = self.ult(exponent, whole_at);
        let magnitude = self.ite(has_fraction, lowered, raised);
        let magnitude = self.zext(magnitude, width);

        let value_bits = width - u32::from(is_signed);
        let too_large = self.like(exponent, bias + u128::from(value_bits));
        let is_small = self.ult(exponent, too_large);
        let fits = self.and_not(is_small, is_infinite);
        let [zero, least, greatest] = [0, !mask(value_bits), mask(value_bits)].map(|value| self.constant(value, width));
        let negated = if is_signed { self.negate(magnitude) } else { zero };
        let (below, above) = (self.ite(fits, negated, least), self.ite(fits, magnitude, greatest));
        let (is_negative, is_nan) = (self.sign(float), self.is_nan(float));
        let number = self.ite(is_negative, below, above);
        self.ite(is_nan, zero, number)
    }
}
