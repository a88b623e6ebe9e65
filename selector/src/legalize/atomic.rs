//! Read-modify-write operations as loops round a compare-exchange.

use tinsel_tables::RuleSet;

use super::repeat::Loop;
use crate::mir::{Access, Cursor, Inst, MemOperand, Opcode, Ty};
use crate::{IntPred, Ordering, op};

/// Each operation, with the one that computes the new contents from the old.
const UPDATES: [(Opcode, Option<Opcode>); 13] = [
    (op::G_ATOMICRMW_XCHG, None),
    (op::G_ATOMICRMW_ADD, Some(op::G_ADD)),
    (op::G_ATOMICRMW_SUB, Some(op::G_SUB)),
    (op::G_ATOMICRMW_AND, Some(op::G_AND)),
    (op::G_ATOMICRMW_NAND, Some(op::G_AND)),
    (op::G_ATOMICRMW_OR, Some(op::G_OR)),
    (op::G_ATOMICRMW_XOR, Some(op::G_XOR)),
    (op::G_ATOMICRMW_MAX, Some(op::G_SMAX)),
    (op::G_ATOMICRMW_MIN, Some(op::G_SMIN)),
    (op::G_ATOMICRMW_UMAX, Some(op::G_UMAX)),
    (op::G_ATOMICRMW_UMIN, Some(op::G_UMIN)),
    (op::G_ATOMICRMW_FADD, Some(op::G_FADD)),
    (op::G_ATOMICRMW_FSUB, Some(op::G_FSUB)),
];

pub(super) fn is_update(opcode: Opcode) -> bool {
    UPDATES.iter().any(|update| update.0 == opcode)
}

pub(super) fn lower(cursor: &mut Cursor, inst: Inst, rules: &RuleSet) {
    let (opcode, mem) = (cursor.function.opcode(inst), cursor.function.mems(inst)[0]);
    let [address, operand] = [1, 2].map(|index| cursor.function.value(inst, index));
    let (ty, stored) = (cursor.ty(operand), Ty::scalar(8 * mem.size));
    let operand = if ty.is_scalar() { cursor.resize(op::G_ZEXT, stored, operand) } else { operand };
    // Only a first guess: the exchange checks it, so it may even be torn.
    let peek = MemOperand { access: Access::Load, ordering: Ordering::NotAtomic, volatile: true, ..mem };
    let guess = cursor.load(op::G_LOAD, stored, address, peek);
    let repeat = Loop::open(cursor, inst, rules, [guess]);
    let [expected] = repeat.carried;
    let old = cursor.reinterpret(cursor.ty(operand), expected);
    let update = UPDATES.iter().find(|update| update.0 == opcode).and_then(|update| update.1);
    let mut new = update.map_or(operand, |update| cursor.binary(update, old, operand));
    if opcode == op::G_ATOMICRMW_NAND {
        new = cursor.binary_imm(op::G_XOR, new, -1);
    }
    let (new, found) = (cursor.reinterpret(stored, new), cursor.function.new_value(stored));
    cursor.emit_access(op::G_ATOMIC_CMPXCHG, 1, &[found.into(), address.into(), expected.into(), new.into()], mem);
    let again = cursor.compare(IntPred::Ne, found, expected);
    let result = if ty.is_scalar() { cursor.resize(op::G_ZEXT, ty, found) } else { cursor.reinterpret(ty, found) };
    repeat.close(cursor, again, [found]);
    cursor.replace(inst, result);
}
