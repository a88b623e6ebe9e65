//! From selected machine IR to final machine IR, and the pipeline that runs every pass.

pub mod analysis;
pub mod frame;
pub mod passes;
mod pipeline;
pub mod regalloc;
mod schedule;
mod shorten;

pub use pipeline::{Compiled, Options, Pass, Pipeline, Remark, Report, Snapshot, Target, Workspace, pass_names};
pub use schedule::Scheduler;
#[doc(hidden)]
pub use shorten::Shortener;
