//! A rule set on one CPU.

use tinsel_tables::platform::TimingId;
use tinsel_tables::{Features, Opcode, RuleSet, Ty};

/// The rules to use, and the features that decide which of them apply.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Machine {
    /// The target's declarations and tables.
    pub rules: &'static RuleSet,
    /// What the CPU has.
    pub features: Features,
    /// The cycles that differ on it from the declared ones.
    pub(crate) timings: &'static [(TimingId, u8)],
}

impl PartialEq for Machine {
    #[inline]
    fn eq(&self, other: &Machine) -> bool {
        std::ptr::eq(self.rules, other.rules) && self.features == other.features && self.timings == other.timings
    }
}

impl Machine {
    /// A rule set on a CPU.
    pub fn new(rules: &'static RuleSet, features: Features) -> Machine {
        Machine { rules, features, timings: &[] }
    }

    /// The cycles from an instruction's start until its results can be read.
    #[inline]
    pub fn latency(&self, opcode: Opcode) -> u8 {
        let info = self.rules.inst(opcode);
        self.timings.iter().find(|own| Some(own.0) == info.timing).map_or(info.latency, |own| own.1)
    }

    /// Whether the CPU has all of these features.
    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.features.includes(features)
    }

    /// The type of the registers that hold an integer, if those are wider.
    pub fn widened(&self, ty: Ty) -> Option<Ty> {
        let bank = self.rules.bank_for(Some(ty).filter(|ty| ty.is_scalar())?, self.features)?;
        Some(self.rules.class(bank.class).ty).filter(|wide| wide.is_scalar() && wide.bits() > ty.bits())
    }
}
