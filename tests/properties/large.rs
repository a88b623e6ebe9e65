//! Integers and vectors that are too large for registers, which the legalizer keeps in memory.

use tinsel::Ty;

use crate::arithmetic::{operation_of_kind, resize};
use crate::body::{Body, POINTER, Value, list};
use crate::vectors::operation;

/// Each call runs many instructions.
const FEW_TRIALS: &str = ";! trials: 2\n";

fn wide(body: &mut Body) -> Ty {
    let choices = [257, 288, 320, body.rng.u32(257..400), body.rng.u32(257..400)];
    Ty::scalar(body.pick(&choices))
}

/// Any but those that divide, which the simulator is too slow for. `random_ir` runs those.
fn quick_operation(body: &mut Body, a: Value, other: &mut dyn FnMut(&mut Body) -> Value) -> Value {
    let kind = body.pick(&[0, 1, 2, 3, 4, 7, 8, 9, 10, 10, 10]);
    operation_of_kind(body, kind, a, other)
}

/// Several operations that share values, so that their stack objects are reused.
pub fn integers(body: &mut Body) {
    body.prelude = FEW_TRIALS.into();
    let ty = wide(body);
    let mut values = vec![body.param(ty), body.param(ty)];
    for _ in 0..body.rng.u8(1..4) {
        let a = body.pick(&values);
        let mut other = |body: &mut Body| if body.rng.bool() { body.pick(&values) } else { body.operand(ty) };
        let result = quick_operation(body, a, &mut other);
        values.push(result);
    }
    let (last, choices) = (values[values.len() - 1], [ty, ty, wide(body), body.integer(128)]);
    let to = body.pick(&choices);
    let result = resize(body, last, to);
    body.give(result);
}

/// Values that go round a loop and change places, beside one that the loop only reads.
pub fn phis(body: &mut Body) {
    body.prelude = FEW_TRIALS.into();
    let ty = wide(body);
    let [a, b, c] = [(); 3].map(|()| body.param(ty));
    let fixed = body.define(ty, format!("G_XOR {a}, {c}"));
    body.line("G_BR %bb.again\nbb.again:");
    let (next, count) = (body.fresh(ty), body.fresh(Ty::S32));
    let x = body.define(ty, format!("G_PHI {a}, %bb.entry, {next}, %bb.again"));
    let y = body.define(ty, format!("G_PHI {b}, %bb.entry, {x}, %bb.again"));
    let left = body.define(Ty::S32, format!("G_PHI 3, %bb.entry, {count}, %bb.again"));
    let sum = body.define(ty, format!("G_ADD {y}, {fixed}"));
    let result = quick_operation(body, sum, &mut |_| x);
    body.line(format!("{next} = G_SUB {result}, {y}\n  {count} = G_SUB {left}, 1"));
    let again = body.define(Ty::S1, format!("G_ICMP intpred(ne), {count}, 0"));
    body.line(format!("G_BRCOND {again}, %bb.again\n  G_BR %bb.done\nbb.done:"));
    body.give(x);
    body.give(next);
}

pub fn vectors(body: &mut Body) {
    body.prelude = FEW_TRIALS.into();
    let odd = body.integer(14);
    let lane = body.pick(&[Ty::S1, Ty::S8, Ty::S8, Ty::S16, Ty::F16, odd, odd, Ty::scalar(261), Ty::scalar(264)]);
    let lanes = if lane.bits() > 16 { 2 } else { body.rng.u32(65..=128) };
    let ty = Ty::vector(lanes, lane);
    let mut value = body.param(ty);
    for _ in 0..body.rng.u8(1..3) {
        // What is wider cannot be a parameter.
        if value.ty.is_vector() && value.ty.bits() <= Ty::MAX_BITS {
            value = if body.rng.u8(..5) == 0 { shuffle_in_runs(body, value) } else { operation(body, value) };
        }
    }
    let address = body.param(POINTER);
    body.line(format!("G_STORE {value}, {address} :: (store (s{}), align 1)", 8 * value.ty.bytes()));
}

fn shuffle_in_runs(body: &mut Body, a: Value) -> Value {
    let (b, count, mut picks) = (body.param(a.ty), 2 * a.ty.lanes() as i32, Vec::new());
    while picks.len() < a.ty.lanes() as usize {
        let (first, stride) = (body.rng.i32(0..count), body.rng.i32(-2..4));
        picks.extend((0..body.rng.i32(1..40)).map(|step| (first + step * stride).rem_euclid(count)));
    }
    picks.truncate(a.ty.lanes() as usize);
    body.define(a.ty, format!("G_SHUFFLE_VECTOR {a}, {b}, {}", list(picks)))
}
