//! From selected machine IR to final machine IR.

pub mod analysis;
pub mod frame;
pub mod passes;
pub mod regalloc;
mod schedule;
mod shorten;
pub mod steps;

pub use schedule::Scheduler;
#[doc(hidden)]
pub use shorten::Shortener;
