//! Where the caller's stack pointer and registers are at one point of a function.

use gimli::Register;
use gimli::write::{CallFrameInstruction, Expression};
use smallvec::SmallVec;
use tinsel_ir::mir::Inst;
use tinsel_ir::tables::{PhysReg, UnitSet};

use super::registers::Registers;
use crate::moves::{Move, Sum, Term};

/// An address on the stack. It counts from the caller's stack pointer, or else from where an instruction has put the
/// function's own by an amount that is not known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Address {
    pub moved_by: Option<Inst>,
    pub offset: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    /// What a kept register held on entry.
    Kept(PhysReg),
    Address(Address),
}

#[derive(Clone, Default)]
pub(super) struct State {
    /// A kept register that holds its own value is not among these.
    pub registers: SmallVec<[(PhysReg, Content); 4]>,
    pub slots: SmallVec<[(Address, Content); 12]>,
    /// The units of the kept registers whose values are in themselves, and in no slot.
    pub unsaved: UnitSet,
}

/// Where a value is, in DWARF's terms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// It is a register plus a number.
    Sum(Register, i32),
    /// In memory, so far from the caller's stack pointer.
    Frame(i32),
    /// In memory, so far from a register, and then with a number added.
    Memory(Register, i32, i32),
}

/// A line of the unwinder's table.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Row {
    /// The caller's stack pointer. If that is lost, unwinding stops.
    pub cfa: Option<Place>,
    /// The kept registers that do not hold their own values.
    pub saved: SmallVec<[(Register, Place); 12]>,
}

impl State {
    pub fn on_entry(registers: &Registers) -> State {
        let top = Content::Address(Address { moved_by: None, offset: -registers.pushed_bytes() });
        let unsaved = registers.kept.iter().fold(UnitSet::EMPTY, |all, &reg| all | registers.machine.rules.units(reg));
        State {
            registers: registers.stack_pointer.map(|reg| (reg, top)).into_iter().collect(),
            unsaved,
            ..State::default()
        }
    }

    fn listed(&self, reg: PhysReg) -> Option<Content> {
        self.registers.iter().find(|held| held.0 == reg).map(|held| held.1)
    }

    pub fn address(&self, Sum(reg, offset): Sum) -> Option<Address> {
        let Content::Address(base) = self.listed(reg)? else { return None };
        Some(Address { offset: base.offset.checked_add(offset.try_into().ok()?)?, ..base })
    }

    fn in_slot(&self, address: Address) -> Option<Content> {
        self.slots.iter().find(|slot| slot.0 == address).map(|slot| slot.1)
    }

    fn is_saved(&self, kept: PhysReg) -> bool {
        self.slots.iter().any(|slot| slot.1 == Content::Kept(kept))
    }

    pub fn content(&self, term: Term, registers: &Registers) -> Option<Content> {
        let is_unsaved = |reg| {
            registers.kept.contains(&reg)
                && self.unsaved.includes(registers.machine.rules.units(reg))
                && !self.is_saved(reg)
        };
        match term {
            Term::Sum(Sum(reg, 0), _) => self.listed(reg).or_else(|| is_unsaved(reg).then_some(Content::Kept(reg))),
            Term::Sum(sum, _) => self.address(sum).map(Content::Address),
            Term::Loaded(address, _) => self.in_slot(self.address(address?)?),
            _ => None,
        }
    }

    /// Follows an instruction that also spoils some units. Only if it `may_save` do its stores count.
    pub fn apply(&mut self, moves: &[Move], spoiled: UnitSet, may_save: bool, registers: &Registers) {
        let rules = registers.machine.rules;
        let (mut set, mut stored) = (SmallVec::<[_; 10]>::new(), SmallVec::<[_; 10]>::new());
        for &step in moves {
            match step {
                Move::Set(reg, term) => set.push((reg, self.content(term, registers))),
                Move::Store(to, term) if may_save => {
                    stored.extend(to.and_then(|to| self.address(to)).zip(self.content(term, registers)));
                }
                Move::Store(..) => {}
            }
        }
        for (address, content) in stored {
            match content {
                Content::Kept(kept) if !self.is_saved(kept) => {
                    self.unsaved = self.unsaved.without(rules.units(kept));
                    self.registers.retain(|held| held.1 != content);
                    self.slots.push((address, content));
                }
                Content::Address(top) if top.moved_by.is_none() && address.moved_by.is_some() => {
                    self.slots.push((address, content));
                }
                _ => {}
            }
        }
        let is_changed = |reg: PhysReg| rules.units(reg).overlaps(spoiled) || set.iter().any(|set| set.0 == reg);
        self.registers.retain(|held| !is_changed(held.0));
        for (reg, content) in set {
            match content {
                Some(own) if own == Content::Kept(reg) => self.registers.retain(|held| held.1 != own),
                content => self.registers.extend(content.map(|content| (reg, content))),
            }
        }
    }

    /// Gives up the slots below the stack pointer. What was in them is back in its register, or on its way there.
    pub fn release_below(&mut self, top: Address, registers: &Registers) {
        let is_gone =
            |at: Address| if at.moved_by == top.moved_by { at.offset < top.offset } else { top.moved_by.is_none() };
        self.slots.retain(|&mut (at, content)| {
            if let Content::Kept(kept) = content
                && is_gone(at)
            {
                self.unsaved |= registers.machine.rules.units(kept);
            }
            !is_gone(at)
        });
    }

    /// `bases` are the registers to count from, the best first.
    pub fn row(&self, bases: &[PhysReg], registers: &Registers) -> Row {
        let addresses = || {
            let all = bases.iter().copied().chain(self.registers.iter().map(|held| held.0));
            all.filter_map(|reg| Some((registers.number(reg)?, self.address(Sum(reg, 0))?)))
        };
        let beside = |at: Address| addresses().find(|base| base.1.moved_by == at.moved_by);
        let in_memory =
            |at: Address, added| beside(at).map(|(reg, base)| Place::Memory(reg, at.offset - base.offset, added));
        let cfa = beside(Address { moved_by: None, offset: 0 }).map(|(reg, base)| Place::Sum(reg, -base.offset));
        let cfa = cfa.or_else(|| {
            self.slots.iter().find_map(|&(at, content)| match content {
                Content::Address(top) => in_memory(at, -top.offset),
                Content::Kept(_) => None,
            })
        });
        let kept = |content| if let Content::Kept(kept) = content { Some(kept) } else { None };
        let stored = self.slots.iter().filter_map(|&(at, content)| {
            Some((kept(content)?, if at.moved_by.is_none() { Place::Frame(at.offset) } else { in_memory(at, 0)? }))
        });
        let copied = self.registers.iter().filter_map(|&(reg, content)| {
            Some((kept(content).filter(|&kept| !self.is_saved(kept))?, Place::Sum(registers.number(reg)?, 0)))
        });
        let saved = stored.chain(copied).filter_map(|(kept, place)| Some((registers.number(kept)?, place))).collect();
        Row { cfa, saved }
    }
}

fn expression(base: Register, offset: i32, added: Option<i32>) -> Expression {
    let number = |value: i32, is_signed| crate::leb128::leb128(value.into(), is_signed, 1);
    let mut bytes = [&[gimli::DW_OP_bregx.0][..], &number(base.0.into(), false), &number(offset, true)].concat();
    if let Some(added) = added {
        bytes.extend([gimli::DW_OP_deref.0, gimli::DW_OP_consts.0].into_iter().chain(number(added, true)));
        bytes.push(gimli::DW_OP_plus.0);
    }
    Expression::raw(bytes)
}

impl Row {
    fn place_of(&self, reg: Register) -> Option<Place> {
        self.saved.iter().find(|saved| saved.0 == reg).map(|saved| saved.1)
    }

    /// Whether they differ only in where a value lies that its own register holds too.
    pub fn agrees_with(&self, other: &Row) -> bool {
        let in_memory = |row: &Row| row.saved.iter().filter(|saved| !matches!(saved.1, Place::Sum(..))).count();
        self.cfa == other.cfa && in_memory(self) == in_memory(other)
    }

    /// The rules that lead from `old` to this.
    pub fn changes_from(&self, old: &Row, return_address: Register, mut add: impl FnMut(CallFrameInstruction)) {
        use CallFrameInstruction as Rule;
        match (old.cfa, self.cfa) {
            (old, new) if old == new => {}
            (Some(Place::Sum(old, _)), Some(Place::Sum(reg, offset))) if old == reg => add(Rule::CfaOffset(offset)),
            (Some(Place::Sum(_, old)), Some(Place::Sum(reg, offset))) if old == offset => add(Rule::CfaRegister(reg)),
            (_, Some(Place::Sum(reg, offset))) => add(Rule::Cfa(reg, offset)),
            (_, Some(Place::Memory(reg, offset, added))) => {
                add(Rule::CfaExpression(expression(reg, offset, Some(added))))
            }
            _ => {}
        }
        let was_lost = |reg| old.cfa.is_none() && reg == return_address;
        let restored = old.saved.iter().map(|saved| saved.0).chain(old.cfa.is_none().then_some(return_address));
        restored.filter(|&reg| self.place_of(reg).is_none()).for_each(|reg| add(Rule::Restore(reg)));
        for &(reg, place) in self.saved.iter().filter(|new| old.place_of(new.0) != Some(new.1) || was_lost(new.0)) {
            add(match place {
                Place::Sum(other, _) => Rule::Register(reg, other),
                Place::Frame(offset) => Rule::Offset(reg, offset),
                Place::Memory(base, offset, _) => Rule::Expression(reg, expression(base, offset, None)),
            });
        }
        if self.cfa.is_none() {
            add(Rule::Undefined(return_address));
        }
    }
}
