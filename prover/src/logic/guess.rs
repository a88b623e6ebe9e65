//! Finds and shrinks models by evaluation alone.

use super::eval::{Model, Program};
use super::term::{Term, Terms, mask};

impl Terms {
    /// Looks for a model among edge values and random ones.
    pub fn guess(&self, formula: Term, tries: usize, seed: u64) -> Option<Model> {
        let (variables, mut program) = (self.variables(formula), Program::new(self, formula));
        let mut random = fastrand::Rng::with_seed(seed);
        let mut models = std::iter::repeat_with(|| {
            variables.iter().map(|&variable| (variable, interesting(&mut random, self.width(variable)))).collect()
        });
        models.by_ref().take(tries).find(|model| program.run(self, model) == 1)
    }

    /// Flips some of a model's bits at random, as far as that leaves the formula true.
    pub fn scatter(&self, formula: Term, model: &mut Model, random: &mut fastrand::Rng) {
        const MAX_VARIABLES: usize = 48;
        let mut program = Program::new(self, formula);
        for variable in self.variables(formula).into_iter().take(MAX_VARIABLES) {
            let (own, noise) = (model.get(&variable).copied().unwrap_or(0), random.u128(..));
            for flipped in [noise, noise << 16, noise & 0xf0, 0] {
                model.insert(variable, (own ^ flipped) & mask(self.width(variable)));
                if program.run(self, model) == 1 {
                    break;
                }
            }
        }
    }

    /// Clears as many of a model's bits as leaves the formula true.
    pub fn shrink(&self, formula: Term, model: &mut Model) {
        let mut program = Program::new(self, formula);
        // Inputs that must agree in a bit, like two nearby addresses, can lose it only together.
        for bit in (0..128).rev() {
            let cleared: Model = model.iter().map(|(&variable, value)| (variable, value & !(1 << bit))).collect();
            if cleared != *model && program.run(self, &cleared) == 1 {
                *model = cleared;
            }
        }
        for variable in self.variables(formula).repeat(2) {
            let mut best = model.get(&variable).copied().unwrap_or(0);
            let mut attempt = |best: &mut u128, value: u128| {
                model.insert(variable, value);
                if value < *best && program.run(self, model) == 1 {
                    *best = value;
                }
                model.insert(variable, *best);
            };
            (0..4).for_each(|small| attempt(&mut best, small));
            for bit in (0..self.width(variable)).rev() {
                let cleared = best & !(1 << bit);
                attempt(&mut best, cleared);
            }
        }
    }
}

pub fn interesting(random: &mut fastrand::Rng, width: u32) -> u128 {
    let power = 1u128 << random.u32(..width);
    let value = match random.u8(..8) {
        0 => 0,
        1 => random.u128(..=u128::from(width) + 1),
        2 => power,
        3 => power - 1,
        4 => power.wrapping_neg(),
        5 => (1u128 << (width - 1)).wrapping_sub(random.u128(..2)),
        _ => random.u128(..),
    };
    value & mask(width)
}
