//! Choosing a section.

use object::elf::{self, SHF_GNU_RETAIN, SHF_GROUP, SHF_LINK_ORDER, SHF_MERGE, SHT_NOBITS};
use tinsel_ir::{Error, Result};

use crate::assembler::Assembler;
use crate::assembler::cursor::{Cursor, quoted};
use crate::assembler::sections::{Position, SectionKey};
use crate::assembler::source::Spot;
use crate::sections::{FLAG_LETTERS, SectionId, TYPE_NAMES};

const MAX_SUBSECTION: i64 = 8191;

/// Letters, or a number.
fn flags(cursor: &mut Cursor) -> Result<u32> {
    let (mut start, letters) = (*cursor, cursor.string()?);
    let number =
        letters.strip_prefix(b"0x").and_then(|digits| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
    let flag = |letter: &u8| FLAG_LETTERS.iter().find(|known| known.1 == *letter).map(|known| known.0);
    let known = FLAG_LETTERS.map(|known| known.1);
    (number.or_else(|| letters.iter().try_fold(0, |all, letter| Some(all | flag(letter)?)))).ok_or_else(|| {
        start.error(format!("a section's flags are among {}, or a number in hexadecimal", quoted(&known)))
    })
}

impl Assembler<'_> {
    fn switch_to(&mut self, position: Position) {
        self.previous = Some(self.sections.position());
        self.sections.switch_to(position);
    }

    fn subsection_number(&mut self, cursor: &mut Cursor) -> Result<u32> {
        if cursor.is_done() { Ok(0) } else { self.number_in(0..=MAX_SUBSECTION, cursor).map(|number| number as u32) }
    }

    pub(in crate::assembler) fn section_named(&mut self, name: &[u8]) -> SectionId {
        self.sections.find(SectionKey { name: name.into(), ..SectionKey::default() })
    }

    pub(super) fn standard_section(&mut self, name: &[u8], cursor: &mut Cursor) -> Result<()> {
        let position = (self.section_named(name), self.subsection_number(cursor)?);
        self.switch_to(position);
        Ok(())
    }

    pub(super) fn subsection(&mut self, cursor: &mut Cursor) -> Result<()> {
        let position = (self.sections.position().0, self.subsection_number(cursor)?);
        self.switch_to(position);
        Ok(())
    }

    pub(super) fn previous_section(&mut self) -> Result<()> {
        self.previous
            .map(|position| self.switch_to(position))
            .ok_or_else(|| Error::new("no section came before this one"))
    }

    pub(super) fn pop_section(&mut self) -> Result<()> {
        let (position, previous) = self.pushed.pop().ok_or_else(|| Error::new("this has no `.pushsection`"))?;
        self.sections.switch_to(position);
        self.previous = previous;
        Ok(())
    }

    /// `NAME, "FLAGS", @TYPE, ENTRY_SIZE, LINKED_TO, GROUP, comdat, unique, N`, of which the flags say what is there.
    pub(super) fn section(&mut self, is_pushed: bool, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let (mut start, mut key) = (*cursor, SectionKey { name: cursor.field()?.into(), ..SectionKey::default() });
        if key.name.is_empty() || key.name.contains(&0) {
            return Err(start.expected("a section's name"));
        }
        let flags = if cursor.eat(b',') { flags(cursor)? } else { 0 };
        let kind = (cursor.eat(b',') && !cursor.is_done()).then(|| self.section_type(cursor)).transpose()?;
        let argument_for =
            |flag: u32, cursor: &mut Cursor| (flags & flag != 0).then(|| cursor.expect(b',')).transpose();
        let entry_size = argument_for(SHF_MERGE, cursor)?.map(|()| self.number_in(1..=1 << 16, cursor)).transpose()?;
        if argument_for(SHF_LINK_ORDER, cursor)?.is_some() {
            key.linked_to = Some(self.symbols.named(&cursor.symbol_name()?));
        }
        let eat_word = |word: &[u8], cursor: &mut Cursor| {
            let mut after = *cursor;
            (after.eat(b',') && after.word() == word).then(|| *cursor = after).is_some()
        };
        if argument_for(SHF_GROUP, cursor)?.is_some() {
            let mut start = *cursor;
            let signature = Some(cursor.field()?).filter(|name| !name.is_empty() && !name.contains(&0));
            let signature = signature.ok_or_else(|| start.expected("a group's name"))?;
            key.group = Some((self.symbols.named(&signature), eat_word(b"comdat", cursor)));
        }
        if eat_word(b"unique", cursor) {
            key.serial = self.optional(cursor)?;
        }
        key.is_retained = flags & SHF_GNU_RETAIN != 0;
        let (count, id) = (self.sections.all.len(), self.sections.find(key));
        let section = &mut self.sections.all[id];
        if id == count {
            // A special name, such as `.init_array`, knows its type better than `progbits` does.
            let kept = |&kind: &u32| kind != elf::SHT_PROGBITS || matches!(section.kind, SHT_NOBITS | elf::SHT_NOTE);
            (section.kind, section.spot) = (kind.filter(kept).unwrap_or(section.kind), Some(spot.clone()));
        } else if kind == Some(SHT_NOBITS) && section.kind != SHT_NOBITS {
            return Err(start.error("this section had another type before"));
        }
        section.flags |= flags;
        section.entry_size = entry_size.map_or(section.entry_size, |size| size as u64);
        if is_pushed {
            self.pushed.push((self.sections.position(), self.previous));
        }
        self.switch_to((id, 0));
        Ok(())
    }

    fn section_type(&mut self, cursor: &mut Cursor) -> Result<u32> {
        let mut start = *cursor;
        _ = cursor.eat(b'@') || cursor.eat(b'%') || cursor.eat_text(self.format.type_prefix().as_bytes());
        if cursor.peek().is_some_and(|first| first.is_ascii_digit()) {
            // The lower ones are those of the file's own tables.
            return self.number_in(elf::SHT_LOOS.into()..=u32::MAX.into(), cursor).map(|kind| kind as u32);
        }
        let name = cursor.field()?;
        let known = TYPE_NAMES.iter().find(|known| *known.1.as_bytes() == *name);
        known.map(|known| known.0).ok_or_else(|| start.expected("a section's type, such as `progbits`"))
    }
}
