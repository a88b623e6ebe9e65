//! The A64 back end, for ARMv8-A Linux. `docs/aarch64.md` says what it supports.

mod cpu;
mod erratum;
mod format;
mod frame;
mod inline_asm;
mod lower;
mod varargs;

use tinsel_codegen::steps;
use tinsel_ir::mir::{Align, Cursor, Function, Inst, Opcode, TargetOptions};
use tinsel_ir::tables::{Features, RuleSet};
use tinsel_ir::verify::Phase;
use tinsel_ir::{Context, Error, Machine, Result};
use tinsel_mc::Format;
use tinsel_patterns::aarch64::op::view;
use tinsel_patterns::aarch64::{RULES, feature, op, variant};
use tinsel_pipeline::{AccessRun, EqualityTest, Planned, Step, Target, Transfer};

const PASSES: &[Step] = &[
    steps::BEFORE_LEGALIZING,
    steps::PREPARE,
    steps::LEGALIZE,
    steps::BEFORE_SELECTION,
    steps::SELECT,
    steps::BEFORE_ALLOCATION,
    steps::ALLOCATE,
    steps::MOVES,
    Step::required("frame", frame::run).reaching(Phase::Framed),
    steps::LAYOUT,
    steps::BRANCHES,
    Step::required("erratum-835769", |pass| {
        erratum::part_accesses_from_products(pass.function, pass.context.rules());
        Ok(())
    })
    .needing(feature::FIX_CORTEX_A53_835769),
];

/// The back end, set up for one module.
#[derive(Clone, Debug)]
pub struct AArch64 {
    options: TargetOptions,
    features: Features,
}

impl AArch64 {
    /// The back end for a triple, a CPU and features.
    ///
    /// # Errors
    /// If the triple or a feature asks for another byte order, object format or calling convention.
    pub fn new(options: &TargetOptions) -> Result<AArch64> {
        let triple = options.triple.as_deref().unwrap_or("aarch64");
        let is_foreign = ["apple", "darwin", "windows", "ilp32"].iter().any(|word| triple.contains(word));
        if is_foreign || !matches!(triple.split('-').next(), Some("aarch64" | "arm64")) {
            return Err(Error::new(format!("the target `{triple}` is not supported"))
                .note("AArch64 code is little-endian ELF with 64-bit pointers, as for `aarch64-linux-gnu`"));
        }
        Ok(AArch64 { options: options.clone(), features: cpu::features(options.cpu.as_deref(), &options.features)? })
    }

    /// Whether a feature, as in `+strict-align`, says what the program needs and not what its CPU has.
    pub fn is_demand(switch: &str) -> bool {
        cpu::is_demand(switch)
    }
}

impl Target for AArch64 {
    fn rules(&self) -> &'static RuleSet {
        &RULES
    }

    fn passes(&self) -> &'static [Step] {
        PASSES
    }

    fn features(&self, function: &Function) -> Result<Features> {
        match (&function.attributes.cpu, &function.attributes.features) {
            (None, None) => Ok(self.features),
            (cpu, features) => cpu::features(
                cpu.as_deref().or(self.options.cpu.as_deref()),
                features.as_ref().unwrap_or(&self.options.features),
            ),
        }
    }

    fn format(&self) -> &dyn Format {
        self
    }

    fn lower(&self, cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
        lower::lower(cursor, inst, context)
    }

    fn equality_test(&self, function: &Function, branch: Inst) -> Option<EqualityTest> {
        // The other tests say nothing about the upper half of the register.
        let opcode = Some(function.opcode(branch)).filter(|&opcode| matches!(opcode, op::CBZX | op::CBNZX))?;
        Some(EqualityTest {
            operand: function.view(branch, view::CBZX).a,
            number: 0,
            is_taken_if_equal: opcode == op::CBZX,
        })
    }

    fn transfer(&self, opcode: Opcode) -> Option<Transfer> {
        variant::paired::of(opcode).map(|_| Transfer::new(Align::BYTE, 2))
    }

    fn merge_accesses(&self, machine: &Machine, run: &AccessRun) -> Option<Vec<Planned>> {
        let paired = variant::paired::of(run.opcode)?;
        let (&[first, second], None) = (run.registers, run.step) else { return None };
        let operands = [first.into(), second.into(), run.base.into(), run.offset.into()];
        machine.rules.fits(paired, view::LDPX.offset.index(), run.offset).then(|| vec![(paired, operands.to_vec())])
    }
}
