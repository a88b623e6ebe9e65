//! Loads and stores of vectors, which also widen and narrow their lanes.

use tinsel_ir::mir::{
    Access, Align, Cursor, Extension, Function, Inst, MemOperand, Opcode, Operand, SlotData, SlotKind, Ty, Value,
};
use tinsel_ir::op::{self, view};
use tinsel_patterns::arm::op as arm;

use super::forms::{ALL_LANES, Form, Forms, Pieces, Values};
use super::{REGISTER_BITS, is_mask, natural_width, piece_count, piece_type, size_code};
use crate::registers::POINTER;

/// A vector in memory. Its lanes are aligned to their size, unless they go between memory and lanes of that size.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub ty: Ty,
    pub address: Value,
    pub mem: MemOperand,
    pub mask: Option<Value>,
}

impl Place {
    /// Some neighbouring lanes of a place with no mask.
    pub fn part(self, cursor: &mut Cursor, first: u32, lanes: u32) -> Place {
        let (ty, offset) = (Ty::vector(lanes, self.ty.element()), (first * self.ty.element().bytes()).into());
        Place { ty, address: cursor.offset(self.address, offset), mem: self.mem.piece(offset, ty.bytes()), mask: None }
    }
}

/// A new stack object, to store a vector in.
pub(super) fn scratch(cursor: &mut Cursor, ty: Ty) -> Place {
    let (size, align) = (ty.bytes(), Align::of(4));
    let slot = cursor.function.slots.push(SlotData::new(SlotKind::Local, size, align));
    let mem = MemOperand::of_slot(Access::Store, slot, size, align);
    Place { ty, address: cursor.slot_address(POINTER, slot), mem, mask: None }
}

/// A load that is made again for each width of lanes that is wanted. Lanes outside its mask are zero.
#[derive(Clone)]
pub(super) struct Loaded {
    /// Where memory is as it should be.
    pub at: Inst,
    pub place: Place,
    made: Vec<(u32, bool, Values)>,
    /// The results of the interleaved loads that have been made of it.
    pub groups: Vec<Values>,
}

impl Forms {
    /// The load that an instruction gives just as it is: its lanes are never poison, and zero outside its mask.
    pub fn unchanged_load(&self, function: &Function, inst: Inst) -> Option<Value> {
        let loaded = |value| if let Some(Form::Loaded(loaded)) = self.get(value) { Some(loaded) } else { None };
        if let Some(freeze) = function.view_if(inst, view::G_FREEZE) {
            return loaded(freeze.x).map(|_| freeze.x);
        }
        let select = function.view_if(inst, view::G_SELECT)?;
        (loaded(select.a)?.place.mask == Some(select.c) && self.is_zero(function, select.b)).then_some(select.a)
    }

    pub fn load(&mut self, cursor: &mut Cursor, inst: Inst) -> Option<Form> {
        let function = &*cursor.function;
        let (place, _, otherwise) = access_of(function, inst)?;
        let otherwise = otherwise
            .filter(|&value| !self.is_zero(function, value) && function.def_with(value, op::G_IMPLICIT_DEF).is_none());
        let width = natural_width(place.ty);
        let loaded = match (function.opcode(inst), otherwise) {
            (op::G_GATHER, None) => return Some(Form::ZeroExtended(self.gather(cursor, place))),
            (op::G_GATHER, _) => self.gather(cursor, place),
            (_, None) if is_aligned(place) => {
                return Some(Form::Loaded(Loaded { at: inst, place, made: Vec::new(), groups: Vec::new() }));
            }
            _ => Pieces { width, values: self.load_pieces(cursor, place, width, false) },
        };
        let Some((mask, otherwise)) = place.mask.zip(otherwise) else { return Some(Form::Registers(loaded)) };
        let otherwise = self.pieces(cursor, otherwise, loaded.width, Extension::Any);
        Some(Form::Registers(self.blend(cursor, mask, loaded, &otherwise, place.ty)))
    }

    pub fn read(
        &mut self,
        function: &mut Function,
        value: Value,
        mut loaded: Loaded,
        width: u32,
        extension: Extension,
    ) -> Values {
        let is_signed = extension == Extension::Sign && width > loaded.place.ty.element_bits();
        if let Some(made) = loaded.made.iter().find(|made| (made.0, made.1) == (width, is_signed)) {
            return made.2.clone();
        }
        let values = self.load_pieces(&mut Cursor::before(function, loaded.at), loaded.place, width, is_signed);
        loaded.made.push((width, is_signed, values.clone()));
        self.set(value, Form::Loaded(loaded));
        values
    }

    pub fn store(&mut self, cursor: &mut Cursor, inst: Inst) {
        let Some((place, value, _)) = access_of(cursor.function, inst) else { return };
        if cursor.function.opcode(inst) == op::G_SCATTER {
            self.scatter(cursor, place, value);
        } else if place.mask.is_some() || !is_aligned(place) || self.store_shuffled(cursor, value, place).is_none() {
            let width =
                if is_aligned(place) { self.common_width(cursor.function, &[value]) } else { natural_width(place.ty) };
            let values = self.pieces(cursor, value, width, Extension::Any);
            self.store_pieces(cursor, place, &Pieces { width, values });
        }
        cursor.function.remove(inst);
    }

    /// Changes the width of lanes, which no instruction does in order but loads and stores.
    pub fn through_memory(
        &mut self,
        cursor: &mut Cursor,
        ty: Ty,
        held: &Pieces,
        width: u32,
        extension: Extension,
    ) -> Values {
        let mut place = scratch(cursor, ty);
        self.store_pieces(cursor, place, held);
        place.mem.access = Access::Load;
        self.load_pieces(cursor, place, width, extension == Extension::Sign)
    }

    pub fn load_pieces(&mut self, cursor: &mut Cursor, place: Place, width: u32, is_signed: bool) -> Values {
        let (opcode, lanes) = match (place.ty.element_bits(), width, is_signed) {
            (8, 16, true) => (arm::G_ARM_VLDRBS16, 16),
            (8, 16, false) => (arm::G_ARM_VLDRBU16, 16),
            (8, 32, true) => (arm::G_ARM_VLDRBS32, 32),
            (8, 32, false) => (arm::G_ARM_VLDRBU32, 32),
            (16, 32, true) => (arm::G_ARM_VLDRHS32, 32),
            (16, 32, false) => (arm::G_ARM_VLDRHU32, 32),
            _ => whole_lanes(place, [arm::G_ARM_VLDRB, arm::G_ARM_VLDRH, arm::G_ARM_VLDRW]),
        };
        let mut values = Values::new();
        self.contiguous(cursor, place, width, |cursor, _, rest, mem| {
            let loaded = cursor.function.new_value(piece_type(Ty::S8, lanes));
            cursor.emit_access(opcode, 1, &[&[loaded.into()], rest].concat(), mem);
            values.push(cursor.reinterpret(piece_type(place.ty, width), loaded));
        });
        values
    }

    pub fn store_pieces(&mut self, cursor: &mut Cursor, place: Place, pieces: &Pieces) {
        let (opcode, lanes) = match (place.ty.element_bits(), pieces.width) {
            (8, 16) => (arm::G_ARM_VSTRB16, 16),
            (8, 32) => (arm::G_ARM_VSTRB32, 32),
            (16, 32) => (arm::G_ARM_VSTRH32, 32),
            _ => whole_lanes(place, [arm::G_ARM_VSTRB, arm::G_ARM_VSTRH, arm::G_ARM_VSTRW]),
        };
        self.contiguous(cursor, place, pieces.width, |cursor, index, rest, mem| {
            let stored = cursor.reinterpret(piece_type(Ty::S8, lanes), pieces.values[index]);
            cursor.emit_access(opcode, 0, &[&[stored.into()], rest].concat(), mem);
        });
    }

    pub fn lane_predicates(&mut self, cursor: &mut Cursor, place: Place, width: u32) -> Values {
        match place.mask {
            Some(mask) => self.predicates(cursor, mask, width),
            None => Values::from_elem(cursor.constant(Ty::S32, ALL_LANES), piece_count(place.ty, width) as usize),
        }
    }

    /// Calls `access` for each register, with its index, its address and predicate, and its memory operand.
    fn contiguous(
        &mut self,
        cursor: &mut Cursor,
        place: Place,
        width: u32,
        mut access: impl FnMut(&mut Cursor, usize, &[Operand], MemOperand),
    ) {
        let bytes = REGISTER_BITS / width * place.ty.element_bits() / 8;
        for (index, predicate) in self.lane_predicates(cursor, place, width).into_iter().enumerate() {
            let offset = index as i64 * i64::from(bytes);
            let address = cursor.offset(place.address, offset);
            access(cursor, index, &[address.into(), predicate.into()], place.mem.piece(offset, bytes));
        }
    }
}

/// An access that MVE can make: its place, its value, and what a masked load gives in the other lanes.
fn access_of(function: &Function, inst: Inst) -> Option<(Place, Value, Option<Value>)> {
    let (value, address, mask, otherwise) = match () {
        () if let Some(it) = function.view_if(inst, view::G_LOAD) => (it.d, it.address, None, None),
        () if let Some(it) = function.view_if(inst, view::G_STORE) => (it.value, it.address, None, None),
        () if let Some(it) = function.view_if(inst, view::G_MASKED_STORE) => {
            (it.value, it.address, Some(it.mask), None)
        }
        () if let Some(it) = function.view_if(inst, view::G_SCATTER) => (it.value, it.addresses, Some(it.mask), None),
        () if let Some(it) = function.view_if(inst, view::G_GATHER) => {
            (it.d, it.addresses, Some(it.mask), Some(it.otherwise))
        }
        () => function
            .view_if(inst, view::G_MASKED_LOAD)
            .map(|it| (it.d, it.address, Some(it.mask), Some(it.otherwise)))?,
    };
    let (ty, mem) = (function.ty(value), function.mems(inst)[0]);
    let place = Place { ty, address, mem, mask };
    let is_scattered = function.ty(address).is_vector();
    let suits = match is_scattered {
        true => is_aligned(place),
        false => mem.size == ty.bytes() && (is_aligned(place) || natural_width(ty) == ty.element_bits()),
    };
    (suits && mem.is_plain() && !is_mask(ty) && function.ty(address).element() == POINTER)
        .then_some((place, value, otherwise))
}

fn is_aligned(place: Place) -> bool {
    place.mem.align >= Align::of(place.ty.element().bytes().into())
}

/// A predicate has a bit for each byte, so bytes can stand in for lanes that are not aligned.
fn whole_lanes(place: Place, opcodes: [Opcode; 3]) -> (Opcode, u32) {
    let width = if is_aligned(place) { place.ty.element_bits() } else { 8 };
    (opcodes[size_code(width)], width)
}
