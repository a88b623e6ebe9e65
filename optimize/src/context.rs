//! What a pass can consult.

use std::ops::RangeInclusive;

use tinsel_ir::mir::Ty;
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{Level, Machine};

/// What the passes know of a function's target.
pub struct Context<'a> {
    /// Its rules and CPU.
    pub machine: Machine,
    /// What it is optimised for.
    pub level: Level,
    /// The addresses that an access of a type takes.
    pub addressing: &'a dyn Fn(Ty) -> Addressing,
}

impl Context<'_> {
    #[inline]
    pub(crate) fn rules(&self) -> &'static RuleSet {
        self.machine.rules
    }

    pub(crate) fn prefers_size(&self) -> bool {
        self.level != Level::Speed
    }
}

/// The addresses that one kind of access takes at no cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Addressing {
    /// The constants that can be added to a base.
    pub offsets: RangeInclusive<i64>,
    /// The constants by which it can move its base.
    pub steps: RangeInclusive<i64>,
    /// The powers of two, ORed together, by which an index that is added to a base can be multiplied.
    pub scales: u64,
}

impl Addressing {
    /// A base plus a constant, and nothing more.
    pub fn with_offsets(offsets: RangeInclusive<i64>) -> Addressing {
        Addressing { offsets, steps: 0..=0, scales: 0 }
    }
}
