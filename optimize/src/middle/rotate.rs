//! Moves a loop's test from its top to its bottom, with a copy before the loop.

use tinsel_ir::Result;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::{entries, two_way_branch};
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Block, EntityVec};
use tinsel_pipeline::Pass;

use super::copies::{Copies, can_copy, has_plain_edges};
use super::size::block_size;

/// The most instructions that are copied, for speed and for size.
const MAX_SIZE: [u32; 2] = [16, 3];

pub(super) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = super::reachable_parts(pass);
    if function.attributes.minimize_size {
        return Ok(());
    }
    let rules = context.rules();
    flow.require(Level::Loops, function, rules);
    let mut copies = None;
    let mut is_copied: EntityVec<Block, bool> = table(function.block_count(), false);
    for &header in flow.cfg.order() {
        let (Some(id), Some((branch, jump))) = (flow.loops.headed_by(header), two_way_branch(function, header)) else {
            continue;
        };
        let is_inside = |block| flow.loops.contains(id, block);
        let leaves = |&block: &Block| !flow.cfg.successors(block).iter().all(|&to| is_inside(to));
        let mut latches = flow.cfg.predecessors(header).iter().filter(|&&from| is_inside(from));
        let sources = Vec::from_iter(entries(flow, id));
        if is_inside(branch.target) != is_inside(jump.target)
            && !latches.any(leaves)
            && block_size(function, header, context) <= MAX_SIZE[usize::from(context.prefers_size())]
            && can_copy(function, header, rules)
            && sources.iter().all(|&from| !is_copied[from] && has_plain_edges(function, from, rules))
        {
            copies.get_or_insert_with(Copies::default).copy(function, rules, header, &sources, None);
            is_copied[header] = true;
        }
    }
    if let Some(copies) = copies {
        copies.finish(function, flow, context);
        pass.mark_untidy();
    }
    Ok(())
}
