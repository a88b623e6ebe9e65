//! Decides whether a formula can hold, by the cheapest means that works.

use std::hash::Hash;
use std::sync::Mutex;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use super::eval::{Model, Program};
use super::propagate::Solved;
use super::smtlib::script;
use super::solver::{Answer, Effort, Session, Solver, SolverError};
use super::term::{FALSE, Op, Term, Terms, mask};

/// How many sets of values are tried before any solver is asked.
const GUESSES: usize = 12;
/// How many variables may be split into cases at once.
const MAX_SPLITS: usize = 2;

/// A solver is quick with shifts of this many bits.
const MAX_EASY_SHIFT: u32 = 32;

pub enum Verdict {
    Impossible,
    Possible(Model),
    Unknown,
}

/// What the threads of a run have in common: the hashes of the queries that were found impossible.
#[derive(Default)]
pub struct Shared(Mutex<FxHashSet<u128>>);

impl Shared {
    fn known(&self) -> std::sync::MutexGuard<'_, FxHashSet<u128>> {
        self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

/// One thread's means of deciding.
pub struct Decider<'a> {
    session: Session<'a>,
    shared: &'a Shared,
}

type Decided = Result<Verdict, SolverError>;

impl<'a> Decider<'a> {
    pub fn new(solver: &'a Solver, shared: &'a Shared) -> Decider<'a> {
        Decider { session: Session::new(solver), shared }
    }

    pub fn decide(&mut self, terms: &mut Terms, formula: Term) -> Decided {
        self.decide_within(terms, formula, MAX_SPLITS)
    }

    /// Whether `formula` can hold for all values of `bound` at once.
    pub fn decide_for_all(&mut self, terms: &mut Terms, formula: Term, bound: &[Term]) -> Decided {
        let formula = terms.lower(formula);
        let has_floats = terms.reachable(&[formula]).iter().any(|&term| matches!(terms.node(term).op, Op::Float(..)));
        if has_floats { Ok(Verdict::Unknown) } else { self.ask(terms, formula, bound, Effort::Full) }
    }

    /// Every value that `term` can have where `formula` holds, unless there are more than `limit`.
    pub fn values(
        &mut self,
        terms: &mut Terms,
        mut formula: Term,
        term: Term,
        limit: usize,
    ) -> Result<Option<Vec<u128>>, SolverError> {
        let mut values = Vec::new();
        while values.len() <= limit {
            let value = match self.decide(terms, formula)? {
                Verdict::Possible(model) => terms.eval(term, &model),
                Verdict::Impossible => {
                    values.sort_unstable();
                    return Ok(Some(values));
                }
                Verdict::Unknown => break,
            };
            let is_found = terms.is(term, value);
            formula = terms.and_not(formula, is_found);
            values.push(value);
        }
        Ok(None)
    }

    fn decide_within(&mut self, terms: &mut Terms, formula: Term, splits: usize) -> Decided {
        if formula == FALSE {
            return Ok(Verdict::Impossible);
        }
        let mut solved = Solved::default();
        let formula = terms.propagate(formula, &mut solved);
        if formula == FALSE {
            return Ok(Verdict::Impossible);
        }
        let mut hasher = Xxh3Default::new();
        Program::new(terms, formula).outline().hash(&mut hasher);
        let key = hasher.digest128();
        if self.shared.known().contains(&key) {
            return Ok(Verdict::Impossible);
        }
        let formula = terms.merge_polynomials(formula);
        let formula = terms.propagate(formula, &mut solved);
        let mut verdict = self.search(terms, formula, splits)?;
        match &mut verdict {
            Verdict::Possible(model) => solved.complete(terms, model),
            Verdict::Impossible => drop(self.shared.known().insert(key)),
            Verdict::Unknown => {}
        }
        Ok(verdict)
    }

    fn search(&mut self, terms: &mut Terms, formula: Term, splits: usize) -> Decided {
        if formula == FALSE {
            return Ok(Verdict::Impossible);
        }
        if let Some(model) = terms.guess(formula, GUESSES, 0) {
            return Ok(Verdict::Possible(model));
        }
        // With its amounts fixed, a wide shift is only a slice, and most cases then need no solver.
        let splits_first = splits > 0 && terms.has_wide_shift(formula);
        if splits_first && let Some(verdict) = self.split(terms, formula, splits - 1)? {
            return Ok(verdict);
        }
        let abstracted = terms.abstracted(formula);
        let mut first_attempt =
            |this: &mut Self, effort| match this.ask(terms, abstracted.unwrap_or(formula), &[], effort)? {
                Verdict::Possible(model) if abstracted.is_some() && terms.eval(formula, &model) == 0 => Ok(None),
                verdict => Ok::<_, SolverError>(Some(verdict)),
            };
        let is_worth_more_effort = match first_attempt(self, Effort::Brief)? {
            Some(Verdict::Unknown) => abstracted.is_some(),
            Some(verdict) => return Ok(verdict),
            None => false,
        };
        if let Some(model) = terms.guess(formula, 50 * GUESSES, 1) {
            return Ok(Verdict::Possible(model));
        }
        if splits > 0
            && !splits_first
            && let Some(verdict) = self.split(terms, formula, splits - 1)?
        {
            return Ok(verdict);
        }
        if let Some(abstracted) = abstracted.filter(|_| is_worth_more_effort)
            && let Verdict::Impossible = self.ask(terms, abstracted, &[], Effort::Full)?
        {
            return Ok(Verdict::Impossible);
        }
        self.ask(terms, formula, &[], Effort::Full)
    }

    /// Goes through the values of a variable that has few, such as a shift amount or a power of two.
    fn split(&mut self, terms: &mut Terms, formula: Term, splits: usize) -> Result<Option<Verdict>, SolverError> {
        let conjuncts = terms.conjuncts(formula);
        for variable in terms.amounts(formula) {
            let own: Vec<_> = conjuncts.iter().copied().filter(|&each| terms.variables(each) == [variable]).collect();
            if own.is_empty() {
                continue;
            }
            let condition = terms.all(own);
            let (mut values, mut program) = (landmarks(terms.width(variable)), Program::new(terms, condition));
            values.retain(|&value| program.run(terms, &Model::from_iter([(variable, value)])) == 1);
            let runs = values.chunk_by(|a, b| a + 1 == *b).map(|run| {
                let [first, last] = [run[0], run[run.len() - 1]].map(|bound| terms.like(variable, bound));
                let outside = [terms.ult(variable, first), terms.ult(last, variable)];
                let is_outside = terms.any(outside);
                terms.not(is_outside)
            });
            let listed: Vec<_> = runs.collect();
            let is_listed = terms.any(listed);
            let others = terms.and_not(condition, is_listed);
            if terms.guess(others, GUESSES, 0).is_some()
                || !matches!(self.ask(terms, others, &[], Effort::Brief)?, Verdict::Impossible)
            {
                continue;
            }
            for value in values {
                let constant = terms.like(variable, value);
                let case = terms.substitute(formula, &[(variable, constant)]);
                match self.decide_within(terms, case, splits)? {
                    Verdict::Impossible => {}
                    Verdict::Possible(mut model) => {
                        model.insert(variable, value);
                        return Ok(Some(Verdict::Possible(model)));
                    }
                    verdict => return Ok(Some(verdict)),
                }
            }
            return Ok(Some(Verdict::Impossible));
        }
        Ok(None)
    }

    fn ask(&mut self, terms: &mut Terms, formula: Term, bound: &[Term], effort: Effort) -> Decided {
        let lowered = terms.lower(formula);
        let script = script(terms, lowered, bound);
        let key = xxh3_128(script.text.as_bytes());
        if lowered == FALSE || self.shared.known().contains(&key) {
            return Ok(Verdict::Impossible);
        }
        Ok(match self.session.check(&script, effort)? {
            Answer::Unsat => {
                self.shared.known().insert(key);
                Verdict::Impossible
            }
            Answer::Sat(model) if !script.is_weaker || terms.eval(formula, &model) == 1 => Verdict::Possible(model),
            _ => Verdict::Unknown,
        })
    }
}

/// Small numbers, and those next to a power of two or to its negation.
fn landmarks(width: u32) -> Vec<u128> {
    let powers = (0..width).flat_map(|bit| [-1, 0, 1].map(|near: i128| (1u128 << bit).wrapping_add_signed(near)));
    let mut values: Vec<_> = powers.flat_map(|value| [value, value.wrapping_neg()]).chain(0..=256).collect();
    values.iter_mut().for_each(|value| *value &= mask(width));
    values.sort_unstable();
    values.dedup();
    values
}

impl Terms {
    fn has_wide_shift(&self, formula: Term) -> bool {
        let is_wide_shift =
            |term| matches!(self.view(term).0, Op::Shl | Op::LShr | Op::AShr) && self.width(term) > MAX_EASY_SHIFT;
        self.reachable(&[formula]).into_iter().any(is_wide_shift)
    }

    /// The variables that shift amounts, factors and divisors are computed from.
    fn amounts(&self, formula: Term) -> Vec<Term> {
        let amounts = self.reachable(&[formula]).into_iter().flat_map(|term| match self.view(term) {
            (Op::Shl | Op::LShr | Op::AShr | Op::UDiv | Op::URem | Op::SDiv | Op::SRem, _, b) => vec![b],
            (Op::Mul, a, b) => vec![a, b],
            _ => Vec::new(),
        });
        let mut variables = self.reachable(&amounts.collect::<Vec<_>>());
        variables.retain(|&term| self.is_var(term) && self.width(term) > 1);
        variables
    }

    /// Looks for a model among edge values and random ones.
    pub fn guess(&self, formula: Term, tries: usize, seed: u64) -> Option<Model> {
        let (variables, mut program) = (self.variables(formula), Program::new(self, formula));
        let mut random = fastrand::Rng::with_seed(seed);
        let mut models = std::iter::repeat_with(|| {
            variables.iter().map(|&variable| (variable, interesting(&mut random, self.width(variable)))).collect()
        });
        models.by_ref().take(tries).find(|model| program.run(self, model) == 1)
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
