//! What follows selection on any target.

pub mod emit;
pub mod frame;
mod immediates;
pub mod lowering;
mod operands;
pub mod optimize;
mod pipeline;
mod predicates;
pub mod regalloc;
mod schedule;
mod shorten;
mod unroll;

pub use pipeline::{Compiled, Options, Pass, Pipeline, Remark, Report, Snapshot, Target, Workspace, pass_names};
pub use schedule::Scheduler;
#[doc(hidden)]
pub use shorten::Shortener;
pub use unroll::Unrolled;
pub mod analysis;
