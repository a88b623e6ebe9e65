//! Checks that machine IR is well formed.

mod builtins;
mod memory;
mod phase;
mod span;
mod status;
mod structure;
mod types;

pub use crate::phase::Phase;
pub use phase::verify;
pub(crate) use phase::verify_for;
pub(crate) use structure::Structure;
#[doc(hidden)]
pub use types::check_types;

/// Leaves the function with an error unless the condition holds. The message is built out of line.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::verify::fault(format_args!($($message)*)));
        }
    };
}
use require;
pub use span::access_span;

#[cold]
#[inline(never)]
fn fault(message: std::fmt::Arguments) -> crate::Error {
    crate::Error::new(message.to_string())
}

/// A number with its noun, as in "1 result" and "2 results".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
