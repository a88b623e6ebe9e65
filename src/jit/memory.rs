//! Pages that are first writable and then executable, and never both.
#![expect(unsafe_code)]

use region::{Allocation, Protection};
use tinsel_ir::{Error, Result};
use tinsel_mc::loader::{Permission, Segment};

/// Memory that is being filled.
pub(super) struct Writable {
    pages: Allocation,
    /// Where the aligned part starts.
    start: usize,
    size: usize,
}

/// Memory that is in use, until this is dropped.
pub(super) struct Block(Allocation);

// SAFETY: it only owns a mapping, which any thread may unmap.
unsafe impl Send for Block {}
// SAFETY: nothing is reached through a shared one.
unsafe impl Sync for Block {}

impl std::fmt::Debug for Block {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.as_ptr_range::<u8>().fmt(out)
    }
}

impl Writable {
    /// Zeros, at a multiple of `align`, which is a page or more.
    pub fn new(size: usize, align: usize) -> Result<Writable> {
        let pages = region::alloc(size.max(1) + (align - region::page::size()), Protection::READ_WRITE);
        let pages = pages.map_err(|error| Error::new(format!("cannot map {size} bytes for the program: {error}")))?;
        let start = pages.as_ptr::<u8>().addr().wrapping_neg() % align;
        Ok(Writable { pages, start, size })
    }

    pub fn address(&self) -> usize {
        self.pages.as_ptr::<u8>().expose_provenance() + self.start
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: these bytes lie in the mapping, which is writable and is reached only through `self`.
        unsafe { std::slice::from_raw_parts_mut(self.pages.as_mut_ptr::<u8>().add(self.start), self.size) }
    }

    pub fn word(&mut self, offset: usize) -> usize {
        self.bytes()[offset..].first_chunk().map_or(0, |&bytes| usize::from_ne_bytes(bytes))
    }

    /// Gives each segment its permission.
    pub fn finish(mut self, segments: &[Segment]) -> Result<Block> {
        for segment in segments {
            let bytes = &mut self.bytes()[segment.bytes.clone()];
            let protection = match segment.permission {
                Permission::Execute => {
                    flush_instruction_cache(bytes);
                    Protection::READ_EXECUTE
                }
                Permission::Read => Protection::READ,
                Permission::Write => continue,
            };
            // SAFETY: a segment shares no page with another, and nothing writes to this one again.
            unsafe { region::protect(bytes.as_ptr(), bytes.len(), protection) }
                .map_err(|error| Error::new(format!("cannot protect the program's memory: {error}")))?;
        }
        Ok(Block(self.pages))
    }
}

/// Makes every thread fetch the code as it now is, even from addresses that held other code before.
#[cfg(all(target_arch = "aarch64", target_os = "linux"))]
fn flush_instruction_cache(code: &mut [u8]) {
    unsafe extern "C" {
        fn __clear_cache(start: *mut u8, end: *mut u8);
    }
    let range = code.as_mut_ptr_range();
    // SAFETY: the range is mapped, and neither call changes memory.
    unsafe {
        __clear_cache(range.start, range.end);
        // The caches are shared, but each core must also drop what it has already fetched.
        let barrier = |command: libc::c_int| libc::syscall(libc::SYS_membarrier, command, 0, 0) == 0;
        if !barrier(libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE)
            && barrier(libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE)
        {
            barrier(libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE);
        }
    }
}

/// x86-64 keeps its instruction cache coherent.
#[cfg(not(all(target_arch = "aarch64", target_os = "linux")))]
fn flush_instruction_cache(_: &mut [u8]) {}
