//! Division by a constant, as the high half of a product.

use tinsel_ir::mir::{Cursor, Extension, Opcode, Ty, Value};
use tinsel_ir::op;
use tinsel_patterns::arm::op as arm;

use super::forms::{Form, Forms, Pieces};
use super::lanes::{splat, splat_constant};
use super::natural_width;

/// An operation on a register and a number in every lane.
fn with_number(cursor: &mut Cursor, opcode: Opcode, x: Value, number: i64) -> Value {
    let word = cursor.constant(Ty::S32, number);
    let lanes = splat(cursor, cursor.ty(x), word);
    cursor.binary(opcode, x, lanes)
}

/// The factor has one bit more than a lane, which is always set and is made up for by adding `x`. `divisor` is above 1.
fn quotient(cursor: &mut Cursor, x: Value, divisor: u64, is_signed: bool) -> Value {
    let (bits, log) = (cursor.ty(x).element_bits(), divisor.next_power_of_two().ilog2());
    let factor = ((1u128 << (bits + log - u32::from(is_signed))) / u128::from(divisor) + 1) as i64;
    let [multiply, add, shift] = match is_signed {
        true => [arm::G_ARM_VMULHS, op::G_ADD, op::G_ASHR],
        false => [arm::G_ARM_VMULHU, arm::G_ARM_VHADDU, op::G_LSHR],
    };
    let high = with_number(cursor, multiply, x, factor);
    let sum = cursor.binary(add, high, x);
    let rounded_down = if log > 1 { with_number(cursor, shift, sum, (log - 1).into()) } else { sum };
    if !is_signed {
        return rounded_down;
    }
    let sign = with_number(cursor, op::G_ASHR, x, (bits - 1).into());
    cursor.binary(op::G_SUB, rounded_down, sign)
}

impl Forms {
    pub fn divide(&mut self, cursor: &mut Cursor, opcode: Opcode, ty: Ty, inputs: &[Value]) -> Option<Form> {
        let is_signed = matches!(opcode, op::G_SDIV | op::G_SREM);
        let divisor = splat_constant(cursor.function, inputs[1])?;
        let divisor = if is_signed { divisor } else { divisor & ((1 << ty.element_bits()) - 1) };
        let magnitude = Some(divisor.unsigned_abs()).filter(|&magnitude| magnitude > 1)?;
        let width = self.common_width(cursor.function, &inputs[..1]).max(natural_width(ty));
        let pieces = self.pieces(cursor, inputs[0], width, if is_signed { Extension::Sign } else { Extension::Zero });
        let piece = |x| {
            let quotient = quotient(cursor, x, magnitude, is_signed);
            match opcode {
                op::G_SREM | op::G_UREM => {
                    let less = with_number(cursor, op::G_MUL, quotient, -(magnitude as i64));
                    cursor.binary(op::G_ADD, x, less)
                }
                _ if divisor < 0 => with_number(cursor, op::G_MUL, quotient, -1),
                _ => quotient,
            }
        };
        Some(Form::Registers(Pieces { width, values: pieces.into_iter().map(piece).collect() }))
    }
}
