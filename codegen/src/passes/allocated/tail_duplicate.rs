//! Replaces a jump to a short block by a copy of the block: returns, computed gotos and the tests of loops.

use smallvec::SmallVec;
use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::{branch_before, final_jump, has_table, only_jump, remove_unreachable};
use tinsel_ir::insts::{duplicate, length, props};
use tinsel_ir::mir::{Block, Function, Inst, Operand, Position};
use tinsel_ir::tables::Props;
use tinsel_ir::{Context, Result, op};
use tinsel_pipeline::Pass;

use super::placement::{inline_table, swap_ways};

/// The most instructions that are copied for one jump.
const MAX_COPIED: usize = 12;
/// Each copy of a computed goto adds an edge to each of its targets. This bounds those of a function.
const MAX_NEW_EDGES: usize = 1 << 16;
/// A copy may end in a jump of its own, which is then replaced in turn.
const MAX_COPIES: usize = 2;
/// How many instructions may be added to save one jump in each call of the function, and how many such jumps count.
const JUMP_PRICE: f32 = 4.0;
const MAX_FREQUENCY: f32 = 2.0;

type Path = SmallVec<[Inst; MAX_COPIED]>;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    let far_jump = |function: &Function, block| {
        only_jump(function, block, rules).filter(|jump| jump.1 != block && function.next_block(block) != Some(jump.1))
    };
    let sources: Vec<Block> = function.blocks().filter(|&block| far_jump(function, block).is_some()).collect();
    if sources.is_empty() {
        return Ok(());
    }
    flow.require(Level::Frequencies, function, rules);
    let (mut edges_left, mut changed) = (MAX_NEW_EDGES, false);
    for block in sources.into_iter().filter(|&block| flow.cfg.position(block).is_some()) {
        for _ in 0..MAX_COPIES {
            let Some((jump, target)) = far_jump(function, block) else { break };
            let Some(path) = path_from(function, context, target) else { break };
            let new_edges = path.iter().flat_map(|&inst| function.operands(inst)).map(|operand| match *operand {
                Operand::Table(table) => function.jump_tables[table].len(),
                _ => 0,
            });
            let new_edges = new_edges.sum::<usize>();
            if new_edges > edges_left || path.contains(&jump) || !pays(function, context, flow, block, &path) {
                break;
            }
            edges_left -= new_edges;
            function.remove(jump);
            path.into_iter().for_each(|inst| _ = duplicate(function, inst, Position::End(block)));
            if let Some((jump, _)) = final_jump(function, block, rules)
                && branch_before(function, jump, rules)
                    .is_some_and(|branch| function.next_block(block) == Some(branch.2))
            {
                swap_ways(function, context, jump);
            }
            changed = true;
        }
    }
    if changed {
        flow.invalidate();
        remove_unreachable(function, flow, rules);
    }
    Ok(())
}

/// The instructions from the start of a block up to the end of the first terminators that do more than fall through.
fn path_from(function: &Function, context: &Context, mut block: Block) -> Option<Path> {
    let mut path = Path::new();
    for _ in 0..MAX_COPIED {
        for inst in function.insts(block) {
            if path.len() == MAX_COPIED
                || function.opcode(inst) == op::INLINEASM
                || inline_table(function, context, inst).is_some()
            {
                return None;
            }
            path.push(inst);
        }
        match only_jump(function, block, context.rules()) {
            Some((_, next)) if function.next_block(block) == Some(next) => (_, block) = (path.pop(), next),
            _ => return (!path.is_empty()).then_some(path),
        }
    }
    None
}

fn pays(function: &Function, context: &Context, flow: &Flow, block: Block, path: &[Inst]) -> bool {
    let rules = context.rules();
    let last = path[path.len() - 1];
    let Some(end) = function.block_of(last) else { return false };
    let mut growth = path.iter().map(|&inst| length(function.opcode(inst), rules)).sum::<u32>() as f32 - 1.0;
    // The share of the runs in which the copy needs one jump fewer.
    let mut saved = 1.0;
    if let Some((jump, otherwise)) = final_jump(function, end, rules)
        && let Some((_, _, then)) = branch_before(function, jump, rules)
    {
        if function.next_block(block).is_some_and(|next| next == then || next == otherwise) {
            growth -= 1.0;
        } else if function.next_block(end) == Some(otherwise) {
            saved = (flow.edge_frequency(end, then) / flow.frequency(end)).min(1.0);
        }
    }
    if growth <= 0.0 {
        return true;
    }
    if context.prefers_size() || path.iter().any(|&inst| props(function, inst, rules).contains(Props::CALL)) {
        return false;
    }
    // Each copy of a computed goto is also predicted on its own.
    has_table(function, last) || flow.frequency(block).min(MAX_FREQUENCY) * saved * JUMP_PRICE >= growth
}
