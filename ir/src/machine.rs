//! A rule set on one CPU.

use tinsel_tables::{Features, RuleSet};

/// The rules to use, and the features that decide which of them apply.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Machine {
    /// The target's declarations and tables.
    pub rules: &'static RuleSet,
    /// What the CPU has.
    pub features: Features,
}

impl PartialEq for Machine {
    #[inline]
    fn eq(&self, other: &Machine) -> bool {
        std::ptr::eq(self.rules, other.rules) && self.features == other.features
    }
}

impl Machine {
    /// A rule set on a CPU.
    pub fn new(rules: &'static RuleSet, features: Features) -> Machine {
        Machine { rules, features }
    }

    /// Whether the CPU has all of these features.
    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.features.includes(features)
    }
}
