//! The table of passes.

use tinsel_codegen::{Scheduler, steps};
use tinsel_ir::Result;
use tinsel_ir::verify::Phase;
use tinsel_patterns::arm::feature::{CMSE, DSP, FP32, LOB, MVE, OVERLAPPING_LOADS, THUMB1, THUMB2, THUMB2_BASICS};
use tinsel_pipeline::{Pass, Step};

use crate::registers::FLAGS;
use crate::{compares, far_jumps, frame, guard, loops, pairs, parallel, security, vectors, zero_tests};

pub(crate) const PASSES: &[Step] = &[
    steps::MIDDLE_END,
    Step::optional("parallel-dsp", parallel::run).needing(DSP),
    steps::BEFORE_LEGALIZING,
    Step::optional("vector-blocks", vectors::expand_blocks).needing(MVE),
    Step::required("vectors", vectors::run).needing(MVE),
    steps::PREPARE,
    Step::optional("count-elements", loops::count_elements).needing(LOB),
    steps::LEGALIZE,
    Step::optional("hardware-loops", loops::count_iterations).needing(LOB),
    steps::BEFORE_SELECTION,
    Step::required("build-vectors", vectors::build_vectors).needing(MVE),
    steps::SELECT,
    steps::BEFORE_ALLOCATION,
    steps::OVERLAP.needing(OVERLAPPING_LOADS),
    Step::required("forward-predicates", vectors::forward_predicates).needing(MVE),
    Step::optional("merge-selects", vectors::merge_selects).needing(MVE),
    Step::optional("pin-counters", loops::pin_counters).needing(LOB),
    Step::required("place-groups", vectors::place_groups).needing(MVE),
    steps::ASSIGN_REGISTERS,
    Step::optional("copy-lanes", vectors::copy_lanes).needing(MVE),
    steps::AFTER_ALLOCATION,
    Step::required("pair-copies", pairs::run).needing(FP32),
    steps::MOVES,
    Step::required("save-link", far_jumps::prepare).needing(THUMB1),
    Step::required("frame", frame::run).reaching(Phase::Framed),
    steps::LAYOUT,
    Step::optional("schedule", schedule).needing(THUMB2),
    steps::BRANCHES,
    Step::required("clear-secrets", security::run).needing(CMSE),
    // Those that run once take code whose flags stay within a block and whose blocks name all their successors, and
    // leave neither so.
    Step::optional("expand-loops", loops::expand_loops).needing(LOB).once(),
    Step::required("vpt-blocks", vectors::open_blocks).needing(MVE),
    Step::optional("fold-compares", compares::fold).once(),
    Step::optional("if-convert", guard::if_convert).needing(THUMB2).once(),
    Step::optional("compare-and-branch", zero_tests::branch_on_zero).needing(THUMB2_BASICS).once(),
    Step::optional("reuse-flags", compares::reuse_flags).once(),
    steps::SHORTEN,
    Step::required("check-link", far_jumps::check).needing(THUMB1),
];

fn schedule(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    pass.with_storage(|scheduler: &mut Scheduler, pass| {
        scheduler.overlaps_loads = pass.context.machine.has(OVERLAPPING_LOADS);
        let mut next = pass.function.entry();
        while let Some(block) = next {
            next = pass.function.next_block(block);
            if !pass.flow.is_cold(block) {
                scheduler.run_on_block(pass.function, block, pass.context.module, &pass.context.machine, FLAGS);
            }
        }
    });
    Ok(())
}
