//! The rules that Tinsel ships, compiled to tables. Each target is behind the Cargo feature of its name.

#[doc(hidden)]
pub use {tinsel_macros as macros, tinsel_tables as tables};

tinsel_macros::export_rules_macro!();

/// Thumb, for ARMv7-A and Cortex-M.
#[cfg(feature = "arm")]
pub mod arm {
    tinsel_macros::rules!(library "arm/all.pat");
}

/// A64, for ARMv8-A.
#[cfg(feature = "aarch64")]
pub mod aarch64 {
    tinsel_macros::rules!(library "aarch64/all.pat");
}

/// x86-64.
#[cfg(feature = "x86_64")]
pub mod x86_64 {
    tinsel_macros::rules!(library "x86_64/all.pat");
}
