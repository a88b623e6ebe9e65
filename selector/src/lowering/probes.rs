//! Makes an allocation at run time touch each page that it takes, so that it cannot skip the stack's guard.

use tinsel_ir::mir::{Access, Align, Cursor, Entity, Function, Inst, MemOperand, PROBE_STEP, Position, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{IntPred, op};

pub(super) fn probe_allocations(function: &mut Function, rules: &RuleSet, pointer: Ty) {
    let next = |from| function.find_by_opcode(from, |opcode| opcode == op::G_DYN_STACKALLOC);
    for inst in Vec::from_iter(std::iter::successors(next(0), |last: &Inst| next(last.index() + 1))) {
        take_in_steps(function, inst, rules, pointer);
    }
}

fn touch(cursor: &mut Cursor, address: Value) {
    let mut mem = MemOperand::new(Access::Load, 1, Align::BYTE);
    mem.volatile = true;
    cursor.load(op::G_LOAD, Ty::S8, address, mem);
}

/// What the steps take lies next to the rest, and so is part of the object.
fn take_in_steps(function: &mut Function, inst: Inst, rules: &RuleSet, pointer: Ty) {
    let (wanted, origin) = (function.view(inst, view::G_DYN_STACKALLOC), function[inst].origin);
    let before = function.block_of(inst).expect("it was found in a block");
    let ty = function.ty(wanted.bytes);
    let step = Cursor::before(function, inst).constant(ty, PROBE_STEP.into());
    let after = function.split_block_after(function.prev(inst).expect("the step comes before"), rules);
    let test = function.new_block_after(before);
    let take = function.new_block_after(test);
    let mut cursor = Cursor { function, position: Position::End(before), origin };
    cursor.jump(test);

    cursor.position = Position::End(test);
    let left = cursor.compute(op::G_PHI, ty, &[]);
    let is_large = cursor.compare(IntPred::Ugt, left, step);
    cursor.branch(is_large, take, after);

    cursor.position = Position::End(take);
    let taken = cursor.compute(op::G_DYN_STACKALLOC, pointer, &[step.into(), 1.into()]);
    touch(&mut cursor, taken);
    let rest = cursor.binary(op::G_SUB, left, step);
    cursor.jump(test);

    cursor.position = Position::after(cursor.function, inst);
    touch(&mut cursor, wanted.d);
    let phi = function.def(left).expect("it was just made");
    function.set_phi_inputs(phi, [(wanted.bytes, before), (rest, take)]);
    function.set(inst, view::G_DYN_STACKALLOC.bytes, left);
}
