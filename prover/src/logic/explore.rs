//! Looks for models by changing a few values at a time, keeping each change that breaks no more of a formula's parts.
//!
//! That meets conditions which chance alone seldom does, such as a narrow range or a relation between two values.

use tinsel_tables::Function;

use super::eval::{Model, Program};
use super::guess::interesting;
use super::term::{Op, TRUE, Term, Terms, mask};

/// A walk starts afresh after this many steps.
const WALK: usize = 48;
/// A test gives up after this many steps for each input that it is to try.
const STEPS_FOR_EACH_TRIAL: usize = 16;

struct Walk<'a> {
    terms: &'a Terms,
    program: Program,
    random: fastrand::Rng,
    variables: Vec<Term>,
    /// How many of them are single bits.
    bits: usize,
    /// The widths of the floats that are computed on.
    floats: Vec<u32>,
    constants: Vec<u128>,
    /// Where the program keeps the value of each part that must hold, and of the goal.
    parts: Vec<usize>,
    goal: usize,
    model: Model,
    /// How many parts the model breaks, and what the program's nodes are under it.
    broken: usize,
    values: Vec<u128>,
}

impl Terms {
    /// A model, if one turns up before about `budget` nodes have been evaluated.
    pub fn explore(&mut self, formula: Term, budget: usize) -> Option<Model> {
        let mut walk = Walk::new(self, formula, TRUE);
        let steps = (budget / walk.program.values().len()).min(16 * WALK);
        for step in 0..steps {
            if if step % WALK == 0 { walk.restart(None) } else { walk.step() } {
                return Some(walk.model);
            }
        }
        None
    }

    /// Tries `goal` on `trials` models of `assumed`, which are reached from `starts`. Those must be models too.
    pub fn test(&mut self, assumed: Term, goal: Term, starts: &[Model], trials: usize) -> Option<Model> {
        let (mut walk, mut tried) = (Walk::new(self, assumed, goal), 0);
        for step in 0..STEPS_FOR_EACH_TRIAL * trials {
            // Every other walk sets out from anywhere, so that the tests do not all lie near the starts.
            let start = (step / WALK).is_multiple_of(2).then(|| &starts[step / WALK / 2 % starts.len()]);
            if if step % WALK == 0 { walk.restart(start) } else { walk.step() } {
                if walk.values[walk.goal] == 1 {
                    return Some(walk.model);
                }
                tried += 1;
            }
            if tried >= trials && step >= 2 * WALK * starts.len() {
                break;
            }
        }
        None
    }
}

impl<'a> Walk<'a> {
    fn new(terms: &'a mut Terms, formula: Term, goal: Term) -> Walk<'a> {
        let mut roots = terms.conjuncts(formula);
        roots.push(goal);
        let nodes = terms.reachable(&roots);
        let position = |root: &Term| nodes.iter().position(|node| node == root).expect("a root reaches itself");
        let float_width = |&node: &Term| match terms.view(node) {
            (Op::Float(Function::SToF | Function::UToF, _), ..) => None,
            (Op::Float(..), operand, _) => Some(terms.width(operand)),
            _ => None,
        };
        Walk {
            program: Program::of_all(terms, &roots),
            random: fastrand::Rng::with_seed(0),
            variables: nodes.iter().copied().filter(|&node| terms.is_var(node)).collect(),
            bits: nodes.iter().filter(|&&node| terms.is_var(node) && terms.width(node) == 1).count(),
            floats: nodes.iter().filter_map(float_width).collect(),
            constants: nodes.iter().filter_map(|&node| terms.value(node)).chain([0]).collect(),
            parts: roots[..roots.len() - 1].iter().map(position).collect(),
            goal: position(&goal),
            model: Model::default(),
            broken: usize::MAX,
            values: Vec::new(),
            terms,
        }
    }

    /// Whether all parts hold at the new start.
    fn restart(&mut self, start: Option<&Model>) -> bool {
        self.model = start.cloned().unwrap_or_default();
        for index in 0..self.variables.len() {
            let variable = self.variables[index];
            // A start leaves out the variables that are zero in it.
            let value = if start.is_some() { 0 } else { self.any_value(self.terms.width(variable)) };
            self.model.entry(variable).or_insert(value);
        }
        self.broken = usize::MAX;
        self.is_kept() && self.broken == 0
    }

    /// Whether it leads to a new model in which all parts hold.
    fn step(&mut self) -> bool {
        if self.variables.is_empty() {
            return false;
        }
        let count = 1 + self.random.usize(..2) * self.random.usize(..self.variables.len().min(4));
        let mut before = Vec::with_capacity(count);
        for _ in 0..count {
            let variable = self.variables[self.random.usize(..self.variables.len())];
            let value = self.changed(self.model[&variable], self.terms.width(variable));
            before.extend(self.model.insert(variable, value).filter(|&old| old != value).map(|old| (variable, old)));
        }
        if !before.is_empty() && self.is_kept() {
            return self.broken == 0;
        }
        self.model.extend(before.into_iter().rev());
        false
    }

    fn is_kept(&mut self) -> bool {
        self.program.run(self.terms, &self.model);
        let values = self.program.values();
        let broken = self.parts.iter().filter(|&&part| values[part] == 0).count();
        let is_kept = broken <= self.broken;
        if is_kept {
            self.broken = broken;
            values.clone_into(&mut self.values);
        }
        is_kept
    }

    fn any_value(&mut self, width: u32) -> u128 {
        let value = match self.random.u8(..4) {
            // Most single bits say that an input is poison, which excuses everything.
            _ if width == 1 => u128::from(self.random.usize(..2 + 2 * self.bits) == 0),
            1 | 3
                if let Some(lane) =
                    self.random.choice(&self.floats).copied().filter(|&lane| width.is_multiple_of(lane)) =>
            {
                (0..width).step_by(lane as usize).fold(0, |lanes, low| lanes | self.any_float(lane) << low)
            }
            2 if self.random.bool() => [1, 2, u128::MAX, 1 << (width - 1), mask(width - 1)][self.random.usize(..5)],
            0 => self.constants[self.random.usize(..self.constants.len())].wrapping_add(self.nudge()),
            _ => interesting(&mut self.random, width),
        };
        value & mask(width)
    }

    /// One with few digits or with all, near 1, near the limits of integers, or at either end of the range.
    fn any_float(&mut self, width: u32) -> u128 {
        let digits = Terms::fraction_bits(width);
        let (top, fraction) = (mask(width - 1 - digits), interesting(&mut self.random, digits));
        let any = self.random.u128(..=mask(digits));
        let fraction = [fraction, fraction.reverse_bits() >> (128 - digits), any][self.random.usize(..3)];
        let near = [7, 15, 23, 31, 52, 63].get(self.random.usize(..16)).unwrap_or(&0) + self.random.u128(..4);
        let exponent = match self.random.u8(..8) {
            0 => 0,
            1 => top - self.random.u128(..2),
            2 => self.random.u128(..top),
            _ => (top / 2 - 2 + near).min(top),
        };
        (u128::from(self.random.bool()) << (width - 1)) | exponent << digits | fraction
    }

    fn nudge(&mut self) -> u128 {
        [0, 0, 1, u128::MAX][self.random.usize(..4)]
    }

    /// Another value, which is often related to what some node has now.
    fn changed(&mut self, old: u128, width: u32) -> u128 {
        let node = self.values[self.random.usize(..self.values.len())];
        let variable = self.model[&self.variables[self.random.usize(..self.variables.len())]];
        let other = if self.random.bool() { node } else { variable };
        let bit = 1 << self.random.u32(..width);
        let value = match self.random.u8(..16) {
            _ if width == 1 && self.broken > 0 => !old,
            _ if width == 1 || !self.floats.is_empty() && self.random.bool() => self.any_value(width),
            0 | 1 => old ^ bit,
            2 => old.wrapping_add(self.random.u128(..17)).wrapping_sub(8),
            3 | 4 => other.wrapping_add(self.nudge()),
            5 => other ^ bit,
            6 => (!other).wrapping_add(self.nudge()),
            7 => [old & other, old & !other, old | other, old | !other][self.random.usize(..4)],
            8 => [old & (bit - 1), old & (bit - 1) | bit, old | !(bit - 1)][self.random.usize(..3)],
            // A wrong quotient shows beside a large multiple of the divisor.
            9 => {
                let large = [mask(width), mask(width - 1), old][self.random.usize(..3)];
                (large - large % (other & mask(width)).max(1)).wrapping_add(self.nudge())
            }
            _ => self.any_value(width),
        };
        value & mask(width)
    }
}
