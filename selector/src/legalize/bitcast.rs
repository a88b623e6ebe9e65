//! Bit casts that the target has no instruction for.

use smallvec::SmallVec;
use tinsel_ir::mir::{Cursor, Function, Inst, Ty, Unary, Value};
use tinsel_ir::op::{self, view};
use tinsel_tables::TypeSet;

const WORD: Ty = Ty::S64;

/// Whether a cast only wraps an integer as a float that has no bank.
pub(super) fn is_wrapper(function: &Function, inst: Inst, banked: TypeSet) -> bool {
    let cast = function.unary(inst);
    let (to, from) = (function.ty(cast.d), function.ty(cast.x));
    to.is_float() && !banked.contains(to) && from.is_scalar()
}

pub(super) fn lower(cursor: &mut Cursor, inst: Inst, banked: TypeSet) {
    let Unary { d: result, x: source, .. } = cursor.function.unary(inst);
    let (to, from) = (cursor.ty(result), cursor.ty(source));
    let wrapped = cursor.function.def_as(source, view::G_BITCAST).filter(|_| from.is_float() && !banked.contains(from));
    let value = if to == from {
        source
    } else if let Some(wrapper) = wrapped {
        cursor.reinterpret(to, wrapper.x)
    } else if to.is_float() && !banked.contains(to) {
        let bits = cursor.reinterpret(to.to_integer(), source);
        cursor.reinterpret(to, bits)
    } else if to.is_vector() || from.is_vector() {
        regroup(cursor, to, source)
    } else {
        let [low, high] = cursor.split(source);
        cursor.merge(to, low, high)
    };
    cursor.replace(inst, value);
}

/// A wide integer is taken apart, or put together, by halves. Shifting the whole of it for each lane would cost far more.
fn regroup(cursor: &mut Cursor, to: Ty, mut source: Value) -> Value {
    let from = cursor.ty(source);
    if from.is_scalar() && from.bits() > WORD.bits() {
        let mut words = vec![cursor.convert(op::G_ANYEXT, Ty::scalar(from.bits().next_power_of_two()), source)];
        while cursor.ty(words[0]) != WORD {
            words = words.into_iter().flat_map(|whole| cursor.split(whole)).collect();
        }
        source = cursor.vector(&words);
    }
    if !to.is_scalar() || to.bits() <= WORD.bits() {
        return overlap(cursor, to, source);
    }
    let count = to.bits().div_ceil(WORD.bits());
    let words = overlap(cursor, Ty::vector(count, WORD), source);
    let mut parts: Vec<_> = (0..count).map(|index| cursor.lane(words, index)).collect();
    parts.resize(count.next_power_of_two() as usize, cursor.constant(WORD, 0));
    while parts.len() > 1 {
        let ty = Ty::scalar(2 * cursor.ty(parts[0]).bits());
        parts = parts.chunks(2).map(|halves| cursor.merge(ty, halves[0], halves[1])).collect();
    }
    cursor.convert(op::G_TRUNC, to, parts[0])
}

/// Builds each lane of the result from the lanes of the source that it overlaps. Bits past the source's end are zero.
fn overlap(cursor: &mut Cursor, to: Ty, source: Value) -> Value {
    let from = cursor.ty(source);
    let (wanted, given) = (to.element_bits(), from.element_bits());
    let (lane_type, common) = (Ty::scalar(wanted), Ty::scalar(wanted.max(given)));
    let mut lanes = SmallVec::<[Value; 16]>::new();
    for start in (0..to.bits()).step_by(wanted as usize) {
        let mut lane = None;
        for index in start / given..(start + wanted).div_ceil(given).min(from.lanes()) {
            let part = cursor.lane(source, index);
            let part = cursor.reinterpret(Ty::scalar(given), part);
            let part = cursor.convert(op::G_ZEXT, common, part);
            let part = match i64::from(index * given) - i64::from(start) {
                0 => part,
                up @ 1.. => cursor.binary_imm(op::G_SHL, part, up),
                down => cursor.binary_imm(op::G_LSHR, part, -down),
            };
            let part = cursor.convert(op::G_TRUNC, lane_type, part);
            lane = Some(lane.map_or(part, |lower| cursor.binary(op::G_OR, lower, part)));
        }
        lanes.extend(lane.map(|lane| cursor.reinterpret(to.element(), lane)));
    }
    cursor.vector(&lanes)
}
