//! Pages that are first writable and then executable, and never both.
#![expect(unsafe_code)]

use region::{Allocation, Protection};
use tinsel_ir::{Error, Result};
use tinsel_mc::loader::{Permission, Segment};

/// Small programs share a mapping of this size, which spares most of them a system call to map it and one to free it.
const MAPPING_BYTES: usize = 256 << 10;

/// All the pages of one JIT.
#[derive(Default)]
pub(super) struct Memory {
    mappings: Vec<Allocation>,
    /// How much of the last mapping has been handed out.
    taken: usize,
}

// SAFETY: it only owns mappings, which any thread may unmap.
unsafe impl Send for Memory {}
// SAFETY: nothing is reached through a shared one.
unsafe impl Sync for Memory {}

impl std::fmt::Debug for Memory {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.mappings.iter().map(Allocation::as_ptr_range::<u8>)).finish()
    }
}

impl Memory {
    /// Zeros that were never handed out, at a multiple of `align`, which is a page or more.
    pub fn take(&mut self, size: usize, align: usize) -> Result<Writable<'_>> {
        let most = size + (align - region::page::size());
        if self.mappings.last().is_none_or(|last| last.len() - self.taken < most) {
            let mapping = region::alloc(most.max(MAPPING_BYTES), Protection::READ_WRITE)
                .map_err(|error| Error::new(format!("cannot map {size} bytes for the program: {error}")))?;
            self.mappings.push(mapping);
            self.taken = 0;
        }
        let base = self.mappings.last_mut().expect("there is one now").as_mut_ptr::<u8>();
        let start = (base.addr() + self.taken).next_multiple_of(align) - base.addr();
        self.taken = (start + size).next_multiple_of(region::page::size());
        // SAFETY: these bytes lie in the mapping, are still writable, and are handed out only this once.
        Ok(Writable(unsafe { std::slice::from_raw_parts_mut(base.add(start), size) }))
    }
}

/// Memory that is being filled.
pub(super) struct Writable<'a>(&'a mut [u8]);

impl Writable<'_> {
    pub fn address(&mut self) -> usize {
        self.0.as_mut_ptr().expose_provenance()
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        self.0
    }

    pub fn word(&self, offset: usize) -> usize {
        self.0[offset..].first_chunk().map_or(0, |&bytes| usize::from_ne_bytes(bytes))
    }

    /// Gives each segment its permission.
    pub fn finish(self, segments: &[Segment]) -> Result<()> {
        for segment in segments {
            let bytes = &mut self.0[segment.bytes.clone()];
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
        Ok(())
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
