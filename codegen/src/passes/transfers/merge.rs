//! After allocation: replaces each run by as few instructions as the target can, and folds in what moves its base.

use smallvec::SmallVec;
use tinsel_ir::Result;
use tinsel_ir::insts::{OffsetAccess, props};
use tinsel_ir::mir::{Function, Inst, MemOperand, Object, Operand, Position};
use tinsel_ir::tables::{PhysReg, Props};
use tinsel_mc::operands::suits;
use tinsel_pipeline::{AccessRun, Pass, Planned};

use super::runs::{Finder, Member, Run, last_in_block};
use crate::analysis::Effects;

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

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let mut finder = Finder::new(pass.context, false);
    let (mut runs, mut next) = (Vec::<Run>::new(), pass.function.entry());
    while let Some(block) = next {
        finder.gather(pass, block, |_, run| runs.push(Run::from_slice(run)));
        for mut run in runs.drain(..) {
            run.iter_mut().for_each(|member| member.refresh(pass.function));
            merge(pass, &run);
        }
        let mut next_inst = pass.function.first_inst(block);
        while let Some(inst) = next_inst {
            next_inst = pass.function.next(inst);
            fold_into_single(pass, inst);
        }
        next = pass.function.next_block(block);
    }
    Ok(())
}

/// Folds an addition in place into the access, of one register, that last used it as a base.
#[inline]
fn fold_into_single(pass: &mut Pass, addition: Inst) -> Option<()> {
    let &[Operand::Reg(result), Operand::Reg(input), ..] = pass.function.operands(addition) else { return None };
    (result == input).then_some(())?;
    let (base, step) = pass
        .context
        .machine
        .as_addition(pass.function, addition)
        .filter(|sum| pass.function.results(addition) == [sum.0])?;
    let units = Some(pass.context.rules().units(base.reg()?)).filter(|units| !units.is_empty())?;
    let touches = |&inst: &Inst| {
        let Effects { reads, writes } = Effects::of(pass.function, inst, pass.context.rules());
        (reads | writes).overlaps(units)
    };
    let access = std::iter::successors(pass.function.prev(addition), |&inst| pass.function.prev(inst))
        .take(MAX_SCAN)
        .find(touches)?;
    let member =
        Member::of(pass.function, access, pass.target).filter(|member| member.base == base && member.data != base)?;
    let mem = pass.function.mems(access)[0];
    if mem.is_plain() && mem.align >= member.transfer.align {
        replace(pass, &[member], Position::Before(access), Some(step), false)?;
        pass.function.remove(addition);
    }
    Some(())
}

fn merge(pass: &mut Pass, run: &Run) -> Option<()> {
    let base = run[0].base.reg()?;
    let last = last_in_block(run);
    let end = Position::after(pass.function, last);
    let writer = run.iter().position(|member| member.is_load(pass.function) && member.data == member.base);
    let (mut fate, later) = if writer.is_none() { fate(pass, last, base) } else { (Fate::Unknown, Run::new()) };
    if !later.is_empty() {
        if move_base_on(pass, run, &later, fate).is_some() {
            return Some(());
        }
        fate = Fate::Unknown;
    }
    if let Fate::Moved(addition, step) = fate
        && replace(pass, run, end, Some(step), false).is_some()
    {
        pass.function.remove(addition);
        return Some(());
    }
    // The piece that overwrites the base comes last.
    let mut postponed = 0..0;
    let mut start = 0;
    while start < run.len() {
        let may_clobber = |count| fate == Fate::Overwritten && count == run.len();
        let fits = |&count: &usize| plan(pass, &run[start..][..count], None, may_clobber(count)).is_some();
        let count = (2..=run.len() - start).rev().find(fits).unwrap_or(1);
        if writer.is_some_and(|writer| (start..start + count).contains(&writer)) {
            postponed = start..start + count;
        } else {
            place(pass, &run[start..][..count], end, may_clobber(count));
        }
        start += count;
    }
    place(pass, &run[postponed], end, false);
    Some(())
}

/// Lets a run move its base past itself, where a further run starts that can then be one instruction too.
fn move_base_on(pass: &mut Pass, run: &Run, later: &Run, fate: Fate) -> Option<()> {
    let (rules, last) = (pass.context.rules(), run[run.len() - 1]);
    let distance = last.offset + i64::from(last.bytes);
    let next = later.iter().position(|member| last.is_followed_by(member))?;
    let count = 1 + later[next..].windows(2).take_while(|pair| pair[0].is_followed_by(&pair[1])).count();
    let ends_exactly = matches!(fate, Fate::Moved(_, step) if step == distance + count as i64 * i64::from(last.bytes));
    let still_reaches = |member: &Member| {
        let kind = rules.inst(member.opcode).operands[OffsetAccess::OFFSET].kind;
        suits(Operand::Imm(member.offset - distance), kind, rules, &mut rules.evaluator())
    };
    if !ends_exactly && last.transfer.order(0, count).is_none() || !later.iter().all(still_reaches) {
        return None;
    }
    let rest = match fate {
        Fate::Moved(addition, step) if step == distance => Some((addition, None)),
        Fate::Moved(addition, step) => {
            Some((addition, Some(pass.context.machine.addition(last.base.reg()?, step - distance)?)))
        }
        Fate::Overwritten => None,
        Fate::Unknown => return None,
    };
    replace(pass, run, Position::after(pass.function, last_in_block(run)), Some(distance), false)?;
    for member in later {
        pass.function.set_operand(member.inst, OffsetAccess::OFFSET, Operand::Imm(member.offset - distance));
    }
    match rest {
        Some((addition, Some((opcode, operands)))) => pass.function.rewrite(addition, opcode, 1, &operands),
        Some((addition, None)) => pass.function.remove(addition),
        None => {}
    }
    Some(())
}

/// Puts some members at `position`, merged if they are several.
fn place(pass: &mut Pass, members: &[Member], position: Position, may_clobber_base: bool) {
    if members.len() < 2 || replace(pass, members, position, None, may_clobber_base).is_none() {
        members.iter().for_each(|member| pass.function.move_inst(member.inst, position));
    }
}

fn plan(pass: &Pass, members: &[Member], step: Option<i64>, may_clobber_base: bool) -> Option<Vec<Planned>> {
    let registers = members.iter().map(|member| member.data.reg()).collect::<Option<SmallVec<[PhysReg; 16]>>>()?;
    let Member { opcode, base, offset, .. } = members[0];
    let is_repeated = !pass.context.prefers_size()
        && pass.function.block_of(members[0].inst).is_some_and(|block| pass.flow.is_repeated(block));
    let run =
        AccessRun { opcode, base: base.reg()?, offset, registers: &registers, step, may_clobber_base, is_repeated };
    pass.target.merge_accesses(&pass.context.machine, &run)
}

fn replace(
    pass: &mut Pass,
    members: &[Member],
    position: Position,
    step: Option<i64>,
    may_clobber_base: bool,
) -> Option<()> {
    let planned = plan(pass, members, step, may_clobber_base)?;
    let (mem, origin) = (merged_mem(pass.function, members), pass.function[members[0].inst].origin);
    for (opcode, operands) in planned {
        let info = pass.context.rules().inst(opcode);
        let inst = pass.function.insert(position, opcode, info.results.into(), &operands, origin);
        if info.props.intersects(Props::MEMORY) {
            pass.function.set_mems(inst, &[mem]);
        }
    }
    if members.len() > 1 {
        pass.remark(origin, || {
            "neighbouring accesses are merged: they are plain and aligned, and their registers suit".into()
        });
    }
    members.iter().for_each(|member| pass.function.remove(member.inst));
    Some(())
}

/// What becomes of a base after an instruction, and the single accesses that go through it until then.
fn fate(pass: &Pass, after: Inst, base: PhysReg) -> (Fate, Run) {
    let (rules, units) = (pass.context.rules(), pass.context.rules().units(base));
    let (mut later, mut allowance) = (Run::new(), if units.is_empty() { 1 } else { MAX_SCAN });
    for inst in std::iter::successors(pass.function.next(after), |&inst| pass.function.next(inst)).take(MAX_CHAIN) {
        let (Effects { reads, writes }, props) =
            (Effects::of(pass.function, inst, rules), props(pass.function, inst, rules));
        if reads.overlaps(units) {
            let is_through_base = |member: &Member| {
                member.base == base.into() && (member.data != member.base || member.is_load(pass.function))
            };
            if let Some(member) = Member::of(pass.function, inst, pass.target).filter(is_through_base) {
                later.push(member);
                allowance = MAX_SCAN;
            } else {
                let addition = pass
                    .context
                    .machine
                    .as_addition(pass.function, inst)
                    .filter(|sum| pass.function.results(inst) == [sum.0]);
                return (addition.map_or(Fate::Unknown, |(_, step)| Fate::Moved(inst, step)), later);
            }
        }
        let is_dropped = props.contains(Props::RETURN)
            && pass
                .context
                .machine
                .allocatable(pass.function)
                .without(pass.context.machine.needs_saving())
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
