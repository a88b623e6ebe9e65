//! Machine IR and the passes that take it from generic opcodes to a target's instructions.

pub mod analysis;
mod error;
mod machine;
pub mod mir;
mod prelude;
pub mod text;
pub mod verify;

pub use error::{Error, Result};
pub use machine::Machine;
pub use prelude::{FloatPred, IntPred, Ordering, RULES as GENERIC, op};
pub use tinsel_tables as tables;
