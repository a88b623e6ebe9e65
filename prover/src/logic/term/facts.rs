//! What a term's structure says about its bits.

use super::{Node, Op, Term, Terms, mask};

#[derive(Clone, Copy, Debug, Hash)]
pub struct Facts {
    pub zeros: u128,
    pub ones: u128,
    /// How many top bits are equal.
    pub sign_bits: u32,
}

impl Facts {
    pub fn of(node: Node, terms: &Terms) -> Facts {
        let Node { op, width, args } = node;
        if width > 128 {
            return Facts { zeros: 0, ones: 0, sign_bits: 1 };
        }
        let all = mask(width);
        let [a, b, c] = [0, 1, 2].map(|index| {
            node.operands().get(index).map_or(Facts { zeros: 0, ones: 0, sign_bits: 1 }, |&arg| terms.facts(arg))
        });
        let below = |bits: u32| all & !mask(bits.min(width));
        let size = |index: usize| terms.unsigned_bits(args[index]);
        let shared_signs = a.sign_bits.min(b.sign_bits);
        let low_zeros = mask(a.zeros.trailing_ones().min(b.zeros.trailing_ones()));
        let (zeros, ones, sign_bits) = match op {
            Op::Const(value) => (!value, value, 1),
            Op::Not => (a.ones, a.zeros, a.sign_bits),
            Op::And => (a.zeros | b.zeros, a.ones & b.ones, shared_signs),
            Op::Or => (a.zeros & b.zeros, a.ones | b.ones, shared_signs),
            Op::Xor => (a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros, shared_signs),
            Op::Add => (below(size(0).max(size(1)) + 1) | low_zeros, 0, shared_signs - 1),
            Op::Sub => (low_zeros, 0, shared_signs - 1),
            Op::Mul => (below(size(0) + size(1)), 0, (a.sign_bits + b.sign_bits).saturating_sub(width + 1)),
            Op::URem if b.ones != 0 => (below(size(0).min(size(1))), 0, 1),
            Op::UDiv if b.ones != 0 => (below(size(0)), 0, 1),
            Op::LShr | Op::URem => (below(size(0)), 0, 1),
            Op::AShr => (0, 0, a.sign_bits),
            Op::Concat => {
                let low = terms.width(args[1]);
                (a.zeros << low | b.zeros, a.ones << low | b.ones, a.sign_bits)
            }
            Op::Extract(low) => {
                (a.zeros >> low, a.ones >> low, (a.sign_bits + low + width).saturating_sub(terms.width(args[0])))
            }
            Op::SExt => (a.zeros, a.ones, a.sign_bits + width - terms.width(args[0])),
            Op::Ite => (b.zeros & c.zeros, b.ones & c.ones, b.sign_bits.min(c.sign_bits)),
            Op::Clz | Op::Ctz | Op::Popcount => (below(terms.width(args[0]).ilog2() + 1), 0, 1),
            _ => (0, 0, 1),
        };
        let known_top = |bits: u128| (bits << (128 - width)).leading_ones();
        let sign_bits = sign_bits.max(known_top(zeros)).max(known_top(ones)).clamp(1, width);
        Facts { zeros: zeros & all, ones: ones & all, sign_bits }
    }
}

impl Terms {
    /// The largest unsigned value that the term may have.
    pub(in crate::logic) fn maximum(&self, term: Term) -> u128 {
        !self.facts(term).zeros & mask(self.width(term))
    }

    /// How many low bits hold the unsigned value.
    pub fn unsigned_bits(&self, term: Term) -> u32 {
        128 - self.maximum(term).leading_zeros()
    }

    /// How many low bits hold the signed value.
    pub fn signed_bits(&self, term: Term) -> u32 {
        self.width(term) - self.facts(term).sign_bits + 1
    }

    pub fn is_never_negative(&self, term: Term) -> bool {
        self.unsigned_bits(term) < self.width(term)
    }
}
