//! `memcpy`, `memmove` and `memset`.

use super::libcall;
use crate::mir::{Convention, Cursor, Inst, Ty};
use crate::op;

pub(super) fn lower(cursor: &mut Cursor, inst: Inst, pointer: Ty) {
    let [to, from, length] = [0, 1, 2].map(|index| cursor.function.value(inst, index));
    let length = cursor.resize(op::G_ZEXT, pointer.to_integer(), length);
    let (name, from) = match cursor.function.opcode(inst) {
        op::G_MEMCPY => ("memcpy", from),
        op::G_MEMMOVE => ("memmove", from),
        _ => ("memset", cursor.convert(op::G_ZEXT, Ty::S32, from)),
    };
    libcall::call(cursor, name, Convention::C, &[to, from, length], &[]);
    cursor.function.remove(inst);
}
