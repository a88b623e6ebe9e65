//! Float intrinsics that have no opcode: they become simpler instructions, or calls to the C library.

use tinsel_selector::builder::{Callee, Memory};
use tinsel_selector::mir::{Align, Signature, Ty, Value};
use tinsel_selector::{FloatPred, IntPred, Result, op};

use super::{Body, Leaves};
use crate::fault;
use crate::literal::{fraction_bits, words_of};

/// A library function's names for `float`, `double` and `fp128`.
pub type Names = [&'static str; 3];

/// The C library's function for an intrinsic.
pub fn library_function(intrinsic: &str) -> Option<Names> {
    macro_rules! functions {
        ($($name:literal)*) => {
            match intrinsic {
                $($name => Some([concat!($name, "f"), $name, concat!($name, "l")]),)*
                "powi" => Some(["__powisf2", "__powidf2", "__powitf2"]),
                _ => None,
            }
        };
    }
    functions!(
        "sin" "cos" "tan" "asin" "acos" "atan" "atan2" "sinh" "cosh" "tanh" "exp" "exp2" "exp10" "log" "log2" "log10"
        "pow" "ldexp" "frexp" "modf" "lround" "llround" "lrint" "llrint"
    )
}

impl Body<'_> {
    /// Calls a library function on each lane. A second result comes back through a pointer, as with `frexp`.
    pub fn library_call(&mut self, names: Names, results: &[Ty], arguments: &[Value]) -> Result<Leaves> {
        let float = arguments.first().map(|&first| self.ty(first)).filter(|ty| ty.element().is_float());
        let Some(float) = float.filter(|_| matches!(results.len(), 1 | 2)) else {
            return Err(fault(self.start, format!("these are not the arguments and results of `{}`", names[1])));
        };
        let name = names[float.element_bits().ilog2().saturating_sub(5) as usize];
        let widened = |ty: Ty| if ty.element() == Ty::F16 { Ty::F32 } else { ty.element() };
        // `long` is as wide as a pointer.
        let returned = match names[1] {
            "lround" | "lrint" => self.pointer.to_integer(),
            "llround" | "llrint" => Ty::S64,
            _ => widened(results[0]),
        };
        let second = results.get(1).map(|&ty| widened(ty));
        let slot =
            second.map(|ty| self.builder.slot(ty.bytes().into(), Align::of(ty.bytes().into()), false)).transpose()?;
        let mut lanes = [Leaves::new(), Leaves::new()];
        for lane in 0..float.lanes() {
            let mut passed = Leaves::new();
            for &argument in arguments {
                let x = self.builder.lane(argument, lane.min(self.ty(argument).lanes() - 1))?;
                passed.push(match self.ty(x) {
                    Ty::F16 => self.builder.convert(op::G_FPEXT, Ty::F32, x)?,
                    ty if ty.is_scalar() && ty.bits() < 32 => self.builder.convert(op::G_SEXT, Ty::S32, x)?,
                    ty if ty.is_scalar() && ty != Ty::S32 => return Err(fault(self.start, "an exponent has 32 bits")),
                    _ => x,
                });
            }
            let address = slot.map(|slot| self.builder.slot_address(self.pointer, slot)).transpose()?;
            passed.extend(address);
            let signature = Signature::new(passed.iter().map(|&x| self.ty(x)), [returned]);
            lanes[0].push(self.builder.call(Callee::Library(name), signature, &passed)?[0]);
            if let Some((ty, address)) = second.zip(address) {
                lanes[1].push(self.builder.load(ty, address, Memory::natural(ty))?);
            }
        }
        let mut values = Leaves::new();
        for (&ty, lanes) in results.iter().zip(&lanes) {
            let wide = self.builder.vector(lanes)?;
            values.push(match ty.element() {
                Ty::F16 => self.builder.convert(op::G_FPTRUNC, ty, wide)?,
                _ => self.builder.resize(op::G_SEXT, ty, wide)?,
            });
        }
        Ok(values)
    }

    fn bits(&mut self, ty: Ty, bits: u128) -> Result<Value> {
        self.builder.constant_bits(ty, &words_of(bits))
    }

    /// 2 to the power `exponent`, or infinity if that is too large.
    pub fn power_of_two(&mut self, ty: Ty, exponent: u32, is_negative: bool) -> Result<Value> {
        let (sign, fraction) = (ty.element_bits() - 1, fraction_bits(ty));
        let infinite = (1u128 << (sign - fraction)) - 1;
        self.bits(ty, u128::from(is_negative) << sign | (infinite / 2 + u128::from(exponent)).min(infinite) << fraction)
    }

    /// `llvm.is.fpclass`. As unsigned numbers, the floats of each class and sign are one range.
    pub fn is_in_classes(&mut self, x: Value, mask: i64) -> Result<Value> {
        let ty = self.ty(x).to_integer();
        let (sign, normal) = (1u128 << (ty.element_bits() - 1), 1u128 << fraction_bits(ty));
        let infinity = sign - normal;
        // Zero, subnormal, normal, infinite, signalling and quiet: where each starts, and its bit in the mask.
        let starts = [0, 1, normal, infinity, infinity + 1, infinity + normal / 2, sign];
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
        let largest =
            if magnitude == 0 { zero } else { self.builder.binary_imm(op::G_LSHR, ones, is_signed.into())? };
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
