//! The operations that no bit of a stream can be computed for. Little more is assumed of each than that it is a function.

use tinsel_tables::Function;

use super::numbers::{Number, Numbers, Open};
use super::streams::{INDEX_BITS, Kind, LONGEST, SMALL_BITS, Stream, index};
use crate::logic::{FALSE, Op, TRUE, Term};

/// What each has been asked, and its answer.
#[derive(Default)]
pub struct Opaque {
    products: Vec<([Stream; 2], Stream)>,
    /// With whether it is the remainder, and whether it is signed.
    divisions: Vec<([Stream; 2], [bool; 2], Stream)>,
    /// Counts of set bits, which have the width of an index, and floats.
    terms: Vec<(Stream, Term)>,
    wholes: Vec<(Term, Stream)>,
}

impl Numbers<'_> {
    /// How many low bits are the same in two streams.
    fn agreement(&mut self, a: Stream, b: Stream) -> Term {
        let (differ, longest) = (self.streams.xor(self.terms, a, b), index(self.terms, LONGEST));
        self.streams.bottom(self.terms, differ, longest)
    }

    fn assume_agreement(&mut self, a: Stream, b: Stream, count: Term) {
        let (differ, zero) = (self.streams.xor(self.terms, a, b), index(self.terms, 0));
        self.streams.assume_clear(differ, zero, count);
    }

    fn are_equal(&mut self, a: Stream, b: Stream) -> Term {
        let count = self.agreement(a, b);
        self.terms.is(count, LONGEST.into())
    }

    /// The low bits of a product depend only on as many of each factor.
    pub fn product(&mut self, a: Stream, b: Stream) -> Stream {
        if let Some(known) = self.opaque.products.iter().find(|known| known.0 == [a, b] || known.0 == [b, a]) {
            return known.1;
        }
        let product = self.streams.free(self.terms);
        for ([x, y], other) in self.opaque.products.clone() {
            for (x, y) in [(x, y), (y, x)] {
                let [first, second] = [self.agreement(a, x), self.agreement(b, y)];
                let is_less = self.terms.ult(first, second);
                let count = self.terms.ite(is_less, first, second);
                self.assume_agreement(product, other, count);
            }
        }
        self.opaque.products.push(([a, b], product));
        product
    }

    /// The quotient or the remainder of two integers, which are extended for ever.
    pub fn divided(&mut self, a: Stream, b: Stream, is_remainder: bool, is_signed: bool) -> Stream {
        let sort = [is_remainder, is_signed];
        let earlier: Vec<_> = self.opaque.divisions.iter().copied().filter(|other| other.1 == sort).collect();
        if let Some(known) = earlier.iter().find(|known| known.0 == [a, b]) {
            return known.2;
        }
        let result = match self.streams.kind(b) {
            Kind::Number(by)
                if sort == [true, false]
                    && self.terms.unsigned_bits(by) <= SMALL_BITS
                    && self.terms.is_never_negative(by) =>
            {
                self.small_remainder(a, by)
            }
            _ => self.streams.free(self.terms),
        };
        for ([x, y], _, other) in earlier {
            let are_equal = [self.are_equal(a, x), self.are_equal(b, y)];
            let (are_equal, all, none) = (self.terms.all(are_equal), index(self.terms, LONGEST), index(self.terms, 0));
            let count = self.terms.ite(are_equal, all, none);
            self.assume_agreement(result, other, count);
        }
        // A remainder is what a product of the quotient leaves.
        let quotient = self.opaque.divisions.iter().find(|other| (other.0, other.1) == ([a, b], [false, is_signed]));
        if let Some(&(_, _, quotient)) = quotient.filter(|_| !self.opaque.products.is_empty()) {
            let multiple = self.product(quotient, b);
            let opposite = self.make(Kind::Not(multiple));
            let rest = self.make(Kind::Sum(a, opposite, TRUE));
            self.opaque.divisions.push(([a, b], sort, rest));
            return rest;
        }
        self.opaque.divisions.push(([a, b], sort, result));
        result
    }

    /// It is below its divisor, and is the dividend's low bits if that is a power of two or the dividend is less.
    fn small_remainder(&mut self, a: Stream, by: Term) -> Stream {
        let (by, remainder) = (self.terms.zext(by, INDEX_BITS), self.terms.fresh(SMALL_BITS));
        let remainder = self.terms.zext(remainder, INDEX_BITS);
        let dividend = Open { bits: a, width: index(self.terms, LONGEST), is_plain: false };
        let (whole, low) = (self.amount(Number::Open(dividend)), self.low_bits(a, SMALL_BITS));
        let terms = &mut *self.terms;
        let (below, low, divides) = (terms.offset(by, u128::MAX), terms.zext(low, INDEX_BITS), terms.is_true(by));
        let (others, masked) = (terms.and(by, below), terms.and(low, below));
        let conditions = [TRUE, terms.is(others, 0), terms.ult(whole, by)];
        let facts = [terms.ult(remainder, by), terms.eq(remainder, masked), terms.eq(remainder, whole)];
        for (condition, fact) in conditions.into_iter().zip(facts) {
            let condition = terms.and(divides, condition);
            self.streams.facts.push(terms.implies(condition, fact));
        }
        let remainder = self.make(Kind::Number(remainder));
        if self.hope(divides) { remainder } else { self.make(Kind::Choice(divides, remainder, a)) }
    }

    fn function_of(&mut self, integer: Stream, width: u32) -> Term {
        let earlier: Vec<_> = self.opaque.terms.iter().copied().filter(|it| self.terms.width(it.1) == width).collect();
        let result = self.terms.fresh(width);
        for (other, answer) in earlier {
            let (are_equal, is_same) = (self.are_equal(integer, other), self.terms.eq(result, answer));
            self.streams.facts.push(self.terms.implies(are_equal, is_same));
        }
        self.opaque.terms.push((integer, result));
        result
    }

    pub fn ones(&mut self, a: Open) -> Term {
        let bits = self.extended(a, false);
        let count = self.function_of(bits, INDEX_BITS);
        let is_too_many = self.terms.ult(a.width, count);
        self.streams.facts.push(self.terms.not(is_too_many));
        count
    }

    /// The float for an integer that is extended for ever.
    pub fn nearest_float(&mut self, integer: Stream, width: u32) -> Term {
        self.function_of(integer, width)
    }

    /// A float rounded towards zero, and whether an integer of this width cannot hold that.
    pub fn whole_part(&mut self, mut float: Term, width: Term, is_signed: bool) -> (Stream, Term) {
        while let (Op::Float(Function::FConvert, _), shorter, _) = self.terms.view(float)
            && self.terms.width(shorter) < self.terms.width(float)
        {
            float = shorter;
        }
        let known = self.opaque.wholes.iter().find(|known| known.0 == float).map(|known| known.1);
        let whole = known.unwrap_or_else(|| self.streams.free(self.terms));
        self.opaque.wholes.push((float, whole));
        let kept = self.extended(Open { bits: whole, width, is_plain: false }, is_signed);
        let (fits, is_nan) = (self.are_equal(kept, whole), self.terms.is_nan(float));
        let fits = self.terms.and_not(fits, is_nan);
        (whole, self.terms.eq(fits, FALSE))
    }
}
