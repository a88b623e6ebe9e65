//! `.include` and `.incbin`.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use tinsel_ir::{Error, Result};

use crate::assembler::cursor::{Cursor, quoted};
use crate::assembler::source::{Kind, Spot};
use crate::assembler::{Assembler, Fault};

/// The most that `.incbin` may bring in, over all its uses.
const MAX_INCLUDED_BYTES: u64 = 1 << 29;

fn unreadable(name: &[u8], cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot read {}: {cause}", quoted(name)))
}

fn read(name: &[u8], mut file: File, from: u64, count: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = file.seek(SeekFrom::Start(from)).and_then(|_| file.take(count).read_to_end(&mut bytes));
    outcome.map(|_| bytes).map_err(|error| unreadable(name, error))
}

impl Assembler<'_> {
    /// A file and its size. A device or a pipe might never end.
    fn open(&self, name: &[u8]) -> Result<(File, u64)> {
        if self.folders.is_empty() {
            return Err(unreadable(name, "no folder has been given to look in"));
        }
        let text = str::from_utf8(name).map_err(|_| unreadable(name, "its name is not UTF-8"))?;
        let path = self.folders.iter().map(|folder| folder.join(text)).find(|path| path.is_file());
        let path =
            path.ok_or_else(|| unreadable(name, "there is no such file").note("`-I FOLDER` adds a place to look"))?;
        File::open(path)
            .and_then(|file| file.metadata().map(|about| (file, about.len())))
            .map_err(|error| unreadable(name, error))
    }

    pub(super) fn include(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<(), Fault> {
        let name = cursor.string()?;
        let (file, size) = self.open(&name)?;
        self.input.check_room(size)?;
        let text = read(&name, file, 0, size)?;
        Ok(self.input.insert(&text, spot, Kind::File { name, original: text.clone() }, 0)?)
    }

    pub(super) fn include_bytes(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let (name, skipped, count) =
            (cursor.string()?, self.optional(cursor)?.unwrap_or(0) as u64, self.optional(cursor)?);
        let (file, size) = self.open(&name)?;
        let left = size.checked_sub(skipped);
        let count = left.and_then(|left| Some(count.map_or(left, |count| count as u64)).filter(|&count| count <= left));
        let count = count.ok_or_else(|| unreadable(&name, format_args!("it has only {size} bytes")))?;
        self.included_bytes += count;
        if self.included_bytes > MAX_INCLUDED_BYTES {
            return Err(Error::new("`.incbin` brings in more than 512 MiB"));
        }
        self.put(&read(&name, file, skipped, count)?, spot)
    }
}
