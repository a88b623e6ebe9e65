//! The Thumb-2 back end, for ARMv7-A and Cortex-M. `docs/arm.md` says what it supports.

mod arm_mode;
mod attributes;
mod branches;
mod compares;
mod cpu;
mod format;
mod frame;
mod guard;
mod loops;
mod lower;
mod multiple;
mod pairs;
mod parallel;
mod passes;
mod registers;
mod vectors;
mod zero_tests;

use tinsel_ir::mir::{Cursor, Function, Inst, Opcode, TargetOptions};
use tinsel_ir::tables::{Features, RuleSet};
use tinsel_ir::{Context, Machine, Result};
use tinsel_mc::Format;
use tinsel_patterns::arm::op::view;
use tinsel_patterns::arm::{Cond, RULES};
use tinsel_pipeline::{AccessRun, EqualityTest, Planned, Step, Target, Transfer};

use crate::cpu::Cpu;

/// The back end, set up for one module.
#[derive(Clone, Debug)]
pub struct Arm {
    options: TargetOptions,
    cpu: Cpu,
    features: Features,
}

impl Arm {
    /// The back end for a triple, a CPU and features. With none of them, that is ARMv7-A Linux with hard floats.
    ///
    /// # Errors
    /// If it does not support one of them.
    pub fn new(options: &TargetOptions) -> Result<Arm> {
        let cpu = Cpu::new(options)?;
        Ok(Arm { options: options.clone(), features: cpu.features(), cpu })
    }

    /// Whether a feature, as in `+strict-align`, says what the program needs and not what its CPU has.
    pub fn is_demand(switch: &str) -> bool {
        cpu::is_demand(switch)
    }

    /// The CPU of a function that names one, or features, of its own.
    fn own_cpu(&self, function: &Function) -> Option<Result<Cpu>> {
        let (cpu, features) = (&function.attributes.cpu, &function.attributes.features);
        (cpu.is_some() || features.is_some()).then(|| {
            let mut options = self.options.clone();
            options.cpu = cpu.clone().or(options.cpu);
            options.features = features.clone().unwrap_or(options.features);
            Cpu::new(&options)
        })
    }
}

impl Target for Arm {
    fn rules(&self) -> &'static RuleSet {
        &RULES
    }

    fn passes(&self) -> &'static [Step] {
        passes::PASSES
    }

    fn features(&self, function: &Function) -> Result<Features> {
        self.own_cpu(function).map_or(Ok(self.features), |cpu| Ok(cpu?.features()))
    }

    fn handles_interrupts(&self) -> bool {
        true
    }

    fn format(&self) -> &dyn Format {
        self
    }

    fn lower(&self, cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
        lower::lower(cursor, inst, context)
    }

    fn equality_test(&self, function: &Function, branch: Inst) -> Option<EqualityTest> {
        let compare = function.view_if(function.prev(branch)?, view::CMPri)?;
        let condition = Some(function.view_if(branch, view::Bcc)?.cc).filter(|cc| matches!(cc, Cond::Eq | Cond::Ne))?;
        Some(EqualityTest { operand: compare.a, number: compare.b, is_taken_if_equal: condition == Cond::Eq })
    }

    fn transfer(&self, opcode: Opcode) -> Option<Transfer> {
        multiple::transfer(opcode)
    }

    fn merge_accesses(&self, machine: &Machine, run: &AccessRun) -> Option<Vec<Planned>> {
        multiple::merge(machine, run)
    }
}
