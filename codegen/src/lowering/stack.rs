//! What a function's stack needs before legalization, and allocation at run time.

use tinsel_selector::mir::{Align, Cursor, Entity, Function, Inst, Operand, SlotData, Value};
use tinsel_selector::{Result, op};

use super::CallingConvention;
use super::protector::protect_stack;
use super::results::return_through_memory;

/// Readies a function for lowering: it notes dynamic allocation, aligns over-aligned objects, moves large results to
/// memory and adds the stack protector.
///
/// # Errors
/// If the convention refuses a result.
pub fn prepare(function: &mut Function, convention: &impl CallingConvention) -> Result<()> {
    let allocates = |inst| function.opcode(inst) == op::G_DYN_STACKALLOC && function.block_of(inst).is_some();
    function.attributes.dynamic_stack = (0..function.inst_count()).map(Inst::new).any(allocates);
    function.attributes.frame_pointer &= !function.attributes.naked;
    align_slots_by_hand(function, convention.stack_align());
    return_through_memory(function, convention)?;
    protect_stack(function, convention.rules(), convention.pointer());
    Ok(())
}

/// Computes the result of a `G_DYN_STACKALLOC`. The target then moves the stack pointer there, and removes `inst`.
pub fn allocate_on_stack(cursor: &mut Cursor, inst: Inst, stack_align: Align) -> Value {
    let (result, bytes) = (cursor.function.value(inst, 0), cursor.function.value(inst, 1));
    let align = cursor.function.imm(inst, 2).max(stack_align.bytes().into());
    let top = cursor.compute(op::G_STACKSAVE, cursor.ty(result), &[]);
    let top = cursor.reinterpret(cursor.ty(bytes), top);
    let start = cursor.binary(op::G_SUB, top, bytes);
    let start = cursor.binary_imm(op::G_AND, start, -align);
    let address = cursor.reinterpret(cursor.ty(result), start);
    cursor.function.replace_value(result, address);
    address
}

/// Gives each object that is more aligned than the stack room to spare, and rounds its address up wherever that is
/// taken. The stack pointer then needs no realigning, and no register has to remember where it was.
fn align_slots_by_hand(function: &mut Function, stack_align: Align) {
    let spare = |slot: &SlotData| slot.align.bytes().saturating_sub(stack_align.bytes());
    if function.slots.values().iter().all(|slot| spare(slot) == 0) {
        return;
    }
    let insts = function.blocks().flat_map(|block| function.insts(block));
    for inst in insts.filter(|&inst| function.opcode(inst) == op::G_FRAME_INDEX).collect::<Vec<_>>() {
        let &[Operand::Value(result), Operand::Slot(slot)] = function.operands(inst) else { continue };
        let (data, pointer) = (function.slots[slot], function.ty(result));
        if spare(&data) > 0 {
            let mut cursor = Cursor::before(function, inst);
            let start = cursor.slot_address(pointer, slot);
            let last = cursor.offset(start, spare(&data).into());
            let last = cursor.reinterpret(pointer.to_integer(), last);
            let aligned = cursor.binary_imm(op::G_AND, last, -i64::from(data.align.bytes()));
            function.rewrite(inst, op::G_INTTOPTR, 1, &[result.into(), aligned.into()]);
        }
    }
    for slot in function.slots.values_mut() {
        (slot.size, slot.align) = (slot.size.saturating_add(spare(slot)), slot.align.min(stack_align));
    }
}
