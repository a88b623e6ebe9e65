//! Machine IR and the passes that take it from generic opcodes to a target's instructions.

pub mod analysis;
pub mod builder;
mod combine;
mod context;
mod error;
mod legalize;
mod machine;
mod matcher;
pub mod mir;
mod prelude;
mod select;
pub mod text;
pub mod verify;

pub use combine::Combiner;
pub use context::{Context, Level};
pub use error::{Error, Result};
pub use legalize::{Legalizer, Lowering};
pub use machine::Machine;
pub use matcher::{Firing, Matcher, Miss, Tracing};
pub use prelude::{FloatPred, IntPred, Ordering, RULES as GENERIC, op, variant};
pub use select::{assign_banks, select};
pub use tinsel_tables as tables;
