//! Vectors of any shape.

use tinsel::Ty;

use crate::arithmetic::{convert, float_operation, integer_operation};
use crate::body::{Body, POINTER, Value, list};

fn lane_index(body: &mut Body, ty: Ty) -> Value {
    let index = body.operand(Ty::S32);
    body.define(Ty::S32, format!("G_UREM {index}, {}", ty.lanes()))
}

pub fn operation(body: &mut Body, a: Value) -> Value {
    let (ty, lane) = (a.ty, a.ty.element());
    let (to, instruction) = match body.rng.u8(..12) {
        0 => (lane, format!("G_EXTRACT_VECTOR_ELT {a}, {}", lane_index(body, ty))),
        1 => (ty, format!("G_INSERT_VECTOR_ELT {a}, {}, {}", body.operand(lane), lane_index(body, ty))),
        2 => {
            let (to, b) = (body.vector_of(lane), body.param(ty));
            let picks = list((0..to.lanes()).map(|_| body.rng.i32(-1..2 * ty.lanes() as i32)));
            (to, format!("G_SHUFFLE_VECTOR {a}, {b}, {picks}"))
        }
        3 if lane.is_scalar() => {
            (lane, format!("G_VECREDUCE_{} {a}", body.word("ADD MUL AND OR XOR SMAX SMIN UMAX UMIN")))
        }
        3 if body.rng.bool() => (lane, format!("G_VECREDUCE_{} {a}", body.word("FMAX FMIN"))),
        3 => (lane, format!("G_VECREDUCE_SEQ_{} {}, {a}", body.word("FADD FMUL"), body.param(lane))),
        4 => {
            let counts: Vec<_> = (1..=16).filter(|&count| ty.bits() % count == 0 && count != ty.lanes()).collect();
            let count = body.pick(&counts);
            (Ty::vector(count, Ty::scalar(ty.bits() / count)), format!("G_BITCAST {a}"))
        }
        5 => (ty, format!("G_SELECT {}, {a}, {}", body.param(Ty::S1), body.operand(ty))),
        6 | 7 => {
            let to = ty.with_element(body.lane());
            return convert(body, a, to);
        }
        _ if lane.is_float() => return float_operation(body, a),
        _ => return integer_operation(body, a, &mut |body| body.operand(ty)),
    };
    body.define(to, instruction)
}

pub fn vectors(body: &mut Body) {
    let lane = body.lane();
    let ty = body.vector_of(lane);
    let mut value = body.param(ty);
    for _ in 0..body.rng.u8(1..3) {
        value = if value.ty.is_vector() { operation(body, value) } else { value };
    }
    body.give(value);
}

pub fn masked_accesses(body: &mut Body) {
    let lane = body.pick(&[Ty::S8, Ty::S16, Ty::S32, Ty::S64, Ty::F32]);
    let ty = if lane.bits() <= 16 && body.rng.u8(..3) == 0 { Ty::vector(70, lane) } else { body.vector_of(lane) };
    let (value, mask, align) = (body.param(ty), body.param(ty.with_element(Ty::S1)), body.pick(&[1, lane.bytes()]));
    let (address, bits, load, store) = match body.rng.bool() || ty.lanes() > 64 {
        true => (POINTER, ty.bits(), "MASKED_LOAD", "MASKED_STORE"),
        false => (ty.with_element(POINTER), lane.bits(), "GATHER", "SCATTER"),
    };
    let address = body.param_with(address, &format!("align {align}"));
    if body.rng.bool() {
        body.line(format!("G_{store} {value}, {address}, {mask} :: (store (s{bits}), align {align})"));
    } else {
        let loaded = body.define(ty, format!("G_{load} {address}, {mask}, {value} :: (load (s{bits}), align {align})"));
        body.give(loaded);
    }
}
