//! The built-in functions on values whose width is a term. This mirrors [`tinsel_tables::apply`].

use tinsel_tables::Function;

use super::opaque::Opaque;
use super::streams::{INDEX_BITS, Kind, LONGEST, SMALL_BITS, Shift, Stream, Streams, index};
use crate::logic::{FALSE, Op, TRUE, Term, Terms, WORD};
use crate::value::Symbolic;

/// A value of any width.
#[derive(Clone, Copy)]
pub struct Open {
    pub bits: Stream,
    /// An index. For a plain number, how many bits it is computed in.
    pub width: Term,
    pub is_plain: bool,
}

#[derive(Clone, Copy)]
pub enum Number {
    Fixed(Symbolic),
    Open(Open),
}

impl From<Term> for Number {
    fn from(term: Term) -> Number {
        Number::Fixed(Symbolic::vector(term))
    }
}

impl Number {
    pub fn count(terms: &mut Terms, count: Term) -> Number {
        Number::Fixed(Symbolic::unsigned(terms, count))
    }
}

pub struct Numbers<'a> {
    pub terms: &'a mut Terms,
    pub streams: &'a mut Streams,
    pub opaque: &'a mut Opaque,
    /// How many bits a plain number has.
    pub span: Term,
    pub provisos: &'a mut Vec<Term>,
    pub is_hopeful: bool,
    pub is_short: bool,
}

impl Numbers<'_> {
    pub fn make(&mut self, kind: Kind) -> Stream {
        self.streams.make(self.terms, kind)
    }

    pub fn open(&mut self, number: Number) -> Open {
        match number {
            Number::Open(open) => open,
            Number::Fixed(Symbolic { term, is_plain }) => {
                let width = if is_plain { self.span } else { index(self.terms, self.terms.width(term)) };
                Open { bits: self.make(Kind::Number(term)), width, is_plain }
            }
        }
    }

    /// Takes on a proviso that only keeps the formula simple, unless that has been tried.
    pub fn hope(&mut self, hope: Term) -> bool {
        let is_taken = self.is_hopeful && hope != FALSE;
        self.provisos.extend(is_taken.then_some(hope));
        is_taken
    }

    /// A stream as an index, if it is a term that can be hoped to fit both one and a width. Most amounts and masks are.
    pub fn small(&mut self, bits: Stream, width: Term) -> Option<Term> {
        let Kind::Number(term) = self.streams.kind(bits) else { return None };
        let terms = &mut *self.terms;
        let whole = terms.sext(term, terms.width(term).max(INDEX_BITS));
        let (low, high) = (terms.zext(whole, SMALL_BITS), terms.shift_by(Op::LShr, whole, SMALL_BITS));
        let lost = terms.shift(Op::LShr, low, width);
        let fits = [terms.is(high, 0), terms.is(lost, 0)];
        let (fits, low) = (terms.all(fits), terms.zext(low, INDEX_BITS));
        (fits == TRUE || self.hope(fits)).then_some(low)
    }

    fn sign(&mut self, a: Open) -> Term {
        if let (Kind::Number(term), true) = (self.streams.kind(a.bits), a.is_plain) {
            return self.terms.sign(term);
        }
        let last = self.terms.offset(a.width, u128::MAX);
        self.streams.watch(self.terms, a.bits, last)
    }

    /// The bits of a value, and then zeros or its sign for ever.
    pub fn extended(&mut self, a: Open, is_signed: bool) -> Stream {
        if let Kind::Number(term) = self.streams.kind(a.bits) {
            let width = self.terms.value(a.width).map(|width| width as u32);
            match (width, is_signed) {
                _ if term == FALSE || a.is_plain && (is_signed || self.terms.is_never_negative(term)) => return a.bits,
                (Some(width), _) if width < WORD => {
                    let own = self.terms.sext(term, width);
                    let wider = if is_signed { own } else { self.terms.zext(own, width + 1) };
                    return self.make(Kind::Number(wider));
                }
                _ => {}
            }
        }
        if !is_signed && let Some(small) = self.small(a.bits, a.width) {
            return self.make(Kind::Number(small));
        } else if let (Kind::Splice(at, _, above), false) = (self.streams.kind(a.bits), is_signed)
            && self.streams.kind(above) == Kind::Number(FALSE)
            && let (is_cut, is_whole) = (self.terms.ult(a.width, at), self.terms.eq(a.width, at))
            && let is_kept = self.terms.not(is_cut)
            && (is_whole == TRUE || a.is_plain && self.hope(is_kept))
        {
            return a.bits;
        }
        let sign = if is_signed { self.sign(a) } else { FALSE };
        let above = self.streams.filled(self.terms, sign);
        self.make(Kind::Splice(a.width, a.bits, above))
    }

    /// The bits of a value that is extended or cut to a width.
    pub fn resized(&mut self, a: Open, width: Term, is_signed: bool) -> Stream {
        let grows = self.terms.ult(a.width, width);
        if a.is_plain && is_signed && matches!(self.streams.kind(a.bits), Kind::Number(_)) {
            return a.bits;
        } else if grows != FALSE
            && is_signed
            && let Some(word) = self.word(a, true)
        {
            return self.make(Kind::Number(word));
        }
        let is_long_enough =
            grows == FALSE || a.is_plain && a.width == self.span && self.terms.value(self.span).is_none();
        if is_long_enough { a.bits } else { self.extended(a, is_signed) }
    }

    pub fn low_bits(&mut self, bits: Stream, count: u32) -> Term {
        let mut bit = |at| {
            let at = index(self.terms, at);
            self.streams.bit(self.terms, bits, at)
        };
        let bits: Vec<_> = (0..count).map(&mut bit).collect();
        self.terms.join(&bits)
    }

    /// The unsigned value as an index, where all that are too large for one are alike.
    pub fn amount(&mut self, number: Number) -> Term {
        let open = self.open(number);
        if let Some(small) = self.small(open.bits, open.width) {
            return small;
        }
        let (low, is_large) = match self.word(open, false).map_or(number, Number::from) {
            Number::Fixed(Symbolic { term, .. }) => {
                let high = self.terms.shift_by(Op::LShr, term, SMALL_BITS);
                (self.terms.zext(term, SMALL_BITS), self.terms.is_true(high))
            }
            Number::Open(open) => {
                let (bits, small) = (self.extended(open, false), index(self.terms, SMALL_BITS));
                let zeros = self.streams.filled(self.terms, FALSE);
                let high = self.make(Kind::Splice(small, zeros, open.bits));
                let top = self.streams.top(self.terms, high, open.width);
                (self.low_bits(bits, SMALL_BITS), self.terms.is_true(top))
            }
        };
        let (low, longest) = (self.terms.zext(low, INDEX_BITS), index(self.terms, LONGEST));
        self.terms.ite(is_large, longest, low)
    }

    pub fn is_true(&mut self, number: Number) -> Term {
        match number {
            Number::Fixed(fixed) => self.terms.is_true(fixed.term),
            Number::Open(open) if let Some(word) = self.word(open, false) => self.terms.is_true(word),
            Number::Open(open) => {
                let top = self.streams.top(self.terms, open.bits, open.width);
                self.terms.is_true(top)
            }
        }
    }

    fn larger(&mut self, a: Term, b: Term) -> Term {
        let is_less = self.terms.ult(a, b);
        self.terms.ite(is_less, b, a)
    }

    /// Whether two values are equal, and whether the first is less, if both are taken as unsigned once extended.
    fn order(&mut self, a: Open, b: Open, is_signed: bool) -> (Term, Term) {
        let width = self.larger(a.width, b.width);
        let [x, y] = [a, b].map(|it| if a.width == b.width { it.bits } else { self.extended(it, is_signed) });
        let differ = self.streams.xor(self.terms, x, y);
        let top = self.streams.top(self.terms, differ, width);
        let (last, is_equal) = (self.terms.offset(top, u128::MAX), self.terms.is(top, 0));
        // Where they differ, either bit tells, and the later stream is the likelier to be a sum.
        let bit = self.streams.bit(self.terms, x.min(y), last);
        let is_less = if x < y { self.terms.not(bit) } else { bit };
        (is_equal, self.terms.and_not(is_less, is_equal))
    }

    fn compare(&mut self, function: Function, a: Open, b: Open) -> Term {
        let is_fill = |it: Open| matches!(self.streams.kind(it.bits), Kind::Number(FALSE | TRUE));
        match function {
            Function::ULt => match self.streams.kind(a.bits) {
                Kind::Sum(x, y, FALSE) if a.width == b.width && [x, y].contains(&b.bits) => {
                    self.streams.carry(self.terms, [x, y], FALSE, a.width)
                }
                _ => self.order(a, b, false).1,
            },
            Function::SLt if self.streams.kind(b.bits) == Kind::Number(FALSE) => self.sign(a),
            Function::SLt => {
                let (signs, is_less) = ([a, b].map(|it| self.sign(it)), self.order(a, b, true).1);
                let are_alike = self.terms.eq(signs[0], signs[1]);
                self.terms.ite(are_alike, is_less, signs[0])
            }
            _ if is_fill(b) && b.is_plain => self.order(a, Open { width: a.width, ..b }, true).0,
            _ if is_fill(a) && a.is_plain => self.compare(function, b, a),
            _ if a.is_plain == b.is_plain => self.order(a, b, true).0,
            _ => {
                let either = [true, false].map(|is_signed| self.order(a, b, is_signed).0);
                self.terms.any(either)
            }
        }
    }

    fn sum(&mut self, a: Stream, b: Stream, subtracts: bool) -> Stream {
        let [zeros, ones] = [FALSE, TRUE].map(|bit| self.streams.filled(self.terms, bit));
        let carry = if subtracts { TRUE } else { FALSE };
        let kind = match (self.streams.kind(a), self.streams.kind(b)) {
            (Kind::Number(x), Kind::Number(y)) if self.is_short => {
                let [x, y] = [x, y].map(|term| self.terms.sext(term, WORD));
                Kind::Number(if subtracts { self.terms.sub(x, y) } else { self.terms.add(x, y) })
            }
            (Kind::Number(FALSE), Kind::Bit(at)) if subtracts => Kind::Splice(at, zeros, ones),
            (Kind::Bit(at), Kind::Number(one)) if subtracts && self.terms.value(one) == Some(1) && one != TRUE => {
                Kind::Splice(at, ones, zeros)
            }
            // One more, or one less, is the same sum with another carry.
            (Kind::Sum(x, y, first), Kind::Number(step))
                if first == carry && self.terms.is_never_negative(step) && self.terms.unsigned_bits(step) <= 1 =>
            {
                let step = self.terms.bit(step, 0);
                Kind::Sum(x, y, self.terms.bitwise(Op::Xor, carry, step))
            }
            _ => Kind::Sum(a, if subtracts { self.make(Kind::Not(b)) } else { b }, carry),
        };
        self.make(kind)
    }

    fn shifted_left(&mut self, a: Stream, by: Term) -> Stream {
        if matches!(self.streams.kind(a), Kind::Number(one) if one != TRUE && self.terms.value(one) == Some(1)) {
            return self.make(Kind::Bit(by));
        }
        let (offset, zeros) = (self.terms.negate(by), self.streams.filled(self.terms, FALSE));
        let moved = self.make(Kind::Moved(a, Shift { offset, reverses: false }));
        self.make(Kind::Splice(by, zeros, moved))
    }

    fn shifted_right(&mut self, a: Open, by: Term, is_signed: bool) -> Stream {
        let extended = self.extended(a, is_signed);
        self.make(Kind::Moved(extended, Shift { offset: by, reverses: false }))
    }

    fn reversed(&mut self, a: Open) -> Stream {
        let offset = self.terms.offset(a.width, u128::MAX);
        self.make(Kind::Moved(a.bits, Shift { offset, reverses: true }))
    }

    fn arithmetic(&mut self, function: Function, a: Open, b: Open) -> Open {
        let width = match (a.is_plain, b.is_plain) {
            (true, _) => b.width,
            (_, true) => a.width,
            _ => self.larger(a.width, b.width),
        };
        if self.is_short {
            let limit = index(self.terms, WORD + 1);
            self.provisos.push(self.terms.ult(width, limit));
        }
        let [x, y] = [a, b].map(|operand| self.resized(operand, width, true));
        let like = |bits| Open { bits, width, is_plain: a.is_plain && b.is_plain };
        like(match function {
            Function::Add | Function::Sub => self.sum(x, y, function == Function::Sub),
            Function::And => match self.streams.kind(x) {
                Kind::Number(_) => self.make(Kind::Bitwise(Op::And, x, y)),
                _ if let Some(mask) = self.small(y, width) => {
                    let low = self.low_bits(x, SMALL_BITS);
                    let low = self.terms.zext(low, INDEX_BITS);
                    let masked = self.terms.and(low, mask);
                    self.make(Kind::Number(masked))
                }
                _ => self.make(Kind::Bitwise(Op::And, x, y)),
            },
            Function::Or => self.make(Kind::Bitwise(Op::Or, x, y)),
            Function::Xor => self.make(Kind::Bitwise(Op::Xor, x, y)),
            Function::Mul => self.product(x, y),
            _ => {
                let is_signed = matches!(function, Function::SDiv | Function::SRem);
                let [x, y] = [x, y].map(|bits| self.extended(like(bits), is_signed));
                self.divided(x, y, matches!(function, Function::SRem | Function::URem), is_signed)
            }
        })
    }

    /// The result, and when it is right. `None` if nothing is known of the function.
    pub fn apply(&mut self, function: Function, first: Number, second: Number) -> Option<(Number, Term)> {
        use Function::*;
        let (a, b) = (self.open(first), self.open(second));
        if let Some(number) = self.on_words(function, a, b) {
            return Some((number, TRUE));
        }
        let like_a = |bits| Number::Open(Open { bits, ..a });
        let longest = index(self.terms, LONGEST);
        let number = match function {
            Add | Sub | Mul | And | Or | Xor | SDiv | UDiv | SRem | URem => {
                Number::Open(self.arithmetic(function, a, b))
            }
            Eq | SLt | ULt => self.compare(function, a, b).into(),
            Not => like_a(self.make(Kind::Not(a.bits))),
            Shl => {
                let by = self.amount(second);
                like_a(self.shifted_left(a.bits, by))
            }
            LShr | AShr => {
                let by = self.amount(second);
                like_a(self.shifted_right(a, by, function == AShr))
            }
            Ror if !a.is_plain => {
                let (dividend, whole) = (self.extended(b, false), Number::count(self.terms, a.width));
                let whole = self.open(whole).bits;
                let bits = self.divided(dividend, whole, true, false);
                let by = self.amount(Number::Open(Open { bits, width: self.span, is_plain: true }));
                let back = self.terms.sub(a.width, by);
                let (low, high) = (self.shifted_right(a, by, false), self.shifted_left(a.bits, back));
                like_a(self.make(Kind::Bitwise(Op::Or, low, high)))
            }
            Concat if !a.is_plain && !b.is_plain => {
                let (high, width) = (self.shifted_left(a.bits, b.width), self.terms.add(a.width, b.width));
                let bits = self.make(Kind::Splice(b.width, b.bits, high));
                return Some((Number::Open(Open { bits, width, is_plain: false }), self.terms.ult(width, longest)));
            }
            ZExt | SExt => {
                let width = self.amount(second);
                if self.terms.value(width) == Some(0) {
                    let bits = self.extended(a, function == SExt);
                    let is_cut = self.terms.ult(self.span, a.width);
                    return Some((
                        Number::Open(Open { bits, width: self.span, is_plain: true }),
                        self.terms.not(is_cut),
                    ));
                }
                let (has_bits, is_short) = (self.terms.is_true(width), self.terms.ult(width, longest));
                let bits = self.resized(a, width, function == SExt);
                return Some((Number::Open(Open { bits, width, is_plain: false }), self.terms.and(has_bits, is_short)));
            }
            WidthOf => Number::count(self.terms, if a.is_plain { FALSE } else { a.width }),
            Clz => {
                let top = self.streams.top(self.terms, a.bits, a.width);
                let count = self.terms.sub(a.width, top);
                Number::count(self.terms, count)
            }
            Ctz => {
                let count = self.streams.bottom(self.terms, a.bits, a.width);
                Number::count(self.terms, count)
            }
            Popcount => {
                let count = self.ones(a);
                Number::count(self.terms, count)
            }
            ReverseBits => like_a(self.reversed(a)),
            ReverseBytes => {
                let (reversed, spare) = (self.reversed(a), self.terms.zext(a.width, 3));
                return Some((like_a(self.make(Kind::Mirrored(reversed))), self.terms.is(spare, 0)));
            }
            SToF | UToF if !a.is_plain => {
                let (width, integer) = (self.amount(second), self.extended(a, function == SToF));
                self.nearest_float(
                    integer,
                    self.terms.value(width).filter(|width| matches!(width, 16 | 32 | 64 | 80 | 128))? as u32,
                )
                .into()
            }
            _ => return None,
        };
        Some((number, TRUE))
    }
}
