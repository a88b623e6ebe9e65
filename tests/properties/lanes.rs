//! Work on neighbouring bytes and halfwords, in a row or in a loop, beside accesses that may touch the same memory.

use tinsel::Ty;

use crate::body::{Body, POINTER, Value};

/// The bytes of each array.
const SIZE: u32 = 64;

/// What is done for each element.
#[derive(Clone, Copy)]
struct Work {
    lane: Ty,
    extension: &'static str,
    /// An opcode whose results are stored, or `MUL`, whose results are summed.
    opcode: &'static str,
    /// The output, two inputs, and one that only the stray pointer visits.
    arrays: [Value; 4],
    /// What is done through the stray pointer: `load`, `store` or nothing.
    stray: &'static str,
}

impl Work {
    /// Takes the sum and the stray pointer, and gives the next ones.
    fn element(self, body: &mut Body, index: Value, [mut sum, stray]: [Value; 2]) -> [Value; 2] {
        let offset = body.binary("SHL", index, self.lane.bytes().ilog2());
        let [out, a, b, next] =
            self.arrays.map(|array| body.define(POINTER, format!("inbounds G_PTR_ADD {array}, {offset}")));
        let [a, b] = [a, b].map(|address| body.load("", self.lane, address));
        if self.opcode == "MUL" {
            let [a, b] = [a, b].map(|lane| body.resize(self.extension, lane, Ty::S32));
            let product = body.binary("MUL", a, b);
            sum = body.binary("ADD", sum, product);
        } else {
            let result = body.binary(self.opcode, a, b);
            body.store("", result, out);
        }
        if self.stray == "load" {
            let loaded = body.load("", self.lane, stray);
            let loaded = body.resize("ZEXT", loaded, Ty::S32);
            sum = body.binary("XOR", sum, loaded);
        } else if self.stray == "store" {
            let stored = body.resize("ZEXT", index, self.lane);
            body.store("", stored, stray);
        }
        [sum, next]
    }
}

fn array(body: &mut Body, number: u8) -> Value {
    let bytes: String = (0..SIZE)
        .map(|_| [0, 0x7f, 0x80, 0xff, body.rng.u8(..)][body.rng.usize(..5)])
        .map(|byte| format!("\\{byte:02X}"))
        .collect();
    body.prelude += &format!("data @array{number} internal align 4 = [\"{bytes}\"]\n");
    body.define(POINTER, format!("G_GLOBAL_VALUE @array{number}"))
}

pub fn lanes(body: &mut Body) {
    body.prelude = ";! trials: 4\n".into();
    let (lane, any, start) = (body.pick(&[Ty::S8, Ty::S16]), body.param(Ty::S32), body.param(Ty::S32));
    let mut arrays = [0, 1, 2, 3].map(|number| array(body, number));
    // The output may be an input, or lie just past one, and any array may start at an odd element.
    arrays[0] = body.pick(&[arrays[0], arrays[0], arrays[0], arrays[1]]);
    for array in &mut arrays[..3] {
        let offset = lane.bytes() * body.pick(&[0, 0, 0, 0, 1, 2]);
        *array = body.offset(*array, offset);
    }
    let (extension, opcode) =
        (body.word("SEXT SEXT ZEXT"), body.word("MUL MUL MUL ADD ADD SUB XOR UADDSAT SSUBSAT UMIN SMAX"));
    let work = Work { lane, extension, opcode, arrays, stray: body.word("nothing nothing load load store") };
    // In the first iteration the stray pointer leads into one of the arrays that are worked on.
    let (first, ahead) = (body.pick(&[arrays[0], arrays[0], arrays[1]]), lane.bytes() * body.pick(&[0, 0, 1]));
    let mut carried = [start, body.offset(first, ahead)];
    if body.one_in(3) {
        for index in 0..body.pick(&[2, 4, 5, 8]) {
            let index = body.constant(Ty::S32, index);
            carried = work.element(body, index, carried);
        }
    } else {
        let (few, zero) = (body.binary("AND", any, 7), body.constant(Ty::S32, 0));
        let count = body.binary("ADD", few, 7);
        let (the, phis) = body.open_loop(&[carried[0], carried[1], zero]);
        carried = work.element(body, phis[2], [phis[0], phis[1]]);
        let next = body.binary("ADD", phis[2], 1);
        let goes_on = body.compare("ne", next, count);
        body.close_loop(the, &[carried[0], carried[1], next], goes_on, true);
    }
    body.give(carried[0]);
}
