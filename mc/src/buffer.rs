//! Bytes whose long runs of zeros cost no memory.

use std::ops::{Deref, DerefMut};

use object::write::WritableBuffer;

/// A run of zeros this long is never written, so the system never backs it with pages.
const RUN: usize = 1 << 14;
static ZEROS: [u8; RUN] = [0; RUN];

/// Fills memory that the allocator has zeroed, up to a size that is known beforehand.
#[derive(Default)]
pub(crate) struct Buffer {
    whole: Vec<u8>,
    filled: usize,
}

impl Buffer {
    /// `None` if there is not enough memory.
    pub fn with_room(size: usize) -> Option<Buffer> {
        // Asking for zeroed memory cannot fail but by aborting, so ask for plain memory first.
        Vec::<u8>::new().try_reserve_exact(size).ok()?;
        Some(Buffer { whole: vec![0; size], filled: 0 })
    }

    pub fn append(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(RUN) {
            if chunk != ZEROS {
                self.whole[self.filled..][..chunk.len()].copy_from_slice(chunk);
            }
            self.filled += chunk.len();
        }
    }

    /// Adds zeros up to an offset.
    pub fn pad_to(&mut self, end: usize) {
        self.filled = end.max(self.filled);
    }

    pub fn into_vec(mut self) -> Vec<u8> {
        self.whole.truncate(self.filled);
        self.whole
    }
}

impl Deref for Buffer {
    type Target = [u8];
    fn deref(&self) -> &[u8] {
        &self.whole[..self.filled]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.whole[..self.filled]
    }
}

/// A buffer as the ELF writer sees it, which asks for the size of the whole file once.
#[derive(Default)]
pub(crate) struct File(pub Buffer);

impl WritableBuffer for File {
    fn len(&self) -> usize {
        self.0.filled
    }

    fn reserve(&mut self, size: usize) -> Result<(), ()> {
        Buffer::with_room(size).map(|buffer| self.0 = buffer).ok_or(())
    }

    fn resize(&mut self, end: usize) {
        self.0.pad_to(end);
    }

    fn write_bytes(&mut self, bytes: &[u8]) {
        self.0.append(bytes);
    }
}
