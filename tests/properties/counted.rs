//! Loops with counters of any width and step, which may wrap round, over arrays that may overlap.

use tinsel::Ty;

use crate::body::{Body, POINTER, Value};

/// What ends the loop.
struct Count {
    start: Value,
    step: i64,
    /// What its step promises.
    flags: &'static str,
    bound: Value,
    /// It goes on while it is so related to the bound.
    predicate: &'static str,
}

fn count(body: &mut Body, trips: Value) -> Count {
    let ty = body.pick(&[body.index, body.index, body.index, Ty::S32, Ty::S8, Ty::S16]);
    let (step, is_small) = (body.pick(&[1i64, 1, 1, -1, -1, 2, 4, -4, 3]), body.rng.bool());
    let start = if is_small { body.constant(ty, if step > 0 { 0 } else { 60 }) } else { body.param(ty) };
    let flags = body.pick(&["", "nsw", if step > 0 { "nuw" } else { "" }]);
    let trips = body.resize("ZEXT", trips, ty);
    let distance = body.binary("MUL", trips, step);
    let mut bound = body.binary("ADD", start, distance);
    let predicate = body.word(if step > 0 { "ne ne ne ult slt ule sle" } else { "ne ne ne ugt sgt uge sge" });
    if predicate != "ne" && body.rng.bool() {
        bound = body.binary("ADD", bound, -step.signum());
    }
    Count { start, step, flags, bound, predicate }
}

fn element(body: &mut Body, arrays: &[Value], index: Value, ty: Ty) -> Value {
    let (array, stride) = (body.pick(arrays), ty.bytes() * body.pick(&[1, 1, 1, 2, 3]));
    let index = if body.one_in(3) { body.binary("ADD", index, 1) } else { index };
    let offset = if stride.is_power_of_two() {
        body.binary("SHL", index, stride.ilog2())
    } else {
        body.binary("MUL", index, stride)
    };
    body.define(POINTER, format!("inbounds G_PTR_ADD {array}, {offset}"))
}

/// One piece of an iteration's work, which takes a word and gives one.
fn work(body: &mut Body, arrays: &[Value], [index, scale]: [Value; 2], sum: Value) -> Value {
    let (ty, volatility) = (body.pick(&[Ty::S32, Ty::S32, Ty::S8, Ty::S16]), body.volatility());
    let term = match body.rng.u8(..12) {
        0..4 => {
            let address = element(body, arrays, index, ty);
            body.load(volatility, ty, address)
        }
        4..7 => {
            let ([side, join], is_odd) =
                ([(); 2].map(|()| body.new_block()), body.define(Ty::S1, format!("G_TRUNC {sum}")));
            let is_conditional = body.one_in(4);
            if is_conditional {
                body.branch(is_odd, side, join);
                body.start(side);
            }
            let (address, value) = (element(body, arrays, index, ty), body.resize("ZEXT", sum, ty));
            body.store(volatility, value, address);
            if is_conditional {
                body.jump(join);
                body.start(join);
            }
            return sum;
        }
        7 | 8 => {
            let address = body.pick(arrays);
            body.load(volatility, ty, address)
        }
        9 => body.binary("XOR", scale, 0x1234_5678),
        10 if body.rng.bool() => body.define(Ty::S32, format!("G_CALL @g, {sum}")),
        _ => {
            let ([exit, onward], leaves) = ([(); 2].map(|()| body.new_block()), body.compare("eq", sum, scale));
            body.branch(leaves, exit, onward);
            body.start(exit);
            let result = body.resize("ZEXT", index, Ty::S32);
            body.line(format!("G_RETURN {result}"));
            body.start(onward);
            return sum;
        }
    };
    let extension = body.word("ZEXT SEXT");
    let term = body.resize(extension, term, Ty::S32);
    body.binary("ADD", sum, term)
}

pub fn counted(body: &mut Body) {
    let (any, scale, attributes) =
        (body.param(Ty::S32), body.param(Ty::S32), body.pick(&["align 4", "align 4 noalias"]));
    let arrays = [(); 2].map(|()| body.param_with(POINTER, attributes));
    let mut trips = body.binary("AND", any, 7);
    if body.rng.bool() {
        trips = body.binary("ADD", trips, 1);
    } else {
        let ([none, some], is_empty) = ([(); 2].map(|()| body.new_block()), body.compare("eq", trips, 0));
        body.branch(is_empty, none, some);
        body.start(none);
        body.line(format!("G_RETURN {scale}"));
        body.start(some);
    }
    let Count { start, step, flags, bound, predicate } = count(body, trips);
    let zero = body.constant(body.index, 0);
    let (the, phis) = body.open_loop(&[start, zero, scale, any]);
    let &[counter, index, mut sum, unneeded] = &phis[..] else { unreachable!("each start has a phi") };
    for _ in 0..body.rng.u8(1..4) {
        sum = work(body, &arrays, [index, scale], sum);
    }
    let stepped = body.define(counter.ty, format!("{flags} G_ADD {counter}, {step}"));
    let nexts = [stepped, body.binary("ADD", index, 1), sum, body.binary("XOR", unneeded, sum)];
    let (tested, stays) = (body.pick(&[stepped, stepped, counter]), predicate != "ne" || body.rng.bool());
    let condition = body.compare(if stays { predicate } else { "eq" }, tested, bound);
    body.close_loop(the, &nexts, condition, stays);
    let afterwards = body.pick(&[scale, scale, counter, stepped, nexts[1]]);
    let afterwards = body.resize("ZEXT", afterwards, Ty::S32);
    let result = body.binary("XOR", sum, afterwards);
    body.give(result);
    body.prelude = ";! trials: 8\n".into();
}
