//! The bytes of an input file.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Deref;
use std::path::Path;

use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

pub struct Contents(Box<dyn Deref<Target = [u8]>>, usize);

impl Contents {
    /// Reads a large file into huge pages, as faulting in small ones would be a twentieth of the time at `-O0`.
    pub fn of_file(path: &Path) -> io::Result<Contents> {
        let mut file = File::open(path)?;
        let length = usize::try_from(file.metadata()?.len()).unwrap_or(0);
        if length >= HUGE_PAGE
            && let Ok(mut pages) = MmapMut::map_anon(length.next_multiple_of(HUGE_PAGE))
        {
            #[cfg(target_os = "linux")]
            let _ = pages.advise(memmap2::Advice::HugePage);
            if file.read_exact(&mut pages[..length]).is_ok() && file.read(&mut [0])? == 0 {
                return Ok(Contents(Box::new(pages), length));
            }
            // Its length has changed.
            file.rewind()?;
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map(|_| bytes.into())
    }
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Contents {
        let length = bytes.len();
        Contents(Box::new(bytes), length)
    }
}

impl Deref for Contents {
    type Target = [u8];
    fn deref(&self) -> &[u8] {
        &self.0[..self.1]
    }
}
