//! Facts about functions that passes share. Keep each and recompute it, so that its storage is reused.

pub(crate) mod flow;
mod frequency;
mod induction;
mod linear;
mod liveness;
mod loops;
mod reaching;
mod units;

pub use flow::Flow;
pub use frequency::Frequencies;
pub use induction::{Counter, ExitTest, Induction, Recurrence, TripCount};
pub use linear::{Atom, Linear};
pub use liveness::{Liveness, Point, Segment};
pub use loops::{Loop, Loops};
pub use reaching::{ReachingDefinitions, Source};
pub use units::{Effects, LiveUnits};
