//! The floating-point functions of the bit-vector language.

use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::{Bits, Function};

/// Evaluates `$body` with `$float` naming the type of `$width` bits.
macro_rules! at_width {
    ($width:expr, $float:ident => $body:expr) => {
        at_width!($width, $float => $body; 16 Half, 32 Single, 64 Double, 80 X87DoubleExtended, 128 Quad)
    };
    ($width:expr, $float:ident => $body:expr; $($bits:literal $ty:ty),*) => {
        match $width {
            $($bits => { type $float = $ty; $body })*
            _ => None,
        }
    };
}

pub(crate) fn apply(function: Function, a: Bits, b: Bits, c: Bits) -> Option<Bits> {
    match function {
        Function::SToF => at_width!(b.unsigned(), F => bits(F::from_i128(a.signed()).value)),
        Function::UToF => at_width!(b.unsigned(), F => bits(F::from_u128(a.unsigned()).value)),
        Function::FConvert => at_width!(a.width(), From => at_width!(b.unsigned(), To => {
            bits::<To>(From::from_bits(a.unsigned()).convert(&mut false).value)
        })),
        Function::FSqrt => square_root(a),
        _ => at_width!(a.width(), F => arithmetic::<F>(function, a, b, c)),
    }
}

fn bits<F: Float>(value: F) -> Option<Bits> {
    Some(Bits::new(value.to_bits(), F::BITS as u32))
}

fn arithmetic<F: Float>(function: Function, a: Bits, b: Bits, c: Bits) -> Option<Bits> {
    const MODES: [Round; 5] = [
        Round::NearestTiesToEven,
        Round::TowardPositive,
        Round::TowardNegative,
        Round::TowardZero,
        Round::NearestTiesToAway,
    ];
    let [x, y, z] = [a, b, c].map(|operand| F::from_bits(operand.unsigned() & Bits::mask(F::BITS as u32)));
    let width = usize::try_from(b.unsigned()).ok().filter(|width| (1..=128).contains(width));
    match function {
        Function::FAdd => bits((x + y).value),
        Function::FSub => bits((x - y).value),
        Function::FMul => bits((x * y).value),
        Function::FDiv => bits((x / y).value),
        Function::FRem => bits(x.c_fmod(y).value),
        Function::Fma => bits(x.mul_add(y, z).value),
        Function::FRound => bits(x.round_to_integral(*MODES.get(usize::try_from(b.unsigned()).ok()?)?).value),
        Function::FLt => Some(Bits::truth(x < y)),
        Function::FEq => Some(Bits::truth(x == y)),
        // The library cannot convert to a sign alone.
        Function::FToS if width == Some(1) => Some(Bits::truth(x.to_i128(2).value < 0)),
        Function::FToS => Some(Bits::new(x.to_i128(width?).value as u128, width? as u32)),
        Function::FToU => Some(Bits::new(x.to_u128(width?).value, width? as u32)),
        _ => None,
    }
}

/// The host's square root is exactly rounded, and rounding it again from double precision changes nothing.
fn square_root(value: Bits) -> Option<Bits> {
    if value.width() > 64 {
        return None;
    }
    let convert = |value: Bits, width: u32| apply(Function::FConvert, value, Bits::number(width.into()), value);
    let root = f64::from_bits(convert(value, 64)?.unsigned() as u64).sqrt();
    convert(Bits::new(root.to_bits().into(), 64), value.width())
}
