//! Float intrinsics that have no opcode: they become simpler instructions, or calls to the C library.

use tinsel_ir::builder::{Callee, Memory};
use tinsel_ir::mir::{Align, Signature, Ty, Value};
use tinsel_ir::tables::Action;
use tinsel_ir::{FloatPred, IntPred, Result, op};

use super::{Body, Leaves};
use crate::fault;
use crate::literal::{fraction_bits, words_of};

/// A library function's names for `float`, `double`, `long double` and `_Float128`.
pub type Names = [&'static str; 4];

/// The C library's function for an intrinsic.
pub fn library_function(intrinsic: &str) -> Option<Names> {
    macro_rules! functions {
        ($($name:literal)*) => {
            match intrinsic {
                $($name => Some([concat!($name, "f"), $name, concat!($name, "l"), concat!($name, "f128")]),)*
                "powi" => Some(["__powisf2", "__powidf2", "__powitf2", "__powitf2"]),
                _ => None,
            }
        };
    }
    functions!(
        "sin" "cos" "tan" "asin" "acos" "atan" "atan2" "sinh" "cosh" "tanh" "exp" "exp2" "exp10" "log" "log2" "log10"
        "pow" "ldexp" "frexp" "modf" "lround" "llround" "lrint" "llrint"
    )
}

/// The type that the library takes or gives in the place of another.
fn in_c(ty: Ty) -> Ty {
    match ty {
        Ty::F16 => Ty::F32,
        _ if ty.is_scalar() => Ty::S32,
        _ => ty,
    }
}

/// The least float with an exponent field that is not zero. The x87's format shows its leading bit.
fn with_exponent(ty: Ty, field: u128) -> u128 {
    (if ty.element_bits() == 80 { field << 1 | 1 } else { field }) << fraction_bits(ty)
}

impl Body<'_> {
    /// Calls a library function on each lane. A second result comes back through a pointer, as with `frexp`.
    pub fn library_call(&mut self, mut names: Names, results: &[Ty], arguments: &[Value]) -> Result<Leaves> {
        let float = arguments.first().map(|&first| self.ty(first)).filter(|ty| ty.element().is_float());
        let fits = |float: &Ty| matches!(results.len(), 1 | 2) && results.iter().all(|ty| ty.lanes() == float.lanes());
        let Some(float) = float.filter(fits) else {
            return Err(fault(self.start, format!("these are not the arguments and results of `{}`", names[1])));
        };
        // `long` is as wide as a pointer.
        let (long, wanted) = (self.pointer.to_integer(), results[0].element());
        if wanted.bits() > long.bits() && matches!(names[1], "lround" | "lrint") {
            names = library_function(&format!("l{}", names[1])).unwrap_or(names);
        }
        let returned = match names[1] {
            "lround" | "lrint" => long,
            "llround" | "llrint" => Ty::S64,
            _ => in_c(wanted),
        };
        let name = match float.element_bits() {
            ..=32 => names[0],
            64 => names[1],
            80 if names[1] == "__powidf2" => "__powixf2",
            80 => names[2],
            _ => names[2 + usize::from(self.has_own_names_for_quads())],
        };
        let second = results.get(1).map(|&ty| in_c(ty.element()));
        let slot =
            second.map(|ty| self.builder.slot(ty.bytes().into(), Align::of(ty.bytes().into()), false)).transpose()?;
        self.map_lanes(float.lanes(), results, arguments, |body, lanes| {
            let mut passed = Leaves::new();
            for &x in lanes {
                passed.push(match body.ty(x) {
                    Ty::F16 => body.builder.convert(op::G_FPEXT, Ty::F32, x)?,
                    ty if ty.is_scalar() => body.exponent(x, names[1] == "ldexp")?,
                    _ => x,
                });
            }
            let address = slot.map(|slot| body.builder.slot_address(body.pointer, slot)).transpose()?;
            passed.extend(address);
            let signature = Signature::new(passed.iter().map(|&x| body.ty(x)), [returned]);
            let mut given = Leaves::from_slice(&body.builder.call(Callee::Library(name), signature, &passed)?);
            if let Some((ty, address)) = second.zip(address) {
                given.push(body.builder.load(ty, address, Memory::natural(ty))?);
            }
            let narrow = |(x, ty): (Value, &Ty)| match ty.element() {
                Ty::F16 => body.builder.convert(op::G_FPTRUNC, Ty::F16, x),
                ty => body.builder.resize(op::G_SEXT, ty, x),
            };
            given.into_iter().zip(results).map(narrow).collect()
        })
    }

    /// Whether `fp128` is not the target's `long double`, as the name that its rules give the square root shows.
    fn has_own_names_for_quads(&self) -> bool {
        self.source.rules.rules.iter().any(|rule| matches!(rule.action, Some(Action::Libcall { name: "sqrtf128", .. })))
    }

    /// An exponent as an `int`. Any that is too large for one scales a float out of range, as the largest `int` does.
    fn exponent(&mut self, mut x: Value, is_scale: bool) -> Result<Value> {
        if self.ty(x).bits() > 32 {
            if !is_scale {
                return Err(fault(self.start, "an exponent has at most 32 bits"));
            }
            x = self.builder.binary_imm(op::G_SMIN, x, i32::MAX.into())?;
            x = self.builder.binary_imm(op::G_SMAX, x, i32::MIN.into())?;
        }
        self.builder.resize(op::G_SEXT, Ty::S32, x)
    }

    fn bits(&mut self, ty: Ty, bits: u128) -> Result<Value> {
        self.builder.constant_bits(ty, &words_of(bits))
    }

    /// 2 to the power `exponent`, or infinity if that is too large.
    pub fn power_of_two(&mut self, ty: Ty, exponent: u32, is_negative: bool) -> Result<Value> {
        let infinite = (1u128 << Ty::exponent_bits(ty.element_bits())) - 1;
        let magnitude = with_exponent(ty, (infinite / 2 + u128::from(exponent)).min(infinite));
        self.bits(ty, u128::from(is_negative) << (ty.element_bits() - 1) | magnitude)
    }

    /// `llvm.is.fpclass`. As unsigned numbers, the floats of each class and sign are one range.
    pub fn is_in_classes(&mut self, x: Value, mask: i64) -> Result<Value> {
        let ty = self.ty(x).to_integer();
        let (sign, unit) = (1u128 << (ty.element_bits() - 1), 1u128 << fraction_bits(ty));
        let infinity = sign - unit;
        // Zero, subnormal, normal, infinite, signalling and quiet: where each starts, and its bit in the mask.
        let starts = [0, 1, with_exponent(ty, 1), infinity, infinity + 1, infinity + unit / 2, sign];
        let [positive, negative] =
            [[6, 7, 8, 9, 0, 1], [5, 4, 3, 2, 0, 1]].map(|bits| bits.map(|bit| mask >> bit & 1 != 0));
        let bits = self.builder.reinterpret(ty, x)?;
        let rest = self.bits(ty, sign - 1)?;
        let magnitude = self.builder.binary(op::G_AND, bits, rest)?;
        let mut result = None;
        for (signs, value, base) in
            [((true, true), magnitude, 0), ((true, false), bits, 0), ((false, true), bits, sign)]
        {
            let classes: Vec<usize> = (0..6).filter(|&class| (positive[class], negative[class]) == signs).collect();
            for run in classes.chunk_by(|a, b| a + 1 == *b) {
                let (low, high) = (starts[run[0]], starts[run[0] + run.len()]);
                let (low, length) = (self.bits(ty, base + low)?, self.bits(ty, high - low)?);
                let distance = self.builder.binary(op::G_SUB, value, low)?;
                let inside = self.builder.compare(IntPred::Ult, distance, length)?;
                result = Some(result.map_or(Ok(inside), |other| self.builder.binary(op::G_OR, other, inside))?);
            }
        }
        result.map_or_else(|| self.builder.constant(ty.with_element(Ty::S1), 0), Ok)
    }

    /// `llvm.fptosi.sat` and `llvm.fptoui.sat`.
    pub fn saturate(&mut self, ty: Ty, x: Value, is_signed: bool) -> Result<Value> {
        let (float, magnitude) = (self.ty(x), ty.element_bits() - u32::from(is_signed));
        let mut result = self.builder.convert(if is_signed { op::G_FPTOSI } else { op::G_FPTOUI }, ty, x)?;
        let (zero, ones) = (self.builder.constant(ty, 0)?, self.builder.constant(ty, -1)?);
        let largest = self.largest(ty, is_signed)?;
        let smallest = self.builder.binary(op::G_XOR, largest, ones)?;
        let above = self.power_of_two(float, magnitude, false)?;
        let below = if is_signed { self.power_of_two(float, magnitude, true)? } else { self.bits(float, 0)? };
        for (predicate, bound, limit) in
            [(FloatPred::Oge, above, largest), (FloatPred::Ole, below, smallest), (FloatPred::Uno, x, zero)]
        {
            let is_outside = self.builder.compare_floats(predicate, x, bound)?;
            result = self.builder.select(is_outside, limit, result)?;
        }
        Ok(result)
    }

    /// `llvm.minimumnum` and `llvm.maximumnum`: a number wins over a NaN, and -0 is less than +0.
    pub fn extreme_number(&mut self, a: Value, b: Value, is_maximum: bool) -> Result<Value> {
        let mut unless_nan = |x, otherwise| {
            let is_nan = self.builder.compare_floats(FloatPred::Uno, x, x)?;
            self.builder.select(is_nan, otherwise, x)
        };
        let (a, b) = (unless_nan(a, b)?, unless_nan(b, a)?);
        self.extreme(a, b, is_maximum)
    }

    /// `llvm.minimum` and `llvm.maximum`: a NaN wins, and -0 is less than +0.
    pub fn extreme(&mut self, a: Value, b: Value, is_maximum: bool) -> Result<Value> {
        let (ty, builder) = (self.ty(a), &mut self.builder);
        let takes_a = builder.compare_floats(if is_maximum { FloatPred::Ogt } else { FloatPred::Olt }, a, b)?;
        let unequal = builder.select(takes_a, a, b)?;
        let bits = [builder.reinterpret(ty.to_integer(), a)?, builder.reinterpret(ty.to_integer(), b)?];
        let equal = builder.binary(if is_maximum { op::G_AND } else { op::G_OR }, bits[0], bits[1])?;
        let (equal, nan) = (builder.reinterpret(ty, equal)?, builder.binary(op::G_FADD, a, b)?);
        let are_equal = builder.compare_floats(FloatPred::Oeq, a, b)?;
        let ordered = builder.select(are_equal, equal, unequal)?;
        let are_unordered = builder.compare_floats(FloatPred::Uno, a, b)?;
        builder.select(are_unordered, nan, ordered)
    }
}
