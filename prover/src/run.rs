//! What one side of a rule has done to memory, registers and control.

use tinsel_tables::PhysReg;

use super::case::{Case, Datum};
use super::logic::{FALSE, TRUE, Term, Terms};

/// Addresses of all widths are compared at this one.
const ADDRESS_BITS: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub struct Access {
    pub address: Term,
    pub bytes: u32,
    pub when: Term,
    pub is_write: bool,
}

impl Access {
    /// Whether the address is a multiple of the size, which is a power of two.
    pub fn is_aligned(&self, terms: &mut Terms) -> Term {
        let below = terms.like(self.address, u128::from(self.bytes) - 1);
        let misalignment = terms.and(self.address, below);
        terms.is(misalignment, 0)
    }

    /// The address of each byte.
    pub fn addresses(&self, case: &mut Case) -> Vec<Term> {
        let at = |offset: u32| {
            let address = case.terms.offset(self.address, offset.into());
            case.terms.zext(address, ADDRESS_BITS)
        };
        (0..self.bytes).map(at).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Write {
    pub address: Term,
    byte: Term,
    pub poison: Term,
    when: Term,
}

/// An effect that the other side must have too, with the same operands and in the same order.
#[derive(Clone, PartialEq)]
pub struct Event {
    pub what: &'static str,
    pub when: Term,
    pub operands: Vec<Term>,
}

pub struct Run {
    pub accesses: Vec<Access>,
    pub writes: Vec<Write>,
    /// The named registers that have been written.
    pub registers: Vec<(PhysReg, Term)>,
    /// Those of them whose writes no liveness knows of.
    pub set_by_name: Vec<PhysReg>,
    /// Calls and transfers of register lists.
    pub events: Vec<Event>,
    /// The ways in which control may leave. At most one is taken.
    pub exits: Vec<Event>,
    /// Whether control has not left.
    pub continues: Term,
    pub has_barrier: Term,
    pub is_undefined: Term,
    /// Whether every `does` has given a value wherever it needed one.
    pub has_meaning: Term,
    /// The variables that stand for what a meaning leaves open.
    pub choices: Vec<Term>,
    /// The products that may be fused with an addition.
    pub fusable: Vec<Term>,
    /// Whether memory may hold poison at the start. To a machine instruction, it holds bits.
    pub sees_poison: bool,
}

impl Run {
    pub fn new() -> Run {
        let (accesses, writes, registers, set_by_name, events, exits, choices, fusable, sees_poison) =
            Default::default();
        let (continues, has_meaning, has_barrier, is_undefined) = (TRUE, TRUE, FALSE, FALSE);
        Run {
            accesses,
            writes,
            registers,
            set_by_name,
            events,
            exits,
            continues,
            has_barrier,
            is_undefined,
            has_meaning,
            choices,
            fusable,
            sees_poison,
        }
    }

    pub fn choice(&mut self, case: &mut Case, width: u32) -> Term {
        let choice = case.terms.fresh(width);
        self.choices.extend(case.terms.words(choice));
        choice
    }

    pub fn undefined_if(&mut self, case: &mut Case, when: Term, condition: Term) {
        let both = case.terms.and(when, condition);
        self.is_undefined = case.terms.or(self.is_undefined, both);
    }

    pub fn register(&self, case: &mut Case, reg: PhysReg) -> Term {
        let info = case.rules.register(reg);
        if info.is_zero {
            return case.terms.constant(0, info.bits.into());
        }
        let overlaps = |other: PhysReg| other == reg || case.rules.units(other).overlaps(info.units);
        match self.registers.iter().rev().find(|written| overlaps(written.0)) {
            Some(&(written, value)) if written == reg => value,
            Some(_) => case.terms.fresh(info.bits.into()),
            None => case.terms.var(&format!("${}", info.name), info.bits.into()),
        }
    }

    pub fn load(&mut self, case: &mut Case, address: Term, bytes: u32, when: Term) -> Datum {
        let access = Access { address, bytes, when, is_write: false };
        self.accesses.push(access);
        // One variable for the whole access lets its bytes join up again.
        let unseen = case.terms.fresh(8 * bytes);
        let (mut parts, mut poison) = (Vec::new(), FALSE);
        for (address, index) in access.addresses(case).into_iter().zip(0..) {
            let unseen = case.terms.extract(unseen, 8 * index, 8);
            let byte = self.overlay(case, address, unseen);
            parts.push(byte.bits);
            poison = case.terms.or(poison, byte.poison[0]);
        }
        Datum { bits: case.terms.join(&parts), poison: vec![poison] }
    }

    pub fn store(&mut self, case: &mut Case, address: Term, value: Term, poison: Term, when: Term) {
        let access = Access { address, bytes: case.terms.width(value) / 8, when, is_write: true };
        self.accesses.push(access);
        for (address, index) in access.addresses(case).into_iter().zip(0..) {
            self.writes.push(Write { address, byte: case.terms.extract(value, 8 * index, 8), poison, when });
        }
    }

    /// What a byte holds now, without reading it.
    pub fn byte(&self, case: &mut Case, address: Term) -> Datum {
        let unseen = case.terms.fresh(8);
        self.overlay(case, address, unseen)
    }

    /// Whether each of some bytes is poison now.
    pub fn poison_at(&self, case: &mut Case, address: Term, bytes: u32) -> Vec<Term> {
        let addresses = Access { address, bytes, when: TRUE, is_write: false }.addresses(case);
        addresses.into_iter().map(|address| self.byte(case, address).poison[0]).collect()
    }

    fn overlay(&self, case: &mut Case, address: Term, unseen: Term) -> Datum {
        let terms = &mut case.terms;
        let mut byte = Datum::from(first_contents(terms, &mut case.memory, address, unseen));
        if self.sees_poison {
            let unseen = terms.fresh(1);
            byte.poison[0] = first_contents(terms, &mut case.poisoned_memory, address, unseen);
        }
        for write in &self.writes {
            let is_here = terms.eq(write.address, address);
            let hits = terms.and(write.when, is_here);
            (byte.bits, byte.poison[0]) =
                (terms.ite(hits, write.byte, byte.bits), terms.ite(hits, write.poison, byte.poison[0]));
        }
        byte
    }
}

/// What a byte held before either side ran: `unseen`, unless it is one that has been looked at.
fn first_contents(terms: &mut Terms, memory: &mut Vec<(Term, Term)>, address: Term, unseen: Term) -> Term {
    if let Some(&(_, byte)) = memory.iter().find(|seen| seen.0 == address) {
        return byte;
    }
    let mut byte = unseen;
    for &(seen, contents) in &*memory {
        let is_same = terms.eq(seen, address);
        byte = terms.ite(is_same, contents, byte);
    }
    memory.push((address, byte));
    byte
}
