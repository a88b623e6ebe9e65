//! Turns a branch on `a && b` or `a || b` into two branches, so that no truth value needs a register.

use tinsel_ir::edges::{PhiRepair, two_way_branch};
use tinsel_ir::mir::{Block, Cursor, Flags, Function, Inst, Position, Value};
use tinsel_ir::op::view;
use tinsel_ir::{Result, op};
use tinsel_pipeline::Pass;

/// How a condition is made of others.
enum Logic {
    Not(Value),
    Same(Value),
    And(Value, Value),
    Or(Value, Value),
}

fn logic(function: &Function, def: Inst) -> Option<Logic> {
    let truth = |value| function.constant(value).map(|bit| bit != 0);
    match function.opcode(def) {
        op::G_FREEZE => Some(Logic::Same(function.unary(def).x)),
        op::G_XOR | op::G_AND | op::G_OR => match (function.opcode(def), function.input_pair(def)) {
            (op::G_AND, [a, b]) => Some(Logic::And(a, b)),
            (op::G_OR, [a, b]) => Some(Logic::Or(a, b)),
            (_, [a, b]) => (truth(b) == Some(true)).then_some(Logic::Not(a)),
        },
        op::G_SELECT => match function.view(def, view::G_SELECT) {
            select if truth(select.b) == Some(false) => Some(Logic::And(select.c, select.a)),
            select => (truth(select.a) == Some(true)).then_some(Logic::Or(select.c, select.b)),
        },
        _ => None,
    }
}

/// Keeps a condition from being poison by freezing what it is made of, if that can be done. Later passes may then learn
/// from a branch on it.
fn freeze_inputs(function: &mut Function, condition: Value) -> bool {
    let is_settled = |function: &Function, value| {
        function
            .def(value)
            .is_some_and(|def| matches!(function.opcode(def), op::G_FREEZE | op::G_CONSTANT | op::G_FCONSTANT))
    };
    let only_passes_poison_on =
        |&def: &Inst| matches!(function.opcode(def), op::G_ICMP | op::G_FCMP) || logic(function, def).is_some();
    if is_settled(function, condition) {
        return true;
    }
    let Some(def) = function.def(condition).filter(only_passes_poison_on) else { return false };
    function[def].flags = Flags::NONE;
    for index in function.result_count(def)..function.operands(def).len() {
        if let Some(input) = function.operand(def, index).value().filter(|&input| !is_settled(function, input)) {
            let ty = function.ty(input);
            let frozen = Cursor::before(function, def).compute(op::G_FREEZE, ty, &[input.into()]);
            function.set_operand(def, index, frozen.into());
        }
    }
    true
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    let mut repair = PhiRepair::default();
    let mut pending: Vec<(Block, Block)> = function.blocks().map(|block| (block, block)).collect();
    while let Some((block, original)) = pending.pop() {
        let Some((branch, jump)) = two_way_branch(function, block) else { continue };
        let (condition, then, otherwise, branch) = (branch.c, branch.target, jump.target, branch.inst);
        if then == otherwise {
            continue;
        }
        // A condition from another block was put there to be computed less often.
        let is_own = |&def: &Inst| function.uses(condition) == 1 && function.block_of(def) == Some(original);
        let Some(def) = function.def(condition).filter(is_own) else { continue };
        let Some(logic) = logic(function, def) else { continue };
        if matches!(logic, Logic::Same(frozen) if !freeze_inputs(function, frozen)) {
            continue;
        }
        let hints = function[branch].flags.hints();
        let mut second_test = |function: &mut Function, condition| {
            let second = function.new_block_after(block);
            let mut cursor = Cursor::before(function, branch);
            cursor.position = Position::End(second);
            let test = cursor.emit(op::G_BRCOND, 0, &[condition, then.into()]);
            cursor.jump(otherwise);
            function[test].flags = hints;
            repair.stands_for(function, second, block);
            repair.changed(then);
            repair.changed(otherwise);
            pending.push((second, original));
            second
        };
        // The first test keeps the hint only if the expected outcome needs both to agree.
        let kept = |way| if hints.contains(way) { hints } else { Flags::NONE };
        let (first, then, otherwise, hints) = match logic {
            Logic::Not(value) => (value, otherwise, then, hints.opposite_hints()),
            Logic::Same(value) => (value, then, otherwise, hints),
            Logic::And(a, b) => (a, second_test(function, b.into()), otherwise, kept(Flags::LIKELY)),
            Logic::Or(a, b) => (a, then, second_test(function, b.into()), kept(Flags::UNLIKELY)),
        };
        function.rewrite(branch, op::G_BRCOND, 0, &[first.into(), then.into()]);
        function.set(jump.inst, view::G_BR.target, otherwise);
        function[branch].flags = hints;
        function.remove_with_dead_inputs(def, rules);
        pending.push((block, original));
    }
    repair.finish(function, flow, rules);
    Ok(())
}
