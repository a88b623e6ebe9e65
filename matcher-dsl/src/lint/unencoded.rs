//! Finds operands that have more values than an instruction's `bits` can tell apart.

use tinsel_tables::{
    AsmPiece, Bits, Effect, Expr, ExprId, FieldSource, ImmForm, InstInfo, Leaf, OperandKind, Place, RuleSet,
};

use crate::{Compiled, Diagnostic};

/// Objects would hold another instruction than the assembly and the simulator mean.
pub fn errors(compiled: &Compiled) -> Vec<Diagnostic> {
    let rules = &compiled.rules;
    let mut errors = Vec::new();
    let insts = rules.insts.iter().zip(compiled.inst_docs.iter().map(|doc| doc.1));
    for (info, span) in insts.chain(compiled.forms.iter().map(|(info, span)| (info, *span))) {
        if info.encoding.longest() == 0 || info.pooled.is_some() {
            continue;
        }
        for (operand, index) in info.operands.iter().zip(0..).filter(|(operand, _)| operand.tied_to.is_none()) {
            let is_it = |other: u8| other == index || info.operands[usize::from(other)].tied_to == Some(index);
            // A requirement may leave fewer values than the operand's kind has.
            if info.requires.is_some_and(|requirement| mentions(rules, requirement, &is_it)) {
                continue;
            }
            let is_printed = is_printed(rules, info.asm, false, &is_it);
            let encoded = encoded_bits(rules, info, &is_it);
            // A condition may stand for the whole of an operand, or for its being the zero register.
            let mut branches = info.encoding.nested().into_iter().flat_map(|run| run.branches);
            let is_tested = branches.any(|branch| mentions(rules, branch.condition, &is_it));
            if is_tested && encoded == 0 {
                continue;
            }
            let lost = varying_bits(rules, operand.kind, !is_tested) & !encoded;
            let what = match (encoded, lost) {
                (0, _) if needs_field(rules, operand.kind) && (is_printed || matters(rules, info.does, &is_it)) => {
                    format!("`{}`", operand.name)
                }
                (_, 1..) if is_printed => format!("bit {} of `{}`", lost.trailing_zeros(), operand.name),
                _ => continue,
            };
            let error = Diagnostic::new(span, format!("the `bits` of `{}` leave out {what}", info.name));
            errors.push(error.help("give it a field that is wide enough, or a smaller class or kind"));
        }
    }
    errors
}

/// Whether the assembler sees an operand, which it does not in a comment.
fn is_printed(rules: &RuleSet, asm: &[AsmPiece], mut is_comment: bool, is_it: &impl Fn(u8) -> bool) -> bool {
    asm.iter().any(|piece| match *piece {
        AsmPiece::Text(text) => {
            let (continues, line) = text.rsplit_once('\n').map_or((is_comment, text), |(_, line)| (false, line));
            is_comment = continues || ["@ ", "// ", "# "].iter().any(|mark| line.contains(mark));
            false
        }
        AsmPiece::If(_, then, otherwise) => {
            [then, otherwise].iter().any(|arm| is_printed(rules, arm, is_comment, is_it))
        }
        AsmPiece::Operand(printed) => !is_comment && is_it(printed),
        AsmPiece::Number(number) => !is_comment && mentions(rules, number, is_it),
        _ => false,
    })
}

/// Whether effects depend on an operand. The target of a jump may follow from the layout, as that of an IT does.
fn matters(rules: &RuleSet, effects: &[Effect], is_it: &impl Fn(u8) -> bool) -> bool {
    let is_in = |id| mentions(rules, id, is_it);
    effects.iter().any(|effect| match *effect {
        Effect::Set(result, value) | Effect::SetWord(result, _, value) => is_it(result) || is_in(value),
        Effect::Let(_, value) | Effect::SetRegister(_, value) | Effect::Call(value) => is_in(value),
        Effect::Store { address, value } => is_in(address) || is_in(value),
        Effect::LoadList { address, list } | Effect::StoreList { address, list } => is_in(address) || is_it(list),
        Effect::If(condition, then) => is_in(condition) || matters(rules, then, is_it),
        Effect::JumpTable { index, .. } => is_in(index),
        _ => false,
    })
}

/// Whether an operand has several values, and nothing but the encoding to hold them.
fn needs_field(rules: &RuleSet, kind: OperandKind) -> bool {
    let OperandKind::Immediate(kind) = kind else { return varying_bits(rules, kind, true) != 0 };
    let kind = rules.imm_kind(kind);
    let is_held = matches!(kind.form, ImmForm::Number | ImmForm::Enum(_) | ImmForm::Label | ImmForm::RegisterList(_));
    is_held && kind.max.abs_diff(kind.min) >= u64::from(kind.step)
}

/// The bits in which an operand's values differ, where that is plain to see.
fn varying_bits(rules: &RuleSet, kind: OperandKind, counts_zero: bool) -> u128 {
    match kind {
        OperandKind::Register(class) => {
            let members = rules.class(class).order.iter().filter(|&&reg| counts_zero || !rules.is_zero(reg));
            let numbers = members.map(|&reg| u128::from(rules.register(reg).number));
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
fn encoded_bits(rules: &RuleSet, info: &InstInfo, is_it: &impl Fn(u8) -> bool) -> u128 {
    info.encoding.nested().into_iter().flat_map(|run| run.fields).fold(0, |bits, field| match field.source {
        FieldSource::Operand(index) if is_it(index) => bits | Bits::mask(field.width.into()) << field.from,
        FieldSource::Expr(id) if mentions(rules, id, is_it) => u128::MAX,
        _ => bits,
    })
}

fn mentions(rules: &RuleSet, id: ExprId, is_it: &impl Fn(u8) -> bool) -> bool {
    match rules.expr(id) {
        Expr::Leaf(Leaf::Operand(Place { operand, .. }) | Leaf::Word(operand, _)) => is_it(operand),
        node => node.children().any(|child| mentions(rules, child, is_it)),
    }
}
