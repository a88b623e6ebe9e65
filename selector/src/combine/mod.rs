//! Applies the `combine` rules until none matches.
//!
//! Definitions are visited before their users, and what a rule makes is visited next, so one sweep finds nearly all
//! there is to find. Dead instructions go at once, since they would make a value seem to have another use.

mod narrow_loads;

use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Entity, EntityVec, Function, Inst, Operand, Value};
use tinsel_ir::verify::Phase;
use tinsel_ir::{Context, Error, GENERIC, Result, op};
use tinsel_tables::{Props, RuleId, Stage, Step};

use self::narrow_loads::NarrowLoads;
use crate::Matcher;
use crate::alias::refine_mem_operands;
use crate::legalize::is_legal;

/// Rules that end fire a few times for each instruction. Far more than that means that they go round in a circle.
const MAX_FIRINGS_PER_INST: usize = 64;
/// How many of the last firings are searched for the circle.
const TRAIL: usize = 64;
/// How many users in a row may match because of a change.
const REACH: u8 = 3;

/// Combines instructions. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub struct Combiner {
    narrow_loads: NarrowLoads,
    /// What is still to be visited, the next last.
    pending: Vec<Inst>,
    /// For each value, how many users in a row are worth a second look. One that is not listed is new.
    news: EntityVec<Value, u8>,
    /// Values that may have lost their last use.
    released: Vec<Value>,
    /// Asks the `legalize` table while the other matcher holds a match.
    judge: Box<Matcher>,
    has_changed_branches: bool,
    /// Rules that reshape accesses or make a target's own opcodes wait for a later run, as they hide what passes look for.
    is_early: bool,
}

impl Combiner {
    /// Combines a function whose graph is `cfg` and that is in `phase`, and keeps it there: a legal function gets only legal instructions.
    ///
    /// The first `combined` instructions have been through an earlier run, and are looked at only near newer ones.
    ///
    /// # Errors
    /// If the rules go round in a circle.
    pub fn run(
        &mut self,
        function: &mut Function,
        cfg: &Cfg,
        context: &Context,
        matcher: &mut Matcher,
        phase: Phase,
        combined: usize,
    ) -> Result<()> {
        matcher.reset(&context.machine);
        self.has_changed_branches = false;
        self.judge.reset(&context.machine);
        function.remove_unreachable_blocks(cfg);
        if phase == Phase::Generic {
            refine_mem_operands(function, context.module, &mut matcher.known);
            self.narrow_loads.reset(function);
        }
        self.list_live(function, cfg, context, phase == Phase::Generic);
        self.visit_pending(function, context, matcher, phase, combined)
    }

    /// Combines only the generic instructions that have vectors, for a target that is about to take those apart.
    ///
    /// # Errors
    /// If the rules go round in a circle.
    pub fn run_on_vectors(
        &mut self,
        function: &mut Function,
        cfg: &Cfg,
        context: &Context,
        matcher: &mut Matcher,
    ) -> Result<()> {
        matcher.reset(&context.machine);
        self.judge.reset(&context.machine);
        self.list_live(function, cfg, context, false);
        let is_vector = |operand: &Operand| operand.value().is_some_and(|value| function.ty(value).is_vector());
        self.pending.retain(|&inst| function.operands(inst).iter().any(is_vector));
        self.visit_pending(function, context, matcher, Phase::Generic, 0)
    }

    /// Turns to a function whose instructions the caller will hand to [`Combiner::visit`].
    #[doc(hidden)]
    pub fn start(&mut self, context: &Context, matcher: &mut Matcher) {
        matcher.reset(&context.machine);
        self.judge.reset(&context.machine);
        self.pending.clear();
        self.news.clear();
        self.is_early = true;
    }

    /// Combines one generic instruction, and what that makes. The caller settles the replacements.
    ///
    /// # Errors
    /// If the rules go round in a circle.
    #[doc(hidden)]
    #[inline]
    pub fn visit(
        &mut self,
        function: &mut Function,
        context: &Context,
        matcher: &mut Matcher,
        inst: Inst,
    ) -> Result<()> {
        self.pending.push(inst);
        self.drain(function, context, matcher, Phase::Generic, 0)
    }

    fn visit_pending(
        &mut self,
        function: &mut Function,
        context: &Context,
        matcher: &mut Matcher,
        phase: Phase,
        combined: usize,
    ) -> Result<()> {
        self.is_early = false;
        self.news.reset(if combined == 0 { 0 } else { function.value_count() }, 0);
        self.drain(function, context, matcher, phase, combined)?;
        function.settle_replacements();
        Ok(())
    }

    fn drain(
        &mut self,
        function: &mut Function,
        context: &Context,
        matcher: &mut Matcher,
        phase: Phase,
        combined: usize,
    ) -> Result<()> {
        let mut firings_left = MAX_FIRINGS_PER_INST * function.inst_count() + TRAIL;
        let mut trail = Vec::new();
        while let Some(root) = self.pending.pop() {
            if function.block_of(root).is_none() || combined > 0 && !self.has_news(function, root, combined) {
                continue;
            }
            let Some(rule) = self.find(function, context, matcher, phase, root)? else { continue };
            let is_late = |step: &Step| matches!(step, Step::Emit { opcode, mem, .. } if usize::from(opcode.0) >= GENERIC.insts.len() || !mem.is_empty());
            if function.follows_float_mode(root)
                || self.is_early && context.machine.rules.rule(rule).steps.iter().any(is_late)
            {
                continue;
            }
            firings_left -= 1;
            trail.extend((firings_left < TRAIL).then_some(rule));
            if firings_left == 0 {
                return Err(circle(&trail, context).at(function[root].origin));
            }
            self.apply(rule, function, context, matcher, root)?;
        }
        Ok(())
    }

    /// Whether the last run may have changed where blocks go.
    pub fn has_changed_branches(&self) -> bool {
        self.has_changed_branches
    }

    fn list_live(&mut self, function: &mut Function, cfg: &Cfg, context: &Context, widens_loads: bool) {
        let mut has_rules = Matcher::roots(Stage::Combine, context.machine.rules);
        self.pending.clear();
        for &block in cfg.order().iter().rev() {
            let mut next = function.last_inst(block);
            while let Some(inst) = next {
                next = function.prev(inst);
                if function.is_dead(inst, context.machine.rules) {
                    function.remove(inst);
                    continue;
                }
                if widens_loads
                    && let Some(truncation) = self.narrow_loads.visit(function, context, &mut self.judge, inst)
                {
                    self.pending.push(truncation);
                }
                if has_rules(function.opcode(inst)) {
                    self.pending.push(inst);
                }
            }
        }
    }

    /// Whether an instruction is new or near something new, which its results then pass on.
    #[inline]
    fn has_news(&mut self, function: &Function, inst: Inst, combined: usize) -> bool {
        let of_input = |input: Value| match function.def(input) {
            // A parameter or a call's result that is now copied from a register is still the same unknown.
            Some(def) if def.index() < combined || function.opcode(def) == op::COPY => self.news_of(input),
            // The value is new, or it has no definition and so has been replaced.
            _ => REACH,
        };
        let news = match function.result_count(inst) {
            _ if inst.index() >= combined => REACH + 1,
            // One of its results may have lost its last use.
            2.. => REACH,
            _ => function.inputs(inst).iter().fold(0, |most, input| match *input {
                Operand::Value(value) => most.max(of_input(value)),
                _ => most,
            }),
        };
        if news > 1 {
            self.spread(function.results(inst), news - 1);
        }
        news > 0
    }

    fn news_of(&self, value: Value) -> u8 {
        self.news.get(value).copied().unwrap_or(REACH)
    }

    fn spread(&mut self, operands: &[Operand], news: u8) {
        for value in operands.iter().filter_map(|operand| operand.value()) {
            if self.news_of(value) < news {
                self.news[value] = news;
            }
        }
    }

    /// The first rule that matches and whose result the target can take.
    #[inline]
    fn find(
        &mut self,
        function: &mut Function,
        context: &Context,
        matcher: &mut Matcher,
        phase: Phase,
        root: Inst,
    ) -> Result<Option<RuleId>> {
        let mut found = matcher.find_inline(Stage::Combine, function, context, root);
        while let Some(rule) = found
            && !self.is_acceptable(rule, function, context, matcher, phase)?
        {
            found = matcher.find_after(rule, function, context);
        }
        Ok(found)
    }

    /// An access that is not legal would only be split again, and after legalisation nothing mends any instruction.
    fn is_acceptable(
        &mut self,
        rule: RuleId,
        function: &mut Function,
        context: &Context,
        matcher: &mut Matcher,
        phase: Phase,
    ) -> Result<bool> {
        let must_be_legal = |has_access: bool| has_access || phase != Phase::Generic;
        let needs_trial = |step: &Step| matches!(step, Step::Emit { mem, .. } if must_be_legal(!mem.is_empty()));
        if !context.machine.rules.rule(rule).steps.iter().any(needs_trial) {
            return Ok(true);
        }
        let first_new = function.inst_count();
        matcher.try_out(rule, function, context)?;
        let made = (first_new..function.inst_count()).map(Inst::new);
        let is_acceptable = made.clone().all(|inst| {
            !must_be_legal(!function.mems(inst).is_empty()) || is_legal(&mut self.judge, function, context, inst)
        });
        made.for_each(|inst| function.remove(inst));
        Ok(is_acceptable)
    }

    fn apply(
        &mut self,
        rule: RuleId,
        function: &mut Function,
        context: &Context,
        matcher: &mut Matcher,
        root: Inst,
    ) -> Result<()> {
        self.has_changed_branches |= context.machine.rules.props(function.opcode(root)).contains(Props::TERMINATOR);
        matcher.replaced(rule, context).for_each(|inst| self.release_inputs(function, inst));
        let first_new = function.inst_count();
        matcher.apply(rule, function, context)?;
        self.spread(function.operands(root), REACH);
        self.pending.push(root);
        self.pending.extend((first_new..function.inst_count()).rev().map(Inst::new));

        while let Some(value) = self.released.pop() {
            let value = function.resolve(value);
            let Some(def) = function.def(value).filter(|_| function.uses(value) == 0) else { continue };
            if function.is_dead(def, context.machine.rules) {
                self.release_inputs(function, def);
                function.remove(def);
            } else {
                // Its other results may now be had more cheaply.
                self.pending.push(def);
            }
        }
        Ok(())
    }

    fn release_inputs(&mut self, function: &Function, inst: Inst) {
        function.inputs(inst).iter().filter_map(|input| input.value()).for_each(|value| self.released.push(value));
    }
}

#[cold]
fn circle(trail: &[RuleId], context: &Context) -> Error {
    let rules: indexmap::IndexSet<_> = trail.iter().map(|&rule| context.machine.rules.describe(rule)).collect();
    rules.into_iter().fold(Error::new("these rules keep firing, so combining would never end:"), Error::note)
}
