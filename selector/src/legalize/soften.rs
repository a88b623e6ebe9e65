//! Does to integers what an instruction does to floats, where it only moves their bits.

use smallvec::SmallVec;
use tinsel_ir::mir::{Cursor, Inst, Operand, sign_extend};
use tinsel_ir::op::{self, view};

pub(super) fn rewrite(cursor: &mut Cursor, inst: Inst) {
    let (mut opcode, results) = (cursor.function.opcode(inst), cursor.function.result_count(inst));
    let mut operands: SmallVec<[Operand; 6]> = cursor.function.resolved_operands(inst).collect();
    let mut changed = SmallVec::<[_; 2]>::new();
    for (index, operand) in operands.iter_mut().enumerate() {
        let Some(value) = operand.value().filter(|&value| cursor.ty(value).element().is_float()) else { continue };
        let integer = cursor.ty(value).to_integer();
        *operand = if index < results {
            let new = cursor.function.new_value(integer);
            changed.push((value, new));
            new.into()
        } else {
            cursor.reinterpret(integer, value).into()
        };
    }
    if let Some(constant) = cursor.function.view_if(inst, view::G_FCONSTANT) {
        opcode = op::G_CONSTANT;
        operands[view::G_CONSTANT.value.index()] = sign_extend(constant.value, cursor.ty(constant.d).bits()).into();
    }
    let mems = SmallVec::<[_; 1]>::from_slice(cursor.function.mems(inst));
    let softened = cursor.emit(opcode, results, &operands);
    cursor.function.set_mems(softened, &mems);
    for (old, new) in changed {
        cursor.emit(op::G_BITCAST, 1, &[old.into(), new.into()]);
    }
    cursor.function.remove(inst);
}
