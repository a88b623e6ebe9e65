//! Checks of a finished rule set.

pub mod slots;
pub mod unencoded;
mod unselected;

use crate::{Compiled, Diagnostic, FileName, Span};

impl Compiled {
    /// What is likely a mistake but does not stop the rules from working, in the files that `wanted` accepts.
    pub fn warnings(&self, wanted: impl Fn(&FileName) -> bool) -> Vec<Diagnostic> {
        let wanted = |span: Span| wanted(&self.sources.file(span).name);
        let mut warnings = unselected::warnings(self, wanted);
        warnings.sort_by_key(Diagnostic::span);
        warnings
    }
}
