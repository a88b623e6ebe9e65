//! In a loop of one block, moves loads up to the loads before them, and slow operations up to their like, while there
//! are registers for the results. On some processors neighbouring loads overlap. After allocation, the reuse of registers
//! would forbid most such moves.

use rustc_hash::{FxHashMap, FxHashSet};
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::insts::{home, input_values, may_change_memory, props, result_values};
use tinsel_ir::mir::{Block, Function, Inst, Opcode, Operand, Position};
use tinsel_ir::tables::Props;
use tinsel_ir::{Context, Result, op};
use tinsel_pipeline::Pass;
use tinsel_selector::alias::{may_alias, must_stay_ordered};

use super::pressure::{Banks, PerBank};

/// How many instructions one may pass.
const MAX_DISTANCE: usize = 12;
/// Registers kept back, since the estimate of what a loop needs is low.
const RESERVE: PerBank = PerBank::all(1);
/// So many slow operations in a row hide each other's latency.
const SLOW_RUN: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Load,
    Slow(Opcode),
}

/// An instruction, with the registers that are free just after it.
#[derive(Clone, Copy)]
struct Slot {
    inst: Inst,
    kind: Option<Kind>,
    spare: PerBank,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let (function, context, flow) = pass.parts();
    if context.prefers_size() {
        return Ok(());
    }
    flow.require(Level::Graph, function, context.rules());
    let mut banks = None;
    for &block in flow.cfg.order().iter().filter(|&&block| flow.cfg.successors(block).contains(&block)) {
        if function.insts(block).all(|inst| !props(function, inst, context.rules()).contains(Props::CALL)) {
            let banks = banks.get_or_insert_with(|| Banks::new(function, context));
            let slots = survey(function, block, context, banks);
            gather(function, slots, context, banks);
        }
    }
    Ok(())
}

fn survey(function: &Function, block: Block, context: &Context, banks: &Banks) -> Vec<Slot> {
    let weight = |value| banks.weight(function.class(value));
    let (mut live, mut taken, mut slots) = (FxHashSet::default(), RESERVE, Vec::new());
    let is_phi = |inst| function.opcode(inst) == op::G_PHI;
    let invariants = function.insts(block).filter(|&inst| !is_phi(inst)).flat_map(|inst| input_values(function, inst));
    let carried = function.phis(block).flat_map(|phi| function.phi_inputs(phi)).filter(|input| input.1 == block);
    for value in invariants.filter(|&value| home(function, value) != Some(block)).chain(carried.map(|input| input.0)) {
        taken = if live.insert(value) { taken.plus(weight(value)) } else { taken };
    }
    // What has more uses than the block shows is live at its end.
    let mut uses = FxHashMap::default();
    function
        .insts(block)
        .flat_map(|inst| input_values(function, inst))
        .for_each(|value| *uses.entry(value).or_insert(0) += 1);
    for value in function.insts(block).flat_map(|inst| result_values(function, inst)) {
        if function.uses(value) > uses.get(&value).copied().unwrap_or(0) && live.insert(value) {
            taken = taken.plus(weight(value));
        }
    }
    for inst in function.insts_backwards(block).take_while(|&inst| !is_phi(inst)) {
        let (opcode, props) = (function.opcode(inst), props(function, inst, context.rules()));
        let kind = match props.intersects(Props::MEMORY) {
            true => (!may_change_memory(function, inst, context.rules())).then_some(Kind::Load),
            false => (context.machine.latency(opcode) > 1).then_some(Kind::Slow(opcode)),
        };
        slots.push(Slot { inst, kind, spare: banks.available.minus(taken) });
        taken =
            result_values(function, inst).filter(|value| live.remove(value)).map(weight).fold(taken, PerBank::minus);
        taken = input_values(function, inst).filter(|&value| live.insert(value)).map(weight).fold(taken, PerBank::plus);
    }
    slots.reverse();
    slots
}

fn gather(function: &mut Function, mut slots: Vec<Slot>, context: &Context, banks: &Banks) {
    let mut start = 0;
    while start < slots.len() {
        let kind = slots[start].kind;
        let run = start..start + slots[start..].iter().take_while(|slot| slot.kind == kind).count();
        let like =
            (start.saturating_sub(MAX_DISTANCE)..start).rfind(|&earlier| kind.is_some() && slots[earlier].kind == kind);
        start = run.end;
        let Some(like) = like.filter(|&like| like + 1 < run.start) else { continue };
        let is_enough = |slots: &[Slot]| slots.iter().rev().take_while(|slot| slot.kind == kind).count() >= SLOW_RUN;
        if kind != Some(Kind::Load) && (run.len() >= SLOW_RUN || is_enough(&slots[..=like])) {
            continue;
        }
        let (passed, moved) = slots[like + 1..run.end].split_at(run.start - like - 1);
        let results = moved.iter().flat_map(|slot| result_values(function, slot.inst));
        let needed = results.map(|value| banks.weight(function.class(value))).fold(PerBank::default(), PerBank::plus);
        let may_pass = |other: &Slot| moved.iter().all(|slot| may_pass(function, slot.inst, other.inst, context));
        if slots[like..run.start].iter().all(|slot| needed.fits_in(slot.spare)) && passed.iter().all(may_pass) {
            moved.iter().for_each(|slot| function.move_inst(slot.inst, Position::Before(passed[0].inst)));
            let spare = slots[like].spare;
            slots[like + 1..run.end].rotate_right(run.len());
            for (place, slot) in slots[like + 1..run.end].iter_mut().enumerate() {
                slot.spare = if place < run.len() { spare } else { slot.spare }.minus(needed);
            }
        }
    }
}

fn may_pass(function: &Function, inst: Inst, earlier: Inst, context: &Context) -> bool {
    let rules = context.rules();
    let is_plain = |operand: &Operand| matches!(operand, Operand::Value(_) | Operand::Imm(_));
    let conflicts = || {
        may_alias(function, context.module, rules, earlier, inst) || must_stay_ordered(function, rules, earlier, inst)
    };
    // One that moves its base would make a copy of that for what it passes.
    function.result_count(inst) == 1
        && function.operands(inst).iter().all(is_plain)
        && !(props(function, earlier, rules) | props(function, inst, rules)).contains(Props::SIDE_EFFECTS)
        && !result_values(function, earlier).any(|value| function.inputs(inst).contains(&value.into()))
        && !([earlier, inst].iter().all(|&each| props(function, each, rules).intersects(Props::MEMORY)) && conflicts())
}
