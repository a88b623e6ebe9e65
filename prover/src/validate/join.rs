//! Sums up the states in which the two sides reach a block, in one of which each is an instance.
//!
//! Each place has a column of terms, one for each way in. A place whose terms all agree keeps that term. The others get
//! variables, the same one for the same column, which is what relates the two sides.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use tinsel_ir::mir::Block;

use super::attempts::Invariants;
use super::check::Check;
use super::names::Name;
use super::path::{Cell, List};
use crate::logic::{FALSE, Facts, TRUE, Term, mask};

/// The widths at which one side's value may be the low part of the other's.
const PARTS: [u32; 5] = [64, 32, 16, 8, 1];

type Column = SmallVec<[Term; 6]>;

/// The state at the start of a trip round a loop, and that at its end.
pub type Trip = [std::rc::Rc<[Cell]>; 2];

/// The states that arrive, and then the start and the end of each trip. The places of the new code come first.
pub struct Ways<'a> {
    pub block: Block,
    pub arrivals: Vec<&'a [Cell]>,
    pub trips: &'a [Trip],
    pub new_places: usize,
}

struct Joiner<'c, 'a> {
    check: &'c mut Check<'a>,
    block: Block,
    arrivals: usize,
    known: FxHashMap<Column, Term>,
    /// The new code's columns, each with its term.
    new: Vec<(Column, Term)>,
    /// The same for the low parts of the first so many.
    parts: FxHashMap<Column, Term>,
    parted: usize,
    new_poison: Vec<(Column, Term)>,
    /// The place that is being joined, and the bit within it, which name a variable.
    place: u32,
}

impl Check<'_> {
    /// Gives one term to the values that the two sides have in different terms, as far as they can be shown to be equal.
    pub fn equate(&mut self, facts: List, new: &mut [Cell], old: &mut [Cell]) {
        const MAX_CANDIDATES: usize = 12;

        let terms = |cells: &[Cell]| cells.iter().map(|cell| cell.bits).collect::<FxHashSet<_>>();
        let (in_old, in_new) = (terms(old), terms(new));
        let mut strays: Vec<_> = new.iter_mut().filter(|cell| !in_old.contains(&cell.bits)).collect();
        strays.sort_by_key(|cell| std::cmp::Reverse(cell.bits));
        strays.truncate(MAX_CANDIDATES);
        for own in old.iter_mut().filter(|cell| !in_new.contains(&cell.bits) && cell.poison != TRUE) {
            let width = self.terms.width(own.bits);
            let wide_enough: Vec<_> =
                strays.iter().filter(|cell| self.terms.width(cell.bits) >= width).map(|cell| **cell).collect();
            let candidates: Vec<_> = wide_enough.into_iter().map(|cell| self.resized(cell, width).bits).collect();
            if !candidates.contains(&own.bits) {
                own.bits = candidates
                    .into_iter()
                    .find(|&bits| self.are_equal(facts, bits, own.bits, own.poison))
                    .unwrap_or(own.bits);
            }
        }
    }

    pub fn join(&mut self, ways: &Ways) -> Vec<Cell> {
        let states: SmallVec<[&[Cell]; 8]> =
            ways.arrivals.iter().copied().chain(ways.trips.iter().flatten().map(|state| &**state)).collect();
        let (known, new, parts, new_poison) = Default::default();
        let mut joiner = Joiner {
            check: self,
            block: ways.block,
            arrivals: ways.arrivals.len(),
            known,
            new,
            parts,
            parted: 0,
            new_poison,
            place: 0,
        };
        let join = |place: usize| {
            let first = states[0][place];
            if states.iter().all(|state| state[place] == first) {
                return first;
            }
            let (mut bits, poison): (Column, Column) =
                states.iter().map(|state| (state[place].bits, state[place].poison)).unzip();
            // A spill slot may have held registers of several widths.
            let width = bits.iter().map(|&term| joiner.check.terms.width(term)).max().unwrap_or(1);
            bits.iter_mut().for_each(|term| *term = joiner.widened(*term, width));
            joiner.place = (place as u32) << 8;
            if place < ways.new_places { joiner.new_cell(bits, poison) } else { joiner.old_cell(bits, poison) }
        };
        (0..states[0].len()).map(join).collect()
    }
}

impl Joiner<'_, '_> {
    fn widened(&mut self, term: Term, width: u32) -> Term {
        let missing @ 1.. = width - self.check.terms.width(term) else { return term };
        let upper = self.check.variable(Name::Choice(u32::MAX, 1, [term, FALSE]), missing);
        self.check.terms.concat(upper, term)
    }

    /// The term of a column that is the same on every way in, and that no trip changes.
    fn fixed(&self, column: &[Term]) -> Option<Term> {
        let (arriving, trips) = column.split_at(self.arrivals);
        (arriving.iter().all(|&term| term == column[0]) && trips.chunks(2).all(|trip| trip[0] == trip[1]))
            .then_some(column[0])
    }

    fn new_cell(&mut self, bits: Column, poison: Column) -> Cell {
        let term =
            if self.check.invariants == Invariants::Equalities { self.term(&bits) } else { self.term_of_parts(&bits) };
        self.new.push((bits, term));
        let is_new = self.fixed(&poison).is_none() && !self.known.contains_key(&poison);
        self.place |= 0xff;
        let cause = self.term(&poison);
        self.new_poison.extend(is_new.then_some((poison, cause)));
        Cell { bits: term, poison: cause }
    }

    /// The old code may be taken to have less poison than it does, and any bits where it has poison.
    fn old_cell(&mut self, bits: Column, poison: Column) -> Cell {
        let open = |way: usize| poison[way] == TRUE;
        let suits = |theirs: &Column| {
            self.check.terms.width(theirs[0]) == self.check.terms.width(bits[0])
                && (0..bits.len()).all(|way| open(way) || theirs[way] == bits[way])
        };
        let is_partly_open =
            poison.contains(&TRUE) && !self.known.contains_key(&bits) && self.fixed(&poison) != Some(TRUE);
        let found = is_partly_open
            .then(|| self.new.iter().filter(|new| suits(&new.0)).max_by_key(|new| self.fixed(&new.0).is_none()))
            .flatten();
        let term = found.map(|new| new.1).unwrap_or_else(|| self.term_of_parts(&bits));
        let cause = self.fixed(&poison).or_else(|| self.known.get(&poison).copied()).unwrap_or_else(|| {
            let terms = &mut self.check.terms;
            let causes: Vec<_> = poison.iter().map(|&own| terms.disjuncts(own, 64)).collect();
            let is_implied = |theirs: &Column| {
                (0..poison.len()).all(|way| {
                    theirs[way] == FALSE
                        || open(way)
                        || terms.disjuncts(theirs[way], 64).iter().all(|it| causes[way].contains(it))
                })
            };
            let implied: Vec<_> = self.new_poison.iter().filter(|new| is_implied(&new.0)).map(|new| new.1).collect();
            terms.any(implied)
        });
        Cell { bits: term, poison: cause }
    }

    fn slice(&mut self, column: &[Term], low: u32, width: u32) -> Column {
        column.iter().map(|&term| self.check.terms.extract(term, low, width)).collect()
    }

    /// The term of a column, made of the low parts of new ones as far as those agree with it.
    fn term_of_parts(&mut self, column: &Column) -> Term {
        if let Some(term) = self.fixed(column).or_else(|| self.known.get(column).copied()) {
            return term;
        }
        while let Some((whole, term)) = self.new.get(self.parted).cloned() {
            let width = self.check.terms.width(term);
            for part in PARTS.into_iter().filter(|&part| part <= width) {
                let low = self.slice(&whole, 0, part);
                self.parts.entry(low).or_insert(self.check.terms.extract(term, 0, part));
            }
            self.parted += 1;
        }
        let (width, shares_bits) = (self.check.terms.width(column[0]), self.check.invariants != Invariants::Equalities);
        for part in PARTS.into_iter().filter(|&part| part <= width && (part > 1 || width == 1 || shares_bits)) {
            let low = self.slice(column, 0, part);
            let Some(&low) = self.parts.get(&low).filter(|_| self.fixed(&low).is_none() || part >= 32) else {
                continue;
            };
            if part == width {
                return low;
            }
            let high = self.slice(column, part, width - part);
            self.place += part;
            let high = self.term_of_parts(&high);
            return self.check.terms.concat(high, low);
        }
        let half = width / 2;
        let low = if half >= 32 { Some(self.slice(column, 0, half)) } else { None };
        if let Some(low) = low.and_then(|low| self.fixed(&low)) {
            let high = self.slice(column, half, width - half);
            self.place += half;
            let high = self.term_of_parts(&high);
            return self.check.terms.concat(high, low);
        }
        self.term(column)
    }

    fn term(&mut self, column: &Column) -> Term {
        if let Some(term) = self.fixed(column).or_else(|| self.known.get(column).copied()) {
            return term;
        }
        let variable = self.check.variable(Name::Joined(self.block, self.place), self.check.terms.width(column[0]));
        let counter = if self.check.invariants == Invariants::Counters { self.counter(column) } else { None };
        let term = match counter {
            Some(counter) => counter,
            None if self.check.invariants == Invariants::Equalities => variable,
            None => {
                let facts = self.facts(column);
                self.check.terms.constrained(variable, facts)
            }
        };
        self.known.insert(column.clone(), term);
        term
    }

    /// What is known of the bits on every way. A value that keeps growing is taken to fill its next part.
    fn facts(&self, column: &[Term]) -> Facts {
        let terms = &self.check.terms;
        let meet = |a: Facts, b: Facts| Facts {
            zeros: a.zeros & b.zeros,
            ones: a.ones & b.ones,
            sign_bits: a.sign_bits.min(b.sign_bits),
        };
        let (mut facts, mut losses) = (terms.facts(column[0]), 0);
        for (way, &term) in column.iter().enumerate() {
            let before = facts;
            facts = meet(facts, terms.facts(term));
            losses += usize::from(way >= self.arrivals && facts.sign_bits < before.sign_bits);
        }
        if losses < 2 {
            return facts;
        }
        let (width, aligned) = (terms.width(column[0]), facts.zeros & mask(facts.zeros.trailing_ones()));
        let is_signed = facts.zeros >> (width - 1) == 0;
        let used = width - facts.sign_bits + u32::from(is_signed);
        let kept = PARTS.into_iter().rfind(|&part| used <= part && part < width).unwrap_or(width);
        let upper = if is_signed { 0 } else { mask(width) & !mask(kept) };
        Facts { zeros: aligned | upper, ones: 0, sign_bits: (width - kept + u32::from(is_signed)).max(1) }
    }

    /// The start plus a multiple of the number of trips, if each trip adds the same constant.
    fn counter(&mut self, column: &[Term]) -> Option<Term> {
        let ((arriving, trips), terms) = (column.split_at(self.arrivals), &mut self.check.terms);
        let steps: Column = trips.chunks(2).map(|trip| terms.sub(trip[1], trip[0])).collect();
        let (&step, width) = (steps.first().filter(|&&step| terms.value(step).is_some())?, terms.width(column[0]));
        if width == 1 || steps.iter().any(|&other| other != step) || arriving.iter().any(|&start| start != column[0]) {
            return None;
        }
        let trips = self.check.variable(Name::Trips(self.block), 128);
        let trips = self.check.terms.zext(trips, width);
        let distance = self.check.terms.mul(trips, step);
        Some(self.check.terms.add(column[0], distance))
    }
}
