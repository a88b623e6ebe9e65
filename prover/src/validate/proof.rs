//! Facts on a path, and what follows from them.

use std::rc::Rc;

use tinsel_ir::mir::Block;

use super::check::Check;
use super::failure::{Cause, Going};
use super::names::Name;
use super::path::{Cell, List, Path, Side};
use crate::logic::{FALSE, Op, TRUE, Term};

/// How many of the newest facts are searched for a term, and how many for those that bear on a claim.
const RECENT: usize = 32;
const REMEMBERED: usize = 96;
/// How many of the causes of a value's poison are told apart.
const MAX_CAUSES: usize = 48;

impl Check<'_> {
    pub fn assume(&mut self, facts: &mut List, fact: Term) {
        if fact == TRUE {
            return;
        } else if self.replay.is_some() {
            return self.rely_on(fact);
        }
        if let (Op::Not, either, _) = self.terms.view(fact)
            && self.terms.view(either).0 == Op::Or
        {
            for cause in self.terms.disjuncts(either, RECENT / 4).into_iter().rev() {
                let absent = self.terms.not(cause);
                self.lists.push(facts, absent);
            }
        }
        self.lists.push(facts, fact);
    }

    pub fn is_recent(&self, facts: List, fact: Term) -> bool {
        fact == TRUE || self.lists.iter(facts).take(RECENT).any(|known| known == fact)
    }

    pub fn follows(&mut self, facts: List, claim: Term) -> bool {
        let atom = if let (Op::Not, inner, _) = self.terms.view(claim) { inner } else { claim };
        let is_compound = matches!(self.terms.view(atom).0, Op::And | Op::Or);
        self.is_recent(facts, claim)
            || is_compound && self.follows_by_logic(facts, claim)
            || self.settled(facts, claim) != FALSE && self.are_equal(facts, claim, TRUE, FALSE)
    }

    pub fn follows_by_logic(&mut self, facts: List, claim: Term) -> bool {
        self.lemmas.follows_by_logic(&self.terms, claim, self.lists.iter(facts).take(RECENT / 2))
    }

    /// A truth value, or a constant if one of the last few branches has settled it.
    pub fn settled(&self, facts: List, test: Term) -> Term {
        let is_opposite = |a: Term, b: Term| matches!(self.terms.view(a), (Op::Not, inner, _) if inner == b);
        let settles = |fact| {
            if fact == test {
                Some(TRUE)
            } else {
                (is_opposite(fact, test) || is_opposite(test, fact)).then_some(FALSE)
            }
        };
        self.lists.iter(facts).take(RECENT / 4).find_map(settles).unwrap_or(test)
    }

    /// A value without the choices that the last few branches have made.
    pub fn as_chosen(&mut self, facts: List, mut cell: Cell) -> Cell {
        while let node = self.terms.node(cell.bits)
            && let (Op::Ite, &[condition, then, otherwise]) = (node.op, node.operands())
            && let way @ (TRUE | FALSE) = self.settled(facts, condition)
        {
            cell.bits = if way == TRUE { then } else { otherwise };
        }
        cell
    }

    /// Puts constants in the registers that a branch has just found equal to them, so that they need not be set.
    pub fn pin_registers(&mut self, path: &mut Path, block: Block) {
        let equations: Vec<_> = self
            .lists
            .iter(path.past.facts)
            .take(RECENT / 4)
            .filter_map(|fact| match self.terms.view(fact) {
                (Op::Eq, _, constant) => Some((fact, self.terms.value(constant)?)),
                _ => None,
            })
            .collect();
        for (side, (fact, value)) in
            equations.into_iter().flat_map(|equation| [(Side::Old, equation), (Side::New, equation)])
        {
            for unit in self.code(side).live[block].units.indices() {
                let cell = self.unit(&path.registers[side as usize], unit);
                let bits = self.terms.like(cell.bits, value);
                if self.terms.eq(cell.bits, bits) == fact {
                    Rc::make_mut(&mut path.registers[side as usize]).set_unit(unit, Cell { bits, ..cell });
                }
            }
        }
    }

    /// Whether two terms are equal, unless something is true.
    pub fn are_equal(&mut self, facts: List, a: Term, b: Term, unless: Term) -> bool {
        if self.replay.is_some() {
            return self.may_be_equal(a, b, unless);
        } else if self.lemmas.are_equal(&self.terms, a, b) || self.are_same_equation(a, b) {
            return true;
        }
        let causes = if unless == FALSE { Vec::new() } else { self.terms.disjuncts(unless, MAX_CAUSES) };
        let absent: Vec<_> = causes.into_iter().map(|cause| self.terms.not(cause)).collect();
        self.lemmas.are_equal_given(
            &self.terms,
            a,
            b,
            absent.into_iter().chain(self.lists.iter(facts).take(REMEMBERED)),
        )
    }

    /// Whether two truth values are always equal. A test and its opposite share one proof.
    pub fn are_same_test(&mut self, mut a: Term, mut b: Term) -> bool {
        if self.terms.view(a).0 == Op::Not {
            (a, b) = (self.terms.not(a), self.terms.not(b));
        }
        self.lemmas.are_equal(&self.terms, a, b) || self.are_same_equation(a, b)
    }

    /// Whether two tests for equality have the same difference between their sides.
    fn are_same_equation(&mut self, a: Term, b: Term) -> bool {
        match (self.terms.view(a), self.terms.view(b)) {
            ((Op::Not, a, _), (Op::Not, b, _)) => self.are_same_equation(a, b),
            ((Op::Eq, w, x), (Op::Eq, y, z)) if self.terms.width(w) == self.terms.width(y) => {
                let (first, seconds) = (self.terms.sub(w, x), [self.terms.sub(y, z), self.terms.sub(z, y)]);
                seconds.into_iter().any(|second| self.lemmas.are_equal(&self.terms, first, second))
            }
            _ => false,
        }
    }

    pub fn implies(&mut self, facts: List, cause: Term, effect: Term) -> bool {
        if cause == FALSE || cause == effect || effect == TRUE {
            return true;
        }
        let effects = self.terms.disjuncts(effect, 4 * MAX_CAUSES);
        self.terms.disjuncts(cause, 4 * MAX_CAUSES).into_iter().all(|cause| {
            let absent = self.terms.not(cause);
            effects.contains(&cause) || self.is_recent(facts, absent) || self.are_equal(facts, cause, FALSE, effect)
        })
    }

    /// Whether the new code may have one value where the old code has another, of the same width.
    pub fn refines(&mut self, facts: List, new: Cell, old: Cell) -> bool {
        new == old
            || old.poison == TRUE
            || (new.bits == old.bits || self.are_equal(facts, new.bits, old.bits, old.poison))
                && self.implies(facts, new.poison, old.poison)
    }

    /// Why [`Check::refines`] may have failed.
    pub fn difference(&mut self, new: Cell, old: Cell, what: String) -> Cause {
        let is_same = self.terms.eq(new.bits, old.bits);
        let is_worse = self.terms.implies(is_same, new.poison);
        Cause::Differs { what, when: self.terms.and_not(is_worse, old.poison), values: Some([old.bits, new.bits]) }
    }

    /// Demands that a value refine another, but for the upper bits that the old code leaves unspecified.
    pub fn require(&mut self, path: &Path, new: Cell, mut old: Cell, what: impl FnOnce() -> String) -> Going<()> {
        if new == old {
            return Ok(());
        }
        if let (Op::Concat, upper, lower) = self.terms.view(old.bits)
            && self.names.get(&(Name::Unspecified, self.terms.width(upper))) == Some(&upper)
        {
            old.bits = lower;
        }
        let new = self.resized(new, self.terms.width(old.bits));
        if self.refines(path.past.facts, new, old) {
            Ok(())
        } else {
            Err(self.difference(new, old, format!("{} differs", what())).into())
        }
    }

    /// Demands that the new code's behaviour has been defined, up to one of its claims.
    pub fn settle_claims(&mut self, path: &mut Path, end: usize) -> Going<()> {
        for index in std::mem::replace(&mut path.trace.passed.claims, end)..end {
            let undefined = path.trace.claims[index];
            let defined = self.terms.not(undefined);
            let facts = path.past.facts;
            if !self.is_recent(facts, defined)
                && !self.follows_by_logic(facts, defined)
                && !self.implies(facts, undefined, FALSE)
            {
                let what = "the output's behaviour is undefined where the input's is not".to_owned();
                return Err(Cause::Differs { what, when: undefined, values: None }.into());
            }
        }
        Ok(())
    }
}
