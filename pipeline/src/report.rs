//! What a pipeline records about one function.

use std::sync::Arc;
use std::time::Duration;

use tinsel_ir::Error;
use tinsel_ir::mir::{Function, Origin};
use tinsel_ir::verify::Phase;
use tinsel_selector::Firing;

/// What the [`Options`](crate::Options) asked to have recorded.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The function as it came, under the name `input`, and after each pass.
    pub snapshots: Vec<Snapshot>,
    /// With the snapshots, the bodies that were inlined.
    pub inlined: Vec<Arc<Function>>,
    /// The time that each pass took.
    pub times: Vec<(&'static str, Duration)>,
    /// The rules that fired, in order.
    pub firings: Vec<Firing>,
    /// The `shorten` rules that fired.
    #[doc(hidden)]
    pub shortenings: Vec<&'static tinsel_ir::tables::Shortening>,
    /// What passes had to say.
    pub remarks: Vec<Remark>,
    /// What the input asked to be warned of. These are always recorded.
    pub warnings: Vec<Error>,
}

/// A function after a pass.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Snapshot {
    /// The pass.
    pub pass: &'static str,
    /// How far the function has come.
    pub phase: Phase,
    /// The function.
    pub function: Function,
}

/// What a pass did or could not do at a place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Remark {
    /// The pass.
    pub pass: &'static str,
    /// The place.
    pub origin: Origin,
    /// What it says.
    pub text: String,
}
