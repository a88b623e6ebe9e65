//! Arguments and results, and their text.

use std::fmt;

use num_bigint::BigInt;
use tinsel_ir::mir::Ty;
use tinsel_ir::tables::{Bits, Function, apply};
use tinsel_ir::{Error, Result};

use crate::wide::Wide;
use crate::word::{Word, Words, lane, layout, repack, zeros};

/// A value of some type: an argument or a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datum {
    pub(crate) ty: Ty,
    pub(crate) words: Words,
}

impl Datum {
    /// The value with these bits, zero-extended or cut to the type. A vector's first lane is the lowest.
    pub fn from_bits(ty: Ty, bits: u128) -> Datum {
        Datum { ty, words: repack(&[Word::new(bits, 128)], layout(ty), zeros) }
    }

    /// Reads `-5`, `0xff`, `true`, `1.5`, `nan` or `<1, 2>`. For a float, a hexadecimal number gives its bits.
    pub fn parse(ty: Ty, text: &str) -> Result<Datum> {
        let text = text.trim();
        let inner =
            if ty.is_vector() { text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) } else { Some(text) };
        let lanes: Option<Vec<_>> =
            inner.and_then(|inner| inner.split(',').map(|lane| parse_lane(ty.element(), lane.trim())).collect());
        match lanes.filter(|lanes| lanes.len() == ty.lanes() as usize) {
            Some(lanes) => Ok(Datum { ty, words: lanes.into_iter().flatten().collect() }),
            None => Err(Error::new(format!("`{text}` is no value of type {ty}"))),
        }
    }

    /// Its type.
    pub fn ty(&self) -> Ty {
        self.ty
    }

    /// Its low 128 bits.
    pub fn bits(&self) -> u128 {
        repack(&self.words, [128], zeros)[0].bits
    }

    /// Whether `other` is one of the values that this may be: it agrees in every defined bit.
    pub fn allows(&self, other: &Datum) -> bool {
        let agree = |(own, other): (&Word, &Word)| (own.bits ^ other.bits) & !own.undefined == 0;
        self.ty == other.ty && self.words.iter().zip(&other.words).all(agree)
    }

    pub(crate) fn has_defined_bits(&self) -> bool {
        self.words.iter().any(|word| word.undefined != Bits::mask(word.width))
    }

    pub(crate) fn forget(&mut self) {
        self.words.iter_mut().for_each(|word| word.undefined = Bits::mask(word.width));
    }
}

fn parse_lane(ty: Ty, text: &str) -> Option<Words> {
    if ty.is_float() && !text.starts_with("0x") {
        let value = match ty.bits() {
            32 => Bits::new(text.parse::<f32>().ok()?.to_bits().into(), 32),
            _ => Bits::new(text.parse::<f64>().ok()?.to_bits().into(), 64),
        };
        return Some([Word::from(convert_float(value, ty.bits())).with_any_nan()].into());
    }
    let magnitude = text.strip_prefix('-').unwrap_or(text);
    let (digits, radix) = match magnitude {
        "true" if ty == Ty::S1 => ("1", 10),
        "false" if ty == Ty::S1 => ("0", 10),
        _ => magnitude.strip_prefix("0x").map_or((magnitude, 10), |digits| (digits, 16)),
    };
    let number = BigInt::parse_bytes(digits.as_bytes(), radix).filter(|_| !digits.starts_with(['-', '+']))?;
    let number = if text.starts_with('-') { -number } else { number };
    let value = Wide::new(number.clone(), ty.bits());
    (*value.signed() == number || value.unsigned() == number).then(|| value.words())
}

pub(crate) fn convert_float(value: Bits, width: u32) -> Bits {
    apply(Function::FConvert, value, Bits::number(width.into()), value).expect("both widths are those of floats")
}

impl fmt::Display for Datum {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for index in 0..self.ty.lanes() {
            if self.ty.is_vector() {
                out.write_str(if index == 0 { "<" } else { ", " })?;
            }
            write_lane(out, self.ty.element(), lane(&self.words, self.ty, index))?;
        }
        out.write_str(if self.ty.is_vector() { ">" } else { "" })
    }
}

fn write_lane(out: &mut fmt::Formatter<'_>, ty: Ty, words: &[Word]) -> fmt::Result {
    let (first, whole) = (words[0], Wide::from_words(words));
    let double = ty.is_float().then(|| f64::from_bits(convert_float(first.value(), 64).unsigned() as u64));
    match double {
        _ if first.poison => out.write_str("poison"),
        Some(double) if double.is_nan() => out.write_str("nan"),
        _ if words.iter().any(|word| word.undefined != 0) => {
            let digits = repack(words, std::iter::repeat_n(4, ty.bits().div_ceil(4) as usize), zeros);
            out.write_str("0x")?;
            digits.iter().rev().try_for_each(|digit| match digit.undefined {
                0 => write!(out, "{:x}", digit.bits),
                _ => out.write_str("?"),
            })
        }
        Some(_) if ty == Ty::F32 => write!(out, "{:?}", f32::from_bits(first.bits as u32)),
        Some(double) if convert_float(Bits::new(double.to_bits().into(), 64), ty.bits()) == first.value() => {
            write!(out, "{double:?}")
        }
        None if ty == Ty::S1 => write!(out, "{}", first.bits),
        None if ty.is_scalar() => write!(out, "{}", whole.signed()),
        _ => write!(out, "{:#x}", whole.unsigned()),
    }
}
