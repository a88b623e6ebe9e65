//! Goes through the cases of one form of a rule.

use tinsel_matcher_dsl::RuleDetails;
use tinsel_tables::{RuleSet, Stage};

use super::case::{Case, Forks, Going, Stop};
use super::claim::Claims;
use super::counterexample::Counterexample;
use super::coverage::{Done, TOO_WIDE};
use super::golden::golden;
use super::legality::{Legality, unbidden_widths};
use super::logic::{Decider, Model, SolverError, Term};
use super::matched::Matched;
use super::pattern::Pattern;
use super::refute::{Method, refute, witness};
use super::replacement;
use super::types::{Typing, Typings};

/// A rule that is marked `unproved` is still proved at widths up to this.
const MAX_WIDTH_PROVED_ANYWAY: u32 = 8;

/// A search without a solver goes through about this many of a form's typings.
const SEARCHED_TYPINGS: usize = 16;

/// What is found of one form.
pub enum Judgement {
    Holds,
    /// It holds because nothing matches it.
    NeverApplies,
    Refuted(Counterexample),
    Unknown(String),
}

pub struct Judge<'a, 'd> {
    pub rules: &'a RuleSet,
    pub legality: &'a Legality<'a>,
    pub decider: Decider<'d>,
    pub every_width: bool,
}

/// A form, and whether it is taken only where a clause leads to it.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub pattern: &'a Pattern,
    pub details: &'a RuleDetails,
    pub is_bidden: bool,
}

pub(super) type Visit<'v> = &'v mut dyn FnMut(&mut Case, &Matched, &Claims, &mut Tally) -> Going<()>;

/// What the cases so far have shown.
#[derive(Default)]
pub(super) struct Tally {
    pub applies: bool,
    /// It is proved at types so wide that no input can be shown.
    pub may_apply: bool,
    /// A case was passed over.
    pub is_too_wide: bool,
    pub unknown: Option<String>,
    refuted: Option<Counterexample>,
}

impl Tally {
    pub fn is_settled(&self) -> bool {
        self.refuted.is_some() || self.unknown.is_some()
    }

    fn judgement(self) -> Judgement {
        match self {
            Tally { refuted: Some(counterexample), .. } => Judgement::Refuted(counterexample),
            Tally { unknown: Some(why), .. } => Judgement::Unknown(why),
            Tally { applies: true, .. } | Tally { may_apply: true, .. } => Judgement::Holds,
            Tally { is_too_wide: true, .. } => Judgement::Unknown(TOO_WIDE.to_owned()),
            _ => Judgement::NeverApplies,
        }
    }

    /// Settles one case. `golden` makes a test of a failing input.
    fn settle(
        &mut self,
        case: &mut Case,
        claims: &Claims,
        choices: &[Term],
        method: Method,
        golden: impl FnOnce(&mut Case, &Model) -> Option<String>,
    ) -> Going<()> {
        if let Some((claim, model)) = refute(case, &claims.0, choices, method)? {
            let golden = golden(case, &model);
            self.refuted = Some(Counterexample::new(case, claim, &model, golden));
        } else if !self.applies && case.decider.has_solver() {
            self.applies = witness(case, 0)?.is_some();
        }
        Ok(())
    }
}

impl Judge<'_, '_> {
    /// Runs `attempt` once for each combination of the choices that it makes.
    pub(super) fn each_case(
        &mut self,
        tally: &mut Tally,
        mut attempt: impl FnMut(&mut Case, &mut Tally) -> Going<()>,
    ) -> Result<(), SolverError> {
        let mut forks = Forks::default();
        loop {
            let mut case = Case::new(self.rules, &mut self.decider, &mut forks);
            match attempt(&mut case, tally) {
                Ok(()) | Err(Stop::Excluded) => {}
                Err(Stop::TooWide) => tally.is_too_wide |= !matches!(witness(&mut case, 0), Ok(None)),
                // A search leaves many cases open, and a later one may still have a counterexample.
                Err(Stop::Unknown(_)) if !case.decider.has_solver() => {}
                Err(Stop::Unknown(why)) => tally.unknown = Some(why + &super::counterexample::types_of(&case)),
                Err(Stop::Solver(error)) => return Err(error),
            }
            if tally.is_settled() || !forks.advance() {
                return Ok(());
            }
        }
    }

    /// Judges what `claims` says must hold. That also gives the choices which may be made to suit.
    pub fn judge(
        &mut self,
        mut claims: impl FnMut(&mut Case) -> Going<(Claims, Vec<Term>)>,
    ) -> Result<Judgement, SolverError> {
        let mut tally = Tally::default();
        self.each_case(&mut tally, |case, tally| {
            let (claims, choices) = claims(case)?;
            tally.settle(case, &claims, &choices, Method::Prove, |_, _| None)
        })?;
        Ok(tally.judgement())
    }

    pub fn rewrite(&mut self, pattern: &Pattern, details: &RuleDetails) -> Result<Judgement, SolverError> {
        let mut tally = Tally::default();
        self.each_match(pattern, details, &mut tally, |case, matched, claims, tally| {
            let may_test = details.unproved.is_some() && case.decider.has_solver();
            let is_only_tested =
                may_test && matched.typing.widest() > details.proved_up_to.unwrap_or(MAX_WIDTH_PROVED_ANYWAY);
            let mut settle = |method| {
                tally.settle(case, claims, &matched.run.choices, method, |case, model| golden(case, matched, model))
            };
            match settle(if is_only_tested { Method::Test } else { Method::Prove }) {
                Err(Stop::Unknown(_)) if may_test && details.proved_up_to.is_none() => settle(Method::Test),
                settled => settled,
            }
        })?;
        Ok(tally.judgement())
    }

    /// Goldens for the first cases.
    pub fn samples(
        &mut self,
        pattern: &Pattern,
        details: &RuleDetails,
        limit: usize,
    ) -> Result<Vec<String>, SolverError> {
        let mut samples = Vec::new();
        self.each_match(pattern, details, &mut Tally::default(), |case, matched, _, tally| {
            if let Some(model) = witness(case, samples.len() as u64)? {
                samples.extend(golden(case, matched, &model));
                tally.applies = true;
            }
            if samples.len() < limit { Ok(()) } else { Err(Stop::Unknown(String::new())) }
        })?;
        Ok(samples)
    }

    fn each_match(
        &mut self,
        pattern: &Pattern,
        details: &RuleDetails,
        tally: &mut Tally,
        mut visit: impl FnMut(&mut Case, &Matched, &Claims, &mut Tally) -> Going<()>,
    ) -> Result<(), SolverError> {
        let typings = Typings::new(self.rules, pattern, self.every_width);
        let legalizes = !matches!(pattern.rule.stage, Stage::Combine | Stage::Select);
        // A rule that no clause leads to is proved for every type at which its result is well typed.
        for is_bidden in [true, false].into_iter().take(1 + usize::from(legalizes)) {
            let (attempt, mut done, mut is_complete) =
                (Attempt { pattern, details, is_bidden }, Done::default(), typings.is_complete);
            let is_reached =
                |typing: &Typing| pattern.rule.stage != Stage::Select || self.legality.may_be_legal(pattern, *typing);
            let reached: Vec<_> = typings.iter().filter(is_reached).collect();
            let stride = if self.decider.has_solver() { 1 } else { (reached.len() / SEARCHED_TYPINGS) | 1 };
            for typing in reached.into_iter().step_by(stride) {
                self.at_typing(attempt, typing, tally, &mut visit)?;
                if tally.is_settled() {
                    return Ok(());
                } else if std::mem::take(&mut tally.is_too_wide) {
                    is_complete = false;
                } else {
                    done.insert(typing.key());
                }
            }
            if !is_complete && self.decider.has_solver() {
                self.cover(attempt, &done, tally, &mut visit)?;
            }
            if tally.applies || tally.is_settled() {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn at_typing(
        &mut self,
        attempt: Attempt,
        typing: Typing,
        tally: &mut Tally,
        visit: Visit,
    ) -> Result<(), SolverError> {
        let (Attempt { pattern, details, is_bidden }, legality) = (attempt, self.legality);
        let legalizes = !matches!(pattern.rule.stage, Stage::Combine | Stage::Select);
        let clauses = Some(legality).filter(|_| legalizes && is_bidden);
        self.each_case(tally, |case, tally| {
            let mut matched = Matched::new(case, pattern, typing, &details.variables);
            let widths = clauses.map_or(unbidden_widths(pattern.rule.stage), |clauses| clauses.widths(pattern, typing));
            matched.wide = case.choose(|_| Ok(widths.into_iter().map(u128::from).collect()))? as u32;
            matched.establish(case)?;
            if let Some(clauses) = clauses {
                clauses.assume_bidden(case, &mut matched)?;
            }
            let claims = replacement::claims(case, &mut matched, legality, !is_bidden)?;
            tally.applies |= !case.decider.has_solver();
            visit(case, &matched, &claims, tally)
        })
    }
}
