//! Accesses in which each lane has an address of its own.

use tinsel_ir::mir::{Align, Cursor, Extension, Function, Inst, MemOperand, Opcode, Operand, Ty, Value};
use tinsel_ir::op::view;
use tinsel_patterns::arm::op as arm;

use super::forms::{ALL_LANES, Form, Forms, Pieces};
use super::memory::Place;
use super::{REGISTER_BITS, is_mask, natural_width, piece_type};
use crate::registers::POINTER;

/// Where one register's access goes.
struct Addresses {
    /// The base, the offsets and the predicate.
    operands: [Value; 3],
    /// Whether the offsets count elements, which only those of halfwords in lanes of their own size do.
    are_indices: bool,
    mem: MemOperand,
}

/// The gather and the scatter for elements of `bits` in lanes of `width`.
fn opcodes(bits: u32, width: u32, are_indices: bool) -> [Opcode; 2] {
    match (bits, width) {
        (8, 8) => [arm::G_ARM_GATHERB8, arm::G_ARM_SCATTERB8],
        (8, 16) => [arm::G_ARM_GATHERB16, arm::G_ARM_SCATTERB16],
        (8, _) => [arm::G_ARM_GATHERB32, arm::G_ARM_SCATTERB32],
        (16, 16) if are_indices => [arm::G_ARM_GATHERH16_ELEMENTS, arm::G_ARM_SCATTERH16_ELEMENTS],
        (16, 16) => [arm::G_ARM_GATHERH16, arm::G_ARM_SCATTERH16],
        (16, _) => [arm::G_ARM_GATHERH32, arm::G_ARM_SCATTERH32],
        _ => [arm::G_ARM_GATHERW32, arm::G_ARM_SCATTERW32],
    }
}

fn gather(cursor: &mut Cursor, ty: Ty, width: u32, Addresses { operands: rest, are_indices, mem }: Addresses) -> Value {
    let loaded = cursor.function.new_value(piece_type(Ty::S8, width));
    let operands = [loaded, rest[0], rest[1], rest[2]].map(Operand::from);
    cursor.emit_access(opcodes(ty.element_bits(), width, are_indices)[0], 1, &operands, mem);
    cursor.reinterpret(piece_type(ty, width), loaded)
}

fn scatter(cursor: &mut Cursor, ty: Ty, piece: Value, Addresses { operands: rest, are_indices, mem }: Addresses) {
    let width = cursor.ty(piece).element_bits();
    let operands = [cursor.reinterpret(piece_type(Ty::S8, width), piece), rest[0], rest[1], rest[2]].map(Operand::from);
    cursor.emit_access(opcodes(ty.element_bits(), width, are_indices)[1], 0, &operands, mem);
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
    Addresses {
        operands: [base, cursor.vector(&offsets), cursor.constant(Ty::S32, ALL_LANES)],
        are_indices: false,
        mem,
    }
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
    /// Remembers an instruction that makes offsets of narrow indices, which an access can take as they are.
    pub fn note_indices(&mut self, function: &Function, inst: Inst) {
        if let Some(extension) = function.view_if(inst, view::G_ZEXT) {
            self.indices.insert(extension.d, (function.resolve(extension.x), 0));
        } else if let Some(shift) = function.view_if(inst, view::G_SHL)
            && let (Some(&(indices, 0)), Some(&Form::Splat(by))) = (self.indices.get(&shift.a), self.get(shift.n))
            && let Some(by) = function.constant(by)
        {
            self.indices.insert(shift.d, (indices, by));
        }
    }

    /// The width of lanes for a place whose address is a vector, and the addresses of each register.
    fn addresses(&mut self, cursor: &mut Cursor, place: Place) -> (u32, Vec<Addresses>) {
        let (base, offsets) = match self.get(place.address) {
            Some(&Form::Offsets(base, offsets)) => (base, offsets),
            _ => (cursor.constant(POINTER, 0), place.address),
        };
        let narrow = self.indices.get(&offsets).and_then(|&(indices, by)| {
            let (ty, bytes) = (cursor.ty(indices), place.ty.element().bytes());
            let width = natural_width(ty).max(8 * bytes);
            (width < 32 && !is_mask(ty) && [0, bytes.ilog2().into()].contains(&by)).then_some((indices, by, width))
        });
        let (offsets, by, width) = narrow.unwrap_or((offsets, 0, 32));
        let offsets = self.pieces(cursor, offsets, width, narrow.map_or(Extension::Any, |_| Extension::Zero));
        let mem = MemOperand::new(place.mem.access, place.mem.size, place.mem.align);
        let register = |(offsets, on)| Addresses { operands: [base, offsets, on], are_indices: by != 0, mem };
        (width, offsets.into_iter().zip(self.lane_predicates(cursor, place, width)).map(register).collect())
    }

    pub fn gather(&mut self, cursor: &mut Cursor, place: Place) -> Pieces {
        let (width, addresses) = self.addresses(cursor, place);
        Pieces { width, values: addresses.into_iter().map(|each| gather(cursor, place.ty, width, each)).collect() }
    }

    pub fn scatter(&mut self, cursor: &mut Cursor, place: Place, value: Value) {
        let (width, addresses) = self.addresses(cursor, place);
        for (addresses, piece) in addresses.into_iter().zip(self.pieces(cursor, value, width, Extension::Any)) {
            scatter(cursor, place.ty, piece, addresses);
        }
    }
}
