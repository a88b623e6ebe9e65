//! The interpreter of match tables, and the passes that it takes from generic opcodes to a target's instructions.

pub mod alias;
mod combine;
mod known_bits;
mod legalize;
pub mod lowering;
mod matcher;
mod select;

pub use combine::Combiner;
pub use known_bits::{Known, KnownBits};
pub use legalize::{Legalizer, Lowering};
pub use matcher::{Firing, Matcher, Miss, Tracing};
pub use select::{assign_banks, select};
