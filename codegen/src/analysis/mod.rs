//! Facts about selected code that passes share. Keep each and recompute it, so that its storage is reused.

mod frequency;
mod liveness;
mod loops;

pub use frequency::Frequencies;
pub use liveness::{Liveness, Point, Segment};
pub use loops::{Loop, Loops};
