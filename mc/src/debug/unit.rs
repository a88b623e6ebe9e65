//! Joins a module's entries with what is known of its functions' code, and adds DWARF's sections.

use std::ops::Range;

use gimli::write::{
    self, Address, AttributeValue, DwarfUnit, Location, LocationList, RangeList, RelocationTarget, Sections,
    UnitEntryId,
};
use gimli::{DwAt, DwTag, Encoding, SectionId};
use object::elf::{SHF_MERGE, SHF_STRINGS};
use tinsel_ir::Result;
use tinsel_ir::debug::{Attribute, DebugInfo, Entry, EntryData, Formula, Step};
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Align, Entity, EntityVec, Symbol};
use tinsel_ir::tables::platform::Key;

use super::lines::{Lines, joined};
use super::locate::{self, Operation, STACK_VALUE, Whereabouts};
use super::scopes::MAX_DEPTH;
use super::{Described, Lifetime, Scope};
use crate::sections::{Plan, SectionName};
use crate::spot::Spot;
use crate::table::{Aim, Filling, Table, TableId, Written, unwritable};
use crate::{CompiledFunction, Output, Referent};

/// A shorter name takes no more room in its entry than the offset and the relocation would.
const SHORTEST_SHARED_NAME: usize = 16;

struct Unit<'a> {
    plan: &'a Plan<'a>,
    info: &'a DebugInfo,
    dwarf: DwarfUnit,
    files: Vec<write::FileId>,
    /// What each entry has become, and how deep that lies.
    written: EntityVec<Entry, Option<(UnitEntryId, usize)>>,
    unfilled: Vec<Entry>,
    /// How many copies of each function's code there are. An inlined one counts as several.
    copies: EntityVec<Entry, u8>,
}

/// To `gimli`, symbols come first, and then the places in each function.
fn symbol_address(symbol: Symbol, offset: i32) -> Address {
    Address::Symbol { symbol: symbol.index(), addend: offset.into() }
}

/// A function with its position among the module's.
#[derive(Clone, Copy)]
struct Code<'a> {
    function: &'a CompiledFunction,
    symbol: usize,
}

impl Code<'_> {
    fn address(self, spot: Spot) -> Address {
        Address::Symbol { symbol: self.symbol, addend: spot.0.into() }
    }

    /// Unless it is text, its places are offsets.
    fn base(self) -> Option<Address> {
        (self.function.output == Output::Object).then(|| self.address(Spot::START))
    }
}

impl<'a> Plan<'a> {
    pub fn add_debug_info(&mut self, functions: &'a [CompiledFunction], output: Output) -> Result<()> {
        let Some(info) = self.module.debug.as_deref() else { return Ok(()) };
        let symbols = self.module.symbols().len();
        let all = (symbols..).zip(functions).filter(|(_, function)| function.most_bytes > 0);
        let described = Vec::from_iter(
            all.filter_map(|(symbol, function)| Some((Code { function, symbol }, function.debug.as_deref()?))),
        );
        let mut sections = Unit::new(self, info, &described, output).write(&described)?;
        let mut written = Vec::new();
        _ = sections.for_each_mut(|id, section| {
            written.extend((!section.bytes.slice().is_empty()).then(|| (id, std::mem::take(section))));
            Ok::<_, ()>(())
        });
        let (first, ids) = (self.tables.len(), Vec::from_iter(written.iter().map(|section| section.0)));
        for (id, section) in written {
            let mut table = section.into_table(|relocation| match relocation.target {
                RelocationTarget::Section(id) => {
                    let table = TableId(first + ids.iter().position(|&own| own == id)?);
                    Some(Filling::Absolute(Aim::Table(table, relocation.addend as u32)))
                }
                RelocationTarget::Symbol(index) => match index.checked_sub(symbols) {
                    Some(index) => {
                        Some(Filling::Absolute(Aim::in_code(&functions[index], Spot(relocation.addend as u32))))
                    }
                    None => self.address_of(Symbol::new(index), relocation.addend),
                },
            });
            // The assembler writes the lines of text, and would not keep an offset into strings that are merged.
            if id == SectionId::DebugLine && output != Output::Object {
                table = Table::default();
            }
            let flags = if id == SectionId::DebugStr && output == Output::Object { SHF_MERGE | SHF_STRINGS } else { 0 };
            self.add_table(SectionName::plain(id.name()), flags, Align::BYTE, table);
        }
        Ok(())
    }

    /// That of a thread-local variable counts from the start of the module's block.
    fn address_of(&self, symbol: Symbol, offset: i64) -> Option<Filling> {
        match self.module[symbol].tls {
            _ if !self.is_defined(symbol) => None,
            Some(_) => {
                self.format.get(Key::ThreadOffset).map(|own| Filling::Suffixed(symbol, own.numbers[0], own.texts[0]))
            }
            None => Some(Filling::Absolute(Aim::Referent(Referent::Symbol(symbol), offset))),
        }
    }
}

/// Whether an entry's children are written only if something leads to them.
fn is_scope(data: &EntryData) -> bool {
    let is_defined = data.tag == gimli::DW_TAG_subprogram && data.get(gimli::DW_AT_declaration).is_none();
    is_defined || matches!(data.tag, gimli::DW_TAG_lexical_block | gimli::DW_TAG_namespace | gimli::DW_TAG_module)
}

/// Whether an entry is written with the function or the block that it lies in.
fn goes_with_scope(data: &EntryData) -> bool {
    data.position.is_some()
        || matches!(data.tag, gimli::DW_TAG_variable | gimli::DW_TAG_unspecified_parameters)
        || matches!(data.tag, gimli::DW_TAG_template_type_parameter | gimli::DW_TAG_template_value_parameter)
}

impl<'a> Unit<'a> {
    fn new(plan: &'a Plan<'a>, info: &'a DebugInfo, described: &[(Code, &Described)], output: Output) -> Unit<'a> {
        let encoding =
            Encoding { format: gimli::Format::Dwarf32, version: info.version, address_size: plan.format.address_bytes };
        let mut lines = Lines::new(
            encoding,
            &info.folder,
            &Vec::from_iter(info.files().map(|(folder, name)| joined(folder, name))),
        );
        let mut copies: EntityVec<Entry, u8> = table(info.entries.len(), 0);
        for &(code, described) in described {
            if output == Output::Object {
                let rows = described.lines.iter().map(|&(spot, line)| (spot.0, line));
                lines.add(code.address(Spot::START), rows, code.function.bytes.len() as u32);
            }
            for scope in described.scopes.iter().filter(|scope| scope.parent.is_none() || scope.call.is_some()) {
                copies[scope.entry] = copies[scope.entry].saturating_add(if scope.is_inlined { 2 } else { 1 });
            }
        }
        let mut dwarf = DwarfUnit::new(encoding);
        dwarf.unit.line_program = lines.program;
        let mut written: EntityVec<Entry, _> = table(info.entries.len(), None);
        written[info.unit()] = Some((dwarf.unit.root(), 0));
        Unit { plan, info, dwarf, files: lines.files, written, unfilled: vec![info.unit()], copies }
    }

    fn write(mut self, described: &[(Code, &Described)]) -> Result<Sections<Written>> {
        let (info, root) = (self.info, self.dwarf.unit.root());
        info.retained.iter().for_each(|&entry| _ = self.entry(entry));
        let mut ranges = Vec::new();
        for &(code, described) in described {
            self.function(code, described);
            let whole = described.scopes[0].code.iter().filter(|range| range.start != range.end);
            ranges.extend(whole.map(|range| write::Range::StartEnd {
                begin: code.address(range.start),
                end: code.address(range.end),
            }));
        }
        self.fill();
        self.set(root, gimli::DW_AT_comp_dir, AttributeValue::String(info.folder.clone()));
        if !ranges.is_empty() {
            let ranges = self.dwarf.unit.ranges.add(RangeList(ranges));
            self.set(root, gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
            self.set(root, gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
        }
        let mut sections = Sections::default();
        self.dwarf.write(&mut sections).map_err(unwritable)?;
        Ok(sections)
    }

    fn set(&mut self, id: UnitEntryId, name: DwAt, value: AttributeValue) {
        self.dwarf.unit.get_mut(id).set(name, value);
    }

    /// What an entry becomes. It is added, with those above it, if it is new.
    fn entry(&mut self, entry: Entry) -> UnitEntryId {
        if let Some((id, _)) = self.written[entry] {
            return id;
        }
        let (entries, unit) = (&self.info.entries, self.info.unit());
        let above = std::iter::successors(Some(entry), |&entry| entries[entry].parent);
        let missing = Vec::from_iter(above.take_while(|&entry| self.written[entry].is_none()).take(MAX_DEPTH));
        let mut id = self.dwarf.unit.root();
        for entry in missing.into_iter().rev() {
            if self.written[entry].is_none() {
                let parent = self.written[entries[entry].parent.unwrap_or(unit)].filter(|parent| parent.1 < MAX_DEPTH);
                let (parent, depth) = parent.unwrap_or((self.dwarf.unit.root(), 0));
                self.written[entry] = Some((self.dwarf.unit.add(parent, entries[entry].tag), depth + 1));
                self.unfilled.push(entry);
            }
            id = self.written[entry].map_or(id, |written| written.0);
        }
        id
    }

    /// The children that are written with an entry, parameters first.
    fn members(&self, entry: Entry) -> Vec<Entry> {
        let (entries, data) = (&self.info.entries, &self.info.entries[entry]);
        let is_namespace =
            entry == self.info.unit() || matches!(data.tag, gimli::DW_TAG_namespace | gimli::DW_TAG_module);
        let is_written = |&child: &Entry| match is_scope(data) {
            true => goes_with_scope(&entries[child]),
            false => !is_scope(&entries[child]),
        };
        let mut members = Vec::from_iter(data.children.iter().copied().filter(|_| !is_namespace).filter(is_written));
        members.sort_by_key(|&member| entries[member].position.unwrap_or(u16::MAX));
        members
    }

    /// Gives the entries that have been added their children and attributes.
    fn fill(&mut self) {
        while let Some(entry) = self.unfilled.pop() {
            let (id, data) = (self.entry(entry), &self.info.entries[entry]);
            self.members(entry).into_iter().for_each(|member| _ = self.entry(member));
            self.dwarf.unit.get_mut(id).reserve(data.attributes.len() + 1);
            for (name, attribute) in &data.attributes {
                self.value(attribute).into_iter().for_each(|value| self.set(id, *name, value));
            }
            if data.tag == gimli::DW_TAG_subprogram && is_scope(data) && self.copies[entry] != 1 {
                self.set(id, gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
            }
        }
    }

    fn value(&mut self, attribute: &Attribute) -> Option<AttributeValue> {
        Some(match *attribute {
            Attribute::Flag => AttributeValue::FlagPresent,
            Attribute::Unsigned(number) => AttributeValue::Udata(number),
            Attribute::Signed(number) => AttributeValue::Sdata(number),
            Attribute::Wide(number) => AttributeValue::Block(number.to_le_bytes().into()),
            Attribute::Text(ref text) if text.len() < SHORTEST_SHARED_NAME => AttributeValue::String(text.to_vec()),
            Attribute::Text(ref text) => AttributeValue::StringRef(self.dwarf.strings.add(&text[..])),
            Attribute::Entry(entry) => AttributeValue::UnitRef(self.entry(entry)),
            Attribute::File(file) => AttributeValue::FileIndex(Some(self.files[file.index()])),
            Attribute::Formulas(ref parts) => {
                AttributeValue::Exprloc(locate::expression(&self.fixed(parts)?, symbol_address))
            }
            _ => return None,
        })
    }

    /// Where something is that lies in no function.
    fn fixed(&self, parts: &[Formula]) -> Option<Whereabouts> {
        let (mut out, mut end) = (Whereabouts::new(), 0);
        for formula in parts {
            let bits = formula.part.clone().unwrap_or(0..0);
            out.extend(Some(bits.start.checked_sub(end)?).filter(|&gap| gap > 0).map(Operation::Piece));
            for &step in &formula.steps {
                locate::plain_step(step, 8 * u32::from(self.plan.format.address_bytes), &mut out)?;
                if let Step::Symbol(symbol) = step
                    && let Filling::Suffixed(..) = self.plan.address_of(symbol, 0)?
                {
                    out.push(Operation::Plain(gimli::DW_OP_form_tls_address));
                }
            }
            out.extend((!formula.is_address).then_some(STACK_VALUE));
            out.extend(formula.part.as_ref().map(|bits| Operation::Piece(bits.end - bits.start)));
            end = bits.end;
        }
        Some(out)
    }

    /// The entry for one copy of something that may have several.
    fn copy(&mut self, entry: Entry, tag: DwTag, parent: Option<UnitEntryId>) -> UnitEntryId {
        let original = self.entry(entry);
        let Some(parent) = parent else { return original };
        let copy = self.dwarf.unit.add(parent, tag);
        self.set(copy, gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(original));
        copy
    }

    fn function(&mut self, code: Code, described: &Described) {
        let (entries, root) = (&self.info.entries, self.dwarf.unit.root());
        let is_copy = self.copies[described.scopes[0].entry] > 1;
        let mut ids = Vec::with_capacity(described.scopes.len());
        for scope in &described.scopes {
            let tag = if scope.call.is_some() { gimli::DW_TAG_inlined_subroutine } else { entries[scope.entry].tag };
            let is_copy = is_copy || scope.is_inlined;
            let id = self.copy(scope.entry, tag, is_copy.then(|| scope.parent.map_or(root, |parent| ids[parent])));
            ids.push(id);
            self.set_code(id, &scope.code, code);
            if let Some(call) = scope.call {
                self.set(id, gimli::DW_AT_call_file, AttributeValue::FileIndex(Some(self.files[call.file.index()])));
                self.set(id, gimli::DW_AT_call_line, AttributeValue::Udata(call.line.into()));
                self.set(id, gimli::DW_AT_call_column, AttributeValue::Udata(call.column.into()));
            }
            self.variables(scope, is_copy.then_some(id), code);
        }
        self.set(
            ids[0],
            gimli::DW_AT_frame_base,
            AttributeValue::Exprloc(locate::expression(&described.frame_base, symbol_address)),
        );
    }

    fn variables(&mut self, scope: &Scope, copy: Option<UnitEntryId>, code: Code) {
        for member in self.members(scope.entry) {
            let data = &self.info.entries[member];
            let known = scope.variables.binary_search_by_key(&member, |variable| variable.0).ok();
            if known.is_some() || data.position.is_some() {
                let id = self.copy(member, data.tag, copy);
                let location = known.and_then(|index| self.location(&scope.variables[index].1, code));
                location.into_iter().for_each(|location| self.set(id, gimli::DW_AT_location, location));
            }
        }
    }

    fn location(&mut self, lifetime: &Lifetime, code: Code) -> Option<AttributeValue> {
        let ranges = match lifetime {
            Lifetime::Whole(whereabouts) => {
                return Some(AttributeValue::Exprloc(locate::expression(whereabouts, symbol_address)));
            }
            Lifetime::Ranges(ranges) => ranges.iter().filter(|(range, _)| range.start < range.end),
        };
        ranges.clone().next()?;
        let entries = ranges.map(|(Range { start, end }, whereabouts)| {
            let data = locate::expression(whereabouts, symbol_address);
            match code.base() {
                Some(_) => Location::OffsetPair { begin: start.0.into(), end: end.0.into(), data },
                None => Location::StartEnd { begin: code.address(*start), end: code.address(*end), data },
            }
        });
        let list = code.base().map(|address| Location::BaseAddress { address }).into_iter().chain(entries);
        Some(AttributeValue::LocationListRef(self.dwarf.unit.locations.add(LocationList(list.collect()))))
    }

    fn set_code(&mut self, id: UnitEntryId, ranges: &[Range<Spot>], code: Code) {
        if let [Range { start, end }] = *ranges {
            let length = code.base().map(|_| AttributeValue::Udata((end.0 - start.0).into()));
            self.set(id, gimli::DW_AT_low_pc, AttributeValue::Address(code.address(start)));
            return self.set(id, gimli::DW_AT_high_pc, length.unwrap_or(AttributeValue::Address(code.address(end))));
        }
        let entries =
            ranges.iter().filter(|range| range.start < range.end).map(|&Range { start, end }| match code.base() {
                Some(_) => write::Range::OffsetPair { begin: start.0.into(), end: end.0.into() },
                None => write::Range::StartEnd { begin: code.address(start), end: code.address(end) },
            });
        let list = code.base().map(|address| write::Range::BaseAddress { address }).into_iter().chain(entries);
        let list = self.dwarf.unit.ranges.add(RangeList(list.collect()));
        self.set(id, gimli::DW_AT_ranges, AttributeValue::RangeListRef(list));
    }
}
