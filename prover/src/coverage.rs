//! Takes a form that holds at the sample types on to every other type that it can meet.

use rustc_hash::FxHashSet;
use tinsel_tables::{Stage, Ty};

use super::any_width::{self, Aim};
use super::form::{Attempt, Judge, Tally, Visit};
use super::logic::{Effort, SolverError, WORD};
use super::reach::{Family, Reach};
use super::types::Typing;

/// So many typings are quicker one by one than by a long attempt at all of them.
const FEW_TYPINGS: usize = 300;

pub const TOO_LONG: &str = "it also matches integers of more than 128 bits, and the proof for every width fails";
pub const TOO_MANY: &str = "it matches more types than can be proved one by one";
pub const TOO_WIDE: &str = "it needs values of more than 128 bits";

/// The typings that have been settled.
pub type Done<'a> = FxHashSet<(bool, &'a [Option<Ty>])>;

impl Judge<'_, '_> {
    pub(super) fn cover(
        &mut self,
        attempt: Attempt,
        done: &Done,
        tally: &mut Tally,
        visit: Visit,
    ) -> Result<(), SolverError> {
        let Attempt { pattern, details, is_bidden } = attempt;
        let (legality, stage) = (self.legality, pattern.rule.stage);
        let is_met = |typing: Typing| match stage {
            Stage::Select => legality.may_be_legal(pattern, typing),
            _ => stage == Stage::Combine || !is_bidden || legality.may_bid(pattern, typing),
        };
        // Where a rule is only tested, the samples are enough.
        let must_prove = details.unproved.is_none() || details.proved_up_to.is_some();
        let reach = Reach::new(self.rules, pattern, &is_met);
        let Some((reach, families)) = reach.as_ref().and_then(|reach| Some((reach, reach.families()?))) else {
            tally.unknown = must_prove.then(|| TOO_MANY.to_owned());
            return Ok(());
        };
        for family in &families {
            let is_long = family.widest() > WORD || family.most_typings() > FEW_TYPINGS;
            let is_new =
                |types: &Vec<_>| !done.contains(&(family.is_one_lane, &types[..])) && is_met(reach.typing(types));
            let list = || reach.typings(family, WORD).map(|all| all.into_iter().filter(is_new).collect::<Vec<_>>());
            if !is_long && list().is_some_and(|typings| typings.is_empty()) {
                continue;
            }
            let effort = if is_long { Effort::Full } else { Effort::Moderate };
            let holds = details.unproved.is_none() && self.holds_at_any_width(attempt, family, Aim::Right, effort)?;
            if holds && tally.applies {
                continue;
            }
            let typings = list();
            for types in typings.iter().flatten().take(if must_prove || !is_long { usize::MAX } else { FEW_TYPINGS }) {
                // What is proved must still be shown to apply.
                if holds && tally.applies {
                    break;
                }
                let typing = reach.typing(types);
                self.at_typing(attempt, typing, tally, visit)?;
                let is_tested =
                    details.unproved.is_some() && details.proved_up_to.is_none_or(|bits| typing.widest() > bits);
                if std::mem::take(&mut tally.is_too_wide) && !holds && !is_tested {
                    tally.unknown.get_or_insert_with(|| TOO_WIDE.to_owned());
                }
                if tally.is_settled() {
                    return Ok(());
                }
            }
            if holds && !tally.applies && is_long {
                tally.may_apply |= !self.holds_at_any_width(attempt, family, Aim::NeverApplies, effort)?;
            } else if !holds && family.widest() > WORD && details.proved_up_to.map_or(must_prove, |bits| bits > WORD) {
                tally.unknown = Some(TOO_LONG.to_owned());
            } else if !holds && typings.is_none() && must_prove {
                tally.unknown = Some(TOO_MANY.to_owned());
            }
            if tally.is_settled() {
                break;
            }
        }
        Ok(())
    }

    fn holds_at_any_width(
        &mut self,
        attempt: Attempt,
        family: &Family,
        aim: Aim,
        effort: Effort,
    ) -> Result<bool, SolverError> {
        let (legality, mut tally) = (Some(self.legality).filter(|_| attempt.is_bidden), Tally::default());
        self.each_case(&mut tally, |case, _| any_width::prove(case, attempt.pattern, family, legality, aim, effort))?;
        Ok(!tally.is_settled() && !tally.is_too_wide)
    }
}
