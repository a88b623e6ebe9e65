//! Decides without a solver whether two terms are equal, where they differ only near their roots.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cone::{Cone, Finding, Reach};
use super::diagram::Diagrams;
use super::eval::Model;
use super::propagate::Solved;
use super::term::{FALSE, Facts, Op, TRUE, Term, Terms, mask};

/// How many shared terms each attempt reaches into.
const REACHES: [Reach; 3] = [Reach::Shared(0), Reach::Shared(6), Reach::Shared(30)];
const MAX_STEPS: usize = 60_000;
/// For claims that are proved soon or not at all.
const FEW_STEPS: usize = 24_000;
const MAX_ASSUMPTIONS: usize = 16;
/// How much of a fact is searched for a term that it shares with a claim.
const FACT_NODES: usize = 48;
const GUESSES: usize = 300;

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Holds,
    /// It does not hold of the cone, though it may of a larger one.
    Fails,
    /// A larger cone would be too large as well.
    TooLarge,
}

/// The first answer that a larger cone would not change.
fn settles(mut answers: impl Iterator<Item = Answer>) -> bool {
    answers.find(|&answer| answer != Answer::Fails) == Some(Answer::Holds)
}

/// The claims that one thread has decided, under any names.
#[derive(Default)]
pub struct Lemmas {
    /// Each with the steps that it took.
    known: FxHashMap<u128, (Answer, usize)>,
    diagrams: Diagrams,
    /// The steps that may still be taken. A known claim costs them again, so that no answer depends on earlier work.
    pub budget: usize,
}

impl Lemmas {
    /// `false` means only that it could not be shown.
    pub fn are_equal(&mut self, terms: &Terms, a: Term, b: Term) -> bool {
        a == b || settles(REACHES.into_iter().map(|reach| self.answer(terms, &[a, b], reach)))
    }

    /// Whether a truth value follows from others, whatever the comparisons in them mean.
    pub fn follows_by_logic(&mut self, terms: &Terms, claim: Term, facts: impl Iterator<Item = Term>) -> bool {
        let roots: Vec<_> = [claim, TRUE].into_iter().chain(facts).collect();
        let cone = Cone::new(terms, &roots, Reach::Logic);
        matches!(cone.decide(terms, &mut self.diagrams, FEW_STEPS), Finding::Holds)
    }

    /// Whether two terms are equal where those of `facts` hold that bear on the two. The first are preferred.
    pub fn are_equal_given(&mut self, terms: &Terms, a: Term, b: Term, facts: impl Iterator<Item = Term>) -> bool {
        let cone = Cone::new(terms, &[a, b], REACHES[1]);
        let near: FxHashSet<Term> = cone.terms().iter().copied().filter(|&term| terms.value(term).is_none()).collect();
        let bears_on_claim = |&fact: &Term| {
            let mut seen = vec![fact];
            for index in 0..FACT_NODES {
                let Some(&term) = seen.get(index) else { break };
                seen.extend(terms.node(term).operands());
            }
            seen.iter().any(|term| near.contains(term))
        };
        let roots: Vec<_> = [a, b].into_iter().chain(facts.filter(bears_on_claim).take(MAX_ASSUMPTIONS)).collect();
        let counts = [3, 6, roots.len()].map(|count| count.min(roots.len()));
        let mut with_facts = |reach| {
            let mut answers = counts.into_iter().map(|count| self.answer(terms, &roots[..count], reach)).enumerate();
            // With more facts it may be too large for their sake alone.
            answers.find(|answer| answer.1 != Answer::Fails).map_or(Answer::Fails, |(index, answer)| {
                if index > 0 && answer == Answer::TooLarge { Answer::Fails } else { answer }
            })
        };
        roots.len() > 2 && settles(REACHES.into_iter().map(&mut with_facts))
    }

    fn answer(&mut self, terms: &Terms, roots: &[Term], reach: Reach) -> Answer {
        if self.budget == 0 {
            return Answer::TooLarge;
        }
        let (cone, diagrams) = (Cone::new(terms, roots, reach), &mut self.diagrams);
        let (answer, steps) = *self.known.entry(cone.fingerprint()).or_insert_with(|| {
            diagrams.steps_taken = 0;
            let answer = match cone.multiplies() {
                _ if cone.fails_on_samples(terms) => Answer::Fails,
                true => as_polynomials(&cone, diagrams),
                false => match cone.decide(terms, diagrams, MAX_STEPS).into() {
                    Answer::TooLarge if cone.has_arithmetic() => as_polynomials(&cone, diagrams),
                    answer => answer,
                },
            };
            (answer, diagrams.steps_taken)
        });
        self.budget =
            self.budget.saturating_sub(if answer == Answer::Holds { 0 } else { steps + 16 * cone.terms().len() });
        answer
    }
}

impl From<Finding> for Answer {
    fn from(finding: Finding) -> Answer {
        match finding {
            Finding::Holds => Answer::Holds,
            Finding::Fails(_) => Answer::Fails,
            Finding::TooLarge => Answer::TooLarge,
        }
    }
}

fn as_polynomials(cone: &Cone, diagrams: &mut Diagrams) -> Answer {
    let (mut terms, roots) = cone.detached();
    let (assumed, equal) = (terms.all(roots[2..].iter().copied()), terms.eq(roots[0], roots[1]));
    let failure = terms.and_not(assumed, equal);
    match terms.merge_polynomials(failure) {
        FALSE => Answer::Holds,
        same if same == failure && !cone.multiplies() => Answer::TooLarge,
        failure => {
            Cone::new(&terms, &[failure, FALSE], Reach::Shared(usize::MAX)).decide(&terms, diagrams, FEW_STEPS).into()
        }
    }
}

impl Terms {
    /// A term that can have just the values that agree with some facts, made of a variable of that width.
    pub fn constrained(&mut self, variable: Term, facts: Facts) -> Term {
        let width = self.width(variable);
        let low = self.extract(variable, 0, width - facts.sign_bits + 1);
        let signed = self.sext(low, width);
        let (kept, ones) = (self.constant(!facts.zeros & mask(width), width), self.constant(facts.ones, width));
        let cleared = self.and(signed, kept);
        self.or(cleared, ones)
    }

    /// The terms that a truth value is the OR of, the newest first, as far as `limit` of them.
    pub fn disjuncts(&self, term: Term, limit: usize) -> Vec<Term> {
        let (mut pending, mut found) = (std::collections::BTreeSet::from([term]), Vec::new());
        while let Some(term) = pending.pop_last() {
            match self.view(term) {
                (Op::Or, a, b) if found.len() + pending.len() < limit => pending.extend([a, b]),
                _ => found.push(term),
            }
        }
        found
    }

    /// Values for which a formula holds, if they can be found without a solver.
    pub fn find_model(&mut self, formula: Term) -> Option<Model> {
        let (mut solved, mut whole, mut diagrams) = (Solved::default(), Model::default(), Diagrams::default());
        let simpler = self.propagate(formula, &mut solved);
        for part in self.independent_parts(simpler).into_iter().filter(|&part| part != TRUE) {
            let model =
                match Cone::new(self, &[part, FALSE], Reach::Shared(usize::MAX)).decide(self, &mut diagrams, MAX_STEPS)
                {
                    Finding::Holds => return None,
                    Finding::Fails(model) if self.eval(part, &model) == 1 => model,
                    _ => self.guess(part, GUESSES, 0)?,
                };
            whole.extend(model.into_iter().filter(|&(term, _)| self.is_var(term)));
        }
        solved.complete(self, &mut whole);
        (self.eval(formula, &whole) == 1).then_some(whole)
    }
}
