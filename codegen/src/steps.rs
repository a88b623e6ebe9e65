//! The rows that targets make their tables of, in the order in which they run. `docs/optimization.md` says what each
//! pass does.

use tinsel_ir::verify::Phase;
pub use tinsel_optimize::{BEFORE_LEGALIZING, BEFORE_SELECTION, MIDDLE_END};
use tinsel_pipeline::Step;
pub use tinsel_pipeline::{LEGALIZE, PREPARE, SELECT};

use crate::passes::{allocated, fall_through, moves, shrink_wrap, ssa, transfers};
use crate::shorten;

/// The optional passes on selected code in SSA form.
pub const BEFORE_ALLOCATION: Step = Step::group(&[
    REUSE,
    Step::optional("group-accesses", transfers::group::run),
    Step::optional("writeback", ssa::writeback::run),
]);

/// All of [`BEFORE_ALLOCATION`] that a machine with neither paired accesses nor writeback needs.
pub const REUSE: Step = Step::group(&[Step::optional("licm", ssa::licm::run), Step::optional("cse", ssa::cse::run)]);

/// For a processor on which neighbouring loads overlap. It comes just before allocation.
pub const OVERLAP: Step = Step::optional("overlap-loads", ssa::overlap::run);

/// Allocates registers, and improves the code while its stack objects are still slots.
pub const ALLOCATE: Step = Step::group(&[ASSIGN_REGISTERS, AFTER_ALLOCATION]);

/// The first half of [`ALLOCATE`], for a target with a pass between the two.
pub const ASSIGN_REGISTERS: Step = Step::required("allocate", crate::passes::allocate::run).reaching(Phase::Allocated);

/// The second half of [`ALLOCATE`].
pub const AFTER_ALLOCATION: Step = Step::group(&[
    Step::optional("propagate-copies", allocated::copies::run),
    Step::optional("dead-writes", allocated::dead_writes::run),
    Step::optional("fold-branches", allocated::fold::run),
    Step::optional("shrink-wrap", shrink_wrap::run),
]);

/// Turns copies into the target's instructions. The target's own pass `frame` comes next.
pub const MOVES: Step = Step::required("moves", moves::run);

/// The optional passes on code with prologues and epilogues. They leave each block's last jump going to the next block
/// where they can.
pub const LAYOUT: Step = Step::group(&[Step::optional("merge-accesses", transfers::merge::run), PLACE]);

/// All of [`LAYOUT`] that a machine with neither paired accesses nor writeback needs.
pub const PLACE: Step = Step::group(&[
    Step::optional("merge-tails", allocated::tail_merge::run),
    Step::optional("place-blocks", allocated::placement::run),
    Step::optional("duplicate-tails", allocated::tail_duplicate::run),
]);

/// Leaves the blocks in their final order.
pub const BRANCHES: Step = Step::required("branches", fall_through::run).reaching(Phase::Final);

/// Applies the `shorten` rules.
pub const SHORTEN: Step = Step::required("shorten", shorten::run);
