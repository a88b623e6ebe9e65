//! `asm goto`, as plain inline assembly with one more output, which says where to go, and a switch on that.

use std::fmt::Write;

use tinsel_ir::Result;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{AsmOperand, AsmOperandKind, Block, InlineAsm};
use tinsel_ir::tables::platform::Key;

use super::Body;
use super::locals::Local;
use crate::attributes::{self, ParamAttributes};
use crate::{fault, unsupported};

/// The blocks after a `callbr`.
pub struct Exits {
    pub next: Block,
    /// Each label's block, with the output's value for it.
    pub labels: Vec<(i64, Block)>,
}

/// What the output is when no label is taken.
const FALLS_THROUGH: i64 = 0;

fn own_label(exit: i64) -> String {
    format!("${{:private}}goto${{:uid}}_{exit}")
}

impl Body<'_> {
    /// Reads what follows `callbr`.
    pub fn asm_goto(&mut self) -> Result<Local> {
        attributes::convention(&mut self.lex)?;
        ParamAttributes::parse(&mut self.lex, &mut self.types)?;
        let ty = self.types.parse_result(&mut self.lex)?;
        self.lex.expect_word("asm")?;
        self.inline_asm(ty, true)
    }

    /// Reads the blocks after the arguments, and gives the assembly its last output.
    pub fn exits(&mut self, asm: &mut InlineAsm, label_count: usize) -> Result<Exits> {
        self.lex.expect_word("to")?;
        let mut exits = Exits { next: self.label()?, labels: Vec::new() };
        self.lex.expect(b'[')?;
        while self.lex.has_item(b']', exits.labels.is_empty())? {
            exits.labels.push((exits.labels.len() as i64 + 1, self.label()?));
        }
        if exits.labels.len() != label_count {
            return Err(fault(self.start, "the constraints do not match the labels"));
        }
        let cpu = Cpu::of_module(self.source.rules, &self.source.module().target)?;
        let Some(&[set, jump]) = cpu.settings().iter().rfind(|line| line.key == Key::Goto).map(|line| line.texts)
        else {
            return Err(unsupported(self.start, "`asm goto` on this target", "declare `goto` in its `assembly` block"));
        };
        let (output, end) = (asm.operands.len(), own_label(FALLS_THROUGH));
        let set = |exit: i64| set.replace("{d}", &format!("${output}")).replace("{n}", &exit.to_string());
        let mut template = format!("{}\n\t{}", with_own_labels(&asm.template, output, label_count), set(FALLS_THROUGH));
        for &(exit, _) in &exits.labels {
            _ = write!(template, "\n\t{}\n{}:\n\t{}", jump.replace("{to}", &end), own_label(exit), set(exit));
        }
        asm.template = format!("{template}\n{end}:");
        asm.operands.push(AsmOperand::new(AsmOperandKind::Output { early: false }, "r"));
        Ok(exits)
    }
}

/// A template in which the operands from `first` on, which are labels, are spelled out.
fn with_own_labels(template: &str, first: usize, count: usize) -> String {
    let (mut out, mut rest) = (String::new(), template);
    while let Some(at) = rest.find('$') {
        out += &rest[..at];
        let escape = &rest[at + 1..];
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let (number, length) = match escape.strip_prefix('{') {
            Some(inside) => (&inside[..digits(inside)], escape.find('}').map_or(0, |end| end + 1)),
            None => (&escape[..digits(escape)], digits(escape).max(escape.starts_with('$').into())),
        };
        match number.parse::<usize>().ok().and_then(|number| number.checked_sub(first)) {
            Some(label) if label < count && length > 0 => out += &own_label(label as i64 + 1),
            _ => out += &rest[at..=at + length],
        }
        rest = &escape[length..];
    }
    out + rest
}
