//! What a pass and a target are, and the running of a target's table of passes.

mod accesses;
mod batch;
mod demands;
mod options;
mod pass;
mod report;
mod selection;
mod step;
mod target;
mod workspace;

pub use accesses::{AccessRun, GroupOrder, Planned, Transfer};
pub use options::Options;
pub use pass::Pass;
pub use report::{Remark, Report, Snapshot};
pub use selection::{LEGALIZE, PREPARE, SELECT};
#[doc(hidden)]
pub use step::{Leg, leg_of};
pub use step::{Step, pass_names};
pub use target::{EqualityTest, Target};
pub use workspace::{Compiled, Route, Workspace};
