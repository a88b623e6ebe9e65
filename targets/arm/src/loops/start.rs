//! How a loop gets its count, and the test for zero that its start can stand for.

use tinsel_codegen::analysis::Effects;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Function, Inst, Opcode, Position};
use tinsel_ir::op as generic;
use tinsel_ir::tables::{PhysReg, Props, RuleSet, UnitSet};
use tinsel_patterns::arm::op::view;
use tinsel_patterns::arm::{Cond, class, op, reg};

use super::expand::{Expander, LINK, touches};
use super::tail::has_unknown_lanes;
use crate::branches::Fork;
use crate::registers::{is_in, units};

impl Expander {
    /// The branch that goes forwards round a loop if its count is zero, in the loop's entry or just before it.
    pub(super) fn guard_of(
        &self,
        function: &Function,
        cfg: &Cfg,
        entry: Block,
        header: Block,
        rules: &RuleSet,
    ) -> Option<Guard> {
        let (block, between) = match (function.terminators(entry, rules).count(), cfg.predecessors(entry)) {
            (1, &[guard]) if function.last_inst(entry).is_some_and(|last| function.opcode(last) == op::B) => {
                (guard, Some(entry))
            }
            _ => (entry, None),
        };
        let fork = Fork::ending(function, block).filter(|fork| fork.otherwise == between.unwrap_or(header))?;
        let compare = function.view_if(function.prev(fork.test)?, view::CMPri).filter(|compare| compare.b == 0)?;
        let (count, compare) = (compare.a.reg()?, compare.inst);
        let goes_forwards = self.offsets.get(fork.taken).is_some_and(|&to| to > self.offsets[block]);
        if fork.condition != Cond::Eq || fork.taken == fork.otherwise || !goes_forwards || !is_in(class::GPR, count) {
            return None;
        }
        let later = || between.into_iter().flat_map(|block| function.insts(block));
        let copy = copy_to_link(function, entry, rules).filter(|copy| copy.1 == count).map(|copy| copy.0);
        let holds_count = match (copy, between) {
            (Some(copy), Some(_)) => {
                let mut earlier = later().take_while(|&inst| inst != copy);
                earlier.all(|inst| !touches(function, inst, LINK, rules) && !is_written(function, [inst], count, rules))
            }
            (Some(copy), None) => {
                !self.live.live_in(fork.taken).overlaps(LINK)
                    && !is_written(
                        function,
                        function.insts_backwards(entry).take_while(|&inst| inst != copy),
                        count,
                        rules,
                    )
            }
            (None, _) => count == reg::LR && !is_written(function, later(), reg::LR, rules),
        };
        holds_count.then_some(Guard { fork, compare, count, copy, between })
    }
}

/// A branch on a loop's count that the loop's start can stand for.
pub(super) struct Guard {
    pub fork: Fork,
    compare: Inst,
    count: PhysReg,
    /// What puts the count in the link register, unless it is there.
    copy: Option<Inst>,
    /// The block that lies between the branch and the loop.
    between: Option<Block>,
}

impl Guard {
    /// Moves the vector instructions that lie between the branch and the loop before the branch, if all can go.
    pub fn clear_the_way(&self, function: &mut Function, live_if_empty: UnitSet, rules: &RuleSet) -> bool {
        let (mut staying, mut moving) = (Effects::default(), Vec::new());
        for inst in self.between.into_iter().flat_map(|block| function.insts(block)) {
            let effects = Effects::of(function, inst, rules);
            if function.opcode(inst) == generic::INLINEASM || has_unknown_lanes(function, inst, rules) {
                return false;
            } else if rules.inst(function.opcode(inst)).switched_lanes().is_none() {
                (staying.reads, staying.writes) = (staying.reads | effects.reads, staying.writes | effects.writes);
            } else if effects.conflicts_with(staying)
                || effects.writes.overlaps(live_if_empty | units(self.count))
                || rules.props(function.opcode(inst)).intersects(Props::MEMORY)
            {
                return false;
            } else {
                moving.push(inst);
            }
        }
        moving.into_iter().for_each(|inst| function.move_inst(inst, Position::Before(self.compare)));
        true
    }

    pub fn start_with(&self, function: &mut Function, opcode: Opcode) {
        let operands = [reg::LR.into(), reg::CPSR.into(), reg::LR.into(), self.count.into(), self.fork.taken.into()];
        function.rewrite(self.fork.test, opcode, 2, &operands);
        self.copy.into_iter().chain([self.compare]).for_each(|inst| function.remove(inst));
    }
}

/// The copy into the link register, and its source, if nothing later in a block names that register.
pub(super) fn copy_to_link(function: &Function, block: Block, rules: &RuleSet) -> Option<(Inst, PhysReg)> {
    let copy = function.insts_backwards(block).find(|&inst| touches(function, inst, LINK, rules))?;
    let from = function.view_if(copy, view::MOVr).filter(|copy| copy.d == reg::LR.into())?.m.reg()?;
    is_in(class::GPR, from).then_some((copy, from))
}

pub(super) fn is_written(
    function: &Function,
    insts: impl IntoIterator<Item = Inst>,
    reg: PhysReg,
    rules: &RuleSet,
) -> bool {
    insts.into_iter().any(|inst| Effects::of(function, inst, rules).writes.overlaps(units(reg)))
}

/// If a loop of one block only ever sets the predicate register to one thing, has its entry do that. Nothing else leaves
/// a predicate there from one block to the next.
pub(super) fn hoist_predicate(function: &mut Function, entry: Block, body: Block, rules: &RuleSet) -> Option<()> {
    let setter = function.insts(body).find(|&inst| touches(function, inst, units(reg::VPR), rules))?;
    let needed = Effects::of(function, setter, rules).reads | units(reg::VPR);
    let is_harmless = |inst| {
        !Effects::of(function, inst, rules).writes.overlaps(needed)
            && !rules.props(function.opcode(inst)).intersects(Props::CALL | Props::SIDE_EFFECTS)
            && function.opcode(inst) != generic::INLINEASM
    };
    // The entry must be no loop itself, whose own predicate would be lost.
    let jump = function.last_inst(entry).filter(|_| function.terminators(entry, rules).count() == 1)?;
    let is_invariant = matches!(function.opcode(setter), op::VCTP8 | op::VCTP16 | op::VCTP32 | op::VMSR)
        && function.insts(body).all(|inst| inst == setter || is_harmless(inst));
    (is_invariant && function.opcode(jump) == op::B).then(|| function.move_inst(setter, Position::Before(jump)))
}
