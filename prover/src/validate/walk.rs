//! Runs both versions side by side over every path.
//!
//! The new code leads, a block at a time. Whenever it enters a block that the old code has too, the old code catches up
//! if it can. At a join the path ends, and goes on once all the ways in have been summed up. Rounds are repeated until
//! each trip round a loop ends in an instance of the state that it started from.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tinsel_ir::mir::Block;

use super::attempts::Invariants;
use super::check::Check;
use super::code::{Code, Local};
use super::failure::{Cause, Going, Stop};
use super::follow::{MAX_LEAD, Progress};
use super::join::{Trip, Ways};
use super::path::{Cell, Exits, Memory, Past, Path, Side, Trace};
use super::registers::{Registers, Source};
use crate::logic::{FALSE, TRUE, Term};

const MAX_ROUNDS: usize = 40;
/// A longer path is cut, so that the walk's own stack stays small.
const MAX_DEPTH: u32 = 48;

/// How often each block may be run in one round, on average.
const MAX_VISITS: usize = 24;

#[derive(Clone, Copy)]
pub enum Place {
    StackPointer(Side),
    Unit(Side, usize),
    Local(Side, Local),
}

#[derive(Clone, PartialEq)]
struct Arrival {
    cells: Rc<[Cell]>,
    past: Past,
}

/// A block at which paths end and begin.
#[derive(Default)]
struct Join {
    /// What is live, with the new code's first, and how many those are.
    places: (Vec<Place>, usize),
    arrivals: Vec<Arrival>,
    /// The state that this round goes on with, once it has.
    start: Option<Arrival>,
    /// The ways back in this round.
    returns: Vec<Arrival>,
    /// The start from which it was last explored, and where that led. The same start would lead there again.
    explored: Option<(Arrival, Vec<(Block, Arrival)>)>,
    /// The trips of earlier rounds that made the state more general.
    trips: Vec<Trip>,
    changes_memory: bool,
    is_exposed: bool,
    /// Some way back does not start here, so what is known on the ways in says nothing of it.
    has_side_entry: bool,
}

#[derive(Default)]
struct Walk {
    joins: FxHashMap<Block, Join>,
    /// By their place in the new code's order.
    pending: BTreeSet<(u32, Block)>,
    visits_left: usize,
    /// Where the paths from the latest start have ended.
    reached: Vec<(Block, Arrival)>,
}

impl Walk {
    fn deliver(&mut self, code: &Code, block: Block, arrival: Arrival) {
        let join = self.joins.get_mut(&block).expect("a path has arrived");
        if join.start.is_some() {
            join.returns.push(arrival);
        } else {
            join.arrivals.push(arrival);
            self.pending.insert((code.cfg.position(block).unwrap_or(0), block));
        }
    }
}

fn have_same_targets(a: &Exits, b: &Exits) -> bool {
    a.len() == b.len() && a.iter().all(|exit| b.iter().any(|other| other.1 == exit.1))
}

impl Check<'_> {
    pub fn run(&mut self) -> Going<()> {
        let (mut walk, Some(path)) = (Walk::default(), self.first_path()) else { return Ok(()) };
        walk.visits_left = self.visits();
        self.explore(&mut walk, path, 0)?;
        let from_entry = std::mem::take(&mut walk.reached);
        for _ in 0..MAX_ROUNDS {
            from_entry.iter().for_each(|(to, arrival)| walk.deliver(self.new, *to, arrival.clone()));
            if self.round(&mut walk)? {
                return Ok(());
            }
        }
        Err(Cause::Lost.into())
    }

    /// The path at the start of the function, unless that has no body.
    pub fn first_path(&mut self) -> Option<Path> {
        let blocks = [self.old.function.entry()?, self.new.function.entry()?];
        self.forget_locals();
        let registers = [Side::Old, Side::New].map(|side| self.registers_on_entry(side));
        Some(Check::path_from(blocks, Past::default(), registers))
    }

    fn path_from(blocks: [Block; 2], past: Past, registers: [Rc<Registers>; 2]) -> Path {
        let (old_memory, edge) = (past.memory, (TRUE, past.facts));
        Path { past, trace: Trace::default(), registers, blocks, old_exits: None, old_memory, edge, lead: 0 }
    }

    fn visits(&self) -> usize {
        MAX_VISITS * self.new.cfg.order().len().max(self.old.cfg.order().len())
    }

    /// Says whether every loop's state has held.
    fn round(&mut self, walk: &mut Walk) -> Going<bool> {
        walk.visits_left = self.visits();
        while let Some((_, block)) = walk.pending.pop_first() {
            let join = walk.joins.get_mut(&block).expect("a path has arrived");
            let mut start = self.sum_up(block, join);
            if join.explored.is_none() && self.is_loop_header(block) {
                join.changes_memory = self.loop_may_store(block);
                let end = (self.invariants == Invariants::Equalities)
                    .then(|| self.guess_trip(block, &join.places.0, &start.cells));
                join.trips.extend(end.flatten().map(|end| [start.cells.clone(), end.into()]));
                start = self.sum_up(block, join);
            }
            join.start = Some(start.clone());
            let reached = match join.explored.take() {
                Some((earlier, reached)) if earlier == start => reached,
                _ => {
                    let mut path = self.resume(block, &join.places.0, &start);
                    self.assume_claims(&mut path, block)?;
                    self.explore(walk, path, 0)?;
                    std::mem::take(&mut walk.reached)
                }
            };
            reached.iter().for_each(|(to, arrival)| walk.deliver(self.new, *to, arrival.clone()));
            walk.joins.entry(block).and_modify(|join| join.explored = Some((start, reached)));
        }
        let mut has_held = true;
        for (&block, join) in &mut walk.joins {
            has_held &= self.close_loop(block, join)?;
            (join.start, _, _) = (None, join.arrivals.clear(), join.returns.clear());
        }
        Ok(has_held)
    }

    fn sum_up(&mut self, block: Block, join: &Join) -> Arrival {
        let arrivals = join.arrivals.iter().map(|arrival| &*arrival.cells).collect();
        let cells = self.join(&Ways { block, arrivals, trips: &join.trips, new_places: join.places.1 }).into();
        let mut past = join.arrivals[0].past.clone();
        let mut is_memory_same = !join.changes_memory;
        for Arrival { past: other, .. } in &join.arrivals[1..] {
            past.facts = self.lists.shared_tail(past.facts, other.facts);
            past.loaded = self.lists.shared_tail(past.loaded, other.loaded);
            past.owed.extend(other.owed.iter().filter(|range| !past.owed.contains(range)).collect::<Vec<_>>());
            past.is_exposed |= other.is_exposed;
            is_memory_same &= other.memory == past.memory;
        }
        past.is_exposed |= join.is_exposed;
        if join.has_side_entry {
            (past.facts, past.loaded) = Default::default();
        }
        if !is_memory_same {
            past.memory = Memory { since: Some(block), changes: 0 };
        }
        Arrival { cells, past }
    }

    /// Says whether the ways back are instances of the start. If not, the next round knows of them.
    fn close_loop(&mut self, block: Block, join: &mut Join) -> Going<bool> {
        let Some(start) = join.start.take().filter(|_| !join.returns.is_empty()) else { return Ok(true) };
        let known = join.trips.len();
        for end in &join.returns {
            self.check_nothing_is_owed(&end.past.owed)?;
            join.changes_memory |= end.past.memory != start.past.memory;
            join.is_exposed |= end.past.is_exposed;
            let lists = [(start.past.facts, end.past.facts), (start.past.loaded, end.past.loaded)];
            join.has_side_entry |= lists.into_iter().any(|(start, end)| self.lists.shared_tail(start, end) != start);
            join.trips.push([start.cells.clone(), end.cells.clone()]);
        }
        let next = self.sum_up(block, join);
        if next.cells == start.cells {
            join.trips.truncate(known);
        }
        Ok(next.cells == start.cells && next.past == start.past)
    }

    fn places(&self, block: Block) -> (Vec<Place>, usize) {
        let of = |side: Side| {
            let live = &self.code(side).live[block];
            let saved = (0..self.frame.as_ref().filter(|_| side == Side::New).map_or(0, |frame| frame.saved.len()))
                .map(|index| self.saved_word(index));
            let locals = live.locals.iter().copied().chain(saved).map(move |local| Place::Local(side, local));
            live.units
                .indices()
                .map(move |unit| Place::Unit(side, unit))
                .chain(locals)
                .chain([Place::StackPointer(side)])
        };
        (of(Side::New).chain(of(Side::Old)).collect(), of(Side::New).count())
    }

    fn resume(&mut self, block: Block, places: &[Place], start: &Arrival) -> Path {
        self.forget_locals();
        let mut registers = [Side::Old, Side::New].map(|side| Registers::new(Source::Dead(side), FALSE));
        for (&place, &cell) in places.iter().zip(&*start.cells) {
            match place {
                Place::StackPointer(side) => registers[side as usize].stack_pointer = cell.bits,
                Place::Unit(side, unit) => registers[side as usize].set_unit(unit, cell),
                Place::Local(side, local) => self.set_local(side, local, cell),
            }
        }
        Check::path_from([block; 2], start.past.clone(), registers.map(Rc::new))
    }

    fn arrive(&mut self, walk: &mut Walk, path: Path, block: Block) {
        let join = walk.joins.entry(block).or_insert_with(|| Join { places: self.places(block), ..Join::default() });
        let contents = |&place: &Place| match place {
            Place::StackPointer(side) => path.registers[side as usize].stack_pointer.into(),
            Place::Unit(side, unit) => self.unit(&path.registers[side as usize], unit),
            Place::Local(side, local) => self.local(side, local, 1),
        };
        let mut cells: Rc<[Cell]> = join.places.0.iter().map(contents).collect();
        if self.new.version.pass == "make-selects" {
            Rc::make_mut(&mut cells).iter_mut().for_each(|cell| *cell = self.as_chosen(path.past.facts, *cell));
        }
        if self.invariants != Invariants::Equalities {
            let (new, old) = Rc::make_mut(&mut cells).split_at_mut(join.places.1);
            self.equate(path.past.facts, new, old);
        }
        walk.reached.push((block, Arrival { cells, past: path.past }));
    }

    /// Runs the new code's block, and as much of the old code's as goes with it.
    pub fn step(&mut self, path: &mut Path) -> Going<Exits> {
        let exits = self.run_block(path, Side::New)?;
        self.memory_after.insert(path.blocks[Side::New as usize], path.past.memory);
        if path.old_exits.is_none() && exits.len() > 1 {
            let (mark, mut attempt) = (self.mark(), path.clone());
            match self.run_block(&mut attempt, Side::Old) {
                Ok(old_exits)
                    if !Check::is_ahead(path, &attempt)
                        && (old_exits.len() > 2 || have_same_targets(&exits, &old_exits)) =>
                {
                    *path = Path { old_exits: Some(old_exits), ..attempt }
                }
                Ok(_) | Err(Stop::Behind) => self.undo(mark),
                Err(failure) => return Err(failure),
            }
        }
        Ok(exits)
    }

    /// Has the new code take a way out of its block, unless the path has already ruled that out.
    pub fn take(&mut self, path: &mut Path, (condition, to): (Term, Option<Block>)) -> Going<bool> {
        if condition != TRUE {
            let opposite = self.terms.not(condition);
            if self.is_recent(path.past.facts, opposite) {
                return Ok(false);
            }
            path.edge = (condition, path.past.facts);
            self.assume(&mut path.past.facts, condition);
        }
        to.map_or(Ok(()), |to| self.enter(path, Side::New, to)).map(|()| true)
    }

    fn explore(&mut self, walk: &mut Walk, mut path: Path, depth: u32) -> Going<()> {
        if path.lead >= MAX_LEAD || self.lemmas.budget == 0 {
            return Err(Cause::Lost.into());
        }
        let exits = self.step(&mut path)?;
        let Some((&last, others)) = exits.split_last() else { return self.meet(walk, path, None, depth) };
        for &exit in others {
            let (mark, mut path) = (self.mark(), path.clone());
            if self.take(&mut path, exit)? {
                self.meet(walk, path, exit.1, depth)?;
            }
            self.undo(mark);
        }
        if self.take(&mut path, last)? { self.meet(walk, path, last.1, depth) } else { Ok(()) }
    }

    /// Goes on from where the new code has entered a block, or has ended.
    fn meet(&mut self, walk: &mut Walk, mut path: Path, goal: Option<Block>, depth: u32) -> Going<()> {
        walk.visits_left = walk.visits_left.checked_sub(1).filter(|_| self.lemmas.budget > 0).ok_or(Cause::Lost)?;
        match (self.catch_up(&mut path, goal)?, goal) {
            (Progress::Aligned, Some(block))
                if [self.old, self.new].iter().any(|code| code.cfg.predecessors(block).len() > 1)
                    || depth >= MAX_DEPTH
                    || walk.joins.contains_key(&block) =>
            {
                self.prove_claims(&path, block)?;
                self.arrive(walk, path, block);
                Ok(())
            }
            (Progress::Aligned | Progress::Stuck, _) => self.explore(walk, path, depth + 1),
            (Progress::Ended, _) => Ok(()),
            (Progress::Forks(_), _) if depth > MAX_DEPTH + MAX_LEAD => Err(Cause::Lost.into()),
            (Progress::Forks(exits), _) => exits.into_iter().try_for_each(|exit| {
                let (mark, mut path) = (self.mark(), path.clone());
                self.fork(&mut path, exit);
                self.meet(walk, path, goal, depth + 1).map(|()| self.undo(mark))
            }),
        }
    }
}
