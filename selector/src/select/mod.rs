//! Replaces generic instructions by a target's.

mod frozen;

use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::Function;
use tinsel_ir::{Context, Result, op};
use tinsel_tables::{Props, Stage};

use crate::{Matcher, classes};

/// Selects a legal function whose values have banks and whose graph is `cfg`. Uses come before definitions, so a rule sees its inputs while
/// they are generic, and what it folds is dead by the time it is reached.
///
/// # Errors
/// If no rule covers an instruction.
pub fn select(function: &mut Function, cfg: &Cfg, context: &Context, matcher: &mut Matcher) -> Result<()> {
    let rules = context.machine.rules;
    matcher.reset(rules);
    function.remove_unreachable_blocks(cfg);
    let mut frozen = Vec::new();
    for &block in cfg.order().iter().rev() {
        let (mut done, mut selected) = (None, None);
        while let Some(inst) = done.map_or(function.last_inst(block), |done| function.prev(done)) {
            let info = rules.inst(function.opcode(inst));
            if selected != Some(inst) && function.is_dead(inst, rules) {
                function.remove(inst);
            } else if !info.props.contains(Props::GENERIC) {
                classes::constrain_operands(function, rules, inst, info);
                done = Some(inst);
            } else if info.props.contains(Props::STRUCTURAL) {
                done = Some(inst);
            } else if let Some(rule) = matcher.find(Stage::Select, function, context, inst) {
                if function.opcode(inst) == op::G_FREEZE {
                    frozen.push(function.result(inst));
                }
                matcher.apply(rule, function, context)?;
                // With one step, it keeps the results that made it needed.
                selected = (rules.rule(rule).steps.len() == 1).then_some(inst);
            } else {
                return Err(matcher.no_rule(Stage::Select, function, context, inst));
            }
        }
    }
    function.settle_replacements();
    frozen::fix_undefined_sources(function, frozen);
    Ok(())
}
