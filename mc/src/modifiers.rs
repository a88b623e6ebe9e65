//! Prints an operand of inline assembly by the declared modifiers.

use tinsel_ir::mir::{AsmOperand, AsmOperandKind, Operand};
use tinsel_ir::tables::platform::{Modified, Modifier, Printed};
use tinsel_ir::tables::{Bits, RuleSet};

/// The text for `${0:name}`, given the operand's plain spelling. `None` if no modifier of that name suits it.
pub(crate) fn apply(
    name: &str,
    operand: Operand,
    plain: &str,
    declared: &AsmOperand,
    rules: &RuleSet,
) -> Option<String> {
    let number = operand.reg().map(|reg| rules.register(reg).number.into()).or(operand.imm());
    let value = |expr| rules.evaluator().eval_on(expr, Bits::new(number? as u128, 64));
    let suits = |modifier: &&Modifier| {
        let is_of = match modifier.of {
            Modified::Any => true,
            Modified::Memory => declared.kind == AsmOperandKind::Memory,
            Modified::Number => matches!(operand, Operand::Imm(_)),
            Modified::Symbol => matches!(operand, Operand::Symbol(..)),
            Modified::Class(class) => operand.reg().is_some_and(|reg| rules.class(class).members.contains(reg)),
        };
        is_of
            && modifier.name == name
            && declared.constraint.contains(modifier.constraint)
            && modifier.test.is_none_or(|test| value(test).is_some_and(Bits::is_true))
    };
    let Some(modifier) = rules.inline_asm.modifiers.iter().find(suits) else {
        return name.is_empty().then(|| plain.to_owned());
    };
    let print = |piece: &Printed| match *piece {
        Printed::Text(text) => Some(text.to_owned()),
        Printed::Operand => Some(plain.to_owned()),
        Printed::Next => Some(rules.registers.get(usize::from(operand.reg()?.0) + 1)?.name.to_owned()),
        Printed::Part(class) => Some(rules.class(class).part_of(operand.reg()?)?.name.to_owned()),
        Printed::Number(expr) => Some(value(expr)?.signed().to_string()),
    };
    modifier.pieces.iter().map(print).collect()
}
