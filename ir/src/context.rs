//! What a pass knows beside the function that it works on.

use crate::Machine;
use crate::mir::{Attributes, Module};
use crate::tables::RuleSet;

/// What to optimise for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// Compile time: `-O0`.
    None,
    /// Run time: `-O2`.
    #[default]
    Speed,
    /// Code size: `-Os`.
    Size,
}

impl Level {
    /// The level for a function, which may ask for less than its module.
    #[must_use]
    pub fn for_function(self, attributes: &Attributes) -> Level {
        match self {
            _ if attributes.no_optimize => Level::None,
            Level::Speed if attributes.optimize_size || attributes.minimize_size => Level::Size,
            level => level,
        }
    }
}

/// A function's surroundings.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Context<'a> {
    /// Its module.
    pub module: &'a Module,
    /// Its rules and CPU.
    pub machine: Machine,
    /// What it is optimised for.
    pub level: Level,
}

impl<'a> Context<'a> {
    /// A function's surroundings. At [`Level::Size`] the machine gains the feature `for_size`, if its rules have one.
    pub fn new(module: &'a Module, mut machine: Machine, level: Level) -> Context<'a> {
        if level == Level::Size
            && let Some(for_size) = machine.rules.feature_named("for_size")
        {
            machine.features |= for_size;
        }
        Context { module, machine, level }
    }

    /// Its machine's declarations and tables.
    #[inline]
    pub fn rules(&self) -> &'static RuleSet {
        self.machine.rules
    }

    /// Whether code may not grow for the sake of speed.
    #[inline]
    pub fn prefers_size(&self) -> bool {
        self.level != Level::Speed
    }
}
