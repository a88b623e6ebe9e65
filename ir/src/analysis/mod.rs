//! Facts about a function's control flow. Keep each and recompute it, so that its storage is reused.

mod cfg;
mod dominators;
#[doc(hidden)]
pub mod flow;
mod frequency;
mod loops;

pub use cfg::Cfg;
pub use dominators::Dominators;
pub use flow::Flow;
pub use frequency::Frequencies;
pub use loops::{Loop, Loops};
