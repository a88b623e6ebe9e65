//! Random types, and constants that favour the edges of their range.

use fastrand::Rng;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    Integer(u32),
    Float(u32),
}

/// With no lanes, a scalar.
#[derive(Clone, Copy, PartialEq)]
pub struct Plain {
    pub lane: Lane,
    pub lanes: Option<u32>,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Plain(Plain),
    Array(Box<Type>, usize),
    Struct { members: Vec<Type>, is_packed: bool },
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

impl Plain {
    pub const fn integer(bits: u32) -> Plain {
        Plain { lane: Lane::Integer(bits), lanes: None }
    }

    pub fn random(rng: &mut Rng) -> Plain {
        let lanes = (rng.u8(..3) == 0).then(|| pick(rng, &[1, 2, 2, 3, 4, 4, 4, 5, 8, 8, 16]));
        let lane = match rng.u8(..10) {
            0 | 1 => Lane::Float(pick(rng, &[16, 32, 32, 32, 64, 64])),
            2..=5 => Lane::Integer(pick(rng, &[1, 8, 8, 16, 16, 32, 32, 64])),
            _ if lanes.is_some() => Lane::Integer(pick(rng, &[8, 16, 32, 32, 4, 12, 24, 33])),
            6 | 7 => Lane::Integer(rng.u32(2..64)),
            _ => Lane::Integer(pick(rng, &[24, 40, 48, 56, 63, 65, 72, 96, 127, 128, 128, 129, 200, 256])),
        };
        let ty = Plain { lane, lanes };
        if ty.bits() > 256 { Plain::random(rng) } else { ty }
    }

    /// A type whose values the legalizer keeps in memory.
    pub fn large(rng: &mut Rng) -> Plain {
        match rng.u8(..5) {
            0 | 1 => Plain::integer(pick(rng, &[257, 320, 384, 512, 520, 601])),
            2 => Plain { lane: Lane::Integer(pick(rng, &[264, 288])), lanes: Some(2) },
            _ => Plain { lane: Lane::Integer(pick(rng, &[1, 4, 8])), lanes: Some(pick(rng, &[65, 72, 128])) },
        }
    }

    pub fn lane_bits(self) -> u32 {
        let (Lane::Integer(bits) | Lane::Float(bits)) = self.lane;
        bits
    }

    pub fn count(self) -> u32 {
        self.lanes.unwrap_or(1)
    }

    pub fn bits(self) -> u32 {
        self.lane_bits() * self.count()
    }

    pub fn is_float(self) -> bool {
        matches!(self.lane, Lane::Float(_))
    }

    pub fn scalar(self) -> Plain {
        Plain { lanes: None, ..self }
    }

    /// As many lanes of an integer.
    pub fn with_bits(self, bits: u32) -> Plain {
        Plain { lane: Lane::Integer(bits), ..self }
    }

    /// As it is written in the name of an intrinsic.
    pub fn suffix(self) -> String {
        let lanes = self.lanes.map(|lanes| format!("v{lanes}")).unwrap_or_default();
        format!("{lanes}{}{}", if self.is_float() { 'f' } else { 'i' }, self.lane_bits())
    }

    /// A constant whose lanes `lane` makes.
    pub fn constant_of(self, mut lane: impl FnMut() -> String) -> String {
        let Some(lanes) = self.lanes else { return lane() };
        let lanes: Vec<_> = (0..lanes).map(|_| format!("{} {}", self.scalar(), lane())).collect();
        format!("<{}>", lanes.join(", "))
    }

    pub fn splat(self, number: i64) -> String {
        self.constant_of(|| number.to_string())
    }

    pub fn constant(self, rng: &mut Rng) -> String {
        let (is_splat, first) = (rng.bool(), self.lane_constant(rng));
        self.constant_of(|| if is_splat { first.clone() } else { self.lane_constant(rng) })
    }

    fn lane_constant(self, rng: &mut Rng) -> String {
        let Lane::Integer(bits) = self.lane else {
            let special = pick(rng, &[0.0, -0.0, 1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
            let number =
                if rng.u8(..4) == 0 { special } else { f64::from(rng.i32(-2000..2000)) * 0.5f64.powi(rng.i32(-5..9)) };
            return format!("{:#018X}", number.to_bits());
        };
        let (bits, spare) = (bits.min(128), 128 - bits.min(128));
        let power = 1i128 << rng.u32(..bits);
        let edges =
            [0, 1, -1, power, power.wrapping_sub(1), power.wrapping_neg(), i128::MIN >> spare, i128::MAX >> spare];
        let number = match rng.u8(..3) {
            0 => pick(rng, &edges),
            1 => rng.i128(-300..300),
            _ => rng.i128(..),
        };
        (number << spare >> spare).to_string()
    }
}

impl Type {
    /// A struct or an array of these types.
    pub fn random_aggregate(rng: &mut Rng, palette: &[Plain], depth: u32) -> Type {
        let member = |rng: &mut Rng| match depth > 0 && rng.u8(..4) == 0 {
            true => Type::random_aggregate(rng, palette, depth - 1),
            false => Type::Plain(pick(rng, palette)),
        };
        match rng.u8(..3) {
            0 => Type::Array(member(rng).into(), rng.usize(1..4)),
            _ => {
                Type::Struct { members: (0..rng.u8(1..4)).map(|_| member(rng)).collect(), is_packed: rng.u8(..4) == 0 }
            }
        }
    }

    pub fn members(&self) -> Vec<Type> {
        match self {
            Type::Plain(_) => Vec::new(),
            Type::Array(element, length) => vec![(**element).clone(); *length],
            Type::Struct { members, .. } => members.clone(),
        }
    }

    fn bracketed(&self, members: Vec<String>) -> String {
        match (self, members.join(", ")) {
            (Type::Struct { is_packed: true, .. }, members) => format!("<{{ {members} }}>"),
            (Type::Struct { .. }, members) => format!("{{ {members} }}"),
            (_, members) => format!("[{members}]"),
        }
    }

    pub fn constant(&self, rng: &mut Rng) -> String {
        match self {
            Type::Plain(plain) => plain.constant(rng),
            _ => self.bracketed(self.members().iter().map(|ty| format!("{ty} {}", ty.constant(rng))).collect()),
        }
    }
}

impl fmt::Display for Plain {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.lane) {
            (Some(lanes), _) => write!(out, "<{lanes} x {}>", self.scalar()),
            (None, Lane::Integer(bits)) => write!(out, "i{bits}"),
            (None, Lane::Float(bits)) => out.write_str(["half", "float", "double"][bits as usize / 32]),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Plain(plain) => plain.fmt(out),
            Type::Array(element, length) => write!(out, "[{length} x {element}]"),
            Type::Struct { members, .. } => {
                out.write_str(&self.bracketed(members.iter().map(Type::to_string).collect()))
            }
        }
    }
}
