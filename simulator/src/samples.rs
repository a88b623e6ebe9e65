//! Seeded values that are likely to show a fault.

use fastrand::Rng;
use tinsel_ir::mir::Ty;
use tinsel_ir::tables::Bits;

use crate::Datum;
use crate::datum::convert_float;
use crate::word::{Word, layout};

/// How the numbers of one trial are drawn. Drawing all alike finds, say, several in-range shift amounts at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Mixed,
    Random,
    Edges,
    Small,
    Tiny,
    /// Around the constants that the function holds.
    Constants,
}

impl Style {
    pub const ALL: [Style; 6] =
        [Style::Mixed, Style::Random, Style::Edges, Style::Small, Style::Tiny, Style::Constants];

    fn settle(self, rng: &mut Rng) -> Style {
        if self == Style::Mixed { Style::ALL[rng.usize(1..Style::ALL.len())] } else { self }
    }
}

pub fn integer(width: u32, style: Style, constants: &[i64], rng: &mut Rng) -> u128 {
    let nudge = i128::from([0, 0, 1, -1][rng.usize(..4)]);
    let number = match style.settle(rng) {
        Style::Tiny => rng.i128(0..4),
        Style::Small => rng.i128(0..i128::from(width.max(8))) * [1, 1, 1, 4, 8, -1][rng.usize(..6)],
        Style::Constants if !constants.is_empty() => i128::from(constants[rng.usize(..constants.len())]) + nudge,
        Style::Edges | Style::Constants => {
            let bit = [width - 1, width / 2, (width / 2).saturating_sub(1), rng.u32(..width)][rng.usize(..4)];
            [0, 1i128 << (width - 1), 1 << bit, -1 << bit][rng.usize(..4)].wrapping_add(nudge)
        }
        _ if rng.bool() => rng.i128(..),
        _ => rng.i128(..) >> (128 - rng.u32(1..=width)),
    };
    number as u128 & Bits::mask(width)
}

fn float(width: u32, style: Style, rng: &mut Rng) -> u128 {
    let fraction = Ty::fraction_bits(width).expect("it is a float's width");
    let infinity = Bits::mask(width - 1) & !Bits::mask(fraction);
    let exactly = |value: f64| convert_float(Bits::new(value.to_bits().into(), 64), width).unsigned();
    let magnitude = match style.settle(rng) {
        Style::Tiny => return exactly(rng.u8(..4).into()),
        Style::Small => exactly(f64::from(rng.u8(..)) / 4.0),
        Style::Edges => {
            [0, 1, 1 << fraction, exactly(1.0), infinity - 1, infinity, infinity | 1 << (fraction - 1)][rng.usize(..7)]
        }
        // The limits of conversions to integers.
        Style::Constants => exactly(2f64.powi([7, 8, 15, 16, 23, 31, 32, 52, 63, 64][rng.usize(..10)])) - rng.u128(..2),
        _ => exactly(rng.f64() * 2f64.powi(rng.i32(-4..14) * if width > 16 { 3 } else { 1 })),
    };
    magnitude | u128::from(rng.u8(..3) == 0) << (width - 1)
}

/// An address in seeded memory, of any alignment from `align` up.
pub fn pointer(width: u32, align: u32, rng: &mut Rng) -> u128 {
    let address = if width == 16 { rng.u32(0x9000..0xe000) } else { rng.u32(0x7000_0000..0xf000_0000) };
    (address & !([1, 2, 4, 8, 16, 16, 64, 64][rng.usize(..8)].max(align) - 1)).into()
}

pub fn datum(ty: Ty, align: u32, style: Style, constants: &[i64], rng: &mut Rng) -> Datum {
    let draw = |(index, width)| match ty.element() {
        lane if lane.is_float() => Word::new(float(width, style, rng), width),
        lane if lane.is_pointer() => Word::new(pointer(width, align, rng), width),
        lane if matches!(style, Style::Small | Style::Tiny) && index % lane.bits().div_ceil(128) != 0 => {
            Word::new(0, width)
        }
        _ => Word::new(integer(width, style, constants, rng), width),
    };
    Datum { ty, words: (0..).zip(layout(ty)).map(draw).collect() }
}

/// Eight bytes of seeded memory, which may be read as any type.
pub fn memory(style: Style, rng: &mut Rng) -> u64 {
    let (width, kind) = ([8, 16, 32, 32, 32, 64][rng.usize(..6)], rng.u8(..8));
    let mut draw = || match kind {
        _ if style == Style::Random => rng.u128(..) & Bits::mask(width),
        0 if width >= 32 => float(width, style, rng),
        1 | 2 if width >= 32 => pointer(width, 8, rng),
        _ => integer(width, style, &[], rng),
    };
    (0..64).step_by(width as usize).fold(0, |all, low| all | (draw() as u64) << low)
}
