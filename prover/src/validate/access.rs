//! Runs a load or a store. A load of the new code gives a variable that is named by its address and the state of memory.

use tinsel_ir::mir::{Inst, MemOperand, ValueRange};

use super::check::Check;
use super::failure::{Going, unsupported};
use super::names::Name;
use super::path::{Cell, List, Memory, Path, Side};
use crate::logic::Term;

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub base: Term,
    pub offset: i64,
    pub size: u32,
}

impl Range {
    pub fn end(self) -> i64 {
        self.offset.wrapping_add(self.size.into())
    }

    pub fn piece(self, from: u32, size: u32) -> Range {
        Range { offset: self.offset.wrapping_add(from.into()), size, ..self }
    }

    /// Where another's first byte lies in this one.
    pub fn place_of(self, other: Range) -> Option<u32> {
        u32::try_from(other.offset.wrapping_sub(self.offset))
            .ok()
            .filter(|&place| self.base == other.base && place < self.size)
    }

    pub fn covers(self, other: Range) -> bool {
        self.place_of(other).is_some_and(|place| place + other.size <= self.size)
    }

    pub fn overlaps(self, other: Range) -> bool {
        self.place_of(other).or(other.place_of(self)).is_some()
    }
}

#[derive(Clone, Copy)]
pub struct Access {
    pub inst: Inst,
    pub range: Range,
    pub value: Cell,
    pub is_store: bool,
    pub stack_pointer: Term,
    /// For the new code: a bit for each byte that the old code has matched.
    pub matched: u32,
    /// For the new code: the memory afterwards.
    pub memory: Memory,
    /// For the old code: twice the index of the access that it matches and one, or twice the index of that which it
    /// comes before. A store has none while it waits to be overwritten.
    pub time: Option<usize>,
}

impl Access {
    pub fn new(path: &Path, side: Side, inst: Inst, range: Range, value: Cell, is_store: bool) -> Access {
        let (stack_pointer, memory) = (path.registers[side as usize].stack_pointer, path.past.memory);
        Access { inst, range, value, is_store, stack_pointer, matched: 0, memory, time: None }
    }

    pub fn is_unmatched_store(&self) -> bool {
        self.is_store && self.matched == 0
    }
}

impl Check<'_> {
    pub fn range(&mut self, address: Term, size: u32) -> Range {
        let (base, offset) = match self.terms.value(address) {
            Some(number) => (self.terms.like(address, 0), number),
            None => self.terms.base_and_offset(address),
        };
        Range { base, offset: tinsel_ir::mir::sign_extend(offset as i64, self.terms.width(address).min(64)), size }
    }

    pub fn address(&mut self, range: Range) -> Term {
        let offset = self.terms.like(range.base, range.offset as u128);
        self.terms.add(range.base, offset)
    }

    pub fn mem(&self, side: Side, inst: Inst, is_store: bool) -> Option<&MemOperand> {
        let mems = self.code(side).function.mems(inst);
        if is_store { mems.first() } else { mems.last() }
    }

    pub fn is_plain(&self, side: Side, inst: Inst) -> bool {
        self.code(side).function.mems(inst).iter().all(MemOperand::is_plain)
    }

    /// A hint that an instruction of the new code stands for one of the old.
    pub fn has_same_origin(&self, old: Inst, new: Inst) -> bool {
        self.old.function[old].origin == self.new.function[new].origin
    }

    pub fn bytes_of(&mut self, cell: Cell, from: u32, count: u32) -> Cell {
        Cell { bits: self.terms.extract(cell.bits, 8 * from, 8 * count), ..cell }
    }

    /// What some bytes hold, as far as a load's memory operand lets them.
    pub fn contents(&mut self, side: Side, inst: Inst, memory: Memory, range: Range) -> Term {
        let mem = self.mem(side, inst, false).copied();
        let is_constant =
            mem.is_some_and(|mem| mem.invariant) || self.objects.get(&range.base).is_some_and(|it| it.is_constant);
        let memory = if is_constant && self.is_plain(side, inst) { Memory::CONSTANT } else { memory };
        let contents = self.variable(Name::Loaded(memory, range), 8 * range.size);
        self.within(contents, mem.filter(|mem| mem.size == range.size).and_then(|mem| mem.range))
    }

    fn within(&mut self, value: Term, range: Option<ValueRange>) -> Term {
        let width = self.terms.width(value);
        let Some(ValueRange { low, high }) = range.filter(|range| range.low < range.high) else { return value };
        let bits = |number: i64| 64 - (number ^ number >> 63).leading_zeros();
        let kept = self.terms.zext(value, (bits(low).max(bits(high - 1)) + u32::from(low < 0)).clamp(1, width));
        if low < 0 { self.terms.sext(kept, width) } else { self.terms.zext(kept, width) }
    }

    pub fn load(&mut self, path: &mut Path, side: Side, inst: Inst, address: Term, size: u32) -> Going<Cell> {
        let range = self.range(address, size);
        if let Some(held) =
            self.objects.get(&address).and_then(|object| object.holds).filter(|_| 8 * size == self.pointer_bits())
        {
            return Ok(held.into());
        } else if side == Side::New
            && let Some(saved) = self.load_from_stack(path, range)?
        {
            return Ok(saved);
        }
        let before = path.past.memory;
        if side == Side::New && !self.is_plain(side, inst) {
            path.past.memory = before.next();
        }
        if self.replay.is_some() {
            return self.access(path, side, inst, address, size, None);
        } else if side == Side::Old {
            return self.old_load(path, inst, range);
        }
        let value = self.contents(side, inst, before, range).into();
        path.trace.accesses.push(Access::new(path, side, inst, range, value, false));
        Ok(value)
    }

    pub fn store(
        &mut self,
        path: &mut Path,
        side: Side,
        inst: Inst,
        address: Term,
        value: Cell,
        stack_before: Term,
    ) -> Going<()> {
        let range = self.range(address, self.terms.width(value.bits) / 8);
        if side == Side::Old {
            return self.old_store(path, inst, range, value);
        } else if self.objects.get(&range.base).is_some_and(|object| object.is_new) {
            return unsupported("a value that is kept in a new stack object");
        } else if !self.store_to_stack(path, range, value, stack_before)? {
            path.past.memory = path.past.memory.next();
            if self.replay.is_some() {
                return self.access(path, side, inst, address, range.size, Some(value)).map(drop);
            }
            path.trace.accesses.push(Access::new(path, side, inst, range, value, true));
        }
        Ok(())
    }

    /// Takes the word of the old code's memory operand for what a load can give.
    pub fn assume_range(&mut self, facts: &mut List, inst: Inst, loaded: Term) {
        let mem = self.mem(Side::Old, inst, false).filter(|mem| 8 * mem.size == self.terms.width(loaded));
        let promised = self.within(loaded, mem.and_then(|mem| mem.range));
        let is_kept = self.terms.eq(promised, loaded);
        self.assume(facts, is_kept);
    }
}
