//! How to run a pipeline.

use tinsel_ir::Level;
use tinsel_ir::tables::RuleSet;
use tinsel_selector::Tracing;

/// How to compile, and what to record on the way.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What to optimise for.
    pub level: Level,
    /// Check the function after every pass.
    pub verify: bool,
    /// The last pass to run.
    pub stop_after: Option<String>,
    /// Optional passes to skip.
    pub disabled: Vec<String>,
    /// The target's rules with others on top.
    pub rules: Option<&'static RuleSet>,
    /// What to record about rules. [`Tracing::Explain`] also records the remarks of passes.
    pub tracing: Tracing,
    /// Keep a copy of the function after each pass.
    pub snapshots: bool,
    /// Measure each pass.
    pub time_passes: bool,
}
