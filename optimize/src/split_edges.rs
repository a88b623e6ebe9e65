//! Makes blocks for other passes to put code in: one before each loop, and one on each edge that has a phi input of its
//! own and is not the likely way. Those that stay empty go again after allocation.

use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::{branch_before, can_retarget, entries, final_jump, preheader, retarget, split_edges};
use tinsel_ir::insts::{is_movable, table};
use tinsel_ir::mir::{Block, Cursor, Flags, Function, Operand, Position};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{Result, op};
use tinsel_pipeline::Pass;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    flow.require(Level::Loops, function, rules);
    let edges = edges_with_own_inputs(function, flow, rules);
    add_preheaders(function, flow, rules);
    split_edges(function, flow, rules, &edges);
    Ok(())
}

fn edges_with_own_inputs(function: &Function, flow: &Flow, rules: &RuleSet) -> Vec<(Block, Block)> {
    let mut edges = Vec::new();
    let is_join = |&&to: &&Block| flow.cfg.predecessors(to).len() > 1 && flow.loops.headed_by(to).is_none();
    for &to in flow.cfg.order().iter().filter(is_join) {
        for (value, from) in function.phis(to).flat_map(|phi| function.phi_inputs(phi)) {
            let is_own = |def| {
                function.block_of(def) == Some(from)
                    && is_movable(function, def, rules)
                    && function.opcode(def) != op::G_IMPLICIT_DEF
            };
            if flow.cfg.successors(from).len() > 1
                && function.uses(value) == 1
                && function.def(value).is_some_and(is_own)
                && !is_likely(function, flow, rules, from, to)
                && can_retarget(function, from, to, rules)
            {
                edges.push((from, to));
            }
        }
    }
    edges.sort_unstable();
    edges.dedup();
    edges
}

fn is_likely(function: &Function, flow: &Flow, rules: &RuleSet, from: Block, to: Block) -> bool {
    let Some((jump, otherwise)) = final_jump(function, from, rules) else { return false };
    let Some((branch, _, then)) = branch_before(function, jump, rules) else { return false };
    let (hint, other) = if to == then { (Flags::LIKELY, otherwise) } else { (Flags::UNLIKELY, then) };
    function[branch].flags.contains(hint) || flow.loops.is_exit(from, other) && !flow.loops.is_exit(from, to)
}

fn add_preheaders(function: &mut Function, flow: &mut Flow, rules: &RuleSet) {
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
