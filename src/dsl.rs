//! The rule compiler: `.pat` text to checked rules to match tables.

pub use tinsel_matcher_dsl::{
    Compiled, Diagnostic, Diagnostics, File, FileName, Library, Listing, Loader, RuleDetails, Sources, Span, compile,
    declares_machine,
};

/// Proves that each rule's result may stand in for its pattern. `docs/proofs.md` says what that covers.
#[cfg(feature = "prover")]
pub mod prove {
    pub use tinsel_prover::{Counterexample, Finding, Outcome, Prover, Report, SolverError};
}
