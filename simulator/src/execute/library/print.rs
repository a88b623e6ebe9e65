//! `printf` and its kin.

use tinsel_ir::mir::Ty;
use tinsel_ir::tables::Bits;

use super::Kind::{Pointer, Size};
use super::{Body, INT, Library};
use crate::fault::Run;
use crate::{Datum, Fault, Simulator};

/// The largest width or precision.
const MAX_FIELD: usize = 4096;

pub fn add_to(library: &mut Library) {
    library.acting("putchar", &[INT], &[INT], |simulator, x| {
        simulator.output.push(x[0] as u8);
        Ok(x[0] & 0xff)
    });
    library.acting("puts", &[Pointer], &[INT], |simulator, x| {
        let text = simulator.string(x[0], u64::MAX)?;
        simulator.output.extend(text.iter().chain(b"\n"));
        Ok(text.len() as u64 + 1)
    });
    let print = |simulator: &mut Simulator, _: &[u64], text: &[u8]| {
        simulator.output.extend(text);
        Ok(())
    };
    library.add("printf", &[Pointer], &[INT], Body::Formatting(print));
    let unbounded = |simulator: &mut Simulator, x: &[u64], text: &[u8]| store(simulator, x[0], u64::MAX, text);
    library.add("sprintf", &[Pointer, Pointer], &[INT], Body::Formatting(unbounded));
    let bounded = |simulator: &mut Simulator, x: &[u64], text: &[u8]| store(simulator, x[0], x[1], text);
    library.add("snprintf", &[Pointer, Size, Pointer], &[INT], Body::Formatting(bounded));
}

fn store(simulator: &mut Simulator, address: u64, room: u64, text: &[u8]) -> Run {
    let Some(most) = room.checked_sub(1) else { return Ok(()) };
    simulator.memory.store_bytes(address, &[&text[..most.min(text.len() as u64) as usize], &[0]].concat())
}

/// Why formatting stopped.
enum Stop {
    Needs(Ty),
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Fault(fault)
    }
}

struct Formatter<'f, 'a> {
    simulator: &'f mut Simulator<'a>,
    rest: &'f [u8],
    arguments: std::slice::Iter<'f, Datum>,
}

/// The text, or the type of an argument that is still missing.
pub fn format(simulator: &mut Simulator, format: u64, arguments: &[Datum]) -> Run<Result<Vec<u8>, Ty>> {
    let format = simulator.string(format, u64::MAX)?;
    let (mut formatter, mut text) = (Formatter { simulator, rest: &format, arguments: arguments.iter() }, Vec::new());
    loop {
        text.extend(formatter.take(|byte| byte != b'%'));
        let Some(rest) = formatter.rest.get(1..) else { return Ok(Ok(text)) };
        formatter.rest = rest;
        match formatter.conversion() {
            Ok(field) => text.extend(field),
            Err(Stop::Needs(ty)) => return Ok(Err(ty)),
            Err(Stop::Fault(fault)) => return Err(fault),
        }
    }
}

impl<'f> Formatter<'f, '_> {
    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> &'f [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.iter().take_while(|&&byte| wanted(byte)).count());
        taken
    }

    fn eat(&mut self, prefix: &[u8]) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    fn argument(&mut self, ty: Ty) -> Result<Bits, Stop> {
        let words = self.arguments.next().ok_or(Stop::Needs(ty))?.words.clone();
        let word = self.simulator.retype(words, ty)[0];
        // A NaN's open bits do not show.
        if !ty.is_float() || word.poison {
            self.simulator.known(&[word])?;
        }
        Ok(word.value())
    }

    fn count(&mut self) -> Result<i128, Stop> {
        if self.eat(b"*") {
            return Ok(self.argument(Ty::S32)?.signed());
        }
        let digits = self.take(|byte| byte.is_ascii_digit()).iter();
        Ok(digits.fold(0i128, |count, digit| count.saturating_mul(10).saturating_add((digit - b'0').into())))
    }

    /// The field for what follows a `%`.
    fn conversion(&mut self) -> Result<Vec<u8>, Stop> {
        let flags = self.take(|byte| b"-+ #0".contains(&byte));
        let has = |flag: u8| flags.contains(&flag);
        let width = self.count()?;
        let precision = if self.eat(b".") { usize::try_from(self.count()?.min(MAX_FIELD as i128)).ok() } else { None };
        let word = self.simulator.image.pointer.to_integer();
        let (passed, bits) = match self.take(|byte| b"hljzt".contains(&byte)) {
            b"hh" => (Ty::S32, 8),
            b"h" => (Ty::S32, 16),
            b"" => (Ty::S32, 32),
            b"ll" | b"j" => (Ty::S64, 64),
            _ => (word, word.bits()),
        };
        let letter = self.rest.split_off_first().map_or('\0', |&letter| char::from(letter));
        let sign = |is_negative| {
            [(is_negative, "-"), (has(b'+'), "+"), (has(b' '), " ")]
                .into_iter()
                .find(|sign| sign.0)
                .map_or("", |sign| sign.1)
        };
        let (prefix, body, pads_with_zeros): (&str, Vec<u8>, bool) = match letter.to_ascii_lowercase() {
            '%' => return Ok(b"%".into()),
            'c' => ("", vec![self.argument(Ty::S32)?.unsigned() as u8], false),
            's' => {
                let address = self.argument(word)?.unsigned() as u64;
                ("", self.simulator.string(address, precision.map_or(u64::MAX, |most| most as u64))?, false)
            }
            'p' => ("0x", format!("{:x}", self.argument(word)?.unsigned()).into(), false),
            kind @ ('d' | 'i' | 'u' | 'x' | 'o') => {
                let value = self.argument(passed)?.resize(bits);
                let (prefix, digits) = match kind {
                    'x' => (if has(b'#') && value.is_true() { "0x" } else { "" }, format!("{:x}", value.unsigned())),
                    'o' => ("", format!("{}{:o}", if has(b'#') { "0" } else { "" }, value.unsigned())),
                    'u' => ("", value.unsigned().to_string()),
                    _ => (sign(value.signed() < 0), value.signed().unsigned_abs().to_string()),
                };
                let digits = if value.is_true() { digits } else { String::new() };
                (prefix, format!("{digits:0>0$}", precision.unwrap_or(1)).into(), precision.is_none())
            }
            kind @ ('f' | 'e' | 'g') => {
                let value = f64::from_bits(self.argument(Ty::F64)?.unsigned() as u64);
                let digits = float(value.abs(), kind, precision.unwrap_or(6), has(b'#'));
                (sign(value.is_sign_negative() && !value.is_nan()), digits.into(), value.is_finite())
            }
            _ => {
                return Err(Fault::unsupported(format!("the simulator's `printf` has no conversion {letter:?}")).into());
            }
        };
        let padding = (width.unsigned_abs().min(MAX_FIELD as u128) as usize).saturating_sub(prefix.len() + body.len());
        let (prefix, spaces, zeros) = (prefix.as_bytes(), &vec![b' '; padding][..], &vec![b'0'; padding][..]);
        let field = match () {
            () if has(b'-') || width < 0 => [prefix, &body, spaces].concat(),
            () if has(b'0') && pads_with_zeros => [prefix, zeros, &body].concat(),
            () => [spaces, prefix, &body].concat(),
        };
        Ok(if letter.is_ascii_uppercase() { field.to_ascii_uppercase() } else { field })
    }
}

fn float(magnitude: f64, kind: char, precision: usize, keeps_zeros: bool) -> String {
    if !magnitude.is_finite() {
        return magnitude.to_string().to_ascii_lowercase();
    }
    let decimals = if kind == 'g' { precision.max(1) - 1 } else { precision };
    let scientific = format!("{magnitude:.decimals$e}");
    let (mantissa, exponent) = scientific.split_once('e').expect("it is in scientific form");
    let exponent: i64 = exponent.parse().expect("an exponent is a number");
    let (mut digits, suffix) = match kind {
        'f' => (format!("{magnitude:.precision$}"), String::new()),
        'g' if (-4..=decimals as i64).contains(&exponent) => {
            (format!("{magnitude:.0$}", (decimals as i64 - exponent) as usize), String::new())
        }
        _ => (mantissa.to_owned(), format!("e{exponent:+03}")),
    };
    if keeps_zeros && !digits.contains('.') {
        digits.push('.');
    } else if kind == 'g' && !keeps_zeros && digits.contains('.') {
        digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
    }
    digits + &suffix
}
