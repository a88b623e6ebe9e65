//! Passes on generic machine IR, before selection. `docs/optimization.md` says what each does.

mod addresses;
mod conditions;
mod context;
mod counters;
mod guess;
mod induction;
mod known_inputs;
mod linear;
mod locals;
mod narrow_phis;
mod predicates;
mod returns;
mod sink;
mod split_edges;
mod strength;
mod unroll;

use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::Function;

pub use self::context::{Addressing, Context};
pub use self::induction::{Counter, ExitTest, Induction, Recurrence, TripCount};
pub use self::linear::{Atom, Linear};
pub use self::locals::share_local_slots;
pub use self::unroll::Unrolled;

/// A pass's name, and the pass. It tells the flow of what it changes.
pub type NamedPass = (&'static str, fn(&mut Function, &Context, &mut Flow));

/// The passes for code whose calls and returns are still generic.
pub const BEFORE_LEGALIZING: &[NamedPass] =
    &[("split-conditions", conditions::run), ("duplicate-returns", returns::run), ("widen-phis", narrow_phis::run)];

/// The passes for legal code that no combine will see again.
pub const BEFORE_SELECTION: &[NamedPass] = &[
    ("guess-branches", guess::run),
    ("reuse-tested", known_inputs::run),
    ("split-edges", split_edges::run),
    ("merge-counters", counters::run),
    ("reduce-strength", strength::run),
    ("shape-addresses", addresses::run),
    ("sink", sink::run),
];
