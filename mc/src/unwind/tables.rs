//! Adds the tables for unwinding to a module's sections.

use gimli::write::{Address, RelocationTarget};
use object::elf::{SHF_ALLOC, SHF_LINK_ORDER, SHT_ARM_EXIDX};
use tinsel_ir::Result;
use tinsel_ir::mir::{Align, HelperSymbol, Module};
use tinsel_ir::tables::platform::Key;

use super::ehabi::{self, Description};
use super::frames::{self, INDIRECT, Procedure, RELATIVE, Traits};
use super::registers::Registers;
use crate::format::Format;
use crate::names::{Name, Text};
use crate::sections::{Plan, SectionName};
use crate::table::{Aim, Filling, Table, TableId, is_relative};
use crate::{CompiledFunction, Output, Referent};

/// The sections that hold the rules of a module's frames.
#[derive(Clone, Copy, Default)]
pub(crate) struct FrameSections {
    pub for_program: bool,
    pub for_debugger: bool,
}

impl FrameSections {
    /// Whether the rules of a function are written, which the running program may or may not need.
    pub fn describe(is_needed: bool, module: &Module, format: &Format) -> bool {
        module.debug.is_some() || is_needed && format.get(Key::Ehabi).is_none()
    }

    /// Appends the directive that chooses them, unless they are the usual one.
    pub fn write(self, out: &mut Vec<u8>) {
        if self.for_debugger {
            out.text("\t.cfi_sections ").text(if self.for_program { ".eh_frame, " } else { "" }).text(".debug_frame\n");
        }
    }
}

fn is_needed(function: &CompiledFunction) -> bool {
    function.unwinding.as_ref().is_some_and(|unwinding| unwinding.is_needed)
}

impl<'a> Plan<'a> {
    pub fn add_unwind_tables(&mut self, functions: &'a [CompiledFunction], output: Output) -> Result<()> {
        let (is_ehabi, any_needed) = (self.format.get(Key::Ehabi).is_some(), functions.iter().any(is_needed));
        self.frames = FrameSections { for_program: any_needed && !is_ehabi, for_debugger: self.module.debug.is_some() };
        // An empty function would share its entry's address with the next.
        for function in functions.iter().filter(|function| any_needed && function.most_bytes > 0) {
            let unwinding = function.unwinding.as_ref().filter(|unwinding| unwinding.is_needed);
            let handlers = unwinding.and_then(|unwinding| unwinding.handlers.as_ref());
            let language = handlers.map(|handlers| (handlers.personality, handlers.table(function, is_ehabi)));
            if is_ehabi {
                let language = language.map(|(personality, table)| (Referent::Symbol(personality), table));
                let opcodes = unwinding.and_then(|unwinding| unwinding.opcodes.as_deref());
                self.add_to_index(function, ehabi::describe(opcodes, language));
            } else if let Some((personality, table)) = language {
                let table = self.add_beside(function, ".gcc_except_table", SHF_ALLOC, table);
                let word = Referent::Helper(HelperSymbol::Address(personality));
                self.refer_to(word);
                self.handlers.insert(function.symbol, (word, table));
            }
        }
        for (is_wanted, is_for_program) in [(self.frames.for_program, true), (self.frames.for_debugger, false)] {
            if is_wanted && output == Output::Object {
                self.add_frames(functions, is_for_program)?;
            }
        }
        Ok(())
    }

    /// Puts a table in a section that is kept or dropped with a function's.
    fn add_beside(&mut self, function: &CompiledFunction, stem: &str, flags: u32, table: Table) -> TableId {
        let home = self.homes[function.symbol].expect("the function is in a section");
        let (code, _) = self.sections.get_index(home).expect("the section is planned");
        let name = [stem.as_bytes(), if *code.name == *b".text" { b"" } else { &code.name }].concat().into();
        let linked_to = (flags & SHF_LINK_ORDER != 0).then_some(home);
        let name = SectionName { name, comdat: code.comdat, is_retained: false, linked_to };
        self.add_table(name, flags, Align::of(4), table)
    }

    fn add_to_index(&mut self, function: &CompiledFunction, description: Description) {
        let mut entry = ehabi::link(Aim::Code(function.symbol, 0));
        entry.append(match description {
            Description::Inline(word) => word,
            Description::Apart(table) => {
                ehabi::link(Aim::Table(self.add_beside(function, ".ARM.extab", SHF_ALLOC, table), 0))
            }
        });
        let id = self.add_beside(function, ".ARM.exidx", SHF_ALLOC | SHF_LINK_ORDER, entry);
        self.sections[self.tables[id.0].0].kind = SHT_ARM_EXIDX;
    }

    fn add_frames(&mut self, functions: &[CompiledFunction], is_for_program: bool) -> Result<()> {
        let mut aims = Vec::new();
        let mut address = |aim| {
            aims.push(aim);
            Address::Symbol { symbol: aims.len() - 1, addend: 0 }
        };
        // Entries share their common part only if they name a personality alike.
        let mut personalities = rustc_hash::FxHashMap::default();
        let procedures = functions.iter().filter(|function| self.has_frame(function)).map(|function| {
            let mut traits = Traits::default();
            if let Some(&(word, table)) = self.handlers.get(&function.symbol) {
                traits.personality =
                    Some((INDIRECT, *personalities.entry(word).or_insert_with(|| address(Aim::Referent(word, 0)))));
                traits.handlers = Some((RELATIVE, address(Aim::Table(table, 0))));
            }
            let rules = function.unwinding.iter().flat_map(|unwinding| &unwinding.rules);
            let rules = rules.map(|(spot, rule)| (spot.0, rule.clone())).collect();
            Procedure {
                start: address(Aim::Code(function.symbol, 0)),
                size: function.bytes.len() as u32,
                rules,
                traits,
            }
        });
        let written = frames::write(procedures, is_for_program, &Registers::new(self.format), self.format)?;
        let own = TableId(self.tables.len());
        let table = written.into_table(|relocation| {
            Some(match relocation.target {
                RelocationTarget::Symbol(index) if is_relative(relocation) => Filling::Relative(aims[index]),
                RelocationTarget::Symbol(index) => Filling::Absolute(aims[index]),
                RelocationTarget::Section(_) => Filling::Absolute(Aim::Table(own, relocation.addend as u32)),
            })
        });
        let (name, flags) = if is_for_program { (".eh_frame", SHF_ALLOC) } else { (".debug_frame", 0) };
        if !table.bytes.is_empty() {
            self.add_table(SectionName::plain(name), flags, self.word_align(), table);
        }
        Ok(())
    }

    pub fn has_frame(&self, function: &CompiledFunction) -> bool {
        function.most_bytes > 0 && FrameSections::describe(is_needed(function), self.module, self.format)
    }

    /// Appends the directives that come before a function with a frame.
    pub fn open_frame(&self, function: &CompiledFunction, out: &mut Vec<u8>) {
        out.text("\t.cfi_startproc\n");
        if let Some(&(word, table)) = self.handlers.get(&function.symbol) {
            out.text("\t.cfi_personality ").number(INDIRECT.0.into()).text(", ").name(word, self.module);
            out.text("\n\t.cfi_lsda ")
                .number(RELATIVE.0.into())
                .text(", ")
                .name(Name::Data(table), self.module)
                .text("\n");
        }
    }
}
