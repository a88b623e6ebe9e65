//! Decides whether a formula can hold, by the cheapest means that works.

mod direct;
mod split;

use std::rc::Rc;
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use self::split::Cases;
use super::eval::{Model, Program};
use super::propagate::Solved;
use super::smtlib::script;
use super::solver::{Answer, Effort, Session, Solver, SolverError};
use super::term::{FALSE, Op, Term, Terms};

/// How many sets of values are tried before any solver is asked.
const GUESSES: usize = 12;
/// How many nodes are evaluated for the first formula where there is no solver.
const EXPLORED_NODES: usize = 30_000;
/// How many variables may be split into cases at once.
const MAX_SPLITS: usize = 2;

/// So few cases are easier apart than together.
const FEW_CASES: usize = 4;
/// The most bits in the variables of a small formula.
const FEW_BITS: u32 = 40;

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
    session: Option<Session<'a>>,
    shared: &'a Shared,
    /// Without a solver, the formulas for which no model has turned up.
    in_vain: FxHashSet<u128>,
    /// For each formula that was found possible, the values of its variables.
    models: FxHashMap<u128, Vec<u128>>,
    /// The values that pass each condition on a variable of some width, where they are few.
    listed: FxHashMap<(u128, u32), Option<Rc<[u128]>>>,
}

type Decided = Result<Verdict, SolverError>;

impl<'a> Decider<'a> {
    pub fn new(solver: &'a Solver, shared: &'a Shared) -> Decider<'a> {
        Decider { session: Some(Session::new(solver)), ..Decider::without_solver(shared) }
    }

    /// One that only simplifies and tries values, so that it is quick and often cannot tell.
    pub fn without_solver(shared: &'a Shared) -> Decider<'a> {
        let (in_vain, models, listed) = Default::default();
        Decider { session: None, shared, in_vain, models, listed }
    }

    pub fn has_solver(&self) -> bool {
        self.session.is_some()
    }

    /// A model, if one is quick to find.
    pub fn find_briefly(&mut self, terms: &mut Terms, formula: Term) -> Result<Option<Model>, SolverError> {
        let mut solved = Solved::default();
        let formula = terms.propagate(formula, &mut solved);
        let Verdict::Possible(mut model) = self.ask(terms, formula, &[], Effort::Brief)? else { return Ok(None) };
        solved.complete(terms, &mut model);
        Ok(Some(model))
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

    /// Every value that `term` can have where `formula` holds, unless there are more than `limit`. Without a solver, some
    /// may be missing.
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
                Verdict::Unknown if !self.has_solver() => return Ok(Some(values)),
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
        // Many rules have a part in common, such as the comparison that a branch and a choice both start with.
        let parts = terms.independent_parts(formula);
        let keys: Vec<_> = parts.iter().map(|&part| Program::new(terms, part).fingerprint()).collect();
        if keys.iter().any(|key| self.shared.known().contains(key)) {
            return Ok(Verdict::Impossible);
        }
        let mut whole = Some(Model::default());
        for (part, key) in parts.into_iter().zip(keys) {
            match self.decide_part(terms, part, key, splits)? {
                Verdict::Possible(model) => whole.iter_mut().for_each(|whole| whole.extend(&model)),
                Verdict::Unknown => whole = None,
                Verdict::Impossible => {
                    self.shared.known().insert(key);
                    return Ok(Verdict::Impossible);
                }
            }
        }
        whole.iter_mut().for_each(|model| solved.complete(terms, model));
        Ok(whole.map_or(Verdict::Unknown, Verdict::Possible))
    }

    fn decide_part(&mut self, terms: &mut Terms, part: Term, key: u128, splits: usize) -> Decided {
        let (variables, mut solved) = (terms.variables(part), Solved::default());
        if let Some(values) = self.models.get(&key) {
            return Ok(Verdict::Possible(variables.into_iter().zip(values.iter().copied()).collect()));
        }
        let merged = if self.has_solver() { terms.merge_polynomials(part) } else { part };
        let merged = terms.propagate(merged, &mut solved);
        let mut verdict = self.search(terms, merged, splits)?;
        if let Verdict::Possible(model) = &mut verdict {
            solved.complete(terms, model);
            self.models
                .insert(key, variables.iter().map(|variable| model.get(variable).copied().unwrap_or(0)).collect());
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
        if !self.has_solver() {
            return Ok(self.explore(terms, formula).map_or(Verdict::Unknown, Verdict::Possible));
        }
        if self.falls_apart(terms, formula)? {
            return Ok(Verdict::Impossible);
        }
        if let Some(weaker) = terms.without_comparisons(formula)
            && let Verdict::Impossible = self.decide_within(terms, weaker, splits)?
        {
            return Ok(Verdict::Impossible);
        }
        let abstracted = terms.abstracted(formula);
        let cases = if splits > 0 { self.cases(terms, formula)? } else { None };
        if let Some(cases) = cases.clone().filter(|cases| cases.1.len() <= FEW_CASES) {
            return self.decide_each(terms, formula, cases, splits - 1);
        }
        let effort = if cases.is_some() { Effort::Brief } else { Effort::Full };
        let is_exact = match self.ask(terms, abstracted.unwrap_or(formula), &[], effort)? {
            Verdict::Possible(model) if abstracted.is_some() && terms.eval(formula, &model) == 0 => false,
            Verdict::Unknown => abstracted.is_none(),
            verdict => return Ok(verdict),
        };
        if let Some(model) = terms.guess(formula, 50 * GUESSES, 1) {
            return Ok(Verdict::Possible(model));
        }
        if cases.is_some()
            && is_small(terms, formula)
            && let verdict @ (Verdict::Impossible | Verdict::Possible(_)) =
                self.ask(terms, formula, &[], Effort::Moderate)?
        {
            return Ok(verdict);
        }
        match cases {
            Some(cases) => self.decide_each(terms, formula, cases, splits - 1),
            None if is_exact => Ok(Verdict::Unknown),
            None => self.ask(terms, formula, &[], Effort::Full),
        }
    }

    /// A rule that is right at one type is mostly right at the next, so each search in vain shortens those after it.
    fn explore(&mut self, terms: &mut Terms, formula: Term) -> Option<Model> {
        let key = Program::new(terms, formula).fingerprint();
        if self.in_vain.contains(&key) {
            return None;
        }
        let model = terms.explore(formula, EXPLORED_NODES / (1 + self.in_vain.len()));
        self.in_vain.extend(model.is_none().then_some(key));
        model
    }

    fn decide_each(&mut self, terms: &mut Terms, formula: Term, (variable, values): Cases, splits: usize) -> Decided {
        for &value in &*values {
            let case = terms.fixed(formula, variable, value);
            match self.decide_within(terms, case, splits)? {
                Verdict::Impossible => {}
                verdict => return Ok(verdict),
            }
        }
        Ok(Verdict::Impossible)
    }

    pub(super) fn ask(&mut self, terms: &mut Terms, formula: Term, bound: &[Term], effort: Effort) -> Decided {
        let Some(session) = &mut self.session else { return Ok(Verdict::Unknown) };
        let lowered = terms.lower(formula);
        let script = script(terms, lowered, bound);
        let key = xxh3_128(script.text.as_bytes());
        if lowered == FALSE || self.shared.known().contains(&key) {
            return Ok(Verdict::Impossible);
        }
        Ok(match session.check(&script, effort)? {
            Answer::Unsat => {
                self.shared.known().insert(key);
                Verdict::Impossible
            }
            Answer::Sat(model) if !script.is_weaker || terms.eval(formula, &model) == 1 => Verdict::Possible(model),
            _ => Verdict::Unknown,
        })
    }
}

/// Whether a formula is likely to be easier whole than in cases. Even a short division is not.
fn is_small(terms: &Terms, formula: Term) -> bool {
    let divides = |&term: &Term| matches!(terms.node(term).op, Op::UDiv | Op::URem | Op::SDiv | Op::SRem);
    terms.variables(formula).into_iter().map(|variable| terms.width(variable)).sum::<u32>() <= FEW_BITS
        && !terms.reachable(&[formula]).iter().any(divides)
}
