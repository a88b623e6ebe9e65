//! Goes through the values of a variable that has few, such as a shift amount or a mask. With it fixed, a shift is only
//! a slice, and most cases then need no solver.

use std::rc::Rc;

use super::{Decider, Verdict};
use crate::logic::eval::{Model, Program};
use crate::logic::propagate::Solved;
use crate::logic::solver::{Effort, SolverError};
use crate::logic::term::{FALSE, Op, Term, Terms, mask};

/// The values up to this are tried, and those that are a run of ones, its complement, or one more than it.
const SMALL: u128 = 256;
const MAX_CASES: usize = 2200;
/// How many variables may be split at once.
const MAX_DEPTH: usize = 3;
/// How many cases may be tried for one formula, in the hope that all simplify away.
const MAX_EASY_CASES: usize = 40_000;

/// A variable, and all the values that it can have.
pub type Cases = (Term, Rc<[u128]>);

impl Decider<'_> {
    /// Whether every case of a propagated formula simplifies to false.
    pub(super) fn falls_apart(&mut self, terms: &mut Terms, formula: Term) -> Result<bool, SolverError> {
        self.falls_apart_within(terms, formula, MAX_DEPTH, &mut { MAX_EASY_CASES })
    }

    fn falls_apart_within(
        &mut self,
        terms: &mut Terms,
        formula: Term,
        depth: usize,
        budget: &mut usize,
    ) -> Result<bool, SolverError> {
        let Some((variable, values)) = self.cases(terms, formula)? else { return Ok(false) };
        // The middle is more typical than the ends, so a hopeless attempt stops sooner.
        let (low, high) = values.split_at(values.len() / 2);
        for &value in high.iter().chain(low) {
            *budget = budget.saturating_sub(1);
            let case = terms.fixed(formula, variable, value);
            let case = terms.propagate(case, &mut Solved::default());
            if case != FALSE
                && (*budget == 0 || depth == 1 || !self.falls_apart_within(terms, case, depth - 1, budget)?)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The amount, factor or divisor that has the fewest values.
    pub(super) fn cases(&mut self, terms: &mut Terms, formula: Term) -> Result<Option<Cases>, SolverError> {
        let (amounts, mut best) = (terms.amounts(formula), None::<Cases>);
        if amounts.is_empty() {
            return Ok(None);
        }
        let conjuncts: Vec<_> =
            terms.conjuncts(formula).into_iter().map(|each| (each, terms.variables(each))).collect();
        for variable in amounts {
            if let Some(count) = terms.count_of_values(variable)
                && !terms.is_var(variable)
            {
                best = best.or(Some((variable, (0..count).collect())));
                continue;
            }
            let condition = terms.all(conjuncts.iter().filter(|each| each.1 == [variable]).map(|each| each.0));
            let key = (Program::new(terms, condition).fingerprint(), terms.width(variable));
            if !self.listed.contains_key(&key) {
                let values = self.list(terms, variable, condition)?;
                self.listed.insert(key, values);
            }
            let found = self.listed[&key].clone().map(|values| (variable, values));
            best = best.into_iter().chain(found).min_by_key(|cases| cases.1.len());
        }
        Ok(best)
    }

    /// All the values that pass a condition on one variable, if they are few and of the usual sorts.
    fn list(&mut self, terms: &mut Terms, variable: Term, condition: Term) -> Result<Option<Rc<[u128]>>, SolverError> {
        let width = terms.width(variable);
        let limit = terms.like(variable, SMALL.min(mask(width)));
        let is_large = terms.ult(limit, variable);
        let mut others = terms.and(condition, is_large);
        let mut values: Vec<_> = (0..=SMALL.min(mask(width))).collect();
        if !self.is_impossible(terms, others)? {
            for bits in [variable, terms.not(variable), terms.offset(variable, u128::MAX)] {
                let below = terms.offset(bits, u128::MAX);
                let filled = terms.or(bits, below);
                let carried = terms.offset(filled, 1);
                let further = terms.and(carried, bits);
                let is_run = terms.is(further, 0);
                others = terms.and_not(others, is_run);
            }
            if !self.is_impossible(terms, others)? {
                return Ok(None);
            }
            let runs = (0..=width).flat_map(|top| (0..=top).map(move |low| mask(top) ^ mask(low)));
            values.extend(runs.flat_map(|run| [run, run ^ mask(width), run.wrapping_add(1) & mask(width)]));
            values.sort_unstable();
            values.dedup();
        }
        let mut program = Program::new(terms, condition);
        values.retain(|&value| program.run(terms, &Model::from_iter([(variable, value)])) == 1);
        Ok((values.len() <= MAX_CASES).then(|| values.into()))
    }

    fn is_impossible(&mut self, terms: &mut Terms, formula: Term) -> Result<bool, SolverError> {
        let formula = terms.propagate(formula, &mut Solved::default());
        Ok(terms.guess(formula, 32, 0).is_none()
            && matches!(self.ask(terms, formula, &[], Effort::Full)?, Verdict::Impossible))
    }
}

impl Terms {
    /// A formula where `term` has one value.
    pub(super) fn fixed(&mut self, formula: Term, term: Term, value: u128) -> Term {
        let constant = self.like(term, value);
        let (case, is_this) = (self.substitute(formula, &[(term, constant)]), self.eq(term, constant));
        self.and(case, is_this)
    }

    /// The variables that shift amounts, factors and divisors are computed from, and the remainders in shift amounts.
    fn amounts(&self, formula: Term) -> Vec<Term> {
        let (mut amounts, mut others) = (Vec::new(), Vec::new());
        for term in self.reachable(&[formula]) {
            match self.view(term) {
                (Op::Shl | Op::LShr | Op::AShr, _, b) => amounts.push(b),
                (Op::UDiv | Op::URem | Op::SDiv | Op::SRem, _, b) => others.push(b),
                (Op::Mul, a, b) => others.extend([a, b]),
                _ => {}
            }
        }
        let remainders = self.reachable(&amounts).into_iter().filter(|&term| self.count_of_values(term).is_some());
        let variables = self.reachable(&[amounts, others].concat()).into_iter().filter(|&term| self.is_var(term));
        variables.chain(remainders).filter(|&term| self.width(term) > 1).collect()
    }

    /// How many values a variable has when it is taken modulo a small number.
    fn count_of_values(&self, term: Term) -> Option<u128> {
        let count = match self.view(term) {
            (Op::Extract(0), whole, _) if self.is_var(whole) => mask(self.width(term)).checked_add(1),
            (Op::URem, _, by) => self.value(by),
            _ => None,
        };
        count.filter(|count| (1..=SMALL / 2).contains(count))
    }
}
