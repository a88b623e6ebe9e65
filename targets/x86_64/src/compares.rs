//! Removes compares whose flags another instruction gives.

use tinsel_codegen::analysis::Effects;
use tinsel_codegen::passes::compares::{is_compare, is_repeated, reuse_across_blocks};
use tinsel_ir::Result;
use tinsel_ir::mir::{Function, Inst, Operand};
use tinsel_ir::tables::RuleSet;
use tinsel_patterns::x86_64::op::view;
use tinsel_patterns::x86_64::{Cond, op, reg, variant};
use tinsel_pipeline::Pass;

/// How far before a test its register may have been computed.
const REACH: usize = 4;

/// Within each block, drops a compare that is repeated, and a test of what arithmetic has just computed.
pub(crate) fn fold(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let (function, rules) = (&mut *pass.function, pass.context.rules());
    let mut next_block = function.entry();
    while let Some(block) = next_block {
        let mut next = function.first_inst(block);
        while let Some(inst) = next {
            next = function.next(inst);
            if is_compare(function, inst, rules, reg::RFLAGS)
                && (is_repeated(function, inst, std::iter::empty(), rules) || tests_fresh_result(function, inst, rules))
            {
                function.remove(inst);
            }
        }
        next_block = function.next_block(block);
    }
    Ok(())
}

/// Drops a compare that the block before has just made.
pub(crate) fn reuse_flags(pass: &mut Pass) -> Result<()> {
    let rules = pass.context.rules();
    let cfg = pass.flow.graph(pass.function, rules);
    reuse_across_blocks(pass.function, rules, cfg, reg::RFLAGS);
    Ok(())
}

/// Whether this tests a register against itself, only to see if it is zero, and the flags say so already.
fn tests_fresh_result(function: &Function, test: Inst, rules: &RuleSet) -> bool {
    let &[tested @ Operand::Reg(_), again] = function.inputs(test) else { return false };
    let Effects { reads, writes: flags } = Effects::of(function, test, rules);
    let effects = |inst: &Inst| Effects::of(function, *inst, rules);
    let mut earlier = std::iter::successors(function.prev(test), |&inst| function.prev(inst)).take(REACH);
    let has_set_them = |inst| {
        variant::tested::of(function.opcode(inst)) == Some(function.opcode(test)) && function.results(inst)[0] == tested
    };
    if tested != again || !earlier.find(|inst| effects(inst).writes.overlaps(reads | flags)).is_some_and(has_set_them) {
        return false;
    }
    for inst in std::iter::successors(function.next(test), |&inst| function.next(inst)) {
        let condition = || match function.opcode(inst) {
            op::Jcc => Some(function.view(inst, view::Jcc).cc),
            op::SETcc => Some(function.view(inst, view::SETcc).cc),
            op::CMOV32 | op::CMOV64 => Some(function.view(inst, view::CMOV64).cc),
            _ => None,
        };
        if effects(&inst).reads.overlaps(flags) && !matches!(condition(), Some(Cond::E | Cond::Ne)) {
            return false;
        } else if effects(&inst).writes.overlaps(flags) {
            break;
        }
    }
    true
}
