//! `.file` and `.loc`, from which `.debug_line` is made.

use tinsel_ir::Result;
use tinsel_ir::debug::File;
use tinsel_ir::mir::Entity;

use crate::assembler::Assembler;
use crate::assembler::cursor::Cursor;
use crate::assembler::source::Spot;
use crate::assembler::symbols::Definition;
use crate::debug::lines::{Line, joined};

const MAX_FILE: i64 = 0xffff;

impl Assembler<'_> {
    /// With a number first, it names a file for the debugger.
    pub(super) fn file(&mut self, cursor: &mut Cursor) -> Result<()> {
        let number = (cursor.peek() != Some(b'"')).then(|| self.number_in(0..=MAX_FILE, cursor)).transpose()?;
        let (mut start, first) = (*cursor, cursor.string()?);
        let second = (cursor.peek() == Some(b'"')).then(|| cursor.string()).transpose()?;
        cursor.rest();
        let Some(number) = number else {
            self.source_name = self.source_name.take().or((!first.contains(&0)).then_some(first));
            return Ok(());
        };
        let path = match second {
            _ if first.contains(&0) => Vec::new(),
            Some(name) if number == 0 => {
                self.tables.folder = first;
                name
            }
            Some(name) => joined(&first, &name),
            None => first,
        };
        if path.is_empty() || path.contains(&0) {
            return Err(start.expected("a file's name"));
        }
        self.tables.files.insert(number as usize, path);
        Ok(())
    }

    pub(super) fn source_line(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        // Blanks part the numbers, so they are no expressions.
        let number = |cursor: &mut Cursor| {
            let mut start = *cursor;
            let digits = cursor.peek().map(|_| cursor.take_while(|byte| byte.is_ascii_digit())).unwrap_or_default();
            crate::assembler::expression::decimal(digits).ok_or_else(|| start.expected("a number"))
        };
        let (mut start, file, line) = (*cursor, number(cursor)? as usize, number(cursor)?);
        if !self.tables.files.contains_key(&file) {
            return Err(start.error(format!("no `.file` has the number {file}")));
        }
        let column = cursor.peek().is_some_and(|first| first.is_ascii_digit()).then(|| number(cursor)).transpose()?;
        let is_statement = self.tables.lines.last().is_none_or(|last| last.1.is_statement);
        let mut row =
            Line { file: File::new(file), line, column: column.unwrap_or(0), is_statement, ends_prologue: false };
        let mut words = cursor.rest().split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        while let Some(word) = words.next() {
            match word {
                b"prologue_end" => row.ends_prologue = true,
                b"is_stmt" => row.is_statement = words.next() != Some(b"0"),
                // Each place counts as the first view of its address.
                b"view" if let Some(name @ [b'.', ..]) = words.next() => {
                    let view = self.symbols.named(name);
                    self.symbols.define(view, Definition::Predefined(0))?;
                }
                _ => {}
            }
        }
        self.tables.lines.push((self.sections.here(), row));
        self.tables.first_line.get_or_insert_with(|| spot.clone());
        Ok(())
    }
}
