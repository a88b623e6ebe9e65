//! Gives a call that could be a tail call a return of its own, where it shared one with other paths.

use smallvec::SmallVec;
use tinsel_ir::edges::{PhiRepair, only_jump, remove_unreachable};
use tinsel_ir::insts::{input_values, result_values, table};
use tinsel_ir::mir::{Block, Cursor, EntityVec, Function, Inst, Operand, Value};
use tinsel_ir::{Result, op};
use tinsel_pipeline::Pass;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    let mut candidates: Vec<(Block, Block, Inst, Inst)> = (function.blocks())
        .filter_map(|block| {
            let (jump, target) = only_jump(function, block, rules)?;
            let call = function.prev(jump).filter(|&call| may_tail_call(function, call))?;
            bare_return(function, target).map(|_| (target, block, call, jump))
        })
        .collect();
    if candidates.is_empty() {
        return Ok(());
    }
    candidates.sort_unstable();
    let mut repair = PhiRepair::default();
    let mut returned: EntityVec<Block, SmallVec<[Value; 2]>> = table(function.block_count(), SmallVec::new());
    for group in candidates.chunk_by(|a, b| a.0 == b.0) {
        let target = group[0].0;
        let Some(shared) = bare_return(function, target) else { continue };
        group.iter().for_each(|candidate| returned[candidate.1].clear());
        for value in input_values(function, shared) {
            match function.def_with(value, op::G_PHI).filter(|&phi| function.block_of(phi) == Some(target)) {
                Some(phi) => function.phi_inputs(phi).for_each(|(value, from)| returned[from].push(value)),
                None => group.iter().for_each(|candidate| returned[candidate.1].push(value)),
            }
        }
        for &(_, block, call, jump) in group {
            let values = &returned[block];
            let is_whole = values.len() == function.inputs(shared).len();
            if is_whole && (values.is_empty() || result_values(function, call).eq(values.iter().copied())) {
                let operands: SmallVec<[Operand; 2]> = values.iter().map(|&value| value.into()).collect();
                Cursor::before(function, jump).emit(op::G_RETURN, 0, &operands);
                function.remove(jump);
                repair.changed(target);
            }
        }
    }
    repair.finish(function, flow, rules);
    remove_unreachable(function, flow, rules);
    Ok(())
}

fn may_tail_call(function: &Function, inst: Inst) -> bool {
    function.call(inst).is_some_and(|call| function.call_sites[call.site].may_tail_call)
}

/// The return of a block that has nothing else but phis.
fn bare_return(function: &Function, block: Block) -> Option<Inst> {
    let last = function.last_inst(block).filter(|&last| function.opcode(last) == op::G_RETURN)?;
    function.prev(last).is_none_or(|prev| function.opcode(prev) == op::G_PHI).then_some(last)
}
