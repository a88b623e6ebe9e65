//! Finds instructions that take a stack object but do not add the next operand to it. Frame layout puts the object's
//! offset in that operand, so anything else is wrong code that no rule's proof can show.

use tinsel_tables::{Effect, Expr, ExprId, Function, ImmForm, InstInfo, Leaf, OperandKind, Place, RuleSet};

use crate::{Compiled, Diagnostic};

pub fn errors(compiled: &Compiled) -> Vec<Diagnostic> {
    let rules = &compiled.rules;
    let mut errors = Vec::new();
    for (info, &(_, span)) in rules.insts.iter().zip(&compiled.inst_docs) {
        for (operand, index) in info.operands.iter().zip(0..).skip(info.results.into()) {
            let takes_slots = matches!(operand.kind, OperandKind::Register(class) if rules.class(class).takes_slots);
            if takes_slots && !is_offset_by_next(rules, info, index) {
                let message = format!(
                    "`{}` of `{}` may be a stack object, so `does` must add the next operand to it",
                    operand.name, info.name
                );
                errors.push(
                    Diagnostic::new(span, message)
                        .help("write `base + offset` at each use, or choose a class without `slots`"),
                );
            }
        }
    }
    errors
}

fn is_offset_by_next(rules: &RuleSet, info: &InstInfo, base: u8) -> bool {
    let next = info.operands.get(usize::from(base) + 1).map(|next| next.kind);
    let mut roots = Vec::new();
    collect(info.does, &mut roots);
    matches!(next, Some(OperandKind::Immediate(kind)) if rules.imm_kind(kind).form == ImmForm::Number)
        && roots.into_iter().all(|root| only_adds(rules, root, base))
}

fn collect(effects: &[Effect], roots: &mut Vec<ExprId>) {
    for &effect in effects {
        match effect {
            Effect::Let(_, id)
            | Effect::Set(_, id)
            | Effect::SetWord(.., id)
            | Effect::SetRegister(_, id)
            | Effect::Jump(id)
            | Effect::Call(id) => roots.push(id),
            Effect::LoadList { address, .. } | Effect::StoreList { address, .. } => roots.push(address),
            Effect::Store { address, value } => roots.extend([address, value]),
            Effect::If(condition, then) => {
                roots.push(condition);
                collect(then, roots);
            }
            _ => {}
        }
    }
}

fn only_adds(rules: &RuleSet, id: ExprId, base: u8) -> bool {
    let is = |id, operand| rules.expr(id) == Expr::Leaf(Leaf::Operand(Place::root(operand)));
    let is_offset = |id| {
        is(id, base + 1)
            || matches!(rules.expr(id), Expr::Apply(Function::SExt | Function::ZExt, [inner, ..]) if is(inner, base + 1))
    };
    match rules.expr(id) {
        Expr::Apply(Function::Add, [a, b, _]) if is(a, base) && is_offset(b) || is_offset(a) && is(b, base) => true,
        node => !is(id, base) && node.children().all(|child| only_adds(rules, child, base)),
    }
}
