//! Lowers `G_PARAMS`, `G_CALL` and `G_RETURN` to copies, accesses to the stack and the target's transfers of control.
//!
//! Copies to or from machine registers stand together next to the transfer, so that nothing else lives among them.

use smallvec::SmallVec;
use tinsel_ir::mir::{
    Access, Align, CallData, Cursor, Extension, Function, Inst, MemOperand, Module, Operand, Param, Passing, Signature,
    Slot, SlotData, SlotKind, Ty, Value,
};
use tinsel_ir::op::view;
use tinsel_ir::tables::{InstRole, Opcode, PhysReg};
use tinsel_ir::{Error, Machine, Result, op};

use super::assignment::{Assignment, Location, Part};
use super::control::{Copier, leave, transfer};
use super::parts::{Values, join, split};
use super::places::Places;
use super::results::call_with_results_in_memory;
use super::security::{self, sent_as};

type Copies = SmallVec<[(PhysReg, Value); 8]>;

/// Replaces a `G_PARAMS`.
pub(super) fn lower_params(function: &mut Function, inst: Inst, machine: &Machine, optimize: bool) -> Result<()> {
    let places = Places::of(machine, &function.signature)?;
    let assignment = &places.params;
    let overwrites = |call: &CallData| {
        (call.must_tail_call || call.may_tail_call && optimize)
            && Assignment::of_params(machine, &call.signature)
                .is_ok_and(|own| (1..=assignment.stack_bytes).contains(&own.stack_bytes))
    };
    let invariant = assignment.stack_bytes > 0 && !function.call_sites.values().iter().any(overwrites);
    let is_trusted = optimize && !function.signature.nonsecure;
    if returns_address(machine, &function.signature) {
        give_back_address(function, inst, machine);
    }
    let mut cursor = Cursor::before(function, inst);
    let is_wanted = |function: &Function, index: usize| {
        function.uses(function.received(inst, index)) > 0
            && !matches!(function.signature.params[index].passing, Passing::ByValue(_))
    };
    let mut arrived = receive(&mut cursor, &Copier::new(machine), assignment, is_wanted)?.into_iter();
    for (index, parts) in assignment.values() {
        let (param, old) = (cursor.function.signature.params[index], cursor.function.received(inst, index));
        if cursor.function.uses(old) == 0 {
            continue;
        }
        let new = match (param.passing, parts[parts.len() - 1].location) {
            (Passing::ByValue(size), Location::Stack(offset)) => {
                let slot = incoming_slot(cursor.function, offset, size, machine);
                cursor.slot_address(param.ty, slot)
            }
            _ => {
                let fetch = |part: &Part| match part.location {
                    Location::Reg(_) => arrived.next().expect("each register was received"),
                    Location::Stack(offset) => {
                        let slot = incoming_slot(cursor.function, offset, part.ty.bytes(), machine);
                        let mut mem = whole_slot(cursor.function, Access::Load, slot);
                        mem.invariant = invariant;
                        let address = cursor.slot_address(machine.abi().pointer, slot);
                        cursor.load(op::G_LOAD, part.ty, address, mem)
                    }
                };
                let values: Values = parts.iter().map(fetch).collect();
                let value = join(&mut cursor, &values, &param, is_trusted && !machine.abi().extends_again);
                if is_trusted && param.ty.is_pointer() && param.align > Align::BYTE {
                    cursor.compute(op::G_ASSERT_ALIGN, param.ty, &[value.into(), i64::from(param.align.bytes()).into()])
                } else {
                    value
                }
            }
        };
        cursor.function.replace_value(old, new);
    }
    function.remove(inst);
    Ok(())
}

fn is_result_address(param: &Param) -> bool {
    param.passing == Passing::ResultAddress
}

fn returns_address(machine: &Machine, signature: &Signature) -> bool {
    machine.abi().returns_address && signature.results.is_empty() && signature.params.iter().any(is_result_address)
}

fn first_result_register(machine: &Machine) -> PhysReg {
    machine.abi().files[machine.abi().files.len() - 1].results[0]
}

/// Before each return, copies the address of the result to where a pointer is returned. A call that must become a jump
/// leaves that to its callee.
fn give_back_address(function: &mut Function, params: Inst, machine: &Machine) {
    let Some(index) = function.signature.params.iter().position(is_result_address) else { return };
    let address = function.received(params, index);
    let must_jump = |call| function.call(call).is_some_and(|call| function.call_sites[call.site].must_tail_call);
    let is_plain_return =
        |&last: &Inst| function.opcode(last) == op::G_RETURN && !function.prev(last).is_some_and(must_jump);
    let returns: Vec<_> =
        function.blocks().filter_map(|block| function.last_inst(block)).filter(is_plain_return).collect();
    for leave in returns {
        Cursor::before(function, leave).copy(first_result_register(machine), address);
    }
}

/// Replaces a `G_RETURN`.
pub(super) fn lower_return(function: &mut Function, inst: Inst, machine: &Machine) -> Result<()> {
    let places = Places::of(machine, &function.signature)?;
    let assignment = places.results.as_ref().ok_or_else(|| Error::new("the results do not fit in registers"))?;
    let mut cursor = Cursor::before(function, inst);
    let mut copies = Copies::new();
    for (index, parts) in assignment.values() {
        let (value, extension) =
            (cursor.function.returned(inst, index), extension(machine, &cursor.function.signature.results[index]));
        let (extension, part) = sent_as(&places.signature, extension, parts[0].ty);
        let values = split(&mut cursor, value, extension, part, parts.len());
        copies.extend(parts.iter().zip(values).filter_map(|(part, value)| Some((register_of(part)?, value))));
    }
    Copier::new(machine).send(&mut cursor, &copies)?;
    let mut reads = assignment.units(machine.rules);
    if returns_address(machine, &places.signature) {
        reads |= machine.rules.units(first_result_register(machine));
    }
    leave(&mut cursor, machine, reads)?;
    function.remove(inst);
    Ok(())
}

/// Replaces a `G_CALL`, and the `G_RETURN` after it if the call becomes a jump.
pub(super) fn lower_call(
    function: &mut Function,
    inst: Inst,
    machine: &Machine,
    module: &Module,
    optimize: bool,
) -> Result<()> {
    let view = function.call(inst).ok_or_else(|| Error::new("the call has no signature"))?;
    let (call, callee) = (&function.call_sites[view.site], callee_of(function, inst));
    let mut arguments = SmallVec::<[Value; 8]>::new();
    view.arguments
        .iter()
        .filter_map(|argument| argument.value())
        .for_each(|value| arguments.push(function.resolve(value)));
    let places = Places::of(machine, &call.signature)?;
    let (signature, assignment) = (&places.signature, &places.params);
    if signature.nonsecure {
        security::check(signature, machine)?;
    }
    let flags = function[inst].flags;
    let Some(results) = &places.results else {
        let first = function.inst_count();
        let values =
            call_with_results_in_memory(&mut Cursor::before(function, inst), callee, signature, &arguments, machine);
        function
            .find_by_opcode(first, |opcode| opcode == op::G_CALL)
            .into_iter()
            .for_each(|new| function[new].flags = flags);
        (0..).zip(values).for_each(|(index, new)| function.replace_value(function.received(inst, index), new));
        function.remove(inst);
        return Ok(());
    };
    // Where nothing defines the callee, a linker turns a call into nothing, and a jump likewise.
    let may_be_null = || matches!(callee, Operand::Symbol(callee, _) if module[callee].may_be_null());
    let wants_jump = call.must_tail_call || call.may_tail_call && optimize && !may_be_null();
    let replaced_return = match wants_jump.then(|| return_after(function, inst, call, assignment, results, machine)) {
        Some(Err(cause)) if call.must_tail_call => {
            return Err(Error::new(format!("this call must become a jump, but {cause}")));
        }
        found => found.and_then(Result::ok),
    };

    let mut cursor = Cursor::before(function, inst);
    let area = match replaced_return {
        _ if assignment.stack_bytes == 0 => None,
        Some(_) => Some(incoming_slot(cursor.function, 0, assignment.stack_bytes, machine)),
        None => {
            let area = SlotData::new(SlotKind::Outgoing, assignment.stack_bytes, machine.stack_align());
            Some(cursor.function.slots.push(area))
        }
    };
    let mut outgoing = Outgoing { cursor: &mut cursor, pointer: machine.abi().pointer, area, copies: Copies::new() };
    outgoing.pass(signature, &mut arguments, assignment, machine, replaced_return.is_some());
    let (copier, mut reads) = (Copier::new(machine), places.param_units);
    for (index, file) in machine.abi().files.iter().enumerate().filter(|_| signature.variadic.is_some()) {
        let Some(reg) = file.counted_in else { continue };
        outgoing.copies.push((reg, outgoing.cursor.constant(Ty::S32, assignment.registers_taken(index) as i64)));
        reads |= machine.rules.units(reg);
    }
    copier.send(outgoing.cursor, &outgoing.copies)?;
    if let Some(leave) = replaced_return {
        transfer(&mut cursor, machine, InstRole::TailCall, callee, reads)?;
        function.remove(leave);
    } else {
        let call = transfer(&mut cursor, machine, InstRole::Call, callee, reads)?;
        cursor.function[call].flags = flags;
        let takes_all = has_fixed_register(results, machine);
        let is_wanted = |function: &Function, index| takes_all || function.uses(function.received(inst, index)) > 0;
        let is_trusted = optimize && !signature.nonsecure && !machine.abi().extends_again;
        let mut arrived = &receive(&mut cursor, &copier, results, is_wanted)?[..];
        for (index, parts) in results.values() {
            if is_wanted(cursor.function, index) {
                let values = arrived.split_off(..parts.len()).expect("each register was received");
                let new = join(&mut cursor, values, &signature.results[index], is_trusted);
                cursor.function.replace_value(cursor.function.received(inst, index), new);
            }
        }
    }
    function.remove(inst);
    Ok(())
}

/// A function's address that has become a value is still called by name.
pub fn callee_of(function: &Function, call: Inst) -> Operand {
    let callee = function.call(call).expect("it is a call").callee;
    match callee.value().and_then(|value| function.def_as(value, view::G_GLOBAL_VALUE)).map(|address| address.name) {
        Some(name @ Operand::Symbol(_, 0)) => name,
        _ => callee,
    }
}

/// The `G_RETURN` that a jump to the callee would replace, or why there can be no such jump.
fn return_after(
    function: &Function,
    inst: Inst,
    call: &CallData,
    arguments: &Assignment,
    results: &Assignment,
    machine: &Machine,
) -> Result<Inst, &'static str> {
    let require = |holds: bool, cause| holds.then_some(()).ok_or(cause);
    let (own, theirs) = (&function.signature, &call.signature);
    let leave =
        function.next(inst).filter(|&next| function.opcode(next) == op::G_RETURN).ok_or("no return follows it")?;
    require(machine.opcodes(InstRole::TailCall).next().is_some(), "the target has no tail calls")?;
    require(function.attributes.interrupt.is_none(), "its caller has to return in a special way")?;
    require(!own.nonsecure && !theirs.nonsecure, "the security state changes")?;
    require(own.variadic.is_none(), "a `va_list` may point into its caller's frame")?;
    require(function.attributes.stack_align.is_none(), "its caller has to align the stack for it")?;
    if !own.results.is_empty() || has_fixed_register(results, machine) {
        let is_extended_alike = |(own, theirs): (&Param, &Param)| match own.extension {
            Extension::Any => [Extension::Any, extension(machine, theirs)].contains(&extension(machine, own)),
            stated => stated == theirs.extension,
        };
        let passes_on = own.results.len() == theirs.results.len()
            && (0..own.results.len()).all(|index| function.returned(leave, index) == function.received(inst, index))
            && own.results.iter().zip(&theirs.results).all(is_extended_alike)
            && Assignment::of_results(machine, own).is_ok_and(|own| own.as_ref() == Some(results));
        require(passes_on, "its caller does not return its results as they are")?;
    }
    if !call.must_tail_call {
        require(!function.attributes.calls_returns_twice, "its caller's frame may be entered again")?;
        require(!theirs.params.iter().any(|param| matches!(param.passing, Passing::ByValue(_))), "it copies objects")?;
    }
    let has_room = arguments.stack_bytes == 0
        || Assignment::of_params(machine, own).is_ok_and(|own| arguments.stack_bytes <= own.stack_bytes);
    require(has_room, "its arguments need more of the stack than its caller's")?;
    Ok(leave)
}

/// The arguments of one call on their way out.
struct Outgoing<'c, 'f> {
    cursor: &'c mut Cursor<'f>,
    pointer: Ty,
    /// The stack object that starts where the stack arguments do.
    area: Option<Slot>,
    copies: Copies,
}

impl Outgoing<'_, '_> {
    fn pass(
        &mut self,
        signature: &Signature,
        arguments: &mut [Value],
        to: &Assignment,
        machine: &Machine,
        is_jump: bool,
    ) {
        // A jump writes over the caller's own arguments, which objects may be copied from.
        for (param, argument) in signature.params.iter().zip(&mut *arguments).filter(|_| is_jump) {
            if let Passing::ByValue(size) = param.passing {
                let slot = self.cursor.function.slots.push(SlotData::new(SlotKind::Local, size, param.align));
                let source = std::mem::replace(argument, self.cursor.slot_address(self.pointer, slot));
                let into = whole_slot(self.cursor.function, Access::Store, slot);
                self.copy_bytes(*argument, into, source, param.align);
            }
        }
        for (index, parts) in to.values() {
            let param = &signature.params[index];
            if let Passing::ByValue(size) = param.passing {
                let extend = if signature.nonsecure { op::G_ZEXT } else { op::G_ANYEXT };
                self.pass_object(arguments[index], size, param.align, parts, extend);
                continue;
            }
            if let &[Part { ty, location: Location::Reg(reg), .. }] = parts
                && self.cursor.ty(arguments[index]) == ty
                && !signature.nonsecure
            {
                self.copies.push((reg, arguments[index]));
                continue;
            }
            let (extension, part) = sent_as(signature, extension(machine, param), parts[0].ty);
            let values = split(self.cursor, arguments[index], extension, part, parts.len());
            for (part, value) in parts.iter().zip(values) {
                match part.location {
                    Location::Reg(reg) => self.copies.push((reg, value)),
                    Location::Stack(offset) => {
                        let (address, mem) = self.place(offset, part.ty.bytes());
                        self.cursor.store(value, address, mem);
                    }
                }
            }
        }
    }

    fn pass_object(&mut self, object: Value, size: u32, align: Align, parts: &[Part], extend: Opcode) {
        let mut start = 0;
        for part in parts {
            if start >= size {
                break;
            }
            let (source, align) = (self.cursor.offset(object, start.into()), align.at_offset(start.into()));
            match part.location {
                Location::Reg(reg) => {
                    let bytes = part.ty.bytes().min(size - start);
                    let mem = MemOperand::new(Access::Load, bytes, align);
                    let loaded = self.cursor.load(op::G_LOAD, Ty::scalar(8 * bytes), source, mem);
                    self.copies.push((reg, self.cursor.convert(extend, part.ty, loaded)));
                    start += bytes;
                }
                Location::Stack(offset) => {
                    let (address, mem) = self.place(offset + start as i32, size - start);
                    self.copy_bytes(address, mem, source, align);
                }
            }
        }
    }

    /// The address of stack arguments, and a store to them.
    fn place(&mut self, offset: i32, size: u32) -> (Value, MemOperand) {
        let area = self.area.expect("the arguments take some of the stack");
        let start = match self.cursor.function {
            // An address in the frame counts as a constant, which this one is not.
            ref function if function.attributes.dynamic_stack && function.slots[area].kind == SlotKind::Outgoing => {
                self.cursor.compute(op::G_STACKSAVE, self.pointer, &[])
            }
            _ => self.cursor.slot_address(self.pointer, area),
        };
        let mem = whole_slot(self.cursor.function, Access::Store, area).piece(offset.into(), size);
        (self.cursor.offset(start, offset.into()), mem)
    }

    fn copy_bytes(&mut self, to: Value, into: MemOperand, from: Value, from_align: Align) {
        let length = self.cursor.constant(self.pointer.to_integer(), into.size.into());
        let copy = self.cursor.emit(op::G_MEMCPY, 0, &[to.into(), from.into(), length.into()]);
        self.cursor.function.set_mems(copy, &[into, MemOperand::new(Access::Load, into.size, from_align)]);
    }
}

/// Results in fixed registers may lie on a stack of those, and so must be taken off it even if nothing reads them.
fn has_fixed_register(results: &Assignment, machine: &Machine) -> bool {
    results.parts.iter().filter_map(register_of).any(|reg| machine.rules.units(reg).is_empty())
}

fn register_of(part: &Part) -> Option<PhysReg> {
    if let Location::Reg(reg) = part.location { Some(reg) } else { None }
}

/// How the sender of a value must fill its register.
fn extension(machine: &Machine, value: &Param) -> Extension {
    let is_implied = value.extension == Extension::Any && machine.abi().zero_extended.contains(value.ty);
    if is_implied { Extension::Zero } else { value.extension }
}

/// Copies out of the registers of the wanted values.
fn receive(
    cursor: &mut Cursor,
    copier: &Copier,
    from: &Assignment,
    is_wanted: impl Fn(&Function, usize) -> bool,
) -> Result<SmallVec<[Value; 8]>> {
    let mut values = SmallVec::new();
    for part in &from.parts {
        if let Some(reg) = register_of(part).filter(|_| is_wanted(cursor.function, part.index as usize)) {
            values.push(copier.receive(cursor, reg, part.ty)?);
        }
    }
    Ok(values)
}

fn incoming_slot(function: &mut Function, offset: i32, size: u32, machine: &Machine) -> Slot {
    function.slots.push(SlotData::new(SlotKind::Incoming(offset), size, machine.stack_align().at_offset(offset.into())))
}

fn whole_slot(function: &Function, access: Access, slot: Slot) -> MemOperand {
    MemOperand::of_slot(access, slot, function.slots[slot].size, function.slots[slot].align)
}
