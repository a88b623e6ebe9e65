//! Fills in an instruction's `asm`.

use tinsel_ir::mir::{Function, Inst, Module, Operand};
use tinsel_ir::tables::{AsmPiece, Evaluator, ImmForm, ImmKind, InstInfo, OperandKind, RuleSet};

use super::Referent;
use super::names::{Name, Text, has_entry_label};
use crate::operands::{imm_kind, leaf_value, numbered};

/// Prints the instructions of one function.
pub(crate) struct Printer<'a> {
    pub function: &'a Function,
    pub module: &'a Module,
    pub rules: &'static RuleSet,
    pub function_tag: u8,
    /// What a guard puts on the current block.
    pub condition: Option<&'static str>,
}

impl Printer<'_> {
    /// Appends the lines of `inst`, or of an entry of its jump table. `numbers` has the number that each operand stands
    /// for. `None` means that a computed piece has no value.
    pub fn instruction(
        &self,
        inst: Inst,
        info: &InstInfo,
        operands: &[Operand],
        numbers: &[i64],
        evaluator: &mut Evaluator,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        if info.asm.is_empty() {
            return Some(());
        }
        let table_start = Name::Table(self.function.symbol, inst);
        let mut leaves = |leaf| leaf_value(leaf, info, self.rules, |index| Some(numbers[index]));
        out.push(b'\t');
        // What is left of each list of pieces that has been entered.
        let (mut pieces, mut outer) = (info.asm.iter(), Vec::new());
        loop {
            let Some(piece) = pieces.next() else {
                let Some(rest) = outer.pop() else { break };
                pieces = rest;
                continue;
            };
            match *piece {
                AsmPiece::Text(text) => {
                    for byte in text.bytes() {
                        out.push(byte);
                        if byte == b'\n' {
                            out.push(b'\t');
                        }
                    }
                }
                AsmPiece::Operand(index) => {
                    match (operands[usize::from(index)], imm_kind(info, index.into(), self.rules)) {
                        (Operand::Imm(value), Some(kind)) => self.immediate(value, kind, out)?,
                        (Operand::Reg(reg), _)
                            if let OperandKind::Register(class) = info.operands[usize::from(index)].kind
                                && let Some(part) = self.rules.class(class).part_of(reg) =>
                        {
                            out.text(part.name);
                        }
                        (Operand::Table(_), _) => _ = out.name(table_start, self.module),
                        (
                            Operand::Symbol(symbol, offset),
                            Some(ImmKind { form: ImmForm::Symbol { relative: false, .. }, .. }),
                        ) if has_entry_label(symbol, self.module, self.function_tag) => {
                            out.name(Name::Entry(symbol), self.module).offset(offset.into());
                        }
                        (operand, _) => self.operand(operand, out)?,
                    }
                }
                AsmPiece::When(test, text) if evaluator.eval(test, &mut leaves)?.is_true() => _ = out.text(text),
                AsmPiece::When(..) => {}
                AsmPiece::If(test, then, otherwise) => {
                    let arm = if evaluator.eval(test, &mut leaves)?.is_true() { then } else { otherwise };
                    outer.push(std::mem::replace(&mut pieces, arm.iter()));
                }
                AsmPiece::Number(expr) => _ = out.number(evaluator.eval(expr, &mut leaves)?.signed() as i64),
                AsmPiece::Condition(otherwise) => _ = out.text(self.condition.unwrap_or(otherwise)),
                AsmPiece::TableStart => _ = out.name(table_start, self.module),
            }
        }
        out.push(b'\n');
        Some(())
    }

    fn immediate(&self, value: i64, kind: &ImmKind, out: &mut Vec<u8>) -> Option<()> {
        let unsigned = kind.bits(value).unsigned();
        match kind.form {
            ImmForm::Enum(names) => out.text(names.get(unsigned as usize)?),
            ImmForm::RegisterList(class) => {
                out.push(b'{');
                for (count, number) in (0..64).filter(|number| unsigned >> number & 1 != 0).enumerate() {
                    let name = self.rules.register(numbered(class, number, self.rules)?).name;
                    out.text(if count == 0 { "" } else { ", " }).text(name);
                }
                out.text("}")
            }
            _ => out.number(value),
        };
        Some(())
    }

    /// Appends a register, a number, a block or a symbol. Nothing else has a spelling.
    pub fn operand(&self, operand: Operand, out: &mut Vec<u8>) -> Option<()> {
        match operand {
            Operand::Reg(reg) => out.text(self.rules.register(reg).name),
            Operand::Imm(value) => out.number(value),
            Operand::Block(block) => out.name(Name::Block(self.function.symbol, block), self.module),
            _ => {
                let (referent, offset) = Referent::of(operand, self.function, self.module)?;
                out.name(Name::in_code(referent, self.module), self.module).offset(offset.into())
            }
        };
        Some(())
    }
}
