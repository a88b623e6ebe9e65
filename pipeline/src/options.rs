//! How to run a pipeline.

use tinsel_ir::Level;
use tinsel_ir::mir::Module;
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
    /// Optional passes to skip. `middle-end` stands for all of that.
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

impl Options {
    /// The name by which all of the middle end is skipped.
    #[doc(hidden)]
    pub const MIDDLE_END: &str = "middle-end";

    /// Whether a module's functions go through the middle end.
    #[doc(hidden)]
    pub fn wants_middle_end(&self, module: &Module) -> bool {
        self.level != Level::None
            && !module.is_optimized
            && !self.disabled.iter().any(|name| name == Options::MIDDLE_END)
    }
}
