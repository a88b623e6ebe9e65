//! The back ends that this build of Tinsel has.

use std::sync::Arc;

use tinsel_ir::cpu::{Architecture, Triple};
use tinsel_ir::tables::StaticRules;
use tinsel_ir::{Error, Result};
use tinsel_pipeline::Target;

/// A built-in back end.
pub struct Backend {
    /// Whether it is the one for an architecture. Its rules say which versions they support.
    pub serves: fn(Architecture) -> bool,
    /// A triple to suggest.
    pub example: &'static str,
    pub rules: &'static StaticRules,
    /// Its rules, among the shipped files.
    pub root: &'static str,
    /// The path and text of each of those files.
    #[cfg_attr(not(feature = "rule-compiler"), expect(dead_code))]
    pub sources: &'static [(&'static str, &'static str)],
    /// What lets rules go on top of its tables.
    #[cfg_attr(not(feature = "rule-compiler"), expect(dead_code))]
    pub outline: tinsel_ir::tables::Packed,
    pub create: fn() -> Arc<dyn Target>,
}

pub const BACKENDS: &[Backend] = &[
    #[cfg(feature = "arm")]
    Backend {
        serves: |architecture| matches!(architecture, Architecture::Arm(_)),
        example: "thumbv7em-none-eabihf",
        rules: &tinsel_patterns::arm::RULES,
        root: "arm/all.pat",
        sources: tinsel_patterns::arm::SOURCES,
        outline: tinsel_patterns::arm::OUTLINE,
        create: || Arc::new(tinsel_arm::Arm),
    },
    #[cfg(feature = "aarch64")]
    Backend {
        serves: |architecture| matches!(architecture, Architecture::Aarch64(_)),
        example: "aarch64-linux-gnu",
        rules: &tinsel_patterns::aarch64::RULES,
        root: "aarch64/all.pat",
        sources: tinsel_patterns::aarch64::SOURCES,
        outline: tinsel_patterns::aarch64::OUTLINE,
        create: || Arc::new(tinsel_aarch64::AArch64),
    },
    #[cfg(feature = "x86_64")]
    Backend {
        serves: |architecture| architecture == Architecture::X86_64,
        example: "x86_64-linux-gnu",
        rules: &tinsel_patterns::x86_64::RULES,
        root: "x86_64/all.pat",
        sources: tinsel_patterns::x86_64::SOURCES,
        outline: tinsel_patterns::x86_64::OUTLINE,
        create: || Arc::new(tinsel_x86_64::X86_64),
    },
];

/// The back end for a triple; with none, the first.
pub fn find(triple: Option<&str>) -> Result<&'static Backend> {
    let architecture = triple.map(|triple| Triple::new(triple).architecture);
    let serves = |backend: &&Backend| architecture.is_none_or(backend.serves);
    BACKENDS.iter().find(serves).ok_or_else(|| {
        let examples: Vec<_> = BACKENDS.iter().map(|backend| format!("`{}`", backend.example)).collect();
        Error::new(format!("there is no back end for the target `{}`", triple.unwrap_or_default()))
            .note(format!("make the input for a target such as {}", examples.join(" or ")))
    })
}
