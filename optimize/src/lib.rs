//! Passes on generic machine IR, before selection. `docs/optimization.md` says what each does.

mod addresses;
mod conditions;
mod counters;
mod guess;
mod induction;
mod known_inputs;
mod linear;
mod locals;
mod middle;
mod narrow_phis;
mod returns;
mod sink;
mod split_edges;
mod strength;
mod unroll;

use tinsel_pipeline::Step;

pub use self::induction::{Counter, ExitTest, Induction, Recurrence, TripCount};
pub use self::linear::{Atom, Linear};
#[doc(hidden)]
pub use self::locals::share_local_slots;
pub use self::middle::MIDDLE_END;
#[doc(hidden)]
pub use self::middle::{Callee, Callees, Named, References, without_unneeded};
pub use self::unroll::Unrolled;

/// The passes for code whose calls and returns are still generic. The first removes the markers of lifetimes.
pub const BEFORE_LEGALIZING: Step = Step::group(&[
    Step::required("share-locals", locals::run),
    Step::optional("split-conditions", conditions::run),
    Step::optional("duplicate-returns", returns::run),
    Step::optional("widen-phis", narrow_phis::run),
]);

/// The optional passes for legal code that no combine will see again.
pub const BEFORE_SELECTION: Step = Step::group(&[
    Step::optional("guess-branches", guess::run),
    Step::optional("reuse-tested", known_inputs::run),
    Step::optional("split-edges", split_edges::run),
    Step::optional("reduce-strength", strength::run),
    Step::optional("shape-addresses", addresses::run),
    Step::optional("sink", sink::run),
]);
