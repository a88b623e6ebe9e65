//! Integer intrinsics that have no opcode: they become simpler instructions.

use tinsel_ir::mir::{Ty, Value};
use tinsel_ir::{IntPred, Result, op};

use super::Body;
use crate::{fault, unsupported};

/// One of `llvm.[su]{mul,div}.fix[.sat]`.
#[derive(Clone, Copy)]
pub struct FixedPoint {
    is_signed: bool,
    divides: bool,
    saturates: bool,
}

impl FixedPoint {
    pub fn named(name: &str) -> Option<FixedPoint> {
        let (operation, suffix) = name.split_once(".fix")?;
        (matches!(operation, "smul" | "umul" | "sdiv" | "udiv") && matches!(suffix, "" | ".sat")).then(|| FixedPoint {
            is_signed: operation.starts_with('s'),
            divides: operation.ends_with("div"),
            saturates: !suffix.is_empty(),
        })
    }
}

impl Body<'_> {
    /// The largest value of an integer type.
    pub fn largest(&mut self, ty: Ty, is_signed: bool) -> Result<Value> {
        let magnitude = ty.element_bits() - u32::from(is_signed);
        if magnitude < 64 {
            return self.builder.constant(ty, !(-1 << magnitude));
        }
        let ones = self.builder.constant(ty, -1)?;
        if is_signed { self.builder.binary_imm(op::G_LSHR, ones, 1) } else { Ok(ones) }
    }

    /// `llvm.scmp` and `llvm.ucmp`.
    pub fn three_way(&mut self, ty: Ty, a: Value, b: Value, is_signed: bool) -> Result<Value> {
        let predicate = if is_signed { IntPred::Slt } else { IntPred::Ult };
        let [less, greater] = [self.builder.compare(predicate, a, b)?, self.builder.compare(predicate, b, a)?];
        let less = self.builder.convert(op::G_ZEXT, ty, less)?;
        let greater = self.builder.convert(op::G_ZEXT, ty, greater)?;
        self.builder.binary(op::G_SUB, greater, less)
    }

    pub fn saturating_shift(&mut self, x: Value, amount: Value, is_signed: bool) -> Result<Value> {
        let ty = self.ty(x);
        let (mut limit, builder) = (self.largest(ty, is_signed)?, &mut self.builder);
        let shifted = builder.binary(op::G_SHL, x, amount)?;
        let back = builder.binary(if is_signed { op::G_ASHR } else { op::G_LSHR }, shifted, amount)?;
        if is_signed {
            let sign = builder.binary_imm(op::G_ASHR, x, i64::from(ty.element_bits()) - 1)?;
            limit = builder.binary(op::G_XOR, limit, sign)?;
        }
        let fits = builder.compare(IntPred::Eq, back, x)?;
        builder.select(fits, shifted, limit)
    }

    /// Computes in a type that holds the exact result, and rounds down.
    pub fn fixed_point(&mut self, operation: FixedPoint, a: Value, b: Value, scale: i64) -> Result<Value> {
        let FixedPoint { is_signed, divides, saturates } = operation;
        let (ty, bits) = (self.ty(a), self.ty(a).element_bits());
        if !(0..=bits.into()).contains(&scale) {
            return Err(fault(self.start, format!("the scale must be from 0 to the width, {bits}")));
        }
        // The least number divided by -1 needs one more bit.
        let exact = if divides { bits + scale as u32 + u32::from(is_signed) } else { 2 * bits }.next_power_of_two();
        if exact > Ty::MAX_BITS {
            let what = format!("fixed-point arithmetic whose exact result has over {} bits", Ty::MAX_BITS);
            return Err(unsupported(self.start, what, "use a narrower type"));
        }
        let (wide, extend) = (ty.with_element(Ty::scalar(exact)), if is_signed { op::G_SEXT } else { op::G_ZEXT });
        let (a, b) = (self.builder.resize(extend, wide, a)?, self.builder.resize(extend, wide, b)?);
        let mut result = if divides {
            let scaled = self.builder.binary_imm(op::G_SHL, a, scale)?;
            if is_signed { self.floor_quotient(scaled, b)? } else { self.builder.binary(op::G_UDIV, scaled, b)? }
        } else {
            let product = self.builder.binary(op::G_MUL, a, b)?;
            self.builder.binary_imm(if is_signed { op::G_ASHR } else { op::G_LSHR }, product, scale)?
        };
        if saturates {
            let largest = self.largest(ty, is_signed)?;
            let largest = self.builder.resize(op::G_ZEXT, wide, largest)?;
            result = self.builder.binary(if is_signed { op::G_SMIN } else { op::G_UMIN }, result, largest)?;
            if is_signed {
                let least = self.builder.binary_imm(op::G_XOR, largest, -1)?;
                result = self.builder.binary(op::G_SMAX, result, least)?;
            }
        }
        self.builder.resize(extend, ty, result)
    }

    fn floor_quotient(&mut self, a: Value, b: Value) -> Result<Value> {
        let (ty, builder) = (self.ty(a), &mut self.builder);
        let quotient = builder.binary(op::G_SDIV, a, b)?;
        let (multiple, signs) = (builder.binary(op::G_MUL, quotient, b)?, builder.binary(op::G_XOR, a, b)?);
        let (is_inexact, is_negative) =
            (builder.compare(IntPred::Ne, multiple, a)?, builder.compare_imm(IntPred::Slt, signs, 0)?);
        let was_rounded_up = builder.binary(op::G_AND, is_inexact, is_negative)?;
        let excess = builder.convert(op::G_ZEXT, ty, was_rounded_up)?;
        builder.binary(op::G_SUB, quotient, excess)
    }
}
