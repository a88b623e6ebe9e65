//! The `va_list` of an `abi` whose argument registers are `homed`: one pointer, to the next argument.

use tinsel_ir::mir::{Access, Align, Cursor, Inst, MemOperand, SlotData, SlotKind, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{Machine, Result, op};

use super::Assignment;

/// The result, if any, of a `G_VASTART`, `G_VACOPY` or `G_VAARG`.
pub(super) fn lower(cursor: &mut Cursor, inst: Inst, machine: &Machine) -> Result<Option<Value>> {
    let pointer = machine.abi().pointer;
    let word = Align::of(pointer.bytes().into());
    let load = |cursor: &mut Cursor, ty: Ty, address, align| {
        cursor.load(op::G_LOAD, ty, address, MemOperand::new(Access::Load, ty.bytes(), align))
    };
    let store = |cursor: &mut Cursor, next, list| {
        cursor.store(next, list, MemOperand::new(Access::Store, pointer.bytes(), word));
    };
    match cursor.function.opcode(inst) {
        op::G_VASTART => {
            let offset = Assignment::of_params(machine, &cursor.function.signature)?.next_in_memory(machine);
            let slot = cursor.function.slots.push(SlotData::new(SlotKind::Incoming(offset), pointer.bytes(), word));
            let unnamed = cursor.slot_address(pointer, slot);
            store(cursor, unnamed, cursor.function.view(inst, view::G_VASTART).list);
            Ok(None)
        }
        op::G_VACOPY => {
            let copy = cursor.function.view(inst, view::G_VACOPY);
            let next = load(cursor, pointer, copy.from, word);
            store(cursor, next, copy.to);
            Ok(None)
        }
        _ => {
            let argument = cursor.function.view(inst, view::G_VAARG);
            let (ty, list) = (cursor.ty(argument.d), argument.list);
            let align = Align::of(ty.bytes().next_power_of_two().into()).clamp(word, machine.stack_align());
            let mut next = load(cursor, pointer, list, word);
            if align > word {
                let beyond = cursor.offset(next, i64::from(align.bytes()) - 1);
                let beyond = cursor.reinterpret(pointer.to_integer(), beyond);
                let rounded = cursor.binary_imm(op::G_AND, beyond, -i64::from(align.bytes()));
                next = cursor.reinterpret(pointer, rounded);
            }
            let after = cursor.offset(next, ty.bytes().next_multiple_of(word.bytes()).into());
            store(cursor, after, list);
            Ok(Some(load(cursor, ty, next, align)))
        }
    }
}
