//! Before allocation: puts the members of each run side by side by rising address, and lists them for the allocator.

use tinsel_selector::mir::{Function, Position};

use super::runs::{Finder, Member, Run, last_in_block};
use crate::optimize::flow::Flow;
use crate::optimize::{Context, OptimizerHooks};
use crate::regalloc::Groups;

pub(in crate::optimize) fn run(function: &mut Function, context: &Context, _: &mut Flow) {
    let mut finder = Finder::new(context, true);
    let mut next = function.entry();
    while let Some(block) = next {
        finder.gather(function, block, |function, run| {
            let end = Position::after(function, last_in_block(run));
            run.iter().for_each(|member| function.move_inst(member.inst, end));
        });
        next = function.next_block(block);
    }
}

/// Asks the allocator for the order of registers that lets each run of accesses become one instruction.
/// It is for [`RegisterHooks::groups`](crate::regalloc::RegisterHooks::groups).
pub fn list_transfers(function: &Function, hooks: &dyn OptimizerHooks, groups: &mut Groups) {
    let mut run = Run::new();
    for inst in function.blocks().flat_map(|block| function.insts(block)) {
        let member = Member::of(function, inst, hooks).filter(|_| function.has_only_plain_accesses(inst));
        let goes_on =
            |last: &Member| run.len() < last.transfer.planned && member.is_some_and(|next| last.is_followed_by(&next));
        if !run.last().is_none_or(goes_on) {
            let is_repeated =
                |(index, member): (usize, &Member)| run[..index].iter().any(|other| other.data == member.data);
            if let Some(order) = hooks.transfer_order(run[0].opcode, run[0].offset, run.len())
                && !run.iter().enumerate().any(is_repeated)
            {
                groups.add(order, run.iter().map(|member| (member.inst, 0)));
            }
            run.clear();
        }
        run.extend(member);
    }
}
