//! Evaluates a `does` on integers too wide for the tables' evaluator.

use num_bigint::{BigInt, Sign};
use tinsel_ir::mir::{Flags, Ty};
use tinsel_ir::tables::{self, Bits, Effect, Expr, ExprId, Function, Leaf, MAX_LOCALS, RuleSet};

use crate::word::{Word, Words, integer_layout};

/// The bits of a plain number, which must hold any product.
const PLAIN_SPAN: u32 = 4 * Ty::MAX_BITS;

/// Like [`Bits`], at any width.
#[derive(Clone, Debug, Default)]
pub struct Wide {
    signed: BigInt,
    width: u32,
}

fn power_of_two(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

impl Wide {
    pub fn new(mut value: BigInt, width: u32) -> Wide {
        if width != 0 && value.bits() >= width.into() {
            value &= power_of_two(width) - 1;
            if value.bit((width - 1).into()) {
                value -= power_of_two(width);
            }
        }
        Wide { signed: value, width }
    }

    pub fn from_words(words: &[Word]) -> Wide {
        let value = words.iter().rev().fold(BigInt::ZERO, |high, word| (high << word.width) + word.bits);
        Wide::new(value, words.iter().map(|word| word.width).sum())
    }

    pub fn words(&self) -> Words {
        let word = |(index, width): (u32, u32)| {
            let part: BigInt = (&self.signed >> (index * Bits::MAX_WIDTH)) & BigInt::from(u128::MAX);
            Word::new(part.try_into().expect("it is masked"), width)
        };
        (0..).zip(integer_layout(self.width)).map(word).collect()
    }

    pub fn signed(&self) -> &BigInt {
        &self.signed
    }

    pub fn unsigned(&self) -> BigInt {
        if self.signed.sign() == Sign::Minus { &self.signed + power_of_two(self.span()) } else { self.signed.clone() }
    }

    fn span(&self) -> u32 {
        if self.width == 0 { PLAIN_SPAN } else { self.width }
    }

    fn is_true(&self) -> bool {
        self.signed.sign() != Sign::NoSign
    }

    fn narrow(&self) -> Option<Bits> {
        (self.width <= Bits::MAX_WIDTH).then_some(Bits::new(i128::try_from(&self.signed).ok()? as u128, self.width))
    }
}

impl From<Bits> for Wide {
    fn from(bits: Bits) -> Wide {
        Wide { signed: bits.signed().into(), width: bits.width() }
    }
}

fn apply(function: Function, a: &Wide, b: &Wide, c: &Wide) -> Option<Wide> {
    let (x, y, span) = (&a.signed, &b.signed, a.span());
    let common = |value: BigInt| Wide::new(value, a.width.max(b.width));
    let like_a = |value: BigInt| Wide::new(value, a.width);
    let number = |value: u64| Wide::new(value.into(), 0);
    let truth = |holds: bool| Wide::from(Bits::truth(holds));
    let amount = || u32::try_from(b.unsigned()).map_or(span, |amount| amount.min(span));
    let reversed = |unit: u32| {
        let part = |low: u32| (x >> low) & (power_of_two(unit) - 1);
        like_a((0..span).step_by(unit as usize).fold(BigInt::ZERO, |high, low| (high << unit) + part(low)))
    };
    Some(match function {
        Function::Add => common(x + y),
        Function::Sub => common(x - y),
        Function::Mul => common(x * y),
        Function::And => common(x & y),
        Function::Or => common(x | y),
        Function::Xor => common(x ^ y),
        Function::SRem | Function::URem if !b.is_true() => common(x.clone()),
        Function::SDiv if !b.is_true() && x.sign() == Sign::Minus => common(1.into()),
        Function::SDiv | Function::UDiv if !b.is_true() => common((-1).into()),
        Function::SDiv => common(x / y),
        Function::SRem => common(x % y),
        Function::UDiv => common(common(x.clone()).unsigned() / common(y.clone()).unsigned()),
        Function::URem => common(common(x.clone()).unsigned() % common(y.clone()).unsigned()),
        Function::Shl => like_a(x << amount()),
        Function::LShr => like_a(a.unsigned() >> amount()),
        Function::AShr => like_a(x >> amount()),
        Function::Eq => truth(x == y || (a.width == 0 || b.width == 0) && a.unsigned() == b.unsigned()),
        Function::SLt => truth(x < y),
        Function::ULt => truth(a.unsigned() < b.unsigned()),
        Function::Concat => Wide::new((x << b.width) + b.unsigned(), a.width + b.width),
        Function::Not => like_a(!x),
        Function::ZExt => Wide::new(a.unsigned(), y.try_into().ok()?),
        Function::SExt => Wide::new(x.clone(), y.try_into().ok()?),
        Function::WidthOf => number(a.width.into()),
        Function::Clz => number(u64::from(span) - a.unsigned().bits()),
        Function::Ctz => number(x.trailing_zeros().unwrap_or(span.into())),
        Function::Popcount => number(a.unsigned().magnitude().count_ones()),
        Function::ReverseBits => reversed(1),
        Function::ReverseBytes => reversed(8),
        Function::Ror => {
            let by = u32::try_from(b.unsigned() % span).ok()?;
            like_a((a.unsigned() >> by) | (x << (span - by)))
        }
        Function::SToF if a.width > Bits::MAX_WIDTH => to_float(x, y.try_into().ok()?)?,
        Function::UToF if a.width > Bits::MAX_WIDTH => to_float(&a.unsigned(), y.try_into().ok()?)?,
        Function::FToS | Function::FToU if *y > Bits::MAX_WIDTH.into() => {
            let (width, is_signed) = (u32::try_from(y).ok()?, function == Function::FToS);
            let end = power_of_two(width - u32::from(is_signed));
            let least = if is_signed { -&end } else { BigInt::ZERO };
            Wide::new(whole_part(a)?.clamp(least, end - 1), width)
        }
        _ => tables::apply(function, a.narrow()?, b.narrow()?, c.narrow()?)?.into(),
    })
}

/// The digits after the point of an IEEE float of some width, and the bias of its exponent.
fn format(width: u32) -> Option<(u32, u32)> {
    tinsel_ir::mir::Ty::fraction_bits(width)
        .filter(|_| width.is_power_of_two())
        .map(|digits| (digits, (1 << (width - digits - 2)) - 1))
}

/// The nearest float, or the even one of two.
fn to_float(whole: &BigInt, width: u32) -> Option<Wide> {
    let ((digits, bias), magnitude) = (format(width)?, BigInt::from(whole.magnitude().clone()));
    let Some(exponent) = (magnitude.bits() as u32).checked_sub(1) else { return Some(Wide::new(magnitude, width)) };
    let scaled = magnitude << (digits + 1);
    let is_odd = scaled.bit((exponent + 1).into());
    let significand = (scaled + power_of_two(exponent) - u32::from(!is_odd)) >> (exponent + 1);
    // The leading one adds to the exponent.
    let bits = ((BigInt::from(exponent + bias - 1) << digits) + significand).min(BigInt::from(2 * bias + 1) << digits);
    Some(Wide::new(if whole.sign() == Sign::Minus { bits + power_of_two(width - 1) } else { bits }, width))
}

/// A float without its fraction. An infinity or a NaN is larger than any integer.
fn whole_part(float: &Wide) -> Option<BigInt> {
    let (digits, bias) = format(float.width)?;
    let exponent = u32::try_from((&float.signed >> digits) & BigInt::from(2 * bias + 1)).ok()?;
    let significand = (&float.signed & (power_of_two(digits) - 1)) + power_of_two(digits);
    let scale = if exponent > 2 * bias { exponent + PLAIN_SPAN } else { exponent };
    let magnitude: BigInt = (significand << scale) >> (bias + digits);
    Some(if float.signed.sign() == Sign::Minus { -magnitude } else { magnitude })
}

/// One execution of an instruction that only computes.
pub struct WideEvaluator<'a> {
    rules: &'a RuleSet,
    flags: Flags,
    locals: [Wide; MAX_LOCALS],
    /// Results first; they come in as zeros of their widths.
    pub operands: Vec<Wide>,
    pub is_poison: bool,
    pub is_undefined: bool,
}

impl<'a> WideEvaluator<'a> {
    pub fn new(rules: &'a RuleSet, flags: Flags, operands: Vec<Wide>) -> WideEvaluator<'a> {
        WideEvaluator { rules, flags, locals: Default::default(), operands, is_poison: false, is_undefined: false }
    }

    /// `None` if the effects do more than compute.
    pub fn run(&mut self, effects: &[Effect]) -> Option<()> {
        for effect in effects {
            match *effect {
                Effect::Let(local, value) => self.locals[usize::from(local)] = self.eval(value)?,
                Effect::Set(result, value) => {
                    let (value, result) = (self.eval(value)?, &mut self.operands[usize::from(result)]);
                    *result = Wide::new(value.signed, result.width);
                }
                Effect::If(condition, then) if self.eval(condition)?.is_true() => self.run(then)?,
                Effect::If(..) => {}
                Effect::Poison => self.is_poison = true,
                Effect::Undefined => self.is_undefined = true,
                _ => return None,
            }
        }
        Some(())
    }

    fn eval(&mut self, id: ExprId) -> Option<Wide> {
        Some(match self.rules.expr(id) {
            Expr::Literal { value, width } => Wide::new(value.into(), width.into()),
            Expr::Local(local) => self.locals[usize::from(local)].clone(),
            Expr::Leaf(Leaf::Operand(place)) => self.operands[usize::from(place.operand)].clone(),
            Expr::Leaf(Leaf::Width(place)) => Wide::new(self.operands[usize::from(place.operand)].width.into(), 0),
            Expr::Leaf(Leaf::HasFlags(_, flags)) => Bits::number(self.flags.contains(flags).into()).into(),
            Expr::Leaf(_) | Expr::Load { .. } => return None,
            Expr::Let { local, value, body } => {
                let value = self.eval(value)?;
                let outer = std::mem::replace(&mut self.locals[usize::from(local)], value);
                let result = self.eval(body);
                self.locals[usize::from(local)] = outer;
                result?
            }
            Expr::If { condition, then, otherwise } => {
                let arm = if self.eval(condition)?.is_true() { then } else { otherwise };
                self.eval(arm)?
            }
            Expr::InRange { value, low, high } => {
                Bits::truth((BigInt::from(low)..BigInt::from(high)).contains(&self.eval(value)?.signed)).into()
            }
            Expr::Slice { value, low, width } => Wide::new(self.eval(value)?.unsigned() >> low, width.into()),
            Expr::Lookup { index, values } => {
                Wide::new((*values.get(usize::try_from(self.eval(index)?.unsigned()).ok()?)?).into(), 0)
            }
            Expr::Apply(function, arguments) => {
                let values: Option<Vec<_>> = arguments[..function.arity()].iter().map(|&id| self.eval(id)).collect();
                let values = values?;
                let nth = |index: usize| values.get(index).unwrap_or(&values[0]);
                apply(function, nth(0), nth(1), nth(2))?
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_agree_with_the_tables_evaluator() {
        let mut rng = fastrand::Rng::with_seed(1);
        for &(function, name, _) in Function::ALL {
            for _ in 0..200 {
                let width = [8, 16, 24, 32, 64, 128][rng.usize(..6)];
                let [a, b] = [(); 2].map(|()| Bits::new((rng.i128(..) >> rng.u32(..128)) as u128, width));
                let Some(expected) = tables::apply(function, a, b, a) else { continue };
                let found = apply(function, &a.into(), &b.into(), &a.into()).unwrap();
                let found = Bits::new(Wide::new(found.signed, 128).words()[0].bits, found.width);
                assert_eq!(found, expected, "{a:?} {name} {b:?}");
            }
        }
    }
}
