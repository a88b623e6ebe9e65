//! Functions that need their frame on some paths only, and variables that may share a place in it.

use tinsel::Ty;

use crate::arithmetic::INTEGER_TESTS;
use crate::body::{Body, POINTER, Value};

/// Values that are made before a test, some from its flags, for use after calls on one of its ways. The ways may meet
/// again, with a pointer that leads to a local on that one.
pub fn early_exits(body: &mut Body) {
    let [a, b, c] = [(); 3].map(|()| body.param(Ty::S32));
    let (pointer, number) = (body.param_with(POINTER, "align 4"), body.pick(&[0, 0, 5]));
    let make = |body: &mut Body| match body.rng.u8(..4) {
        0 => b,
        1 => body.binary("ADD", b, c),
        _ => {
            let predicate = body.word(INTEGER_TESTS);
            let holds = body.compare(predicate, a, number);
            let [then, otherwise] = body.pick(&[[b, c], [c, b], [a, b]]);
            body.define(Ty::S32, format!("G_SELECT {holds}, {then}, {otherwise}"))
        }
    };
    let kept: Vec<_> = (0..body.pick(&[1, 1, 2])).map(|_| make(body)).collect();
    let predicate = body.word("eq eq slt ugt");
    let is_quick = body.compare(predicate, a, number);
    let ([quick, slow, join], rejoins) = ([(); 3].map(|()| body.new_block()), body.rng.bool());
    body.branch(is_quick, quick, slow);

    body.start(quick);
    match body.rng.bool() {
        _ if rejoins => body.jump(join),
        true => body.line("G_TRAP\n  G_UNREACHABLE"),
        false => body.line(format!("G_RETURN {a}")),
    }

    body.start(slow);
    let own = if body.one_in(4) { pointer } else { body.local(16).0 };
    let called = body.define(Ty::S32, format!("G_CALL @g, {a}"));
    for (offset, &value) in (0..16).step_by(4).zip(kept.iter().chain([&called]).cycle()) {
        let address = body.offset(own, offset);
        body.store("", value, address);
    }
    // With uses in two blocks, a value stays where it was made.
    let (is_done, [again, end]) = (body.compare("sgt", called, 1), [(); 2].map(|()| body.new_block()));
    body.branch(is_done, end, again);
    body.start(again);
    body.line(format!("G_CALL @h, {own}"));
    body.jump(end);
    body.start(end);
    let sum = kept.iter().fold(called, |sum, value| body.binary("ADD", sum, value));
    if !rejoins {
        return body.give(sum);
    }
    body.jump(join);

    body.start(join);
    let (from, mut result) = (body.phi(&[(pointer, quick), (own, end)]), body.phi(&[(a, quick), (sum, end)]));
    for offset in (0..body.rng.u32(..4)).map(|index| 4 * index) {
        let (address, volatility) = (body.offset(from, offset), body.volatility());
        let loaded = body.load(volatility, Ty::S32, address);
        result = body.binary("MUL", result, loaded);
    }
    body.give(result);
}

/// Code that adds to `sum` what it keeps in variables, whose lives follow each other, nest, or lie on different paths.
fn scopes(body: &mut Body, mut sum: Value, depth: u8) -> Value {
    for _ in 0..body.rng.u8(1..3) {
        let (size, skips) = (body.pick(&[4, 8, 40]), body.one_in(3));
        let (head, [inside, after]) = (body.block, [(); 2].map(|()| body.new_block()));
        let (before, is_odd) = (sum, body.define(Ty::S1, format!("G_TRUNC {sum}")));
        if skips {
            body.branch(is_odd, inside, after)
        } else {
            body.jump(inside)
        }
        body.start(inside);
        let (start, slot) = body.local(size);
        body.line(format!("G_LIFETIME_START {slot}"));
        body.store("", sum, start);
        body.line(format!("G_CALL @g, {start}"));
        if depth > 0 && body.rng.bool() {
            sum = scopes(body, sum, depth - 1);
        }
        let kept = body.load("", Ty::S32, start);
        sum = body.binary("ADD", sum, kept);
        body.line(format!("G_LIFETIME_END {slot}"));
        let end = body.block;
        body.jump(after);
        body.start(after);
        if skips {
            sum = body.phi(&[(before, head), (sum, end)]);
        }
    }
    sum
}

pub fn lifetimes(body: &mut Body) {
    let start = body.param(Ty::S32);
    let sum = scopes(body, start, 2);
    body.give(sum);
    body.prelude = ";! trials: 6\n".into();
}
