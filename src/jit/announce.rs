//! Tells the unwinder and debuggers of loaded code, for as long as it is there.
#![expect(unsafe_code)]

use std::ptr::{null_mut, with_exposed_provenance};
use std::sync::{Mutex, PoisonError};

/// One of the list of objects that GDB's interface for JITs defines. LLDB reads it too.
#[repr(C)]
struct Entry {
    next: *mut Entry,
    previous: *mut Entry,
    object: *mut u8,
    size: u64,
}

#[repr(C)]
struct Descriptor {
    version: u32,
    action: Action,
    relevant: *mut Entry,
    first: *mut Entry,
}

#[repr(u32)]
enum Action {
    Add = 1,
    Remove = 2,
}

cfg_select! {
    all(target_os = "linux", target_env = "gnu", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        // They are weak, as another JIT in the process may define them too.
        std::arch::global_asm!(
            ".pushsection .text.__jit_debug_register_code, \"ax\"",
            ".weak __jit_debug_register_code",
            ".type __jit_debug_register_code, STT_FUNC",
            ".balign 4",
            "__jit_debug_register_code: ret",
            ".popsection",
            ".pushsection .data.__jit_debug_descriptor, \"aw\"",
            ".weak __jit_debug_descriptor",
            ".type __jit_debug_descriptor, STT_OBJECT",
            ".balign 8",
            "__jit_debug_descriptor: .long 1, 0, 0, 0, 0, 0",
            ".popsection",
        );
        unsafe extern "C" {
            static mut __jit_debug_descriptor: Descriptor;
            fn __jit_debug_register_code();
            fn __register_frame(table: *const u8);
            fn __deregister_frame(table: *const u8);
        }
    }
    _ => {
        #[expect(non_upper_case_globals)]
        static mut __jit_debug_descriptor: Descriptor =
            Descriptor { version: 1, action: Action::Add, relevant: null_mut(), first: null_mut() };
        unsafe fn __jit_debug_register_code() {}
        unsafe fn __register_frame(_: *const u8) {}
        unsafe fn __deregister_frame(_: *const u8) {}
    }
}

/// Guards the descriptor and its list.
static DEBUGGER: Mutex<()> = Mutex::new(());

/// The addresses of what has been announced. It must be dropped before the code.
#[derive(Debug, Default)]
pub(super) struct Announced {
    tables: Vec<usize>,
    entries: Vec<usize>,
}

impl Announced {
    /// # Safety
    /// An `.eh_frame` that ends with a zero lies there, for as long as this lives.
    pub unsafe fn add_frames(&mut self, table: usize) {
        // SAFETY: the caller's.
        unsafe { __register_frame(with_exposed_provenance(table)) };
        self.tables.push(table);
    }

    /// `object` has the addresses at which its sections lie.
    pub fn add_object(&mut self, object: Box<[u8]>) {
        let _guard = DEBUGGER.lock().unwrap_or_else(PoisonError::into_inner);
        let (size, object) = (object.len() as u64, Box::into_raw(object).cast());
        // SAFETY: the lock is held, and every entry of the list is alive.
        unsafe {
            let next = __jit_debug_descriptor.first;
            let entry = Box::into_raw(Box::new(Entry { next, previous: null_mut(), object, size }));
            next.as_mut().into_iter().for_each(|next| next.previous = entry);
            __jit_debug_descriptor.first = entry;
            notify(Action::Add, entry);
            self.entries.push(entry.expose_provenance());
        }
    }
}

/// # Safety
/// The lock is held.
unsafe fn notify(action: Action, entry: *mut Entry) {
    // SAFETY: the function only serves as a debugger's breakpoint.
    unsafe {
        (__jit_debug_descriptor.action, __jit_debug_descriptor.relevant) = (action, entry);
        __jit_debug_register_code();
    }
}

impl Drop for Announced {
    fn drop(&mut self) {
        // SAFETY: each was registered once, and is still there. libgcc finds the newest soonest.
        self.tables.iter().rev().for_each(|&table| unsafe { __deregister_frame(with_exposed_provenance(table)) });
        for &entry in &self.entries {
            let _guard = DEBUGGER.lock().unwrap_or_else(PoisonError::into_inner);
            // SAFETY: the lock is held, and `add_object` made both boxes.
            unsafe {
                let entry = std::ptr::with_exposed_provenance_mut::<Entry>(entry);
                let Entry { next, previous, object, size } = entry.read();
                next.as_mut().into_iter().for_each(|next| next.previous = previous);
                match previous.as_mut() {
                    Some(previous) => previous.next = next,
                    None => __jit_debug_descriptor.first = next,
                }
                notify(Action::Remove, entry);
                drop((Box::from_raw(entry), Box::from_raw(std::ptr::slice_from_raw_parts_mut(object, size as usize))));
            }
        }
    }
}
