//! Where each value is at the point that the walk has reached, and the ways to change that.
//!
//! The walk goes upwards, so taking a register from a value adds the code that gives it back further down.

use bumpalo::Bump;
use bumpalo::collections::Vec;
use tinsel_ir::mir::{Block, Entity, Inst, Position, Slot, Value};
use tinsel_ir::tables::{ClassId, PhysReg, RegSet, UnitSet};

use crate::regalloc::Rewriter;
use crate::regalloc::constraints::Mention;

#[derive(Clone, Copy, Default)]
struct Home {
    reg: Option<PhysReg>,
    /// Where code further down its own block loads it from.
    local_slot: Option<Slot>,
    /// Where other blocks load it from.
    slot: Option<Slot>,
    /// Its definition, once the walk has passed that, if it can be run again.
    recipe: Option<Inst>,
}

pub(super) struct State<'w, 'a> {
    pub out: &'w mut Rewriter<'a>,
    /// Units that hold something for a machine register operand further down.
    pub reserved: UnitSet,
    block: Option<Block>,
    homes: &'w mut [Home],
    occupied: UnitSet,
    holders: [Option<Value>; UnitSet::CAPACITY],
    last_touched: [u32; UnitSet::CAPACITY],
    clock: u32,
    /// For each size, the local slots that are free.
    spare_slots: Vec<'w, (u32, Vec<'w, Slot>)>,
}

impl<'w, 'a> State<'w, 'a> {
    pub fn new(out: &'w mut Rewriter<'a>, scratch: &'w Bump) -> Self {
        State {
            homes: scratch.alloc_slice_fill_copy(out.function.value_count(), Home::default()),
            out,
            reserved: UnitSet::EMPTY,
            block: None,
            occupied: UnitSet::EMPTY,
            holders: [None; UnitSet::CAPACITY],
            last_touched: [0; UnitSet::CAPACITY],
            clock: 0,
            spare_slots: Vec::new_in(scratch),
        }
    }

    pub fn enter(&mut self, block: Block) {
        (self.block, self.reserved) = (Some(block), UnitSet::EMPTY);
    }

    #[inline]
    pub fn units(&self, reg: PhysReg) -> UnitSet {
        self.out.file.units(reg)
    }

    #[inline]
    pub fn reg_of(&self, value: Value) -> Option<PhysReg> {
        self.homes[value.index()].reg
    }

    #[inline]
    pub fn is_free(&self, units: UnitSet) -> bool {
        !units.overlaps(self.occupied)
    }

    /// Puts a value in a register that is free or already holds it.
    #[inline]
    pub fn hold(&mut self, value: Value, reg: PhysReg) {
        self.homes[value.index()].reg = Some(reg);
        self.occupied |= self.units(reg);
        self.clock += 1;
        let (units, held) = (self.units(reg), (Some(value), self.clock));
        units.indices().for_each(|unit| (self.holders[unit], self.last_touched[unit]) = held);
    }

    #[inline]
    pub fn release(&mut self, value: Value) -> Option<PhysReg> {
        let reg = self.homes[value.index()].reg.take()?;
        self.occupied = self.occupied.without(self.units(reg));
        Some(reg)
    }

    /// The value in the lowest of these units that has one, with its register.
    #[inline]
    pub fn holder_in(&self, units: UnitSet) -> Option<(Value, PhysReg)> {
        let value = self.holders[(units & self.occupied).indices().next()?]?;
        Some((value, self.reg_of(value)?))
    }

    /// The first of the allowed registers that is free and has none of the units to avoid.
    #[inline]
    pub fn free_register(&self, class: ClassId, allowed: RegSet, avoid: UnitSet) -> Option<PhysReg> {
        let taken = avoid | self.occupied | self.reserved;
        let order = self.out.rules.class(class).order;
        order.iter().copied().find(|&reg| !self.units(reg).overlaps(taken) && allowed.contains(reg))
    }

    /// The allowed register whose values cost least to displace.
    pub fn cheapest_register(&self, mention: &Mention, avoid: UnitSet) -> Option<PhysReg> {
        let order = self.out.rules.class(mention.class).order.iter().copied();
        let suits = |&reg: &PhysReg| mention.allowed.contains(reg) && !self.units(reg).overlaps(avoid | self.reserved);
        order.filter(suits).min_by_key(|&reg| {
            let held = (self.units(reg) & self.occupied).indices();
            held.fold((0, 0), |(stores, touched), unit| {
                let needs_store = self.holders[unit].is_some_and(|value| self.is_only_in_register(value));
                (stores + u32::from(needs_store), touched.max(self.last_touched[unit]))
            })
        })
    }

    /// Whether displacing the value would add a store as well as a load.
    pub fn is_only_in_register(&self, value: Value) -> bool {
        let home = &self.homes[value.index()];
        home.slot.or(home.local_slot).is_none() && self.is_defined_here(value) && self.recipe(value).is_none()
    }

    fn is_defined_here(&self, value: Value) -> bool {
        self.out.function.def(value).is_some_and(|def| self.out.function.block_of(def) == self.block)
    }

    fn recipe(&self, value: Value) -> Option<Inst> {
        self.homes[value.index()].recipe.or_else(|| self.out.recipe(value))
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
        let home = self.homes[value.index()];
        let slot = match home.slot.or(home.local_slot) {
            Some(slot) => slot,
            None if self.is_defined_here(value) => {
                let size = self.size_of(value);
                let slot = self.spares(size).pop().unwrap_or_else(|| self.out.new_slot(size));
                *self.homes[value.index()].local_slot.insert(slot)
            }
            None => self.own_slot(value),
        };
        self.out.reload(at, reg, slot);
    }

    fn size_of(&self, value: Value) -> u32 {
        self.out.function.class(value).map_or(0, |class| self.out.spill_size(class))
    }

    fn own_slot(&mut self, value: Value) -> Slot {
        let slot = self.homes[value.index()].slot.unwrap_or_else(|| self.out.new_slot(self.size_of(value)));
        *self.homes[value.index()].slot.insert(slot)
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
    #[inline]
    pub fn needs_store(&mut self, value: Value) -> bool {
        let home = self.homes[value.index()];
        if home.slot.or(home.local_slot).is_some() {
            return true;
        }
        if self.out.function.uses(value) == 0 {
            return false;
        }
        self.homes[value.index()].recipe = self.recipe(value);
        self.homes[value.index()].recipe.is_none()
    }

    /// Stores a value that [needs it](Self::needs_store), just after its definition.
    pub fn store(&mut self, value: Value, reg: PhysReg, def: Inst) {
        let at = Position::after(self.out.function, def);
        let home = self.homes[value.index()];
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
