//! The bytes of an input file.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use memmap2::MmapOptions;

/// A file of this many bytes is mapped. Copying it to fresh memory takes up to a tenth of the time at `-O0`.
const LARGE: u64 = 2 << 20;

pub struct Contents(Box<dyn Deref<Target = [u8]>>);

impl Contents {
    pub fn of_file(path: &Path) -> io::Result<Contents> {
        let mut file = File::open(path)?;
        if file.metadata()?.len() >= LARGE {
            // SAFETY: the file must not be changed in place while it is compiled, as `docs/command.md` says. The command
            // itself replaces an output file by renaming, which leaves a mapping as it was.
            #[expect(unsafe_code)]
            if let Ok(pages) = unsafe { MmapOptions::new().populate().map(&file) } {
                return Ok(Contents(Box::new(pages)));
            }
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map(|_| bytes.into())
    }
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Contents {
        Contents(Box::new(bytes))
    }
}

impl Deref for Contents {
    type Target = [u8];
    fn deref(&self) -> &[u8] {
        &self.0
    }
}
