//! What the start-up code of a C program would do.

use tinsel::mir::Definition;
use tinsel::{Jit, Module, Result};

unsafe extern "C" {
    static environ: *const *const libc::c_char;
    fn at_quick_exit(function: unsafe extern "C" fn()) -> libc::c_int;
    fn atexit(function: unsafe extern "C" fn()) -> libc::c_int;
}

/// glibc has these only in an archive.
pub fn bind_static_parts(jit: &mut Jit, module: &Module) -> Result<()> {
    let parts = [
        ("atexit", atexit as *const ()),
        ("at_quick_exit", at_quick_exit as *const ()),
        ("pthread_atfork", libc::pthread_atfork as *const ()),
    ];
    let is_lacking = |name| module.find(name).is_some_and(|own| module[own].definition == Definition::Undefined);
    parts.into_iter().filter(|part| is_lacking(part.0)).try_for_each(|(name, address)| jit.bind(name, address))
}

pub fn environment() -> usize {
    // SAFETY: no thread changes the environment.
    unsafe { environ }.expose_provenance()
}

/// # Safety
/// The destructors must be fit to run when the process ends.
pub unsafe fn prepare(destructors: &[unsafe extern "C" fn()]) {
    // SAFETY: these are the signals' defaults, which Rust and the mapping of the input have changed.
    unsafe {
        [libc::SIGPIPE, libc::SIGBUS].into_iter().for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
        destructors.iter().rev().for_each(|&destructor| _ = atexit(destructor));
    }
}

pub fn flush_output() {
    // SAFETY: null stands for every stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}
