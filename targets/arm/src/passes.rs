//! The table of passes.

use tinsel_codegen::passes::compares::reuse_across_blocks;
use tinsel_codegen::{Scheduler, steps};
use tinsel_ir::mir::{Block, EntityVec};
use tinsel_ir::verify::Phase;
use tinsel_patterns::arm::feature::{DSP, FP32, LOB, MVE};
use tinsel_patterns::arm::reg;
use tinsel_pipeline::Step;

use crate::loops::Expander;
use crate::parallel::ParallelDsp;
use crate::registers::FLAGS;
use crate::vectors::Vectors;
use crate::{compares, frame, guard, loops, pairs, vectors, zero_tests};

/// A pass that cannot fail.
macro_rules! run {
    (|$pass:ident| $body:expr) => {
        |$pass| {
            $body;
            Ok(())
        }
    };
}

pub(crate) const PASSES: &[Step] = &[
    Step::optional("parallel-dsp", run!(|pass| pass.with_storage(ParallelDsp::run))).needing(DSP),
    steps::BEFORE_LEGALIZING,
    Step::optional("vector-blocks", run!(|pass| vectors::expand_blocks(pass))).needing(MVE),
    Step::required("vectors", |pass| pass.with_storage(Vectors::run)).needing(MVE),
    steps::PREPARE,
    Step::optional("count-elements", run!(|pass| loops::count_elements(pass))).needing(LOB),
    steps::LEGALIZE,
    Step::optional("hardware-loops", run!(|pass| loops::count_iterations(pass))).needing(LOB),
    steps::BEFORE_SELECTION,
    Step::required("build-vectors", run!(|pass| vectors::build_vectors(pass.function))).needing(MVE),
    steps::SELECT,
    steps::BEFORE_ALLOCATION,
    Step::required(
        "forward-predicates",
        run!(|pass| vectors::forward_predicates(pass.function, &pass.context.machine)),
    )
    .needing(MVE),
    Step::optional("pin-counters", run!(|pass| loops::pin_counters(pass))).needing(LOB),
    Step::required("place-groups", run!(|pass| vectors::place_groups(pass.function))).needing(MVE),
    steps::ALLOCATE,
    Step::required("pair-copies", pairs::run).needing(FP32),
    steps::MOVES,
    Step::required("frame", frame::run).reaching(Phase::Framed),
    steps::LAYOUT,
    Step::optional("schedule", |pass| {
        pass.with_storage(|scheduler: &mut Scheduler, pass| {
            scheduler.run(pass.function, pass.context.module, &pass.context.machine, FLAGS);
        });
        pass.keep_graph();
        Ok(())
    }),
    steps::BRANCHES,
    // Those that run once take code whose flags stay within a block and whose blocks name all their successors, and
    // leave neither so.
    Step::optional("expand-loops", run!(|pass| pass.with_storage(Expander::run))).needing(LOB).once(),
    Step::required("vpt-blocks", run!(|pass| vectors::open_blocks(pass.function))).needing(MVE),
    Step::optional("fold-compares", |pass| {
        compares::fold(pass.function, pass.context.machine.rules);
        pass.keep_graph();
        Ok(())
    })
    .once(),
    Step::optional("if-convert", |pass| {
        let cfg = pass.flow.graph(pass.function, pass.context.machine.rules);
        if !guard::if_convert(pass.function, &pass.context, cfg) {
            pass.keep_graph();
        }
        Ok(())
    })
    .once(),
    Step::optional("compare-and-branch", |pass| {
        pass.with_storage(|passed: &mut EntityVec<Block, bool>, pass| {
            zero_tests::branch_on_zero(pass.function, &pass.context, passed);
        });
        pass.keep_graph();
        Ok(())
    })
    .once(),
    Step::optional("reuse-flags", |pass| {
        let cfg = pass.flow.graph(pass.function, pass.context.rules());
        reuse_across_blocks(pass.function, pass.context.rules(), cfg, reg::CPSR);
        Ok(())
    })
    .once(),
    steps::SHORTEN,
];
