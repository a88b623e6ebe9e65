//! Inline assembly and its constraints.

use tinsel_ir::Result;
use tinsel_ir::builder::Memory;
use tinsel_ir::mir::{Align, AsmOperand, AsmOperandKind, InlineAsm, Operand, Origin, Ty, Value};
use tinsel_ir::op::view;

use super::locals::Local;
use super::{Body, Leaves};
use crate::types::Type;
use crate::{fault, intel, unsupported};

impl Body<'_> {
    /// Reads what follows `asm` in a call, or in a `callbr`, whose result has type `ty`.
    pub fn inline_asm(&mut self, ty: Type, is_goto: bool) -> Result<Local> {
        let mut asm = InlineAsm::default();
        // All assembly is taken to have side effects.
        self.lex.eat_word("sideeffect");
        if self.lex.eat_word("alignstack") {
            asm.clobbers.push("sp".into());
        }
        let (is_intel, at) = (self.lex.eat_word("inteldialect"), self.lex.at());
        if self.lex.peek_word() == b"unwind" {
            return Err(unsupported(at, "assembly that unwinds", "unwind from a function"));
        }
        asm.template = self.lex.text_string()?;
        if is_intel {
            asm.template =
                intel::rewrite(&asm.template, intel::Text::Template).map_err(|error| error.at(Origin::new(at)))?;
        }
        self.lex.expect(b',')?;
        let (at, constraints) = (self.lex.at(), self.lex.text_string()?);
        let mismatch = || fault(at, "the constraints do not match the arguments and the result");
        let mut arguments = self.plain_arguments()?.into_iter();
        let mut returned = self.types.leaves(ty, at)?.into_iter().filter_map(|(leaf, _)| leaf.ty());
        // For each output, its type and the address that it is then stored at.
        let (mut results, mut destinations, mut inputs) = (Vec::new(), Vec::new(), Vec::new());
        let (alternative, mut label_count) = (best_alternative(&constraints), 0);
        for constraint in constraints.split(',').filter(|constraint| !constraint.is_empty()) {
            if let Some(name) = constraint.strip_prefix('~') {
                let name = name.trim_matches(['{', '}']).to_ascii_lowercase();
                self.builder.attributes().changes_float_mode |= self.holds_float_mode(&name);
                asm.clobbers.push(name);
                continue;
            } else if is_goto && constraint == "!i" {
                label_count += 1;
                continue;
            }
            let letters = constraint.trim_start_matches(['=', '*', '&', '%']);
            let prefix = &constraint[..constraint.len() - letters.len()];
            let mut letters = letters.split('|').take(alternative + 1).last().unwrap_or_default();
            let output = AsmOperandKind::Output { early: prefix.contains('&') };
            let kind = if prefix.contains('=') && !prefix.contains('*') {
                results.push(returned.next().ok_or_else(mismatch)?);
                destinations.push(None);
                output
            } else {
                let argument = arguments.next().ok_or_else(mismatch)?;
                let held = argument.attributes.element.and_then(Type::ty);
                let is_named = letters.starts_with('{');
                match held.filter(|_| prefix.contains('=') && (is_named || letters.contains(['r', 'X']))) {
                    // An output that may be a register or memory is a register, since an input may be tied to it.
                    Some(held) => {
                        results.push(held);
                        destinations.push(Some(argument.value));
                        letters = if is_named { letters } else { "r" };
                        output
                    }
                    None if prefix.contains('*') => {
                        inputs.push(argument.value.into());
                        AsmOperandKind::Memory
                    }
                    None => {
                        inputs.push(self.asm_input(argument.value, letters));
                        letters.parse().map_or(AsmOperandKind::Input, AsmOperandKind::Tied)
                    }
                }
            };
            asm.operands.push(AsmOperand::new(kind, letters));
        }
        if arguments.next().is_some() || returned.next().is_some() {
            return Err(mismatch());
        }
        let exits = is_goto.then(|| self.exits(&mut asm, label_count)).transpose()?;
        results.extend(is_goto.then_some(Ty::S32));
        let (values, mut leaves) = (self.builder.inline_asm(asm, &results, &inputs)?, Leaves::new());
        for (&value, destination) in values.iter().zip(destinations) {
            match destination {
                Some(address) => self.builder.store(value, address, Memory::aligned(Align::BYTE))?,
                None => leaves.push(value),
            }
        }
        if let Some((exits, &taken)) = exits.zip(values.last()) {
            self.builder.switch(taken, &exits.labels, exits.next)?;
        }
        Ok(self.bundle(ty, &leaves))
    }

    /// A constant itself where the constraint allows any, or allows no register.
    fn asm_input(&self, value: Value, letters: &str) -> Operand {
        let function = self.builder.function();
        let takes_any = letters.contains(['i', 'X']) || letters == "n" || letters == "s" || letters == "S";
        let takes_some = letters.chars().all(|letter| ('I'..='P').contains(&letter));
        if letters.starts_with('{') || !takes_any && !takes_some {
            return value.into();
        }
        let (base, offset) = function.base_and_offset(value);
        let symbol = function.def_as(base, view::G_GLOBAL_VALUE).map(|address| address.name);
        match (function.constant(value), symbol, i32::try_from(offset)) {
            (Some(number), ..) => Operand::Imm(number),
            (_, Some(Operand::Symbol(symbol, 0)), Ok(offset)) if !letters.contains('r') => {
                Operand::Symbol(symbol, offset)
            }
            _ => value.into(),
        }
    }
}

/// Which of the alternatives between bars to take: the first in which no operand has to be a constant, or else the first.
fn best_alternative(constraints: &str) -> usize {
    let needs_constant = |letters: &str| letters.chars().all(|letter| "ins".contains(letter) || letter.is_uppercase());
    let choices = || constraints.split(',').filter(|constraint| constraint.contains('|'));
    let count = choices().map(|constraint| constraint.split('|').count()).min().unwrap_or(0);
    let is_free = |&index: &usize| !choices().filter_map(|choices| choices.split('|').nth(index)).any(needs_constant);
    (0..count).find(is_free).unwrap_or(0)
}
