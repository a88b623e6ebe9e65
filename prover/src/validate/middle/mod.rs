//! The passes of the middle end whose output cannot be run side by side with their input. Each has a checker that shares
//! no code with it. The name of a pass only says which to try.

mod bodies;
mod choices;
mod loads;
mod private;
mod stores;
mod variables;

use tinsel_ir::Machine;
use tinsel_ir::mir::{Function, Inst, Module, Operand, Passing};
use tinsel_ir::op;

use self::private::Private;

pub const PROMOTE: &str = "promote";

/// What is left to do for one pass.
pub enum Finding {
    /// Its output refines its input.
    Right,
    /// The two must be run side by side, with any of these in their places.
    Compare([Option<Box<Function>>; 2]),
    /// It does not look right, and running would not tell.
    Doubt(&'static str),
}

/// The last of these that a function has been through ends the middle end.
pub fn is_pass(name: &str) -> bool {
    const NAMES: [&str; 7] = [PROMOTE, "simplify", "compact", "inline", "forward-loads", "dead-stores", "tail-calls"];
    NAMES.contains(&name)
}

pub fn examine(
    pass: &str,
    old: &Function,
    new: &Function,
    inlined: &[&Function],
    module: &Module,
    machine: &Machine,
) -> Finding {
    let rules = machine.rules;
    match pass {
        PROMOTE => Finding::Compare(
            [variables::in_place_of_objects(old, new, machine), choices::never_set(old, new)]
                .map(|it| it.map(Box::new)),
        ),
        "simplify" => Finding::Compare([choices::as_made(old, new).map(Box::new), None]),
        "compact" | "inline" => {
            bodies::check(old, new, inlined, module).map_or_else(Finding::Doubt, |()| Finding::Right)
        }
        "forward-loads" if loads::are_forwarded(old, new, module, rules) => Finding::Right,
        "dead-stores" => match stores::without_dead(old, new, module, rules) {
            rest if has_same_insts(&rest, new) => Finding::Right,
            rest => Finding::Compare([Some(Box::new(rest)), None]),
        },
        "tail-calls" if has_same_insts(old, new) && may_jump(old, new) => Finding::Right,
        "tail-calls" => Finding::Doubt("a call may become a jump though its callee may reach the frame"),
        _ => Finding::Compare([None, None]),
    }
}

fn insts(function: &Function) -> impl Iterator<Item = Inst> {
    function.blocks().flat_map(|block| function.insts(block))
}

fn has_same_insts(old: &Function, new: &Function) -> bool {
    let is_same = |inst| {
        (old.opcode(inst), old[inst].flags, old.mems(inst)) == (new.opcode(inst), new[inst].flags, new.mems(inst))
            && old.operands(inst) == new.operands(inst)
    };
    has_same_frame(old, new)
        && old.blocks().all(|block| old.insts(block).eq(new.insts(block)))
        && insts(old).all(is_same)
}

/// Whether all but the instructions and the marks of tail calls is the same.
fn has_same_frame(old: &Function, new: &Function) -> bool {
    (&old.signature, old.slots.values(), old.asms.values()) == (&new.signature, new.slots.values(), new.asms.values())
        && (old.jump_tables.values(), old.helpers.values()) == (new.jump_tables.values(), new.helpers.values())
        && old.blocks().eq(new.blocks())
        && old.call_sites.values().iter().map(call).eq(new.call_sites.values().iter().map(call))
}

fn call(call: &tinsel_ir::mir::CallData) -> (&tinsel_ir::mir::Signature, bool, bool) {
    (&call.signature, call.must_tail_call, call.no_tail_call)
}

fn may_jump(old: &Function, new: &Function) -> bool {
    let private = Private::of(old);
    let shows_frame = |inst| matches!(old.opcode(inst), op::G_VASTART | op::G_DYN_STACKALLOC | op::G_FRAME_ADDRESS);
    let is_named = |operand: &Operand| matches!(*operand, Operand::Slot(slot) if !private.has(slot));
    let mut sites = old.call_sites.values().iter().zip(new.call_sites.values());
    !insts(old).any(|inst| shows_frame(inst) || old.inputs(inst).iter().any(is_named))
        && !old.signature.params.iter().any(|param| matches!(param.passing, Passing::ByValue(_)))
        && sites.all(|(old, new)| old.may_tail_call || !new.may_tail_call || !old.no_tail_call)
}
