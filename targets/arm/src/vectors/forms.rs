//! How a vector value can be had, and getting it in the lanes that a user wants.

use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};
use tinsel_ir::mir::{Cursor, Entity, Extension, Function, Opcode, Ty, Value};
use tinsel_ir::{IntPred, op};
use tinsel_patterns::arm::op as arm;

use super::lanes::{get_lane, splat, to_word};
use super::masks::test;
use super::memory::Loaded;
use super::shuffles::{Picked, Shuffle};
use super::{REGISTER_BITS, is_mask, is_native, natural_width, piece_count, piece_type, size_code};

pub(super) type Values = SmallVec<[Value; 4]>;
pub(super) const ALL_LANES: i64 = 0xffff;

/// A vector's lanes in order, each given `width` bits of a register or the predicate bits of those.
#[derive(Clone)]
pub(super) struct Pieces {
    pub width: u32,
    pub values: Values,
}

#[derive(Clone)]
pub(super) enum Form {
    /// Bits above a lane's own are undefined.
    Registers(Pieces),
    /// Those bits are zero.
    ZeroExtended(Pieces),
    Predicates(Pieces),
    /// This scalar in every lane.
    Splat(Value),
    /// The mask of the first so many lanes.
    FirstLanes(Value),
    /// One pointer plus a vector of offsets.
    Offsets(Value, Value),
    /// Read from memory in whatever width is wanted.
    Loaded(Loaded),
    /// Likewise, but not in the order of memory.
    Picked(Picked),
}

impl Form {
    /// Of a vector that is just one register.
    pub fn whole(cursor: &Cursor, register: Value) -> Form {
        Form::Registers(Pieces { width: cursor.ty(register).element_bits(), values: smallvec![register] })
    }
}

/// The form of each value that has one.
#[derive(Default)]
pub(super) struct Forms {
    by_value: Vec<Option<Form>>,
    /// What each shuffle was, before its instruction became a wrapper.
    pub shuffles: BTreeMap<Value, Shuffle>,
    /// Likewise for the words that are narrower lanes, extended with zeros and shifted left by so much.
    pub indices: BTreeMap<Value, (Value, i64)>,
}

impl Forms {
    pub fn clear(&mut self) {
        self.by_value.clear();
        self.shuffles.clear();
        self.indices.clear();
    }

    pub fn get(&self, value: Value) -> Option<&Form> {
        self.by_value.get(value.index())?.as_ref()
    }

    pub fn set(&mut self, value: Value, form: Form) {
        if self.by_value.len() <= value.index() {
            self.by_value.resize(value.index() + 1, None);
        }
        self.by_value[value.index()] = Some(form);
    }

    /// The width of lanes in which none of these has to be narrowed.
    pub fn common_width(&self, function: &Function, values: &[Value]) -> u32 {
        let width = |&value: &Value| match self.get(value) {
            Some(Form::Registers(pieces) | Form::ZeroExtended(pieces) | Form::Predicates(pieces)) => pieces.width,
            _ => natural_width(function.ty(value)),
        };
        values.iter().map(width).max().unwrap_or(8)
    }

    /// Whether every lane is known to be zero.
    pub fn is_zero(&self, function: &Function, value: Value) -> bool {
        matches!(self.get(value), Some(&Form::Splat(scalar)) if super::lanes::constant_bits(function, scalar) == Some(0))
    }

    /// A vector in registers, with its lanes extended to `width` bits.
    pub fn pieces(&mut self, cursor: &mut Cursor, value: Value, width: u32, extension: Extension) -> Values {
        let ty = cursor.ty(value);
        let held = match self.get(value).cloned() {
            Some(Form::Splat(scalar)) => {
                let word = to_word(cursor, scalar, extension);
                return smallvec![splat(cursor, piece_type(ty, width), word); piece_count(ty, width) as usize];
            }
            Some(Form::Offsets(base, offsets)) => {
                let base = to_word(cursor, base, extension);
                let (base, offsets) =
                    (splat(cursor, piece_type(ty, width), base), self.pieces(cursor, offsets, width, extension));
                return offsets.iter().map(|&piece| cursor.binary(op::G_ADD, piece, base)).collect();
            }
            Some(Form::Loaded(loaded)) => return self.read(cursor.function, value, loaded, width, extension),
            Some(Form::Picked(picked)) => match self.pick(cursor.function, value, picked, width) {
                (pieces, true) if extension == Extension::Zero => return pieces.values,
                (pieces, _) => pieces,
            },
            Some(Form::ZeroExtended(pieces)) if pieces.width == width && extension == Extension::Zero => {
                return pieces.values;
            }
            Some(Form::Registers(pieces) | Form::ZeroExtended(pieces)) => pieces,
            _ if is_native(ty) => Pieces { width: ty.element_bits(), values: smallvec![value] },
            _ => assemble(cursor, value, width),
        };
        if held.width != width {
            return self.through_memory(cursor, ty, &held, width, extension);
        }
        let opcode = match extension {
            Extension::Zero if ty.element_bits() < width => op::G_ZEXT_INREG,
            Extension::Sign if ty.element_bits() < width => op::G_SEXT_INREG,
            _ => return held.values,
        };
        let bits = i64::from(ty.element_bits());
        held.values
            .iter()
            .map(|&piece| cursor.compute(opcode, cursor.ty(piece), &[piece.into(), bits.into()]))
            .collect()
    }

    /// A mask as one predicate for each register of lanes with `width` bits.
    pub fn predicates(&mut self, cursor: &mut Cursor, mask: Value, width: u32) -> Values {
        let (ty, lanes) = (cursor.ty(mask), REGISTER_BITS / width);
        let pieces = 0..piece_count(ty, width);
        match self.get(mask).cloned() {
            Some(Form::Predicates(held)) if held.width == width => held.values,
            Some(Form::Predicates(held)) => {
                let values = held.values.iter().map(|&piece| truth_lanes(cursor, piece, held.width, 1)).collect();
                let held = Pieces { width: held.width, values };
                let bytes = ty.with_element(Ty::S8);
                let resized = self.through_memory(cursor, bytes, &held, width, Extension::Zero);
                resized.iter().map(|&piece| is_nonzero(cursor, piece)).collect()
            }
            Some(Form::FirstLanes(count)) => {
                let predicate = |piece: u32| {
                    let rest = if piece == 0 {
                        count
                    } else {
                        cursor.binary_imm(op::G_USUBSAT, count, (piece * lanes).into())
                    };
                    test(cursor, arm::G_ARM_VCTP, &[(size_code(width) as i64).into(), rest.into()])
                };
                pieces.map(predicate).collect()
            }
            Some(Form::Splat(truth)) => smallvec![all_or_none(cursor, truth); pieces.len()],
            _ => {
                let predicate = |piece: u32| {
                    (0..lanes).fold(cursor.constant(Ty::S32, 0), |bits, lane| {
                        let truth = cursor.lane(mask, piece * lanes + lane);
                        let own = all_or_none(cursor, truth);
                        let own = cursor.binary_imm(op::G_AND, own, ((1 << (width / 8)) - 1) << (lane * width / 8));
                        cursor.binary(op::G_OR, bits, own)
                    })
                };
                pieces.map(predicate).collect()
            }
        }
    }

    /// The predicates of a mask, or the registers of any other vector.
    pub fn held(&mut self, cursor: &mut Cursor, value: Value, width: u32) -> Values {
        match is_mask(cursor.ty(value)) {
            true => self.predicates(cursor, value, width),
            false => self.pieces(cursor, value, width, Extension::Any),
        }
    }

    /// The opcode and inputs that define a value again from its form.
    pub fn wrapper(&mut self, cursor: &mut Cursor, value: Value) -> (Opcode, Vec<Value>) {
        let ty = cursor.ty(value);
        let width = if is_native(ty) { ty.element_bits() } else { self.common_width(cursor.function, &[value]) };
        let pieces = self.held(cursor, value, width);
        if cursor.ty(pieces[0]) == ty {
            return (op::COPY, pieces.to_vec());
        }
        let lane = |lane: u32| {
            let (piece, index) = (pieces[(lane * width / REGISTER_BITS) as usize], lane % (REGISTER_BITS / width));
            if !is_mask(ty) {
                return get_lane(cursor, piece, index, ty.element());
            }
            let bits = cursor.binary_imm(op::G_LSHR, piece, (index * width / 8).into());
            cursor.convert(op::G_TRUNC, Ty::S1, bits)
        };
        (op::G_BUILD_VECTOR, (0..ty.lanes()).map(lane).collect())
    }
}

/// Registers made of the lanes of a vector that has no form.
fn assemble(cursor: &mut Cursor, value: Value, width: u32) -> Pieces {
    let ty = cursor.ty(value);
    let element = piece_type(ty, width).element();
    let lane = |lane| {
        let scalar = cursor.lane(value, lane);
        match cursor.function.constant(scalar) {
            _ if cursor.ty(scalar) == element => scalar,
            Some(number) => cursor.constant(element, number),
            None if ty.element().is_pointer() => cursor.reinterpret(element, scalar),
            None => {
                let bits = cursor.packed(scalar);
                cursor.convert(op::G_ANYEXT, element, bits)
            }
        }
    };
    let lanes: Vec<_> = (0..ty.lanes()).map(lane).collect();
    Pieces { width, values: lanes.chunks((REGISTER_BITS / width) as usize).map(|lanes| cursor.vector(lanes)).collect() }
}

/// The predicate that treats every lane as one truth value says.
pub(super) fn all_or_none(cursor: &mut Cursor, truth: Value) -> Value {
    if let Some(known) = cursor.function.constant(truth) {
        return cursor.constant(Ty::S32, known & ALL_LANES);
    }
    let [all, none] = [ALL_LANES, 0].map(|bits| cursor.constant(Ty::S32, bits));
    cursor.select(truth, all, none)
}

/// A register with `value` in the lanes of a predicate, and zero in the others.
pub(super) fn truth_lanes(cursor: &mut Cursor, predicate: Value, width: u32, value: i64) -> Value {
    let ty = piece_type(Ty::S8, width);
    let [set, clear] = [value, 0].map(|number| {
        let word = cursor.constant(Ty::S32, number);
        splat(cursor, ty, word)
    });
    cursor.compute(arm::G_ARM_VPSEL, ty, &[predicate.into(), set.into(), clear.into()])
}

pub(super) fn is_nonzero(cursor: &mut Cursor, piece: Value) -> Value {
    let zero = cursor.constant(Ty::S32, 0);
    let zeros = splat(cursor, cursor.ty(piece), zero);
    test(cursor, arm::G_ARM_VCMP, &[(IntPred::Ne as i64).into(), piece.into(), zeros.into()])
}
