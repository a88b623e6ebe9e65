//! Finds compares that only give the flags again, on any machine that keeps them in one register.

use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Function, Inst, Operand};
use tinsel_ir::tables::{PhysReg, Props, RuleSet};

use crate::analysis::Effects;

/// How far before a compare the same one is looked for.
const REACH: usize = 8;

/// Whether all that an instruction does is to set the flags from registers.
#[inline]
pub fn is_compare(function: &Function, inst: Inst, rules: &RuleSet, flags: PhysReg) -> bool {
    matches!(*function.results(inst), [Operand::Reg(written)] if written == flags)
        && !rules.props(function.opcode(inst)).intersects(Props::PINNED | Props::MEMORY)
        && function.inputs(inst).iter().all(|input| input.reg() != Some(flags))
}

/// Whether the flags come from the same compare of the same values. `before` ran before its block, and is latest first.
pub fn is_repeated(function: &Function, compare: Inst, before: impl Iterator<Item = Inst>, rules: &RuleSet) -> bool {
    let Effects { reads, writes } = Effects::of(function, compare, rules);
    let changes = |&inst: &Inst| Effects::of(function, inst, rules).writes.overlaps(reads | writes);
    let earlier = std::iter::successors(function.prev(compare), |&inst| function.prev(inst));
    earlier.chain(before).take(REACH).find(changes).is_some_and(|inst| {
        function.opcode(inst) == function.opcode(compare) && function.operands(inst) == function.operands(compare)
    })
}

/// Drops a compare at the start of a block if the only block before it has just made the same one.
pub fn reuse_across_blocks(function: &mut Function, rules: &RuleSet, cfg: &Cfg, flags: PhysReg) {
    // Later blocks first, so that each finds the compare of the one before it still there.
    for &block in cfg.order().iter().skip(1).rev() {
        let &[before] = cfg.predecessors(block) else { continue };
        let first = function.insts(block).take(2).find(|&inst| is_compare(function, inst, rules, flags));
        if let Some(compare) =
            first.filter(|&first| is_repeated(function, first, function.insts_backwards(before), rules))
        {
            function.remove(compare);
        }
    }
}
