//! Constants whose width is open but at most 128 bits. A term holds each, which a solver prefers to a stream.

use tinsel_tables::Function;

use super::numbers::{Number, Numbers, Open};
use super::streams::Kind;
use crate::logic::{Op, Term, WORD};
use crate::value::Symbolic;

impl Numbers<'_> {
    /// The value, extended to a word.
    pub fn word(&mut self, a: Open, is_signed: bool) -> Option<Term> {
        let (Kind::Number(term), true) = (self.streams.kind(a.bits), self.is_short) else { return None };
        let terms = &mut *self.terms;
        let (whole, limit) = (terms.sext(term, WORD), terms.like(a.width, (WORD + 1).into()));
        self.provisos.push(terms.ult(a.width, limit));
        let (ones, width) = (terms.like(whole, u128::MAX), terms.zext(a.width, WORD.ilog2() + 1));
        let above = terms.shift(Op::Shl, ones, width);
        let unsigned = terms.and_not(whole, above);
        if !is_signed {
            return Some(unsigned);
        }
        let last = terms.offset(width, u128::MAX);
        let (sign, negative) = (terms.shift(Op::LShr, whole, last), terms.or(whole, above));
        let sign = terms.bit(sign, 0);
        Some(terms.ite(sign, negative, unsigned))
    }

    pub fn on_words(&mut self, function: Function, a: Open, b: Open) -> Option<Number> {
        use Function::*;
        let ([x, y], [signed_x, signed_y]) =
            ([self.word(a, false)?, self.word(b, false)?], [self.word(a, true)?, self.word(b, true)?]);
        let terms = &mut *self.terms;
        let shifted = match function {
            ZExt if terms.value(y) == Some(0) => return Some(Number::Fixed(Symbolic::signed(terms, x))),
            SExt if terms.value(y) == Some(0) => return Some(Number::Fixed(Symbolic::signed(terms, signed_x))),
            ULt => return Some(terms.ult(x, y).into()),
            SLt => return Some(terms.slt(signed_x, signed_y).into()),
            Eq => {
                let either = [terms.eq(signed_x, signed_y), terms.eq(x, y)];
                return Some(terms.any(either.into_iter().take(1 + usize::from(a.is_plain != b.is_plain))).into());
            }
            Popcount => {
                let count = terms.count(Op::Popcount, x);
                return Some(Number::count(terms, count));
            }
            Shl => terms.shift(Op::Shl, x, y),
            LShr => terms.shift(Op::LShr, x, y),
            AShr => terms.shift(Op::AShr, signed_x, y),
            _ => return None,
        };
        Some(Number::Open(Open { bits: self.make(Kind::Number(shifted)), ..a }))
    }
}
