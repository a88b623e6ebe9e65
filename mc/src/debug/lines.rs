//! The table of lines, as bytes and as directives.

use gimli::write::{Address, FileId, LineProgram, LineString};
use gimli::{Encoding, LineEncoding};
use tinsel_ir::debug::{DebugInfo, File, Location};
use tinsel_ir::mir::Entity;

use super::Shown;
use crate::names::Text;
use crate::spot::Spot;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Line {
    pub file: File,
    pub line: u32,
    pub column: u32,
    /// It is a place to stop when stepping.
    pub is_statement: bool,
    /// A breakpoint on the function goes here.
    pub ends_prologue: bool,
}

pub(super) fn rows(code: &[Shown], start: Location) -> Vec<(Spot, Line)> {
    let line_at =
        |Location { file, line, column, .. }| Line { file, line, column, is_statement: true, ends_prologue: false };
    let (mut rows, mut last) = (vec![(Spot::START, line_at(start))], start);
    let (mut stated, mut is_in_prologue) = ((start.file, start.line), true);
    for (count, &Shown { location, has_own_location, .. }) in code.iter().enumerate() {
        let ends_prologue = is_in_prologue && has_own_location && location.line != 0;
        if ends_prologue || line_at(location) != line_at(last) {
            let is_new = location.line != 0 && std::mem::replace(&mut stated, (location.file, location.line)) != stated;
            rows.push((
                Spot::before(count),
                Line { is_statement: is_new || ends_prologue, ends_prologue, ..line_at(location) },
            ));
            (last, is_in_prologue) = (location, is_in_prologue && !ends_prologue);
        }
    }
    rows
}

/// What assembly and the table call a file.
fn number(file: File, version: u16) -> i64 {
    file.index() as i64 + i64::from(version < 5)
}

impl Line {
    /// The same with its file as assembly numbers it.
    pub fn numbered(self, version: u16) -> Line {
        Line { file: File::new(number(self.file, version) as usize), ..self }
    }

    pub fn directive(&self, version: u16) -> Vec<u8> {
        let mut out = Vec::new();
        out.text("\t.loc ").number(number(self.file, version));
        out.text(" ").number(self.line.into()).text(" ").number(self.column.into());
        out.text(if self.ends_prologue { " prologue_end" } else { "" });
        out.text(" is_stmt ").number(self.is_statement.into()).text("\n");
        out
    }
}

/// Appends the directives that number the files.
pub(crate) fn write_files(info: &DebugInfo, out: &mut Vec<u8>) {
    for (index, (folder, name)) in info.files().enumerate() {
        out.text("\t.file ").number(number(File::new(index), info.version)).text(" ");
        if index == 0 && info.version >= 5 {
            out.string(&info.folder).text(" ");
        }
        out.string(&joined(folder, name)).text("\n");
    }
}

pub(crate) fn joined(folder: &[u8], name: &[u8]) -> Vec<u8> {
    if folder.is_empty() || name.starts_with(b"/") { name.into() } else { [folder, b"/", name].concat() }
}

/// A table that is being filled.
pub(crate) struct Lines {
    pub program: LineProgram,
    pub files: Vec<FileId>,
}

impl Lines {
    /// No path may be empty or hold a zero byte.
    pub fn new(encoding: Encoding, folder: &[u8], paths: &[Vec<u8>]) -> Lines {
        let text = |text: &[u8]| LineString::String(text.into());
        let first = paths.first().map_or(&b"."[..], Vec::as_slice);
        let mut program = LineProgram::new(encoding, LineEncoding::default(), text(folder), None, text(first), None);
        let mut files = Vec::new();
        let mut known = rustc_hash::FxHashSet::default();
        for path in paths {
            // Entries name a file by its number, so a path that comes again is spelled otherwise to get its own.
            let mut path = path.clone();
            while !known.insert(path.clone()) {
                path.splice(..0, if path.starts_with(b"/") { *b"/." } else { *b"./" });
            }
            files.push(program.add_file(text(&path), program.default_directory(), None));
        }
        Lines { program, files }
    }

    /// Adds the rows of some code, by their offsets in it.
    pub fn add(&mut self, start: Address, rows: impl Iterator<Item = (u32, Line)>, size: u32) {
        self.program.begin_sequence(Some(start));
        for (offset, line) in rows.filter(|row| row.0 < size) {
            let row = self.program.row();
            (row.address_offset, row.file) = (offset.into(), self.files[line.file.index()]);
            (row.line, row.column) = (line.line.into(), line.column.into());
            (row.is_statement, row.prologue_end) = (line.is_statement, line.ends_prologue);
            self.program.generate_row();
        }
        self.program.end_sequence(size.into());
    }
}
