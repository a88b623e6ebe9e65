//! What is live at the start of each block. It only keeps states small: whatever it leaves out holds anything.

use smallvec::SmallVec;
use tinsel_ir::Machine;
use tinsel_ir::mir::{Block, EntityVec, Inst, Operand};
use tinsel_tables::{Props, RegisterRole, UnitSet};

use super::code::{Code, Kind, Local};
use super::template::{Place, Step};

#[derive(Clone, Default)]
pub struct Live {
    pub units: UnitSet,
    pub locals: SmallVec<[Local; 12]>,
}

/// What a block does to a local.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Touch {
    Sets,
    SetsByPhi,
    ReadsFirst,
    PassesToPhi,
}

pub fn live_at_starts(code: &Code, machine: &Machine) -> EntityVec<Block, Live> {
    let mut live = EntityVec::default();
    live.reset(code.function.block_count(), Live::default());
    add_units(code, machine, &mut live);
    add_locals(code, &mut live);
    live
}

fn units_of(code: &Code, machine: &Machine, inst: Inst, kind: &Kind) -> (UnitSet, UnitSet) {
    let (rules, (mut reads, mut writes)) = (machine.rules, code.listed(inst));
    let units = |operands: &[Operand]| {
        operands.iter().filter_map(|it| it.reg()).fold(UnitSet::EMPTY, |all, reg| all | rules.units(reg))
    };
    (reads, writes) = (reads | units(code.function.inputs(inst)), writes | units(code.function.results(inst)));
    let mut loads_address = false;
    if let Kind::Declared(template) = kind {
        for step in &template.steps {
            if let Step::Read(Place::Register(reg), _) = *step {
                reads |= rules.units(reg);
            }
        }
        for set in &template.sets {
            if let Place::Register(reg) = set.0 {
                (writes, loads_address) = (writes | rules.units(reg), true);
            }
        }
    }
    if code.is_framed() && rules.props(code.function.opcode(inst)).contains(Props::RETURN) {
        let loaded = if loads_address { writes | machine.units(RegisterRole::ReturnAddress) } else { UnitSet::EMPTY };
        reads |= machine.needs_saving().without(loaded);
    }
    (reads, writes)
}

fn add_units(code: &Code, machine: &Machine, live: &mut EntityVec<Block, Live>) {
    let summarize = |&block: &Block| {
        let mut written = UnitSet::EMPTY;
        for (inst, kind) in &code.blocks[block] {
            let (reads, writes) = units_of(code, machine, *inst, kind);
            live[block].units |= reads.without(written);
            written |= writes;
        }
        (block, written)
    };
    let summaries: Vec<_> = code.cfg.order().iter().rev().map(summarize).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(block, written) in &summaries {
            let after = code.cfg.successors(block).iter().fold(UnitSet::EMPTY, |all, &next| all | live[next].units);
            has_changed |= !live[block].units.includes(after.without(written));
            live[block].units |= after.without(written);
        }
    }
}

fn touches(code: &Code) -> Vec<(Local, Touch, Block)> {
    let (function, mut touches) = (code.function, Vec::with_capacity(2 * code.local_count()));
    let mut set_in = vec![None; code.local_count()];
    for &block in code.cfg.order() {
        for phi in function.phis(block) {
            touches.push((function.result(phi).into(), Touch::SetsByPhi, block));
            let inputs = function.phi_inputs(phi).filter(|input| code.has_block(input.1));
            touches.extend(inputs.map(|(value, from)| (value.into(), Touch::PassesToPhi, from)));
        }
        for &(inst, ref kind) in &code.blocks[block] {
            let values = |operands: &'_ [Operand]| {
                operands.iter().filter_map(|it| it.value()).map(Local::from).collect::<SmallVec<[_; 4]>>()
            };
            let (mut reads, mut sets) = (values(function.inputs(inst)), values(function.results(inst)));
            match *kind {
                Kind::Reload(_, slot) => reads.push(code.spilled(slot)),
                Kind::Spill(_, slot) => sets.push(code.spilled(slot)),
                _ => {}
            }
            let is_exposed = |local: &Local| set_in[local.0 as usize] != Some(block);
            touches.extend(reads.into_iter().filter(is_exposed).map(|local| (local, Touch::ReadsFirst, block)));
            for local in sets {
                set_in[local.0 as usize] = Some(block);
                touches.push((local, Touch::Sets, block));
            }
        }
    }
    touches.sort_unstable();
    touches
}

fn add_locals(code: &Code, live: &mut EntityVec<Block, Live>) {
    let mut setter = EntityVec::<Block, Option<(Local, Touch)>>::default();
    setter.reset(code.function.block_count(), None);
    let mut pending = Vec::new();
    for (local, touch, block) in touches(code) {
        match touch {
            Touch::Sets | Touch::SetsByPhi => setter[block] = Some((local, touch)),
            _ => pending.push((block, touch == Touch::PassesToPhi)),
        }
        while let Some((block, is_at_end)) = pending.pop() {
            if is_at_end && setter[block] == Some((local, Touch::Sets)) || live[block].locals.last() == Some(&local) {
                continue;
            }
            live[block].locals.push(local);
            if setter[block] != Some((local, Touch::SetsByPhi)) {
                pending.extend(code.cfg.predecessors(block).iter().map(|&from| (from, true)));
            }
        }
    }
}
