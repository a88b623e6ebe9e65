//! Divisions by a constant as multiplications, which no decision procedure here could see through.
//!
//! With `m = 2^k / d + 1` and `e = m d - 2^k`, `m x / 2^k` is `x / d` plus `e x / (d 2^k)`. So its floor is the quotient
//! as long as `e x < 2^k`. For a negative `x` it is one less than the quotient, as long as `e |x| <= 2^k`.

use tinsel_ir::op;
use tinsel_tables::Opcode;

use crate::logic::{FALSE, Op, Term, Terms, mask};

const MAX_WIDTH: u32 = 64;

/// Other terms for the result of a division, wherever that is defined and no poison.
pub fn other_forms(terms: &mut Terms, opcode: Opcode, is_exact: bool, x: Term, divisor: Term) -> Vec<Term> {
    let (width, is_signed) = (terms.width(x), matches!(opcode, op::G_SDIV | op::G_SREM));
    let Some(by) = terms.value(divisor).filter(|_| width <= MAX_WIDTH) else { return Vec::new() };
    let is_negative = is_signed && by >> (width - 1) != 0;
    let size = if is_negative { by.wrapping_neg() & mask(width) } else { by };
    if size < 2 || is_signed && size >> (width - 1) != 0 {
        return Vec::new();
    }
    let mut quotients = Vec::from_iter(is_exact.then(|| by_inverse(terms, is_signed, x, size)));
    quotients.extend((width..2 * width).filter_map(|k| by_reciprocal(terms, is_signed, x, size, k)));
    if !is_signed && size % 2 == 0 {
        let shifted = terms.shift_by(Op::LShr, x, size.trailing_zeros());
        quotients.extend(
            (width..2 * width).filter_map(|k| by_reciprocal(terms, false, shifted, size >> size.trailing_zeros(), k)),
        );
    }
    let positive = terms.like(x, size);
    quotients.push(terms.divide(if is_signed { Op::SDiv } else { Op::UDiv }, x, positive));
    let finish = |quotient| match opcode {
        op::G_UREM | op::G_SREM => {
            let multiple = terms.mul(quotient, positive);
            terms.sub(x, multiple)
        }
        _ if is_negative => terms.negate(quotient),
        _ => quotient,
    };
    quotients.into_iter().map(finish).collect()
}

/// One cause of an exact division's poison: that the dividend has fewer low zeros than the divisor.
pub fn lacks_zeros(terms: &mut Terms, x: Term, divisor: Term) -> Term {
    let Some(zeros @ 1..) = terms.value(divisor).filter(|&by| by != 0).map(u128::trailing_zeros) else { return FALSE };
    let low = terms.extract(x, 0, zeros);
    terms.is_true(low)
}

fn by_inverse(terms: &mut Terms, is_signed: bool, x: Term, divisor: u128) -> Term {
    let (zeros, odd) = (divisor.trailing_zeros(), (divisor >> divisor.trailing_zeros()) as u64);
    // The odd numbers modulo 2^64 are a group of 2^63, so this power is the inverse.
    let inverse =
        (0..63).fold((1u64, odd), |(product, square), _| (product.wrapping_mul(square), square.wrapping_mul(square))).0;
    let (shifted, inverse) =
        (terms.shift_by(if is_signed { Op::AShr } else { Op::LShr }, x, zeros), terms.like(x, inverse.into()));
    terms.mul(shifted, inverse)
}

/// The factor may have one bit more than an instruction takes, which stands for adding `x` to the high half.
fn by_reciprocal(terms: &mut Terms, is_signed: bool, x: Term, divisor: u128, k: u32) -> Option<Term> {
    let (width, factor) = (terms.width(x), (1 << k) / divisor + 1);
    let largest = if is_signed { 1 << (width - 1) } else { mask(terms.unsigned_bits(x)) };
    let error = (divisor - (1u128 << k) % divisor).checked_mul(largest)?;
    let (extend, own_bits) = if is_signed {
        (Terms::sext as fn(&mut Terms, Term, u32) -> Term, width - 1)
    } else {
        (Terms::zext as _, width)
    };
    if error >= (1 << k) + u128::from(is_signed) || factor >> (own_bits + 1) != 0 {
        return None;
    }
    let low = terms.like(x, factor);
    let [a, b] = [x, low].map(|operand| extend(terms, operand, 2 * width));
    let product = terms.mul(a, b);
    let mut high = terms.extract(product, width, width);
    let mut by = k - width;
    if factor >> own_bits != 0 && is_signed {
        high = terms.add(high, x);
    } else if factor >> own_bits != 0 {
        // The high half is at most `x`, so this is half their sum.
        let gap = terms.sub(x, high);
        let half = terms.shift_by(Op::LShr, gap, 1);
        (high, by) = (terms.add(half, high), by.checked_sub(1)?);
    }
    let (floor, sign) =
        (terms.shift_by(if is_signed { Op::AShr } else { Op::LShr }, high, by), terms.shift_by(Op::AShr, x, width - 1));
    Some(if is_signed { terms.sub(floor, sign) } else { floor })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::Model;

    #[test]
    fn every_form_is_the_division() {
        let mut forms = 0;
        for (opcode, own) in
            [(op::G_UDIV, Op::UDiv), (op::G_UREM, Op::URem), (op::G_SDIV, Op::SDiv), (op::G_SREM, Op::SRem)]
        {
            for divisor in 1..64 {
                let mut terms = Terms::new();
                let (x, divisor) = (terms.fresh(6), terms.constant(divisor, 6));
                let right = terms.divide(own, x, divisor);
                for form in other_forms(&mut terms, opcode, false, x, divisor) {
                    let agrees = |value| [form, right].map(|term| terms.eval(term, &Model::from_iter([(x, value)])));
                    assert!((0..64).map(agrees).all(|[a, b]| a == b), "{opcode:?} by {:?}", terms.value(divisor));
                    forms += 1;
                }
            }
        }
        assert!(forms > 400, "only {forms} forms were tried");
    }
}
