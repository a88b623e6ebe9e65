//! Facts about functions that passes and guards ask for.

mod cfg;
mod dominators;

pub use cfg::Cfg;
pub use dominators::Dominators;
