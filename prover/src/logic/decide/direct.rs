//! Formulas that only the solver can do anything with.

use super::{Decided, Decider, Verdict};
use crate::logic::propagate::Solved;
use crate::logic::solver::Effort;
use crate::logic::term::{FALSE, Term, Terms};

impl Decider<'_> {
    /// Asks once, with costly operations as unknown functions. So a model may be none of the formula.
    pub fn decide_directly(&mut self, terms: &mut Terms, formula: Term, effort: Effort) -> Decided {
        let formula = terms.propagate(formula, &mut Solved::default());
        if formula == FALSE {
            return Ok(Verdict::Impossible);
        }
        let abstracted = terms.abstracted(formula).unwrap_or(formula);
        self.ask(terms, abstracted, &[], effort)
    }
}
