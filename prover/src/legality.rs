//! What the `legalize` clauses let a rule take for granted.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use tinsel_tables::{Action, Bits, Leaf, MemField, Opcode, OperandInfo, OperandKind, Place, RuleSet, Stage};

use super::case::{Case, Going};
use super::expr::{holds, leaves};
use super::logic::{FALSE, TRUE, Term};
use super::matched::{Matched, moved};
use super::ordering::MONOTONIC;
use super::pattern::{Node, Pattern};
use super::types::Typing;

pub struct Legality<'a> {
    rules: &'a RuleSet,
    clauses: FxHashMap<Opcode, Vec<Pattern>>,
    selected_as_atomic: OnceLock<FxHashSet<Opcode>>,
}

impl<'a> Legality<'a> {
    pub fn new(rules: &'a RuleSet) -> Legality<'a> {
        let mut clauses = FxHashMap::<_, Vec<_>>::default();
        for rule in rules.rules.iter().filter(|rule| rule.stage == Stage::Legalize) {
            let clause = Pattern::new(rules, rule);
            clauses.entry(clause.root().opcode).or_default().push(clause);
        }
        Legality { rules, clauses, selected_as_atomic: OnceLock::new() }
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

    /// Those of them that no earlier one in the same file is sure to come before.
    fn unshadowed(&self, node: &Node, typing: Typing) -> Vec<&Pattern> {
        let mut closed_files = Vec::new();
        let open = self.candidates(node, typing).into_iter().filter(|&(clause, matches)| {
            let is_open = !closed_files.contains(&clause.rule.file);
            closed_files.extend(matches.then_some(clause.rule.file));
            is_open
        });
        open.map(|(clause, _)| clause).collect()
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

    /// Whether a `widen`, `narrow` or `lower` rule may be tried at these types. Integers that are kept in memory are
    /// lowered whatever the clauses say.
    pub fn may_bid(&self, pattern: &Pattern, typing: Typing) -> bool {
        let (root, stage) = (pattern.root(), pattern.rule.stage);
        let may_be_large = |(place, operand): (Place, &OperandInfo)| {
            matches!(operand.kind, OperandKind::Typed(_))
                && typing.of(place).is_none_or(|ty| ty.element_bits() > Bits::MAX_WIDTH)
        };
        let bids = |clause: &Pattern| match clause.rule.action {
            Some(Action::Widen { .. }) => stage == Stage::Widen,
            _ => bidding(clause, stage, typing).is_some(),
        };
        stage == Stage::Lower && root.places().zip(root.info.operands).any(may_be_large)
            || self.unshadowed(root, typing).into_iter().any(bids)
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

    /// Whether the legalizer lets the accesses that a rule replaces get to it, going by their memory operands.
    pub fn lets_through(&self, case: &mut Case, matched: &mut Matched) -> Going<Term> {
        let (pattern, mut all) = (matched.pattern, TRUE);
        let stage = pattern.rule.stage;
        let is_judged = |node: &&Node| stage == Stage::Select || stage != Stage::Combine && node.number == 0;
        for node in pattern.replaced().filter(|node| node.info.accesses > 0).filter(is_judged) {
            let (mut passes, mut taken) = (FALSE, FALSE);
            for (clause, _) in self.candidates(node, matched.typing) {
                let mut read = |case: &mut Case, leaf| matched.read(case, moved(leaf, node.number));
                let guards: Vec<_> =
                    clause.guards().map(|guard| holds(case, guard, &mut read)).collect::<Going<_>>()?;
                let applies = case.terms.all(guards);
                let leads_here = match (clause.rule.action, stage) {
                    (Some(Action::Legal), Stage::Select) if self.tests_ordering(clause) => TRUE,
                    (Some(Action::Legal), Stage::Select) => self.is_described(case, matched, node)?,
                    // The target's Rust may leave an access, but not one that it was given for its ordering.
                    (Some(Action::Custom), Stage::Select) if !self.tests_ordering(clause) => TRUE,
                    _ if bidding(clause, stage, matched.typing).is_some() => TRUE,
                    _ => FALSE,
                };
                let is_first = case.terms.and_not(applies, taken);
                let leads_here = case.terms.and(is_first, leads_here);
                (passes, taken) = (case.terms.or(passes, leads_here), case.terms.or(taken, applies));
            }
            if self.clauses(node.opcode).is_empty() {
                passes = if stage == Stage::Select { self.is_described(case, matched, node)? } else { TRUE };
            }
            all = case.terms.and(all, passes);
        }
        Ok(all)
    }

    fn tests_ordering(&self, pattern: &Pattern) -> bool {
        let mut leaves = pattern.guards().flat_map(|guard| leaves(self.rules, guard));
        leaves.any(|leaf| matches!(leaf, Leaf::Mem { field: MemField::Ordering, .. }))
    }

    /// Whether some `select` rule for the opcode tests its ordering.
    pub fn is_selected_as_atomic(&self, opcode: Opcode) -> bool {
        let find = || {
            let selections = self.rules.rules.iter().filter(|rule| rule.stage == Stage::Select);
            let patterns = selections.map(|rule| Pattern::new(self.rules, rule));
            patterns.filter(|pattern| self.tests_ordering(pattern)).map(|pattern| pattern.root().opcode).collect()
        };
        self.selected_as_atomic.get_or_init(find).contains(&opcode)
    }

    /// The legalizer refuses an atomic load or store that a clause calls legal without a thought of that.
    fn is_described(&self, case: &mut Case, matched: &mut Matched, node: &Node) -> Going<Term> {
        if !matches!(node.info.name, "G_LOAD" | "G_ZEXTLOAD" | "G_SEXTLOAD" | "G_STORE")
            || self.tests_ordering(matched.pattern)
            || node.number != 0 && self.is_selected_as_atomic(node.opcode)
        {
            return Ok(TRUE);
        }
        let may_be_relaxed = self.clauses(node.opcode).iter().any(|clause| self.tests_ordering(clause));
        let ordering = matched.mem_field(case, node.number, MemField::Ordering)?;
        let limit = case.terms.like(ordering, if may_be_relaxed { MONOTONIC + 1 } else { 1 });
        Ok(case.terms.ult(ordering, limit))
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
