//! After allocation: replaces each run by as few instructions as the target can, and folds in what moves its base.

use smallvec::SmallVec;
use tinsel_ir::analysis::Flow;
use tinsel_ir::insts::props;
use tinsel_ir::mir::{Function, Inst, MemOperand, Object, Operand, Position};
use tinsel_ir::tables::{PhysReg, Props};
use tinsel_mc::operands::suits;

use super::runs::{Finder, Member, Run, last_in_block};
use crate::analysis::Effects;
use crate::passes::{AccessRun, Context, Planned};

/// How far after a run the next thing that happens to its base is looked for.
const MAX_SCAN: usize = 24;
/// Likewise in all, when further accesses through the base keep turning up.
const MAX_CHAIN: usize = 128;

/// What next happens to a base register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    /// This instruction adds a constant to it in place.
    Moved(Inst, i64),
    Overwritten,
    Unknown,
}

pub(in crate::passes) fn run(function: &mut Function, context: &Context, _: &mut Flow) {
    let mut finder = Finder::new(context, false);
    let (mut runs, mut next) = (Vec::<Run>::new(), function.entry());
    while let Some(block) = next {
        finder.gather(function, block, |_, run| runs.push(Run::from_slice(run)));
        for mut run in runs.drain(..) {
            run.iter_mut().for_each(|member| member.refresh(function));
            merge(function, context, &run);
        }
        let mut next_inst = function.first_inst(block);
        while let Some(inst) = next_inst {
            next_inst = function.next(inst);
            fold_into_single(function, context, inst);
        }
        next = function.next_block(block);
    }
}

/// Folds an addition in place into the access, of one register, that last used it as a base.
#[inline]
fn fold_into_single(function: &mut Function, context: &Context, addition: Inst) -> Option<()> {
    let &[Operand::Reg(result), Operand::Reg(input), ..] = function.operands(addition) else { return None };
    (result == input).then_some(())?;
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
    let (mut fate, later) =
        if writer.is_none() { fate(function, context, last, base) } else { (Fate::Unknown, Run::new()) };
    if !later.is_empty() {
        if move_base_on(function, context, run, &later, fate).is_some() {
            return Some(());
        }
        fate = Fate::Unknown;
    }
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

/// Lets a run move its base past itself, where a further run starts that can then be one instruction too.
fn move_base_on(function: &mut Function, context: &Context, run: &Run, later: &Run, fate: Fate) -> Option<()> {
    let (rules, last) = (context.rules(), run[run.len() - 1]);
    let distance = last.offset + i64::from(last.bytes);
    let next = later.iter().position(|member| last.is_followed_by(member))?;
    let count = 1 + later[next..].windows(2).take_while(|pair| pair[0].is_followed_by(&pair[1])).count();
    let ends_exactly = matches!(fate, Fate::Moved(_, step) if step == distance + count as i64 * i64::from(last.bytes));
    let still_reaches = |member: &Member| {
        let kind = rules.inst(member.opcode).operands[2].kind;
        suits(Operand::Imm(member.offset - distance), kind, rules, &mut rules.evaluator())
    };
    if !ends_exactly && context.hooks.transfer_order(last.opcode, 0, count).is_none()
        || !later.iter().all(still_reaches)
    {
        return None;
    }
    let rest = match fate {
        Fate::Moved(addition, step) if step == distance => Some((addition, None)),
        Fate::Moved(addition, step) => {
            Some((addition, Some(context.hooks.addition(last.base.reg()?, step - distance)?)))
        }
        Fate::Overwritten => None,
        Fate::Unknown => return None,
    };
    replace(function, context, run, Position::after(function, last_in_block(run)), Some(distance), false)?;
    later.iter().for_each(|member| function.set_operand(member.inst, 2, Operand::Imm(member.offset - distance)));
    match rest {
        Some((addition, Some((opcode, operands)))) => function.rewrite(addition, opcode, 1, &operands),
        Some((addition, None)) => function.remove(addition),
        None => {}
    }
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

/// What becomes of a base after an instruction, and the single accesses that go through it until then.
fn fate(function: &Function, context: &Context, after: Inst, base: PhysReg) -> (Fate, Run) {
    let (rules, units) = (context.rules(), context.rules().units(base));
    let (mut later, mut allowance) = (Run::new(), if units.is_empty() { 1 } else { MAX_SCAN });
    for inst in std::iter::successors(function.next(after), |&inst| function.next(inst)).take(MAX_CHAIN) {
        let (Effects { reads, writes }, props) = (Effects::of(function, inst, rules), props(function, inst, rules));
        if reads.overlaps(units) {
            let is_through_base = |member: &Member| {
                member.base == base.into() && (member.data != member.base || member.is_load(function))
            };
            if let Some(member) = Member::of(function, inst, context.hooks).filter(is_through_base) {
                later.push(member);
                allowance = MAX_SCAN;
            } else {
                let addition =
                    context.hooks.as_addition(function, inst).filter(|sum| function.results(inst) == [sum.0]);
                return (addition.map_or(Fate::Unknown, |(_, step)| Fate::Moved(inst, step)), later);
            }
        }
        let is_dropped = props.contains(Props::RETURN)
            && context
                .registers
                .allocatable(function)
                .without(context.registers.callee_saved(function))
                .overlaps(units);
        if is_dropped && props.contains(Props::NO_FALLTHROUGH)
            || writes.overlaps(units) && !props.contains(Props::TERMINATOR)
        {
            return (Fate::Overwritten, later);
        }
        allowance -= 1;
        if props.contains(Props::TERMINATOR) || allowance == 0 {
            break;
        }
    }
    (Fate::Unknown, later)
}
