//! Writes a module as GNU assembly.

use object::elf::{SHF_ALLOC, SHF_EXECINSTR, SHF_GROUP, SHF_MASKPROC, SHT_NOBITS};
use tinsel_ir::Result;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{Align, Data, HelperSymbol, Module, Piece, Symbol, SymbolKind, Visibility};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::tables::platform::Key;

use super::format::Format;
use super::names::{Name, Text, can_be_spelled, has_entry_label, is_local, is_plain, is_renamed};
use super::sections::{
    FLAG_LETTERS, Item, LIBRARIES, Plan, STACK_NOTE, STANDARD_SECTIONS, Section, SectionName, TYPE_NAMES,
};
use super::{CompiledFunction, Output, Referent, assembler, attributes, foreign};
use crate::debug::lines;
use crate::table::{Aim, Field, Filling, TableId};

const BYTES_PER_LINE: usize = 64;

/// The assembly file for a module and its functions, which were compiled for [`Output::Assembly`].
///
/// # Errors
/// If a definition is missing or cannot be expressed, or if the assembler cannot take a global symbol's name.
pub fn write_assembly(module: &Module, functions: &[CompiledFunction], rules: &'static RuleSet) -> Result<Vec<u8>> {
    let cpu = Cpu::of_module(rules, &module.target)?;
    write_text(&Plan::new(module, functions, &Format::new(&cpu), Output::Assembly)?, Output::Assembly)
}

/// For [`Output::Mixed`], the text is for our own assembler, which knows the CPU.
pub(crate) fn write_text(plan: &Plan<'_>, output: Output) -> Result<Vec<u8>> {
    let (module, format, is_mixed) = (plan.module, plan.format, output == Output::Mixed);
    check_names(plan, is_mixed)?;
    let items = plan.sections.values().flat_map(|section| &section.items);
    let code: usize =
        items.map(|item| if let Item::Function(function) = item.1 { function.bytes.len() } else { 0 }).sum();
    let labels_entries =
        module.symbols().any(|symbol| plan.is_used[symbol] && has_entry_label(symbol, module, format.function_tag));
    let mut file = File { plan, format, labels_entries, out: Vec::with_capacity(code + 128 * module.symbols().len()) };
    if !is_mixed {
        format.write_lines(Key::Cpu, &mut file.out);
        attributes::write_directives(format, &mut file.out);
    }
    format.write_lines(Key::Mode, &mut file.out);
    if let Some(name) = module.source_name.as_ref().filter(|name| !name.contains('\0')) {
        file.out.text("\t.file ").string(name.as_bytes()).text("\n");
    }
    module.debug.iter().for_each(|info| lines::write_files(info, &mut file.out));
    plan.frames.write(&mut file.out);
    if let Some((text, origin)) = module.assembly.as_ref().filter(|(text, _)| !text.trim().is_empty()) {
        if is_mixed {
            assembler::write_origin(*origin, &mut file.out);
        }
        foreign::write_source(None, text, format, &mut file.out);
    }
    file.flag_empty_text();
    for symbol in module.symbols().filter(|&symbol| plan.is_used[symbol]) {
        if let proxy @ Name::Proxy(_) = Name::in_code(Referent::Symbol(symbol), module) {
            file.out.text("\t.eqv ").name(proxy, module).text(", ").name(symbol, module).text("\n");
        }
    }
    for (name, section) in &plan.sections {
        file.section(name, section);
    }
    file.out.text("\n");
    for &(alias, base, offset) in &plan.aliases {
        file.alias(alias, base, offset);
    }
    for symbol in module.symbols().filter(|&symbol| plan.homes[symbol].is_none()) {
        file.homeless(symbol);
    }
    if !module.libraries.is_empty() {
        file.out.text("\t.section ").text(LIBRARIES.0).text(",\"\"");
        file.type_name(&format!("{:#x}", LIBRARIES.1)).text("\n");
        module.libraries.iter().for_each(|name| _ = file.out.text("\t.asciz ").string(name.as_bytes()).text("\n"));
    }
    if !plan.sections.keys().any(|section| *section.name == *STACK_NOTE.as_bytes()) {
        file.out.text("\t.section ").text(STACK_NOTE).text(",\"\"");
        file.type_name("progbits").text("\n");
    }
    Ok(file.out)
}

fn check_names(plan: &Plan<'_>, is_mixed: bool) -> Result<()> {
    let module = plan.module;
    let is_spelled =
        |&symbol: &Symbol| (plan.is_defined(symbol) || plan.is_used[symbol]) && !is_renamed(symbol, module);
    let advice =
        if is_mixed { "rename it, or move the module's assembly to another" } else { "rename it, or use `--emit obj`" };
    let error = |symbol, fault| Err(plan.error(symbol, fault).note(advice));
    if let Some(symbol) = module.symbols().filter(is_spelled).find(|&symbol| !can_be_spelled(module.name(symbol))) {
        return error(symbol, "has a control character in its name, which GNU as cannot read");
    }
    let sections = plan.sections.keys().map(|section| &*section.name).chain(STANDARD_SECTIONS);
    match sections
        .chain([STACK_NOTE.as_bytes()])
        .filter_map(|name| module.find(name))
        .find(is_spelled)
        .filter(|_| !is_mixed)
    {
        Some(symbol) => error(symbol, "has the name of a section, and GNU as would take it for that"),
        None => Ok(()),
    }
}

struct File<'a> {
    plan: &'a Plan<'a>,
    format: &'a Format<'a>,
    /// Whether code may name functions by their [`Name::Entry`].
    labels_entries: bool,
    out: Vec<u8>,
}

impl File<'_> {
    fn section(&mut self, name: &SectionName<'_>, section: &Section<'_>) {
        let module = self.plan.module;
        self.switch_to(name, section);
        // Whether the section's size so far may be no multiple of an instruction's alignment.
        let mut after_data = false;
        for &(align, item) in &section.items {
            match item {
                Item::Function(function) => {
                    self.out.text("\n");
                    self.align_code(align, after_data);
                    if self.labels_entries {
                        let tag = if self.plan.is_tagged(function.symbol) { self.format.function_tag } else { 0 };
                        self.out
                            .text("\t.set ")
                            .name(Name::Entry(function.symbol), module)
                            .text(", .")
                            .offset(tag.into())
                            .text("\n");
                    }
                    if module.target.stack_sizes || !self.plan.tables.is_empty() {
                        self.out.text("\t.set ").name(Name::Start(function.symbol), module).text(", .\n");
                    }
                    self.declare(function.symbol);
                    let has_frame = self.plan.has_frame(function);
                    if has_frame {
                        self.plan.open_frame(function, &mut self.out);
                    }
                    match function.output {
                        Output::Object => assembler::write_function(function, &mut self.out),
                        _ => _ = self.out.text(&function.bytes),
                    }
                    self.out.text(if has_frame { "\t.cfi_endproc\n" } else { "" });
                    self.directive(".size", function.symbol).text(", .-").name(function.symbol, module).text("\n");
                }
                Item::Prefix { zeros, bytes } => {
                    self.align_data(align, section);
                    self.out.text("\t.zero ").number(zeros.into()).text("\n\t.ascii ").string(bytes).text("\n");
                }
                Item::Data(symbol, data) => {
                    self.align_data(align, section);
                    self.data(symbol, data, section);
                }
                Item::Word { label, referent, suffix, .. } => {
                    self.align_data(align, section);
                    if let Some(label) = label {
                        self.out.name(Referent::Helper(label), module).text(":\n");
                    }
                    self.field(self.format.address_bytes).name(referent, module).text(suffix).text("\n");
                }
                Item::Words(words) => {
                    self.align_data(align, section);
                    self.out.name(Referent::Helper(HelperSymbol::Words(words)), module).text(":\n");
                    words.into_iter().for_each(|word| _ = self.field(4).number(word.into()).text("\n"));
                }
                Item::Table(id) => {
                    self.align_data(align, section);
                    self.table(id);
                }
                Item::StackSize(function, bytes) => {
                    self.field(self.format.address_bytes).name(Name::Start(function), module);
                    self.out.text("\n\t.uleb128 ").number(bytes.into()).text("\n");
                }
            }
            after_data = !matches!(item, Item::Function(_));
        }
        let end = self.plan.end_align(section);
        if end > Align::BYTE {
            self.align_code(end, after_data);
        }
    }

    /// GNU `as` always makes a `.text`, and even an empty one keeps the linker's from being execute-only.
    fn flag_empty_text(&mut self) {
        let flags = self.plan.sections.values().fold(0, |all, section| all | section.flags) & SHF_MASKPROC;
        if flags != 0 && !self.plan.sections.keys().any(|section| *section.name == *b".text") {
            self.out.text(format!("\t.section .text,\"{:#x}\"\n", flags | SHF_ALLOC | SHF_EXECINSTR));
        }
    }

    fn switch_to(&mut self, full_name @ SectionName { name, comdat, .. }: &SectionName<'_>, section: &Section<'_>) {
        self.out.text("\n\t");
        let flags = section.flags | comdat.map_or(0, |_| SHF_GROUP);
        if full_name.is_standard() && flags & SHF_MASKPROC == 0 {
            self.out.text(name).text("\n");
            return;
        }
        self.out.text(".section ");
        self.section_name(name).text(",\"");
        if flags & SHF_MASKPROC == 0 {
            self.out.extend(FLAG_LETTERS.iter().filter(|(flag, _)| flags & flag != 0).map(|(_, letter)| letter));
        } else {
            self.out.text(format!("{flags:#x}"));
        }
        self.out.text("\"");
        let known = TYPE_NAMES.iter().find(|known| known.0 == section.kind);
        self.type_name(&known.map_or_else(|| format!("{:#x}", section.kind), |known| known.1.into()));
        if section.is_merged() {
            self.out.text(",1");
        }
        let mut described = full_name.linked_to.iter().flat_map(|&code| &self.plan.sections[code].items);
        if let Some(function) =
            described.find_map(|item| if let Item::Function(own) = item.1 { Some(own) } else { None })
        {
            self.out.text(",").name(Name::Start(function.symbol), self.plan.module);
        }
        if let Some(comdat) = *comdat {
            self.out.text(",");
            let kind = if self.plan.module.unmerged_comdats.contains(&comdat) { "" } else { ",comdat" };
            self.section_name(&self.plan.module.comdats[comdat]).text(kind);
        }
        self.out.text("\n");
    }

    fn section_name(&mut self, name: &[u8]) -> &mut Vec<u8> {
        if is_plain(name) { self.out.text(name) } else { self.out.string(name) }
    }

    fn type_name(&mut self, name: &str) -> &mut Vec<u8> {
        self.out.text(",").text(self.format.type_prefix()).text(name)
    }

    fn directive(&mut self, directive: &str, symbol: Symbol) -> &mut Vec<u8> {
        self.out.text("\t").text(directive).text(" ").name(symbol, self.plan.module)
    }

    fn field(&mut self, bytes: u8) -> &mut Vec<u8> {
        // Unlike `.4byte`, these take a relocation's suffix.
        self.out.text(match bytes {
            1 => "\t.byte ",
            2 => "\t.short ",
            4 => "\t.long ",
            _ => "\t.quad ",
        })
    }

    /// Names the filling, since the assembler's own choice differs from one CPU to the next.
    fn align_code(&mut self, align: Align, after_data: bool) {
        let padding = self.format.padding();
        let least = Align::of(padding.len() as u64).min(align);
        if after_data || align == least {
            self.out.text("\t.p2align ").number(least.log2().into()).text(if after_data { ", 0\n" } else { "\n" });
        }
        if align > least {
            let directive = match padding.len() {
                4 => ".p2alignl",
                2 => ".p2alignw",
                _ => ".p2align",
            };
            let filling = padding.iter().rev().fold(0u32, |word, &byte| word << 8 | u32::from(byte));
            self.out.text(format!("\t{directive} {}, {filling:#x}\n", align.log2()));
        }
    }

    fn align_data(&mut self, align: Align, section: &Section<'_>) {
        if align > Align::BYTE {
            let filling = if section.is_executable() { ", 0\n" } else { "\n" };
            self.out.text("\t.p2align ").number(align.log2().into()).text(filling);
        }
    }

    fn linkage(&mut self, symbol: Symbol) {
        let module = self.plan.module;
        if is_local(symbol, module) {
            return;
        }
        if self.plan.is_weak(symbol) {
            self.directive(".weak", symbol).text("\n");
        } else if self.plan.homes[symbol].is_some() {
            self.directive(".globl", symbol).text("\n");
        }
        match module[symbol].visibility {
            Visibility::Default => {}
            Visibility::Hidden => _ = self.directive(".hidden", symbol).text("\n"),
            Visibility::Protected => _ = self.directive(".protected", symbol).text("\n"),
        }
    }

    fn declare(&mut self, symbol: Symbol) {
        let module = self.plan.module;
        self.linkage(symbol);
        let is_function = module[symbol].kind == SymbolKind::Function;
        if is_function || !is_renamed(symbol, module) {
            self.directive(".type", symbol);
            self.type_name(if is_function { "function" } else { "object" }).text("\n");
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        for line in bytes.chunks(BYTES_PER_LINE) {
            match line.strip_suffix(&[0]) {
                Some(text) => self.out.text("\t.asciz ").string(text).text("\n"),
                None => self.out.text("\t.ascii ").string(line).text("\n"),
            };
        }
    }

    fn aim(&mut self, aim: Aim) -> &mut Vec<u8> {
        let module = self.plan.module;
        match aim {
            Aim::Referent(referent, offset) => self.out.name(referent, module).offset(offset),
            Aim::Code(function, offset) => self.out.name(Name::Start(function), module).offset(offset.into()),
            Aim::Table(id, offset) => self.out.name(Name::Data(id), module).offset(offset.into()),
            Aim::Label(function, spot) => spot.write(function, module, &mut self.out),
        }
    }

    fn table(&mut self, id: TableId) {
        let (table, module, mut copied) = (&self.plan.tables[id.0].1, self.plan.module, 0);
        self.out.name(Name::Data(id), module).text(":\n");
        for &Field { offset, bytes, filling } in &table.fields {
            self.bytes(&table.bytes[copied..offset]);
            copied = offset + usize::from(bytes);
            match filling {
                Filling::Named(_, (_, name)) => self.out.text("\t.reloc ., ").text(name).text(", "),
                _ => self.field(bytes),
            };
            match filling {
                Filling::Absolute(to) => self.aim(to),
                Filling::Relative(to) => self.aim(to).text("-."),
                Filling::Named(to, _) => self.aim(to).text(if bytes > 0 { "\n\t.long 0" } else { "" }),
                Filling::Suffixed(symbol, _, suffix) => self.out.name(symbol, module).text(suffix),
                Filling::Distance(function, from, to) => {
                    from.write(function, module, to.write(function, module, &mut self.out).text("-"))
                }
            }
            .push(b'\n');
        }
        self.bytes(&table.bytes[copied..]);
    }

    fn data(&mut self, symbol: Symbol, data: &Data, section: &Section<'_>) {
        let module = self.plan.module;
        self.declare(symbol);
        self.out.name(symbol, module).text(":\n");
        let zeros = [Piece::Zeros(data.size())];
        for piece in if section.kind == SHT_NOBITS { &zeros[..] } else { &data.pieces } {
            match *piece {
                Piece::Bytes(ref bytes) => self.bytes(bytes),
                Piece::Address { symbol, offset, relative_to, bytes } => {
                    self.field(bytes).name(symbol, module);
                    if let Some(base) = relative_to {
                        self.out.text("-").name(base, module);
                    }
                    self.out.offset(offset).text("\n");
                }
                _ if piece.size() == 0 => {}
                _ => _ = self.out.text("\t.zero ").number(piece.size() as i64).text("\n"),
            }
        }
        if !is_renamed(symbol, module) {
            self.directive(".size", symbol).text(", ").number(data.size() as i64).text("\n");
        }
    }

    fn alias(&mut self, alias: Symbol, base: Symbol, offset: i64) {
        let module = self.plan.module;
        self.declare(alias);
        let is_function = module[alias].kind == SymbolKind::Function;
        let directive = if self.plan.is_tagged(alias) { self.format.function_alias_directive() } else { ".set" };
        self.directive(directive, alias).text(", ").name(base, module).offset(offset).text("\n");
        if self.labels_entries && is_function {
            let (start, offset) = match module[base].kind {
                SymbolKind::Function => (Name::Entry(base), offset),
                _ => (base.into(), offset + i64::from(self.format.function_tag)),
            };
            self.out
                .text("\t.set ")
                .name(Name::Entry(alias), module)
                .text(", ")
                .name(start, module)
                .offset(offset)
                .text("\n");
        }
    }

    /// A symbol that is common or undefined.
    fn homeless(&mut self, symbol: Symbol) {
        let about = &self.plan.module[symbol];
        if let Some(size) = self.plan.common_size(symbol) {
            self.linkage(symbol);
            let align = about.align.bytes().into();
            self.directive(".comm", symbol).text(", ").number(size as i64).text(", ").number(align).text("\n");
        } else if self.plan.is_used[symbol] {
            self.linkage(symbol);
            if about.tls.is_some() {
                self.directive(".type", symbol);
                self.type_name("tls_object").text("\n");
            }
        }
    }
}
