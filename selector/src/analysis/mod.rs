//! Facts about functions that passes and guards ask for.

pub mod alias;
mod cfg;
mod dominators;
mod known_bits;

pub use cfg::Cfg;
pub use dominators::Dominators;
pub use known_bits::{Known, KnownBits};
