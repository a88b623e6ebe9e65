//! Replaces a short loop of one block by its iterations, if it is known how many those are.

use rustc_hash::FxHashMap;
use tinsel_ir::Result;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::edges::two_way_branch;
use tinsel_ir::mir::{Block, Cursor, Function, Position, Value};
use tinsel_ir::op::{self, view};
use tinsel_pipeline::Pass;

use super::copies::{can_copy, copy_inst};
use super::size::block_size;
use crate::Induction;

/// The most instructions that the iterations may come to, for speed and for size.
const MAX_SIZE: [u64; 2] = [128, 6];
const MAX_ITERATIONS: u64 = 32;
/// What the step, the test and the branch take, of which nothing is left.
const OVERHEAD: u32 = 3;

pub(super) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = super::reachable_parts(pass);
    flow.require(Level::Loops, function, context.rules());
    let chosen = |induction: Induction| {
        let &[block] = &induction.blocks[..] else { return None };
        let repeats = induction.trip_count(function, &flow.cfg, &flow.loops)?.constant(function)?;
        let each = u64::from(block_size(function, block, context).saturating_sub(OVERHEAD));
        let is_short =
            repeats < MAX_ITERATIONS && (repeats + 1) * each <= MAX_SIZE[usize::from(context.prefers_size())];
        // A call takes far longer than the loop's own instructions.
        let calls = function.insts(block).any(|inst| function.opcode(inst) == op::G_CALL);
        (is_short && (repeats == 0 || !calls) && can_copy(function, block, context.rules())).then_some((block, repeats))
    };
    let loops = Vec::from_iter(Induction::find(function, &flow.cfg, &flow.loops).into_iter().filter_map(chosen));
    if !loops.is_empty() {
        loops.into_iter().for_each(|(block, repeats)| flatten(function, block, repeats));
        function.settle_replacements();
        flow.invalidate();
        pass.mark_untidy();
    }
    Ok(())
}

/// The loop's own instructions become the last iteration, so they still define what is used afterwards.
fn flatten(function: &mut Function, block: Block, repeats: u64) {
    let (Some((branch, jump)), phis) = (two_way_branch(function, block), Vec::from_iter(function.phis(block))) else {
        return;
    };
    let work = Vec::from_iter(function.insts(block).skip(phis.len()).take_while(|&inst| inst != branch.inst));
    let inputs = |function: &Function, is_back: bool| -> Vec<Value> {
        phis.iter()
            .filter_map(|&phi| Some(function.phi_inputs(phi).find(|input| (input.1 == block) == is_back)?.0))
            .collect()
    };
    let (mut current, nexts, at) =
        (inputs(function, false), inputs(function, true), Position::after_phis(function, block));
    let mut renamed = FxHashMap::default();
    for _ in 0..repeats {
        renamed.extend(phis.iter().map(|&phi| function.result(phi)).zip(current));
        for &inst in &work {
            let copy = copy_inst(function, inst, at, &mut renamed);
            function.blur_copy(copy);
        }
        current = nexts.iter().map(|next| *renamed.get(next).unwrap_or(next)).collect();
    }
    phis.iter().zip(current).for_each(|(&phi, value)| Cursor::before(function, phi).replace(phi, value));
    function.remove(branch.inst);
    function.set(jump.inst, view::G_BR.target, if branch.target == block { jump.target } else { branch.target });
}
