//! Machine IR as text, in both directions. `docs/mir.md` describes the format.

mod print;
mod spelling;

pub use print::{FunctionPrinter, Printer};
