//! The state of both versions on one path.

use std::rc::Rc;

use smallvec::SmallVec;
use tinsel_ir::mir::Block;

use super::access::{Access, Range};
use super::calls::Event;
use super::registers::Registers;
use crate::logic::{FALSE, Term};

/// Which version of the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Old,
    New,
}

/// A value. Where it is poison, its bits mean nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub bits: Term,
    pub poison: Term,
}

impl From<Term> for Cell {
    fn from(bits: Term) -> Cell {
        Cell { bits, poison: FALSE }
    }
}

/// A state of memory: that at the start of a block, after so many of the new code's stores and calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    pub since: Option<Block>,
    pub changes: u32,
}

impl Memory {
    /// What never changes.
    pub const CONSTANT: Memory = Memory { since: None, changes: u32::MAX };

    pub fn next(self) -> Memory {
        Memory { changes: self.changes + 1, ..self }
    }
}

/// Where a block can go, and when. `None` stands for undefined behaviour.
pub type Exits = SmallVec<[(Term, Option<Block>); 2]>;

/// A list of terms in [`Lists`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct List(usize);

/// Lists that share their tails.
#[derive(Default)]
pub struct Lists(Vec<(Term, List)>);

impl Lists {
    pub fn push(&mut self, list: &mut List, term: Term) {
        self.0.push((term, *list));
        *list = List(self.0.len());
    }

    /// The newest first.
    pub fn iter(&self, mut list: List) -> impl Iterator<Item = Term> + Clone {
        std::iter::from_fn(move || {
            let term;
            (term, list) = self.0[list.0.checked_sub(1)?];
            Some(term)
        })
    }

    pub fn shared_tail(&self, mut a: List, mut b: List) -> List {
        while a != b {
            let newer = if a.0 > b.0 { &mut a } else { &mut b };
            *newer = self.0[newer.0 - 1].1;
        }
        a
    }
}

/// What a path knows beyond the values, and keeps through joins.
#[derive(Clone, Default, PartialEq)]
pub struct Past {
    pub memory: Memory,
    pub facts: List,
    /// What the old code has loaded, so that the new code may.
    pub loaded: List,
    /// What the new code has loaded early, and the old code must still.
    pub owed: Vec<Range>,
    /// The old code may have taken the address of a local.
    pub is_exposed: bool,
}

/// What the new code has done since the two were last at the start of one block.
#[derive(Clone, Default)]
pub struct Trace {
    pub accesses: Vec<Access>,
    pub events: Vec<Rc<Event>>,
    /// What must hold for its behaviour to be defined.
    pub claims: Vec<Term>,
    /// How many of each the old code has got past.
    pub passed: Counts,
    /// The old code's accesses since its last event.
    pub old_accesses: Vec<Access>,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub accesses: usize,
    pub events: usize,
    pub claims: usize,
}

#[derive(Clone)]
pub struct Path {
    pub past: Past,
    pub trace: Trace,
    pub registers: [Rc<Registers>; 2],
    /// The block that each side is in.
    pub blocks: [Block; 2],
    /// The old code's ways out of its block, once it has run that.
    pub old_exits: Option<Exits>,
    /// The memory as the old code sees it, which lags behind the new code's.
    pub old_memory: Memory,
    /// The condition of the new code's latest branch, and the facts before it.
    pub edge: (Term, List),
    /// How many blocks the new code has entered that the old code has not.
    pub lead: u32,
}
