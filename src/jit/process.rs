//! Finds symbols in shared libraries.
#![expect(unsafe_code)]

use std::ffi::OsStr;
use std::sync::LazyLock;

use libloading::Library;
use tinsel_ir::{Error, Result};

/// What compiled code may call, and a Rust program need not have loaded.
const RUN_TIME: [&str; 3] = ["libm.so.6", "libgcc_s.so.1", "libatomic.so.1"];

static PROCESS: LazyLock<Option<Library>> = LazyLock::new(|| {
    cfg_select! {
        unix => { Some(libloading::os::unix::Library::this().into()) }
        _ => { None }
    }
});

/// These are never closed.
static SYSTEM: LazyLock<Vec<Library>> = LazyLock::new(|| {
    // SAFETY: the system's own libraries may be loaded at any time.
    RUN_TIME.into_iter().filter_map(|name| unsafe { Library::new(name) }.ok()).collect()
});

/// Those that the embedder has opened.
#[derive(Debug, Default)]
pub(super) struct Libraries(Vec<Library>);

impl Libraries {
    /// # Safety
    /// As for [`Library::new`].
    pub unsafe fn open(&mut self, path: &OsStr) -> Result<()> {
        // SAFETY: the caller vouches for the library.
        let library = unsafe { Library::new(path) }.map_err(|error| {
            let cause = std::error::Error::source(&error).unwrap_or(&error);
            Error::new(format!("cannot load `{}`: {cause}", path.display()))
        })?;
        self.0.push(library);
        Ok(())
    }

    pub fn find(&self, name: &[u8]) -> Option<usize> {
        // SAFETY: the symbol is only taken for an address.
        let find =
            |library: &Library| unsafe { library.get::<*const u8>(name) }.ok().map(|found| found.expose_provenance());
        self.0.iter().chain(&*PROCESS).find_map(find).or_else(|| SYSTEM.iter().find_map(find))
    }
}
