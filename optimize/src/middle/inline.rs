//! Puts the bodies of callees in place of their calls.

use smallvec::SmallVec;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::mir::{
    Access, Align, Cursor, Entity, Flags, Function, Inst, MemOperand, Operand, Passing, Position, SlotData, SlotKind,
    Value,
};
use tinsel_ir::{Context, Result, op};
use tinsel_pipeline::Pass;

use super::callees::{Callee, Callees};
use super::inline_cost::{Caller, Refusal};
use super::landings;
use super::ssa::empty_phi;
use super::transplant::Transplant;

pub(super) fn run(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    if pass.function.call_sites.is_empty() {
        return Ok(());
    }
    let (context, callees) = (pass.context, pass.surroundings::<Callees>());
    let (function, _, flow) = super::reachable_parts(pass);
    flow.require(Level::Frequencies, function, context.rules());
    let mut caller = Caller::new(function, &context, callees);
    let mut calls = Vec::new();
    for block in function.blocks() {
        let own = function.insts(block).filter(|&inst| function.opcode(inst) == op::G_CALL);
        calls.extend(own.map(|call| (call, caller.judge(function, call, flow.frequency(block)))));
    }
    for &(call, verdict) in &calls {
        let Some(Operand::Symbol(symbol, _)) = pass.function.call(call).map(|call| call.callee) else { continue };
        let name = || String::from_utf8_lossy(context.module.name(symbol));
        match verdict {
            Ok(_) => pass.remark(pass.function[call].origin, || format!("`{}` is inlined", name())),
            Err(Refusal::Undefined) => {}
            Err(refusal) => {
                pass.remark(pass.function[call].origin, || format!("`{}` is not inlined: {refusal}", name()))
            }
        }
    }
    for &(call, _) in &calls {
        if let Some(branch) = landings::branch_of(pass.function, call, context.rules())
            && let Some(Operand::Symbol(symbol, 0)) = pass.function.call(call).map(|call| call.callee)
            && callees.is_some_and(|callees| callees.never_throws(symbol, context.module))
        {
            pass.function[call].flags = Flags(pass.function[call].flags.0 & !Flags::LANDS.0);
            landings::hand_over(pass.function, branch, usize::MAX, context.rules());
            pass.flow.invalidate();
            pass.mark_untidy();
        }
    }
    // From the last, so that what follows a call is moved to a new block only once.
    for (call, callee) in calls.into_iter().rev().filter_map(|(call, verdict)| Some((call, verdict.ok()?))) {
        inline(pass.function, &context, call, callee);
        pass.note_inlined(&callee.body);
        pass.flow.invalidate();
        pass.mark_untidy();
    }
    // What follows a callee that never returns.
    super::reachable_parts(pass);
    Ok(())
}

fn inline(function: &mut Function, context: &Context, call: Inst, callee: &Callee) {
    let (body, origin) = (&*callee.body, function[call].origin);
    let (Some(entry), Some(site)) = (body.entry(), function.call(call)) else {
        return;
    };
    let mut arguments: SmallVec<[Value; 8]> = site.arguments.iter().filter_map(|argument| argument.value()).collect();
    let keeps_frame = function.call_sites[site.site].no_tail_call;
    let (first_site, first_inst) = (function.call_sites.len(), function.inst_count());
    let unwind = landings::branch_of(function, call, context.rules());
    unwind.into_iter().for_each(|branch| landings::hoist_inputs(function, call, branch));
    function.attributes.unwind_table |= body.attributes.unwind_table;
    function.attributes.personality = function.attributes.personality.or(callee.personality);
    let rest = function.split_block_after(call, context.rules());
    let mut transplant = Transplant::new(body, function, context, Some(call));

    // The objects of the callee live no longer than the call did, which lets them share their places.
    let mut unmarked = Vec::from_iter(callee.unmarked_slots.iter().filter_map(|&slot| transplant.slots[slot]));
    let mut cursor = Cursor::before(transplant.to, call);
    unmarked.iter().for_each(|&slot| _ = cursor.emit(op::G_LIFETIME_START, 0, &[slot.into()]));
    for (argument, param) in arguments.iter_mut().zip(&body.signature.params) {
        if let Passing::ByValue(size) = param.passing {
            *argument = copy_object(&mut cursor, *argument, size, param.align);
            unmarked.push(Entity::new(cursor.function.slots.len() - 1));
        }
    }
    if let Some(params) = body.first_inst(entry).filter(|&first| body.opcode(first) == op::G_PARAMS) {
        (0..).zip(arguments).for_each(|(index, value)| transplant.values[body.received(params, index)] = Some(value));
    }
    let start = transplant.block(entry);
    Cursor::before(transplant.to, call).jump(start);

    let mut returned = vec![SmallVec::<[_; 2]>::new(); body.signature.results.len()];
    for block in body.blocks() {
        transplant.copy_block(block, |inst| matches!(body.opcode(inst), op::G_PARAMS | op::G_RETURN));
        let Some(leave) = body.last_inst(block).filter(|&last| body.opcode(last) == op::G_RETURN) else { continue };
        let (copy, origin) = (transplant.block(block), transplant.origin(leave));
        for (index, inputs) in returned.iter_mut().enumerate() {
            inputs.push((transplant.value(body.returned(leave, index), Position::End(copy), origin), copy));
        }
        Cursor { function: transplant.to, position: Position::End(copy), origin }.jump(rest);
    }
    transplant.finish();

    let position = Position::after_phis(function, rest);
    unmarked.iter().for_each(|&slot| _ = function.insert(position, op::G_LIFETIME_END, 0, &[slot.into()], origin));
    for (index, inputs) in returned.into_iter().enumerate() {
        let result = function.received(call, index);
        let (_, phi) = empty_phi(function, rest, function.ty(result));
        function.set_result(phi, result);
        function.set_phi_inputs(phi, inputs);
    }
    function.remove(call);
    unwind.into_iter().for_each(|branch| landings::hand_over(function, branch, first_inst, context.rules()));
    for site in &mut function.call_sites.values_mut()[first_site..] {
        site.may_tail_call = false;
        site.no_tail_call |= keeps_frame;
    }
}

/// The address of a new stack object that holds a copy of what is passed by value.
fn copy_object(cursor: &mut Cursor, source: Value, size: u32, align: Align) -> Value {
    let (ty, slot) = (cursor.ty(source), cursor.function.slots.push(SlotData::new(SlotKind::Array, size, align)));
    cursor.emit(op::G_LIFETIME_START, 0, &[slot.into()]);
    let (address, length) = (cursor.slot_address(ty, slot), cursor.constant(ty.to_integer(), size.into()));
    let copy = cursor.emit(op::G_MEMCPY, 0, &[address.into(), source.into(), length.into()]);
    cursor.function.set_mems(copy, &[Access::Store, Access::Load].map(|access| MemOperand::new(access, size, align)));
    address
}
