//! One case of a rule: what is assumed in it, and the choices that set it apart from the other cases.
//!
//! Terms have fixed widths, but a rule's widths and sizes may depend on what it matches. So a rule is run once for each
//! combination. Each run asks for a choice where it needs one, and the next run takes the next.

use tinsel_tables::{RuleSet, Ty};

use super::logic::{Decider, FALSE, SolverError, Term, Terms};

/// Why a case ends early.
pub enum Stop {
    /// No instruction matches with these choices.
    Excluded,
    /// It needs a value of more than 128 bits, so it has no declared meaning.
    TooWide,
    /// The prover cannot tell.
    Unknown(String),
    Solver(SolverError),
}

impl From<SolverError> for Stop {
    fn from(error: SolverError) -> Stop {
        Stop::Solver(error)
    }
}

pub type Going<T> = Result<T, Stop>;

/// The choices of the current run: for each, the options that are left, of which the last is taken.
#[derive(Default)]
pub struct Forks {
    options: Vec<Vec<u128>>,
    made: usize,
}

impl Forks {
    /// Moves on to the next combination, if there is one.
    pub fn advance(&mut self) -> bool {
        self.made = 0;
        while let Some(last) = self.options.last_mut() {
            last.pop();
            if !last.is_empty() {
                return true;
            }
            self.options.pop();
        }
        false
    }
}

/// A value that may be poison.
#[derive(Clone)]
pub struct Datum {
    pub bits: Term,
    /// One for each lane.
    pub poison: Vec<Term>,
}

impl From<Term> for Datum {
    fn from(bits: Term) -> Datum {
        Datum { bits, poison: vec![FALSE] }
    }
}

/// How a counterexample shows a value.
#[derive(Clone, Copy)]
pub enum Style {
    Typed(Ty),
    Number,
    Bits,
    /// Shown only if it is not zero.
    UnlessZero,
    Member(&'static [&'static str]),
    /// Shown only if it is not the first member.
    UnlessFirst(&'static [&'static str]),
    Register,
}

/// A value with a name that the rule's author knows.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub value: Datum,
    pub style: Style,
}

pub struct Case<'a, 'd> {
    pub rules: &'a RuleSet,
    pub terms: Terms,
    pub decider: &'a mut Decider<'d>,
    forks: &'a mut Forks,
    pub assumed: Vec<Term>,
    pinned: Vec<(Term, u32)>,
    /// The addresses of the bytes that have been looked at, with what they held at the start.
    pub memory: Vec<(Term, Term)>,
    /// For some of them, whether that was poison.
    pub poisoned_memory: Vec<(Term, Term)>,
    /// Whether `G_IMPLICIT_DEF` is poison in this case, and not just any bits.
    pub undefined_is_poison: bool,
    pub named: Vec<Named>,
}

/// Widths, sizes and modes above this are all alike: too large.
const MAX_PINNED: u32 = 129;

impl<'a, 'd> Case<'a, 'd> {
    pub fn new(rules: &'a RuleSet, decider: &'a mut Decider<'d>, forks: &'a mut Forks) -> Self {
        let (assumed, pinned, memory, poisoned_memory, undefined_is_poison, named) = Default::default();
        Case {
            rules,
            terms: Terms::new(),
            decider,
            forks,
            assumed,
            pinned,
            memory,
            poisoned_memory,
            undefined_is_poison,
            named,
        }
    }

    pub fn assume(&mut self, fact: Term) -> Going<()> {
        self.assumed.push(fact);
        if fact == FALSE { Err(Stop::Excluded) } else { Ok(()) }
    }

    pub fn assumptions(&mut self) -> Term {
        self.terms.all(self.assumed.iter().copied())
    }

    pub fn name(&mut self, name: impl Into<String>, value: impl Into<Datum>, style: Style) {
        self.named.push(Named { name: name.into(), value: value.into(), style });
    }

    /// One of the options. Other runs get the others.
    pub fn choose(&mut self, options: impl FnOnce(&mut Self) -> Going<Vec<u128>>) -> Going<u128> {
        if self.forks.made == self.forks.options.len() {
            let options = options(self)?;
            self.forks.options.push(options.into_iter().rev().collect());
        }
        self.forks.made += 1;
        self.forks.options[self.forks.made - 1].last().copied().ok_or(Stop::Excluded)
    }

    /// One of the values that a width or the like can have.
    pub fn pin(&mut self, term: Term) -> Going<u32> {
        if let Some(value) = self.terms.value(term) {
            return Ok(value.min(MAX_PINNED.into()) as u32);
        }
        if let Some(&(_, value)) = self.pinned.iter().find(|pinned| pinned.0 == term) {
            return Ok(value);
        }
        let whole = self.terms.zext(term, 128);
        let limit = self.terms.like(whole, MAX_PINNED.into());
        let is_small = self.terms.ult(whole, limit);
        let clamped = self.terms.ite(is_small, whole, limit);
        let value = self.choose(|case| {
            let assumed = case.assumptions();
            let values = case.decider.values(&mut case.terms, assumed, clamped, MAX_PINNED as usize + 1)?;
            values.ok_or_else(|| Stop::Unknown("the solver cannot list the widths that the rule computes".to_owned()))
        })?;
        let fact = if value < MAX_PINNED.into() { self.terms.is(whole, value) } else { self.terms.not(is_small) };
        self.assume(fact)?;
        self.pinned.push((term, value as u32));
        Ok(value as u32)
    }
}
