//! Tidies the graph: skips empty blocks, drops branches that decide nothing, and joins blocks that always run together.

use tinsel_ir::analysis::Flow;
use tinsel_ir::edges::{
    branch_before, final_jump, jump_target, only_jump, remove_unreachable, retarget, set_jump_target,
};
use tinsel_ir::insts::{props, table};
use tinsel_ir::mir::{Block, EntityVec, Function, Position};
use tinsel_ir::tables::Props;
use tinsel_ir::{Context, Result, op};
use tinsel_pipeline::Pass;

use crate::analysis::Effects;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    tidy(function, context, flow);
    Ok(())
}

pub(super) fn tidy(function: &mut Function, context: &Context, flow: &mut Flow) {
    // Dropping a branch can empty its block.
    const MAX_ROUNDS: usize = 3;
    for _ in 0..MAX_ROUNDS {
        if skip_empty_blocks(function, context) {
            flow.invalidate();
        }
        if !drop_idle_branches(function, context) {
            break;
        }
        flow.invalidate();
    }
    remove_unreachable(function, flow, context.rules());
    join_blocks(function, context, flow);
}

fn skip_empty_blocks(function: &mut Function, context: &Context) -> bool {
    let rules = context.rules();
    let mut leads_to: EntityVec<Block, Option<Block>> = table(function.block_count(), None);
    let mut empty = Vec::new();
    for block in function.blocks().skip(1) {
        let only = function.last_inst(block).filter(|&last| function.first_inst(block) == Some(last));
        let Some(target) = only.and_then(|only| jump_target(function, only, rules)) else { continue };
        // One block of a cycle of empty ones stays.
        if destination(&mut leads_to, target) != block {
            leads_to[block] = Some(target);
            empty.push(block);
        }
    }
    for &block in &empty {
        destination(&mut leads_to, block);
    }
    let mut next = function.entry().filter(|_| !empty.is_empty());
    while let Some(block) = next {
        retarget(function, block, rules, |old| leads_to[old]);
        next = function.next_block(block);
    }
    !empty.is_empty()
}

/// Follows a run of empty blocks to its end, and points them all straight there.
fn destination(leads_to: &mut EntityVec<Block, Option<Block>>, mut block: Block) -> Block {
    let end = std::iter::successors(Some(block), |&block| leads_to[block]).last().unwrap_or(block);
    while block != end {
        block = leads_to[block].replace(end).unwrap_or(end);
    }
    end
}

/// Drops each branch that goes where the jump after it goes, or that has a way which is never taken.
fn drop_idle_branches(function: &mut Function, context: &Context) -> bool {
    let rules = context.rules();
    let mut changed = false;
    let mut next = function.entry();
    while let Some(block) = next {
        next = function.next_block(block);
        while let Some((jump, otherwise)) = final_jump(function, block, rules)
            && let Some((branch, _, then)) = branch_before(function, jump, rules)
            && function.result_count(branch) == 0
            && function.opcode(branch) != op::G_BR_UNWIND
        {
            let is_dead_end =
                |to| function.first_inst(to).is_some_and(|first| function.opcode(first) == op::G_UNREACHABLE);
            if then != otherwise && !is_dead_end(then) && !is_dead_end(otherwise) {
                break;
            }
            if is_dead_end(otherwise) {
                set_jump_target(function, jump, then);
            }
            function.remove(branch);
            changed = true;
            let only_compares = |&inst: &_| {
                let writes = Effects::of(function, inst, rules).writes;
                !props(function, inst, rules).intersects(Props::PINNED | Props::MEMORY)
                    && function.result_count(inst) == 1
                    && !writes.is_empty()
                    && context.rules().status_units().includes(writes)
            };
            if let Some(compare) = function.prev(jump).filter(only_compares) {
                function.remove(compare);
            }
        }
    }
    changed
}

fn join_blocks(function: &mut Function, context: &Context, flow: &mut Flow) {
    let mut changed = false;
    for &block in flow.cfg.order() {
        // The graph says quickly that a block is not followed by one of its own.
        if !matches!(flow.cfg.successors(block), [only] if flow.cfg.predecessors(*only).len() == 1) {
            continue;
        }
        while let Some((jump, next)) = only_jump(function, block, context.rules())
            && flow.cfg.predecessors(next).len() == 1
            && function.label(next).is_none()
        {
            function.remove(jump);
            while let Some(inst) = function.first_inst(next) {
                function.move_inst(inst, Position::End(block));
            }
            function.unplace_block(next);
            changed = true;
        }
    }
    if changed {
        flow.invalidate();
    }
}
