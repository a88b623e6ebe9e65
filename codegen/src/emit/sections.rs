//! Decides what goes into which section. Objects and assembly both follow this plan, and so agree.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};
use object::elf::{
    SHF_ALLOC, SHF_EXECINSTR, SHF_MERGE, SHF_STRINGS, SHF_TLS, SHF_WRITE, SHT_FINI_ARRAY, SHT_INIT_ARRAY, SHT_NOBITS,
    SHT_NOTE, SHT_PREINIT_ARRAY, SHT_PROGBITS,
};
use rustc_hash::FxBuildHasher;
use tinsel_selector::mir::{
    Align, Comdat, Data, Definition, EntityVec, HelperSymbol, Linkage, Module, Piece, Structor, Symbol, SymbolData,
    SymbolKind,
};
use tinsel_selector::{Error, Result};

use super::names::{is_local, shown};
use super::{CompiledFunction, DataRelocation, Format, Output, Referent};

const CODE: u32 = SHF_ALLOC | SHF_EXECINSTR;
const WRITABLE: u32 = SHF_ALLOC | SHF_WRITE;
const STRINGS: u32 = SHF_MERGE | SHF_STRINGS;

/// The type and the least flags that GNU `as` gives a section with one of these names, or with a dot and more after it.
const SPECIAL_SECTIONS: &[(&str, u32, u32)] = &[
    (".text", SHT_PROGBITS, CODE),
    (".init", SHT_PROGBITS, CODE),
    (".fini", SHT_PROGBITS, CODE),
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

/// The sections that GNU `as` starts with, and whose flags it does not let change.
pub(super) const STANDARD_SECTIONS: [&[u8]; 3] = [b".text", b".data", b".bss"];

/// Its presence says that the stack need not be executable.
pub(super) const STACK_NOTE: &str = ".note.GNU-stack";

/// A part of a section.
#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Function(&'a CompiledFunction),
    Data(Symbol, &'a Data),
    /// An address-sized field that the linker fills in. `suffix` asks for `relocation` in assembly.
    Word {
        label: Option<HelperSymbol>,
        referent: Referent,
        relocation: u32,
        suffix: &'a str,
    },
}

pub(super) struct Section<'a> {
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
pub(super) struct SectionName<'a> {
    pub name: Cow<'a, [u8]>,
    pub comdat: Option<Comdat>,
}

/// A position in [`Plan::sections`].
pub(super) type SectionId = usize;

/// How the difference of two addresses in data gets its value.
pub(super) enum Difference {
    /// Both are in one section.
    Constant,
    /// What is subtracted is in the field's own section, so the linker can count from the field.
    Relative,
}

pub(super) struct Plan<'a> {
    pub module: &'a Module,
    pub format: &'a dyn Format,
    pub sections: IndexMap<SectionName<'a>, Section<'a>, FxBuildHasher>,
    /// The section of each symbol that is defined in one.
    pub homes: EntityVec<Symbol, Option<SectionId>>,
    /// Each alias, with the symbol and offset at the end of its chain.
    pub aliases: Vec<(Symbol, Symbol, i64)>,
    pub is_used: EntityVec<Symbol, bool>,
    /// In the order of first use.
    pub helpers: IndexSet<HelperSymbol, FxBuildHasher>,
}

impl<'a> Plan<'a> {
    pub fn new(
        module: &'a Module,
        functions: &'a [CompiledFunction],
        format: &'a dyn Format,
        output: Output,
    ) -> Result<Plan<'a>> {
        let mut plan = Plan {
            module,
            format,
            sections: IndexMap::default(),
            homes: EntityVec::default(),
            aliases: Vec::new(),
            is_used: EntityVec::default(),
            helpers: IndexSet::default(),
        };
        plan.homes.reset(module.symbols().len(), None);
        plan.is_used.reset(module.symbols().len(), false);
        for function in functions {
            if function.output != output || plan.homes[function.symbol].is_some() {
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
        plan.add_helper_words()?;
        plan.add_aliases()?;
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
        let is_plain = about.section.is_none() && about.comdat.is_none() && about.tls.is_none();
        (about.linkage == Linkage::Common && is_plain && is_zero(data)).then(|| data.size().max(1))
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
        self.module[symbol].kind == SymbolKind::Function && self.format.function_tag() != 0
    }

    pub fn word_align(&self) -> Align {
        Align::of(self.format.address_bytes().into())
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

    fn refer_to(&mut self, referent: Referent) {
        match referent {
            Referent::Symbol(symbol) => self.is_used[symbol] = true,
            Referent::Helper(helper) => _ = self.helpers.insert(helper),
        }
    }

    fn add_function(&mut self, function: &'a CompiledFunction) -> Result<()> {
        let align = self.module[function.symbol].align.max(self.format.function_align());
        let home = self.add_definition(function.symbol, ".text".into(), CODE, align, Item::Function(function))?;
        for &(label, _) in &function.labels {
            self.homes[label] = Some(home);
        }
        function.referents().for_each(|referent| self.refer_to(referent));
        Ok(())
    }

    fn add_data(&mut self, symbol: Symbol, data: &'a Data) -> Result<()> {
        let about = &self.module[symbol];
        let size = data.pieces.iter().try_fold(0u64, |size, piece| size.checked_add(piece.size()));
        if size.is_none_or(|size| size >> (8 * self.format.address_bytes() - 1) != 0) {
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
            (Some(_), _) => (if is_zero(data) { ".tbss" } else { ".tdata" }.into(), WRITABLE | SHF_TLS),
            (None, false) => (if is_zero(data) { ".bss" } else { ".data" }.into(), WRITABLE),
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
        let SymbolData { ref section, comdat, .. } = self.module[symbol];
        let name = match (section.as_deref().filter(|name| !name.is_empty()), comdat, usual) {
            (Some(name), ..) | (None, None, Cow::Borrowed(name)) => Cow::Borrowed(name.as_bytes()),
            (None, None, Cow::Owned(usual)) => Cow::Owned(usual.into_bytes()),
            (None, Some(_), usual) => Cow::Owned([usual.as_bytes(), b".", self.module.name(symbol)].concat()),
        };
        let group = comdat.map_or(&[][..], |comdat| &self.module.comdats[comdat]);
        if name.contains(&0) || group.contains(&0) {
            return Err(self.error(symbol, "is in a section or group whose name holds a zero byte"));
        }
        let home = self.add(SectionName { name, comdat }, flags, align, item);
        let section = &self.sections[home];
        if section.flags & SHF_TLS != flags & SHF_TLS || section.items.len() > 1 && !self.agree_on_tls(section) {
            return Err(self.error(symbol, "would make a section hold both thread-local and other data"));
        }
        if section.kind == SHT_NOBITS && !matches!(item, Item::Data(_, data) if is_zero(data)) {
            return Err(self.error(symbol, "is not all zeros, but its section can hold nothing else"));
        }
        self.homes[symbol] = Some(home);
        Ok(home)
    }

    fn agree_on_tls(&self, section: &Section<'_>) -> bool {
        let first_is_tls = matches!(section.items[0].1, Item::Data(first, _) if self.module[first].tls.is_some());
        first_is_tls == (section.flags & SHF_TLS != 0)
    }

    fn add(&mut self, name: SectionName<'a>, flags: u32, align: Align, item: Item<'a>) -> SectionId {
        let is_standard = name.comdat.is_none() && STANDARD_SECTIONS.contains(&&*name.name);
        let entry = self.sections.entry(name);
        let id = entry.index();
        let section = entry.or_insert_with_key(|SectionName { name, .. }| {
            let is_named = |prefix: &str| matches!(name.strip_prefix(prefix.as_bytes()), Some([] | [b'.', ..]));
            let special = SPECIAL_SECTIONS.iter().find(|special| is_named(special.0));
            let (kind, implied) = special.map_or((SHT_PROGBITS, 0), |special| (special.1, special.2));
            Section { kind, flags: implied | flags & STRINGS, align, items: Vec::new() }
        });
        if !is_standard {
            // One item that is no string keeps the linker from merging.
            section.flags = (section.flags | flags) & !STRINGS | section.flags & flags & STRINGS;
        }
        section.align = section.align.max(align);
        section.items.push((align, item));
        id
    }

    fn add_word(&mut self, section: Cow<'a, [u8]>, flags: u32, word: Item<'a>) {
        if let Item::Word { referent, .. } = word {
            self.refer_to(referent);
        }
        self.add(SectionName { name: section, comdat: None }, flags, self.word_align(), word);
    }

    fn add_structors(&mut self, array: &str, structors: &[Structor]) -> Result<()> {
        for &Structor { priority, function, .. } in structors {
            let name = if priority == u16::MAX { array.to_owned() } else { format!("{array}.{priority:05}") };
            let (relocation, suffix) = (self.data_relocation(DataRelocation::Structor)?, self.format.structor_suffix());
            let word = Item::Word { label: None, referent: Referent::Symbol(function), relocation, suffix };
            self.add_word(name.into_bytes().into(), WRITABLE, word);
        }
        Ok(())
    }

    fn add_helper_words(&mut self) -> Result<()> {
        for index in 0..self.helpers.len() {
            let label = Some(self.helpers[index]);
            let referent = match self.helpers[index] {
                HelperSymbol::Address(symbol) => Referent::Symbol(symbol),
                HelperSymbol::ExternalAddress(name) => Referent::Helper(HelperSymbol::External(name)),
                HelperSymbol::Relocated { symbol, relocation, suffix } => {
                    let word = Item::Word { label, referent: Referent::Symbol(symbol), relocation, suffix };
                    self.add_word(b".rodata".into(), SHF_ALLOC, word);
                    continue;
                }
                _ => continue,
            };
            let relocation = self.data_relocation(DataRelocation::Absolute(self.format.address_bytes()))?;
            self.add_word(b".data.rel.ro".into(), WRITABLE, Item::Word { label, referent, relocation, suffix: "" });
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

fn is_zero(data: &Data) -> bool {
    data.pieces.iter().all(|piece| match piece {
        Piece::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
        piece => matches!(piece, Piece::Zeros(_)),
    })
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
    is_free && text.is_some_and(|text| !text.contains(&0))
}
