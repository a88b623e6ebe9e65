//! Numbers that have no type until they are used, and arithmetic on them.

use tinsel_ir::Result;
use tinsel_ir::mir::Origin;

use crate::error;
use crate::lexer::Word;
use crate::types::Type;

#[derive(Clone, Copy)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    pub fn parse(token: Word) -> Result<Number> {
        let text = token.text.replace('_', "");
        let number = match text.split_at_checked(2) {
            Some(("0x", digits)) => i128::from_str_radix(digits, 16).ok().map(Number::Integer),
            Some(("0b", digits)) => i128::from_str_radix(digits, 2).ok().map(Number::Integer),
            _ if text.contains(['.', 'e']) => text.parse().ok().map(Number::Float),
            _ => text.parse().ok().map(Number::Integer),
        };
        number.ok_or_else(|| error(token.at, format!("`{}` is no number", token.text)))
    }

    fn to_float(self) -> f64 {
        match self {
            Number::Integer(number) => number as f64,
            Number::Float(number) => number,
        }
    }

    /// The type that it gets where nothing asks for one.
    pub fn default_type<'t>(self) -> Type<'t> {
        match self {
            Number::Integer(number) if i32::try_from(number).is_ok() => Type::I32,
            Number::Integer(number) => Type::Integer { bits: 64, is_signed: number <= i64::MAX.into() },
            Number::Float(_) => Type::F64,
        }
    }

    /// Its bits as a value of `ty`. Zero is also the null pointer.
    pub fn bits(self, ty: &Type, at: Origin) -> Result<u64> {
        match (self, ty) {
            (_, Type::Float { bits: 32 }) => Ok((self.to_float() as f32).to_bits().into()),
            (_, Type::Float { .. }) => Ok(self.to_float().to_bits()),
            (Number::Integer(0), Type::Pointer { .. }) => Ok(0),
            (Number::Integer(number), &Type::Integer { bits, is_signed }) => {
                let lowest = if is_signed { -1 << (bits - 1) } else { 0 };
                let fits = (lowest..lowest + (1 << bits)).contains(&number);
                fits.then_some(number as u64).ok_or_else(|| error(at, format!("{number} does not fit in `{ty}`")))
            }
            (Number::Integer(_), _) => Err(error(at, format!("expected `{ty}`, found an integer"))),
            (Number::Float(_), _) => Err(error(at, format!("expected `{ty}`, found a float"))),
        }
    }

    pub fn unary(self, operator: &str) -> Option<Number> {
        match (operator, self) {
            ("-", Number::Integer(number)) => number.checked_neg().map(Number::Integer),
            ("-", Number::Float(number)) => Some(Number::Float(-number)),
            ("~", Number::Integer(number)) => Some(Number::Integer(!number)),
            _ => None,
        }
    }

    /// `None` if the operator gives no number.
    pub fn binary(self, operator: Word, other: Number) -> Result<Option<Number>> {
        let (Number::Integer(a), Number::Integer(b)) = (self, other) else {
            let (a, b) = (self.to_float(), other.to_float());
            let results = [("+", a + b), ("-", a - b), ("*", a * b), ("/", a / b)];
            return Ok(results.iter().find(|result| result.0 == operator.text).map(|result| Number::Float(result.1)));
        };
        let power = u32::try_from(b).ok().and_then(|b| 2i128.checked_pow(b));
        let result = match operator.text {
            "+" => a.checked_add(b),
            "-" => a.checked_sub(b),
            "*" => a.checked_mul(b),
            "/" => a.checked_div(b),
            "%" => a.checked_rem(b),
            "&" => Some(a & b),
            "|" => Some(a | b),
            "^" => Some(a ^ b),
            "<<" => power.and_then(|power| a.checked_mul(power)),
            ">>" => power.map(|power| a.div_euclid(power)),
            _ => return Ok(None),
        };
        let undefined = || error(operator.at, format!("`{a} {} {b}` has no value of up to 128 bits", operator.text));
        result.map(|number| Some(Number::Integer(number))).ok_or_else(undefined)
    }
}
