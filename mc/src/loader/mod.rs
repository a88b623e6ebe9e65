//! Puts an object file into memory and links it there, by the `relocation`s that the rules declare.
//!
//! It only fills in bytes. Mapping them, and finding symbols, are the caller's.

mod layout;
mod relocation;

use std::ops::Range;

use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, Rela, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian, SymbolIndex};
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::Module;
use tinsel_ir::tables::platform::{Aim, Key};
use tinsel_ir::{Error, Result};

use self::layout::{Layout, Need};
pub use self::layout::{Permission, Segment};
use self::relocation::{apply, rule_for};
use crate::format::Format;

type Elf = FileHeader64<LittleEndian>;
const LE: LittleEndian = LittleEndian;
const ADDRESS_BYTES: usize = 8;

/// An object whose sections have their offsets in one block of memory.
pub struct Loader<'a> {
    file: File<'a>,
    module: &'a Module,
    format: Format<'a>,
    /// The code that jumps to the address after it.
    stub: &'static [u32],
    layout: Layout,
}

struct File<'a> {
    bytes: &'a [u8],
    sections: SectionTable<'a, Elf>,
    symbols: SymbolTable<'a, Elf>,
}

/// A relocation of a section that is loaded.
struct Fixup {
    /// Its offset in the block.
    place: usize,
    /// That of its section's end.
    end: usize,
    kind: u32,
    symbol: SymbolIndex,
    addend: i64,
}

/// A global symbol that an object defines.
#[derive(Clone, Copy, Debug)]
pub struct Export<'a> {
    /// Its name.
    pub name: &'a [u8],
    /// Its offset in the block.
    pub offset: usize,
    /// An earlier definition takes its place.
    pub is_weak: bool,
    /// It lies in executable memory.
    pub is_code: bool,
}

/// What is asked of the caller about a global symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// The object lacks it.
    Undefined,
    /// The object defines it, unless an earlier one has.
    Replacement,
}

fn malformed(error: object::Error) -> Error {
    Error::new(format!("the object cannot be loaded: {error}"))
}

impl<'a> Loader<'a> {
    /// Lays out the `object` that was made of `module`. Each segment starts at a multiple of `page`.
    ///
    /// # Errors
    /// If a section or a relocation is of a kind that cannot be loaded.
    pub fn new(object: &'a [u8], module: &'a Module, cpu: &'a Cpu, page: usize) -> Result<Loader<'a>> {
        let format = Format::new(cpu);
        let stub = format.get(Key::Stub).filter(|_| format.has_explicit_addends);
        let stub = stub.ok_or_else(|| Error::new("the target's rules do not say how its code is loaded"))?.numbers;
        let sections = Elf::parse(object).and_then(|header| header.sections(LE, object)).map_err(malformed)?;
        let symbols = sections.symbols(LE, object, elf::SHT_SYMTAB).map_err(malformed)?;
        let file = File { bytes: object, sections, symbols };
        let layout = Layout::new(&file, &format, stub.len() + ADDRESS_BYTES, page)?;
        Ok(Loader { file, module, format, stub, layout })
    }

    /// How large the block must be.
    pub fn size(&self) -> usize {
        self.layout.segments.last().map_or(0, |last| last.bytes.end)
    }

    /// What the block's address must be a multiple of.
    pub fn align(&self) -> usize {
        self.layout.align
    }

    /// The parts of the block, in order.
    pub fn segments(&self) -> &[Segment] {
        &self.layout.segments
    }

    /// The global symbols that it defines.
    pub fn exports(&self) -> impl Iterator<Item = Export<'a>> {
        let code = self.segments().iter().find(|segment| segment.permission == Permission::Execute);
        self.file.symbols.enumerate().filter(|(_, symbol)| !symbol.is_local()).filter_map(move |(index, symbol)| {
            let offset = self.layout.symbols[index.0].offset?;
            let is_code = code.is_some_and(|code| code.bytes.contains(&offset));
            Some(Export { name: self.file.name(index), offset, is_weak: is_replaceable(symbol), is_code })
        })
    }

    /// Where the addresses of its constructors lie in the block, in the order in which they are to run.
    pub fn constructors(&self) -> impl Iterator<Item = usize> {
        self.structors(elf::SHT_INIT_ARRAY).into_iter()
    }

    /// Likewise for its destructors.
    pub fn destructors(&self) -> impl Iterator<Item = usize> {
        self.structors(elf::SHT_FINI_ARRAY).into_iter().rev()
    }

    /// Where its `.eh_frame` lies in the block, if it has one. A zero follows it.
    pub fn unwind_table(&self) -> Option<usize> {
        self.layout.unwind_table
    }

    /// The object for a debugger, in which each section has its address in a block at `base`.
    pub fn object_at(&self, base: u64) -> Box<[u8]> {
        let mut object = Box::<[u8]>::from(self.file.bytes);
        for (section, bytes) in self.loaded() {
            let field = std::ptr::from_ref(&section.sh_addr).addr() - self.file.bytes.as_ptr().addr();
            object[field..][..ADDRESS_BYTES].copy_from_slice(&(base + bytes.start as u64).to_le_bytes());
        }
        object
    }

    fn structors(&self, kind: u32) -> Vec<usize> {
        let arrays = self.loaded().filter(|(section, _)| section.sh_type(LE) == kind);
        let priority = |section| {
            let name = str::from_utf8(self.file.sections.section_name(LE, section).ok()?).ok()?;
            name.rsplit_once('.')?.1.parse::<u32>().ok()
        };
        let mut arrays = Vec::from_iter(arrays.map(|(section, bytes)| (priority(section).unwrap_or(u32::MAX), bytes)));
        arrays.sort_by_key(|array| array.0);
        let words = |bytes: Range<usize>| bytes.clone().step_by(ADDRESS_BYTES).take(bytes.len() / ADDRESS_BYTES);
        arrays.into_iter().flat_map(|array| words(array.1)).collect()
    }

    fn loaded(&self) -> impl Iterator<Item = (&'a elf::SectionHeader64<LittleEndian>, Range<usize>)> {
        let all = self.file.sections.iter().zip(&self.layout.sections);
        all.filter_map(|(section, bytes)| Some((section, bytes.clone()?)))
    }

    /// Fills a `block` of zeros that will be used at the address `base`.
    ///
    /// # Errors
    /// If `find` lacks a symbol that is needed, or one is out of the reach of what refers to it.
    pub fn load(&self, block: &mut [u8], base: u64, find: impl FnMut(&[u8], Wanted) -> Option<u64>) -> Result<()> {
        let addresses = self.addresses(base, find)?;
        for (section, bytes) in self.loaded() {
            let contents = section.data(LE, self.file.bytes).map_err(malformed)?;
            block[bytes][..contents.len()].copy_from_slice(contents);
        }
        for (symbol, address) in self.layout.symbols.iter().zip(&addresses) {
            let Some(stub) = symbol.stub else { continue };
            let bytes = self.stub.iter().map(|&byte| byte as u8).chain(address.to_le_bytes());
            block[stub..].iter_mut().zip(bytes).for_each(|(to, byte)| *to = byte);
        }
        self.file.for_each_fixup(&self.layout.sections, |fixup| {
            let rule = rule_for(fixup.kind, &self.format)?;
            let stub = self.layout.symbols[fixup.symbol.0].stub.map(|stub| base + stub as u64);
            let (own, place) = (addresses[fixup.symbol.0], base + fixup.place as u64);
            let choices = match rule.aim {
                Aim::Symbol => [Some(own), None],
                Aim::Callee => [Some(own), stub.filter(|_| fixup.addend == rule.addend.into())],
                Aim::Entry => [stub.map(|stub| stub + self.stub.len() as u64), None],
            };
            let bytes = &mut block[fixup.place..fixup.end];
            let mut aims = choices.into_iter().flatten().map(|aim| aim.wrapping_add_signed(fixup.addend));
            aims.find_map(|aim| apply(&rule, aim, place, bytes)).ok_or_else(|| {
                let fault = format!("is out of the reach of a relocation of type {}, or misaligned", fixup.kind);
                self.error(fixup.symbol, &fault)
            })
        })
    }

    /// That of each symbol that a relocation names.
    fn addresses(&self, base: u64, mut find: impl FnMut(&[u8], Wanted) -> Option<u64>) -> Result<Vec<u64>> {
        let mut missing = Vec::new();
        let address = |((index, symbol), placed): ((_, &elf::Sym64<_>), &layout::Placed)| match placed.offset {
            _ if placed.need == Need::Nothing => 0,
            Some(offset) if is_replaceable(symbol) => {
                find(self.file.name(index), Wanted::Replacement).unwrap_or(base.wrapping_add(offset as u64))
            }
            Some(offset) => base.wrapping_add(offset as u64),
            None if index.0 == 0 || symbol.is_absolute(LE) => symbol.st_value(LE),
            None => find(self.file.name(index), Wanted::Undefined).unwrap_or_else(|| {
                missing.extend((!symbol.is_weak()).then_some(index));
                0
            }),
        };
        let addresses = self.file.symbols.enumerate().zip(&self.layout.symbols).map(address).collect();
        let Some((&first, others)) = missing.split_first() else { return Ok(addresses) };
        let others = Vec::from_iter(others.iter().map(|&other| shown(self.file.name(other)))).join(", ");
        let error = self.error(first, "is not defined");
        Err(if others.is_empty() { error } else { error.note(format!("nor is {others}")) })
    }

    fn error(&self, symbol: SymbolIndex, fault: &str) -> Error {
        let name = self.file.name(symbol);
        let error = Error::new(format!("{} {fault}", if name.is_empty() { "a section".into() } else { shown(name) }));
        self.module.find(name).into_iter().fold(error, |error, symbol| error.at(self.module[symbol].origin))
    }
}

fn shown(name: &[u8]) -> String {
    format!("`{}`", String::from_utf8_lossy(name).escape_debug())
}

fn is_replaceable(symbol: &elf::Sym64<LittleEndian>) -> bool {
    symbol.is_weak() || symbol.is_common(LE)
}

impl<'a> File<'a> {
    fn name(&self, index: SymbolIndex) -> &'a [u8] {
        self.symbols.symbol(index).and_then(|symbol| self.symbols.symbol_name(LE, symbol)).unwrap_or_default()
    }

    /// `places` has the bytes of each section that is loaded.
    fn for_each_fixup(
        &self,
        places: &[Option<Range<usize>>],
        mut visit: impl FnMut(Fixup) -> Result<()>,
    ) -> Result<()> {
        for section in self.sections.iter() {
            let Some((relocations, _)) = section.rela(LE, self.bytes).map_err(malformed)? else { continue };
            let Some(Some(bytes)) = places.get(section.sh_info(LE) as usize) else { continue };
            for relocation in relocations {
                visit(Fixup {
                    place: bytes.start + (relocation.r_offset(LE) as usize).min(bytes.len()),
                    end: bytes.end,
                    kind: relocation.r_type(LE, false),
                    symbol: SymbolIndex(relocation.r_sym(LE, false) as usize),
                    addend: Rela::r_addend(relocation, LE),
                })?;
            }
        }
        Ok(())
    }
}
