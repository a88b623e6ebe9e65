//! What changes where the other side of a call is not trusted. The target clears the registers that carry nothing.

use tinsel_ir::mir::{Extension, Passing, Signature, Ty};
use tinsel_ir::{Error, Machine, Result};

use super::Assignment;

/// Refuses a `nonsecure` signature unless registers carry all of it: each state has a stack of its own.
#[cold]
pub(super) fn check(signature: &Signature, machine: &Machine) -> Result<()> {
    if !machine.rules.feature_named("cmse").is_some_and(|it| machine.has(it)) {
        return Err(Error::new("the CPU has no secure state to enter or leave")
            .note("that needs ARMv8-M with the feature `8msecext`, which clang's `-mcmse` adds"));
    }
    let cause = if signature.variadic.is_some() {
        "a variable number of arguments"
    } else if Assignment::of_params(machine, signature)?.stack_bytes > 0 {
        "arguments on the stack"
    } else if signature.params.iter().any(|param| param.passing == Passing::ResultAddress) {
        "a result in memory"
    } else {
        return Ok(());
    };
    Err(Error::new(format!("a call between secure and non-secure code cannot have {cause}")))
}

/// How a part is sent. To the non-secure side, no stale bits go along above it.
#[inline]
pub(super) fn sent_as(signature: &Signature, extension: Extension, part: Ty) -> (Extension, Ty) {
    if !signature.nonsecure {
        return (extension, part);
    }
    let filled = if extension == Extension::Any { Extension::Zero } else { extension };
    (filled, if part == Ty::F16 { Ty::F32 } else { part })
}
