//! Turns a branch that only chooses between cheap values into selects.

use tinsel_ir::analysis::Flow;
use tinsel_ir::edges::{PhiRepair, only_jump, two_way_branch};
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Block, Cursor, EntityVec, Flags, Function, Inst, Position, Ty};
use tinsel_ir::op::{self, view};
use tinsel_ir::{Context, Result};
use tinsel_pipeline::Pass;

use super::size::inst_size;
use super::{is_leaf, is_same};

/// The most that the selects, and the instructions that then always run, may come to.
const MAX_SIZE: u32 = 3;
/// Where more ways meet, looking through the phis for each would take too long.
const MAX_WAYS: usize = 16;

pub(super) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = super::reachable_parts(pass);
    let (mut repair, mut has_changed) = (PhiRepair::default(), false);
    // How many of each block's predecessors are left.
    let mut ways: EntityVec<Block, usize> = table(function.block_count(), 0);
    flow.cfg.order().iter().for_each(|&block| ways[block] = flow.cfg.predecessors(block).len());
    for &block in flow.cfg.order().iter().rev() {
        if let Some(join) = convert(function, context, flow, &mut ways, block) {
            repair.changed(join);
            has_changed = true;
        }
    }
    if has_changed {
        repair.finish(function, flow, context.rules());
        pass.mark_untidy();
    }
    Ok(())
}

/// Returns the block where the two ways met.
fn convert(
    function: &mut Function,
    context: &Context,
    flow: &Flow,
    ways: &mut EntityVec<Block, usize>,
    block: Block,
) -> Option<Block> {
    let (rules, (branch, jump)) = (context.rules(), two_way_branch(function, block)?);
    let beyond = |arm| only_jump(function, arm, rules).filter(|_| ways[arm] == 1).map(|(_, to)| to);
    let (arms, join) = match (beyond(branch.target), beyond(jump.target)) {
        _ if branch.target == jump.target || function[branch.inst].flags.intersects(Flags::HINTS) => return None,
        (Some(a), Some(b)) if a == b => ([branch.target, jump.target], a),
        (Some(to), _) if to == jump.target => ([branch.target, block], to),
        (_, Some(to)) if to == branch.target => ([block, jump.target], to),
        _ => return None,
    };
    if flow.cfg.predecessors(join).len() > MAX_WAYS {
        return None;
    }
    let own_arms = || arms.into_iter().filter(|&arm| arm != block);
    let (mut size, mut moved) = (0, Vec::new());
    for inst in own_arms().flat_map(|arm| function.insts(arm)).filter(|&inst| function.opcode(inst) != op::G_BR) {
        size += inst_size(function, inst, context).max((function.opcode(inst) == op::G_PTR_ADD).into());
        moved.push(Some(inst).filter(|&inst| size <= MAX_SIZE && is_cheap_and_safe(function, context, inst))?);
    }
    let mut choices = Vec::new();
    for phi in function.phis(join) {
        let [a, b] = arms.map(|arm| function.phi_inputs(phi).find(|input| input.1 == arm).map(|input| input.0));
        let (a, b) = a.zip(b)?;
        let ty = function.ty(a);
        let differs = !is_same(function, context.module, a, b);
        let fits = !ty.is_vector() && !ty.is_float() && ty.bits() <= context.machine.abi().pointer.bits();
        size += if differs { Some(1).filter(|_| fits)? } else { 0 };
        choices.push((phi, a, differs.then_some(b)));
    }
    if size > MAX_SIZE || own_arms().any(|arm| function.label(arm).is_some()) {
        return None;
    }
    for inst in moved {
        function.move_inst(inst, Position::Before(branch.inst));
        function.drop_point(inst);
    }
    for (phi, a, b) in choices {
        let chosen = b.map_or(a, |b| Cursor::before(function, branch.inst).select(branch.c, a, b));
        let others = function.phi_inputs(phi).filter(|input| !arms.contains(&input.1));
        let inputs = Vec::from_iter(others.chain([(chosen, block)]));
        function.set_phi_inputs(phi, inputs);
    }
    function.remove(branch.inst);
    function.set(jump.inst, view::G_BR.target, join);
    own_arms().for_each(|arm| super::remove_block(function, arm));
    ways[join] -= 1;
    Some(join)
}

fn is_cheap_and_safe(function: &Function, context: &Context, inst: Inst) -> bool {
    match function.opcode(inst) {
        op::G_ADD | op::G_SUB | op::G_AND | op::G_OR | op::G_XOR | op::G_SHL | op::G_LSHR | op::G_ASHR => {}
        op::G_ZEXT | op::G_SEXT | op::G_TRUNC | op::G_ZEXT_INREG | op::G_SEXT_INREG => {}
        op::G_PTR_ADD | op::G_PTRTOINT | op::G_INTTOPTR | op::G_ICMP | op::G_SELECT => {}
        _ => return is_leaf(function, context.module, inst),
    }
    let ty: Ty = function.ty(function.result(inst));
    !ty.is_vector()
}
