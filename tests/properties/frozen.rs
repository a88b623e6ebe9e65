//! Frozen values that are undefined in one way or another. Two uses, far apart, must see the same bits.

use tinsel::Ty;

use crate::body::{Body, Value, list};

/// A value that is undefined, at least in part, if `is_zero` holds.
fn undefined(body: &mut Body, ty: Ty, is_zero: Value, depth: u8) -> Value {
    if depth == 0 {
        return body.define(ty, "G_IMPLICIT_DEF");
    }
    let inner = |body: &mut Body, ty| undefined(body, ty, is_zero, depth - 1);
    match body.rng.u8(..6) {
        0 if ty.is_scalar() => {
            let bits = body.pick(&[8, 32, 64]);
            let other = inner(body, Ty::scalar(bits));
            body.resize("ANYEXT", other, ty)
        }
        1 if ty.is_vector() && ty.lanes() <= 16 => {
            let lanes: Vec<_> = (0..ty.lanes()).map(|_| inner(body, ty.element())).collect();
            body.define(ty, format!("G_BUILD_VECTOR {}", list(lanes)))
        }
        2 if ty.is_float() || ty.is_vector() => {
            let bits = inner(body, Ty::scalar(ty.bits()));
            body.define(ty, format!("G_BITCAST {bits}"))
        }
        3 => {
            let (start, (address, _)) = (inner(body, ty), body.local(ty.bytes()));
            let (the, phis) = body.open_loop(&[start]);
            let later = body.load("volatile", ty, address);
            body.close_loop(the, &[later], is_zero, false);
            phis[0]
        }
        _ => {
            let (first, head, [side, join]) = (inner(body, ty), body.block, [(); 2].map(|()| body.new_block()));
            body.branch(is_zero, join, side);
            body.start(side);
            let (address, _) = body.local(ty.bytes());
            let second = body.load("volatile", ty, address);
            body.jump(join);
            body.start(join);
            body.phi(&[(first, head), (second, side)])
        }
    }
}

pub fn frozen(body: &mut Body) {
    let vectors = [(4, Ty::S32), (16, Ty::S8), (4, Ty::S16), (8, Ty::S32)].map(|(lanes, lane)| Ty::vector(lanes, lane));
    let vector = body.pick(&vectors);
    // The last two are too large for registers.
    let wide = body.pick(&[Ty::S128, Ty::S128, Ty::scalar(1024), Ty::vector(256, Ty::S8)]);
    let ty = body.pick(&[Ty::S8, Ty::S32, Ty::S32, Ty::S64, wide, wide, Ty::F32, Ty::F64, vector, vector]);
    let (zero, depth) = (body.param(Ty::S32), body.rng.u8(..3));
    let is_zero = body.compare("eq", zero, 0);
    let source = undefined(body, ty, is_zero, depth);
    let value = body.define(ty, format!("G_FREEZE {source}"));
    let [first, second, spare] = [ty.bytes(), ty.bytes(), 8].map(|size| body.local(size).0);
    let store = |body: &mut Body, address| {
        body.line(format!("G_STORE {value}, {address} :: (volatile store (s{}), align 8)", ty.bits()))
    };
    store(body, first);
    // Values that are used more often take the registers that a call keeps.
    let rival = if ty.is_float() { ty } else { Ty::S32 };
    let rivals: Vec<_> = (0..body.pick(&[0, 20])).map(|_| body.load("volatile", rival, spare)).collect();
    body.define(Ty::S32, format!("G_CALL @abs, {zero}"));
    rivals.iter().chain(&rivals).for_each(|&rival| body.store("volatile", rival, spare));
    store(body, second);
    let size = body.constant(body.index, ty.bytes().into());
    let difference = body.define(Ty::S32, format!("G_CALL @memcmp, {}", list([first, second, size])));
    body.give(difference);
    body.prelude = ";! trials: 0\n;! call: f(0) = 0\n".into();
}
