//! Before allocation: puts the members of each run side by side by rising address, and lists them for the allocator.

use std::collections::VecDeque;

use tinsel_ir::mir::{Function, Inst, Position};
use tinsel_ir::{Machine, Result};
use tinsel_pipeline::{Pass, Target};

use super::runs::{Finder, Member, Run, last_in_block};
use crate::regalloc::Groups;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let (mut finder, machine) = (Finder::new(pass.context, true), pass.context.machine);
    let mut next = pass.function.entry();
    while let Some(block) = next {
        finder.gather(pass, block, |function, run| {
            let end = Position::after(function, last_in_block(run));
            run.iter().for_each(|member| function.move_inst(member.inst, end));
            delay_addition(function, &machine, run);
        });
        next = pass.function.next_block(block);
    }
    Ok(())
}

/// Moves an addition to a run's base from just above the run to below it, where it can become writeback.
fn delay_addition(function: &mut Function, machine: &Machine, run: &Run) -> Option<()> {
    const MAX_SCAN: usize = 16;
    let last = run[run.len() - 1].inst;
    let above = || std::iter::successors(Some(last), |&inst| function.prev(inst)).take(run.len() + MAX_SCAN);
    let addition = above().find(|&inst| machine.as_addition(function, inst).is_some_and(|sum| sum.0 == run[0].base))?;
    let sum = function.results(addition).first()?.value()?;
    if !above().take_while(|&inst| inst != addition).any(|inst| function.inputs(inst).contains(&sum.into())) {
        function.move_inst(addition, Position::after(function, last));
    }
    Some(())
}

/// Asks the allocator for the order of registers that lets each run of accesses become one instruction.
pub(crate) fn list_transfers(function: &Function, target: &dyn Target, groups: &mut Groups) {
    /// How many runs back one may find the run that it continues.
    const MAX_RECENT: usize = 4;
    let mut run = Run::new();
    // The last members of the latest runs that are in order, each of which can move its base on to the next.
    let mut recent = VecDeque::<Member>::new();
    let mut visit = |inst: Inst| {
        let member = Member::of(function, inst, target).filter(|_| function.has_only_plain_accesses(inst));
        let goes_on =
            |last: &Member| run.len() < last.transfer.planned && member.is_some_and(|next| last.is_followed_by(&next));
        if !run.last().is_none_or(goes_on) {
            let is_repeated =
                |(index, member): (usize, &Member)| run[..index].iter().any(|other| other.data == member.data);
            let offset = if recent.iter().any(|end| end.is_followed_by(&run[0])) { 0 } else { run[0].offset };
            if let Some(order) = run[0].transfer.order(offset, run.len())
                && !run.iter().enumerate().any(is_repeated)
            {
                groups.add(order, run.iter().map(|member| (member.inst, 0)));
                recent.push_front(run[run.len() - 1]);
                recent.truncate(MAX_RECENT);
            }
            run.clear();
        }
        run.extend(member);
        !run.is_empty()
    };
    for block in function.blocks() {
        let mut is_in_run = false;
        for inst in function.insts(block) {
            if is_in_run || function.next(inst).is_some_and(|next| function.opcode(next) == function.opcode(inst)) {
                is_in_run = visit(inst);
            }
        }
    }
}
