//! The A64 back end, for ARMv8-A Linux. `docs/aarch64.md` says what it supports.

mod aapcs;
mod copies;
mod cpu;
mod erratum;
mod format;
mod frame;
mod inline_asm;
mod lower;
mod optimize;
mod registers;
mod varargs;

use tinsel_codegen::frame::FrameObjects;
use tinsel_codegen::passes::Stage;
use tinsel_codegen::{Pipeline, Target};
use tinsel_ir::mir::{Function, TargetOptions};
use tinsel_ir::tables::{Features, PhysReg, RuleSet, UnitSet};
use tinsel_ir::verify::Phase;
use tinsel_ir::{Error, Result};
use tinsel_mc::Format;
use tinsel_patterns::aarch64::{RULES, feature, reg};
use tinsel_selector::lowering;

use crate::aapcs::Aapcs64;
use crate::lower::A64Lowering;
use crate::optimize::A64;
use crate::registers::Registers;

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

    fn return_address(&self) -> Option<PhysReg> {
        Some(reg::X30)
    }

    fn half_saved(&self) -> UnitSet {
        registers::HALF_SAVED
    }

    fn run(&self, pipeline: &mut Pipeline) -> Result<()> {
        let machine = pipeline.context().machine;
        let (rules, registers) = (machine.rules, Registers::new(&machine));
        pipeline.share_locals()?;
        pipeline.optimize(Stage::BeforeLegalizing, &A64, &registers)?;
        pipeline.required("prepare", Phase::Generic, |(): &mut (), pass| {
            pass.function.attributes.no_jump_tables |= machine.has(feature::EXECUTE_ONLY);
            lowering::prepare(pass.function, &Aapcs64(rules))
        })?;
        pipeline.legalize(&mut A64Lowering)?;
        if registers.lacks_arguments() {
            pipeline.required("check-arguments", Phase::Legal, |(): &mut (), pass| {
                registers.check_arguments(pass.function)
            })?;
        }
        pipeline.optimize(Stage::BeforeSelection, &A64, &registers)?;
        pipeline.select()?;
        pipeline.optimize(Stage::BeforeAllocation, &A64, &registers)?;
        pipeline.allocate(&registers)?;
        pipeline.optimize(Stage::BeforeFrame, &A64, &registers)?;
        pipeline.shrink_wrap(frame::marks(), &registers)?;
        pipeline.required("frame", Phase::Framed, |objects: &mut FrameObjects, pass| {
            copies::expand(pass.function)?;
            frame::lay_out(pass.function, objects, rules, registers.fixed).map(|bytes| pass.report_frame(bytes))
        })?;
        pipeline.optimize(Stage::Layout, &A64, &registers)?;
        pipeline.fall_through(&A64)?;
        pipeline.needing(feature::FIX_CORTEX_A53_835769).required(
            "erratum-835769",
            Phase::Final,
            |(): &mut (), pass| {
                erratum::part_accesses_from_products(pass.function, rules);
                Ok(())
            },
        )
    }
}
