//! The bytes of an input file.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use memmap2::{Mmap, MmapOptions};

/// A file of this many bytes is mapped. Copying it to fresh memory takes up to a tenth of the time at `-O0`.
const LARGE: u64 = 2 << 20;

pub enum Contents {
    Copied(Vec<u8>),
    Mapped { pages: Mmap, file: File, at_first: Box<Metadata> },
}

/// The error for a file that was written to while it was compiled.
pub fn change_of(name: &str) -> String {
    format!("error: `{name}` was cut short or changed while it was compiled")
}

impl Contents {
    pub fn of_file(path: &Path) -> io::Result<Contents> {
        let mut file = File::open(path)?;
        let at_first = Box::new(file.metadata()?);
        if at_first.len() >= LARGE {
            #[cfg(unix)]
            exit_on_lost_page(path);
            // SAFETY: another program may write to the file. Nothing made of it is used unless `has_changed` is false at the
            // end. The command itself replaces an output file by renaming, which leaves a mapping as it was.
            #[expect(unsafe_code)]
            if let Ok(pages) = unsafe { MmapOptions::new().populate().map(&file) } {
                return Ok(Contents::Mapped { pages, file, at_first });
            }
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map(|_| Contents::Copied(bytes))
    }

    pub fn has_changed(&self) -> bool {
        let Contents::Mapped { file, at_first, .. } = self else { return false };
        let version = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        file.metadata().is_ok_and(|now| version(&now) != version(at_first))
    }
}

/// Reading a page that the file has lost raises SIGBUS. No output has been written by then.
#[cfg(unix)]
#[expect(unsafe_code)]
fn exit_on_lost_page(path: &Path) {
    static MESSAGE: std::sync::OnceLock<String> = std::sync::OnceLock::new();
    static IS_REPORTED: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
    extern "C" fn report(_: libc::c_int) {
        let message = MESSAGE.get().map_or("", String::as_str);
        // SAFETY: these calls are safe in a signal handler, and the message is never freed.
        unsafe {
            // Each thread may meet the end of the file, and the first ends the process.
            while IS_REPORTED.swap(true, std::sync::atomic::Ordering::Relaxed) {
                libc::pause();
            }
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(1);
        }
    }
    MESSAGE.get_or_init(|| change_of(&path.display().to_string()) + "\n");
    // SAFETY: the handler never returns, and touches no state of the code that it interrupts.
    unsafe { libc::signal(libc::SIGBUS, report as extern "C" fn(libc::c_int) as libc::sighandler_t) };
}

impl Deref for Contents {
    type Target = [u8];
    fn deref(&self) -> &[u8] {
        match self {
            Contents::Copied(bytes) => bytes,
            Contents::Mapped { pages, .. } => pages,
        }
    }
}
