//! Replaces generic instructions by a target's.

mod frozen;
mod patch;

use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Function, Inst, Value};
use tinsel_ir::{Context, Result, op};
use tinsel_tables::{Props, Stage};

use self::patch::Patches;
use crate::{Matcher, classes};

/// Selects functions. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub struct Selector {
    patches: Patches,
    /// The results of `G_FREEZE`.
    frozen: Vec<Value>,
}

impl Selector {
    /// Selects a legal function whose values have banks and whose graph is `cfg`. Uses come before definitions, so a rule
    /// sees its inputs while they are generic, and what it folds is dead by the time it is reached.
    ///
    /// # Errors
    /// If no rule covers an instruction.
    pub fn run(&mut self, function: &mut Function, cfg: &Cfg, context: &Context, matcher: &mut Matcher) -> Result<()> {
        let rules = context.machine.rules;
        matcher.reset(&context.machine);
        self.patches.turn_to(rules);
        self.frozen.clear();
        function.note_equations();
        function.remove_unreachable_blocks(cfg);
        for &block in cfg.order().iter().rev() {
            let (mut next, mut done) = (function.last_inst(block), None);
            while let Some(inst) = next {
                next = function.prev(inst);
                if function.is_dead(inst, rules) {
                    function.remove_inline(inst);
                } else if self.select(inst, function, context, matcher)? {
                    done = Some(inst);
                } else {
                    next = done.map_or(function.last_inst(block), |done| function.prev(done));
                }
            }
        }
        function.settle_replacements();
        frozen::fix_undefined_sources(function, &mut self.frozen);
        Ok(())
    }

    /// Returns whether the instruction is done with, and nothing has come in beside it.
    #[inline(always)]
    fn select(
        &mut self,
        inst: Inst,
        function: &mut Function,
        context: &Context,
        matcher: &mut Matcher,
    ) -> Result<bool> {
        let (rules, opcode) = (context.machine.rules, function.opcode(inst));
        let info = rules.inst(opcode);
        if !info.props.contains(Props::GENERIC) {
            // What copies it needs are structural, and the walk has nothing to do for them.
            classes::constrain_operands(function, rules, inst, info);
            return Ok(true);
        }
        if info.props.contains(Props::STRUCTURAL) {
            return Ok(true);
        }
        let Some(rule) = matcher.find_inline(Stage::Select, function, context, inst) else {
            return Err(matcher.no_rule(Stage::Select, function, context, inst));
        };
        if opcode == op::G_FREEZE {
            self.frozen.push(function.result(inst));
        }
        matcher.note_use(rule, function, context);
        if self.patches.of(rule, rules).and_then(|patch| patch.apply(rule, inst, function, context, matcher)).is_some()
        {
            return Ok(true);
        }
        matcher.rewrite(rule, function, context).map(|()| false)
    }
}
