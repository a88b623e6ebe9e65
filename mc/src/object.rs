//! Fills in the sections of an object: their bytes, and the relocations that only the linker can settle.

use object::elf::SHT_NOBITS;
use tinsel_ir::mir::{Align, Data, Entity, HelperSymbol, Piece, Symbol};
use tinsel_ir::tables::Evaluator;
use tinsel_ir::{Error, Result};

use super::buffer::Buffer;
use super::encode::encode;
use super::format::DataRelocation;
use super::leb128::leb128;
use super::names::{is_local, is_private};
use super::sections::{Difference, Item, Plan, Section, SectionId};
use super::{CompiledFunction, Referent, Relocation};
use crate::operands::imm_kind;
use crate::table::{Aim, Field, Filling, Table, TableId};

/// The most bytes that an object's sections may hold, not counting those that are zero-filled when loaded.
pub(crate) const MAX_CONTENTS: u64 = 1 << 31;

/// Gives every symbol of a plan its place, and every section its contents.
pub(crate) fn fill<'a>(plan: &'a Plan<'a>) -> Result<(Image<'a>, Vec<Contents>)> {
    let extents = vec![Extent::default(); plan.module.symbols().len() + plan.helpers.len()];
    let mut image = Image { plan, extents, tables: vec![0; plan.tables.len()] };
    let sizes = image.lay_out()?;
    let contents = sizes.into_iter().enumerate().map(|(id, size)| image.fill(id, size)).collect::<Result<_>>()?;
    Ok((image, contents))
}

pub(crate) fn out_of_memory() -> Error {
    Error::new("there is not enough memory for the object file")
}

/// Where a symbol lies in its section.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub section: Option<SectionId>,
    pub offset: u64,
    pub size: u64,
}

/// What a relocation counts from.
#[derive(Clone, Copy)]
pub(crate) enum Base {
    /// The referent with this position in [`Image::extents`].
    Referent(usize),
    Section(SectionId),
}

pub(crate) struct Fixup {
    pub offset: u64,
    pub kind: u32,
    pub base: Base,
    pub addend: i64,
}

/// The contents of one section.
#[derive(Default)]
pub(crate) struct Contents {
    pub size: u64,
    pub bytes: Buffer,
    pub fixups: Vec<Fixup>,
    /// The offsets at which runs of code and of data start.
    pub runs: Vec<(u64, Run)>,
}

/// For each of `count` referents, whether a relocation names it.
pub(crate) fn named_referents(sections: &[Contents], count: usize) -> Vec<bool> {
    let mut is_named = vec![false; count];
    for fixup in sections.iter().flat_map(|contents| &contents.fixups) {
        if let Base::Referent(position) = fixup.base {
            is_named[position] = true;
        }
    }
    is_named
}

/// What some bytes of a section with code are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Run {
    Code,
    Data,
    /// Code of another instruction set, which has this mapping symbol.
    Foreign(&'static str),
}

impl Contents {
    pub fn start_run(&mut self, offset: u64, run: Run) {
        self.runs.pop_if(|last| last.0 == offset);
        if offset < self.size && self.runs.last().is_none_or(|last| last.1 != run) {
            self.runs.push((offset, run));
        }
    }

    /// Zeros up to an instruction's alignment, and then `padding`.
    pub fn align_code(&mut self, align: Align, padding: &[u8]) {
        let end = self.bytes.len().next_multiple_of(align.bytes() as usize);
        self.bytes.pad_to(self.bytes.len().next_multiple_of(padding.len()).min(end));
        while self.bytes.len() < end {
            self.bytes.append(&padding[..padding.len().min(end - self.bytes.len())]);
        }
    }

    fn align_data(&mut self, align: Align) {
        self.bytes.pad_to(self.bytes.len().next_multiple_of(align.bytes() as usize));
    }
}

/// A plan with addresses.
pub(crate) struct Image<'a> {
    pub plan: &'a Plan<'a>,
    /// The module's symbols, and then the helpers.
    pub extents: Vec<Extent>,
    /// The offset of each table.
    tables: Vec<u64>,
}

impl Image<'_> {
    fn position(&self, referent: Referent) -> usize {
        match referent {
            Referent::Symbol(symbol) => symbol.index(),
            Referent::Helper(helper) => {
                self.plan.homes.len() + self.plan.helpers.get_index_of(&helper).expect("the plan lists every helper")
            }
        }
    }

    /// Gives every symbol its place, and returns the size of each section.
    fn lay_out(&mut self) -> Result<Vec<u64>> {
        let plan = self.plan;
        let address_bytes = plan.format.address_bytes;
        let (mut sizes, mut in_file) = (Vec::new(), 0);
        for (id, (name, section)) in plan.sections.iter().enumerate() {
            let limit = if section.kind == SHT_NOBITS { 1 << (8 * address_bytes - 1) } else { MAX_CONTENTS - in_file };
            let mut end = 0u64;
            for &(align, item) in &section.items {
                let offset = end.next_multiple_of(align.bytes().into());
                let (named, size) = match item {
                    Item::Function(function) => {
                        for &(label, at) in &function.labels {
                            self.extents[label.index()] =
                                Extent { section: Some(id), offset: offset + u64::from(at), size: 0 };
                        }
                        (Some(Referent::Symbol(function.symbol)), function.bytes.len() as u64)
                    }
                    Item::Prefix { zeros, bytes } => (None, u64::from(zeros) + bytes.len() as u64),
                    Item::Data(symbol, data) => (Some(Referent::Symbol(symbol)), data.size()),
                    Item::Word { label, .. } => (label.map(Referent::Helper), address_bytes.into()),
                    Item::Words(words) => (Some(Referent::Helper(HelperSymbol::Words(words))), 16),
                    Item::Table(TableId(table)) => {
                        self.tables[table] = offset;
                        (None, plan.tables[table].1.bytes.len() as u64)
                    }
                    Item::StackSize(_, bytes) => {
                        (None, u64::from(address_bytes) + leb128(bytes.into(), false, 1).len() as u64)
                    }
                };
                if let Some(position) = named.map(|referent| self.position(referent)) {
                    self.extents[position] = Extent { section: Some(id), offset, size };
                }
                end = offset.saturating_add(size);
                if end > limit {
                    let name = String::from_utf8_lossy(&name.name);
                    let fault = format!("does not fit in section `{name}`, which has room for {limit} bytes");
                    return Err(match named {
                        Some(Referent::Symbol(symbol)) => plan.error(symbol, &fault),
                        _ => Error::new(format!("an address {fault}")),
                    });
                }
            }
            in_file += if section.kind == SHT_NOBITS { 0 } else { end };
            sizes.push(end.next_multiple_of(plan.end_align(section).bytes().into()));
        }
        for &(alias, base, by) in &plan.aliases {
            let base = self.extents[base.index()];
            let (offset, size) = (base.offset.wrapping_add_signed(by), base.size.saturating_sub(by as u64));
            self.extents[alias.index()] = Extent { offset, size, ..base };
        }
        Ok(sizes)
    }

    fn fill(&self, id: SectionId, size: u64) -> Result<Contents> {
        let (plan, section): (_, &Section<'_>) = (self.plan, &self.plan.sections[id]);
        let mut out = Contents { size, ..Contents::default() };
        if section.kind == SHT_NOBITS {
            return Ok(out);
        }
        out.bytes = Buffer::with_room(size as usize).ok_or_else(out_of_memory)?;
        let has_code = section.items.iter().any(|item| matches!(item.1, Item::Function(_)));
        for &(align, item) in &section.items {
            if has_code && !matches!(item, Item::Function(_)) {
                out.start_run(out.bytes.len() as u64, Run::Data);
            }
            match item {
                Item::Function(function) => {
                    out.align_code(align, plan.format.padding());
                    self.function(function, id, &mut out);
                }
                Item::Prefix { zeros, bytes } => {
                    out.align_data(align);
                    out.bytes.pad_to(out.bytes.len() + zeros as usize);
                    out.bytes.append(bytes);
                }
                Item::Data(symbol, data) => {
                    out.align_data(align);
                    self.data(symbol, data, id, &mut out)?;
                }
                Item::Word { referent, relocation, suffix, .. } => {
                    out.align_data(align);
                    let (base, addend) = match referent {
                        Referent::Symbol(symbol) if suffix.is_empty() => self.base(symbol, 0, id, false),
                        _ => (Base::Referent(self.position(referent)), 0),
                    };
                    self.field(Some((relocation, base)), addend, plan.format.address_bytes, &mut out);
                }
                Item::Words(words) => {
                    out.align_data(align);
                    words.into_iter().for_each(|word| self.field(None, word.into(), 4, &mut out));
                }
                Item::Table(TableId(table)) => {
                    out.align_data(align);
                    self.table(&plan.tables[table].1, id, &mut out)?;
                }
                Item::StackSize(function, bytes) => {
                    let (extent, width) = (self.extents[function.index()], plan.format.address_bytes);
                    let kind = plan.data_relocation(DataRelocation::Absolute(width))?;
                    self.field(
                        extent.section.map(|home| (kind, Base::Section(home))),
                        extent.offset as i64,
                        width,
                        &mut out,
                    );
                    out.bytes.append(&leb128(bytes.into(), false, 1));
                }
            }
        }
        out.align_code(plan.end_align(section), plan.format.padding());
        Ok(out)
    }

    fn function(&self, function: &CompiledFunction, section: SectionId, out: &mut Contents) {
        let start = out.bytes.len() as u64;
        out.bytes.append(&function.bytes);
        function.foreign_entry.iter().for_each(|entry| out.start_run(start, Run::Foreign(entry.mapping_symbol)));
        out.start_run(start + function.foreign_entry.map_or(0, |entry| entry.bytes as u64), Run::Code);
        for data in &function.data {
            out.start_run(start + u64::from(data.start), Run::Data);
            out.start_run(start + u64::from(data.end), Run::Code);
        }
        let (mut evaluator, mut scratch) = (function.rules.evaluator(), Vec::new());
        for relocation in &function.relocations {
            let (offset, position) = (start + u64::from(relocation.offset), self.position(relocation.referent));
            let target = self.extents[position];
            let distance = target.offset.wrapping_sub(offset) as i64;
            // Only the linker turns a call into one that changes the instruction set.
            let is_foreign =
                matches!(relocation.referent, Referent::Symbol(symbol) if self.plan.foreign.contains(&symbol));
            let is_near = target.section == Some(section) && !is_foreign;
            if !(is_near
                && settle(
                    function,
                    relocation,
                    distance,
                    &mut evaluator,
                    &mut scratch,
                    &mut out.bytes[start as usize..],
                )
                .is_some())
            {
                let (kind, addend) = (relocation.kind, relocation.addend.into());
                out.fixups.push(Fixup { offset, kind, base: Base::Referent(position), addend });
            }
        }
    }

    fn data(&self, owner: Symbol, data: &Data, section: SectionId, out: &mut Contents) -> Result<()> {
        let plan = self.plan;
        let address = |symbol: Symbol| self.extents[symbol.index()].offset as i64;
        for piece in &data.pieces {
            let &Piece::Address { symbol, offset, relative_to, bytes } = piece else {
                match piece {
                    Piece::Bytes(bytes) => out.bytes.append(bytes),
                    _ => out.bytes.pad_to(out.bytes.len() + piece.size() as usize),
                }
                continue;
            };
            let relocated = |field, addend| {
                let (base, addend) = self.base(symbol, addend, section, relative_to.is_some());
                plan.data_relocation(field).map(|kind| (Some((kind, base)), addend))
            };
            let (relocation, value) = match relative_to {
                None => relocated(DataRelocation::Absolute(bytes), offset)?,
                Some(from) => match (plan.difference(owner, symbol, from)?, offset.wrapping_sub(address(from))) {
                    (Difference::Constant, rest) => (None, rest.wrapping_add(address(symbol))),
                    (Difference::Relative, rest) => {
                        relocated(DataRelocation::Relative(bytes), rest.wrapping_add(out.bytes.len() as i64))?
                    }
                },
            };
            if bytes < 4 && !(-1 << (8 * bytes - 1)..1 << (8 * bytes)).contains(&value) {
                return Err(plan.error(owner, &format!("holds the offset {value} in only {bytes} bytes")));
            }
            self.field(relocation, value, bytes, out);
        }
        Ok(())
    }

    fn table(&self, table: &Table, section: SectionId, out: &mut Contents) -> Result<()> {
        let (plan, mut copied) = (self.plan, 0);
        for &Field { offset, bytes, filling } in &table.fields {
            out.bytes.append(&table.bytes[copied..offset]);
            let aim = |aim: Aim, is_plain: bool| match aim {
                Aim::Referent(Referent::Symbol(symbol), addend) if is_plain => {
                    self.base(symbol, addend, section, false)
                }
                Aim::Referent(referent, addend) => (Base::Referent(self.position(referent)), addend),
                Aim::Table(TableId(id), start) => {
                    (Base::Section(plan.tables[id].0), (self.tables[id] + u64::from(start)) as i64)
                }
                Aim::Code(function, start) => {
                    let Extent { section, offset, .. } = self.extents[function.index()];
                    (Base::Section(section.expect("a function is in a section")), (offset + u64::from(start)) as i64)
                }
                Aim::Label(..) => unreachable!("only text has labels"),
            };
            let (kind, (base, addend)) = match filling {
                Filling::Absolute(to) => (plan.data_relocation(DataRelocation::Absolute(bytes))?, aim(to, true)),
                Filling::Relative(to) => (plan.data_relocation(DataRelocation::Relative(bytes))?, aim(to, false)),
                Filling::Named(to, (kind, _)) => (kind, aim(to, false)),
                Filling::Suffixed(symbol, kind, _) => (kind, (Base::Referent(symbol.index()), 0)),
                Filling::Distance(..) => unreachable!("only text has labels"),
            };
            self.field(Some((kind, base)), addend, bytes, out);
            copied = offset + usize::from(bytes);
        }
        out.bytes.append(&table.bytes[copied..]);
        Ok(())
    }

    /// What a relocation in data counts from. Like GNU `as`, it takes a local symbol's section where that loses nothing.
    fn base(&self, symbol: Symbol, addend: i64, from: SectionId, is_relative: bool) -> (Base, i64) {
        let (plan, extent) = (self.plan, self.extents[symbol.index()]);
        let module = plan.module;
        let loses_nothing = |&home: &SectionId| {
            let (name, section) = plan.sections.get_index(home).expect("the symbol is in a planned section");
            let may_move = section.is_merged() && (addend != 0 || is_relative);
            let may_be_discarded = name.comdat.is_some() && home != from && !is_private(symbol, module);
            is_local(symbol, module)
                && !(may_move || may_be_discarded || plan.is_tagged(symbol))
                && module[symbol].tls.is_none()
        };
        match extent.section.filter(loses_nothing) {
            Some(home) => (Base::Section(home), addend.wrapping_add(extent.offset as i64)),
            None => (Base::Referent(symbol.index()), addend),
        }
    }

    fn field(&self, relocation: Option<(u32, Base)>, value: i64, bytes: u8, out: &mut Contents) {
        let offset = out.bytes.len() as u64;
        out.fixups.extend(relocation.map(|(kind, base)| Fixup { offset, kind, base, addend: value }));
        let held = if relocation.is_some() && self.plan.format.has_explicit_addends { 0 } else { value };
        out.bytes.append(&held.to_le_bytes()[..bytes.into()]);
    }
}

/// Encodes the distance to a symbol in the same section. One that is out of reach is left to the linker's veneers.
pub(crate) fn settle(
    function: &CompiledFunction,
    relocation: &Relocation,
    distance: i64,
    evaluator: &mut Evaluator,
    bytes: &mut Vec<u8>,
    code: &mut [u8],
) -> Option<()> {
    let (site, rules) = (relocation.site?, function.rules);
    let info = rules.inst(site.opcode);
    let kind = imm_kind(info, site.operand.into(), rules)?;
    let value = Some(distance + i64::from(relocation.addend)).filter(|&value| kind.fits(value, evaluator))?;
    let old = &function.site_operands[site.operands as usize..][..info.operands.len()];
    let mut new = smallvec::SmallVec::<[i64; 8]>::from_slice(old);
    new[usize::from(site.operand)] = kind.encoded(value, evaluator)? as i64;
    bytes.clear();
    encode(info, old, rules, evaluator, bytes)?;
    encode(info, &new, rules, evaluator, bytes)?;
    // Only the bits that differ change, as another of its symbols may be settled already.
    let (old, new) = bytes.split_at(bytes.len() / 2);
    let instruction = &mut code[(relocation.offset - u32::from(site.at)) as usize..];
    instruction.iter_mut().zip(old.iter().zip(new)).for_each(|(byte, (old, new))| *byte ^= old ^ new);
    Some(())
}
