//! Orders the blocks so that the frequent edges need no jump.
//!
//! Edges join blocks into chains, the one that saves the most first. That also rotates a loop whose test is at its top,
//! since its back edge is a jump that runs every time.

use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::{branch_before, final_jump, jump_target, set_jump_target};
use tinsel_ir::insts::{props, table};
use tinsel_ir::mir::{Block, Cursor, EntityVec, Function, Inst, JumpTable, Operand, Position};
use tinsel_ir::tables::{ImmForm, Props};
use tinsel_ir::{Context, Result};
use tinsel_mc::operands::imm_kind;
use tinsel_pipeline::Pass;

/// What a taken branch costs beyond its instruction.
const TAKEN_COST: f32 = 0.1;
/// How much a jump counts, since it also takes space, and how much one that closes a loop does. Rotating a loop needs a
/// jump on the way in, so it saves no space.
const SPEED_FACTORS: (f32, f32) = (1.5, 1.2);
const SIZE_FACTORS: (f32, f32) = (1e6, 1e-3);

#[derive(Clone, Copy)]
struct Link {
    next: Option<Block>,
    is_head: bool,
    /// For the first or last block of a chain, the block at its other end.
    other_end: Option<Block>,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let Some(entry) = function.entry().filter(|&entry| function.next_block(entry).is_some()) else { return Ok(()) };
    flow.require(Level::Frequencies, function, context.rules());
    let mut links: EntityVec<Block, Link> =
        table(function.block_count(), Link { next: None, is_head: true, other_end: None });
    for (_, from, to) in edges_by_gain(function, context, flow) {
        let (head, tail) = (links[from].other_end.unwrap_or(from), links[to].other_end.unwrap_or(to));
        if links[from].next.is_none() && links[to].is_head && head != to {
            (links[from].next, links[to].is_head) = (Some(to), false);
            (links[head].other_end, links[tail].other_end) = (Some(tail), Some(head));
        }
    }
    // The program's own order keeps related code together, and so branches short and forwards.
    let chain = |head| std::iter::successors(Some(head), |&block| links[block].next);
    let heads: Vec<Block> = function.blocks().filter(|&block| block != entry && links[block].is_head).collect();
    let mut last = entry;
    for block in chain(entry).skip(1).chain(heads.into_iter().flat_map(chain)) {
        function.unplace_block(block);
        function.place_block_after(block, last);
        last = block;
    }
    orient_branches(function, context, flow);
    if !function.jump_tables.is_empty() && keep_tables_forward(function, context) {
        flow.invalidate();
    }
    Ok(())
}

/// The edges that could fall through, with the instructions that each would save.
fn edges_by_gain(function: &Function, context: &Context, flow: &Flow) -> Vec<(f32, Block, Block)> {
    let rules = context.rules();
    let (jump_factor, latch_factor) = if context.prefers_size() { SIZE_FACTORS } else { SPEED_FACTORS };
    let mut dispatches = table(flow.loops.all().count(), false);
    for &block in flow.cfg.order().iter().filter(|_| !function.jump_tables.is_empty()) {
        if let Some(id) = flow.loops.innermost(block) {
            dispatches[id] |=
                function.last_inst(block).and_then(|last| inline_table(function, context, last)).is_some();
        }
    }
    // Beside a call, the jump that closes a loop is not worth one on the way in.
    let calls = |block| function.insts(block).any(|inst| props(function, inst, rules).contains(Props::CALL));
    let mut edges = Vec::with_capacity(2 * flow.cfg.order().len());
    for &from in flow.cfg.order() {
        let Some((jump, otherwise)) = final_jump(function, from, rules) else { continue };
        if let Some((_, _, then)) = branch_before(function, jump, rules) {
            let ways = [then, otherwise].map(|to| (flow.edge_frequency(from, to), to));
            let saved = ways[0].0.min(ways[1].0);
            let forward = ways.into_iter().filter(|way| !flow.loops.is_back_edge(from, way.1));
            // Between equals, the program's own order wins.
            let bias = |to| if function.next_block(from) == Some(to) { 1.001 } else { 1.0 };
            edges.extend(forward.map(|(frequency, to)| ((saved + TAKEN_COST * frequency) * bias(to), from, to)));
        } else if !flow.loops.is_back_edge(from, otherwise) {
            edges.push((flow.frequency(from) * jump_factor * (1.0 + TAKEN_COST), from, otherwise));
        } else if !flow.loops.headed_by(otherwise).is_some_and(|id| dispatches[id]) && !calls(from) {
            edges.push((flow.frequency(from) * latch_factor, from, otherwise));
        }
    }
    // Gains are never negative, so their bits are in their order.
    edges.sort_by_key(|edge| !edge.0.to_bits());
    edges
}

/// Makes each block's last jump the one to the next block, or else the less frequent one.
fn orient_branches(function: &mut Function, context: &Context, flow: &Flow) {
    let rules = context.rules();
    for &block in flow.cfg.order() {
        let next = function.next_block(block);
        let Some((jump, otherwise)) = final_jump(function, block, rules) else { continue };
        let Some((_, _, then)) = branch_before(function, jump, rules) else { continue };
        if next == Some(then)
            || next != Some(otherwise) && flow.edge_frequency(block, otherwise) > flow.edge_frequency(block, then)
        {
            swap_ways(function, context, jump);
        }
    }
}

/// Exchanges the targets of a jump and of the branch before it, if that can be inverted.
pub(super) fn swap_ways(function: &mut Function, context: &Context, jump: Inst) {
    if let Some(otherwise) = jump_target(function, jump, context.rules())
        && let Some((branch, label, then)) = branch_before(function, jump, context.rules())
        && context.machine.invert_branch(function, branch)
    {
        function.set_operand(branch, label, otherwise.into());
        set_jump_target(function, jump, then);
        function[branch].flags = function[branch].flags.opposite_hints();
    }
}

/// The table that follows an instruction in the code. Its short forms reach only forwards.
pub(super) fn inline_table(function: &Function, context: &Context, inst: Inst) -> Option<JumpTable> {
    let rules = context.rules();
    function.operands(inst).iter().enumerate().find_map(|(index, &operand)| {
        let Operand::Table(table) = operand else { return None };
        let form = imm_kind(rules.inst(function.opcode(inst)), index, rules)?.form;
        matches!(form, ImmForm::Table { entry: Some(_) }).then_some(table)
    })
}

/// Reaches each target that lies before its table through a jump that lies after it.
fn keep_tables_forward(function: &mut Function, context: &Context) -> bool {
    let blocks: Vec<Block> = function.blocks().collect();
    let old_count = function.block_count();
    let mut is_behind: EntityVec<Block, bool> = table(old_count, false);
    let mut relay: EntityVec<Block, Option<(Block, Block)>> = table(old_count, None);
    for block in blocks {
        is_behind[block] = true;
        let Some(targets) = function.last_inst(block).and_then(|last| inline_table(function, context, last)) else {
            continue;
        };
        for entry in 0..function.jump_tables[targets].len() {
            let target = function.jump_tables[targets][entry];
            if is_behind.get(target) == Some(&true) {
                let existing = relay[target].filter(|relay| relay.0 == block).map(|relay| relay.1);
                let through = existing.unwrap_or_else(|| {
                    let through = function.new_block_after(block);
                    context.machine.jump(&mut Cursor::new(function, Position::End(through)), target);
                    through
                });
                (relay[target], function.jump_tables[targets][entry]) = (Some((block, through)), through);
            }
        }
    }
    function.block_count() > old_count
}
