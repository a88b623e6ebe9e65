//! Cuts values into the parts that travel in registers, and puts them together again.

use smallvec::{SmallVec, smallvec};
use tinsel_ir::mir::{Cursor, Extension, Param, Ty, Value};
use tinsel_ir::op;

pub(super) type Values = SmallVec<[Value; 4]>;

/// A value as `count` parts of type `part`, lowest first.
#[inline]
pub(super) fn split(cursor: &mut Cursor, value: Value, extension: Extension, part: Ty, count: usize) -> Values {
    let ty = cursor.ty(value);
    if ty == part {
        return smallvec![value];
    }
    if ty.element() == part {
        return (0..ty.lanes()).map(|lane| cursor.lane(value, lane)).collect();
    }
    let extend = match extension {
        Extension::Any => op::G_ANYEXT,
        Extension::Zero => op::G_ZEXT,
        Extension::Sign => op::G_SEXT,
    };
    let bits = cursor.packed(value);
    let mut parts: Values = smallvec![cursor.convert(extend, padded(part, count), bits)];
    while parts.len() < count {
        parts = parts.iter().flat_map(|&whole| cursor.split(whole)).collect();
    }
    parts.truncate(count);
    parts.iter().map(|&bits| cursor.reinterpret(part, bits)).collect()
}

/// The value that [`split`] made these parts of. With `trust_extension`, the code records how it was extended.
#[inline]
pub(super) fn join(cursor: &mut Cursor, parts: &[Value], param: &Param, trust_extension: bool) -> Value {
    let (ty, part) = (param.ty, cursor.ty(parts[0]));
    if ty == part {
        return parts[0];
    }
    if ty.element() == part {
        return cursor.vector(parts);
    }
    let mut pieces: Values = parts.iter().map(|&value| cursor.reinterpret(Ty::scalar(part.bits()), value)).collect();
    while !pieces.len().is_power_of_two() {
        pieces.push(cursor.undefined(Ty::scalar(part.bits())));
    }
    while pieces.len() > 1 {
        let double = Ty::scalar(2 * cursor.ty(pieces[0]).bits());
        pieces = pieces.chunks(2).map(|pair| cursor.merge(double, pair[0], pair[1])).collect();
    }
    let mut whole = pieces[0];
    if trust_extension && param.extension != Extension::Any && ty.bits() < part.bits() {
        let assert = if param.extension == Extension::Zero { op::G_ASSERT_ZEXT } else { op::G_ASSERT_SEXT };
        whole = cursor.compute(assert, part, &[whole.into(), i64::from(ty.bits()).into()]);
    }
    let bits = cursor.convert(op::G_TRUNC, Ty::scalar(ty.bits()), whole);
    cursor.reinterpret(ty, bits)
}

fn padded(part: Ty, count: usize) -> Ty {
    Ty::scalar(part.bits() * count.next_power_of_two() as u32)
}
