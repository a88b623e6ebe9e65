//! Results that do not fit in registers go through memory, whose address is a new first parameter.

use tinsel_ir::mir::{
    Access, Align, Call, CallData, Cursor, Function, Inst, MemOperand, Object, Operand, Param, Passing, Position,
    Signature, SlotData, SlotKind, Value,
};
use tinsel_ir::{Machine, Result, op};

use super::Assignment;
use super::parts::Values;

/// Makes a function return through memory if it must.
pub(super) fn return_through_memory(function: &mut Function, machine: &Machine) -> Result<()> {
    let Some(entry) = function.entry() else { return Ok(()) };
    if Assignment::of_results(machine, &function.signature)?.is_some() {
        return Ok(());
    }
    let members = Members::of(&function.signature, machine);
    move_results_to_params(&mut function.signature, machine);
    let address = function.new_value(machine.abi().pointer);
    match function.first_inst(entry).filter(|&first| function.opcode(first) == op::G_PARAMS) {
        Some(params) => {
            let operands = [&[address.into()], function.operands(params)].concat();
            function.rewrite(params, op::G_PARAMS, operands.len(), &operands);
        }
        None => {
            let mut operands = vec![address.into()];
            for index in 1..function.signature.params.len() {
                operands.push(function.new_value(function.signature.params[index].ty).into());
            }
            Cursor::new(function, Position::after_phis(function, entry)).emit(op::G_PARAMS, operands.len(), &operands);
        }
    }
    for inst in function.blocks().flat_map(|block| function.insts(block)).collect::<Vec<_>>() {
        for mem in function.mems_mut(inst) {
            if let Object::Param(index) = &mut mem.object {
                *index += 1;
            }
        }
        if function.opcode(inst) == op::G_RETURN {
            store_results(function, inst, address, &members, machine);
        }
    }
    Ok(())
}

fn store_results(function: &mut Function, leave: Inst, address: Value, members: &Members, machine: &Machine) {
    // A call that must be a jump writes the results itself.
    if let Some(call) = function.prev(leave)
        && let Some(Call { site, callee, arguments }) = function.call(call)
        && function.call_sites[site].must_tail_call
    {
        let operands = [&[Operand::Site(site), callee, address.into()], arguments].concat();
        function.rewrite(leave, op::G_RETURN, 0, &[]);
        function.rewrite(call, op::G_CALL, 0, &operands);
        return move_results_to_params(&mut function.call_sites[site].signature, machine);
    }
    let mut cursor = Cursor::before(function, leave);
    for (index, &(offset, mem)) in members.places.iter().enumerate() {
        let (value, address) = (cursor.function.returned(leave, index), cursor.offset(address, offset.into()));
        cursor.store(value, address, MemOperand::new(Access::Store, mem.size, mem.align));
    }
    function.rewrite(leave, op::G_RETURN, 0, &[]);
}

/// Adds a call like `call` that has its results written to a new stack object, and loads them.
pub(super) fn call_with_results_in_memory(
    cursor: &mut Cursor,
    callee: Operand,
    signature: &Signature,
    arguments: &[Value],
    machine: &Machine,
) -> Values {
    let members = Members::of(signature, machine);
    let slot = cursor.function.slots.push(SlotData::new(SlotKind::Local, members.size, machine.stack_align()));
    let mut call = CallData::from(signature.clone());
    move_results_to_params(&mut call.signature, machine);
    let address = cursor.slot_address(machine.abi().pointer, slot);
    cursor.call(callee, call, &[&[address], arguments].concat());
    let load = |(result, &(offset, mem)): (&Param, &(u32, MemOperand))| {
        let start = cursor.slot_address(machine.abi().pointer, slot);
        let address = cursor.offset(start, offset.into());
        cursor.load(op::G_LOAD, result.ty, address, mem)
    };
    signature.results.iter().zip(&members.places).map(load).collect()
}

fn move_results_to_params(signature: &mut Signature, machine: &Machine) {
    let mut address = Param::new(machine.abi().pointer);
    address.passing = Passing::ResultAddress;
    signature.params.insert(0, address);
    signature.results.clear();
    signature.variadic = signature.variadic.map(|named| named + 1);
}

/// The results as the members of a C struct.
struct Members {
    /// Each one's offset, and a load of it.
    places: Vec<(u32, MemOperand)>,
    size: u32,
}

impl Members {
    fn of(signature: &Signature, machine: &Machine) -> Members {
        let mut size = 0u32;
        let place = |result: &Param| {
            let bytes = result.ty.bytes();
            let align = Align::of(bytes.next_power_of_two().into()).min(machine.stack_align());
            let offset = size.next_multiple_of(align.bytes());
            size = offset + bytes.next_multiple_of(align.bytes());
            (offset, MemOperand::new(Access::Load, bytes, align))
        };
        Members { places: signature.results.iter().map(place).collect(), size }
    }
}
