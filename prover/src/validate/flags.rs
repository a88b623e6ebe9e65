//! Restates the flags of a subtraction as comparisons, which is how the generic code has them.

use crate::logic::{Lemmas, Op, Term, Terms};

/// The bits of a status register, each as a comparison where that can be shown to be the same.
pub fn restated(terms: &mut Terms, lemmas: &mut Lemmas, status: Term) -> Term {
    let bits: Vec<_> = (0..terms.width(status)).map(|index| terms.bit(status, index)).collect();
    let Some((a, b)) = bits.iter().rev().find_map(|&bit| subtraction(terms, bit)) else { return status };
    let (difference, is_below, is_less) = (terms.sub(a, b), terms.ult(a, b), terms.slt(a, b));
    let is_negative = terms.sign(difference);
    let forms =
        [terms.eq(a, b), is_below, terms.not(is_below), is_negative, terms.bitwise(Op::Xor, is_less, is_negative)];
    let restate = |&bit: &Term| forms.into_iter().find(|&form| lemmas.are_equal(terms, bit, form)).unwrap_or(bit);
    let bits: Vec<_> = bits.iter().map(restate).collect();
    terms.join(&bits)
}

/// The two terms of whose difference a bit may be the sign.
fn subtraction(terms: &mut Terms, sign: Term) -> Option<(Term, Term)> {
    let (Op::Extract(_), sum, _) = terms.view(sign) else { return None };
    let (base, offset) = terms.base_and_offset(sum);
    let (Op::Add, x, y) = terms.view(base) else { return Some((base, terms.like(base, offset.wrapping_neg()))) };
    let pairs = [(x, terms.not(y)), (y, terms.not(x))];
    pairs.into_iter().filter(|_| offset == 1).min_by_key(|&(a, b)| terms.reachable(&[a, b]).len())
}
