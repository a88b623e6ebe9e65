//! `!DIExpression(...)`.

use tinsel_ir::Result;
use tinsel_ir::debug::dwarf::{self, DwOp};
use tinsel_ir::debug::{Formula, Step};

use super::attributes::CONSTANTS;
use super::node::{Nodes, Reference, integer};
use crate::lexer::Lexer;

const LOAD: Step = Step::Plain(dwarf::DW_OP_deref);

fn next<'t>(lex: &mut Lexer<'t>) -> Result<Lexer<'t>> {
    lex.expect(b',')?;
    let start = *lex;
    lex.word();
    Ok(start)
}

fn number(lex: &mut Lexer) -> Result<i64> {
    let start = next(lex)?;
    integer(start).map(|number| number as i64).ok_or_else(|| start.expected("a number"))
}

/// An operation that gives what it did in the program. The stack machine works on whole words, and is vague about signs.
fn plain(name: &[u8], has_narrow_operand: bool) -> Option<Step> {
    match DwOp(u8::try_from(*CONSTANTS.get(name)?).ok()?) {
        op @ (dwarf::DW_OP_div | dwarf::DW_OP_shr | dwarf::DW_OP_shra | dwarf::DW_OP_eq | dwarf::DW_OP_ne) => {
            (!has_narrow_operand).then_some(Step::Plain(op))
        }
        op @ (dwarf::DW_OP_deref
        | dwarf::DW_OP_dup
        | dwarf::DW_OP_swap
        | dwarf::DW_OP_over
        | dwarf::DW_OP_not
        | dwarf::DW_OP_neg
        | dwarf::DW_OP_plus
        | dwarf::DW_OP_minus
        | dwarf::DW_OP_mul
        | dwarf::DW_OP_shl
        | dwarf::DW_OP_and
        | dwarf::DW_OP_or
        | dwarf::DW_OP_xor) => Some(Step::Plain(op)),
        DwOp(code) => {
            (code.wrapping_sub(dwarf::DW_OP_lit0.0) < 32).then(|| Step::Number((code - dwarf::DW_OP_lit0.0).into()))
        }
    }
}

/// What an expression makes of some operands, which may be the variable's address. It has no steps if it cannot be used.
pub fn formula(
    nodes: Nodes,
    expression: Option<Reference>,
    operands: &[Step],
    is_address: bool,
    has_narrow_operand: bool,
) -> Result<Formula> {
    let (mut formula, mut is_value, mut is_lost, mut names_operands) = (Formula::default(), false, false, false);
    if let Some(mut lex) = expression.map(|expression| nodes.open(expression)).transpose()? {
        lex.expect_word("DIExpression")?;
        lex.expect(b'(')?;
        let mut is_first = true;
        while lex.has_item(b')', std::mem::take(&mut is_first))? {
            let step = match lex.word() {
                b"DW_OP_stack_value" => {
                    is_value = true;
                    continue;
                }
                b"DW_OP_LLVM_fragment" => {
                    let (start, bits) = (u32::try_from(number(&mut lex)?).ok(), u32::try_from(number(&mut lex)?).ok());
                    formula.part = start
                        .zip(bits)
                        .and_then(|(start, bits)| Some(start..start.checked_add(bits)?))
                        .filter(|part| !part.is_empty());
                    is_lost |= formula.part.is_none();
                    continue;
                }
                b"DW_OP_LLVM_arg" => {
                    names_operands = true;
                    operands.get(number(&mut lex)? as usize).copied()
                }
                b"DW_OP_LLVM_convert" => {
                    let bits = u32::try_from(number(&mut lex)?).ok();
                    let is_signed = next(&mut lex)?.peek_word() == b"DW_ATE_signed";
                    bits.map(|bits| Step::Extend { bits, is_signed })
                }
                b"DW_OP_constu" | b"DW_OP_consts" => Some(Step::Number(number(&mut lex)?)),
                b"DW_OP_plus_uconst" => {
                    formula.steps.push(Step::Number(number(&mut lex)?));
                    Some(Step::Plain(dwarf::DW_OP_plus))
                }
                b"DW_OP_deref_size" => u8::try_from(number(&mut lex)?).ok().map(Step::Load),
                name => plain(name, has_narrow_operand),
            };
            is_lost |= step.is_none();
            formula.steps.extend(step);
        }
    }
    // Unless it says otherwise, an expression that computes anything gives an address.
    formula.is_address = !is_value && (is_address || formula.steps.len() > usize::from(names_operands));
    if formula.is_address && !is_address && formula.steps.last() == Some(&LOAD) {
        formula.steps.pop();
    }
    if !names_operands {
        formula.steps.insert_from_slice(0, &operands[..operands.len().min(1)]);
    }
    if is_lost {
        formula.steps.clear();
    }
    Ok(formula)
}
