//! Accesses of neighbouring words in any order, with others between them that may touch the same memory.

use tinsel::Ty;

use crate::body::{Body, POINTER, Value};

/// Something that a run may or may not be able to pass.
fn intrude(body: &mut Body, bases: &[Value], start: u32, held: &mut [Value]) {
    let (base, offset, volatility) = (body.pick(bases), start + 4 * body.rng.u32(..5), body.volatility());
    let (address, place) = (body.offset(base, offset), body.rng.usize(..held.len()));
    let (value, other) = (held[place], body.pick(held));
    match body.rng.u8(..4) {
        0 => body.store(volatility, value, address),
        1 => {
            let byte = body.constant(Ty::S8, 77);
            body.store(volatility, byte, address);
        }
        2 => held[place] = body.load(volatility, value.ty, address),
        _ if value.ty.is_float() => held[place] = body.define(value.ty, format!("G_FNEG {other}")),
        _ => held[place] = body.binary("MUL", value, other),
    }
}

pub fn runs(body: &mut Body) {
    let (ty, attributes) =
        (body.pick(&[Ty::S32, Ty::S32, body.index, Ty::F32]), body.pick(&["align 8", "align 8 noalias"]));
    let mut bases = [(); 2].map(|()| body.param_with(POINTER, attributes));
    let mut held = vec![body.param(ty); body.rng.usize(2..7)];
    for _ in 0..body.rng.u8(2..4) {
        let (side, stores) = (body.rng.usize(..2), body.rng.bool());
        let start = body.pick(&[0, 0, 0, 8, 1016, 8200, 0u32.wrapping_sub(16)]);
        let mut order: Vec<_> = (0..body.rng.usize(2..=held.len())).collect();
        if body.rng.bool() {
            body.rng.shuffle(&mut order);
        }
        for &place in &order {
            let offset = start.wrapping_add(place as u32 * ty.bytes());
            let (address, volatility) =
                (body.offset(bases[side], offset), if body.one_in(12) { "volatile" } else { "" });
            if stores {
                body.store(volatility, held[place], address)
            } else {
                held[place] = body.load(volatility, ty, address)
            }
            if ty.bytes() == 4 && body.one_in(4) {
                intrude(body, &bases, start % 0x8000, &mut held);
            }
        }
        if body.one_in(3) {
            bases[side] = body.offset(bases[side], order.len() as u32 * ty.bytes());
        }
    }
    for (place, &value) in (0..).zip(&held) {
        let address = body.offset(bases[0], place * ty.bytes());
        body.store("", value, address);
    }
    body.give(bases[1]);
    body.prelude = ";! trials: 12\n".into();
}
