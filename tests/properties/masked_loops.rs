//! Vector loops that mask off their last lanes, some of which could tell if those were turned off altogether.

use tinsel::Ty;

use crate::arithmetic::INTEGER_TESTS;
use crate::body::{Body, POINTER, Value, list};

fn access(ty: Ty) -> String {
    format!("(s{}), align {})", ty.bits(), ty.element().bytes())
}

fn select(body: &mut Body, mask: Value, then: Value, otherwise: Value) -> Value {
    body.define(then.ty, format!("G_SELECT {mask}, {then}, {otherwise}"))
}

/// The mask of the first `count` lanes.
fn first_lanes(body: &mut Body, lanes: u32, count: Value) -> Value {
    let (ty, steps) =
        (Ty::vector(lanes, Ty::S32), (0..lanes).map(|lane| body.constant(Ty::S32, lane.into())).collect::<Vec<_>>());
    let [steps, counts] =
        [steps, vec![count; lanes as usize]].map(|lanes| body.define(ty, format!("G_BUILD_VECTOR {}", list(lanes))));
    body.compare("ult", steps, counts)
}

/// Fills or copies the start of `to`.
fn block_operation(body: &mut Body, [from, to]: [Value; 2], count: Value) {
    let fixed = body.rng.i64(16..90);
    let length = if body.rng.bool() { count } else { body.constant(Ty::S32, fixed) };
    let store = "(store unknown-size, align 1)";
    let fills = body.rng.bool();
    body.line(match fills {
        true => format!("G_MEMSET {to}, s8 5, {length} :: {store}"),
        false => format!("G_MEMCPY {to}, {from}, {length} :: {store}, (load unknown-size, align 1)"),
    });
}

pub fn masked_loops(body: &mut Body) {
    let bits = body.pick(&[8, 16, 32, 32]);
    let (lanes, lane) = (body.pick(&[128 / bits, 128 / bits, 4]), Ty::scalar(bits));
    let (ty, any) = (Ty::vector(lanes, lane), body.param(Ty::S32));
    let arrays = [(); 2].map(|()| body.param_with(POINTER, "align 4 noalias"));
    let few = body.binary("AND", any, 4 * lanes - 1);
    let (count, beyond) = (body.binary("ADD", few, 1), body.binary("ADD", few, lanes));
    let bound = body.binary("AND", beyond, -i64::from(lanes));
    if body.one_in(3) {
        block_operation(body, arrays, count);
    }
    let (zero, zeros) = (body.constant(Ty::S32, 0), body.constant(ty, 0));
    let (the, phis) = body.open_loop(&[zero, zeros, any]);
    let &[index, mut totals, mut sum] = &phis[..] else { unreachable!("each start has a phi") };

    let left = body.binary("USUBSAT", count, index);
    let mask = first_lanes(body, lanes, left);
    let offset = body.binary("SHL", index, lane.bytes().ilog2());
    let [from, to] = arrays.map(|array| body.define(POINTER, format!("inbounds G_PTR_ADD {array}, {offset}")));
    let loaded = body.define(ty, format!("G_MASKED_LOAD {from}, {mask}, {zeros} :: (load {}", access(ty)));
    let (opcode, three) = (body.word("ADD MUL AND XOR UMAX"), body.constant(ty, 3));
    let mut value = body.binary(opcode, loaded, three);
    // As predicated intrinsics have it.
    for _ in 0..body.pick(&[0, 0, 1, 2]) {
        let (opcode, predicate) = (body.word("ADD SUB MUL SMAX"), body.word(INTEGER_TESTS));
        let (changed, holds) = (body.binary(opcode, value, loaded), body.compare(predicate, value, three));
        let (chosen, otherwise) = (body.pick(&[mask, mask, holds]), body.pick(&[value, loaded, totals]));
        value = select(body, chosen, changed, otherwise);
    }
    for _ in 0..body.rng.u8(1..3) {
        let is_masked = !body.one_in(4);
        match body.rng.u8(..5) {
            0 => {
                let added = body.binary("ADD", totals, value);
                totals = if is_masked { select(body, mask, added, totals) } else { added };
            }
            1 => {
                let terms = if is_masked { select(body, mask, value, zeros) } else { value };
                let opcode = body.word("ADD ADD ADD UMAX");
                let reduced = body.define(lane, format!("G_VECREDUCE_{opcode} {terms}"));
                let reduced = body.resize("ZEXT", reduced, Ty::S32);
                sum = body.binary("ADD", sum, reduced);
            }
            _ if !is_masked => body.store("", value, to),
            _ => {
                let predicate = body.word(INTEGER_TESTS);
                let holds = body.compare(predicate, loaded, three);
                let mask = if body.rng.bool() { body.binary("AND", mask, holds) } else { mask };
                body.line(format!("G_MASKED_STORE {value}, {to}, {mask} :: (store {}", access(ty)));
            }
        }
    }
    let next = body.binary("ADD", index, lanes);
    let is_done = body.compare("eq", next, bound);
    body.close_loop(the, &[next, totals, sum], is_done, false);

    let last = if body.one_in(6) { value } else { totals };
    let reduced = body.define(lane, format!("G_VECREDUCE_XOR {last}"));
    [reduced, sum].into_iter().for_each(|result| body.give(result));
    body.prelude = ";! trials: 4\n".into();
}
