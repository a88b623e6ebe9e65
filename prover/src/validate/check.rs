//! The comparison of two versions of a function, and the values of their locals.

use rustc_hash::FxHashMap;
use tinsel_ir::Machine;
use tinsel_ir::mir::{Block, Module, Slot};

use super::attempts::{Attempt, Invariants};
use super::claims::{self, Claim};
use super::code::{Code, Local};
use super::failure::{Going, unsupported};
use super::hints::Hints;
use super::lifetimes;
use super::names::{Name, Object};
use super::path::{Cell, Lists, Memory, Side};
use super::registers::unit_widths;
use super::replay::Replay;
use super::stack::Frame;
use crate::logic::{FALSE, Lemmas, Term, Terms};

/// What one check may spend on claims that it cannot prove.
const FIRST_STEPS: usize = 600_000;
const STEPS_PER_INST: usize = 1000;
const TERMS_PER_INST: usize = 4;

/// What is compared.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub module: &'a Module,
    pub machine: &'a Machine,
    pub old: &'a Code<'a>,
    pub new: &'a Code<'a>,
}

pub struct Check<'a> {
    pub module: &'a Module,
    pub machine: &'a Machine,
    pub old: &'a Code<'a>,
    pub new: &'a Code<'a>,
    pub invariants: Invariants,
    pub lemmas: &'a mut Lemmas,
    pub terms: Terms,
    pub names: FxHashMap<(Name, u32), Term>,
    pub lists: Lists,
    pub objects: FxHashMap<Term, Object>,
    /// The stack objects of the old code that the new code keeps in others.
    pub hosts: FxHashMap<Slot, Slot>,
    pub hints: Hints,
    pub claims: FxHashMap<Block, Vec<Claim>>,
    /// Set if the new code has a frame and the old code has none.
    pub frame: Option<Frame>,
    pub entry_stack_pointer: Term,
    pub unit_widths: Vec<u32>,
    /// Set while the two run on particular values.
    pub replay: Option<Box<Replay>>,
    /// The memory after each event on the latest path.
    pub event_memories: Vec<Memory>,
    /// The memory at the end of each block of the new code.
    pub memory_after: FxHashMap<Block, Memory>,
    locals: Locals,
}

/// The values of both sides' locals, with a way back to earlier ones.
struct Locals {
    /// Each with the stretch in which it was set.
    cells: [Vec<(Cell, u32)>; 2],
    stretch: u32,
    trail: Vec<(Side, Local, (Cell, u32))>,
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl<'a> Check<'a> {
    pub fn new(
        Pair { module, machine, old, new }: Pair<'a>,
        lemmas: &'a mut Lemmas,
        Attempt { invariants, keeps_whole }: Attempt,
    ) -> Going<Check<'a>> {
        let size = old.blocks.values().iter().map(Vec::len).sum::<usize>();
        lemmas.budget = FIRST_STEPS + STEPS_PER_INST * size;
        if old.function.signature != new.function.signature {
            return unsupported("results that go through memory");
        }
        let frame = (new.is_framed() && !old.is_framed()).then(|| Frame::new(old, new, machine)).transpose()?;
        let saved = frame.as_ref().map_or(0, |frame| frame.saved.len());
        let cells = [old.local_count(), new.local_count() + saved].map(|count| vec![(FALSE.into(), 0); count]);
        let mut check = Check {
            module,
            machine,
            old,
            new,
            invariants,
            lemmas,
            terms: Terms::with_capacity(TERMS_PER_INST * size),
            names: FxHashMap::with_capacity_and_hasher(size, Default::default()),
            lists: Lists::default(),
            objects: FxHashMap::default(),
            hosts: lifetimes::hosts(old, new)?,
            hints: Hints::new(old, new),
            claims: FxHashMap::default(),
            frame,
            entry_stack_pointer: FALSE,
            unit_widths: unit_widths(machine.rules)?,
            replay: None,
            event_memories: Vec::new(),
            memory_after: FxHashMap::default(),
            locals: Locals { cells, stretch: 0, trail: Vec::with_capacity(size.min(256)) },
        };
        check.terms.keeps_whole = keeps_whole;
        if new.version.pass == claims::PASS {
            claims::guess(old.function, new.function)
                .into_iter()
                .for_each(|(at, it)| check.claims.entry(at).or_default().push(it));
        }
        check.entry_stack_pointer = check.aligned(Name::StackPointer, check.pointer_bits(), machine.stack_align());
        Ok(check)
    }

    #[inline]
    pub fn code(&self, side: Side) -> &'a Code<'a> {
        if side == Side::Old { self.old } else { self.new }
    }

    /// `None` unless it has been set since [`Check::forget_locals`].
    #[inline]
    pub fn known(&self, side: Side, local: Local) -> Option<Cell> {
        let &(cell, stretch) = self.locals.cells[side as usize].get(local.0 as usize)?;
        (stretch == self.locals.stretch).then_some(cell)
    }

    #[inline]
    pub fn local(&mut self, side: Side, local: Local, width: u32) -> Cell {
        self.known(side, local).unwrap_or_else(|| self.variable(Name::Unset(side, local), width).into())
    }

    #[inline]
    pub fn set_local(&mut self, side: Side, local: Local, cell: Cell) {
        let Locals { cells, stretch, trail } = &mut self.locals;
        trail.push((side, local, std::mem::replace(&mut cells[side as usize][local.0 as usize], (cell, *stretch))));
    }

    pub fn forget_locals(&mut self) {
        self.locals.stretch += 1;
        self.locals.trail.clear();
    }

    pub fn mark(&self) -> Mark {
        Mark(self.locals.trail.len())
    }

    pub fn undo(&mut self, mark: Mark) {
        for (side, local, earlier) in self.locals.trail.drain(mark.0..).rev() {
            self.locals.cells[side as usize][local.0 as usize] = earlier;
        }
    }

    /// Cuts, or extends with zeros.
    #[inline]
    pub fn resized(&mut self, cell: Cell, width: u32) -> Cell {
        if self.terms.width(cell.bits) == width {
            cell
        } else {
            Cell { bits: self.terms.zext(cell.bits, width), ..cell }
        }
    }

    pub fn concat(&mut self, high: Cell, low: Cell) -> Cell {
        Cell { bits: self.terms.concat(high.bits, low.bits), poison: self.either(high.poison, low.poison) }
    }

    /// The OR of two truth values, which are mostly false.
    #[inline]
    pub fn either(&mut self, a: Term, b: Term) -> Term {
        if a == FALSE {
            b
        } else if b == FALSE {
            a
        } else {
            self.terms.or(a, b)
        }
    }
}
