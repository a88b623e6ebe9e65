//! After allocation: replaces each run by as few instructions as the target can, and folds in what moves its base.

use smallvec::SmallVec;
use tinsel_selector::mir::{Function, Inst, MemOperand, Object, Position};
use tinsel_selector::tables::{PhysReg, Props};

use super::runs::{Finder, Member, Run, last_in_block};
use crate::analysis::Effects;
use crate::optimize::flow::Flow;
use crate::optimize::insts::props;
use crate::optimize::{AccessRun, Context, Planned};

/// How far after a run the next thing that happens to its base is looked for.
const MAX_SCAN: usize = 24;

/// What next happens to a base register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    /// This instruction adds a constant to it in place.
    Moved(Inst, i64),
    Overwritten,
    Unknown,
}

pub(in crate::optimize) fn run(function: &mut Function, context: &Context, _: &mut Flow) {
    let mut finder = Finder::new(context, false);
    let mut next = function.entry();
    while let Some(block) = next {
        finder.gather(function, block, |function, run| _ = merge(function, context, run));
        let mut next_inst = function.first_inst(block);
        while let Some(inst) = next_inst {
            next_inst = function.next(inst);
            fold_into_single(function, context, inst);
        }
        next = function.next_block(block);
    }
}

/// Folds an addition in place into the access, of one register, that last used it as a base.
fn fold_into_single(function: &mut Function, context: &Context, addition: Inst) -> Option<()> {
    let (base, step) =
        context.hooks.as_addition(function, addition).filter(|sum| function.results(addition) == [sum.0])?;
    let units = Some(context.rules().units(base.reg()?)).filter(|units| !units.is_empty())?;
    let touches = |&inst: &Inst| {
        let Effects { reads, writes } = Effects::of(function, inst, context.rules());
        (reads | writes).overlaps(units)
    };
    let access =
        std::iter::successors(function.prev(addition), |&inst| function.prev(inst)).take(MAX_SCAN).find(touches)?;
    let member =
        Member::of(function, access, context.hooks).filter(|member| member.base == base && member.data != base)?;
    let mem = function.mems(access)[0];
    if mem.is_plain() && mem.align >= member.transfer.align {
        replace(function, context, &[member], Position::Before(access), Some(step), false)?;
        function.remove(addition);
    }
    Some(())
}

fn merge(function: &mut Function, context: &Context, run: &Run) -> Option<()> {
    let base = run[0].base.reg()?;
    let last = last_in_block(run);
    let end = Position::after(function, last);
    let writer = run.iter().position(|member| member.is_load(function) && member.data == member.base);
    let fate = if writer.is_none() { fate(function, context, last, base) } else { Fate::Unknown };
    if let Fate::Moved(addition, step) = fate
        && replace(function, context, run, end, Some(step), false).is_some()
    {
        function.remove(addition);
        return Some(());
    }
    // The piece that overwrites the base comes last.
    let mut postponed = 0..0;
    let mut start = 0;
    while start < run.len() {
        let may_clobber = |count| fate == Fate::Overwritten && count == run.len();
        let fits = |&count: &usize| plan(context, &run[start..][..count], None, may_clobber(count)).is_some();
        let count = (2..=run.len() - start).rev().find(fits).unwrap_or(1);
        if writer.is_some_and(|writer| (start..start + count).contains(&writer)) {
            postponed = start..start + count;
        } else {
            place(function, context, &run[start..][..count], end, may_clobber(count));
        }
        start += count;
    }
    place(function, context, &run[postponed], end, false);
    Some(())
}

/// Puts some members at `position`, merged if they are several.
fn place(function: &mut Function, context: &Context, members: &[Member], position: Position, may_clobber_base: bool) {
    if members.len() < 2 || replace(function, context, members, position, None, may_clobber_base).is_none() {
        members.iter().for_each(|member| function.move_inst(member.inst, position));
    }
}

fn plan(context: &Context, members: &[Member], step: Option<i64>, may_clobber_base: bool) -> Option<Vec<Planned>> {
    let registers = members.iter().map(|member| member.data.reg()).collect::<Option<SmallVec<[PhysReg; 16]>>>()?;
    let Member { opcode, base, offset, .. } = members[0];
    let run = AccessRun { opcode, base: base.reg()?, offset, registers: &registers, step, may_clobber_base };
    context.hooks.merge_accesses(&context.machine, &run)
}

fn replace(
    function: &mut Function,
    context: &Context,
    members: &[Member],
    position: Position,
    step: Option<i64>,
    may_clobber_base: bool,
) -> Option<()> {
    let planned = plan(context, members, step, may_clobber_base)?;
    let (mem, origin) = (merged_mem(function, members), function[members[0].inst].origin);
    for (opcode, operands) in planned {
        let info = context.rules().inst(opcode);
        let inst = function.insert(position, opcode, info.results.into(), &operands, origin);
        if info.props.intersects(Props::MEMORY) {
            function.set_mems(inst, &[mem]);
        }
    }
    if members.len() > 1 {
        context.remark(
            origin,
            "neighbouring accesses are merged",
            "they are plain and aligned, and their registers suit",
        );
    }
    members.iter().for_each(|member| function.remove(member.inst));
    Some(())
}

fn merged_mem(function: &Function, members: &[Member]) -> MemOperand {
    let mems = || members.iter().map(|member| function.mems(member.inst)[0]);
    let first = function.mems(members[0].inst)[0];
    let mut merged = first.piece(0, mems().map(|mem| mem.size).sum());
    merged.align = merged.align.max(members[0].transfer.align);
    merged.invariant = mems().all(|mem| mem.invariant);
    if mems().any(|mem| mem.object != first.object) {
        (merged.object, merged.offset) = (Object::Unknown, None);
    }
    merged
}

fn fate(function: &Function, context: &Context, after: Inst, base: PhysReg) -> Fate {
    let (rules, units) = (context.rules(), context.rules().units(base));
    for inst in std::iter::successors(function.next(after), |&inst| function.next(inst)).take(MAX_SCAN) {
        let Effects { reads, writes } = Effects::of(function, inst, rules);
        if reads.overlaps(units) {
            let addition =
                context.hooks.as_addition(function, inst).filter(|_| function.results(inst) == [base.into()]);
            return addition.map_or(Fate::Unknown, |(_, step)| Fate::Moved(inst, step));
        }
        if props(function, inst, rules).contains(Props::TERMINATOR) {
            break;
        }
        if writes.overlaps(units) {
            return Fate::Overwritten;
        }
    }
    Fate::Unknown
}
