//! Has the old code catch up with the new code.

use std::rc::Rc;

use tinsel_ir::mir::{Block, Origin};
use tinsel_ir::verify::Phase;

use super::attempts::Invariants;
use super::check::Check;
use super::failure::{Cause, Going, Stop, differs, unsupported};
use super::path::{Exits, List, Path, Side, Trace};
use crate::logic::{TRUE, Term};

/// The most blocks that one side may run ahead of the other.
pub const MAX_LEAD: u32 = 40;
/// So many blocks the new code may run ahead before the old code is made to follow, however well that goes.
const PATIENCE: u32 = 4;

/// How far the old code has got in following the new code.
pub enum Progress {
    /// It is at the start of the same block.
    Aligned,
    /// Both have left the function, or the old code's behaviour is undefined.
    Ended,
    /// It cannot get there yet.
    Stuck,
    /// It may take any of these ways, which the new code does not tell apart.
    Forks(Exits),
}

impl Check<'_> {
    pub fn fork(&mut self, path: &mut Path, (condition, to): (Term, Option<Block>)) {
        self.assume(&mut path.past.facts, condition);
        path.old_exits = Some([(TRUE, to)].into_iter().collect());
    }

    /// Has the old code follow to the start of a block, or to the end of the function. If it is stuck, it stays put.
    pub fn catch_up(&mut self, path: &mut Path, goal: Option<Block>) -> Going<Progress> {
        let (mark, mut attempt) = (self.mark(), path.clone());
        let progress = match goal {
            Some(block) if !self.old.has_block(block) => Ok(Progress::Stuck),
            _ => self.follow(path, &mut attempt, goal),
        };
        // A block that merges tails may keep its number, but not its meaning.
        let is_patient = self.invariants != Invariants::Equalities && self.old.is_framed() && path.lead < PATIENCE;
        if goal.is_some()
            && matches!((&progress, is_patient), (Ok(Progress::Stuck) | Err(Stop::Behind), _) | (Err(_), true))
        {
            self.undo(mark);
            path.lead += 1;
            return Ok(Progress::Stuck);
        }
        match progress {
            Ok(Progress::Stuck) => Err(Cause::Lost.into()),
            // The new code may have taken a way that no run does.
            Err(_) | Ok(Progress::Forks(_)) if self.is_impossible(path) => Ok(Progress::Ended),
            Err(stop) => Err(Stop::Failed(stop.at_last()).at(&attempt, Origin::UNKNOWN)),
            Ok(progress) => {
                *path = attempt;
                Ok(progress)
            }
        }
    }

    fn is_impossible(&mut self, path: &Path) -> bool {
        let (condition, before): (Term, List) = path.edge;
        let opposite = self.terms.not(condition);
        self.follows(before, opposite)
    }

    fn follow(&mut self, before: &Path, path: &mut Path, goal: Option<Block>) -> Going<Progress> {
        let reach = 2 + 3 * path.lead.min(4);
        // The new code may have joined any number of blocks.
        for _ in 0..MAX_LEAD as usize + self.old.cfg.order().len().saturating_sub(self.new.cfg.order().len()) {
            // Both sides have just branched, between the same two blocks.
            let is_same_branch = path.old_exits.as_ref().is_some_and(|exits| exits.len() == 2);
            let exits = match path.old_exits.take() {
                Some(exits) => exits,
                None => self.run_block(path, Side::Old)?,
            };
            if exits.is_empty() {
                return if goal.is_none() { Ok(Progress::Ended) } else { Err(Stop::Behind) };
            }
            let to = match self.decide(path, &exits, goal) {
                Some(to) => to,
                None => {
                    let leads_there = |check: &Check, to: Option<Block>| {
                        to.zip(goal).is_none_or(|(from, goal)| check.leads_to(from, goal, reach))
                    };
                    if !is_same_branch && !exits.iter().any(|exit| leads_there(self, exit.1)) {
                        return Ok(Progress::Stuck);
                    }
                    let is_possible = |exit: &(Term, _)| {
                        let opposite = self.terms.not(exit.0);
                        !self.follows(path.past.facts, opposite)
                    };
                    let exits: Exits = exits.into_iter().filter(is_possible).collect();
                    let is_early = Check::is_ahead(before, path) || !exits.iter().all(|exit| leads_there(self, exit.1));
                    match exits[..] {
                        [(_, only)] => only,
                        [(first, to), (second, _)] if is_same_branch => {
                            let when = if to == goal { second } else { first };
                            return Err(Cause::Differs {
                                what: "a branch goes the other way".into(),
                                when,
                                values: None,
                            }
                            .into());
                        }
                        [_, _, ..]
                            if goal.is_some() && (is_early && path.lead < PATIENCE || Check::is_waiting(path)) =>
                        {
                            return Ok(Progress::Stuck);
                        }
                        _ => return Ok(Progress::Forks(exits)),
                    }
                }
            };
            let Some(to) = to else { return Ok(Progress::Ended) };
            self.enter(path, Side::Old, to)?;
            if Some(to) == goal {
                return self.align(path, to).map(|()| Progress::Aligned);
            }
        }
        Ok(Progress::Stuck)
    }

    /// Where the old code goes, if the facts say.
    fn decide(&mut self, path: &Path, exits: &Exits, goal: Option<Block>) -> Option<Option<Block>> {
        let (facts, edge) = (path.past.facts, path.edge.0);
        let find = |test: &mut dyn FnMut(Term) -> bool| exits.iter().find(|exit| test(exit.0)).map(|exit| exit.1);
        let known =
            find(&mut |when| when == edge || when == TRUE).or_else(|| find(&mut |when| self.is_recent(facts, when)));
        let mut likeliest = exits.clone();
        likeliest.sort_by_key(|exit| exit.1 != goal);
        likeliest.truncate(2);
        let mut find = |test: &mut dyn FnMut(&mut Check, Term) -> bool| {
            likeliest.iter().find(|exit| test(self, exit.0)).map(|exit| exit.1)
        };
        known
            .or_else(|| find(&mut |check, when| edge != TRUE && check.are_same_test(when, edge)))
            .or_else(|| find(&mut |check, when| check.follows(facts, when)))
    }

    fn leads_to(&self, from: Block, goal: Block, reach: u32) -> bool {
        const MAX_WAYS: usize = 3;
        from == goal
            || reach > 0
                && self
                    .old
                    .cfg
                    .successors(from)
                    .iter()
                    .take(MAX_WAYS)
                    .any(|&next| self.leads_to(next, goal, reach.min(6) - 1))
    }

    /// Closes the trace, now that both sides are at the start of one block.
    fn align(&mut self, path: &mut Path, block: Block) -> Going<()> {
        if let Ok(event) = Check::next_event(path) {
            let name = self.machine.rules.inst(self.new.function.opcode(event.inst)).name;
            return if self.old.is_selected() {
                differs(format!("the output has a `{name}` that the input does not"))
            } else {
                unsupported(format!("this `{name}`"))
            };
        }
        self.settle_accesses(path)?;
        self.settle_claims(path, path.trace.claims.len())?;
        self.check_homes(path)?;
        (path.trace, path.lead, path.old_memory) = (Trace::default(), 0, path.past.memory);
        if self.old.version.phase >= Phase::Allocated && self.invariants != Invariants::Equalities {
            self.pin_registers(path, block);
        }
        // Once there are no values, a register is its own hint.
        let is_allocated = self.old.version.phase >= Phase::Allocated;
        let shared = self.old.live[block].units & self.new.live[block].units;
        for unit in shared.indices().filter(|_| is_allocated) {
            let [old, new] = [Side::Old, Side::New].map(|side| self.unit(&path.registers[side as usize], unit));
            if old != new && self.refines(path.past.facts, new, old) {
                Rc::make_mut(&mut path.registers[Side::Old as usize]).set_unit(unit, new);
            }
        }
        Ok(())
    }
}
