//! The built-in functions of the bit-vector language, on terms. This mirrors [`tinsel_tables::apply`].

use tinsel_tables::{Bits, Function};

use super::case::{Case, Going};
use super::logic::{Op, Term, Terms};

/// A vector, or a plain number of 128 bits.
#[derive(Clone, Copy)]
pub struct Symbolic {
    pub term: Term,
    pub is_plain: bool,
}

impl Symbolic {
    pub fn vector(term: Term) -> Symbolic {
        Symbolic { term, is_plain: false }
    }

    /// The plain number that `term` is when taken as signed.
    pub fn signed(terms: &mut Terms, term: Term) -> Symbolic {
        Symbolic { term: terms.sext(term, 128), is_plain: true }
    }

    pub fn unsigned(terms: &mut Terms, term: Term) -> Symbolic {
        Symbolic { term: terms.zext(term, 128), is_plain: true }
    }

    pub fn literal(terms: &mut Terms, bits: Bits) -> Symbolic {
        Symbolic { term: terms.constant(bits.unsigned(), bits.span()), is_plain: bits.width() == 0 }
    }

    pub fn width(self, terms: &Terms) -> u32 {
        if self.is_plain { 0 } else { terms.width(self.term) }
    }
}

/// `None` means a width that the function cannot take or make.
pub fn apply(case: &mut Case, function: Function, [a, b, c]: [Symbolic; 3]) -> Going<Option<Symbolic>> {
    use Function::*;
    let takes_number = matches!(function, ZExt | SExt | FRound | FConvert | SToF | UToF | FToS | FToU);
    let number = if takes_number { case.pin(b.term)? } else { 0 };
    let terms = &mut case.terms;
    let (x, y, span) = (a.term, b.term, terms.width(a.term));
    let like_a = |term| Symbolic { term, ..a };
    Ok(Some(match function {
        Add | Sub | Mul | And | Or | Xor | SDiv | UDiv | SRem | URem => arithmetic(terms, function, a, b),
        Shl => like_a(terms.shift(Op::Shl, x, y)),
        LShr | AShr if a.is_plain && (function == AShr || terms.is_never_negative(x)) => {
            let narrow = terms.zext(x, terms.signed_bits(x));
            let shifted = terms.shift(Op::AShr, narrow, y);
            Symbolic::signed(terms, shifted)
        }
        LShr => like_a(terms.shift(Op::LShr, x, y)),
        AShr => like_a(terms.shift(Op::AShr, x, y)),
        Eq | SLt | ULt => Symbolic::vector(compare(terms, function, a, b)),
        Concat if span + terms.width(y) > Bits::MAX_WIDTH => return Ok(None),
        Concat => Symbolic::vector(terms.concat(x, y)),
        Not => like_a(terms.not(x)),
        ZExt | SExt if number > Bits::MAX_WIDTH => return Ok(None),
        ZExt if number == 0 => Symbolic::unsigned(terms, x),
        SExt if number == 0 => Symbolic::signed(terms, x),
        ZExt => Symbolic::vector(terms.zext(x, number)),
        SExt => Symbolic::vector(terms.sext(x, number)),
        WidthOf => Symbolic::literal(terms, Bits::number(a.width(terms).into())),
        Clz | Ctz | Popcount => {
            let op = if function == Clz {
                Op::Clz
            } else if function == Ctz {
                Op::Ctz
            } else {
                Op::Popcount
            };
            let count = terms.count(op, x);
            Symbolic::unsigned(terms, count)
        }
        ReverseBits => like_a(terms.reverse(x)),
        ReverseBytes => {
            let padded = terms.zext(x, span.next_multiple_of(8));
            let bytes: Vec<_> = (0..span.div_ceil(8)).rev().map(|byte| terms.extract(padded, 8 * byte, 8)).collect();
            let reversed = terms.join(&bytes);
            like_a(terms.extract(reversed, terms.width(reversed) - span, span))
        }
        Ror => {
            let amount = terms.zext(y, terms.unsigned_bits(y).max(8));
            let whole = terms.like(amount, span.into());
            let by = terms.divide(Op::URem, amount, whole);
            let (by, whole) = (terms.zext(by, 8), terms.zext(whole, 8));
            let back = terms.sub(whole, by);
            let (low, high) = (terms.shift(Op::LShr, x, by), terms.shift(Op::Shl, x, back));
            like_a(terms.or(low, high))
        }
        _ => return Ok(float(terms, function, [a, b, c], number).map(Symbolic::vector)),
    }))
}

/// Plain numbers are mostly small, and are worked on in as few bits as keep them exact.
fn arithmetic(terms: &mut Terms, function: Function, a: Symbolic, b: Symbolic) -> Symbolic {
    let (first, second) = (terms.signed_bits(a.term), terms.signed_bits(b.term));
    let are_natural = terms.is_never_negative(a.term) && terms.is_never_negative(b.term);
    let width = match (a.width(terms).max(b.width(terms)), function) {
        (0, Function::And | Function::Or | Function::Xor) => first.max(second),
        (0, Function::Mul) => first + second,
        (0, Function::UDiv | Function::URem) if !are_natural => 128,
        (0, _) => first.max(second) + 1,
        (width, _) => width,
    };
    let [x, y] = [a, b].map(|operand| terms.sext(operand.term, width.min(128)));
    let term = match function {
        Function::Add => terms.add(x, y),
        Function::Sub => terms.sub(x, y),
        Function::Mul => terms.mul(x, y),
        Function::And => terms.and(x, y),
        Function::Or => terms.or(x, y),
        Function::Xor => terms.bitwise(Op::Xor, x, y),
        Function::SDiv => terms.divide(Op::SDiv, x, y),
        Function::UDiv => terms.divide(Op::UDiv, x, y),
        Function::SRem => terms.divide(Op::SRem, x, y),
        _ => terms.divide(Op::URem, x, y),
    };
    if a.is_plain && b.is_plain { Symbolic::signed(terms, term) } else { Symbolic::vector(term) }
}

fn compare(terms: &mut Terms, function: Function, a: Symbolic, b: Symbolic) -> Term {
    let span = terms.width(a.term).max(terms.width(b.term));
    let extend = if function == Function::ULt { Terms::zext } else { Terms::sext };
    let [x, y] = [a, b].map(|operand| extend(terms, operand.term, span));
    match function {
        Function::ULt => terms.ult(x, y),
        Function::SLt => terms.slt(x, y),
        _ if a.is_plain == b.is_plain => terms.eq(x, y),
        _ => {
            let (vector, number) = if a.is_plain { (b.term, a.term) } else { (a.term, b.term) };
            let low = terms.zext(number, terms.width(vector));
            let fits = [Terms::zext, Terms::sext].map(|extend| {
                let extended = extend(terms, low, 128);
                terms.eq(extended, number)
            });
            let (fits, is_equal) = (terms.any(fits), terms.eq(vector, low));
            terms.and(fits, is_equal)
        }
    }
}

fn float(terms: &mut Terms, function: Function, operands: [Symbolic; 3], number: u32) -> Option<Term> {
    let is_float = |width| tinsel_tables::Ty::fraction_bits(width).is_some();
    let (x, width) = (operands[0].term, operands[0].width(terms));
    Some(match function {
        Function::SToF | Function::UToF if is_float(number) => terms.float(function, 0, number, &[x]),
        Function::SToF | Function::UToF => return None,
        _ if !is_float(width) => return None,
        Function::FConvert if is_float(number) => terms.float(function, 0, number, &[x]),
        Function::FToS | Function::FToU if (1..=128).contains(&number) => terms.float(function, 0, number, &[x]),
        Function::FRound if number < 5 => terms.float(function, number as u8, width, &[x]),
        Function::FSqrt if width <= 64 => terms.float(function, 0, width, &[x]),
        Function::FConvert | Function::FToS | Function::FToU | Function::FRound | Function::FSqrt => return None,
        _ => {
            let operands = operands.map(|operand| terms.zext(operand.term, width));
            match function {
                Function::FEq | Function::FLt => terms.compare_floats(function, x, operands[1]),
                _ => terms.float(function, 0, width, &operands[..function.arity()]),
            }
        }
    })
}
