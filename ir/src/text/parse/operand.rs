//! Reads the inputs of an instruction.

use std::sync::{Mutex, PoisonError};

use tinsel_tables::{PhysReg, UnitSet};

use super::draft::{Draft, Input};
use super::scanner::error_at;
use super::{Dialect, Parser, unknown};
use crate::Result;
use crate::mir::{AsmOperand, AsmOperandKind, CallData, HelperSymbol, InlineAsm, Operand, Ty, Value};
use crate::spelling::{INLININGS, member_for};

/// Helpers have static names, so each that a file brings is kept, once, until the program ends.
fn keep_for_good(text: String) -> &'static str {
    static KEPT: Mutex<std::collections::BTreeSet<&'static str>> = Mutex::new(std::collections::BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let text = kept.get(text.as_str()).copied().unwrap_or_else(|| text.leak());
    kept.insert(text);
    text
}

impl<'t> Parser<'t> {
    pub(super) fn input(&mut self, draft: &mut Draft<'t>, inputs: &mut Vec<(Input<'t>, usize)>) -> Result<()> {
        let at = self.scan.at;
        if self.dialect == Dialect::Llvm && self.llvm_input(inputs)? {
            return Ok(());
        }
        let input = match self.scan.peek() {
            Some(b'%') => {
                let name = self.scan.named("%").ok_or_else(|| self.scan.error("a name must follow `%`"))?;
                let operand = draft.local(name, at)?;
                operand.value().map(|value| self.annotation(draft, value)).transpose()?;
                Input::Ready(operand)
            }
            Some(b'$') => Input::Ready(self.register()?.into()),
            Some(b'@') => Input::Ready(Operand::Symbol(self.symbol()?, self.scan.offset()?)),
            Some(b'&') => Input::Ready(draft.function.helper(HelperSymbol::External(self.external()?)).into()),
            Some(b'(') => Input::Ready(Operand::Site(draft.function.call_sites.push(self.call_site()?))),
            Some(b'{') => {
                self.scan.expect("{")?;
                Input::Registers(self.list("}", Parser::register_run)?.concat())
            }
            _ => match self.scan.literal() {
                Some(literal) => Input::Literal(None, literal),
                None => self.worded_input(draft)?,
            },
        };
        inputs.push((input, at));
        Ok(())
    }

    /// Takes the type in brackets after a value, if it is there.
    pub(super) fn annotation(&mut self, draft: &mut Draft<'t>, value: Value) -> Result<()> {
        let at = self.scan.at;
        if self.scan.eat("(") {
            draft.set_type(value, self.ty()?, at)?;
            self.scan.expect(")")?;
        }
        Ok(())
    }

    fn worded_input(&mut self, draft: &mut Draft<'t>) -> Result<Input<'t>> {
        let word = self.scan.word().ok_or_else(|| self.scan.expected("an operand"))?;
        if !self.scan.eat("(") {
            let floats = &[(Ty::F16, "half"), (Ty::F32, "float"), (Ty::F64, "double")];
            let ty = member_for(floats, word).or_else(|| self.type_named(word));
            let literal = ty.and_then(|_| self.scan.literal().or_else(|| self.scan.word()));
            return Ok(literal.map_or(Input::Member(word), |literal| Input::Literal(ty, literal)));
        }
        let operand = match word {
            "reads" => return Ok(Input::Ready(Operand::reads(self.units()?))),
            "writes" => return Ok(Input::Ready(Operand::writes(self.units()?))),
            "asm" => Operand::Asm(draft.function.asms.push(self.inline_asm()?)),
            "address" if self.scan.peek() == Some(b'&') => {
                draft.function.helper(HelperSymbol::ExternalAddress(self.external()?)).into()
            }
            "address" => draft.function.helper(HelperSymbol::Address(self.symbol()?)).into(),
            "words" => draft.function.helper(self.words()?).into(),
            "relocated" => draft.function.helper(self.relocated()?).into(),
            _ => {
                let member = self.scan.word().ok_or_else(|| self.scan.expected(&format!("a member of `{word}`")))?;
                return self.scan.expect(")").map(|()| Input::Member(member));
            }
        };
        self.scan.expect(")").map(|()| Input::Ready(operand))
    }

    pub(super) fn register(&mut self) -> Result<PhysReg> {
        let at = self.scan.at;
        let name = self.scan.named("$").ok_or_else(|| self.scan.expected("a register"))?;
        let known = self.rules.registers.iter().map(|reg| reg.name);
        self.rules.register_named(name).ok_or_else(|| unknown(at, "register", name, known))
    }

    /// Takes a register, or a run such as `$r0-$r3`.
    fn register_run(&mut self) -> Result<Vec<PhysReg>> {
        let (at, first) = (self.scan.at, self.register()?);
        let last = if self.scan.eat("-") { self.register()? } else { first };
        if last < first {
            return Err(error_at(at, "a run of registers goes upwards"));
        }
        Ok((first.0..=last.0).map(PhysReg).collect())
    }

    fn units(&mut self) -> Result<UnitSet> {
        let mut units = UnitSet::EMPTY;
        self.list(")", |parser| {
            match parser.scan.peek() {
                Some(b'0'..=b'9') => {
                    let (at, mask): (_, u128) = (parser.scan.at, parser.scan.integer()?);
                    if mask >> UnitSet::CAPACITY != 0 {
                        return Err(error_at(at, format!("there are only {} register units", UnitSet::CAPACITY)));
                    }
                    units |= (0..UnitSet::CAPACITY).filter(|unit| mask >> unit & 1 != 0).collect();
                }
                _ => parser.register_run()?.into_iter().for_each(|reg| units |= parser.rules.units(reg)),
            }
            Ok(())
        })?;
        Ok(units)
    }

    fn external(&mut self) -> Result<&'static str> {
        let at = self.scan.at;
        let name =
            String::from_utf8(self.scan.global_name("&")?).ok().filter(|name| !name.is_empty() && !name.contains('\0'));
        name.map(keep_for_good).ok_or_else(|| error_at(at, "the name of a library symbol must be text"))
    }

    fn words(&mut self) -> Result<HelperSymbol> {
        let mut words = [self.scan.integer()?; 4];
        for word in &mut words[1..] {
            self.scan.expect(",")?;
            *word = self.scan.integer()?;
        }
        Ok(HelperSymbol::Words(words))
    }

    fn relocated(&mut self) -> Result<HelperSymbol> {
        let symbol = self.symbol()?;
        self.scan.expect(",")?;
        let relocation = self.scan.integer()?;
        self.scan.expect(",")?;
        Ok(HelperSymbol::Relocated { symbol, relocation, suffix: keep_for_good(self.scan.string()?) })
    }

    fn call_site(&mut self) -> Result<CallData> {
        let (signature, _) = self.signature()?;
        Ok(CallData {
            signature,
            may_tail_call: self.scan.eat_word("tail"),
            must_tail_call: self.scan.eat_word("musttail"),
            no_tail_call: self.scan.eat_word("notail"),
            inlining: INLININGS
                .iter()
                .find(|entry| self.scan.eat_word(entry.1))
                .map_or_else(Default::default, |entry| entry.0),
        })
    }

    fn inline_asm(&mut self) -> Result<InlineAsm> {
        let scan = &mut self.scan;
        let mut asm = InlineAsm { template: scan.string()?, ..InlineAsm::default() };
        while scan.eat(",") {
            let start = *scan;
            let kind = match scan.word() {
                Some("out") => AsmOperandKind::Output { early: false },
                Some("early_out") => AsmOperandKind::Output { early: true },
                Some("in") => AsmOperandKind::Input,
                Some("tied") => AsmOperandKind::Tied(scan.integer()?),
                Some("memory") => AsmOperandKind::Memory,
                Some("clobber") => {
                    asm.clobbers.push(scan.string()?);
                    continue;
                }
                _ => return Err(start.expected("`out`, `early_out`, `in`, `tied`, `memory` or `clobber`")),
            };
            asm.operands.push(AsmOperand::new(kind, scan.string()?));
        }
        Ok(asm)
    }
}
