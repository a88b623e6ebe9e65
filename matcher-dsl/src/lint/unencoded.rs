//! Finds operands that have more values than an instruction's `bits` can tell apart.

use tinsel_tables::{AsmPiece, Bits, Expr, ExprId, FieldSource, ImmForm, InstInfo, Leaf, OperandKind, Place, RuleSet};

use crate::{Compiled, Diagnostic, Span};

pub fn warnings(compiled: &Compiled, wanted: impl Fn(Span) -> bool) -> Vec<Diagnostic> {
    let rules = &compiled.rules;
    let mut warnings = Vec::new();
    for (info, &(_, span)) in rules.insts.iter().zip(&compiled.inst_docs) {
        // A requirement may leave fewer values than the operand's kind has.
        if info.encoding.bytes.is_empty() || info.requires.is_some() || !wanted(span) {
            continue;
        }
        for (operand, index) in info.operands.iter().zip(0..).filter(|(operand, _)| operand.tied_to.is_none()) {
            let is_printed =
                info.asm.iter().any(|piece| matches!(*piece, AsmPiece::Operand(printed) if printed == index));
            let lost = varying_bits(rules, operand.kind) & !encoded_bits(rules, info, index);
            if is_printed && lost != 0 {
                let message = format!(
                    "the `bits` of `{}` leave out bit {} of `{}`",
                    info.name,
                    lost.trailing_zeros(),
                    operand.name
                );
                warnings.push(
                    Diagnostic::warning(span, message)
                        .help("widen the field, or give the operand a smaller class or kind"),
                );
            }
        }
    }
    warnings
}

/// The bits in which an operand's values differ, where that is plain to see.
fn varying_bits(rules: &RuleSet, kind: OperandKind) -> u128 {
    match kind {
        OperandKind::Register(class) => {
            let numbers = rules.class(class).order.iter().map(|&reg| u128::from(rules.register(reg).number));
            numbers.clone().fold(0, |any, number| any | number) & !numbers.fold(u128::MAX, |all, number| all & number)
        }
        OperandKind::Immediate(kind) => {
            let kind = rules.imm_kind(kind);
            let is_plain =
                matches!(kind.form, ImmForm::Number | ImmForm::Enum(_)) && kind.test.or(kind.encode).is_none();
            let bits = 64 - kind.max.abs_diff(kind.min).leading_zeros();
            if is_plain { ((1 << bits) - 1) & !(u128::from(kind.step) - 1) } else { 0 }
        }
        OperandKind::Typed(_) => 0,
    }
}

/// A computed field is taken to hold all of each operand that it mentions.
fn encoded_bits(rules: &RuleSet, info: &InstInfo, operand: u8) -> u128 {
    let is_it = |index: u8| index == operand || info.operands[usize::from(index)].tied_to == Some(operand);
    info.encoding.fields.iter().fold(0, |bits, field| match field.source {
        FieldSource::Operand(index) if is_it(index) => bits | Bits::mask(field.width.into()) << field.from,
        FieldSource::Expr(id) if mentions(rules, id, &is_it) => u128::MAX,
        _ => bits,
    })
}

fn mentions(rules: &RuleSet, id: ExprId, is_it: &impl Fn(u8) -> bool) -> bool {
    match rules.expr(id) {
        Expr::Leaf(Leaf::Operand(Place { operand, .. })) => is_it(operand),
        node => node.children().any(|child| mentions(rules, child, is_it)),
    }
}
