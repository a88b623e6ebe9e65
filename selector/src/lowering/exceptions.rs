//! Lowers what landing pads do. Allocation later adds the code that puts an exception where they look for it.

use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{
    Access, Align, Convention, Cursor, Entity, Function, Inst, MemOperand, Operand, SlotData, SlotKind, Ty,
};
use tinsel_ir::op::view;
use tinsel_ir::tables::platform::Key;
use tinsel_ir::{Context, Error, Result, op};

/// Replaces each `G_EXCEPTION`, `G_TYPE_ID` and `G_RESUME`.
///
/// # Errors
/// If a type is not described by a plain symbol.
pub fn lower_exceptions(function: &mut Function, context: &Context) -> Result<()> {
    let is_ours = |opcode| matches!(opcode, op::G_EXCEPTION | op::G_TYPE_ID | op::G_RESUME);
    let Some(personality) = function.attributes.personality else { return Ok(()) };
    let (pointer, mut slots, mut next) = (context.machine.abi().pointer, [None; 2], 0);
    let cpu = Cpu::of_function(context.rules(), &context.module.target, function)?;
    // ARM's C++ library keeps the exception to itself while a pad cleans up.
    let ends_cleanup = cpu.settings().iter().any(|setting| setting.key == Key::Ehabi)
        && context.module.name(personality) == b"__gxx_personality_v0";
    let mut types = indexmap::IndexSet::<_>::from_iter(function.attributes.caught_types.iter().copied());
    while let Some(inst) = function.find_by_opcode(next, is_ours) {
        next = inst.index() + 1;
        let mut cursor = Cursor::before(function, inst);
        match cursor.function.opcode(inst) {
            op::G_EXCEPTION => receive(&mut cursor, inst, &mut slots, pointer),
            op::G_TYPE_ID => {
                let Operand::Symbol(caught, 0) = cursor.function.view(inst, view::G_TYPE_ID).caught else {
                    return Err(Error::new("a type is described by a symbol of the module").at(cursor.origin));
                };
                let selector = cursor.constant(Ty::S32, types.insert_full(caught).0 as i64 + 1);
                cursor.replace(inst, selector);
            }
            _ => {
                match [cursor.function.view(inst, view::G_RESUME).exception] {
                    _ if ends_cleanup => cursor.call_library("__cxa_end_cleanup", Convention::C, &[], &[]),
                    exception => cursor.call_library("_Unwind_Resume", Convention::C, &exception, &[]),
                };
                cursor.function.rewrite(inst, op::G_UNREACHABLE, 0, &[]);
            }
        }
    }
    function.attributes.caught_types = types.into_iter().collect();
    function.settle_replacements();
    Ok(())
}

fn receive(cursor: &mut Cursor, inst: Inst, slots: &mut [Option<tinsel_ir::mir::Slot>; 2], pointer: Ty) {
    let (received, align) = (cursor.function.view(inst, view::G_EXCEPTION), Align::of(pointer.bytes().into()));
    for ((value, kind), slot) in
        [(received.exception, SlotKind::Exception), (received.selector, SlotKind::Selector)].into_iter().zip(slots)
    {
        if cursor.function.uses(value) > 0 {
            let slot =
                *slot.get_or_insert_with(|| cursor.function.slots.push(SlotData::new(kind, pointer.bytes(), align)));
            let (ty, address) = (cursor.ty(value), cursor.slot_address(pointer, slot));
            let mut mem = MemOperand::of_slot(Access::Load, slot, ty.bytes(), align);
            // No pass sees the store.
            mem.volatile = true;
            let loaded = cursor.load(op::G_LOAD, ty, address, mem);
            cursor.function.replace_value(value, loaded);
        }
    }
    cursor.function.remove(inst);
}
