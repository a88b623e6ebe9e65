//! What a function's stack needs before legalization, and allocation at run time.

use tinsel_ir::debug::SlotPlace;
use tinsel_ir::mir::{
    Access, Align, Cursor, Function, Inst, MemOperand, Object, Opcode, Operand, Passing, Position, SlotData, SlotKind,
    Ty, Value,
};
use tinsel_ir::op::view;
use tinsel_ir::tables::{InstRole, RegisterRole};
use tinsel_ir::{Error, Machine, Result, op};

use super::protector::protect_stack;
use super::results::return_through_memory;

/// Readies a function for lowering: it notes dynamic allocation, aligns over-aligned objects, moves large results to
/// memory, adds the stack protector and realigns the stack.
///
/// # Errors
/// If the convention refuses a result.
pub fn prepare(function: &mut Function, machine: &Machine) -> Result<()> {
    function.attributes.dynamic_stack = function.find_by_opcode(0, |opcode| opcode == op::G_DYN_STACKALLOC).is_some();
    if function.attributes.dynamic_stack && function.attributes.probes_stack {
        super::probes::probe_allocations(function, machine.rules, machine.abi().pointer);
    }
    if machine.abi().aligns_objects {
        let passed = function.call_sites.values().iter().flat_map(|call| &call.signature.params);
        let aligns = passed.filter(|param| matches!(param.passing, Passing::ByValue(_))).map(|param| param.align);
        let most = aligns.max().filter(|&align| align > machine.stack_align());
        function.attributes.stack_align = function.attributes.stack_align.max(most);
    }
    let (attributes, usual) = (&mut function.attributes, machine.stack_align());
    attributes.no_jump_tables |= machine.rules.feature_named("execute_only").is_some_and(|it| machine.has(it));
    attributes.frame_pointer &= !attributes.naked;
    // A handler's prologue aligns the stack in any case.
    attributes.stack_align.take_if(|align| attributes.naked || attributes.interrupt.is_some() && *align <= usual);
    let on_entry = attributes.stack_align.map_or(usual, |_| usual.min(Align::of(machine.abi().pointer.bytes().into())));
    align_slots_by_hand(function, on_entry);
    return_through_memory(function, machine)?;
    if function.signature.nonsecure {
        super::security::check(&function.signature, machine).map_err(|error| error.at(function.origin))?;
    }
    protect_stack(function, machine.rules, machine.abi().pointer);
    realign_stack(function, machine.abi().pointer);
    Ok(())
}

/// Allocating nothing, aligned, leaves the stack pointer fit for calls.
fn realign_stack(function: &mut Function, pointer: Ty) {
    let (Some(align), Some(entry)) = (function.attributes.stack_align, function.entry()) else { return };
    function.attributes.dynamic_stack = true;
    let params = function.first_inst(entry).filter(|&first| function.opcode(first) == op::G_PARAMS);
    let start = params.map_or(Position::after_phis(function, entry), |params| Position::after(function, params));
    let mut cursor = Cursor::new(function, start);
    let nothing = cursor.constant(pointer.to_integer(), 0);
    cursor.compute(op::G_DYN_STACKALLOC, pointer, &[nothing.into(), i64::from(align.bytes()).into()]);
}

/// The result of a `G_DYN_STACKALLOC`, a `G_FRAME_ADDRESS` or a `G_RETURN_ADDRESS`.
pub(super) fn lower(cursor: &mut Cursor, inst: Inst, machine: &Machine) -> Result<Value> {
    let register = |role: RegisterRole| {
        machine
            .register(role)
            .map(Operand::Reg)
            .ok_or_else(|| Error::new(format!("the target has no `role {}`", role.name())))
    };
    Ok(match cursor.function.opcode(inst) {
        op::G_DYN_STACKALLOC => {
            register(RegisterRole::FrameBase)?;
            let top = allocate_on_stack(cursor, inst, machine.stack_align());
            cursor.emit(machine.opcode(InstRole::Allocate)?, 0, &[top.into()]);
            top
        }
        op::G_FRAME_ADDRESS => {
            cursor.function.attributes.frame_pointer = true;
            cursor.compute(op::COPY, machine.abi().pointer, &[register(RegisterRole::FramePointer)?])
        }
        _ if let bytes @ 1.. = machine.abi().pushed_bytes => {
            let (pointer, align) = (machine.abi().pointer, Align::of(bytes.into()));
            let slot = cursor.function.slots.push(SlotData::new(SlotKind::Incoming(-(bytes as i32)), bytes, align));
            let address = cursor.slot_address(pointer, slot);
            cursor.load(op::G_LOAD, pointer, address, MemOperand::of_slot(Access::Load, slot, bytes, align))
        }
        _ => {
            let entry = cursor.function.entry().expect("the function has a body");
            let start = Position::after_phis(cursor.function, entry);
            let address = register(RegisterRole::ReturnAddress)?;
            Cursor::new(cursor.function, start).compute(op::COPY, machine.abi().pointer, &[address])
        }
    })
}

/// The stack pointer as it was when the function began.
pub fn stack_on_entry(cursor: &mut Cursor, machine: &Machine) -> Value {
    let arguments = cursor.function.slots.push(SlotData::new(SlotKind::Incoming(0), 0, Align::BYTE));
    cursor.slot_address(machine.abi().pointer, arguments)
}

/// Makes the prologue save every register that a caller may keep a value in, by an instruction that is only a barrier.
pub fn save_everything(cursor: &mut Cursor, machine: &Machine, barrier: Opcode) {
    cursor.function.attributes.frame_pointer = true;
    let changed = machine.needs_saving() & machine.allocatable(cursor.function);
    cursor.emit(barrier, 0, &[Operand::writes(changed)]);
}

/// The address below the stack pointer that a `G_DYN_STACKALLOC` gives.
fn allocate_on_stack(cursor: &mut Cursor, inst: Inst, stack_align: Align) -> Value {
    let wanted = cursor.function.view(inst, view::G_DYN_STACKALLOC);
    let (result, bytes, align) = (wanted.d, wanted.bytes, wanted.align.max(stack_align.bytes().into()));
    let top = cursor.compute(op::G_STACKSAVE, cursor.ty(result), &[]);
    let top = cursor.reinterpret(cursor.ty(bytes), top);
    let start = cursor.binary(op::G_SUB, top, bytes);
    let start = cursor.binary_imm(op::G_AND, start, -align);
    cursor.reinterpret(cursor.ty(result), start)
}

/// Gives each object that is more aligned than the stack room to spare, and rounds its address up wherever that is
/// taken. The stack pointer then needs no realigning, and no register has to remember where it was.
fn align_slots_by_hand(function: &mut Function, stack_align: Align) {
    let spare = |slot: &SlotData| slot.align.bytes().saturating_sub(stack_align.bytes());
    if function.slots.values().iter().all(|slot| spare(slot) == 0) {
        return;
    }
    for inst in function.blocks().flat_map(|block| function.insts(block)).collect::<Vec<_>>() {
        for index in 0..function.mems(inst).len() {
            if matches!(function.mems(inst)[index].object, Object::Slot(slot) if spare(&function.slots[slot]) > 0) {
                function.mems_mut(inst)[index].offset = None;
            }
        }
        let Some(address) = function.view_if(inst, view::G_FRAME_INDEX) else { continue };
        let (result, slot) = (address.d, address.slot);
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
    if let Some(debug) = &mut function.debug {
        debug.slots.grow(function.slots.len(), SlotPlace::default());
        function
            .slots
            .iter()
            .filter(|slot| spare(slot.1) > 0)
            .for_each(|(slot, data)| debug.slots[slot].rounded_to = data.align);
    }
    for slot in function.slots.values_mut() {
        (slot.size, slot.align) = (slot.size.saturating_add(spare(slot)), slot.align.min(stack_align));
    }
}
