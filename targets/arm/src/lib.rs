//! The Thumb back end, for ARMv7-A and Cortex-M. `docs/arm.md` says what it supports.

mod branches;
mod compares;
mod far_jumps;
mod frame;
mod guard;
mod loops;
mod lower;
mod multiple;
mod pairs;
mod parallel;
mod passes;
mod registers;
mod security;
mod vectors;
mod zero_tests;

use tinsel_ir::mir::{Cursor, Function, Inst, Opcode};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{Context, Machine, Result};
use tinsel_patterns::arm::{Cond, RULES};
use tinsel_pipeline::{AccessRun, EqualityTest, Planned, Step, Target, Transfer};

/// The back end. The module that it compiles says for which triple, CPU and features.
#[derive(Clone, Copy, Debug)]
pub struct Arm;

impl Target for Arm {
    fn rules(&self) -> &'static RuleSet {
        &RULES
    }

    fn passes(&self) -> &'static [Step] {
        passes::PASSES
    }

    fn handles_interrupts(&self) -> bool {
        true
    }

    fn lower(&self, cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
        lower::lower(cursor, inst, context)
    }

    fn equality_test(&self, function: &Function, branch: Inst) -> Option<EqualityTest> {
        let compare = branches::compare_with_number(function, function.prev(branch)?)?;
        let condition =
            Some(branches::conditional(function, branch)?.cc).filter(|cc| matches!(cc, Cond::Eq | Cond::Ne))?;
        Some(EqualityTest { operand: compare.a, number: compare.b, is_taken_if_equal: condition == Cond::Eq })
    }

    fn transfer(&self, opcode: Opcode) -> Option<Transfer> {
        multiple::transfer(opcode)
    }

    fn merge_accesses(&self, machine: &Machine, run: &AccessRun) -> Option<Vec<Planned>> {
        multiple::merge(machine, run)
    }
}
