//! Writes the tables for unwinding and of lines, once the code that they describe is laid out.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use gimli::write::{Address, DebugLine, LineStringTable, RelocationTarget, StringTable};
use indexmap::IndexSet;
use object::elf::SHF_ALLOC;
use rustc_hash::FxBuildHasher;
use tinsel_ir::debug::File;
use tinsel_ir::mir::Entity;
use tinsel_ir::{Error, Result};

use super::Assembler;
use super::directives::Frame;
use super::expression::{Expr, Operator};
use super::sections::Place;
use super::source::Spot;
use crate::debug::lines::{Line, Lines};
use crate::format::Format;
use crate::sections::SectionId;
use crate::table::{Written, is_relative, unwritable};
use crate::unwind::FrameSections;
use crate::unwind::frames::{self, Procedure};
use crate::unwind::registers::Registers;

/// What the directives have said.
pub(super) struct Tables {
    pub frames: Vec<Frame>,
    pub sections: FrameSections,
    pub folder: Vec<u8>,
    pub files: BTreeMap<usize, Vec<u8>>,
    /// Each file is its number.
    pub lines: Vec<(Place, Line)>,
    pub first_line: Option<Spot>,
    /// What `gimli` knows by their positions.
    addresses: IndexSet<Expr, FxBuildHasher>,
    registers: OnceCell<Registers>,
}

impl Tables {
    pub fn new() -> Tables {
        let (frames, files, lines, first_line, addresses, registers) = Default::default();
        let sections = FrameSections { for_program: true, for_debugger: false };
        Tables { frames, sections, folder: b".".into(), files, lines, first_line, addresses, registers }
    }

    pub fn registers(&self, format: &Format) -> &Registers {
        self.registers.get_or_init(|| Registers::new(format))
    }

    pub fn address(&mut self, expr: Expr) -> Address {
        Address::Symbol { symbol: self.addresses.insert_full(expr).0, addend: 0 }
    }
}

impl Assembler<'_> {
    fn position_of(&self, place: Place) -> (SectionId, u32) {
        let fragment = &self.sections[place.fragment];
        (fragment.section, (fragment.address + place.offset as u64) as u32)
    }

    /// Says whether it has added any.
    pub(super) fn add_tables(&mut self) -> Result<bool> {
        let (FrameSections { for_program, for_debugger }, all) =
            (self.tables.sections, std::mem::take(&mut self.tables.frames));
        for (name, is_for_program) in [(".eh_frame", true), (".debug_frame", false)] {
            if let Some(first) = all.first().filter(|_| if is_for_program { for_program } else { for_debugger }) {
                let procedures = all.iter().map(|frame| self.procedure(frame)).collect::<Result<Vec<_>>>()?;
                let written = frames::write(
                    procedures.into_iter(),
                    is_for_program,
                    self.tables.registers(self.format),
                    self.format,
                );
                let (flags, align) = (if is_for_program { SHF_ALLOC } else { 0 }, self.format.address_bytes);
                written
                    .and_then(|written| self.put_table(name, flags, align, written, &first.spot))
                    .map_err(|error| first.spot.locate(error))?;
            }
        }
        let first_line = self.tables.first_line.take();
        if let Some(spot) = &first_line {
            self.line_table()
                .and_then(|written| self.put_table(".debug_line", 0, 1, written, spot))
                .map_err(|error| spot.locate(error))?;
        }
        Ok(!all.is_empty() || first_line.is_some())
    }

    fn procedure(&mut self, frame: &Frame) -> Result<Procedure> {
        let error = |message| frame.spot.locate(Error::new(message));
        let end = frame.end.ok_or_else(|| error("this has no `.cfi_endproc`"))?;
        let offset = |place| self.position_of(place).1.wrapping_sub(self.position_of(frame.start).1);
        let (rules, size) =
            (Vec::from_iter(frame.rules.iter().map(|(place, rule)| (offset(*place), rule.clone()))), offset(end));
        if !rules.iter().map(|rule| rule.0).chain([size, i32::MAX as u32]).is_sorted() {
            return Err(error("the code that this describes is not in one piece"));
        }
        Ok(Procedure {
            start: self.tables.address(Expr::Place(frame.start)),
            size,
            rules,
            traits: frame.traits.clone(),
        })
    }

    fn line_table(&mut self) -> Result<Written> {
        // Only DWARF 5 has a file with the number 0.
        let (files, first) = (&self.tables.files, usize::from(!self.tables.files.contains_key(&0)));
        let path = |number: usize| files.get(&number).cloned().unwrap_or_else(|| number.to_string().into());
        let paths = Vec::from_iter((first..=files.keys().next_back().copied().unwrap_or(0)).map(path));
        let encoding = gimli::Encoding {
            format: gimli::Format::Dwarf32,
            version: 5 - first as u16,
            address_size: self.format.address_bytes,
        };
        let mut table = Lines::new(encoding, &self.tables.folder, &paths);
        let mut rows = std::mem::take(&mut self.tables.lines);
        rows.sort_by_key(|row| self.position_of(row.0));
        let sequences = Vec::from_iter(rows.chunk_by(|a, b| self.position_of(a.0).0 == self.position_of(b.0).0));
        for own in sequences {
            let (start, (section, offset)) = (self.tables.address(Expr::Place(own[0].0)), self.position_of(own[0].0));
            let last = self.sections.all[section].fragments().last().map(|last| &self.sections[last]);
            let end = last.map_or(0, |last| last.address as u32 + last.bytes.len() as u32);
            let row = |&(place, line): &(Place, Line)| {
                (self.position_of(place).1 - offset, Line { file: File::new(line.file.index() - first), ..line })
            };
            table.add(start, own.iter().map(row), end - offset);
        }
        let mut out = DebugLine(Written::default());
        let written =
            table.program.write(&mut out, encoding, &mut LineStringTable::default(), &mut StringTable::default());
        written.map(|_| out.0).map_err(unwritable)
    }

    fn put_table(&mut self, name: &str, flags: u32, align: u8, written: Written, spot: &Spot) -> Result<()> {
        let id = self.section_named(name.as_bytes());
        self.sections.switch_to((id, 0));
        self.sections.current().flags |= flags;
        self.sections.require_align(align.into());
        let (start, bytes, mut copied) = (self.sections.here(), written.bytes.slice(), 0);
        let combine = |operator, a, b| Expr::Binary(operator, Box::new([a, b]));
        for relocation in &written.relocations {
            self.put(&bytes[copied..relocation.offset], spot)?;
            let mut value = match relocation.target {
                RelocationTarget::Symbol(index) => self.tables.addresses[index].clone(),
                RelocationTarget::Section(_) => {
                    combine(Operator::Add, Expr::Place(start), Expr::Number(relocation.addend))
                }
            };
            if is_relative(relocation) {
                value = combine(Operator::Subtract, value, Expr::Place(self.sections.here()));
            }
            self.put_value(value, relocation.size, None, spot)?;
            copied = relocation.offset + usize::from(relocation.size);
        }
        self.put(&bytes[copied..], spot)
    }
}
