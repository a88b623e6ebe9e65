//! What follows selection on any target.

pub mod emit;
mod operands;
mod predicates;
pub mod regalloc;
mod shorten;

pub use shorten::shorten;
pub mod analysis;
