//! Uses each part of a conjunction to simplify the others.

use rustc_hash::FxHashMap;

use super::eval::Model;
use super::term::{FALSE, Op, TRUE, Term, Terms};

const MAX_ROUNDS: usize = 32;

/// The variables that propagation removed, each with what it equals.
#[derive(Default)]
pub struct Solved(Vec<(Term, Term)>);

impl Solved {
    /// Gives the variables that propagation made the values that they have in a model of the original formula.
    #[cfg(test)]
    pub fn carry_over(&self, terms: &Terms, model: &mut Model) {
        for &(variable, definition) in &self.0 {
            let (value, mut pending) = (terms.eval(variable, model), vec![(definition, 0)]);
            while let Some((part, low)) = pending.pop() {
                match terms.view(part) {
                    (Op::Concat, high, rest) => pending.extend([(high, low + terms.width(rest)), (rest, low)]),
                    (Op::SExt, inner, _) => pending.push((inner, low)),
                    (Op::Var(_), ..) => _ = model.entry(part).or_insert(value >> low),
                    _ => {}
                }
            }
        }
    }
    /// Turns a model of the simplified formula into one of the original.
    pub fn complete(&self, terms: &Terms, model: &mut Model) {
        for &(variable, value) in self.0.iter().rev() {
            model.insert(variable, terms.eval(value, model));
        }
    }
}

impl Terms {
    pub(super) fn conjuncts(&mut self, formula: Term) -> Vec<Term> {
        let (mut pending, mut found) = (vec![formula], Vec::new());
        while let Some(term) = pending.pop() {
            match self.view(term) {
                (Op::And, a, b) => pending.extend([a, b]),
                (Op::Not, inner, _) if let (Op::Or, a, b) = self.view(inner) => {
                    pending.extend([self.not(a), self.not(b)])
                }
                _ if term == TRUE || found.contains(&term) => {}
                _ => found.push(term),
            }
        }
        found
    }

    /// A conjunction as parts that share no variable, the largest first.
    pub(super) fn independent_parts(&mut self, formula: Term) -> Vec<Term> {
        let mut parts: Vec<(Vec<Term>, Vec<Term>)> = Vec::new();
        for conjunct in self.conjuncts(formula) {
            let own = self.variables(conjunct);
            let linked = parts.extract_if(.., |part| part.1.iter().any(|variable| own.contains(variable)));
            let (conjuncts, variables): (Vec<_>, Vec<_>) = linked.unzip();
            parts.push(([conjuncts.concat(), vec![conjunct]].concat(), [variables.concat(), own].concat()));
        }
        let mut parts: Vec<_> = parts
            .into_iter()
            .map(|(mut conjuncts, _)| {
                conjuncts.sort_by_key(|&conjunct| self.order(conjunct));
                self.all(conjuncts)
            })
            .collect();
        parts.sort_by_cached_key(|&part| std::cmp::Reverse(self.reachable(&[part]).len()));
        parts
    }

    /// A formula that can hold exactly when `formula` can.
    pub(super) fn propagate(&mut self, mut formula: Term, solved: &mut Solved) -> Term {
        for _ in 0..MAX_ROUNDS {
            if self.value(formula).is_some() {
                break;
            }
            let conjuncts = self.conjuncts(formula);
            let equations: Vec<_> = conjuncts.iter().map(|&conjunct| self.as_equation(conjunct)).collect();
            let mut definitions: Vec<_> =
                equations.iter().copied().filter(|&(a, b)| self.is_var(a) && self.value(b).is_some()).collect();
            definitions.sort_unstable();
            definitions.dedup_by_key(|definition| definition.0);
            if definitions.is_empty() {
                let mut both_ways = equations.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
                definitions.extend(both_ways.find(|&(a, b)| self.is_var(a) && !self.reachable(&[b]).contains(&a)));
            }
            if definitions.is_empty() {
                let mut both_ways = equations.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
                definitions.extend(
                    both_ways.find_map(|(a, b)| self.with_known_slice(a, b).or_else(|| self.as_extension(a, b))),
                );
            }
            if !definitions.is_empty() {
                formula = self.substitute(formula, &definitions);
                solved.0.extend(definitions);
                continue;
            }
            let simplified = self.replace_known(formula, &equations);
            if simplified == conjuncts {
                break;
            }
            formula = self.all(simplified);
        }
        formula
    }

    /// If `slice` is part of a variable and `value` constant: the variable, and what it is with new ones for the rest.
    fn with_known_slice(&mut self, slice: Term, value: Term) -> Option<(Term, Term)> {
        let (Op::Extract(low), whole, _) = self.view(slice) else { return None };
        self.value(value).filter(|_| self.is_var(whole))?;
        let above = self.width(whole) - low - self.width(slice);
        let parts = [(low > 0).then(|| self.fresh(low)), Some(value), (above > 0).then(|| self.fresh(above))];
        Some((whole, self.join(&parts.into_iter().flatten().collect::<Vec<_>>())))
    }

    /// Likewise, if `extended` is the sign extension of the variable's own low bits.
    fn as_extension(&mut self, variable: Term, extended: Term) -> Option<(Term, Term)> {
        let (Op::SExt, low, _) = self.view(extended) else { return None };
        let is_own = self.is_var(variable) && self.zext(variable, self.width(low)) == low;
        let narrow = is_own.then(|| self.fresh(self.width(low)))?;
        Some((variable, self.sext(narrow, self.width(variable))))
    }

    fn as_equation(&self, conjunct: Term) -> (Term, Term) {
        match self.view(conjunct) {
            (Op::Eq, a, b) => (a, b),
            (Op::Not, a, _) => (a, FALSE),
            _ => (conjunct, TRUE),
        }
    }

    /// Replaces terms of known value everywhere but in the equations that say so.
    fn replace_known(&mut self, formula: Term, equations: &[(Term, Term)]) -> Vec<Term> {
        let mut known = FxHashMap::default();
        for &(a, b) in equations {
            if self.value(b).is_some() {
                known.insert(a, b)
            } else {
                known.insert(self.eq(a, b), TRUE)
            };
        }
        let new = self.rewrite(formula, |_, old, new| known.get(&old).copied().unwrap_or(new));
        let restate = |&(a, b): &(Term, Term)| {
            let a = if self.value(b).is_some() { self.rebuild(a, &new) } else { new[&a] };
            self.eq(a, new.get(&b).copied().unwrap_or(b))
        };
        equations.iter().map(restate).collect()
    }
}
