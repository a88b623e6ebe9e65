//! Which parts of the register file instructions touch, and which are live between blocks.

use std::hint::select_unpredictable;

use smallvec::SmallVec;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, EntityVec, Function, Inst, Operand};
use tinsel_ir::tables::{Effect, ImmForm, InstInfo, PhysReg, Props, RuleSet, UnitSet};
use tinsel_mc::operands::imm_kind;

/// It has no units, as a rule set has at most 255 registers.
const NO_REGISTER: PhysReg = PhysReg(u8::MAX);

/// The register units that an instruction's operands name, register lists included. `fixed` registers have none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// What it reads.
    pub reads: UnitSet,
    /// What it writes or clobbers.
    pub writes: UnitSet,
}

impl Effects {
    /// Those of one instruction.
    #[inline(always)]
    pub fn of(function: &Function, inst: Inst, rules: &RuleSet) -> Effects {
        const USUAL_OPERANDS: usize = 4;
        let (info, results) = (rules.inst(function.opcode(inst)), function.result_count(inst));
        let padded = function.padded_operands::<USUAL_OPERANDS>(inst);
        let Some((operands, count)) =
            padded.filter(|padded| padded.1 == info.operands.len() && !info.props.contains(Props::MOVES_LIST))
        else {
            return Effects::of_any(function.operands(inst), results, info, rules);
        };
        let mut effects = Effects::default();
        for (index, operand) in operands.iter().enumerate() {
            // Choosing between registers is cheaper than choosing between their sets.
            let reg = select_unpredictable(index < count, operand.reg().unwrap_or(NO_REGISTER), NO_REGISTER);
            effects.reads |= rules.units(select_unpredictable(index < results, NO_REGISTER, reg));
            effects.writes |= rules.units(select_unpredictable(index < results, reg, NO_REGISTER));
        }
        effects
    }

    #[inline(never)]
    fn of_any(operands: &[Operand], results: usize, info: &InstInfo, rules: &RuleSet) -> Effects {
        let mut effects = Effects::default();
        for (index, operand) in operands.iter().enumerate() {
            match *operand {
                Operand::Reg(reg) if index < results => effects.writes |= rules.units(reg),
                Operand::Reg(reg) => effects.reads |= rules.units(reg),
                Operand::Reads(units) => effects.reads |= units.unpack(),
                Operand::Writes(units) => effects.writes |= units.unpack(),
                _ => {}
            }
        }
        for effect in if info.props.contains(Props::MOVES_LIST) { info.does } else { &[] } {
            match *effect {
                Effect::LoadList { list, .. } => effects.writes |= listed(info, operands, list, rules),
                Effect::StoreList { list, .. } => effects.reads |= listed(info, operands, list, rules),
                _ => {}
            }
        }
        effects
    }

    /// What is live before the instruction, given what is live after it.
    #[inline]
    pub fn live_before(self, after: UnitSet) -> UnitSet {
        after.without(self.writes) | self.reads
    }

    /// Whether the registers of two instructions keep them from changing places.
    #[inline]
    pub fn conflicts_with(self, other: Effects) -> bool {
        self.writes.overlaps(other.reads | other.writes) || other.writes.overlaps(self.reads)
    }
}

fn listed(info: &InstInfo, operands: &[Operand], list: u8, rules: &RuleSet) -> UnitSet {
    let form = imm_kind(info, list.into(), rules).map(|kind| kind.form);
    let (Some(ImmForm::RegisterList(class)), Operand::Imm(mask)) = (form, operands[usize::from(list)]) else {
        return UnitSet::EMPTY;
    };
    let members = rules.class(class).members.indices().map(|index| &rules.registers[index]);
    members.filter(|reg| mask >> reg.number & 1 != 0).fold(UnitSet::EMPTY, |units, reg| units | reg.units)
}

#[derive(Clone, Copy, Default)]
struct Node {
    live_in: UnitSet,
    live_out: UnitSet,
    overwritten: UnitSet,
    is_pending: bool,
}

/// The register units that are live at the edges of blocks.
///
/// Only what operands name counts: the registers that a function keeps for its caller are not live at its returns.
#[derive(Clone, Default)]
pub struct LiveUnits {
    nodes: EntityVec<Block, Node>,
    pending: std::collections::VecDeque<Block>,
}

impl LiveUnits {
    /// Describes `function` as it is now. Its blocks must name all their successors.
    pub fn compute(&mut self, function: &Function, rules: &RuleSet, cfg: &Cfg) {
        self.nodes.reset(function.block_count(), Node::default());
        for &block in cfg.order().iter().rev() {
            let Effects { reads: live_in, writes: overwritten } = of_block(function, block, rules);
            self.nodes[block] = Node { live_in, live_out: UnitSet::EMPTY, overwritten, is_pending: true };
            self.pending.push_back(block);
        }
        while let Some(block) = self.pending.pop_front() {
            self.nodes[block].is_pending = false;
            let live = self.nodes[block].live_in;
            for &from in cfg.predecessors(block) {
                let node = &mut self.nodes[from];
                node.live_out |= live;
                let through = live.without(node.overwritten);
                if !node.live_in.includes(through) {
                    node.live_in |= through;
                    if !std::mem::replace(&mut node.is_pending, true) {
                        self.pending.push_back(from);
                    }
                }
            }
        }
    }

    /// Those of `wanted` that may be live at the end of a block, from a look at the few blocks after it. That is much
    /// quicker than [`LiveUnits::compute`] where only some blocks matter.
    pub fn nearby(function: &Function, rules: &RuleSet, cfg: &Cfg, block: Block, wanted: UnitSet) -> UnitSet {
        const MAX_BLOCKS: usize = 24;
        let (mut live, mut visited) = (UnitSet::EMPTY, 0);
        let mut ways = SmallVec::<[(Block, UnitSet); MAX_BLOCKS]>::from_slice(&[(block, wanted)]);
        while let Some(&(from, open)) = ways.get(visited) {
            let effects = if visited == 0 { Effects::default() } else { of_block(function, from, rules) };
            live |= effects.reads & open;
            let open = open.without(effects.writes | live);
            for &to in if open.is_empty() { &[] } else { cfg.successors(from) } {
                if ways[1..].iter().any(|way| way.0 == to && way.1.includes(open)) {
                    continue;
                }
                if ways.len() == MAX_BLOCKS {
                    live |= open;
                    break;
                }
                ways.push((to, open));
            }
            visited += 1;
        }
        live
    }

    /// What is live at the start of a block.
    #[inline]
    pub fn live_in(&self, block: Block) -> UnitSet {
        self.nodes[block].live_in
    }

    /// What is live at the start of any of a block's successors.
    #[inline]
    pub fn live_out(&self, block: Block) -> UnitSet {
        self.nodes[block].live_out
    }
}

/// What a block reads before it writes it, and what it writes on every way out.
#[inline]
fn of_block(function: &Function, block: Block, rules: &RuleSet) -> Effects {
    let (mut all, mut may_be_skipped) = (Effects::default(), false);
    for inst in function.insts(block) {
        let effects = Effects::of(function, inst, rules);
        all.reads |= effects.reads.without(all.writes);
        // An earlier terminator may leave before this one writes.
        all.writes |= if may_be_skipped { UnitSet::EMPTY } else { effects.writes };
        may_be_skipped = rules.props(function.opcode(inst)).contains(Props::TERMINATOR);
    }
    all
}
