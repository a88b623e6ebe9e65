//! What the `legalize` clauses let a rule take for granted.

use rustc_hash::FxHashMap;
use tinsel_tables::{Action, Bits, Opcode, Place, RuleSet, Stage};

use super::case::{Case, Going};
use super::expr::holds;
use super::logic::{FALSE, Term};
use super::matched::Matched;
use super::pattern::{Node, Pattern};
use super::types::Typing;

pub struct Legality<'a> {
    rules: &'a RuleSet,
    clauses: FxHashMap<Opcode, Vec<Pattern>>,
}

impl<'a> Legality<'a> {
    pub fn new(rules: &'a RuleSet) -> Legality<'a> {
        let mut clauses = FxHashMap::<_, Vec<_>>::default();
        for rule in rules.rules.iter().filter(|rule| rule.stage == Stage::Legalize) {
            let clause = Pattern::new(rules, rule);
            clauses.entry(clause.root().opcode).or_default().push(clause);
        }
        Legality { rules, clauses }
    }

    /// An opcode's clauses, in order.
    pub fn clauses(&self, opcode: Opcode) -> &[Pattern] {
        self.clauses.get(&opcode).map_or(&[], |clauses| clauses)
    }

    /// The clauses that an instruction's types do not rule out, each with whether they also make it match.
    fn candidates(&self, node: &Node, typing: Typing) -> Vec<(&Pattern, bool)> {
        let candidates = self.clauses(node.opcode).iter().filter_map(|clause| {
            let answers: Vec<_> =
                clause.checks.iter().map(|&check| typing.passes(self.rules, check, node.number)).collect();
            (!answers.contains(&Some(false))).then(|| (clause, !answers.contains(&None)))
        });
        candidates.collect()
    }

    /// Whether the legalizer may leave a pattern's instructions as they are, going by their types alone.
    pub fn may_be_legal(&self, pattern: &Pattern, typing: Typing) -> bool {
        pattern.nodes.iter().all(|node| {
            let stays = |clause: &Pattern| matches!(clause.rule.action, Some(Action::Legal | Action::Custom));
            let candidates = self.candidates(node, typing);
            candidates
                .into_iter()
                .find(|&(clause, matches)| matches || stays(clause))
                .is_none_or(|first| stays(first.0))
        })
    }

    /// The widths that the clauses may give a `widen`, `narrow` or `lower` rule.
    pub fn widths(&self, pattern: &Pattern, typing: Typing) -> Vec<u32> {
        let candidates = self.candidates(pattern.root(), typing).into_iter();
        let mut widths: Vec<_> =
            candidates.filter_map(|(clause, _)| bidding(clause, pattern.rule.stage, typing)).collect();
        widths.sort_unstable();
        widths.dedup();
        widths
    }

    /// Assumes that no clause before the one that has been matched applies.
    pub fn assume_first(&self, case: &mut Case, matched: &mut Matched) -> Going<()> {
        let (root, own) = (matched.pattern.root(), matched.pattern.rule.checks);
        let earlier = self.candidates(root, matched.typing).into_iter().take_while(|each| each.0.rule.checks != own);
        for (clause, _) in earlier {
            let guards: Vec<_> = clause.guards().map(|guard| holds(case, guard, matched)).collect::<Going<_>>()?;
            let applies = case.terms.all(guards);
            let fails = case.terms.not(applies);
            case.assume(fails)?;
        }
        Ok(())
    }

    /// Assumes that a clause sends the root to the rule's stage. Only the clauses before it in its own file are taken
    /// to have failed, so that what holds of shared rules does not rest on what one target calls legal.
    pub fn assume_bidden(&self, case: &mut Case, matched: &mut Matched) -> Going<()> {
        let (mut bidden, mut earlier) = (FALSE, Vec::<(u16, Term)>::new());
        for (clause, _) in self.candidates(matched.pattern.root(), matched.typing) {
            let guards: Vec<_> = clause.guards().map(|guard| holds(case, guard, matched)).collect::<Going<_>>()?;
            let applies = case.terms.all(guards);
            if bidding(clause, matched.pattern.rule.stage, matched.typing) == Some(matched.wide) {
                let taken = case.terms.any(earlier.iter().filter(|each| each.0 == clause.rule.file).map(|each| each.1));
                let is_first = case.terms.and_not(applies, taken);
                bidden = case.terms.or(bidden, is_first);
            }
            earlier.push((clause.rule.file, applies));
        }
        case.assume(bidden)
    }
}

/// The width that a clause gives a rule of this stage: 0 if it does not widen, and `None` if it names another.
fn bidding(clause: &Pattern, stage: Stage, typing: Typing) -> Option<u32> {
    match (clause.rule.action?, stage) {
        (Action::Widen { operand, at_least }, Stage::Widen) => {
            Some(typing.of(Place::root(operand))?.element_bits().next_power_of_two().max(at_least.into()))
        }
        (Action::Narrow, Stage::Narrow) | (Action::Lower, Stage::Lower) => Some(0),
        _ => None,
    }
}

/// The widths that any clause could give.
pub fn unbidden_widths(stage: Stage) -> Vec<u32> {
    if stage == Stage::Widen { (3..=Bits::MAX_WIDTH.ilog2()).map(|log| 1 << log).collect() } else { vec![0] }
}
