//! Counts of register units, kept apart for each part of the register file.

use tinsel_ir::Context;
use tinsel_ir::mir::Function;
use tinsel_ir::tables::{ClassId, UnitSet};

/// Any further banks count as the last.
const MAX_BANKS: usize = 4;

/// A number of units for each bank.
#[derive(Clone, Copy, Default)]
pub(crate) struct PerBank([i32; MAX_BANKS]);

impl PerBank {
    pub const fn all(count: i32) -> PerBank {
        PerBank([count; MAX_BANKS])
    }

    #[inline]
    fn zip(self, other: PerBank, combine: impl Fn(i32, i32) -> i32) -> PerBank {
        PerBank(std::array::from_fn(|bank| combine(self.0[bank], other.0[bank])))
    }

    #[inline]
    pub fn plus(self, other: PerBank) -> PerBank {
        self.zip(other, |a, b| a + b)
    }

    #[inline]
    pub fn minus(self, other: PerBank) -> PerBank {
        self.zip(other, |a, b| a - b)
    }

    #[inline]
    pub fn max(self, other: PerBank) -> PerBank {
        self.zip(other, i32::max)
    }

    pub fn min(self, other: PerBank) -> PerBank {
        self.zip(other, i32::min)
    }

    /// Whether each bank that this takes from has that much to spare.
    pub fn fits_in(self, spare: PerBank) -> bool {
        self.0.iter().zip(spare.0).all(|(&wanted, spare)| wanted <= spare.max(0))
    }
}

/// The parts of the register file that share no register, and what they hold in one function.
pub(crate) struct Banks {
    /// What a value of each class takes.
    weights: Vec<PerBank>,
    pub available: PerBank,
    /// What survives a call.
    pub preserved: PerBank,
}

impl Banks {
    pub fn new(function: &Function, context: &Context) -> Banks {
        let (rules, allocatable) =
            (context.rules(), context.machine.allocatable(function).without(context.machine.idle()));
        let mut banks = [UnitSet::EMPTY; MAX_BANKS];
        let mut weights = vec![PerBank::default(); rules.classes.len()];
        for (class, weight) in rules.classes.iter().zip(&mut weights) {
            let units = class.order.iter().fold(UnitSet::EMPTY, |all, &reg| all | rules.units(reg)) & allocatable;
            if !units.is_empty() {
                let bank =
                    banks.iter().position(|bank| bank.is_empty() || bank.overlaps(units)).unwrap_or(MAX_BANKS - 1);
                banks[bank] |= units;
                weight.0[bank] = rules.units(class.order[0]).len() as i32;
            }
        }
        let count = |units: UnitSet| PerBank(banks.map(|bank| (bank & units).len() as i32));
        Banks { weights, available: count(allocatable), preserved: count(context.machine.needs_saving()) }
    }

    #[inline]
    pub fn weight(&self, class: Option<ClassId>) -> PerBank {
        class.map_or(PerBank::default(), |class| self.weights[usize::from(class.0)])
    }
}
