//! Gives each loop one block that all its entries pass through, where what it needs can be prepared.

use tinsel_selector::mir::{Block, Cursor, Function, Operand, Position};
use tinsel_selector::op;

use crate::analysis::Loop;
use crate::optimize::Context;
use crate::optimize::edges::{can_retarget, retarget};
use crate::optimize::flow::{Flow, Level};
use crate::optimize::insts::table;

/// The block outside a loop that goes to its header and nowhere else, if that is the only way in.
pub(in crate::optimize) fn preheader(flow: &Flow, id: Loop) -> Option<Block> {
    let mut entries = entries(flow, id);
    entries.next().filter(|&entry| entries.next().is_none() && flow.cfg.successors(entry).len() == 1)
}

fn entries(flow: &Flow, id: Loop) -> impl Iterator<Item = Block> {
    flow.cfg.predecessors(flow.loops.header(id)).iter().copied().filter(move |&from| !flow.loops.contains(id, from))
}

pub(in crate::optimize) fn run(function: &mut Function, context: &Context, flow: &mut Flow) {
    let rules = context.rules();
    flow.require(Level::Loops, function, rules);
    let old_blocks = function.block_count();
    let (mut made_for, mut sources) = (table::<Block, _>(old_blocks, None), Vec::new());
    for id in flow.loops.all() {
        let header = flow.loops.header(id);
        if preheader(flow, id).is_some() || !entries(flow, id).all(|from| can_retarget(function, from, header, rules)) {
            continue;
        }
        let Some(last_entry) = entries(flow, id).last() else { continue };
        let block = function.new_block_after(last_entry);
        for phi in function.phis(header).collect::<Vec<_>>() {
            let reachable = function.phi_inputs(phi).filter(|input| flow.cfg.position(input.1).is_some());
            let (mut inside, outside): (Vec<_>, Vec<_>) = reachable.partition(|input| flow.loops.contains(id, input.1));
            let mut start = outside[0].0;
            if outside.iter().any(|input| input.0 != start) {
                let inputs: Vec<Operand> =
                    outside.iter().flat_map(|&(value, from)| [value.into(), from.into()]).collect();
                let ty = function.ty(start);
                start = Cursor::new(function, Position::End(block)).compute(op::G_PHI, ty, &inputs);
            }
            inside.insert(0, (start, block));
            function.set_phi_inputs(phi, inside);
        }
        Cursor::new(function, Position::End(block)).jump(header);
        made_for[header] = Some((block, id));
        sources.extend(entries(flow, id));
    }
    sources.sort_unstable();
    sources.dedup();
    for &from in &sources {
        retarget(function, from, rules, |to| Some(made_for[to].filter(|made| !flow.loops.contains(made.1, from))?.0));
    }
    if !sources.is_empty() {
        flow.invalidate();
    }
}
