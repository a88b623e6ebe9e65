//! Which value each register holds at the point that the walk has reached.

use tinsel_ir::mir::{EntityVec, Inst, Slot, Value};
use tinsel_ir::tables::{PhysReg, UnitSet};

use crate::regalloc::RegisterFile;

#[derive(Clone, Copy, Default)]
pub(super) struct Home {
    pub reg: Option<PhysReg>,
    /// Where code further down its own block loads it from.
    pub local_slot: Option<Slot>,
    /// Where other blocks load it from.
    pub slot: Option<Slot>,
    /// Its definition, once the walk has passed that, if it can be run again.
    pub recipe: Option<Inst>,
}

impl Home {
    #[inline(always)]
    pub fn has_slot(&self) -> bool {
        self.slot.is_some() || self.local_slot.is_some()
    }
}

/// Keep one for each thread, so that its storage is reused.
pub(in crate::regalloc) struct Registers {
    pub(super) homes: EntityVec<Value, Home>,
    pub(super) occupied: UnitSet,
    /// Units that hold something for a machine register operand further down.
    pub(super) reserved: UnitSet,
    /// Units that the easy instructions write.
    pub(super) written: UnitSet,
    /// By register: its value, and when that was last read.
    holders: [(Option<Value>, u32); 256],
    clock: u32,
}

impl Default for Registers {
    fn default() -> Registers {
        let (homes, none) = (EntityVec::default(), UnitSet::EMPTY);
        Registers { homes, occupied: none, reserved: none, written: none, holders: [(None, 0); _], clock: 0 }
    }
}

impl Registers {
    /// Turns to a function with so many values.
    pub(super) fn reset(&mut self, values: usize) {
        // Only a walk that has failed leaves anything in a register.
        if !self.occupied.is_empty() {
            *self = Registers::default();
        }
        self.homes.reset(values, Home::default());
        (self.written, self.clock) = (UnitSet::EMPTY, 0);
    }

    /// Puts a value in a register that is free or already holds it.
    #[inline(always)]
    pub(super) fn hold(&mut self, value: Value, reg: PhysReg, file: &RegisterFile) {
        self.homes[value].reg = Some(reg);
        self.occupied |= file.units(reg);
        self.clock += 1;
        self.holders[usize::from(reg.0)] = (Some(value), self.clock);
    }

    #[inline(always)]
    pub(super) fn release(&mut self, value: Value, file: &RegisterFile) {
        if let Some(reg) = self.homes[value].reg.take() {
            self.occupied = self.occupied.without(file.units(reg));
            self.holders[usize::from(reg.0)].0 = None;
        }
    }

    /// The value that occupies a unit, its register, and when it was last read.
    #[inline]
    pub(super) fn holder_of(&self, unit: usize, file: &RegisterFile) -> Option<(Value, PhysReg, u32)> {
        file.containing(unit)
            .indices()
            .find_map(|reg| Some((self.holders[reg].0?, PhysReg(reg as u8), self.holders[reg].1)))
    }
}
