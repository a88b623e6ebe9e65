//! The stack protector: a guard above the arrays, set on entry and checked on every way out.

use tinsel_ir::mir::{
    Access, Align, Cursor, Function, HelperSymbol, Inst, MemOperand, Position, SlotData, SlotKind, StackProtector, Ty,
    Value,
};
use tinsel_ir::op::view;
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{IntPred, op};

use super::call_library;

const SMALLEST_BUFFER: u32 = 8;

/// Adds the guard if the function's attributes ask for one.
pub(super) fn protect_stack(function: &mut Function, rules: &RuleSet, pointer: Ty) {
    let Some(entry) = function.entry().filter(|_| needs_guard(function)) else { return };
    let (word, align) = (pointer.to_integer(), Align::of(pointer.bytes().into()));
    let slot = function.slots.push(SlotData::new(SlotKind::Guard, word.bytes(), align));
    let volatile = |mut mem: MemOperand| {
        mem.volatile = true;
        mem
    };
    let in_frame = |access| volatile(MemOperand::of_slot(access, slot, word.bytes(), align));
    let load_secret = |cursor: &mut Cursor| {
        let name = cursor.function.helper(HelperSymbol::External("__stack_chk_guard"));
        let address = cursor.compute(op::G_GLOBAL_VALUE, pointer, &[name.into()]);
        cursor.load(op::G_LOAD, word, address, volatile(MemOperand::new(Access::Load, word.bytes(), align)))
    };

    let Some(first) = function.insts(entry).find(|&inst| function.opcode(inst) != op::G_PARAMS) else { return };
    let mut cursor = Cursor::new(function, Position::Before(first));
    let (secret, guard) = (load_secret(&mut cursor), cursor.slot_address(pointer, slot));
    cursor.store(secret, guard, in_frame(Access::Store));

    let exits: Vec<_> = function.blocks().filter_map(|block| exit_of(function, function.last_inst(block)?)).collect();
    if exits.is_empty() {
        return;
    }
    let smashed = function.new_block();
    function.append_block(smashed);
    let mut cursor = Cursor::new(function, Position::End(smashed));
    call_library(&mut cursor, "__stack_chk_fail", &[], None);
    cursor.emit(op::G_UNREACHABLE, 0, &[]);
    for exit in exits {
        let mut cursor = Cursor::before(function, exit);
        let (secret, guard) = (load_secret(&mut cursor), cursor.slot_address(pointer, slot));
        let found = cursor.load(op::G_LOAD, word, guard, in_frame(Access::Load));
        let differs = cursor.compare(IntPred::Ne, found, secret);
        let check = cursor.function.prev(exit).expect("the check precedes the exit");
        cursor.position = Position::End(cursor.function.block_of(check).expect("the check is in a block"));
        let intact = cursor.function.split_block_after(check, rules);
        cursor.branch(differs, smashed, intact);
    }
}

/// Where a block that ends in `last` starts to leave the function.
fn exit_of(function: &Function, last: Inst) -> Option<Inst> {
    let must_jump =
        |&call: &Inst| function.call(call).is_some_and(|call| function.call_sites[call.site].must_tail_call);
    (function.opcode(last) == op::G_RETURN).then(|| function.prev(last).filter(must_jump).unwrap_or(last))
}

fn needs_guard(function: &Function) -> bool {
    let has_array =
        |least| function.slots.values().iter().any(|slot| slot.kind == SlotKind::Array && slot.size >= least);
    let mut insts = function.blocks().flat_map(|block| function.insts(block));
    let allocates = function.attributes.dynamic_stack;
    match function.attributes.stack_protector {
        _ if function.attributes.naked => false,
        StackProtector::Off => false,
        StackProtector::Buffers => allocates || has_array(SMALLEST_BUFFER),
        StackProtector::Strong => allocates || has_array(0) || insts.any(|inst| leaks_slot(function, inst)),
        // A level that is added later is safest as `Always`.
        _ => true,
    }
}

/// Whether an instruction uses the address of a stack object for more than an access at a fixed place.
fn leaks_slot(function: &Function, inst: Inst) -> bool {
    let is_in_frame = |value: Value| {
        function.ty(value).is_pointer()
            && function.def_with(function.base_and_offset(value).0, op::G_FRAME_INDEX).is_some()
    };
    match function.opcode(inst) {
        op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD => false,
        op::G_PTR_ADD if function.constant(function.view(inst, view::G_PTR_ADD).offset).is_some() => false,
        op::G_STORE => is_in_frame(function.view(inst, view::G_STORE).value),
        _ => function.inputs(inst).iter().filter_map(|input| input.value()).any(is_in_frame),
    }
}
