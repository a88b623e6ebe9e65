//! Lets an access do the addition that moves its base: pre- and post-indexed addressing.

use smallvec::SmallVec;
use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::insts::{Operands, constrain, home, result_values, table, takes_offset};
use tinsel_ir::mir::{Function, Inst, Operand, Value};
use tinsel_ir::tables::{OperandKind, RuleSet, VariantRole};
use tinsel_ir::{Context, Result};
use tinsel_mc::operands::suits;
use tinsel_pipeline::{Pass, Target};

use super::users::{Use, Users};
use crate::passes::transfers::is_in_run;

/// A value with more uses than this is left alone.
const MAX_USES: u32 = 24;

/// `next = base + step`.
#[derive(Clone, Copy)]
struct Addition {
    inst: Inst,
    next: Value,
    base: Value,
    step: i64,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let target = pass.target;
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    flow.require(Level::Graph, function, rules);
    let (mut is_base, mut additions) = (table(function.value_count(), false), Vec::new());
    for inst in flow.cfg.order().iter().flat_map(|&block| function.insts(block)) {
        if !function.mems(inst).is_empty() {
            // A predicate may follow the offset.
            if let [.., Operand::Value(base), Operand::Imm(_)]
            | [.., Operand::Value(base), Operand::Imm(_), Operand::Reg(_)] = *function.operands(inst)
            {
                is_base[base] = true;
            }
        } else if matches!(function.operands(inst), [Operand::Value(_), Operand::Value(_), Operand::Imm(_), ..])
            && let Some((Operand::Value(base), step)) = context.machine.as_addition(function, inst)
            && let Some(next) = result_values(function, inst).next()
            && function.uses(base).max(function.uses(next)) <= MAX_USES
        {
            additions.push(Addition { inst, next, base, step });
        }
    }
    additions.retain(|addition| is_base[addition.base]);
    if additions.is_empty() {
        return Ok(());
    }
    flow.require(Level::Loops, function, rules);
    let mut users = Users::new(function, flow, additions.iter().flat_map(|addition| [addition.base, addition.next]));
    for addition in additions {
        let uses: SmallVec<[Use; 8]> =
            users.of(function, addition.base).filter(|user| user.inst != addition.inst).collect();
        // The latest access comes first, which leaves the fewest others to change.
        uses.iter()
            .any(|&access| fold(function, (context, target), flow, &mut users, addition, access, &uses).is_some());
    }
    Ok(())
}

/// The offset that an operand's user would need if the operand were `step` further on.
fn rebased_offset(function: &Function, rules: &RuleSet, user: Use, step: i64) -> Option<i64> {
    let opcode = Some(function.opcode(user.inst)).filter(|&opcode| takes_offset(rules, opcode, user.index))?;
    let new = function.operand(user.inst, user.index + 1).imm()? - step;
    let kind = rules.inst(opcode).operands[user.index + 1].kind;
    suits(Operand::Imm(new), kind, rules, &mut rules.evaluator()).then_some(new)
}

fn fold(
    function: &mut Function,
    (context, target): (&Context, &dyn Target),
    flow: &Flow,
    users: &mut Users,
    Addition { inst: addition, next, base, step }: Addition,
    access: Use,
    uses: &[Use],
) -> Option<()> {
    let rules = context.rules();
    let form = |role| context.machine.variant(role, function.opcode(access.inst));
    let opcode = match function.operands(access.inst)[access.index + 1..] {
        [Operand::Imm(0), ..] => form(VariantRole::Post)?,
        [Operand::Imm(offset), ..] if offset == step => form(VariantRole::Pre)?,
        _ => return None,
    };
    let mut operands = Operands::from_slice(function.operands(access.inst));
    // A base from outside a loop is needed again by the next iteration.
    let is_last_life = flow.loops.innermost(home(function, base)?) == flow.loops.innermost(access.spot.block);
    if !is_last_life
        || is_in_run(function, access.inst, target)
        || operands[..access.index].contains(&base.into())
        || !suits(
            Operand::Imm(step),
            rules.inst(opcode).operands.get(access.index + 2)?.kind,
            rules,
            &mut rules.evaluator(),
        )
        || !users.of(function, next).all(|user| access.spot.precedes(user.spot, flow))
    {
        return None;
    }
    let mut later = SmallVec::<[(Use, i64); 4]>::new();
    for &user in uses.iter().filter(|user| user.spot.order > access.spot.order) {
        let offset = rebased_offset(function, rules, user, step).filter(|_| access.spot.precedes(user.spot, flow))?;
        if is_in_run(function, user.inst, target) {
            return None;
        }
        later.push((user, offset));
    }
    // Offsets below a base have only long encodings.
    let is_hot = !context.prefers_size() && flow.loops.innermost(access.spot.block).is_some();
    // The later users get `next`, so it must have the class of `base` or be about to get it.
    let is_tied_class = matches!(rules.inst(opcode).operands[function.result_count(access.inst)].kind,
        OperandKind::Register(class) if function.class(base) == Some(class));
    if !is_hot && later.iter().any(|user| user.1 < 0)
        || function.class(next) != function.class(base) && !is_tied_class && !later.is_empty()
    {
        return None;
    }
    let results = function.result_count(access.inst);
    operands[access.index + 1] = Operand::Imm(step);
    operands.insert(results, next.into());
    if !constrain(function, opcode, &operands, rules) {
        return None;
    }
    function.remove(addition);
    function.rewrite(access.inst, opcode, results + 1, &operands);
    for (index, value) in
        operands.iter().enumerate().skip(results + 1).filter_map(|(at, input)| Some((at, input.value()?)))
    {
        let mut moved = access;
        moved.index = index;
        users.add(value, moved);
    }
    for (user, offset) in later {
        function.set_operand(user.inst, user.index, next.into());
        function.set_operand(user.inst, user.index + 1, Operand::Imm(offset));
        users.add(next, user);
    }
    Some(())
}
