//! Lines up the values that the input leaves open with what a pass has chosen for them.

use rustc_hash::FxHashMap;
use tinsel_ir::mir::{Cursor, Entity, Function, Inst, Operand, Value};
use tinsel_ir::op;

fn is_open(function: &Function, inst: Inst) -> bool {
    function.opcode(inst) == op::G_FREEZE && function.def_with(function.unary(inst).x, op::G_IMPLICIT_DEF).is_some()
}

/// The new function, where each open value that it has gained is what a stack object holds before it is set.
pub fn never_set(old: &Function, new: &Function) -> Option<Function> {
    let mut function = None;
    for inst in super::insts(new).filter(|&inst| inst.index() >= old.inst_count() && is_open(new, inst)) {
        function.get_or_insert_with(|| new.clone()).rewrite(inst, op::G_ARBITRARY, 1, &[new.result(inst).into()]);
    }
    function
}

/// The old function, where an open value that only a phi reads is the constant that this phi has become.
pub fn as_made(old: &Function, new: &Function) -> Option<Function> {
    let is_constant = |&inst: &Inst| {
        matches!(new.opcode(inst), op::G_CONSTANT | op::G_FCONSTANT | op::G_GLOBAL_VALUE | op::G_FRAME_INDEX)
    };
    // The constant may have gone since, with its users.
    let constants = || (old.inst_count()..new.inst_count()).map(Inst::new).filter(is_constant);
    let (mut function, mut made) = (None, None::<FxHashMap<Operand, Inst>>);
    for phi in old.blocks().flat_map(|block| old.phis(block)) {
        let only_here =
            |(input, _): (Value, _)| old.def(input).filter(|&def| old.uses(input) == 1 && is_open(old, def));
        for open in old.phi_inputs(phi).filter_map(only_here) {
            let made = made.get_or_insert_with(|| constants().map(|inst| (new.results(inst)[0], inst)).collect());
            let Some(&constant) = made.get(&new.resolve(old.result(phi)).into()) else { continue };
            let function = function.get_or_insert_with(|| old.clone());
            let operands = [old.result(open).into(), new.inputs(constant)[0]];
            Cursor::before(function, open).emit(new.opcode(constant), 1, &operands);
            function.remove(open);
        }
    }
    function
}
