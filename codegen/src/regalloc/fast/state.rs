//! Where each value is at the point that the walk has reached, and the ways to change that.
//!
//! The walk goes upwards, so taking a register from a value adds the code that gives it back further down.

use bumpalo::Bump;
use bumpalo::collections::Vec;
use tinsel_ir::mir::{Block, Inst, Position, Slot, Value};
use tinsel_ir::tables::{ClassId, PhysReg, RegSet, UnitSet};

use super::Registers;
use crate::regalloc::Rewriter;
use crate::regalloc::constraints::Mention;

pub(super) struct State<'w, 'a> {
    pub out: &'w mut Rewriter<'a>,
    pub registers: &'w mut Registers,
    block: Option<Block>,
    /// For each size, the local slots that are free.
    spare_slots: Vec<'w, (u32, Vec<'w, Slot>)>,
}

impl<'w, 'a> State<'w, 'a> {
    pub fn new(out: &'w mut Rewriter<'a>, registers: &'w mut Registers, scratch: &'w Bump) -> Self {
        registers.reset(out.function.value_count());
        State { out, registers, block: None, spare_slots: Vec::new_in(scratch) }
    }

    pub fn enter(&mut self, block: Block) {
        (self.block, self.registers.reserved) = (Some(block), UnitSet::EMPTY);
    }

    #[inline]
    pub fn units(&self, reg: PhysReg) -> UnitSet {
        self.out.file.units(reg)
    }

    #[inline]
    pub fn reg_of(&self, value: Value) -> Option<PhysReg> {
        self.registers.homes[value].reg
    }

    #[inline]
    pub fn is_free(&self, units: UnitSet) -> bool {
        !units.overlaps(self.registers.occupied)
    }

    #[inline]
    pub fn hold(&mut self, value: Value, reg: PhysReg) {
        self.registers.hold(value, reg, self.out.file);
    }

    #[inline]
    pub fn release(&mut self, value: Value) {
        self.registers.release(value, self.out.file);
    }

    /// The value in the lowest of these units that has one, with its register.
    #[inline]
    pub fn holder_in(&self, units: UnitSet) -> Option<(Value, PhysReg)> {
        let (value, reg, _) =
            self.registers.holder_of((units & self.registers.occupied).indices().next()?, self.out.file)?;
        Some((value, reg))
    }

    /// The first of the allowed registers that is free and has none of the units to avoid.
    #[inline]
    pub fn free_register(&self, class: ClassId, allowed: RegSet, avoid: UnitSet) -> Option<PhysReg> {
        let taken = avoid | self.registers.occupied | self.registers.reserved;
        let order = self.out.rules.class(class).order;
        order.iter().copied().find(|&reg| !self.units(reg).overlaps(taken) && allowed.contains(reg))
    }

    /// The allowed register whose values cost least to displace.
    pub fn cheapest_register(&self, mention: &Mention, avoid: UnitSet) -> Option<PhysReg> {
        let order = self.out.rules.class(mention.class).order.iter().copied();
        let suits = |&reg: &PhysReg| {
            mention.allowed.contains(reg) && !self.units(reg).overlaps(avoid | self.registers.reserved)
        };
        order.filter(suits).min_by_key(|&reg| {
            let held = (self.units(reg) & self.registers.occupied)
                .indices()
                .filter_map(|unit| self.registers.holder_of(unit, self.out.file));
            held.fold((0, 0), |(stores, touched), (value, _, read)| {
                (stores + u32::from(self.is_only_in_register(value)), touched.max(read))
            })
        })
    }

    /// Whether displacing the value would add a store as well as a load.
    pub fn is_only_in_register(&self, value: Value) -> bool {
        let home = &self.registers.homes[value];
        !home.has_slot() && self.is_defined_here(value) && self.recipe(value).is_none()
    }

    fn is_defined_here(&self, value: Value) -> bool {
        self.out.function.def(value).is_some_and(|def| self.out.function.block_of(def) == self.block)
    }

    fn recipe(&self, value: Value) -> Option<Inst> {
        self.registers.homes[value].recipe.or_else(|| self.out.recipe(value))
    }

    /// Frees these units above `at`.
    pub fn evict(&mut self, units: UnitSet, at: Position) {
        while let Some((value, reg)) = self.holder_in(units) {
            self.release(value);
            self.load(value, reg, at);
        }
    }

    /// Brings a value into a register without using another.
    pub fn load(&mut self, value: Value, reg: PhysReg, at: Position) {
        if let Some(recipe) = self.recipe(value) {
            return self.out.rematerialize(at, reg, recipe);
        }
        let home = self.registers.homes[value];
        let slot = match home.slot.or(home.local_slot) {
            Some(slot) => slot,
            None if self.is_defined_here(value) => {
                let size = self.size_of(value);
                let slot = self.spares(size).pop().unwrap_or_else(|| self.out.new_slot(size));
                *self.registers.homes[value].local_slot.insert(slot)
            }
            None => self.own_slot(value),
        };
        self.out.reload(at, reg, slot);
    }

    fn size_of(&self, value: Value) -> u32 {
        self.out.function.class(value).map_or(0, |class| self.out.spill_size(class))
    }

    fn own_slot(&mut self, value: Value) -> Slot {
        let slot = self.registers.homes[value].slot.unwrap_or_else(|| self.out.new_slot(self.size_of(value)));
        *self.registers.homes[value].slot.insert(slot)
    }

    fn spares(&mut self, size: u32) -> &mut Vec<'w, Slot> {
        let place = self.spare_slots.iter().position(|spares| spares.0 == size).unwrap_or_else(|| {
            self.spare_slots.push((size, Vec::new_in(self.spare_slots.bump())));
            self.spare_slots.len() - 1
        });
        &mut self.spare_slots[place].1
    }

    /// At a value's definition: whether anything loads it from a slot. The uses that are still counted are in blocks
    /// that the walk has yet to reach, and they need no slot if they can run the definition again.
    #[inline(always)]
    pub fn needs_store(&mut self, value: Value) -> bool {
        let home = &self.registers.homes[value];
        if home.has_slot() {
            return true;
        }
        self.out.function.uses(value) > 0 && !self.keep_recipe(value)
    }

    /// Returns whether a value has one.
    #[inline(never)]
    fn keep_recipe(&mut self, value: Value) -> bool {
        self.registers.homes[value].recipe = self.recipe(value);
        self.registers.homes[value].recipe.is_some()
    }

    /// Stores a value that [needs it](Self::needs_store), just after its definition.
    pub fn store(&mut self, value: Value, reg: PhysReg, at: Position) {
        let home = self.registers.homes[value];
        if let Some(slot) = home.local_slot {
            self.out.spill(at, reg, slot);
            if !self.out.function.attributes.calls_returns_twice {
                self.spares(self.size_of(value)).push(slot);
            }
        }
        if home.slot.is_some() || self.out.function.uses(value) > 0 {
            let slot = self.own_slot(value);
            self.out.spill(at, reg, slot);
        }
    }
}
