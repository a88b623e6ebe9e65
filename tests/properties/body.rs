//! A quick way to write one function as MIR text.

use std::fmt;

use fastrand::Rng;
use tinsel::Ty;

pub const POINTER: Ty = Ty::pointer(0, 32);

/// A value of the function.
#[derive(Clone, Copy)]
pub struct Value {
    number: usize,
    pub ty: Ty,
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "%{}", self.number)
    }
}

pub struct Body {
    pub rng: Rng,
    /// What stands before the function.
    pub prelude: String,
    /// The options that choose the machine, if not any will do.
    pub machine: Option<&'static str>,
    params: Vec<String>,
    results: Vec<Value>,
    lines: Vec<String>,
    count: usize,
}

pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Body {
    pub fn new(seed: u64) -> Body {
        let (prelude, params, results, lines) = Default::default();
        Body { rng: Rng::with_seed(seed), prelude, machine: None, params, results, lines, count: 0 }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split_whitespace().collect::<Vec<_>>())
    }

    /// An integer type of at most `most` bits, odd half of the time.
    pub fn integer(&mut self, most: u32) -> Ty {
        let odd = self.rng.u32(2..=most);
        let bits = self.pick(&[1, 8, 16, 32, 32, 64, 64, 128, 256, 24, 33, 63, 65, odd, odd, odd, odd]);
        if bits <= most { Ty::scalar(bits) } else { self.integer(most) }
    }

    pub fn float(&mut self) -> Ty {
        self.pick(&[Ty::F16, Ty::F32, Ty::F32, Ty::F64, Ty::F64])
    }

    pub fn lane(&mut self) -> Ty {
        let choices = [Ty::S8, Ty::S16, Ty::S32, self.integer(64), self.integer(64), self.float()];
        self.pick(&choices)
    }

    pub fn vector_of(&mut self, lane: Ty) -> Ty {
        Ty::vector(self.pick(&[2, 3, 4, 5, (128 / lane.bits()).clamp(2, 16)]), lane)
    }

    pub fn any_type(&mut self) -> Ty {
        let lane = self.lane();
        let choices = [self.integer(160), self.integer(64), self.float(), POINTER, self.vector_of(lane)];
        self.pick(&choices)
    }

    /// A value that a later line defines.
    pub fn fresh(&mut self, ty: Ty) -> Value {
        self.count += 1;
        Value { number: self.count, ty }
    }

    pub fn param(&mut self, ty: Ty) -> Value {
        self.param_with(ty, "")
    }

    pub fn param_with(&mut self, ty: Ty, attributes: &str) -> Value {
        let value = self.fresh(ty);
        self.params.push(format!("{value}: {ty} {attributes}").trim_end().into());
        value
    }

    pub fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn define(&mut self, ty: Ty, instruction: impl fmt::Display) -> Value {
        let value = self.fresh(ty);
        self.line(format!("{value}:_({ty}) = {instruction}"));
        value
    }

    /// An integer that is cut to the type, in each of its lanes.
    pub fn constant(&mut self, ty: Ty, number: i64) -> Value {
        let lane =
            self.define(ty.element(), format!("G_CONSTANT {}", tinsel::mir::sign_extend(number, ty.element_bits())));
        if ty.is_vector() {
            self.define(ty, format!("G_BUILD_VECTOR {}", list(vec![lane; ty.lanes() as usize])))
        } else {
            lane
        }
    }

    /// A number that rules are likely to treat specially.
    pub fn number(&mut self, ty: Ty) -> i64 {
        let bit = 1i64 << self.rng.u32(..ty.element_bits().min(64));
        let choices = [
            0,
            1,
            -1,
            bit,
            bit.wrapping_sub(1),
            bit.wrapping_neg(),
            self.rng.i64(2..20),
            self.rng.i64(-300..300),
            self.rng.i64(..),
        ];
        self.pick(&choices)
    }

    /// A parameter, or now and then a constant.
    pub fn operand(&mut self, ty: Ty) -> Value {
        if !ty.element().is_scalar() || self.rng.u8(..3) != 0 {
            return self.param(ty);
        }
        let number = self.number(ty);
        self.constant(ty, number)
    }

    pub fn offset(&mut self, pointer: Value, bytes: u32) -> Value {
        if bytes == 0 { pointer } else { self.define(POINTER, format!("G_PTR_ADD {pointer}, {bytes}")) }
    }

    pub fn give(&mut self, value: Value) {
        self.results.push(value);
    }

    pub fn finish(self) -> String {
        let types = list(self.results.iter().map(|result| result.ty));
        let results = if types.is_empty() { types } else { format!(" -> ({types})") };
        let (params, lines) = (self.params.join(", "), self.lines.join("\n  "));
        format!("{}function @f({params}){results} {{\n  {lines}\n  G_RETURN {}\n}}\n", self.prelude, list(self.results))
    }
}
