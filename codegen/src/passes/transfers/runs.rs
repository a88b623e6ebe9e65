//! Finds accesses of consecutive addresses in a block, and moves them next to each other.

use smallvec::SmallVec;
use tinsel_ir::Context;
use tinsel_ir::insts::{OffsetAccess, props, takes_offset};
use tinsel_ir::mir::{Block, Entity, Function, Inst, Opcode, Operand, Position};
use tinsel_ir::tables::{Props, UnitSet};
use tinsel_pipeline::{Pass, Target, Transfer};
use tinsel_selector::alias::{may_alias, must_stay_ordered};

use crate::analysis::Effects;

/// How many other instructions an access may pass, for each member of its run. Passing one holds a register longer.
const PASSED_PER_MEMBER: usize = 5;
const MAX_MEMBERS: usize = 16;

/// An access of one register that could be part of a transfer.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub inst: Inst,
    pub opcode: Opcode,
    pub data: Operand,
    pub base: Operand,
    pub offset: i64,
    pub bytes: u32,
    pub transfer: Transfer,
    /// Where it first stood in its block.
    position: u32,
}

/// Members by rising address, with no gap.
pub(super) type Run = SmallVec<[Member; 8]>;

impl Member {
    #[inline]
    pub fn of(function: &Function, inst: Inst, target: &dyn Target) -> Option<Member> {
        let [mem] = function.mems(inst) else { return None };
        let OffsetAccess { data, base, offset } = OffsetAccess::of(function, inst)?;
        let opcode = function.opcode(inst);
        Some(Member {
            inst,
            opcode,
            data,
            base,
            offset,
            bytes: mem.size,
            transfer: target.transfer(opcode)?,
            position: 0,
        })
    }

    /// Reads the offset again, which changes when the base is moved earlier.
    pub fn refresh(&mut self, function: &Function) {
        self.offset = OffsetAccess::of(function, self.inst).expect("a member keeps its form").offset;
    }

    pub fn is_followed_by(&self, next: &Member) -> bool {
        (self.opcode, self.base, self.offset + i64::from(self.bytes)) == (next.opcode, next.base, next.offset)
    }

    pub fn is_load(&self, function: &Function) -> bool {
        function.result_count(self.inst) > 0
    }
}

/// Why two accesses of neighbouring addresses stay apart.
fn mismatch(function: &Function, a: &Member, b: &Member) -> Option<&'static str> {
    let (x, y) = (function.mems(a.inst)[0], function.mems(b.inst)[0]);
    if !x.is_plain() || !y.is_plain() {
        Some("one is volatile or atomic")
    } else if x.space != y.space {
        Some("they are in different address spaces")
    } else if x.align.max(y.align) < a.transfer.align {
        Some("they are not known to be aligned to a word")
    } else {
        None
    }
}

/// Whether an access stands next to one that it will be merged with.
pub(in crate::passes) fn is_in_run(function: &Function, inst: Inst, target: &dyn Target) -> bool {
    let member = |inst: Option<Inst>| Member::of(function, inst?, target);
    let are_joined = |a, b| {
        member(a).zip(member(b)).is_some_and(|(a, b)| a.is_followed_by(&b) && mismatch(function, &a, &b).is_none())
    };
    are_joined(function.prev(inst), Some(inst)) || are_joined(Some(inst), function.next(inst))
}

/// An access that may turn out to be a member. Those that could be in one run sort together, by address.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Access {
    /// What tells one base from another.
    base: usize,
    /// The stretch without a call that it stands in.
    stretch: u32,
    opcode: Opcode,
    offset: i64,
    position: u32,
    inst: Inst,
}

/// Finds the runs of one block after another.
pub(super) struct Finder<'a> {
    context: Context<'a>,
    accesses: Vec<Access>,
    /// How often each register has been written, which tells its contents apart.
    writes: Vec<usize>,
    /// Whether registers are still to be allocated, so that runs must be short and remarks are of use.
    is_early: bool,
}

impl<'a> Finder<'a> {
    pub fn new(context: Context<'a>, is_early: bool) -> Finder<'a> {
        Finder { context, accesses: Vec::new(), writes: vec![0; context.rules().registers.len()], is_early }
    }

    /// Calls `visit` with each run of a block, once its members stand together in their old order.
    pub fn gather(&mut self, pass: &mut Pass, block: Block, mut visit: impl FnMut(&mut Function, &Run)) {
        if !self.list_accesses(pass.function, block) {
            return;
        }
        self.accesses.sort_unstable();
        let key = |access: &Access| (access.base, access.stretch, access.opcode);
        for alike in self.accesses.chunk_by(|a, b| key(a) == key(b)).filter(|alike| alike.len() > 1) {
            let mut run = Run::new();
            for &Access { inst, position, .. } in alike {
                let Some(member) = Member::of(pass.function, inst, pass.target) else { break };
                let member = Member { position, ..member };
                let follows = run.last().is_some_and(|last| last.is_followed_by(&member));
                if !follows || !self.admits(pass, &mut run, &member) {
                    finish(pass.function, &mut run, &mut visit);
                }
                run.push(member);
            }
            finish(pass.function, &mut run, &mut visit);
        }
    }

    /// Returns false if no two accesses are neighbours, as in most blocks.
    fn list_accesses(&mut self, function: &Function, block: Block) -> bool {
        let rules = self.context.rules();
        self.accesses.clear();
        // Each access marks where it starts and ends, in one of 64 places.
        let (mut stretch, mut starts, mut ends) = (0, 0u64, 0u64);
        for (position, inst) in (0..).zip(function.insts(block)) {
            if let [mem] = function.mems(inst)
                && let Some(OffsetAccess { base, offset, .. }) = OffsetAccess::of(function, inst)
            {
                let base = match base {
                    Operand::Value(value) => 3 * value.index(),
                    Operand::Slot(slot) => 3 * slot.index() + 1,
                    Operand::Reg(reg) => {
                        3 * (usize::from(reg.0) + rules.registers.len() * self.writes[usize::from(reg.0)]) + 2
                    }
                    _ => continue,
                };
                let opcode = function.opcode(inst);
                let mark = |offset: i64| {
                    1 << (base
                        .wrapping_add(11 * usize::from(opcode.0))
                        .wrapping_add((offset >> mem.size.trailing_zeros().min(8)) as usize)
                        % 64)
                };
                (starts, ends) = (starts | mark(offset), ends | mark(offset + i64::from(mem.size)));
                self.accesses.push(Access { base, stretch, opcode, offset, position, inst });
            } else if props(function, inst, rules).contains(Props::CALL) {
                stretch += 1;
            }
            let results = if self.is_early { &[] } else { function.results(inst) };
            for reg in results.iter().filter_map(|result| result.reg()) {
                self.writes[usize::from(reg.0)] += 1;
            }
        }
        starts & ends != 0
    }

    fn admits(&self, pass: &mut Pass, run: &mut Run, member: &Member) -> bool {
        let function = &*pass.function;
        if run.len() >= if self.is_early { member.transfer.planned } else { MAX_MEMBERS } {
            return false;
        }
        run.push(*member);
        let obstacle = mismatch(function, &run[run.len() - 2], member).or_else(|| self.obstacle(function, run));
        run.pop();
        if let Some(reason) = obstacle.filter(|_| self.is_early) {
            let origin = function[member.inst].origin;
            pass.remark(origin, || format!("this access and the one below it in memory stay apart: {reason}"));
        }
        obstacle.is_none()
    }

    /// What keeps loads from going up to the first of them, or stores from going down to the last.
    fn obstacle(&self, function: &Function, run: &Run) -> Option<&'static str> {
        let (rules, is_load) = (self.context.rules(), run[0].is_load(function));
        let step = |inst| if is_load { function.next(inst) } else { function.prev(inst) };
        let ordered = in_order_from_anchor(function, run);
        let (anchor, mut moving) = ordered.split_first()?;
        let base = anchor.base.reg().map_or(UnitSet::EMPTY, |reg| rules.units(reg));
        let effects = |inst| Effects::of(function, inst, rules);
        let mut allowance = run.len() * PASSED_PER_MEMBER;
        // What the members met so far have loaded.
        let mut loaded = effects(anchor.inst).writes;
        let mut at = anchor.inst;
        while let Some(nearest) = moving.first() {
            let Some(inst) = step(at).filter(|_| allowance > 0) else { return Some("they are too far apart") };
            at = inst;
            if inst == nearest.inst {
                if loaded.overlaps(base | effects(inst).writes) {
                    return Some("a register is reused");
                }
                loaded |= effects(inst).writes;
                moving = &moving[1..];
                continue;
            }
            allowance -= 1;
            let changes_base = anchor.base.reg().is_some_and(|reg| function.results(inst).contains(&reg.into()));
            if changes_base || moving.iter().any(|member| effects(member.inst).conflicts_with(effects(inst))) {
                return Some("a register is reused");
            }
            if props(function, inst, rules).intersects(Props::MEMORY)
                && moving.iter().any(|member| self.clashes(function, member, inst))
            {
                return Some("an access between them may touch the same memory");
            }
        }
        None
    }

    fn clashes(&self, function: &Function, member: &Member, other: Inst) -> bool {
        let rules = self.context.rules();
        if must_stay_ordered(function, rules, member.inst, other) {
            return true;
        }
        if let ([mem], &[_, base, Operand::Imm(offset)]) = (function.mems(other), function.operands(other))
            && base == member.base
            && takes_offset(rules, function.opcode(other), 1)
            && (offset + i64::from(mem.size) <= member.offset || member.offset + i64::from(member.bytes) <= offset)
        {
            return false;
        }
        may_alias(function, self.context.module, rules, member.inst, other)
    }
}

/// The member that stays where it is, and then the others by their distance from it.
fn in_order_from_anchor<'r>(function: &Function, run: &'r Run) -> SmallVec<[&'r Member; 8]> {
    let mut ordered: SmallVec<[_; 8]> = run.iter().collect();
    ordered.sort_unstable_by_key(|member| member.position);
    if !run[0].is_load(function) {
        ordered.reverse();
    }
    ordered
}

#[inline]
fn finish(function: &mut Function, run: &mut Run, visit: &mut impl FnMut(&mut Function, &Run)) {
    if run.len() > 1 {
        for pair in in_order_from_anchor(function, run).windows(2) {
            let (placed, inst) = (pair[0].inst, pair[1].inst);
            let to =
                if pair[0].is_load(function) { Position::after(function, placed) } else { Position::Before(placed) };
            if to != Position::Before(inst) {
                function.move_inst(inst, to);
            }
        }
        visit(function, run);
    }
    run.clear();
}

/// The member of a gathered run that stands last.
pub(super) fn last_in_block(run: &Run) -> Inst {
    run.iter().fold(run[0], |last, member| if member.position > last.position { *member } else { last }).inst
}
