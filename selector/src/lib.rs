//! The interpreter of match tables, and the passes that it takes from generic opcodes to a target's instructions.

pub mod alias;
mod classes;
mod combine;
mod known_bits;
mod legalize;
pub mod lowering;
mod matcher;
mod select;

pub use classes::Banks;
pub use combine::Combiner;
pub use known_bits::{Known, KnownBits};
pub use legalize::Legalizer;
pub use matcher::{Firing, Matcher, Miss, Tracing};
pub use select::Selector;
