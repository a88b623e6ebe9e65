//! The reductions across lanes that no rule has taken.

use tinsel_ir::mir::{Cursor, Extension, Inst, Opcode, Ty, Value};
use tinsel_ir::op;
use tinsel_patterns::arm::op as arm;

use super::forms::Forms;
use super::lanes::get_lane;
use super::{is_mask, piece_type, size_code};

const SIGNED_MAXIMUM: [Opcode; 3] = [arm::G_ARM_VMAXVS_8, arm::G_ARM_VMAXVS_16, arm::G_ARM_VMAXVS_32];
const SIGNED_MINIMUM: [Opcode; 3] = [arm::G_ARM_VMINVS_8, arm::G_ARM_VMINVS_16, arm::G_ARM_VMINVS_32];
const UNSIGNED_MAXIMUM: [Opcode; 3] = [arm::G_ARM_VMAXVU_8, arm::G_ARM_VMAXVU_16, arm::G_ARM_VMAXVU_32];
const UNSIGNED_MINIMUM: [Opcode; 3] = [arm::G_ARM_VMINVU_8, arm::G_ARM_VMINVU_16, arm::G_ARM_VMINVU_32];

impl Forms {
    /// Replaces an instruction that makes one scalar of one vector, if there is a better way than lane by lane.
    pub fn reduce(&mut self, cursor: &mut Cursor, inst: Inst) {
        let (opcode, vector) = (cursor.function.opcode(inst), cursor.function.unary(inst).x);
        let ty = cursor.ty(cursor.function.result(inst));
        let new = match is_mask(cursor.ty(vector)) {
            true => self.mask_as_scalar(cursor, opcode, ty, vector),
            false => self.reduce_to_word(cursor, opcode, vector).map(|word| cursor.convert(op::G_TRUNC, ty, word)),
        };
        if let Some(new) = new {
            cursor.replace(inst, new);
        }
    }

    /// What lies above a lane's own bits falls off at the end.
    fn reduce_to_word(&mut self, cursor: &mut Cursor, opcode: Opcode, vector: Value) -> Option<Value> {
        use Extension::{Any, Sign, Zero};
        let width = self.common_width(cursor.function, &[vector]);
        let top = 1i64 << (width - 1);
        let (join, extension, across) = match opcode {
            op::G_VECREDUCE_ADD => (op::G_ADD, Any, Some(([arm::G_ARM_VADDVU; 3], 0))),
            op::G_VECREDUCE_SMAX => (op::G_SMAX, Sign, Some((SIGNED_MAXIMUM, top))),
            op::G_VECREDUCE_SMIN => (op::G_SMIN, Sign, Some((SIGNED_MINIMUM, top - 1))),
            op::G_VECREDUCE_UMAX => (op::G_UMAX, Zero, Some((UNSIGNED_MAXIMUM, 0))),
            op::G_VECREDUCE_UMIN => (op::G_UMIN, Zero, Some((UNSIGNED_MINIMUM, -1))),
            op::G_VECREDUCE_AND => (op::G_AND, Any, None),
            op::G_VECREDUCE_OR => (op::G_OR, Any, None),
            op::G_VECREDUCE_XOR => (op::G_XOR, Any, None),
            _ => return None,
        };
        let pieces = self.pieces(cursor, vector, width, extension);
        if let Some((opcodes, start)) = across {
            let (opcode, start) = (opcodes[size_code(width)], cursor.constant(Ty::S32, start));
            return Some(pieces.iter().fold(start, |so_far, &piece| cursor.binary(opcode, so_far, piece)));
        }
        // Logic takes the lanes of a word at once.
        let register = pieces.into_iter().reduce(|a, b| cursor.binary(join, a, b))?;
        let words = cursor.reinterpret(piece_type(Ty::S32, 32), register);
        let words = [0, 1, 2, 3].map(|lane| get_lane(cursor, words, lane, Ty::S32));
        let word = words.into_iter().reduce(|a, b| cursor.binary(join, a, b))?;
        Some([16, 8].into_iter().filter(|&half| half >= width).fold(word, |word, half| {
            let upper = cursor.binary_imm(op::G_LSHR, word, half.into());
            cursor.binary(join, word, upper)
        }))
    }
}
