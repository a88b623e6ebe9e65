//! Warnings: what is likely a mistake, but does not stop the rules from working.

mod unencoded;
mod unselected;

use crate::{Compiled, Diagnostic, FileName, Span};

impl Compiled {
    /// The warnings about the files that `wanted` accepts, in their order.
    pub fn warnings(&self, wanted: impl Fn(&FileName) -> bool) -> Vec<Diagnostic> {
        let wanted = |span: Span| wanted(&self.sources.file(span).name);
        let mut warnings = [unencoded::warnings(self, wanted), unselected::warnings(self, wanted)].concat();
        warnings.sort_by_key(Diagnostic::span);
        warnings
    }
}
