//! Once registers and the order of blocks are known, turns loops' counters into the instructions made for them.

use tinsel_codegen::Pass;
use tinsel_codegen::analysis::{Effects, LiveUnits};
use tinsel_patterns::arm::{Cond, class, feature, op, reg};
use tinsel_selector::Level;
use tinsel_selector::analysis::Cfg;
use tinsel_selector::mir::{Block, Cursor, EntityVec, Function, Inst, Opcode, Operand, Position};
use tinsel_selector::tables::{PhysReg, RuleSet, UnitSet};

use super::tail::TailLoop;
use crate::branches::Fork;
use crate::registers::{FLAGS, is_in, units};

const LINK: UnitSet = units(reg::LR);
/// How far `LE` reaches, in bytes.
const REACH: usize = 4090;

/// The storage that expanding loops reuses.
#[derive(Default)]
pub(crate) struct Expander {
    cfg: Cfg,
    live: LiveUnits,
    /// Where each block starts, were no instruction shortened.
    offsets: EntityVec<Block, usize>,
}

/// The end of a loop's body.
#[derive(Clone, Copy)]
pub(super) struct Latch {
    pub block: Block,
    pub header: Block,
    pub exit: Block,
    pub fork: Fork,
    /// The `LoopTest`.
    pub test: Inst,
    /// The subtraction from the counter, which nothing after it names.
    pub step: Inst,
    pub counter: PhysReg,
    pub amount: i64,
}

impl Expander {
    pub fn run(&mut self, pass: &mut Pass) {
        let rules = pass.context.machine.rules;
        if !pass.context.machine.has(feature::V8_1M) {
            return;
        }
        let latches: Vec<Latch> =
            pass.function.blocks().filter_map(|block| Latch::ending(pass.function, block, rules)).collect();
        if latches.is_empty() {
            return;
        }
        self.cfg.compute(pass.function, rules);
        self.live.compute(pass.function, rules, &self.cfg);
        self.offsets.reset(pass.function.block_count(), 0);
        let mut offset = 0;
        for block in pass.function.blocks() {
            self.offsets[block] = offset;
            offset += size_of(pass.function, block, rules);
        }
        for latch in latches {
            let origin = pass.function[latch.test].origin;
            let outcome = self.check(pass.function, &latch, rules).and_then(|()| self.expand(pass, &latch));
            if let Err(cause) = outcome {
                latch.revert(pass.function);
                pass.remark(origin, || format!("the loop subtracts and branches: {cause}"));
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
        let (function, rules) = (&mut *pass.function, pass.context.machine.rules);
        if latch.amount != 1 {
            return self.predicate_tail(function, latch, rules);
        }
        latch.end_with(function, op::LE);
        let Some((entry, copy)) = self.start_of(function, latch, rules) else { return Ok(()) };
        if self.skip_if_empty(function, entry, copy, rules).is_none() && pass.context.level == Level::Speed {
            function[copy].opcode = op::DLS;
        }
        Ok(())
    }

    fn predicate_tail(&self, function: &mut Function, latch: &Latch, rules: &RuleSet) -> Result<(), &'static str> {
        let &[entry, _] = self.cfg.predecessors(latch.header) else { return Err("it is entered from several places") };
        let tail = TailLoop::check(function, latch, entry, self.live.live_in(latch.exit), rules)?;
        let jump = function.last_inst(entry).filter(|&jump| function.opcode(jump) == op::B);
        let jump =
            jump.filter(|&jump| function.operand(jump, 0) == latch.header.into()).ok_or("it is entered by a branch")?;
        // Nothing may come between the start and the loop, and no other way may pass the start.
        let (mut at, mut count) = (Position::Before(jump), reg::LR.into());
        if function.terminators(entry, rules).count() > 1 {
            let between = function.new_block_after(entry);
            function.set_operand(jump, 0, between.into());
            at = Position::Before(Cursor::new(function, Position::End(between)).emit(op::B, 0, &[latch.header.into()]));
        } else if let Some((_, copy)) = self.start_of(function, latch, rules) {
            let source = Effects::of(function, copy, rules).reads;
            let mut later = function.insts_backwards(entry).take_while(|&inst| inst != copy);
            let is_kept = later.all(|inst| !Effects::of(function, inst, rules).writes.overlaps(source));
            drop(later);
            if is_kept {
                count = function.operand(copy, 1);
                function.remove(copy);
            }
        }
        tail.rewrite(&mut Cursor::new(function, at), count, latch);
        Ok(())
    }

    /// The one block before a loop, and its copy into the link register.
    fn start_of(&self, function: &Function, latch: &Latch, rules: &RuleSet) -> Option<(Block, Inst)> {
        let &[entry, _] = self.cfg.predecessors(latch.header) else { return None };
        let copy = function.insts_backwards(entry).find(|&inst| touches(function, inst, LINK, rules))?;
        let &[Operand::Reg(reg::LR), Operand::Reg(from)] = function.operands(copy) else { return None };
        (function.opcode(copy) == op::MOVr && is_in(class::GPR, from)).then_some((entry, copy))
    }

    /// Uses `WLS` for the copy and for a branch that goes forwards round the loop if the count is zero.
    fn skip_if_empty(&self, function: &mut Function, entry: Block, copy: Inst, rules: &RuleSet) -> Option<()> {
        let (&[guard], count) = (self.cfg.predecessors(entry), function.operand(copy, 1)) else { return None };
        let fork = Fork::ending(function, guard)?;
        let compare = function.prev(fork.test).filter(|&compare| function.opcode(compare) == op::CMPri)?;
        let mut earlier = function.insts(entry).take_while(|&inst| inst != copy);
        let is_undisturbed = earlier.all(|inst| {
            !touches(function, inst, LINK, rules)
                && !Effects::of(function, inst, rules).writes.overlaps(count.reg().map_or(LINK, units))
        });
        drop(earlier);
        let skips =
            fork.condition == Cond::Eq as i64 && fork.taken != entry && self.offsets[fork.taken] > self.offsets[guard];
        if !(is_undisturbed && skips && function.inputs(compare) == [count, Operand::Imm(0)]) {
            return None;
        }
        function.rewrite(
            fork.test,
            op::WLS,
            2,
            &[reg::LR.into(), reg::CPSR.into(), reg::LR.into(), count, fork.taken.into()],
        );
        function.remove(compare);
        function.remove(copy);
        Some(())
    }
}

impl Latch {
    fn ending(function: &Function, block: Block, rules: &RuleSet) -> Option<Latch> {
        let fork = Fork::ending(function, block)?;
        let before = |inst| std::iter::successors(function.prev(inst), |&inst| function.prev(inst));
        let test = before(fork.test).find(|&inst| touches(function, inst, FLAGS, rules))?;
        let (counter, amount) = match *function.operands(test) {
            [_, Operand::Reg(counter), Operand::Imm(amount)] if function.opcode(test) == op::LoopTest => {
                (counter, amount)
            }
            _ => return None,
        };
        let step = before(fork.test).find(|&inst| inst != test && touches(function, inst, units(counter), rules))?;
        let steps = matches!(function.opcode(step), op::SUBri | op::SUBri12)
            && function.operands(step) == [counter.into(), counter.into(), amount.into()]
            && before(test).any(|inst| inst == step);
        let (header, exit) = match Cond::ALL[fork.condition as usize] {
            Cond::Hi => (fork.taken, fork.otherwise),
            Cond::Ls => (fork.otherwise, fork.taken),
            _ => return None,
        };
        steps.then_some(Latch { block, header, exit, fork, test, step, counter, amount })
    }

    pub fn end_with(&self, function: &mut Function, opcode: Opcode) {
        function.rewrite(
            self.fork.test,
            opcode,
            2,
            &[reg::LR.into(), reg::CPSR.into(), reg::LR.into(), self.header.into()],
        );
        function.set_operand(self.fork.jump, 0, self.exit.into());
        function.remove(self.test);
        function.remove(self.step);
    }

    fn revert(&self, function: &mut Function) {
        let counter = self.counter.into();
        function.rewrite(self.test, op::SUBSri, 2, &[counter, reg::CPSR.into(), counter, self.amount.into()]);
        function.remove(self.step);
    }
}

fn touches(function: &Function, inst: Inst, units: UnitSet, rules: &RuleSet) -> bool {
    let effects = Effects::of(function, inst, rules);
    (effects.reads | effects.writes).overlaps(units)
}

fn size_of(function: &Function, block: Block, rules: &RuleSet) -> usize {
    function.insts(block).map(|inst| rules.inst(function.opcode(inst)).encoding.bytes.len()).sum()
}
