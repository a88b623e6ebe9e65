//! Once registers and the order of blocks are known, turns loops' counters into the instructions made for them.

use tinsel_codegen::analysis::{Effects, LiveUnits};
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Cursor, Entity, EntityVec, Function, Inst, Opcode, Position};
use tinsel_ir::tables::{PhysReg, RuleSet, UnitSet};
use tinsel_ir::{Level, Result, op as generic};
use tinsel_patterns::arm::op::view;
use tinsel_patterns::arm::{Cond, class, op, reg};
use tinsel_pipeline::Pass;

use super::start::{copy_to_link, hoist_predicate, is_written};
use super::tail::{Places, TailLoop, USED_AFTERWARDS};
use super::unmask::{drop_zeros, holds_zeros, unmask};
use crate::branches::Fork;
use crate::registers::{FLAGS, units};
use crate::vectors::is_predicated;

pub(super) const LINK: UnitSet = units(reg::LR);
/// How far `LE` reaches, in bytes.
const REACH: usize = 4090;

/// The storage that expanding loops reuses.
#[derive(Default)]
pub(super) struct Expander {
    pub(super) live: LiveUnits,
    /// Where each block starts, were no instruction shortened.
    pub(super) offsets: EntityVec<Block, usize>,
}

/// The end of a loop's body.
#[derive(Clone, Copy)]
struct Latch {
    block: Block,
    header: Block,
    exit: Block,
    fork: Fork,
    /// The `LoopTest`.
    test: Inst,
    /// The subtraction from the counter, which nothing after it names.
    step: Inst,
    counter: PhysReg,
    amount: i64,
}

pub(crate) fn expand_loops(pass: &mut Pass) -> Result<()> {
    pass.with_storage(Expander::run);
    Ok(())
}

impl Expander {
    fn run(&mut self, pass: &mut Pass) {
        let rules = pass.context.machine.rules;
        let mut latches = Vec::new();
        let mut next = 0;
        while let Some(test) = pass.function.find_by_opcode(next, |opcode| opcode == op::LoopTest) {
            next = test.index() + 1;
            let latch = pass.function.block_of(test).and_then(|block| Latch::ending(pass.function, block, rules));
            match latch.filter(|latch| latch.test == test) {
                Some(latch) => latches.push(latch),
                None => remark(pass, test, "its counter is used between its step and its branch"),
            }
        }
        if latches.is_empty() {
            return;
        }
        self.live.compute(pass.function, rules, pass.flow.graph(pass.function, rules));
        self.offsets.reset(pass.function.block_count(), 0);
        let mut offset = 0;
        for block in pass.function.blocks() {
            self.offsets[block] = offset;
            offset += size_of(pass.function, block, rules);
        }
        for latch in latches {
            let outcome = self.check(pass.function, &latch, rules).and_then(|()| self.expand(pass, &latch));
            if let Err(cause) = outcome {
                latch.revert(pass.function);
                remark(pass, latch.test, cause);
            }
        }
    }

    fn check(&self, function: &Function, latch: &Latch, rules: &RuleSet) -> Result<(), &'static str> {
        let end = self.offsets[latch.block] + size_of(function, latch.block, rules);
        let require = |holds: bool, cause| holds.then_some(()).ok_or(cause);
        require(latch.counter == reg::LR, "its counter is not in the link register")?;
        require(!self.live.live_in(latch.exit).overlaps(LINK), "its counter is used after it")?;
        require(self.offsets[latch.header] <= self.offsets[latch.block], "its end lies before its start")?;
        require(end - self.offsets[latch.header] <= REACH, "it is too long")
    }

    fn expand(&self, pass: &mut Pass, latch: &Latch) -> Result<(), &'static str> {
        let (function, cfg, rules) = (&mut *pass.function, &pass.flow.cfg, pass.context.machine.rules);
        if latch.amount != 1 {
            return self.predicate_tail(function, cfg, latch, rules);
        }
        latch.end_with(function, op::LE);
        let &[entry, _] = cfg.predecessors(latch.header) else { return Ok(()) };
        let guard = self.guard_of(function, cfg, entry, latch.header, rules);
        if latch.header == latch.block && entry != latch.block {
            hoist_predicate(function, entry, latch.block, rules);
        }
        match (guard, copy_to_link(function, entry, rules)) {
            (Some(guard), _) => guard.start_with(function, op::WLS),
            (None, Some((copy, _))) if pass.context.level == Level::Speed => function[copy].opcode = op::DLS,
            _ => {}
        }
        Ok(())
    }

    fn predicate_tail(
        &self,
        function: &mut Function,
        cfg: &Cfg,
        latch: &Latch,
        rules: &RuleSet,
    ) -> Result<(), &'static str> {
        let ways_in = latch.ways_in(function, cfg).ok_or("it is not entered by plain branches")?;
        let writes_link = |inst| inst != latch.step && Effects::of(function, inst, rules).writes.overlaps(LINK);
        if function.insts(latch.block).any(writes_link) {
            return Err("its counter leaves the link register");
        }
        if function.insts(latch.block).any(|inst| function.opcode(inst) == generic::INLINEASM) {
            return Err("it has inline assembly");
        }
        let live_in = self.live.live_in(latch.header);
        let vectors = rules.class(class::QPR).order.iter().map(|&reg| units(reg));
        let zeros = vectors.filter(|&it| live_in.includes(it) && holds_zeros(function, cfg, latch.header, it, rules));
        let zeros = Places { units: zeros.fold(UnitSet::EMPTY, UnitSet::union), ..Places::default() };
        let TailLoop { forms, changed, masks, implied, .. } =
            TailLoop::check(function, [latch.header, latch.block], (reg::LR.into(), latch.amount), zeros, rules)?;
        let live_after = self.live.live_in(latch.exit);
        if changed.units.overlaps(live_after) {
            return Err(USED_AFTERWARDS);
        }
        masks.into_iter().for_each(|mask| function.remove(mask));
        unmask(function, &implied, live_in | live_after, rules);
        latch.end_with(function, forms.end);

        let &[(entry, way_in)] = &ways_in[..] else {
            let nearest = ways_in.iter().find(|way| function.next_block(way.0) == Some(latch.header));
            let jump = latch.enter_through_new_block(function, nearest.unwrap_or(&ways_in[0]).0, &ways_in);
            Cursor::before(function, jump).emit(forms.start, 1, &[reg::LR.into(), reg::LR.into()]);
            return Ok(());
        };
        let is_only_way_out = function.terminators(entry, rules).count() == 1;
        if is_only_way_out {
            let read = function.insts(latch.block).map(|inst| Effects::of(function, inst, rules).reads);
            drop_zeros(function, entry, read.fold(live_after, UnitSet::union), rules);
        }
        if let Some(guard) = self.guard_of(function, cfg, entry, latch.header, rules)
            && guard.clear_the_way(function, self.live.live_in(guard.fork.taken), rules)
        {
            guard.start_with(function, forms.guarded_start);
            return Ok(());
        }
        // No vector instruction may come between the start and the loop, and no other way may pass the start.
        let (mut jump, mut count) = (way_in, reg::LR);
        if !is_only_way_out {
            jump = latch.enter_through_new_block(function, entry, &ways_in);
        } else if let Some((copy, source)) = copy_to_link(function, entry, rules)
            && !is_written(function, function.insts_backwards(entry).take_while(|&inst| inst != copy), source, rules)
        {
            count = source;
            function.remove(copy);
        }
        Cursor::before(function, jump).emit(forms.start, 1, &[reg::LR.into(), count.into()]);
        Ok(())
    }
}

impl Latch {
    /// The blocks before the loop, each with its one jump or branch to it.
    fn ways_in(&self, function: &Function, cfg: &Cfg) -> Option<Vec<(Block, Inst)>> {
        let way_from = |&entry: &Block| {
            let mut ways = function.insts(entry).filter(|&it| function.inputs(it).contains(&self.header.into()));
            let way = ways.next().filter(|&way| matches!(function.opcode(way), op::B | op::Bcc))?;
            ways.next().is_none().then_some((entry, way))
        };
        cfg.predecessors(self.header).iter().filter(|&&from| from != self.block).map(way_from).collect()
    }

    /// Returns the new block's jump to the loop.
    fn enter_through_new_block(&self, function: &mut Function, after: Block, ways_in: &[(Block, Inst)]) -> Inst {
        let between = function.new_block_after(after);
        for &(_, way) in ways_in {
            function.set(way, if function.opcode(way) == op::B { view::B.to } else { view::Bcc.to }, between);
        }
        Cursor::new(function, Position::End(between)).emit(op::B, 0, &[self.header.into()])
    }

    fn ending(function: &Function, block: Block, rules: &RuleSet) -> Option<Latch> {
        let fork = Fork::ending(function, block)?;
        let before = |inst| std::iter::successors(function.prev(inst), |&inst| function.prev(inst));
        let test = before(fork.test).find(|&inst| touches(function, inst, FLAGS, rules))?;
        let tested = function.view_if(test, view::LoopTest)?;
        let (counter, amount) = (tested.stepped.reg()?, tested.step);
        let step = before(fork.test).find(|&inst| inst != test && touches(function, inst, units(counter), rules))?;
        let steps = matches!(function.opcode(step), op::SUBri | op::SUBri12)
            && function.operands(step) == [counter.into(), counter.into(), amount.into()]
            && before(test).any(|inst| inst == step);
        let (header, exit) = match fork.condition {
            Cond::Hi => (fork.taken, fork.otherwise),
            Cond::Ls => (fork.otherwise, fork.taken),
            _ => return None,
        };
        steps.then_some(Latch { block, header, exit, fork, test, step, counter, amount })
    }

    fn end_with(&self, function: &mut Function, opcode: Opcode) {
        function.rewrite(
            self.fork.test,
            opcode,
            2,
            &[reg::LR.into(), reg::CPSR.into(), reg::LR.into(), self.header.into()],
        );
        function.set(self.fork.jump, view::B.to, self.exit);
        function.remove(self.test);
        function.remove(self.step);
    }

    fn revert(&self, function: &mut Function) {
        let counter = self.counter.into();
        function.rewrite(self.test, op::SUBSri, 2, &[counter, reg::CPSR.into(), counter, self.amount.into()]);
        function.remove(self.step);
    }
}

fn remark(pass: &mut Pass, test: Inst, cause: &str) {
    pass.remark(pass.function[test].origin, || format!("the loop subtracts and branches: {cause}"));
}

pub(super) fn touches(function: &Function, inst: Inst, units: UnitSet, rules: &RuleSet) -> bool {
    let effects = Effects::of(function, inst, rules);
    (effects.reads | effects.writes).overlaps(units)
}

/// At most, with a `VPST` for each instruction that needs one.
fn size_of(function: &Function, block: Block, rules: &RuleSet) -> usize {
    let size = |opcode| rules.inst(opcode).encoding.bytes.len();
    let opcodes = function.insts(block).map(|inst| function.opcode(inst));
    opcodes.map(|opcode| size(opcode) + usize::from(is_predicated(opcode)) * size(op::VPST)).sum()
}
