//! Accesses in which each lane has an address of its own.

use tinsel_ir::mir::{Align, Cursor, Extension, MemOperand, Opcode, Operand, Ty, Value};
use tinsel_patterns::arm::op as arm;

use super::forms::{ALL_LANES, Form, Forms, Pieces, Values};
use super::memory::Place;
use super::{REGISTER_BITS, piece_type};
use crate::registers::POINTER;

/// The base, the offsets and the predicate of one register's access, and its memory operand.
type Addresses = ([Value; 3], MemOperand);

/// The gather and the scatter for elements of `bits` in lanes of `width`.
fn opcodes(bits: u32, width: u32) -> [Opcode; 2] {
    match (bits, width) {
        (8, 8) => [arm::G_ARM_GATHERB8, arm::G_ARM_SCATTERB8],
        (8, 16) => [arm::G_ARM_GATHERB16, arm::G_ARM_SCATTERB16],
        (8, _) => [arm::G_ARM_GATHERB32, arm::G_ARM_SCATTERB32],
        (16, 16) => [arm::G_ARM_GATHERH16, arm::G_ARM_SCATTERH16],
        (16, _) => [arm::G_ARM_GATHERH32, arm::G_ARM_SCATTERH32],
        _ => [arm::G_ARM_GATHERW32, arm::G_ARM_SCATTERW32],
    }
}

fn gather(cursor: &mut Cursor, ty: Ty, width: u32, (rest, mem): Addresses) -> Value {
    let loaded = cursor.function.new_value(piece_type(Ty::S8, width));
    let operands = [loaded, rest[0], rest[1], rest[2]].map(Operand::from);
    cursor.emit_access(opcodes(ty.element_bits(), width)[0], 1, &operands, mem);
    cursor.reinterpret(piece_type(ty, width), loaded)
}

fn scatter(cursor: &mut Cursor, ty: Ty, piece: Value, (rest, mem): Addresses) {
    let width = cursor.ty(piece).element_bits();
    let operands = [cursor.reinterpret(piece_type(Ty::S8, width), piece), rest[0], rest[1], rest[2]].map(Operand::from);
    cursor.emit_access(opcodes(ty.element_bits(), width)[1], 0, &operands, mem);
}

/// The addresses of some lanes of a vector in memory. They count from the lowest, so that registers share their offsets.
fn lanes_of(cursor: &mut Cursor, place: Place, lanes: &[u32]) -> Addresses {
    let (bytes, least) = (place.ty.element().bytes(), lanes.iter().copied().min().unwrap_or(0));
    let offset_type = Ty::scalar(REGISTER_BITS / lanes.len() as u32);
    let offsets: Vec<_> =
        lanes.iter().map(|lane| cursor.constant(offset_type, ((lane - least) * bytes).into())).collect();
    let base = cursor.offset(place.address, (least * bytes).into());
    let mut mem = place.mem.piece(0, bytes);
    (mem.offset, mem.align) = (None, Align::of(bytes.into()));
    ([base, cursor.vector(&offsets), cursor.constant(Ty::S32, ALL_LANES)], mem)
}

/// One register with these lanes of a vector in memory, extended with zeros.
pub(super) fn gather_lanes(cursor: &mut Cursor, place: Place, lanes: &[u32]) -> Value {
    let addresses = lanes_of(cursor, place, lanes);
    gather(cursor, place.ty, REGISTER_BITS / lanes.len() as u32, addresses)
}

/// Stores one register to these lanes of a vector in memory.
pub(super) fn scatter_lanes(cursor: &mut Cursor, place: Place, piece: Value, lanes: &[u32]) {
    let addresses = lanes_of(cursor, place, lanes);
    scatter(cursor, place.ty, piece, addresses);
}

impl Forms {
    /// Those of each register, for a place whose address is a vector.
    fn addresses(&mut self, cursor: &mut Cursor, place: Place) -> Vec<Addresses> {
        let (base, offsets) = match self.get(place.address) {
            Some(&Form::Offsets(base, offsets)) => (base, offsets),
            _ => (cursor.constant(POINTER, 0), place.address),
        };
        let offsets = self.pieces(cursor, offsets, 32, Extension::Any);
        let mem = MemOperand::new(place.mem.access, place.mem.size, place.mem.align);
        let predicates = self.lane_predicates(cursor, place, 32);
        offsets.into_iter().zip(predicates).map(|(offsets, predicate)| ([base, offsets, predicate], mem)).collect()
    }

    pub fn gather(&mut self, cursor: &mut Cursor, place: Place) -> Values {
        self.addresses(cursor, place).into_iter().map(|addresses| gather(cursor, place.ty, 32, addresses)).collect()
    }

    pub fn scatter(&mut self, cursor: &mut Cursor, place: Place, pieces: &Pieces) {
        for (addresses, &piece) in self.addresses(cursor, place).into_iter().zip(&pieces.values) {
            scatter(cursor, place.ty, piece, addresses);
        }
    }
}
