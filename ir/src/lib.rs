//! Machine IR: its builder, its text, its verifier and the analyses of its graph.

pub mod analysis;
pub mod builder;
pub mod c;
mod context;
pub mod cpu;
pub mod debug;
#[doc(hidden)]
pub mod edges;
mod error;
#[doc(hidden)]
pub mod insts;
mod machine;
pub mod mir;
mod phase;
mod prelude;
mod print;
mod roles;
mod spelling;
pub mod text;
pub mod verify;

pub use context::{Context, Level};
pub use error::{Error, Result};
pub use machine::Machine;
pub use prelude::{FloatPred, IntPred, Ordering, RULES as GENERIC, op, variant};
pub use tinsel_tables as tables;
