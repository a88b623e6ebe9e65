//! Follows the address of each stack object to all that is done with it.

use tinsel_ir::analysis::Cfg;
use tinsel_ir::insts::table;
use tinsel_ir::mir::{EntityVec, Function, Inst, Operand, Slot, SlotKind, Value, address_operand, is_block_operation};
use tinsel_ir::op::{self, view};

/// Where a pointer into a stack object points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub slot: Slot,
    pub offset: Option<i32>,
}

/// What keeps an object in memory. The later kinds allow less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    Indexed,
    UnknownLength,
    OutOfBounds,
    Ordered,
    /// Other code may reach it.
    Escapes,
}

pub struct Objects {
    places: EntityVec<Value, Option<Place>>,
    /// The worst for each object, with the first instruction that shows it.
    pub obstacles: EntityVec<Slot, Option<(Obstacle, Inst)>>,
    /// The accesses to stack objects and the markers of their lifetimes, block by block.
    pub uses: Vec<Inst>,
}

impl Objects {
    pub fn find(function: &Function, cfg: &Cfg) -> Objects {
        let (places, obstacles) = (EntityVec::default(), table(function.slots.len(), None));
        let mut objects = Objects { places, obstacles, uses: Vec::new() };
        if function.slots.is_empty() {
            return objects;
        }
        objects.places.reset(function.value_count(), None);
        let mut phis = Vec::new();
        for inst in cfg.order().iter().flat_map(|&block| function.insts(block)) {
            if function.opcode(inst) == op::G_PHI { phis.push(inst) } else { objects.visit(function, inst) }
        }
        phis.into_iter().for_each(|phi| objects.lose_inputs(function, phi));
        objects
    }

    #[inline]
    pub fn place(&self, pointer: Value) -> Option<Place> {
        self.places.get(pointer).copied().flatten()
    }

    /// Whether only pointers with a [place](Objects::place) reach an object.
    pub fn is_private(&self, slot: Slot) -> bool {
        self.obstacles[slot].is_none_or(|(obstacle, _)| obstacle < Obstacle::Ordered)
    }

    #[inline]
    fn visit(&mut self, function: &Function, inst: Inst) {
        match function.opcode(inst) {
            op::G_CONSTANT | op::G_BR => {}
            op::G_FRAME_INDEX => {
                let address = function.view(inst, view::G_FRAME_INDEX);
                self.places[address.d] = Some(Place { slot: address.slot, offset: Some(0) });
                if !matches!(function.slots[address.slot].kind, SlotKind::Local | SlotKind::Array) {
                    self.hinder(address.slot, Obstacle::Escapes, inst);
                }
            }
            op::G_PTR_ADD => {
                let sum = function.view(inst, view::G_PTR_ADD);
                let Some(Place { slot, offset }) = self.places[sum.base] else { return };
                let step = function.constant(sum.offset).and_then(|step| i32::try_from(step).ok());
                let offset = offset.zip(step).and_then(|(offset, step)| offset.checked_add(step));
                self.places[sum.d] = Some(Place { slot, offset });
            }
            op::G_LIFETIME_START | op::G_LIFETIME_END => self.uses.push(inst),
            op::G_LOAD | op::G_ZEXTLOAD | op::G_SEXTLOAD => self.access(function, inst),
            op::G_STORE => {
                if let Some(stored) = self.places[function.view(inst, view::G_STORE).value] {
                    self.hinder(stored.slot, Obstacle::Escapes, inst);
                }
                self.access(function, inst);
            }
            opcode if is_block_operation(opcode) => self.access(function, inst),
            _ => self.lose_inputs(function, inst),
        }
    }

    fn access(&mut self, function: &Function, inst: Inst) {
        let mems = function.mems(inst);
        for (index, mem) in mems.iter().enumerate() {
            let Some(Place { slot, offset }) = self.places[address(function, inst, index)] else { continue };
            let room = i64::from(function.slots[slot].size) - i64::from(mem.size);
            let obstacle = match offset {
                _ if !function.has_only_plain_accesses(inst) => Some(Obstacle::Ordered),
                None => Some(Obstacle::Indexed),
                _ if mems.iter().any(|mem| mem.size == 0) => Some(Obstacle::UnknownLength),
                Some(offset) => (!(0..=room).contains(&offset.into())).then_some(Obstacle::OutOfBounds),
            };
            obstacle.into_iter().for_each(|obstacle| self.hinder(slot, obstacle, inst));
            if self.uses.last() != Some(&inst) {
                self.uses.push(inst);
            }
        }
    }

    fn lose_inputs(&mut self, function: &Function, inst: Inst) {
        for input in function.inputs(inst) {
            match *input {
                Operand::Value(value) if let Some(place) = self.places[function.resolve(value)] => {
                    self.hinder(place.slot, Obstacle::Escapes, inst)
                }
                Operand::Slot(slot) => self.hinder(slot, Obstacle::Escapes, inst),
                _ => {}
            }
        }
    }

    fn hinder(&mut self, slot: Slot, obstacle: Obstacle, inst: Inst) {
        if self.obstacles[slot].is_none_or(|(known, _)| known < obstacle) {
            self.obstacles[slot] = Some((obstacle, inst));
        }
    }
}

/// The pointer that an instruction's memory operand with this index is about.
#[inline]
pub fn address(function: &Function, inst: Inst, index: usize) -> Value {
    function.value(inst, address_operand(function.opcode(inst), index))
}
