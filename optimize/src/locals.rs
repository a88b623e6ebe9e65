//! Lets variables whose lifetimes never overlap share their place in the frame.

use std::collections::BTreeSet;

use tinsel_ir::Result;
use tinsel_ir::analysis::{Cfg, Flow};
use tinsel_ir::mir::{
    Align, Block, Entity, EntityVec, Function, Inst, Object, Operand, Slot, SlotData, SlotKind, StackProtector,
};
use tinsel_ir::op::{self, view};
use tinsel_ir::tables::RuleSet;
use tinsel_pipeline::Pass;

/// Only this many of the largest variables take part, which keeps the work linear.
const MAX_VARIABLES: usize = 512;
const WORD: usize = u64::BITS as usize;

/// Some of the variables that take part, by their places among those.
#[derive(Clone, Copy, Default, PartialEq)]
struct Variables([u64; MAX_VARIABLES / WORD]);

impl Variables {
    fn contains(&self, variable: usize) -> bool {
        self.0[variable / WORD] >> (variable % WORD) & 1 != 0
    }

    fn set(&mut self, variable: usize, is_member: bool) {
        let word = &mut self.0[variable / WORD];
        *word = *word & !(1 << (variable % WORD)) | u64::from(is_member) << (variable % WORD);
    }

    fn union(&self, other: &Variables) -> Variables {
        Variables(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

#[derive(Clone, Copy)]
struct Marker {
    block: Block,
    inst: Inst,
    slot: Slot,
    starts: bool,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    share_local_slots(pass.function, pass.flow, pass.context.rules());
    Ok(())
}

/// Merges the stack objects whose `G_LIFETIME_START` and `G_LIFETIME_END` show that they are never alive together, and
/// removes those markers. An object that is merged into another is left unused, with size 0.
///
/// Run it before any pass that moves memory accesses. Memory operands stay true: they name the merged object, and lose
/// their type information if they may touch it.
pub fn share_local_slots(function: &mut Function, flow: &mut Flow, rules: &RuleSet) {
    if function.find_by_opcode(0, |opcode| matches!(opcode, op::G_LIFETIME_START | op::G_LIFETIME_END)).is_none() {
        return;
    }
    let markers = take_markers(function);
    // A second return from `setjmp` revives variables along no edge of the graph.
    if function.attributes.calls_returns_twice {
        return;
    }
    let is_variable = |slot: &Slot| matches!(function.slots[*slot].kind, SlotKind::Local | SlotKind::Array);
    let mut variables: Vec<_> = markers.iter().filter(|m| m.starts).map(|m| m.slot).filter(is_variable).collect();
    variables.sort_unstable_by_key(|&slot| (std::cmp::Reverse(function.slots[slot].size), slot));
    variables.dedup();
    variables.truncate(MAX_VARIABLES);
    if variables.len() > 1 {
        let alive_at_start = alive_at_starts(function, flow.graph(function, rules), &markers, &variables);
        if let Some(hosts) = merge(function, &variables, &alive_at_start) {
            rename(function, &hosts);
        }
    }
}

/// Removes the markers, and returns them block by block.
fn take_markers(function: &mut Function) -> Vec<Marker> {
    let mut markers = Vec::new();
    for block in function.blocks() {
        for inst in function.insts(block) {
            let opcode = function.opcode(inst);
            if matches!(opcode, op::G_LIFETIME_START | op::G_LIFETIME_END) {
                let slot = function.view(inst, view::G_LIFETIME_START).slot;
                markers.push(Marker { block, inst, slot, starts: opcode == op::G_LIFETIME_START });
            }
        }
    }
    markers.iter().for_each(|marker| function.remove(marker.inst));
    markers
}

/// For each variable, those that may be alive where it starts. Two that only meet where paths join do not conflict.
fn alive_at_starts(function: &Function, cfg: &Cfg, markers: &[Marker], variables: &[Slot]) -> Vec<Variables> {
    let mut places = vec![None; function.slots.len()];
    variables.iter().enumerate().for_each(|(place, slot)| places[slot.index()] = Some(place));
    let mut markers_in = vec![&[][..]; function.block_count()];
    markers.chunk_by(|a, b| a.block == b.block).for_each(|run| markers_in[run[0].block.index()] = run);

    let mut alive_at_start = vec![Variables::default(); variables.len()];
    let mut on_entry = vec![Variables::default(); cfg.order().len()];
    let mut pending: BTreeSet<_> = markers.iter().filter_map(|marker| cfg.position(marker.block)).collect();
    let mut position = 0;
    while let Some(&next) = pending.range(position..).next().or(pending.first()) {
        position = next;
        pending.remove(&position);
        let (block, mut alive) = (cfg.order()[position as usize], on_entry[position as usize]);
        for marker in markers_in[block.index()] {
            let Some(place) = places[marker.slot.index()] else { continue };
            if marker.starts {
                alive_at_start[place] = alive_at_start[place].union(&alive);
            }
            alive.set(place, marker.starts);
        }
        for successor in cfg.successors(block).iter().filter_map(|&to| cfg.position(to)) {
            let known = &mut on_entry[successor as usize];
            if std::mem::replace(known, known.union(&alive)) != *known {
                pending.insert(successor);
            }
        }
    }
    alive_at_start
}

/// Puts each variable in the first larger one that it can share with. Returns, for each object that is shared or gone,
/// the one that stands for it.
fn merge(
    function: &mut Function,
    variables: &[Slot],
    alive_at_start: &[Variables],
) -> Option<EntityVec<Slot, Option<Slot>>> {
    let mut hosts = EntityVec::default();
    hosts.reset(function.slots.len(), None);
    let is_guarded = function.attributes.stack_protector != StackProtector::Off;
    let mut classes: Vec<Vec<usize>> = Vec::new();
    for (place, &slot) in variables.iter().enumerate() {
        let guest = function.slots[slot];
        let is_apart =
            |&other: &usize| !alive_at_start[place].contains(other) && !alive_at_start[other].contains(place);
        // The guard protects only what lies below every array.
        let suits = |host: Slot| !is_guarded || function.slots[host].kind == guest.kind;
        let Some(class) = classes.iter_mut().find(|class| suits(variables[class[0]]) && class.iter().all(is_apart))
        else {
            classes.push(vec![place]);
            continue;
        };
        class.push(place);
        let host = variables[class[0]];
        function.slots[host].align = function.slots[host].align.max(guest.align);
        function.slots[slot] = SlotData::new(SlotKind::Local, 0, Align::BYTE);
        (hosts[slot], hosts[host]) = (Some(host), Some(host));
    }
    (classes.len() < variables.len()).then_some(hosts)
}

fn rename(function: &mut Function, hosts: &EntityVec<Slot, Option<Slot>>) {
    function.debug.iter_mut().for_each(|debug| debug.rename_slots(|slot| hosts[slot].unwrap_or(slot)));
    for inst in (0..function.inst_count()).map(Inst::new) {
        for index in 0..function.operands(inst).len() {
            if let Operand::Slot(slot) = function.operands(inst)[index] {
                function.set_operand(inst, index, hosts[slot].unwrap_or(slot).into());
            }
        }
        for mem in function.mems_mut(inst) {
            match mem.object {
                Object::Slot(slot) => {
                    if let Some(host) = hosts[slot] {
                        (mem.object, mem.tbaa, mem.invariant) = (Object::Slot(host), None, false);
                    }
                }
                Object::Unknown => mem.tbaa = None,
                _ => {}
            }
        }
    }
}
