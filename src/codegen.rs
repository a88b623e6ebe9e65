//! What a target of your own builds on.

pub use tinsel_codegen::{
    Compiled, Options, Pass, Pipeline, Remark, Report, Scheduler, Snapshot, Target, Workspace, frame, pass_names,
};
pub use tinsel_mc as emit;
pub use tinsel_optimize::Unrolled;
pub use tinsel_selector::lowering;

/// Facts about functions that passes share.
pub mod analysis {
    pub use tinsel_codegen::analysis::*;
    pub use tinsel_ir::analysis::{Flow, Frequencies, Loop, Loops};
    pub use tinsel_optimize::{Atom, Counter, ExitTest, Induction, Linear, Recurrence, TripCount};
}

/// The optimisation passes that suit any target, and what they ask of it.
pub mod optimize {
    pub use tinsel_codegen::passes::*;
    pub use tinsel_optimize::Addressing;
}

/// Register allocation.
pub mod regalloc {
    pub use tinsel_codegen::regalloc::*;
    pub use tinsel_optimize::share_local_slots;
}
