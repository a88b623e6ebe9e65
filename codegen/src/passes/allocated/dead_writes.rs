//! Uses the liveness of registers: drops writes that nothing reads, makes an instruction write where its result would
//! be copied, and moves a copy to the one successor that needs it, which lets the other paths skip the prologue.

use tinsel_ir::analysis::flow::Level;
use tinsel_ir::debug::Home;
use tinsel_ir::insts::{as_register_copy, is_constant, props, table};
use tinsel_ir::mir::{Block, EntityVec, Function, Inst, Operand, Position};
use tinsel_ir::tables::{OperandKind, PhysReg, Props, UnitSet};
use tinsel_ir::{Context, Result, op};
use tinsel_pipeline::Pass;

use crate::analysis::{Effects, LiveUnits};

/// How far before a copy the instruction that wrote its source is looked for.
const MAX_SCAN: usize = 12;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    if function.attributes.calls_returns_twice || function.attributes.naked {
        return Ok(());
    }
    flow.require(Level::Graph, function, rules);
    let mut liveness = LiveUnits::default();
    liveness.compute(function, rules, &flow.cfg);
    let mut live_in: EntityVec<Block, UnitSet> = table(function.block_count(), UnitSet::EMPTY);
    flow.cfg.order().iter().for_each(|&block| live_in[block] = liveness.live_in(block));
    if let Some(debug) = &mut function.debug {
        debug.values.homes.retain(|&(block, _, home)| match home {
            Home::Reg(reg) => live_in[block].overlaps(rules.units(reg)),
            Home::Slot(_) => true,
        });
    }
    let allocatable = context.machine.allocatable(function);
    // What arrives in a block may go on from there, so blocks are visited from the top.
    for &block in flow.cfg.order().iter().filter(|&&block| context.prefers_size() || !flow.is_cold(block)) {
        let successors = flow.cfg.successors(block);
        let mut live = successors.iter().fold(UnitSet::EMPTY, |live, &to| live | live_in[to]);
        // What the instructions after this point, that stay, read and write.
        let mut below = Effects::default();
        let mut next = function.last_inst(block);
        while let Some(inst) = next {
            next = function.prev(inst);
            let mut effects = Effects::of(function, inst, rules);
            if props(function, inst, rules).contains(Props::TERMINATOR) {
                below.writes |= std::mem::take(&mut effects.writes);
            } else if only_writes(function, context, inst, allocatable) {
                if !effects.writes.overlaps(live) {
                    function.remove(inst);
                    continue;
                }
                if write_in_place(function, context, inst, live) {
                    continue;
                }
                if let &[a, b] = successors
                    && (function.opcode(inst) == op::COPY && !effects.reads.is_empty()
                        || is_constant(function, inst, rules))
                    && !effects.conflicts_with(below)
                    && live_in[a].overlaps(effects.writes) != live_in[b].overlaps(effects.writes)
                    && let to = if live_in[a].overlaps(effects.writes) { a } else { b }
                    && flow.only_predecessor(to).is_some()
                {
                    function.move_inst(inst, function.first_inst(to).map_or(Position::End(to), Position::Before));
                    live_in[to] = effects.live_before(live_in[to]);
                }
            }
            live = effects.live_before(live);
            if function.block_of(inst) == Some(block) {
                below = Effects { reads: below.reads | effects.reads, writes: below.writes | effects.writes };
            }
        }
    }
    Ok(())
}

/// Whether all that an instruction does is to write its results, which are tracked.
#[inline(always)]
fn only_writes(function: &Function, context: &Context, inst: Inst, allocatable: UnitSet) -> bool {
    let (rules, props) = (context.rules(), props(function, inst, context.rules()));
    let is_tracked = |result: &Operand| {
        result.reg().is_some_and(|reg| rules.units(reg).overlaps(allocatable | context.rules().status_units()))
    };
    !props.intersects(Props::PINNED)
        && (!props.contains(Props::LOADS) || function.has_only_plain_accesses(inst))
        && function.result_count(inst) > 0
        && function.results(inst).iter().all(is_tracked)
}

/// Removes a copy whose source dies there, if the instruction that wrote the source can write the destination.
fn write_in_place(function: &mut Function, context: &Context, copy: Inst, live: UnitSet) -> bool {
    let rules = context.rules();
    let Some((to, from)) = as_register_copy(function, copy) else { return false };
    let (source, both) = (rules.units(from), rules.units(to) | rules.units(from));
    if source.is_empty() || source.overlaps(live) || rules.register(to).bits != rules.register(from).bits {
        return false;
    }
    let touches = |&inst: &Inst| {
        let Effects { reads, writes } = Effects::of(function, inst, rules);
        (reads | writes).overlaps(both)
    };
    let writer = std::iter::successors(function.prev(copy), |&inst| function.prev(inst)).take(MAX_SCAN).find(touches);
    let Some(writer) = writer.filter(|&writer| can_write(function, context, writer, from, to)) else { return false };
    function.set_result(writer, to);
    function.move_definition(writer, from, to);
    function.remove(copy);
    true
}

fn can_write(function: &Function, context: &Context, inst: Inst, old: PhysReg, new: PhysReg) -> bool {
    let rules = context.rules();
    let info = rules.inst(function.opcode(inst));
    function.results(inst) == [old.into()]
        && function.operands(inst).len() == info.operands.len()
        && !info.props.intersects(Props::PINNED)
        && info.requires.is_none()
        && info.operands.iter().all(|operand| !operand.early && operand.tied_to.is_none())
        && matches!(info.operands[0].kind, OperandKind::Register(class) if rules.class(class).members.contains(new))
}
