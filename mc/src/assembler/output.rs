//! Fills in the sections once they are laid out, and lists the symbols.

use indexmap::IndexSet;
use object::elf::{self, SHF_TLS, SHT_NOBITS};
use object::write::elf::Sym;
use rustc_hash::FxBuildHasher;
use tinsel_ir::mir::Align;
use tinsel_ir::{Error, Result};

use super::Assembler;
use super::expression::Expr;
use super::instructions::{Encoded, Site, first_fitting};
use super::sections::{FragmentId, Patch, Tail};
use super::symbols::{Definition, SymbolId};
use super::values::Address;
use crate::buffer::Buffer;
use crate::elf_file::{ElfFile, FileGroup, FileSection, FileSymbol, plain_symbol};
use crate::format::DataRelocation;
use crate::leb128::leb128;
use crate::object::{Contents, Fixup, Run, named_referents, out_of_memory};
use crate::sections::SectionId;

/// A number in so many bytes, if it is that as a signed or an unsigned one.
pub(super) fn field(value: i64, bytes: u8) -> Result<smallvec::SmallVec<[u8; 8]>> {
    if bytes < 8 && !matches!(value >> (8 * bytes), 0 | -1) {
        return Err(Error::new(format!("{value} does not fit in {} bits", 8 * bytes)));
    }
    Ok(value.to_le_bytes()[..bytes.into()].into())
}

fn put_pattern(pattern: &[u8], size: u64, out: &mut Buffer) {
    const AT_ONCE: usize = 4096;
    let end = out.len() + size as usize;
    if pattern.iter().any(|&byte| byte != 0) {
        out.pad_to(out.len() + size as usize % pattern.len());
        let many = pattern.repeat(AT_ONCE.min(size as usize));
        while out.len() < end {
            out.append(&many[..many.len().min(end - out.len())]);
        }
    }
    out.pad_to(end);
}

fn put_instruction(encoded: &Encoded, address: u64, out: &mut Contents) {
    out.bytes[address as usize..][..encoded.bytes.len()].copy_from_slice(&encoded.bytes);
    out.fixups.extend(encoded.fixups.iter().map(|fixup| Fixup { offset: address + fixup.offset, ..*fixup }));
}

impl Assembler<'_> {
    pub(super) fn write_object(&mut self) -> Result<Vec<u8>> {
        self.pass_on_types();
        self.lay_out()?;
        if self.add_tables()? {
            self.lay_out()?;
        }
        let contents = (0..self.sections.all.len()).map(|id| self.fill(id)).collect::<Result<Vec<_>>>()?;
        let is_named = named_referents(&contents, self.symbols.all.len());
        let mut symbols = Vec::new();
        for (position, is_named) in is_named.into_iter().enumerate() {
            symbols.extend(self.listed(SymbolId(position), is_named)?);
        }
        let signatures: IndexSet<_, FxBuildHasher> = self.sections.all.keys().filter_map(|key| key.group).collect();
        let group = |&(signature, is_merged): &(SymbolId, bool)| FileGroup {
            name: &self.symbols[signature].name,
            namesake: symbols.binary_search_by_key(&signature.0, |symbol| symbol.position).ok().map(|_| signature.0),
            is_merged,
        };
        let mut sections = Vec::new();
        for (key, section) in &self.sections.all {
            let home = |symbol| {
                let error = Error::new(format!("{} is in no section of this file", self.symbols[symbol].shown()));
                let located = || section.spot.iter().fold(error, |error, spot| spot.locate(error));
                self.values().locate(Address::Symbol(symbol)).map(|at| at.section).ok_or_else(located)
            };
            sections.push(FileSection {
                name: &key.name,
                kind: section.kind,
                flags: section.flags,
                align: section.align,
                entry_size: section.entry_size,
                linked_to: key.linked_to.map(home).transpose()?,
                group: key.group.and_then(|group| signatures.get_index_of(&group)),
            });
        }
        let attributes = self.machine.attribute_section(self.index.syntax.compiler_attributes);
        ElfFile {
            format: self.format,
            source_name: self.source_name.as_deref(),
            sections,
            contents: &contents,
            groups: signatures.iter().map(group).collect(),
            unloaded: attributes.iter().map(|own| (own.name, own.kind, &own.bytes[..])).collect(),
            positions: self.symbols.all.len(),
            symbols,
        }
        .write()
    }

    /// Another name for a symbol has its type and size, unless it is given its own.
    fn pass_on_types(&mut self) {
        const LONGEST_CHAIN: usize = 256;
        for id in (0..self.symbols.all.len()).map(SymbolId) {
            let named = |&id: &SymbolId| match self.symbols[id].definition {
                Definition::Equated(Expr::Symbol(other), _) => Some(other),
                _ => None,
            };
            let chain: Vec<_> = std::iter::successors(named(&id), named).take(LONGEST_CHAIN).collect();
            for other in chain {
                let (kind, size) = (self.symbols[other].kind, self.symbols[other].size.clone());
                let is_foreign = self.symbols[other].is_foreign;
                let own = &mut self.symbols[id];
                own.kind = if own.kind == elf::STT_NOTYPE { kind } else { own.kind };
                (own.size, own.is_foreign) = (own.size.take().or(size), is_foreign);
            }
        }
    }

    fn fill(&self, id: SectionId) -> Result<Contents> {
        let section = &self.sections.all[id];
        let last = section.fragments().last().map(|last| &self.sections[last]);
        let end = last.map_or(0, |last| last.address + last.bytes.len() as u64);
        let end_align = if section.is_executable() { section.align.min(self.format.address_bytes.into()) } else { 1 };
        let mut out = Contents { size: end.next_multiple_of(end_align), ..Contents::default() };
        if section.kind != SHT_NOBITS {
            out.bytes = Buffer::with_room(out.size as usize).ok_or_else(out_of_memory)?;
        }
        for fragment in section.fragments() {
            if let Some((_, spot)) = &self.sections[fragment].tail {
                self.tail_size(fragment).map_err(|error| spot.locate(error))?;
            }
            if section.kind != SHT_NOBITS {
                self.fragment(fragment, &mut out)?;
            }
        }
        if section.kind != SHT_NOBITS {
            out.align_code(Align::of(end_align), self.format.padding());
        }
        if out.runs.iter().all(|run| run.1 == Run::Data) && !section.is_executable() {
            out.runs.clear();
        }
        Ok(out)
    }

    fn fragment(&self, id: FragmentId, out: &mut Contents) -> Result<()> {
        let (fragment, values) = (&self.sections[id], self.values());
        let site = |address| Site { values: &values, format: self.format, section: fragment.section, address };
        out.bytes.append(&fragment.bytes);
        for (offset, run, spot) in &fragment.runs {
            let (address, unit) = (fragment.address + *offset as u64, self.format.padding().len() as u64);
            if *run == Run::Code && !address.is_multiple_of(unit) {
                let error =
                    Error::new("this instruction is not aligned").note(format!("put `.balign {unit}` before it"));
                return Err(spot.locate(error));
            }
            out.start_run(address, *run);
        }
        for (offset, patch, spot) in &fragment.patches {
            self.patch(patch, &site(fragment.address + *offset as u64), out).map_err(|error| spot.locate(error))?;
        }
        let Some((tail, spot)) = &fragment.tail else { return Ok(()) };
        self.tail(tail, fragment.tail_size, &site(out.bytes.len() as u64), out).map_err(|error| spot.locate(error))
    }

    fn tail(&self, tail: &Tail, size: u64, site: &Site, out: &mut Contents) -> Result<()> {
        match tail {
            Tail::Instruction(choices) => {
                out.bytes.pad_to((site.address + size) as usize);
                put_instruction(
                    &exactly(first_fitting(choices, size as usize, site)?, size as usize)?,
                    site.address,
                    out,
                );
            }
            Tail::Align { pattern: None, .. } if self.sections.all[site.section].is_executable() => {
                put_pattern(self.format.padding(), size, &mut out.bytes);
            }
            Tail::Align { pattern, .. } => put_pattern(pattern.as_deref().unwrap_or_default(), size, &mut out.bytes),
            Tail::Fill { pattern, .. } => put_pattern(pattern, size, &mut out.bytes),
            Tail::Origin { filling, .. } => put_pattern(&[*filling], size, &mut out.bytes),
            Tail::Leb128 { value, is_signed } => {
                out.bytes.append(&leb128(site.values.constant(value)?, *is_signed, size))
            }
        }
        Ok(())
    }

    fn patch(&self, patch: &Patch, site: &Site, out: &mut Contents) -> Result<()> {
        match *patch {
            Patch::Instruction(ref choices, size) => {
                put_instruction(&exactly(first_fitting(choices, size, site)?, size)?, site.address, out);
            }
            Patch::Data { ref value, bytes, relocation } => {
                let value = self.data(value, bytes, relocation, site, &mut out.fixups)?;
                // `.reloc` has no field of its own, and keeps any addend in the word that follows.
                let held = field(value, if bytes == 0 && value != 0 && relocation != Some(0) { 4 } else { bytes })?;
                let place = out.bytes[site.address as usize..].get_mut(..held.len());
                place.ok_or_else(|| Error::new("a word must follow this"))?.copy_from_slice(&held);
            }
            Patch::Compiled { function, relocation, symbol } => {
                self.relocate(function, relocation, symbol, site, out)?
            }
        }
        Ok(())
    }

    /// What a field of data holds, beside any relocation that this adds for it.
    fn data(&self, expr: &Expr, bytes: u8, asked: Option<u32>, site: &Site, fixups: &mut Vec<Fixup>) -> Result<i64> {
        let (values, value) = (site.values, site.values.of(expr)?);
        if let Some(constant) = value.constant().filter(|_| asked.is_none()) {
            return Ok(constant);
        }
        let (field, addend) = match value.minus.map(|from| values.locate(from)) {
            None => (DataRelocation::Absolute(bytes), value.offset),
            Some(Some(from)) if from.section == site.section && asked.is_none() => (
                DataRelocation::Relative(bytes),
                value.offset.wrapping_add((site.address as i64).wrapping_sub(from.offset)),
            ),
            _ => return Err(Error::new("no relocation can express this: what it subtracts is not in this section")),
        };
        let address = value.plus.ok_or_else(|| Error::new("no relocation can express this: it adds no address"))?;
        let kind = asked.or_else(|| self.format.data_relocation(field));
        let kind =
            kind.ok_or_else(|| Error::new(format!("the target cannot hold this address in {} bits", 8 * bytes)))?;
        let (base, addend) = values.relocation_base(address, addend, asked.is_none())?;
        fixups.push(Fixup { offset: site.address, kind, base, addend });
        Ok(if self.format.has_explicit_addends { 0 } else { addend })
    }

    /// A symbol's entry in the table, if it has one.
    fn listed(&self, id: SymbolId, is_named: bool) -> Result<Option<FileSymbol<'_>>> {
        let (symbol, values) = (&self.symbols[id], self.values());
        let is_declared = matches!(symbol.binding, Some(elf::STB_GLOBAL | elf::STB_WEAK));
        if !is_named && (symbol.is_temporary() || !symbol.is_defined() && (!is_declared || symbol.is_weak())) {
            return Ok(None);
        }
        let (location, mut entry) = (values.locate(Address::Symbol(id)), plain_symbol(symbol.kind, 0));
        if let Some((size, spot)) = &symbol.size {
            entry.st_size = values.constant(size).map_err(|error| spot.locate(error))? as u64;
        }
        let mut kind = symbol.kind;
        match (&symbol.definition, location) {
            (_, Some(at)) => {
                entry.st_value = (at.offset | values.tag(Address::Symbol(id))) as u64;
                kind = if self.sections.all[at.section].flags & SHF_TLS != 0 { elf::STT_TLS } else { kind };
            }
            (&Definition::Common { size, align }, _) => {
                (entry.st_shndx, entry.st_value, entry.st_size, kind) = (elf::SHN_COMMON, align, size, elf::STT_OBJECT);
            }
            (&Definition::Predefined(number), _) => (entry.st_shndx, entry.st_value) = (elf::SHN_ABS, number as u64),
            (Definition::Equated(expr, spot), _) => match values.of(expr).map(|value| (value.constant(), value)) {
                Ok((Some(number), _)) => (entry.st_shndx, entry.st_value) = (elf::SHN_ABS, number as u64),
                Ok(_) if symbol.is_local() => return Ok(None),
                Ok((None, value)) => return Err(spot.locate(values.not_constant(value))),
                Err(error) => return Err(spot.locate(error)),
            },
            _ => {}
        }
        let entry = Sym { st_info: symbol.final_binding() << 4 | kind, st_other: symbol.visibility, ..entry };
        Ok(Some(FileSymbol { position: id.0, name: &symbol.name, section: location.map(|at| at.section), entry }))
    }
}

fn exactly(encoded: Encoded, size: usize) -> Result<Encoded> {
    if encoded.bytes.len() == size {
        Ok(encoded)
    } else {
        Err(Error::new("the size of this instruction never settles"))
    }
}
