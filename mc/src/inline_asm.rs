//! Expands the templates of inline assembly, and bounds their size.

use tinsel_ir::mir::{AsmOperandKind, Entity, InlineAsm, Inst, Module, Operand};
use tinsel_ir::{Error, Result};

use super::format::Format;
use super::modifiers;
use super::print::Printer;

/// The size taken for text that only an assembler can measure: branches across it get their longest form.
const UNKNOWN_SIZE: i64 = 1 << 32;

/// The error for inline assembly in a function whose machine code is asked for.
pub(crate) fn needs_assembler() -> Error {
    Error::new("inline assembly has no machine code apart from its module")
        .note("ask for an object file, or compile for `Output::Mixed`")
}

/// The text of an `INLINEASM` instruction. `serial` counts those before it in the function.
pub(crate) fn expand(
    printer: &Printer<'_>,
    inst: Inst,
    asm: &InlineAsm,
    serial: usize,
    format: &Format<'_>,
) -> Result<String> {
    let malformed = |what: &str| Error::new(format!("inline assembly has {what}")).note("write `$$` for a dollar sign");
    let mut out = String::new();
    // Within `$( first $| second $)`: where the first dialect's text ended, once it has.
    let mut dialects: Option<Option<usize>> = None;
    let mut rest = asm.template.as_str();
    while let Some((text, escape)) = rest.split_once('$') {
        out.push_str(text);
        let mut chars = escape.chars();
        let first = chars.next();
        rest = chars.as_str();
        match (first, &mut dialects) {
            (Some('$'), _) => out.push('$'),
            (Some('('), None) => dialects = Some(None),
            (Some('('), Some(_)) => return Err(malformed("`$(` within `$(`")),
            (Some('|'), None) => out.push('|'),
            (Some('|'), Some(end)) => *end = end.or(Some(out.len())),
            (Some(')'), None) => out.push('}'),
            (Some(')'), Some(end)) => {
                out.truncate(end.unwrap_or(out.len()));
                dialects = None;
            }
            (Some('{'), _) => {
                let (inside, after) = rest.split_once('}').ok_or_else(|| malformed("`${` without `}`"))?;
                rest = after;
                match inside.split_once(':').unwrap_or((inside, "")) {
                    ("", "uid") => {
                        out += &(serial * printer.module.symbols().len() + printer.function.symbol.index()).to_string();
                    }
                    ("", "comment") => out.push_str(format.comment_prefix()),
                    ("", "private") => out.push_str(".L"),
                    (number, modifier) => expand_operand(printer, inst, asm, number, modifier, &mut out)?,
                }
            }
            (Some('0'..='9'), _) => {
                rest = escape.trim_start_matches(|c: char| c.is_ascii_digit());
                expand_operand(printer, inst, asm, &escape[..escape.len() - rest.len()], "", &mut out)?;
            }
            _ => return Err(malformed("a `$` that names nothing")),
        }
    }
    if dialects.is_some() {
        return Err(malformed("`$(` without `$)`"));
    }
    Ok(out + rest)
}

fn expand_operand(
    printer: &Printer<'_>,
    inst: Inst,
    asm: &InlineAsm,
    number: &str,
    modifier: &str,
    out: &mut String,
) -> Result<()> {
    let find = || {
        let number: usize = number.parse().ok()?;
        let declared = asm.operands.get(number)?;
        let is_output = |kind| matches!(kind, AsmOperandKind::Output { .. });
        let alike = asm.operands[..number].iter().filter(|other| is_output(other.kind) == is_output(declared.kind));
        let function = printer.function;
        let list = if is_output(declared.kind) { function.results(inst) } else { function.inputs(inst).get(1..)? };
        let operand: Operand = *list.get(alike.count())?;
        let mut text = Vec::new();
        printer.operand(operand, &mut text)?;
        Some((declared, operand, text))
    };
    let missing = || Error::new(format!("inline assembly names operand `{number}`, which it does not have"));
    let (declared, operand, text) = find().ok_or_else(missing)?;
    let text = str::from_utf8(&text).map_err(|_| Error::new("inline assembly names a symbol that is not UTF-8"))?;
    let unsuited = || Error::new(format!("inline assembly cannot apply the modifier `{modifier}` to `{text}`"));
    *out += &modifiers::apply(modifier, operand, text, declared, printer.rules).ok_or_else(unsuited)?;
    Ok(())
}

/// The most bytes that the assembler can make of `text`.
pub(crate) fn size_bound(text: &str, module: &Module, format: &Format<'_>) -> i64 {
    let may_define_macros = |text: &str| text.contains(".macro") || text.contains(".include");
    if module.assembly.as_ref().is_some_and(|(text, _)| may_define_macros(text)) {
        return UNKNOWN_SIZE;
    }
    let longest = format.longest_instruction();
    // A `;` within a string or a comment splits it, so every part of a line counts for at least a byte a character.
    let size = |line: &str| {
        let statements = line.split(';').map(|statement| statement_bound(statement, longest).unwrap_or(UNKNOWN_SIZE));
        statements.sum::<i64>() + if line.contains('"') { line.len() as i64 } else { 0 }
    };
    let total = text.lines().map(size).sum::<i64>().min(UNKNOWN_SIZE);
    (total as u64).next_multiple_of(format.padding().len() as u64) as i64
}

fn statement_bound(statement: &str, longest_instruction: i64) -> Option<i64> {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_.$".contains(c));
    let mut rest = statement.trim();
    while let Some((_, after)) = rest.split_once(':').filter(|(label, _)| is_name(label.trim_end())) {
        rest = after.trim_start();
    }
    let (word, arguments) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let Some(directive) = word.strip_prefix('.') else {
        return Some(if word.is_empty() { 0 } else { longest_instruction });
    };
    let first = || arguments.split(',').next()?.trim().parse::<u32>().ok().map(i64::from);
    let count = arguments.split(',').count() as i64;
    match directive.to_ascii_lowercase().as_str() {
        "byte" | "2byte" | "4byte" | "8byte" | "short" | "hword" | "word" | "int" | "long" | "quad" | "xword"
        | "float" | "double" | "inst" | "inst.n" | "inst.w" => Some(8 * count),
        "space" | "skip" | "zero" | "balign" => first(),
        "align" | "p2align" => Some(1 << first()?.clamp(2, 31)),
        "ascii" | "asciz" | "string" | "syntax" | "arch" | "arch_extension" | "cpu" | "fpu" | "globl" | "global"
        | "weak" | "hidden" | "type" | "size" | "set" | "equ" | "section" | "pushsection" | "popsection"
        | "previous" | "if" | "ifc" | "ifnc" | "ifdef" | "ifndef" | "else" | "endif" | "err" | "error" => Some(0),
        _ => None,
    }
}
