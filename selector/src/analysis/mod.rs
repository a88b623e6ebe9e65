//! Facts about functions that passes and guards ask for.

mod cfg;

pub use cfg::Cfg;
