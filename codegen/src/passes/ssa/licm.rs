//! Moves what a loop does not change out of it, for as long as there are registers to hold the results.

use smallvec::SmallVec;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::analysis::{Flow, Loop};
use tinsel_ir::edges::preheader;
use tinsel_ir::insts::{
    hash_inst, home, input_values, is_movable_past_dead_flags, is_only_copied, length, loads_variable,
    may_change_memory, names_helper, props, replace_results, result_values, same_computation, table,
};
use tinsel_ir::mir::{Block, EntityVec, Function, Inst, Position, Value};
use tinsel_ir::tables::Props;
use tinsel_ir::{Context, Result, op};
use tinsel_pipeline::Pass;
use tinsel_selector::alias::{may_alias, must_stay_ordered};

use super::pressure::{Banks, PerBank};

/// A loop with more instructions that change memory keeps its loads.
const MAX_WRITERS: usize = 16;
/// How long a chain of instructions, each needing the one before, may leave a loop.
const MAX_ROUNDS: usize = 8;
/// How many instructions may lie between two of such a chain.
const CHAIN_REACH: usize = 4;
/// An instruction that costs more may trap or be slow, and runs only where the program ran it.
const MAX_SPECULATED_COST: u16 = 3;
/// Registers kept back, since the estimate of what a loop needs is low.
const RESERVE: PerBank = PerBank::all(1);
/// A loop whose calls run less often than this, for each entry, may use the registers that they change.
const RARE_CALLS: f32 = 0.5;
/// How many times over a hoisted instruction must pay for itself.
const LEAST_RETURN: f32 = 1.5;

/// What is known of a loop, its inner loops included.
#[derive(Clone, Default)]
struct Summary {
    /// Its blocks that are in no inner loop.
    blocks: Vec<Block>,
    /// One more than [`MAX_WRITERS`] stands for too many.
    writers: SmallVec<[Inst; 4]>,
    /// How often it calls.
    calls: f32,
    /// The most registers that an inner loop needs.
    inner_pressure: PerBank,
}

struct Hoister<'a> {
    context: &'a Context<'a>,
    flow: &'a Flow,
    banks: Banks,
    /// The last loop that counted a value as held throughout, and the last block that counted it as live.
    held_in: EntityVec<Value, Option<Loop>>,
    live_in: EntityVec<Value, Option<Block>>,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    flow.require(Level::Loops, function, rules);
    if flow.loops.all().next().is_none() {
        return Ok(());
    }
    super::dead_code::remove_cycles(function, flow, rules);
    flow.require(Level::Frequencies, function, rules);
    let mut summaries: EntityVec<Loop, Summary> = table(flow.loops.all().count(), Summary::default());
    for &block in flow.cfg.order() {
        let Some(id) = flow.loops.innermost(block) else { continue };
        let summary = &mut summaries[id];
        summary.blocks.push(block);
        for inst in function.insts(block).filter(|&inst| may_change_memory(function, inst, rules)) {
            if summary.writers.len() <= MAX_WRITERS {
                summary.writers.push(inst);
            }
            if props(function, inst, rules).contains(Props::CALL) {
                summary.calls += flow.frequency(block);
            }
        }
    }
    let mut hoister = Hoister {
        context,
        flow,
        banks: Banks::new(function, context),
        held_in: table(function.value_count(), None),
        live_in: table(function.value_count(), None),
    };
    for id in flow.loops.all() {
        let summary = std::mem::take(&mut summaries[id]);
        let pressure = hoister.hoist(function, id, &summary);
        if let Some(parent) = flow.loops.parent(id) {
            let parent = &mut summaries[parent];
            parent.writers.extend(summary.writers);
            parent.writers.truncate(MAX_WRITERS + 1);
            parent.calls += summary.calls;
            parent.inner_pressure = parent.inner_pressure.max(pressure);
        }
    }
    function.settle_replacements();
    Ok(())
}

impl Hoister<'_> {
    fn is_outside(&self, function: &Function, id: Loop, value: Value) -> bool {
        home(function, value).is_some_and(|block| !self.flow.loops.contains(id, block))
    }

    /// The registers that hold values throughout a loop, and the most that a block needs beside those.
    fn pressure(&mut self, function: &Function, id: Loop, summary: &Summary) -> (PerBank, PerBank) {
        let (mut held, mut most) = (PerBank::default(), summary.inner_pressure);
        let header = self.flow.loops.header(id);
        for value in function.phis(header).map(|phi| function.result(phi)) {
            self.held_in[value] = Some(id);
            held = held.plus(self.banks.weight(function.class(value)));
        }
        for &block in &summary.blocks {
            let mut live = PerBank::default();
            for inst in function.insts_backwards(block).take_while(|&inst| function.opcode(inst) != op::G_PHI) {
                for value in result_values(function, inst).filter(|&value| self.live_in[value] == Some(block)) {
                    live = live.minus(self.banks.weight(function.class(value)));
                }
                for value in input_values(function, inst) {
                    let weight = self.banks.weight(function.class(value));
                    if self.held_in[value] == Some(id) {
                    } else if self.is_outside(function, id, value) {
                        self.held_in[value] = Some(id);
                        held = held.plus(weight);
                    } else if self.live_in[value].replace(block) != Some(block) {
                        live = live.plus(weight);
                    }
                }
                most = most.max(live);
            }
        }
        (held, most)
    }

    /// Returns how many registers the loop needs afterwards.
    fn hoist(&mut self, function: &mut Function, id: Loop, summary: &Summary) -> PerBank {
        let rules = self.context.rules();
        let (held, local) = self.pressure(function, id, summary);
        let mut needed = held.plus(local);
        let Some(preheader) = preheader(self.flow, id) else { return needed };
        let mut spare = self.banks.available.minus(needed).minus(RESERVE);
        if summary.calls > self.flow.frequency(preheader) * RARE_CALLS {
            spare = spare.min(self.banks.preserved.minus(held).minus(RESERVE));
        }
        for _ in 0..MAX_ROUNDS {
            let mut enabled_more = false;
            for group in self.candidates(function, id, summary, preheader) {
                let weights = result_values(function, group[0]).map(|value| self.banks.weight(function.class(value)));
                let made = weights.fold(PerBank::default(), PerBank::plus);
                let freed =
                    input_values(function, group[0]).filter(|&value| function.uses(value) == group.len() as u32);
                let growth = freed.fold(made, |sum, value| sum.minus(self.banks.weight(function.class(value))));
                if !growth.fits_in(spare) {
                    continue;
                }
                (spare, needed, enabled_more) = (spare.minus(growth), needed.plus(growth), true);
                function.move_inst(group[0], Position::before_terminators(function, preheader, rules));
                function.drop_point(group[0]);
                for &twin in &group[1..] {
                    function.remove(twin);
                    replace_results(function, twin, group[0]);
                }
            }
            if !enabled_more {
                break;
            }
        }
        needed
    }

    /// The groups of equal instructions that could leave the loop now, those that would save the most first.
    fn candidates(
        &self,
        function: &Function,
        id: Loop,
        summary: &Summary,
        preheader: Block,
    ) -> Vec<SmallVec<[Inst; 2]>> {
        let rules = self.context.rules();
        let mut found = Vec::new();
        for &block in &summary.blocks {
            // Whether entering the loop is sure to bring control here.
            let mut is_certain = block == self.flow.loops.header(id);
            for inst in function.insts(block) {
                if input_values(function, inst).all(|value| self.is_outside(function, id, value))
                    && self.may_leave(function, inst, summary, is_certain)
                {
                    found.push((hash_inst(function, inst, function.inputs(inst)), inst, block));
                }
                is_certain &= !props(function, inst, rules).intersects(Props::CALL | Props::SIDE_EFFECTS);
            }
        }
        found.sort_unstable();
        let classes = |inst| result_values(function, inst).map(|value| function.class(value));
        let mut groups = Vec::new();
        for group in found.chunk_by(|a, b| same_computation(function, a.1, b.1) && classes(a.1).eq(classes(b.1))) {
            let cost = length(function.opcode(group[0].1), rules) as f32;
            let saved_by = |&(_, inst, block): &(u64, Inst, Block)| {
                let is_copied = input_values(function, inst).next().is_none()
                    && is_only_copied(function, inst, rules)
                    && !self.starts_chain(function, id, inst);
                self.flow.frequency(block) * if is_copied { cost - 1.0 } else { cost }
            };
            let gain = group.iter().map(saved_by).sum::<f32>() - self.flow.frequency(preheader) * cost * LEAST_RETURN;
            if gain > 0.0 {
                groups.push((gain, group.iter().map(|member| member.1).collect::<SmallVec<_>>()));
            }
        }
        groups.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        groups.into_iter().map(|group| group.1).collect()
    }

    /// Whether an instruction's user could follow it out of a loop, as where a vector is made lane by lane.
    fn starts_chain(&self, function: &Function, id: Loop, inst: Inst) -> bool {
        let value = function.result(inst);
        let mut later = std::iter::successors(function.next(inst), |&inst| function.next(inst)).take(CHAIN_REACH);
        later.find(|&user| input_values(function, user).any(|input| input == value)).is_some_and(|user| {
            is_movable_past_dead_flags(function, user, self.context.rules())
                && input_values(function, user).all(|input| input == value || self.is_outside(function, id, input))
        })
    }

    fn may_leave(&self, function: &Function, inst: Inst, summary: &Summary, is_certain: bool) -> bool {
        let rules = self.context.rules();
        let info = rules.inst(function.opcode(inst));
        if !is_movable_past_dead_flags(function, inst, rules)
            || matches!(function.opcode(inst), op::G_IMPLICIT_DEF | op::G_ARBITRARY)
        {
            return false;
        }
        if !info.props.contains(Props::LOADS) {
            return is_certain || info.cost <= MAX_SPECULATED_COST || input_values(function, inst).next().is_none();
        }
        let is_harmless = |&writer: &Inst| {
            !may_alias(function, self.context.module, rules, inst, writer)
                && !must_stay_ordered(function, rules, inst, writer)
        };
        if loads_variable(function, inst, rules) {
            return is_certain && summary.writers.len() <= MAX_WRITERS && summary.writers.iter().all(is_harmless);
        }
        is_certain
            || input_values(function, inst)
                .all(|value| function.def(value).is_some_and(|def| names_helper(function, def)))
    }
}
