//! Phis, calls and the stack.

use tinsel::Ty;

use crate::arithmetic::{integer_operation, resize};
use crate::body::{Body, POINTER, list};

/// A loop in which two values of any type change places, and an integer is updated.
pub fn loops(body: &mut Body) {
    let (ty, integer) = (body.any_type(), body.integer(130));
    let (a, b, start, limit) = (body.param(ty), body.param(ty), body.operand(integer), body.param(Ty::S32));
    let (limit, zero) = (body.define(Ty::S32, format!("G_AND {limit}, 7")), body.constant(Ty::S32, 0));
    let [x, y, total, index, updated, next] = [ty, ty, integer, Ty::S32, integer, Ty::S32].map(|ty| body.fresh(ty));
    body.line("G_BR %bb.1\nbb.1:");
    for (phi, first, later) in [(x, a, y), (y, b, x), (total, start, updated), (index, zero, next)] {
        body.line(format!("{phi} = G_PHI {first}, %bb.entry, {later}, %bb.1"));
    }
    let computed = integer_operation(body, total, &mut |body| resize(body, index, integer));
    body.line(format!("{updated} = COPY {computed}\n  {next} = G_ADD {index}, 1"));
    let goes_on = body.define(Ty::S1, format!("G_ICMP intpred(ult), {index}, {limit}"));
    body.line(format!("G_BRCOND {goes_on}, %bb.1\n  G_BR %bb.2\nbb.2:"));
    [x, total, updated].into_iter().for_each(|value| body.give(value));
}

/// Values of any type, passed on in another order and kept across the call.
pub fn calls(body: &mut Body) {
    let mut values = Vec::new();
    for _ in 0..body.rng.u8(1..8) {
        let ty = body.any_type();
        values.push(body.operand(ty));
    }
    body.rng.shuffle(&mut values);
    let ty = body.any_type();
    let result = body.define(ty, format!("G_CALL @g, {}", list(&values)));
    body.give(result);
    if body.rng.bool() {
        let kept = body.pick(&values);
        body.give(kept);
    }
}

/// Fixed and dynamic stack objects round a call that has arguments on the stack.
pub fn stack(body: &mut Body) {
    let (size, align) = (body.pick(&[4, 100, 1100, 5000, 70_000]), body.pick(&[4, 8, 64]));
    let (x, count) = (body.param(Ty::S32), body.param(Ty::S32));
    body.line(format!("%stack.0 = size {size} align {align}"));
    let first = body.define(POINTER, "G_FRAME_INDEX %stack.0");
    let last = body.offset(first, size - 4);
    body.line(format!("G_STORE {count}, {last}"));
    for _ in 0..body.rng.u8(..3) {
        let (saved, spare) = (body.define(POINTER, "G_STACKSAVE"), body.define(Ty::S32, format!("G_AND {count}, 60")));
        let (bytes, align) = (body.define(Ty::S32, format!("G_ADD {spare}, 4")), body.pick(&[4, 8, 32]));
        let [bytes, spare] = [bytes, spare].map(|value| body.resize("ZEXT", value, body.index));
        let start = body.define(POINTER, format!("G_DYN_STACKALLOC {bytes}, {align}"));
        let end = body.define(POINTER, format!("G_PTR_ADD {start}, {spare}"));
        body.line(format!("G_STORE {count}, {start} :: (store (s32), align {align})\n  G_STORE {x}, {end}"));
        let in_registers = vec![x; if body.index == Ty::S64 { 8 } else { 4 }];
        body.line(format!("G_CALL @g, {}, {start}, {end}, {count}", list(in_registers)));
        for address in [start, end] {
            let value = body.define(Ty::S32, format!("G_LOAD {address}"));
            body.give(value);
        }
        if body.rng.bool() {
            body.line(format!("G_STACKRESTORE {saved}"));
        }
    }
    body.line(format!("G_CALL @h, {last}"));
    let value = body.define(Ty::S32, format!("G_LOAD {last}"));
    body.give(value);
}
