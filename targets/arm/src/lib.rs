//! The Thumb-2 back end, for ARMv7-A and Cortex-M. `docs/arm.md` says what it supports.

mod aapcs;
mod allocation;
mod arm_mode;
mod attributes;
mod branches;
mod compares;
mod copies;
mod cpu;
mod format;
mod frame;
mod guard;
mod loops;
mod lower;
mod multiple;
mod optimize;
mod parallel;
mod registers;
mod vectors;
mod zero_tests;

use tinsel_codegen::passes::{FrameMarks, Stage};
use tinsel_codegen::{Pipeline, Scheduler, Target};
use tinsel_ir::Result;
use tinsel_ir::mir::{Block, EntityVec, Function, TargetOptions};
use tinsel_ir::tables::{Features, PhysReg, RuleSet};
use tinsel_ir::verify::Phase;
use tinsel_mc::Format;
use tinsel_patterns::arm::{RULES, feature, op, reg};

use crate::allocation::Registers;
use crate::cpu::Cpu;
use crate::frame::Frames;
use crate::loops::{Counting, Expander};
use crate::lower::ArmLowering;
use crate::optimize::Thumb2;
use crate::parallel::ParallelDsp;
use crate::vectors::Vectors;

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

    fn features(&self, function: &Function) -> Result<Features> {
        self.own_cpu(function).map_or(Ok(self.features), |cpu| Ok(cpu?.features()))
    }

    fn handles_interrupts(&self) -> bool {
        true
    }

    fn format(&self) -> &dyn Format {
        self
    }

    fn pushed_arguments(&self) -> &[PhysReg] {
        &[reg::R0, reg::R1, reg::R2, reg::R3]
    }

    fn run(&self, pipeline: &mut Pipeline) -> Result<()> {
        let machine = pipeline.context().machine;
        pipeline.needing(feature::DSP).optional("parallel-dsp", |pairing: &mut ParallelDsp, pass| {
            pairing.run(pass);
            Ok(())
        })?;
        pipeline.share_locals()?;
        let registers = Registers::new(machine);
        pipeline.optimize(Stage::BeforeLegalizing, &Thumb2, &registers)?;
        pipeline.needing(feature::MVE).optional("vector-blocks", |(): &mut (), pass| {
            vectors::expand_blocks(pass);
            Ok(())
        })?;
        pipeline.needing(feature::MVE).required("vectors", Phase::Generic, |vectors: &mut Vectors, pass| {
            vectors.run(pass);
            Ok(())
        })?;
        pipeline.required("prepare", Phase::Generic, |(): &mut (), pass| lower::prepare(pass.function, &machine))?;
        pipeline.needing(feature::LOB).optional("count-elements", |counting: &mut Counting, pass| {
            counting.count_elements(pass);
            Ok(())
        })?;
        pipeline.legalize(&mut ArmLowering)?;
        pipeline.needing(feature::LOB).optional("hardware-loops", |counting: &mut Counting, pass| {
            counting.count_iterations(pass);
            Ok(())
        })?;
        pipeline.optimize(Stage::BeforeSelection, &Thumb2, &registers)?;
        pipeline.needing(feature::MVE).required("build-vectors", Phase::Legal, |(): &mut (), pass| {
            vectors::build_vectors(pass.function);
            Ok(())
        })?;
        pipeline.select()?;
        pipeline.optimize(Stage::BeforeAllocation, &Thumb2, &registers)?;
        pipeline.needing(feature::MVE).required("forward-predicates", Phase::Selected, |(): &mut (), pass| {
            vectors::forward_predicates(pass.function, &machine);
            Ok(())
        })?;
        pipeline.needing(feature::LOB).optional("pin-counters", |counting: &mut Counting, pass| {
            counting.pin_counters(pass);
            Ok(())
        })?;
        pipeline.needing(feature::MVE).required("place-groups", Phase::Selected, |(): &mut (), pass| {
            vectors::place_groups(pass.function);
            Ok(())
        })?;
        pipeline.allocate(&registers)?;
        pipeline.optimize(Stage::BeforeFrame, &Thumb2, &registers)?;
        pipeline.shrink_wrap(FrameMarks::new(op::Prologue, op::Epilogue), &registers)?;
        pipeline.required("frame", Phase::Framed, |frames: &mut Frames, pass| {
            copies::expand(pass.function, &machine)?;
            frames.lay_out(pass.function, &pass.context).map(|bytes| pass.report_frame(bytes))
        })?;
        pipeline.optimize(Stage::Layout, &Thumb2, &registers)?;
        pipeline.optional("schedule", |scheduler: &mut Scheduler, pass| {
            scheduler.run(pass.function, pass.context.module, machine.rules, machine.rules.units(reg::CPSR));
            pass.keep_graph();
            Ok(())
        })?;
        pipeline.fall_through(&Thumb2)?;
        // These take code whose flags stay within a block and whose blocks name all their successors, and leave neither so.
        let is_plain = pipeline.input_phase() < Phase::Final;
        if is_plain {
            pipeline.needing(feature::LOB).optional("expand-loops", |expander: &mut Expander, pass| {
                expander.run(pass);
                Ok(())
            })?;
        }
        pipeline.needing(feature::MVE).required("vpt-blocks", Phase::Final, |(): &mut (), pass| {
            vectors::open_blocks(pass.function);
            Ok(())
        })?;
        if is_plain {
            improve_conditions(pipeline)?;
        }
        pipeline.shorten()
    }
}

fn improve_conditions(pipeline: &mut Pipeline) -> Result<()> {
    pipeline.optional("fold-compares", |(): &mut (), pass| {
        compares::fold(pass.function, pass.context.machine.rules);
        pass.keep_graph();
        Ok(())
    })?;
    pipeline.optional("if-convert", |(): &mut (), pass| {
        let cfg = pass.flow.graph(pass.function, pass.context.machine.rules);
        if !guard::if_convert(pass.function, &pass.context, cfg) {
            pass.keep_graph();
        }
        Ok(())
    })?;
    pipeline.optional("compare-and-branch", |passed: &mut EntityVec<Block, bool>, pass| {
        zero_tests::branch_on_zero(pass.function, &pass.context, passed);
        pass.keep_graph();
        Ok(())
    })?;
    pipeline.optional("reuse-flags", |(): &mut (), pass| {
        compares::reuse_across_blocks(pass.function, pass.context.machine.rules, pass.flow);
        Ok(())
    })
}
