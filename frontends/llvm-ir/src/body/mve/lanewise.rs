//! The intrinsics that work on each lane by itself.

use tinsel_ir::mir::{Ty, Value};
use tinsel_ir::{Result, op};

use super::{Body, Unsigned};
use crate::fault;

impl Body<'_> {
    pub(super) fn lanewise(&mut self, name: &str, ty: Ty, values: &[Value]) -> Result<Option<Value>> {
        let is_float = ty.element().is_float();
        let either = |integer, float| if is_float { float } else { integer };
        let value = match (name, values) {
            ("add", &[a, b]) => self.builder.binary(either(op::G_ADD, op::G_FADD), a, b)?,
            ("sub", &[a, b]) => self.builder.binary(either(op::G_SUB, op::G_FSUB), a, b)?,
            ("mul", &[a, b]) => self.builder.binary(either(op::G_MUL, op::G_FMUL), a, b)?,
            ("and" | "orr" | "eor" | "bic" | "orn", &[a, b]) => {
                let [a, b] = [a, b].map(|x| self.builder.reinterpret(ty.to_integer(), x));
                let b = if matches!(name, "bic" | "orn") { self.builder.binary_imm(op::G_XOR, b?, -1) } else { b };
                let opcode = match name {
                    "and" | "bic" => op::G_AND,
                    "eor" => op::G_XOR,
                    _ => op::G_OR,
                };
                let bits = self.builder.binary(opcode, a?, b?)?;
                self.builder.reinterpret(ty, bits)?
            }
            ("mvn", &[a]) => self.builder.binary_imm(op::G_XOR, a, -1)?,
            ("abs", &[a]) => self.builder.compute(either(op::G_ABS, op::G_FABS), ty, &[a])?,
            ("neg", &[a]) if is_float => self.builder.compute(op::G_FNEG, ty, &[a])?,
            ("neg", &[a]) => self.builder.constant(ty, 0).and_then(|zeros| self.builder.binary(op::G_SUB, zeros, a))?,
            ("fma", &[a, b, c]) => self.builder.compute(op::G_FMA, ty, &[a, b, c])?,
            ("vmla.n", &[sum, a, word]) => {
                let product = self.spread(ty, word).and_then(|factor| self.builder.binary(op::G_MUL, a, factor))?;
                self.builder.binary(op::G_ADD, sum, product)?
            }
            ("min" | "max" | "qadd" | "qsub", &[a, b, unsigned]) => {
                let unsigned = Unsigned(self.flag(unsigned)?);
                let opcode = match name {
                    "min" => either(unsigned.choose(op::G_SMIN, op::G_UMIN), op::G_FMINNUM),
                    "max" => either(unsigned.choose(op::G_SMAX, op::G_UMAX), op::G_FMAXNUM),
                    "qadd" => unsigned.choose(op::G_SADDSAT, op::G_UADDSAT),
                    _ => unsigned.choose(op::G_SSUBSAT, op::G_USUBSAT),
                };
                self.builder.binary(opcode, a, b)?
            }
            ("vabd" | "abd", &[a, b, _]) if is_float => {
                let difference = self.builder.binary(op::G_FSUB, a, b)?;
                self.builder.compute(op::G_FABS, ty, &[difference])?
            }
            ("shl.imm", &[a, by]) => self.builder.binary_imm(op::G_SHL, a, self.immediate(by)?)?,
            ("shr.imm" | "vrshr.imm", &[a, by, unsigned]) => {
                self.shift_right(a, self.immediate(by)?, Unsigned(self.flag(unsigned)?), name == "vrshr.imm")?
            }
            ("vmull" | "mull.int", &[a, b, unsigned, top]) => {
                let (unsigned, first) = (Unsigned(self.flag(unsigned)?), i64::from(self.flag(top)?));
                let [a, b] = [a, b].map(|x| {
                    let half = self.shuffled(x, x, (0..ty.lanes().into()).map(|lane: i64| first + 2 * lane))?;
                    self.builder.convert(unsigned.extension(), ty, half)
                });
                self.builder.binary(op::G_MUL, a?, b?)?
            }
            ("vqmovn", &[old, x, to_unsigned, unsigned, top]) => {
                let x = self.saturate_to(x, ty.element_bits(), [self.flag(unsigned)?, self.flag(to_unsigned)?])?;
                self.put_in_halves(old, x, self.flag(top)?)?
            }
            ("vshrn", &[old, x, by, saturates, rounds, to_unsigned, unsigned, top]) => {
                let signs = [self.flag(unsigned)?, self.flag(to_unsigned)?];
                let x = self.shift_right(x, self.immediate(by)?, Unsigned(signs[0]), self.flag(rounds)?)?;
                let x = if self.flag(saturates)? { self.saturate_to(x, ty.element_bits(), signs)? } else { x };
                self.put_in_halves(old, x, self.flag(top)?)?
            }
            (_, &[a, b]) => return self.exact(name.trim_start_matches('v'), [a, b], Unsigned(false)),
            (_, &[a, b, unsigned]) if self.ty(unsigned) == Ty::S32 => {
                return self.exact(name.trim_start_matches('v'), [a, b], Unsigned(self.flag(unsigned)?));
            }
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    /// Arithmetic in lanes of twice the width.
    pub(super) fn exact(&mut self, name: &str, [a, b]: [Value; 2], unsigned: Unsigned) -> Result<Option<Value>> {
        let (ty, bits) = (self.ty(a), self.ty(a).element_bits());
        if !matches!(bits, 8 | 16 | 32) {
            return Ok(None);
        }
        let (opcode, rounds, shift) = match name {
            "abd" => (op::G_SUB, false, 0),
            "hadd" | "rhadd" => (op::G_ADD, name == "rhadd", 1),
            "hsub" => (op::G_SUB, false, 1),
            "mulh" | "rmulh" => (op::G_MUL, name == "rmulh", bits),
            "qdmulh" | "qrdmulh" => (op::G_MUL, name == "qrdmulh", bits - 1),
            _ => return Ok(None),
        };
        let (a, b) = (self.extended(a, 2 * bits, unsigned)?, self.extended(b, 2 * bits, unsigned)?);
        let mut wide = self.builder.binary(opcode, a, b)?;
        if rounds {
            wide = self.builder.binary_imm(op::G_ADD, wide, 1 << (shift - 1))?;
        }
        wide = match shift {
            0 => self.builder.compute(op::G_ABS, self.ty(wide), &[wide])?,
            _ => self.builder.binary_imm(op::G_ASHR, wide, shift.into())?,
        };
        if name.starts_with('q') {
            wide = self.saturate_to(wide, bits, [false; 2])?;
        }
        self.builder.convert(op::G_TRUNC, ty, wide).map(Some)
    }

    /// The amount may be as large as the lanes are wide.
    fn shift_right(&mut self, x: Value, by: i64, unsigned: Unsigned, rounds: bool) -> Result<Value> {
        let (opcode, bits) = (unsigned.choose(op::G_ASHR, op::G_LSHR), self.ty(x).element_bits().into());
        if !(1..=bits).contains(&by) {
            return Err(fault(self.start, format!("the shift must be from 1 to {bits}")));
        }
        if !rounds && by < bits {
            return self.builder.binary_imm(opcode, x, by);
        }
        let nearly = self.builder.binary_imm(opcode, x, by - 1)?;
        let shifted = self.builder.binary_imm(opcode, nearly, 1)?;
        if rounds { self.builder.binary(op::G_SUB, nearly, shifted) } else { Ok(shifted) }
    }

    /// Clamps lanes to what `bits` can hold, given whether they are unsigned before and after.
    fn saturate_to(&mut self, x: Value, bits: u32, [is_unsigned, to_unsigned]: [bool; 2]) -> Result<Value> {
        let beyond = 1i64 << (bits.min(32) - u32::from(!to_unsigned));
        if is_unsigned {
            return self.builder.binary_imm(op::G_UMIN, x, beyond - 1);
        }
        let above = self.builder.binary_imm(op::G_SMAX, x, if to_unsigned { 0 } else { -beyond })?;
        self.builder.binary_imm(op::G_SMIN, above, beyond - 1)
    }

    /// Puts the low halves of `wide` in the even or the odd lanes of `old`.
    fn put_in_halves(&mut self, old: Value, wide: Value, is_top: bool) -> Result<Value> {
        let (ty, half) = (self.ty(old), i64::from(self.ty(old).element_bits().min(32)));
        let (low, old) = ((1 << half) - 1, self.builder.reinterpret(self.ty(wide), old)?);
        let kept = self.builder.binary_imm(op::G_AND, old, if is_top { low } else { !low })?;
        let new = match is_top {
            true => self.builder.binary_imm(op::G_SHL, wide, half)?,
            false => self.builder.binary_imm(op::G_AND, wide, low)?,
        };
        let both = self.builder.binary(op::G_OR, kept, new)?;
        self.builder.reinterpret(ty, both)
    }
}
