//! What a target of your own builds on. `docs/new-target.md` walks through one.

pub use tinsel_codegen::Scheduler;
pub use tinsel_pipeline::{
    AccessRun, Compiled, EqualityTest, GroupOrder, Options, Pass, Planned, Remark, Report, Snapshot, Step, Target,
    Transfer, Workspace, pass_names,
};

/// The rows that a table of passes is made of, in the order in which they run.
pub mod steps {
    pub use tinsel_codegen::steps::{
        ALLOCATE, BEFORE_ALLOCATION, BEFORE_LEGALIZING, BEFORE_SELECTION, BRANCHES, LAYOUT, LEGALIZE, MIDDLE_END,
        MOVES, PREPARE, SELECT, SHORTEN,
    };
}

/// The shared part of a target's pass `frame`.
pub mod frame {
    pub use tinsel_codegen::frame::{FrameObjects, FrameShape, SlotUse, build, keep_across_assembly};
}

/// What [`Target::lower`] can call on.
pub mod lowering {
    pub use tinsel_selector::lowering::{
        Assignment, Location, Part, call_atomic_library, call_library, fence_atomic, lower, replace, stack_on_entry,
    };
}

/// Facts about functions that passes share.
pub mod analysis {
    pub use tinsel_codegen::analysis::{Effects, LiveUnits};
    pub use tinsel_ir::analysis::{Flow, Frequencies, Loop, Loops};
    pub use tinsel_optimize::{Atom, Counter, ExitTest, Induction, Linear, Recurrence, TripCount, Unrolled};
}

/// Turns compiled functions into an ELF object or GNU assembly.
///
/// Each thread takes functions through an [`Emitter`](emit::Emitter). [`write_object`](emit::write_object) or
/// [`write_assembly`](emit::write_assembly) then joins them with the module's data.
pub mod emit {
    pub use tinsel_mc::{
        CompiledFunction, Emitter, Output, Referent, Relocation, StackUsage, write_assembly, write_object,
    };
}
