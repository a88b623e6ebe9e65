//! Decides what goes into which section. Objects and assembly both follow this plan, and so agree.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};
use object::elf::{
    SHF_ALLOC, SHF_EXECINSTR, SHF_GNU_RETAIN, SHF_GROUP, SHF_LINK_ORDER, SHF_MASKPROC, SHF_MERGE, SHF_STRINGS, SHF_TLS,
    SHF_WRITE, SHT_FINI_ARRAY, SHT_INIT_ARRAY, SHT_NOBITS, SHT_NOTE, SHT_PREINIT_ARRAY, SHT_PROGBITS,
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tinsel_ir::mir::{
    Align, Comdat, Data, Definition, EntityVec, HelperSymbol, Linkage, Module, Piece, Structor, Symbol, SymbolData,
    SymbolKind,
};
use tinsel_ir::{Error, Result};

use super::format::{DataRelocation, Format};
use super::names::{is_local, shown};
use super::{CompiledFunction, Output, Referent};
use crate::table::{Table, TableId};
use crate::unwind::FrameSections;

const CODE: u32 = SHF_ALLOC | SHF_EXECINSTR;
const WRITABLE: u32 = SHF_ALLOC | SHF_WRITE;
const STRINGS: u32 = SHF_MERGE | SHF_STRINGS;
/// A section has these flags only if all in it asks for them.
const UNANIMOUS: u32 = STRINGS | SHF_MASKPROC;

/// The type and the least flags that GNU `as` gives a section with one of these names, or with a dot and more after it.
const SPECIAL_SECTIONS: &[(&str, u32, u32)] = &[
    (".text", SHT_PROGBITS, CODE),
    (".init", SHT_PROGBITS, CODE),
    (".fini", SHT_PROGBITS, CODE),
    (".rodata", SHT_PROGBITS, SHF_ALLOC),
    (".data", SHT_PROGBITS, WRITABLE),
    (".persistent", SHT_PROGBITS, WRITABLE),
    (".bss", SHT_NOBITS, WRITABLE),
    (".noinit", SHT_NOBITS, WRITABLE),
    (".tdata", SHT_PROGBITS, WRITABLE | SHF_TLS),
    (".tbss", SHT_NOBITS, WRITABLE | SHF_TLS),
    (".init_array", SHT_INIT_ARRAY, WRITABLE),
    (".fini_array", SHT_FINI_ARRAY, WRITABLE),
    (".preinit_array", SHT_PREINIT_ARRAY, WRITABLE),
    (".note", SHT_NOTE, 0),
];

/// How assembly writes a section's flags, and its type.
pub(crate) const FLAG_LETTERS: [(u32, u8); 9] = [
    (SHF_ALLOC, b'a'),
    (SHF_WRITE, b'w'),
    (SHF_EXECINSTR, b'x'),
    (SHF_MERGE, b'M'),
    (SHF_STRINGS, b'S'),
    (SHF_TLS, b'T'),
    (SHF_LINK_ORDER, b'o'),
    (SHF_GROUP, b'G'),
    (SHF_GNU_RETAIN, b'R'),
];
pub(crate) const TYPE_NAMES: [(u32, &str); 6] = [
    (SHT_PROGBITS, "progbits"),
    (SHT_NOBITS, "nobits"),
    (SHT_NOTE, "note"),
    (SHT_INIT_ARRAY, "init_array"),
    (SHT_FINI_ARRAY, "fini_array"),
    (SHT_PREINIT_ARRAY, "preinit_array"),
];

/// Whether a name is `stem`, or that and a dot and more.
fn is_below(name: &[u8], stem: &str) -> bool {
    matches!(name.strip_prefix(stem.as_bytes()), Some([] | [b'.', ..]))
}

/// The type and the least flags of a section with a name.
pub(crate) fn usual_section(name: &[u8]) -> (u32, u32) {
    let special = SPECIAL_SECTIONS.iter().find(|special| is_below(name, special.0));
    special.map_or((SHT_PROGBITS, 0), |special| (special.1, special.2))
}

/// The sections that GNU `as` starts with, and whose flags it does not let change.
pub(crate) const STANDARD_SECTIONS: [&[u8]; 3] = [b".text", b".data", b".bss"];

/// Its presence says that the stack need not be executable.
pub(crate) const STACK_NOTE: &str = ".note.GNU-stack";

/// The name and type of the section that lists the libraries to link with.
pub(crate) const LIBRARIES: (&str, u32) = (".deplibs", 0x6fff_4c04);

/// A part of a section.
#[derive(Clone, Copy)]
pub(crate) enum Item<'a> {
    Function(&'a CompiledFunction),
    /// The bytes before a function, after enough zeros to leave that aligned.
    Prefix {
        zeros: u32,
        bytes: &'a [u8],
    },
    Data(Symbol, &'a Data),
    /// An address-sized field that the linker fills in. `suffix` asks for `relocation` in assembly.
    Word {
        label: Option<HelperSymbol>,
        referent: Referent,
        relocation: u32,
        suffix: &'a str,
    },
    /// What [`HelperSymbol::Words`] names.
    Words([u32; 4]),
    /// A function's address without its tag, and the bytes of stack that it takes.
    StackSize(Symbol, u32),
    Table(TableId),
}

pub(crate) struct Section<'a> {
    pub kind: u32,
    pub flags: u32,
    pub align: Align,
    pub items: Vec<(Align, Item<'a>)>,
}

impl Section<'_> {
    pub fn is_executable(&self) -> bool {
        self.flags & SHF_EXECINSTR != 0
    }

    pub fn is_merged(&self) -> bool {
        self.flags & SHF_MERGE != 0
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct SectionName<'a> {
    pub name: Cow<'a, [u8]>,
    pub comdat: Option<Comdat>,
    /// What the linker must keep stays apart from what it may drop, even under one name.
    pub is_retained: bool,
    /// The linker keeps it only with this one.
    pub linked_to: Option<SectionId>,
}

impl SectionName<'_> {
    pub fn plain(name: &'static str) -> SectionName<'static> {
        SectionName { name: name.as_bytes().into(), comdat: None, is_retained: false, linked_to: None }
    }

    pub fn is_standard(&self) -> bool {
        self.comdat.is_none() && !self.is_retained && STANDARD_SECTIONS.contains(&&*self.name)
    }
}

/// A position in [`Plan::sections`].
pub(crate) type SectionId = usize;

/// How the difference of two addresses in data gets its value.
pub(crate) enum Difference {
    /// Both are in one section.
    Constant,
    /// What is subtracted is in the field's own section, so the linker can count from the field.
    Relative,
}

pub(crate) struct Plan<'a> {
    pub module: &'a Module,
    pub format: &'a Format<'a>,
    pub sections: IndexMap<SectionName<'a>, Section<'a>, FxBuildHasher>,
    /// The section of each symbol that is defined in one.
    pub homes: EntityVec<Symbol, Option<SectionId>>,
    /// Each alias, with the symbol and offset at the end of its chain.
    pub aliases: Vec<(Symbol, Symbol, i64)>,
    pub is_used: EntityVec<Symbol, bool>,
    /// The functions that have a foreign entry, and their aliases.
    pub foreign: FxHashSet<Symbol>,
    /// In the order of first use.
    pub helpers: IndexSet<HelperSymbol, FxBuildHasher>,
    /// The data that describes code, each with its section.
    pub tables: Vec<(SectionId, Table)>,
    pub frames: FrameSections,
    /// For a function where exceptions land, the word that holds its personality's address, and what that reads.
    pub handlers: FxHashMap<Symbol, (Referent, TableId)>,
}

impl<'a> Plan<'a> {
    pub fn new(
        module: &'a Module,
        functions: &'a [CompiledFunction],
        format: &'a Format<'a>,
        output: Output,
    ) -> Result<Plan<'a>> {
        let mut plan = Plan {
            module,
            format,
            sections: IndexMap::default(),
            homes: EntityVec::default(),
            aliases: Vec::new(),
            is_used: EntityVec::default(),
            foreign: FxHashSet::default(),
            helpers: IndexSet::default(),
            tables: Vec::new(),
            frames: FrameSections::default(),
            handlers: FxHashMap::default(),
        };
        plan.homes.reset(module.symbols().len(), None);
        plan.is_used.reset(module.symbols().len(), false);
        for function in functions {
            let suits = function.output == output || (function.output, output) == (Output::Object, Output::Mixed);
            if !suits || plan.homes[function.symbol].is_some() {
                return Err(plan.error(function.symbol, "was compiled twice, or for another kind of output"));
            }
            plan.add_function(function)?;
        }
        for symbol in module.symbols() {
            if let Definition::Data(data) = &module[symbol].definition {
                plan.add_data(symbol, data)?;
            }
        }
        plan.add_structors(".init_array", &module.constructors)?;
        plan.add_structors(".fini_array", &module.destructors)?;
        plan.add_unwind_tables(functions, output)?;
        plan.add_helper_words()?;
        plan.add_aliases()?;
        plan.add_debug_info(functions, output)?;
        if module.target.stack_sizes {
            functions.iter().try_for_each(|function| plan.add_stack_size(function))?;
        }
        module.symbols().try_for_each(|symbol| plan.check_symbol(symbol))?;
        Ok(plan)
    }

    /// An error about a symbol.
    pub fn error(&self, symbol: Symbol, fault: &str) -> Error {
        Error::new(format!("{} {fault}", shown(symbol, self.module))).at(self.module[symbol].origin)
    }

    /// The size of a symbol that the linker merges by name.
    pub fn common_size(&self, symbol: Symbol) -> Option<u64> {
        let about = &self.module[symbol];
        let Definition::Data(data) = &about.definition else { return None };
        let is_plain = about.section.is_none() && about.comdat.is_none() && about.tls.is_none() && !about.retained;
        (about.linkage == Linkage::Common && is_plain && data.is_zero()).then(|| data.size().max(1))
    }

    /// Whether this file defines the symbol.
    pub fn is_defined(&self, symbol: Symbol) -> bool {
        self.homes[symbol].is_some() || self.common_size(symbol).is_some()
    }

    /// Whether another definition may win. What cannot be common is the next best thing.
    pub fn is_weak(&self, symbol: Symbol) -> bool {
        let linkage = self.module[symbol].linkage;
        linkage == Linkage::Weak || linkage == Linkage::Common && self.homes[symbol].is_some()
    }

    /// Whether the symbol is a function whose value is not its address.
    pub fn is_tagged(&self, symbol: Symbol) -> bool {
        self.module[symbol].kind == SymbolKind::Function
            && self.format.function_tag != 0
            && !self.foreign.contains(&symbol)
    }

    pub fn word_align(&self) -> Align {
        Align::of(self.format.address_bytes.into())
    }

    /// What the size of a section of code is padded to a multiple of, as GNU `as` would of its own accord.
    pub fn end_align(&self, section: &Section<'_>) -> Align {
        if section.is_executable() { section.align.min(self.word_align()) } else { Align::BYTE }
    }

    /// How `owner`'s contents can hold the address of `symbol` minus that of `base`.
    pub fn difference(&self, owner: Symbol, symbol: Symbol, base: Symbol) -> Result<Difference> {
        match self.homes[base].filter(|&home| !self.sections[home].is_merged() && !self.is_tagged(base)) {
            home @ Some(_) if home == self.homes[symbol] && !self.is_tagged(symbol) => Ok(Difference::Constant),
            home @ Some(_) if home == self.homes[owner] && home != self.homes[symbol] => Ok(Difference::Relative),
            _ => {
                let (symbol, base) = (shown(symbol, self.module), shown(base, self.module));
                Err(self.error(owner, &format!("holds {symbol} minus {base}, which no relocation can express")))
            }
        }
    }

    pub fn data_relocation(&self, field: DataRelocation) -> Result<u32> {
        self.format.data_relocation(field).ok_or_else(|| {
            Error::new(match field {
                DataRelocation::Absolute(bytes) => format!("the target cannot hold an address in {bytes} bytes"),
                DataRelocation::Relative(bytes) => {
                    format!("the target cannot hold a relative address in {bytes} bytes")
                }
                DataRelocation::Structor => "the target has no constructors or destructors".to_owned(),
            })
        })
    }

    pub fn refer_to(&mut self, referent: Referent) {
        match referent {
            Referent::Symbol(symbol) => self.is_used[symbol] = true,
            Referent::Helper(helper) => _ = self.helpers.insert(helper),
        }
    }

    fn add_function(&mut self, function: &'a CompiledFunction) -> Result<()> {
        self.foreign.extend(function.foreign_entry.map(|_| function.symbol));
        let least = function.foreign_entry.map_or(self.format.function_align(), |_| self.word_align());
        let align = self.module[function.symbol].align.max(least).max(function.align);
        let flags = CODE | function.section_flags;
        let home = self.add_definition(function.symbol, ".text".into(), flags, align, Item::Function(function))?;
        if let bytes @ [_, ..] = &self.module[function.symbol].prefix[..] {
            let align = align.max(self.word_align());
            let zeros = (bytes.len().next_multiple_of(align.bytes() as usize) - bytes.len()) as u32;
            let section = &mut self.sections[home];
            section.items.insert(section.items.len() - 1, (align, Item::Prefix { zeros, bytes }));
            (section.align, section.flags) = (section.align.max(align), section.flags & !UNANIMOUS);
        }
        for &(label, _) in &function.labels {
            self.homes[label] = Some(home);
        }
        function.referents().for_each(|referent| self.refer_to(referent));
        Ok(())
    }

    fn add_data(&mut self, symbol: Symbol, data: &'a Data) -> Result<()> {
        let about = &self.module[symbol];
        let size = data.pieces.iter().try_fold(0u64, |size, piece| size.checked_add(piece.size()));
        if size.is_none_or(|size| size >> (8 * self.format.address_bytes - 1) != 0) {
            return Err(self.error(symbol, "is larger than half of the address space"));
        }
        if self.common_size(symbol).is_some() {
            return Ok(());
        }
        let mut is_relocated = false;
        for piece in &data.pieces {
            if let Piece::Address { symbol, relative_to, .. } = *piece {
                is_relocated |= relative_to.is_none() && self.module.target.pic;
                relative_to.into_iter().chain([symbol]).for_each(|named| self.is_used[named] = true);
            }
        }
        let (name, flags): (Cow<'static, str>, _) = match (about.tls, about.constant) {
            (Some(_), _) => (if data.is_zero() { ".tbss" } else { ".tdata" }.into(), WRITABLE | SHF_TLS),
            (None, false) => (if data.is_zero() { ".bss" } else { ".data" }.into(), WRITABLE),
            (None, true) if is_relocated => (".data.rel.ro".into(), WRITABLE),
            (None, true) if !is_mergeable_string(about, data) => (".rodata".into(), SHF_ALLOC),
            (None, true) if about.align == Align::BYTE => (".rodata.str1.1".into(), SHF_ALLOC | STRINGS),
            (None, true) => (format!(".rodata.str1.{}", about.align.bytes()).into(), SHF_ALLOC | STRINGS),
        };
        self.add_definition(symbol, name, flags, about.align, Item::Data(symbol, data)).map(drop)
    }

    fn add_definition(
        &mut self,
        symbol: Symbol,
        usual: Cow<'static, str>,
        flags: u32,
        align: Align,
        item: Item<'a>,
    ) -> Result<SectionId> {
        let SymbolData { ref section, comdat, retained, zero_filled, .. } = self.module[symbol];
        let target = &self.module.target;
        let all_apart = if flags & SHF_EXECINSTR != 0 { target.function_sections } else { target.data_sections };
        let name = match (section.as_deref().filter(|name| !name.is_empty()), usual) {
            (Some(name), _) => Cow::Borrowed(name.as_bytes()),
            (None, usual) if all_apart || retained || comdat.is_some() => own_section(&usual, self.module.name(symbol)),
            (None, Cow::Borrowed(usual)) => Cow::Borrowed(usual.as_bytes()),
            (None, Cow::Owned(usual)) => Cow::Owned(usual.into_bytes()),
        };
        let group = comdat.map_or(&[][..], |comdat| &self.module.comdats[comdat]);
        if name.contains(&0) || group.contains(&0) {
            return Err(self.error(symbol, "is in a section or group whose name holds a zero byte"));
        }
        let flags = if retained { flags | SHF_GNU_RETAIN } else { flags };
        let home = self.add(SectionName { name, comdat, is_retained: retained, linked_to: None }, flags, align, item);
        let section = &self.sections[home];
        if section.flags & SHF_TLS != flags & SHF_TLS || section.items.len() > 1 && !self.agree_on_tls(section) {
            return Err(self.error(symbol, "would make a section hold both thread-local and other data"));
        }
        let (name, section) = self.sections.get_index_mut(home).expect("it was just added");
        if zero_filled && section.items.len() == 1 && section.kind == SHT_PROGBITS && !name.is_standard() {
            section.kind = SHT_NOBITS;
        }
        if section.kind == SHT_NOBITS && !matches!(item, Item::Data(_, data) if data.is_zero()) {
            // Start-up code clears these, whatever the file holds.
            if is_below(&name.name, ".bss") || is_below(&name.name, ".tbss") {
                return Err(self.error(symbol, "is not all zeros, but its section can hold nothing else"));
            }
            section.kind = SHT_PROGBITS;
        }
        self.homes[symbol] = Some(home);
        Ok(home)
    }

    fn agree_on_tls(&self, section: &Section<'_>) -> bool {
        let first_is_tls = matches!(section.items[0].1, Item::Data(first, _) if self.module[first].tls.is_some());
        first_is_tls == (section.flags & SHF_TLS != 0)
    }

    fn add(&mut self, name: SectionName<'a>, flags: u32, align: Align, item: Item<'a>) -> SectionId {
        let is_standard = name.is_standard();
        let entry = self.sections.entry(name);
        let id = entry.index();
        let section = entry.or_insert_with_key(|name| {
            let (kind, implied) = usual_section(&name.name);
            Section { kind, flags: implied | flags & UNANIMOUS, align, items: Vec::new() }
        });
        section.flags &= flags | !UNANIMOUS;
        section.flags |= if is_standard { 0 } else { flags & !UNANIMOUS };
        section.align = section.align.max(align);
        section.items.push((align, item));
        id
    }

    pub fn add_table(&mut self, name: SectionName<'a>, flags: u32, align: Align, table: Table) -> TableId {
        table.referents().for_each(|referent| self.refer_to(referent));
        let id = TableId(self.tables.len());
        let home = self.add(name, flags, align, Item::Table(id));
        self.tables.push((home, table));
        id
    }

    fn add_word(&mut self, name: Cow<'a, [u8]>, comdat: Option<Comdat>, flags: u32, word: Item<'a>) {
        if let Item::Word { referent, .. } = word {
            self.refer_to(referent);
        }
        self.add(SectionName { name, comdat, is_retained: false, linked_to: None }, flags, self.word_align(), word);
    }

    fn add_structors(&mut self, array: &str, structors: &[Structor]) -> Result<()> {
        for &Structor { priority, function, comdat, .. } in structors {
            let name = if priority == u16::MAX { array.to_owned() } else { format!("{array}.{priority:05}") };
            let (relocation, suffix) = (self.data_relocation(DataRelocation::Structor)?, self.format.structor_suffix());
            let word = Item::Word { label: None, referent: Referent::Symbol(function), relocation, suffix };
            self.add_word(name.into_bytes().into(), comdat, WRITABLE, word);
        }
        Ok(())
    }

    /// As in LLVM's section of this name, a function whose stack has no bound is left out.
    fn add_stack_size(&mut self, function: &CompiledFunction) -> Result<()> {
        let stack = function.stack.ok_or_else(|| self.error(function.symbol, "has a frame whose size is not known"))?;
        if !stack.is_dynamic {
            let (comdat, linked_to) = (self.module[function.symbol].comdat, self.homes[function.symbol]);
            let name = SectionName { name: b".stack_sizes".into(), comdat, is_retained: false, linked_to };
            self.add(name, SHF_LINK_ORDER, Align::BYTE, Item::StackSize(function.symbol, stack.bytes));
        }
        Ok(())
    }

    fn add_helper_words(&mut self) -> Result<()> {
        let (module, address) = (self.module, DataRelocation::Absolute(self.format.address_bytes));
        // Words that shared a section would keep alive all that any of them names.
        let is_apart = module.target.function_sections || module.target.data_sections;
        for index in 0..self.helpers.len() {
            let label = self.helpers[index];
            let (referent, name) = match label {
                HelperSymbol::Address(symbol) | HelperSymbol::Relocated { symbol, .. } => {
                    (Referent::Symbol(symbol), module.name(symbol))
                }
                HelperSymbol::ExternalAddress(name) => {
                    (Referent::Helper(HelperSymbol::External(name)), name.as_bytes())
                }
                HelperSymbol::Words(words) => {
                    let name = format!("{:08x}{:08x}{:08x}{:08x}", words[3], words[2], words[1], words[0]);
                    let section =
                        if is_apart { own_section(".rodata.words", name.as_bytes()) } else { b".rodata".into() };
                    self.add_word(section, None, SHF_ALLOC, Item::Words(words));
                    continue;
                }
                _ => continue,
            };
            let (usual, flags, relocation, suffix) = match label {
                HelperSymbol::Relocated { relocation, suffix, .. } => (".rodata", SHF_ALLOC, relocation, suffix),
                _ => (".data.rel.ro", WRITABLE, self.data_relocation(address)?, ""),
            };
            let section =
                if is_apart { own_section(&format!("{usual}.address"), name) } else { usual.as_bytes().into() };
            self.add_word(section, None, flags, Item::Word { label: Some(label), referent, relocation, suffix });
        }
        Ok(())
    }

    fn add_aliases(&mut self) -> Result<()> {
        // Remembering where each alias ends keeps long chains linear.
        let mut ends = EntityVec::<Symbol, Option<(Symbol, i64)>>::default();
        for alias in self.module.symbols() {
            let mut chain = Vec::new();
            let mut end = (alias, 0i64);
            while let Definition::Alias(next, offset) = self.module[end.0].definition {
                ends.grow(self.homes.len(), None);
                if chain.len() > self.homes.len() {
                    return Err(self.error(alias, "is an alias of itself"));
                }
                chain.push((end.0, offset));
                end = ends[next].unwrap_or((next, 0));
            }
            for &(link, offset) in chain.iter().rev() {
                end.1 = end.1.wrapping_add(offset);
                ends[link] = Some(end);
            }
            if !chain.is_empty() {
                let lacks_home = || self.error(alias, "is an alias of something that this file does not define");
                self.homes[alias] = Some(self.homes[end.0].ok_or_else(lacks_home)?);
                self.foreign.extend(self.foreign.contains(&end.0).then_some(alias));
                self.aliases.push((alias, end.0, end.1));
            }
        }
        Ok(())
    }

    fn check_symbol(&self, symbol: Symbol) -> Result<()> {
        let (about, is_defined) = (&self.module[symbol], self.is_defined(symbol));
        let lacks_body = about.kind == SymbolKind::Function && about.definition == Definition::Code;
        if !is_defined && (lacks_body || self.is_used[symbol] && is_local(symbol, self.module)) {
            return Err(self.error(symbol, "must be defined in this file, but is not"));
        }
        let name = self.module.name(symbol);
        if (is_defined || self.is_used[symbol])
            && !is_local(symbol, self.module)
            && (name.is_empty() || name.contains(&0))
        {
            return Err(self.error(symbol, "cannot be linked: its name is empty or holds a zero byte"));
        }
        if let Definition::Data(data) = &about.definition {
            for piece in &data.pieces {
                let Piece::Address { symbol: named, relative_to, bytes, .. } = *piece else { continue };
                let field = match relative_to.map(|base| self.difference(symbol, named, base)).transpose()? {
                    None => DataRelocation::Absolute(bytes),
                    Some(Difference::Constant) if matches!(bytes, 1 | 2 | 4 | 8) => continue,
                    Some(_) => DataRelocation::Relative(bytes),
                };
                self.data_relocation(field).map_err(|error| error.at(about.origin))?;
            }
        }
        Ok(())
    }
}

/// The section of the usual kind that holds one symbol alone.
fn own_section(usual: &str, symbol: &[u8]) -> Cow<'static, [u8]> {
    [usual.as_bytes(), b".", symbol].concat().into()
}

/// Whether the linker may share the bytes with equal strings. It takes the first zero for the end.
fn is_mergeable_string(about: &SymbolData, data: &Data) -> bool {
    let text = match data.pieces.as_slice() {
        [Piece::Zeros(1)] => Some(&[][..]),
        [Piece::Bytes(text), Piece::Zeros(1)] => Some(&text[..]),
        [Piece::Bytes(bytes)] => bytes.strip_suffix(&[0]),
        _ => None,
    };
    let is_free = about.unnamed_addr && about.linkage.is_local() && about.section.is_none() && about.comdat.is_none();
    is_free && !about.retained && text.is_some_and(|text| !text.contains(&0))
}
