//! Unrolls a loop whose neighbouring lanes belong to different iterations, if they then combine.

use tinsel_ir::analysis::{Flow, Loops, flow};
use tinsel_ir::mir::{Block, Function, Ty};
use tinsel_ir::op::{self, view};
use tinsel_optimize::{Induction, Unrolled};
use tinsel_patterns::arm::feature::SLOW_BRANCH;
use tinsel_pipeline::Pass;

use super::ParallelDsp;

/// The most instructions in an unrolled body, constants included.
const MAX_INSTS: usize = 256;

impl ParallelDsp {
    /// `blocks` are the loops that are worth a try, each with whether it has been paired already.
    pub(super) fn unroll(&mut self, pass: &mut Pass, blocks: &[(Block, bool)]) {
        let (function, rules) = (&*pass.function, pass.context.machine.rules);
        pass.flow.require(flow::Level::Loops, function, rules);
        let Flow { cfg, loops, .. } = &*pass.flow;
        let plan = |induction: Induction| {
            let is_paired = blocks[blocks.binary_search_by_key(&induction.latch, |block| block.0).ok()?].1;
            let factor = if is_paired { 2 } else { factor(function, loops, &induction)? };
            let trips = induction.trip_count(function, cfg, loops)?;
            let is_long = trips.constant(function).is_none_or(|repeats| repeats >= 2 * u64::from(factor));
            let counts_rounds = function.ty(trips.test().tested).bits() > factor.ilog2();
            (is_long && counts_rounds).then_some((induction, factor, trips, is_paired))
        };
        let inductions = Induction::find(function, cfg, loops).into_iter();
        for (induction, factor, trips, is_paired) in inductions.filter_map(plan).collect::<Vec<_>>() {
            let Some(unrolled) = Unrolled::new(pass.function, rules, &induction, factor) else { continue };
            if is_paired || self.pair(pass, unrolled.body(), true) {
                let origin = pass.function[trips.test().branch].origin;
                let gain = if is_paired { "saves taken branches" } else { "makes its lanes neighbours" };
                pass.remark(origin, || format!("this loop is unrolled {factor} times, which {gain}"));
                unrolled.attach(pass.function, rules, &trips, Ty::pointer(0, 32));
            } else {
                unrolled.discard(pass.function);
            }
        }
    }
}

/// Whether a loop will do so little, once it is paired, that its branch takes a good part of its time.
pub(super) fn is_short(pass: &Pass, block: Block) -> bool {
    const MAX_BYTES: u32 = 16;
    let accesses = pass.function.insts(block).flat_map(|inst| pass.function.mems(inst));
    pass.context.machine.has(SLOW_BRANCH)
        && accesses.map(|mem| mem.size.min(MAX_BYTES + 1)).sum::<u32>() <= MAX_BYTES
        && pass.function.insts(block).nth(MAX_INSTS / 4).is_none()
}

/// Enough iterations for two words, or else for one, of the narrowest lanes that the loop loads one after another.
fn factor(function: &Function, loops: &Loops, induction: &Induction) -> Option<u32> {
    let lanes_per_word = |load| {
        let size = Some(function.mems(load)[0].size).filter(|size| matches!(size, 1 | 2))?;
        let address = induction.expand(function, loops, function.view(load, view::G_LOAD).address)?;
        let step = induction.recurrence(function, loops, &address)?.step.as_constant()?;
        (step.unsigned_abs() == size.into()).then_some(4 / size)
    };
    let loads = function.insts(induction.latch).filter(|&inst| function.opcode(inst) == op::G_LOAD);
    let (lanes, length) = (loads.filter_map(lanes_per_word).max()?, function.insts(induction.latch).count());
    [2 * lanes, lanes].into_iter().find(|&factor| factor as usize * length <= MAX_INSTS)
}
