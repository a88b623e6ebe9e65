//! The A64 back end, for ARMv8-A Linux. `docs/aarch64.md` says what it supports.

mod aapcs;
mod copies;
mod format;
mod frame;
mod inline_asm;
mod lower;
mod optimize;
mod registers;
mod varargs;

use tinsel_codegen::emit::Format;
use tinsel_codegen::frame::FrameObjects;
use tinsel_codegen::optimize::Stage;
use tinsel_codegen::{Pipeline, Target, lowering};
use tinsel_patterns::aarch64::{RULES, feature, reg};
use tinsel_selector::mir::{Function, TargetOptions};
use tinsel_selector::tables::{Features, PhysReg, RuleSet, UnitSet};
use tinsel_selector::verify::Phase;
use tinsel_selector::{Error, Result};

use crate::aapcs::Aapcs64;
use crate::lower::A64Lowering;
use crate::optimize::A64;
use crate::registers::Registers;

/// The back end, set up for one module.
#[derive(Clone, Debug)]
pub struct AArch64 {
    features: Features,
}

impl AArch64 {
    /// The back end for a triple and features. Its code runs on every CPU, so it ignores the CPU's name.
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
        Ok(AArch64 { features: parse_features(&options.features)? })
    }
}

/// How the features start that change conventions, or ask for hardening or for a way round an erratum.
const DEMANDS: [&str; 6] = ["+reserve-", "+call-saved-", "+tpidr", "+tagged-globals", "+harden-", "+fix-"];

/// Extensions are all optional to use, so only the features that forbid or demand something matter.
fn parse_features(list: &str) -> Result<Features> {
    let mut features = feature::UNALIGNED_ACCESS;
    for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        match item {
            "+strict-align" => features = features.without(feature::UNALIGNED_ACCESS),
            "-strict-align" => features |= feature::UNALIGNED_ACCESS,
            // x18 is never used.
            "+reserve-x18" => {}
            _ if matches!(item, "-fp-armv8" | "-neon") || DEMANDS.iter().any(|start| item.starts_with(start)) => {
                return Err(Error::new(format!("the feature `{item}` is not supported")));
            }
            _ if item.starts_with(['+', '-']) => {}
            _ => return Err(Error::new(format!("the feature `{item}` needs a sign")).note(format!("write `+{item}`"))),
        }
    }
    Ok(features)
}

impl Target for AArch64 {
    fn rules(&self) -> &'static RuleSet {
        &RULES
    }

    fn features(&self, function: &Function) -> Result<Features> {
        function.attributes.features.as_deref().map_or(Ok(self.features), parse_features)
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
        let rules = pipeline.context().machine.rules;
        pipeline.share_locals()?;
        pipeline.optimize(Stage::BeforeLegalizing, &A64, &Registers)?;
        pipeline.required("prepare", Phase::Generic, |(): &mut (), pass| {
            lowering::prepare(pass.function, &Aapcs64(rules))
        })?;
        pipeline.legalize(&mut A64Lowering)?;
        pipeline.optimize(Stage::BeforeSelection, &A64, &Registers)?;
        pipeline.select()?;
        pipeline.optimize(Stage::BeforeAllocation, &A64, &Registers)?;
        pipeline.allocate(&Registers)?;
        pipeline.optimize(Stage::BeforeFrame, &A64, &Registers)?;
        pipeline.shrink_wrap(frame::marks(), &Registers)?;
        pipeline.required("frame", Phase::Framed, |objects: &mut FrameObjects, pass| {
            copies::expand(pass.function)?;
            frame::lay_out(pass.function, objects, rules)
        })?;
        pipeline.optimize(Stage::Layout, &A64, &Registers)?;
        pipeline.fall_through(&A64)
    }
}
