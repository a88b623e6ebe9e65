//! Reading and changing the edges between blocks.

use super::insts::{props, table};
use crate::analysis::flow::Level;
use crate::analysis::{Flow, Loop};
use crate::mir::{Block, Cursor, EntityVec, Function, Inst, Mir, Operand, Position, Value};
use crate::op::operands::{Of_G_BR, Of_G_BRCOND};
use crate::op::view;
use crate::tables::{Props, RuleSet};

/// Where an instruction goes, if it is a plain jump.
#[inline(always)]
pub fn jump_target(function: &Function, inst: Inst, rules: &RuleSet) -> Option<Block> {
    match *function.operands(inst) {
        [Operand::Block(target)] if props(function, inst, rules).contains(Props::NO_FALLTHROUGH) => Some(target),
        _ => None,
    }
}

/// Sends a plain jump elsewhere.
#[inline]
pub fn set_jump_target(function: &mut Function, jump: Inst, target: Block) {
    debug_assert!(matches!(function.operands(jump), [Operand::Block(_)]));
    function.set_operand(jump, view::G_BR.target.index(), target.into());
}

/// The plain jump that ends a block, and its target.
#[inline(always)]
pub fn final_jump(function: &Function, block: Block, rules: &RuleSet) -> Option<(Inst, Block)> {
    let jump = function.last_inst(block)?;
    Some((jump, jump_target(function, jump, rules)?))
}

/// Likewise, if that is the block's only terminator.
#[inline]
pub fn only_jump(function: &Function, block: Block, rules: &RuleSet) -> Option<(Inst, Block)> {
    final_jump(function, block, rules).filter(|_| function.terminators(block, rules).nth(1).is_none())
}

/// The conditional branch just before a jump, the index of its label, and its target.
#[inline]
pub fn branch_before(function: &Function, jump: Inst, rules: &RuleSet) -> Option<(Inst, usize, Block)> {
    let branch = function.prev(jump).filter(|&prev| props(function, prev, rules).contains(Props::TERMINATOR))?;
    let mut operands = function.operands(branch).iter().enumerate();
    operands.find_map(|(index, operand)| Some((branch, index, operand.block()?)))
}

/// The `G_BRCOND` and the `G_BR` that end a block.
#[inline(always)]
pub fn two_way_branch(function: &Function, block: Block) -> Option<(Of_G_BRCOND<Mir>, Of_G_BR<Mir>)> {
    let jump = function.view_if(function.last_inst(block)?, view::G_BR)?;
    Some((function.view_if(function.prev(jump.inst)?, view::G_BRCOND)?, jump))
}

/// Whether the edges to `to` from a block's terminators can be led elsewhere. A jump to a taken address cannot.
pub fn can_retarget(function: &Function, from: Block, to: Block, rules: &RuleSet) -> bool {
    function.label(to).is_none() || !function.terminators(from, rules).any(|inst| has_table(function, inst))
}

#[inline]
pub fn has_table(function: &Function, inst: Inst) -> bool {
    function.operands(inst).iter().any(|operand| matches!(operand, Operand::Table(_)))
}

/// Gives each edge out of a block the target that `new` names. Phis are the caller's business.
#[inline]
pub fn retarget(function: &mut Function, from: Block, rules: &RuleSet, new: impl Fn(Block) -> Option<Block>) {
    let mut next = function.last_inst(from);
    while let Some(inst) = next.filter(|&inst| props(function, inst, rules).contains(Props::TERMINATOR)) {
        for index in 0..function.operands(inst).len() {
            match function.operands(inst)[index] {
                Operand::Block(old) if let Some(new) = new(old) => function.set_operand(inst, index, new.into()),
                Operand::Table(table) => {
                    for entry in 0..function.jump_tables[table].len() {
                        let old = function.jump_tables[table][entry];
                        if let Some(new) = new(old).filter(|_| function.label(old).is_none()) {
                            function.jump_tables[table][entry] = new;
                        }
                    }
                }
                _ => {}
            }
        }
        next = function.prev(inst);
    }
}

/// Removes the blocks that nothing reaches.
pub fn remove_unreachable(function: &mut Function, flow: &mut Flow, rules: &RuleSet) {
    flow.require(Level::Graph, function, rules);
    function.remove_unreachable_blocks(&flow.cfg);
}

/// Changes to edges whose effect on phis is worked out once at the end, so that a block may have many predecessors.
#[derive(Default)]
pub struct PhiRepair {
    /// For a new block, the old one whose phi inputs it passes on.
    stands_for: EntityVec<Block, Option<Block>>,
    changed: Vec<Block>,
}

impl PhiRepair {
    /// Notes that phis take from `new` what they took from `old`.
    pub fn stands_for(&mut self, function: &Function, new: Block, old: Block) {
        self.stands_for.grow(function.block_count(), None);
        self.stands_for[new] = self.stands_for[old].or(Some(old));
    }

    /// Notes that a block's predecessors have changed.
    pub fn changed(&mut self, block: Block) {
        self.changed.push(block);
    }

    pub fn finish(mut self, function: &mut Function, flow: &mut Flow, rules: &RuleSet) {
        if self.changed.is_empty() {
            return;
        }
        flow.invalidate();
        flow.require(Level::Graph, function, rules);
        self.stands_for.grow(function.block_count(), None);
        self.changed.sort_unstable();
        self.changed.dedup();
        let mut taken: EntityVec<Block, Option<Value>> = table(function.block_count(), None);
        for block in self.changed {
            for phi in function.phis(block).collect::<Vec<_>>() {
                function.phi_inputs(phi).for_each(|(value, from)| taken[from] = Some(value));
                let input = |&from: &Block| Some((taken[self.stands_for[from].unwrap_or(from)]?, from));
                function.set_phi_inputs(phi, flow.cfg.predecessors(block).iter().filter_map(input));
            }
        }
    }
}

/// Puts a block of its own on each of some edges, which are sorted by source. The code must be generic.
pub fn split_edges(function: &mut Function, flow: &mut Flow, rules: &RuleSet, edges: &[(Block, Block)]) {
    if edges.is_empty() {
        return;
    }
    let mut repair = PhiRepair::default();
    let mut between: EntityVec<Block, Option<Block>> = table(function.block_count(), None);
    for edges in edges.chunk_by(|a, b| a.0 == b.0) {
        let from = edges[0].0;
        for &(_, to) in edges {
            let block = function.new_block_after(from);
            Cursor::new(function, Position::End(block)).jump(to);
            repair.stands_for(function, block, from);
            repair.changed(to);
            between[to] = Some(block);
        }
        retarget(function, from, rules, |old| between.get(old).copied().flatten());
        edges.iter().for_each(|&(_, to)| between[to] = None);
    }
    repair.finish(function, flow, rules);
}

/// The block outside a loop that goes to its header and nowhere else, if that is the only way in.
pub fn preheader(flow: &Flow, id: Loop) -> Option<Block> {
    let mut entries = entries(flow, id);
    entries.next().filter(|&entry| entries.next().is_none() && flow.cfg.successors(entry).len() == 1)
}

/// The blocks outside a loop that go to its header.
pub fn entries(flow: &Flow, id: Loop) -> impl Iterator<Item = Block> {
    flow.cfg.predecessors(flow.loops.header(id)).iter().copied().filter(move |&from| !flow.loops.contains(id, from))
}
