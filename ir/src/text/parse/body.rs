//! Reads a function: its heading, its declarations, its blocks and their instructions.

use tinsel_tables::Props;

use super::draft::{Draft, DraftInst, Input};
use super::scanner::error_at;
use super::signature::ParamName;
use super::{Dialect, Parser, unknown};
use crate::mir::{
    Align, Attributes, Block, Flags, Linkage, Opcode, Operand, Origin, SlotData, SlotKind, Symbol, SymbolKind,
};
use crate::spelling::{self, FUNCTION_SWITCHES, INLININGS, SLOT_KINDS, STACK_PROTECTORS};
use crate::{Result, op};

/// An instruction up to its opcode.
pub(in crate::text) struct Opening<'t> {
    pub results: Vec<Operand>,
    pub flags: Flags,
    pub name: &'t str,
    pub name_at: usize,
    pub at: usize,
}

impl<'t> Parser<'t> {
    pub(super) fn function(&mut self, at: usize) -> Result<()> {
        let symbol = self.symbol()?;
        self.define_code(symbol, SymbolKind::Function, at)?;
        let (signature, names) = self.signature()?;
        let mut draft = Draft::new(symbol, signature);
        (draft.function.attributes, draft.function.origin) = (self.attributes()?, Origin::new(at));
        self.scan.expect("{")?;
        let mut current = None;
        while self.scan.skip_blank_lines() && self.scan.peek() != Some(b'}') {
            let at = self.scan.at;
            if let Some(name) = self.scan.named("%stack.") {
                self.slot().and_then(|slot| draft.add_slot("stack", name, slot, at))?;
            } else if let Some(name) = self.scan.named("%jump-table.") {
                self.scan.expect("=")?;
                self.targets(&mut draft).and_then(|targets| draft.add_table(name, targets, at))?;
            } else if let Some(name) = self.scan.named("bb.") {
                current = Some(self.block_heading(&mut draft, name, at)?);
            } else {
                let block = current.map_or_else(|| draft.start_block("entry", at), Ok)?;
                current = Some(block);
                let opening = self.opening(&mut draft)?;
                let known = || self.rules.insts.iter().map(|info| info.name);
                let opcode = self
                    .opcode(opening.name)
                    .ok_or_else(|| unknown(opening.name_at, "opcode", opening.name, known()))?;
                let inst = self.rest_of_inst(&mut draft, block, opcode, opening)?;
                draft.insts.push(inst);
            }
            if self.scan.peek() != Some(b'}') {
                self.scan.end_line()?;
            }
        }
        self.scan.expect("}")?;
        add_params(&mut draft, &names, at)?;
        let function = self.build(draft)?;
        self.functions.push(function);
        Ok(())
    }

    fn attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::default();
        loop {
            let scan = &mut self.scan;
            let field = match scan.peek_word() {
                Some("interrupt") => &mut attributes.interrupt,
                Some("cpu") => &mut attributes.cpu,
                Some("features") => &mut attributes.features,
                _ if scan.eat_word("stack_align") => {
                    attributes.stack_align = Some(scan.align()?);
                    continue;
                }
                _ if scan.eat_word("frame_limit") => {
                    attributes.frame_limit = Some(scan.integer()?);
                    continue;
                }
                _ if scan.eat_word("personality") => {
                    attributes.personality = Some(self.callee()?);
                    continue;
                }
                _ if scan.eat_word("catches") => {
                    attributes.caught_types.push(self.symbol()?);
                    continue;
                }
                _ if scan.switch(FUNCTION_SWITCHES, &mut attributes) => continue,
                _ if scan.choice(INLININGS, &mut attributes.inlining) => continue,
                _ if scan.choice(STACK_PROTECTORS, &mut attributes.stack_protector) => continue,
                _ => return Ok(attributes),
            };
            scan.word();
            *field = Some(scan.string()?);
        }
    }

    fn slot(&mut self) -> Result<SlotData> {
        self.scan.expect("=")?;
        let mut kind = SlotKind::Local;
        if !self.scan.choice(SLOT_KINDS, &mut kind) && self.scan.eat_word("incoming") {
            kind = SlotKind::Incoming(self.scan.integer()?);
        }
        self.scan.expect_word("size")?;
        let size = self.scan.integer()?;
        let align = if self.scan.eat_word("align") { self.scan.align()? } else { Align::BYTE };
        Ok(SlotData::new(kind, size, align))
    }

    /// Takes a bracketed list of blocks, which LLVM quotes.
    pub fn targets(&mut self, draft: &mut Draft<'t>) -> Result<Vec<Block>> {
        self.scan.expect("[")?;
        self.list("]", |parser| {
            let (is_quoted, at) = (parser.scan.eat("'"), parser.scan.at);
            let name = parser.scan.named("%bb.").ok_or_else(|| parser.scan.expected("a block such as `%bb.1`"))?;
            if is_quoted {
                parser.scan.expect("'")?;
            }
            Ok(draft.block(name, at))
        })
    }

    fn block_heading(&mut self, draft: &mut Draft<'t>, name: &'t str, at: usize) -> Result<Block> {
        let block = draft.start_block(name, at)?;
        if self.scan.eat_word("label") {
            let label = self.symbol()?;
            self.define_code(label, SymbolKind::Label, at)?;
            if !self.declared.contains(&label) {
                self.module[label].linkage = Linkage::Private;
            }
            draft.function.set_label(block, label);
        }
        self.scan.expect(":")?;
        Ok(block)
    }

    pub fn opening(&mut self, draft: &mut Draft<'t>) -> Result<Opening<'t>> {
        let (at, mut results, mut flags) = (self.scan.at, Vec::new(), Flags::NONE);
        if matches!(self.scan.peek(), Some(b'%' | b'$')) {
            results.push(self.result(draft)?);
            while self.scan.eat(",") {
                results.push(self.result(draft)?);
            }
            self.scan.expect("=")?;
        }
        loop {
            let name_at = self.scan.at;
            let name = self.scan.word().ok_or_else(|| self.scan.expected("an opcode"))?;
            match Flags::named(name) {
                Some(flag) => flags |= flag,
                // LLVM has more flags, and a promise can always be dropped.
                None if self.dialect == Dialect::Llvm && !name.contains(char::is_uppercase) => {}
                None => return Ok(Opening { results, flags, name, name_at, at }),
            }
        }
    }

    fn result(&mut self, draft: &mut Draft<'t>) -> Result<Operand> {
        let at = self.scan.at;
        if self.scan.peek() == Some(b'$') {
            return self.register().map(Operand::Reg);
        }
        let name = self.scan.named("%").ok_or_else(|| self.scan.expected("a value or a register"))?;
        let value = draft.define_value(name, at)?;
        if self.scan.eat(":") && !self.scan.eat_word("_") {
            let (word_at, word) = (self.scan.at, self.scan.peek_word());
            match word.filter(|word| self.type_named(word).is_none()) {
                None => draft.set_type(value, self.ty()?, at)?,
                // LLVM's banks and classes are not ours.
                Some(_) if self.dialect == Dialect::Llvm => drop(self.scan.word()),
                Some(word) => {
                    let known = self.rules.classes.iter().map(|class| class.name);
                    let class = spelling::class_named(self.rules, word);
                    draft.values[value].class =
                        Some(class.ok_or_else(|| unknown(word_at, "type or register class", word, known))?);
                    self.scan.word();
                }
            }
        }
        self.annotation(draft, value)?;
        Ok(value.into())
    }

    /// Takes an instruction's inputs and memory operands.
    pub fn rest_of_inst(
        &mut self,
        draft: &mut Draft<'t>,
        block: Block,
        opcode: Opcode,
        opening: Opening,
    ) -> Result<DraftInst<'t>> {
        let Opening { results, flags, at, .. } = opening;
        let mut inst = DraftInst { block, opcode, flags, results, inputs: Vec::new(), mems: None, at };
        let mut has_more = !self.scan.is_at_line_end() && !matches!(self.scan.peek(), Some(b':' | b'}'));
        while has_more {
            self.input(draft, &mut inst.inputs)?;
            has_more = self.scan.eat(",");
        }
        if self.scan.eat("::") {
            let mems = inst.mems.insert(vec![self.mem(draft)?]);
            while self.scan.eat(",") {
                mems.push(self.mem(draft)?);
            }
        }
        if self.rules.props(opcode).contains(Props::CALL) {
            let operands = inst.inputs.iter().filter_map(|input| match input.0 {
                Input::Ready(Operand::Symbol(symbol, _)) => Some(symbol),
                _ => None,
            });
            operands.take(1).for_each(|callee| self.mark_as_function(callee));
        }
        Ok(inst)
    }

    fn mark_as_function(&mut self, symbol: Symbol) {
        if !self.declared.contains(&symbol) && !self.defined.contains(&symbol) {
            self.module[symbol].kind = SymbolKind::Function;
        }
    }

    /// Takes the name of a function.
    pub(super) fn callee(&mut self) -> Result<Symbol> {
        self.symbol().inspect(|&symbol| self.mark_as_function(symbol))
    }
}

/// Names in a function's heading stand for a `G_PARAMS`.
fn add_params<'t>(draft: &mut Draft<'t>, names: &[ParamName<'t>], at: usize) -> Result<()> {
    let entry = draft.function.entry().ok_or_else(|| error_at(at, "the function has no instructions"))?;
    if names.iter().any(Option::is_some) {
        let mut params = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let value = match *name {
                Some((name, at)) => draft.define_value(name, at)?,
                None => draft.fresh_value(None, at),
            };
            draft.set_type(value, draft.function.signature.params[index].ty, at)?;
            params.push(value.into());
        }
        draft.insts.insert(0, DraftInst::new(entry, op::G_PARAMS, &params, &[], at));
    }
    Ok(())
}
