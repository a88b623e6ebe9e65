//! Turns a compare with zero and its branch into one instruction.

use tinsel_codegen::analysis::Effects;
use tinsel_ir::mir::{Block, EntityVec, Function, Inst};
use tinsel_ir::tables::{RuleSet, UnitSet};
use tinsel_ir::{Context, Level, Result};
use tinsel_patterns::arm::op::view;
use tinsel_patterns::arm::{Cond, class, op};
use tinsel_pipeline::Pass;

use crate::branches::{Fork, compare_with_number};
use crate::registers::{FLAGS, is_in};

/// How far before its branch a compare is looked for.
const REACH: usize = 8;

/// The compare of a low register with zero that serves only a fork's test for equality.
pub(crate) fn zero_test(function: &Function, fork: Fork, rules: &RuleSet) -> Option<Inst> {
    let mut written = UnitSet::EMPTY;
    let mut earlier = std::iter::successors(function.prev(fork.test), |&inst| function.prev(inst)).take(REACH);
    let compare = earlier.find(|&inst| {
        let effects = Effects::of(function, inst, rules);
        written |= effects.writes;
        (effects.reads | effects.writes).overlaps(FLAGS)
    })?;
    let tested = compare_with_number(function, compare).filter(|test| test.b == 0)?.a.reg()?;
    let suits = is_in(class::LOW, tested) && !written.overlaps(rules.units(tested));
    (suits && matches!(fork.condition, Cond::Eq | Cond::Ne)).then_some(compare)
}

/// Uses `CBZ` and `CBNZ`, which only go forwards. Relaxed, they skip a jump: that is no longer than a compare and a
/// branch, but slower, so a branch backwards becomes one only for size.
pub(crate) fn branch_on_zero(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    pass.with_storage(|passed, pass| rewrite_forks(pass.function, &pass.context, passed));
    Ok(())
}

fn rewrite_forks(function: &mut Function, context: &Context, passed: &mut EntityVec<Block, bool>) {
    let (rules, mut next) = (context.machine.rules, function.entry());
    passed.reset(function.block_count(), false);
    while let Some(block) = next {
        (next, passed[block]) = (function.next_block(block), context.level == Level::Speed);
        let Some(fork) = Fork::ending(function, block).filter(|fork| !passed[fork.taken]) else { continue };
        if let Some(compare) = zero_test(function, fork, rules) {
            let opcode = if fork.condition == Cond::Eq { op::CBZ } else { op::CBNZ };
            function.rewrite(fork.test, opcode, 0, &[function.view(compare, view::CMPri).a, fork.taken.into()]);
            function.remove(compare);
        }
    }
}
