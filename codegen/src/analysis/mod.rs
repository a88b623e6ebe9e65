//! Facts about registers that passes share. Keep each and recompute it, so that its storage is reused.

mod liveness;
mod units;

pub use liveness::{Liveness, Point, Segment};
pub use units::{Effects, LiveUnits};
