//! The rule compiler: `.pat` text to checked rules to match tables.

pub use tinsel_matcher_dsl::{
    Compiled, Diagnostic, Diagnostics, File, FileName, Library, Listing, Loader, RuleDetails, Sources, Span, compile,
    declares_machine,
};
#[cfg(feature = "prover")]
pub use tinsel_prover as prove;
