//! The bits of integer and float literals.

use rustc_apfloat::ieee::{Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert};
use smallvec::{SmallVec, smallvec};
use tinsel_ir::Result;
use tinsel_ir::mir::{Ty, sign_extend};

use crate::fault;
use crate::lexer::{Lexer, shown};
use crate::types::spelling;

/// Lowest first. Words left out are zero, and bits above the type's width mean nothing.
pub type Words = SmallVec<[u64; 2]>;

pub fn words_of(bits: u128) -> Words {
    smallvec![bits as u64, (bits >> 64) as u64]
}

/// The number of bits in a float's fraction.
pub fn fraction_bits(ty: Ty) -> u32 {
    Ty::fraction_bits(ty.element_bits()).unwrap_or(112)
}

/// An integer of type `ty`, sign-extended, if the token is one that needs no more than 64 bits.
#[inline]
pub fn small_integer(lex: &mut Lexer, ty: Ty) -> Option<i64> {
    let (is_negative, bits) = (lex.peek() == b'-', ty.bits());
    let (magnitude, length) = lex.digits(is_negative.into())?;
    let limit = if is_negative { 1 << (bits.min(64) - 1) } else { u64::MAX >> 64u32.checked_sub(bits).unwrap_or(1) };
    (ty.is_scalar() && magnitude <= limit).then(|| {
        lex.advance(length);
        sign_extend(if is_negative { magnitude.wrapping_neg() } else { magnitude } as i64, bits)
    })
}

/// A literal of a type that is no vector, if the token is one.
pub fn scalar(lex: &mut Lexer, ty: Ty) -> Result<Option<Words>> {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-' | b'_');
    let token = &lex.rest()[..lex.rest().iter().take_while(is_part).count()];
    let words = match token {
        b"zeroinitializer" => Some(Words::new()),
        b"null" => ty.is_pointer().then(Words::new),
        b"true" | b"false" => (ty == Ty::S1).then(|| smallvec![u64::from(token == b"true")]),
        [b'0'..=b'9' | b'-' | b'+', ..] if ty.is_float() => {
            str::from_utf8(token).ok().and_then(|token| float(token, ty)).map(words_of)
        }
        [b'0'..=b'9' | b'-' | b'+', ..] => integer(token, ty),
        _ => return Ok(None),
    };
    if words.is_none() {
        return Err(fault(lex.at(), format!("`{}` is no value of type `{}`", shown(token), spelling(ty))));
    }
    lex.advance(token.len());
    Ok(words)
}

fn integer(token: &[u8], ty: Ty) -> Option<Words> {
    let digits =
        Some(token.strip_prefix(b"-").unwrap_or(token)).filter(|digits| !digits.is_empty() && ty.is_scalar())?;
    let mut words: Words = smallvec![0; ty.bits() as usize / 64 + 1];
    for &digit in digits {
        let mut carry = u128::from(char::from(digit).to_digit(10)?);
        for word in &mut words {
            carry += u128::from(*word) * 10;
            (*word, carry) = (carry as u64, carry >> 64);
        }
        if carry != 0 || words.last()? >> (ty.bits() % 64) != 0 {
            return None;
        }
    }
    if digits.len() == token.len() || words.iter().all(|&word| word == 0) {
        return Some(words);
    }
    let mut carry = true;
    for word in &mut words {
        (*word, carry) = (!*word).overflowing_add(carry.into());
    }
    let sign = ty.bits() as usize - 1;
    (words[sign / 64] >> (sign % 64) & 1 == 1).then_some(words)
}

fn float(token: &str, ty: Ty) -> Option<u128> {
    let hex = |digits: &str, count| u128::from_str_radix(digits, 16).ok().filter(|_| digits.len() <= count);
    if let Some(digits) = token.strip_prefix("0xH") {
        return hex(digits, 4).filter(|_| ty == Ty::F16);
    }
    if let Some(digits) = token.strip_prefix("0xK") {
        return hex(digits, 20).filter(|_| ty == Ty::F80 && digits.len() == 20);
    }
    if let Some(digits) = token.strip_prefix("0xL") {
        // The low half is written first.
        return hex(digits, 32).filter(|_| ty == Ty::F128 && digits.len() == 32).map(|bits| bits.rotate_left(64));
    }
    let double = match token.strip_prefix("0x") {
        Some(digits) => hex(digits, 16)?,
        None if token.contains('.') => token.parse::<f64>().ok()?.to_bits().into(),
        None => return None,
    };
    match ty {
        Ty::F64 => Some(double),
        Ty::F32 => exactly::<Single>(double, ty),
        Ty::F16 => exactly::<Half>(double, ty),
        Ty::F80 => None,
        _ => exactly::<Quad>(double, ty),
    }
}

/// LLVM writes every float as the double with the same value.
fn exactly<F: Float>(double: u128, ty: Ty) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    let (value, mut loses_bits) = (Double::from_bits(double), false);
    if !value.is_nan() {
        let converted: F = value.convert(&mut loses_bits).value;
        return (!loses_bits).then(|| converted.to_bits());
    }
    // Converting would make a signalling NaN quiet.
    let (payload, dropped) = (double << 76, fraction_bits(ty));
    let sign = double >> 63 << (ty.bits() - 1);
    (payload << dropped == 0).then(|| sign | F::INFINITY.to_bits() | payload >> (128 - dropped))
}
