//! The back ends that this build of Tinsel has.

use std::sync::Arc;

use tinsel_ir::mir::TargetOptions;
use tinsel_ir::tables::StaticRules;
use tinsel_ir::{Error, Result};
use tinsel_pipeline::Target;

/// A built-in back end.
pub struct Backend {
    /// How the architecture in its triples starts.
    pub architectures: &'static [&'static str],
    /// A triple to suggest.
    pub example: &'static str,
    pub rules: &'static StaticRules,
    /// Its rules, among the shipped files.
    pub root: &'static str,
    /// The path and text of each of those files.
    #[cfg_attr(not(feature = "rule-compiler"), expect(dead_code))]
    pub sources: &'static [(&'static str, &'static str)],
    /// Whether a feature says what the program needs, and so holds on any CPU.
    pub is_demand: fn(&str) -> bool,
    pub create: fn(&TargetOptions) -> Result<Arc<dyn Target>>,
}

pub const BACKENDS: &[Backend] = &[
    #[cfg(feature = "arm")]
    Backend {
        architectures: &["arm-", "armv", "armeb", "thumb"],
        example: "thumbv7em-none-eabihf",
        rules: &tinsel_patterns::arm::RULES,
        root: "arm/all.pat",
        sources: tinsel_patterns::arm::SOURCES,
        is_demand: tinsel_arm::Arm::is_demand,
        create: |options| Ok(Arc::new(tinsel_arm::Arm::new(options)?)),
    },
    #[cfg(feature = "aarch64")]
    Backend {
        architectures: &["aarch64", "arm64"],
        example: "aarch64-linux-gnu",
        rules: &tinsel_patterns::aarch64::RULES,
        root: "aarch64/all.pat",
        sources: tinsel_patterns::aarch64::SOURCES,
        is_demand: tinsel_aarch64::AArch64::is_demand,
        create: |options| Ok(Arc::new(tinsel_aarch64::AArch64::new(options)?)),
    },
];

/// The back end for a triple; with none, the first.
pub fn find(triple: Option<&str>) -> Result<&'static Backend> {
    let serves = |backend: &&Backend| {
        triple.is_none_or(|triple| backend.architectures.iter().any(|start| format!("{triple}-").starts_with(start)))
    };
    BACKENDS.iter().find(serves).ok_or_else(|| {
        let examples: Vec<_> = BACKENDS.iter().map(|backend| format!("`{}`", backend.example)).collect();
        Error::new(format!("there is no back end for the target `{}`", triple.unwrap_or_default()))
            .note(format!("make the input for a target such as {}", examples.join(" or ")))
    })
}
