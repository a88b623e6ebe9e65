//! Generates C functions that load, multiply, add and store neighbouring values. `lanes.h` runs them.

use fastrand::Rng;

const FUNCTIONS: usize = 60;

/// A type of `lanes.h`, with its least and greatest values.
type Lane = (&'static str, i32, i32);

const LANES: [Lane; 4] = [("s16", -32768, 32767), ("s8", -128, 127), ("u8", 0, 255), ("u16", 0, 65535)];
const COEFFICIENTS: [i32; 10] = [1, -1, 2, 3, 77, -1203, 4096, 32767, -32768, 32768];

/// The C source for `seed`.
pub fn program(seed: u64) -> String {
    let mut generator = Generator(Rng::with_seed(seed));
    let functions: String = (0..FUNCTIONS).map(|index| generator.function(index)).collect();
    let names: String = (0..FUNCTIONS).map(|index| format!("f{index}, ")).collect();
    format!("#include \"lanes.h\"\n{functions}\nconst sequence sequences[] = {{{names}0}};\n")
}

struct Generator(Rng);

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.0.u32(..times) == 0
    }

    fn function(&mut self, index: usize) -> String {
        let lane = self.pick(&[LANES[0], LANES[0], LANES[0], LANES[1], LANES[2], LANES[2], LANES[3]]);
        let other = if self.one_in(6) { self.pick(&LANES) } else { lane };
        let count = self.pick(&[1, 1, 2, 3, 4, 4, 8, 9, 19]);
        let statements = match self.0.u32(..7) {
            0..3 => self.products(count),
            3..6 => self.lanes(count, lane),
            _ => self.bytes(count),
        };
        let body = match count > 1 && self.0.bool() {
            true => format!("int i = 0;\n{statements}"),
            false => {
                format!("for (int i = 0; i < n; i += {}) {{\n{statements}}}", self.pick(&[count, count, count, 1]))
            }
        };
        // The result's own array never overlaps the others, which may overlap in any way.
        let out = self.pick(&["own", "own", "shared", "first"]);
        let sum = self.pick(&["uint32_t", "uint32_t", "uint64_t", "uint16_t"]);
        let (lane, other) = (lane.0, other.0);
        format!(
            "\nSEQUENCE(f{index}) {{\n{lane} *a = first, *out = {out};\n{other} *b = second;\n{sum} sum = start;\n{body}\nreturn sum;\n}}\n"
        )
    }

    /// The indices below `count`, now and then out of order or with a gap.
    fn indices(&mut self, count: usize) -> Vec<usize> {
        let mut indices: Vec<_> = (0..count).collect();
        if self.one_in(4) {
            self.0.shuffle(&mut indices);
        }
        if count > 2 && self.one_in(5) {
            indices.remove(self.0.usize(..count));
        }
        indices
    }

    /// Now and then, something that accesses must not pass.
    fn obstacle(&mut self, count: usize) -> String {
        let at = self.0.usize(..count);
        match self.0.usize(..6 * count + 6) {
            0 => format!("out[i + {at}] = sum;\n"),
            1 => format!("((u8 *)shared)[{at}] ^= 0x81;\n"),
            2 => format!("sum ^= b[i + {at}];\n"),
            3 => "disturb();\n".to_owned(),
            _ => String::new(),
        }
    }

    fn products(&mut self, count: usize) -> String {
        let (shape, signs) = (self.0.u32(..10), self.pick(&["+", "+", "+", "+-", "-+", "-", "++-"]).as_bytes());
        let is_grouped = self.one_in(5);
        let mut text = "{ uint32_t part = 0;\n".to_owned();
        for k in self.indices(count) {
            let a = format!("a[i + {k}]");
            let term = match shape {
                0 | 1 => format!("PRODUCT({a}, b[i + {k}])"),
                2 => format!("PRODUCT({a}, b[60 - i - {k}])"),
                3 => format!("PRODUCT({a}, b[i + {}])", k ^ 1),
                4 => format!("PRODUCT({a}, a[i + {k} + {}])", count % 3),
                5 => format!("PRODUCT({a}, {})", self.pick(&COEFFICIENTS)),
                6 => {
                    format!("PRODUCT({a}, {})", self.pick(&["(int16_t)start", "(int16_t)(start >> 16)", "b[70]", "n"]))
                }
                7 => format!("PRODUCT({a}, b[{k}])"),
                8 => format!("__builtin_abs({a} - b[i + {k}])"),
                _ => a,
            };
            let (sum, sign) = (if is_grouped { "part" } else { "sum" }, char::from(signs[k % signs.len()]));
            text += &(format!("{sum} {sign}= {term};\n") + &self.obstacle(count));
        }
        // A 32-bit part that wraps is not the same as its terms added to a 64-bit sum.
        text + "sum += (int32_t)part; }\n"
    }

    fn lanes(&mut self, count: usize, lane: Lane) -> String {
        let (value, indices) = (self.lane_value(lane, 2), self.indices(count));
        let store =
            |k: usize| format!("out[i + {k}] = {};\n", value.replace('K', &k.to_string())) + &self.obstacle(count);
        indices.into_iter().map(store).collect()
    }

    /// An expression for the lane with index `K`.
    fn lane_value(&mut self, lane @ (name, least, most): Lane, depth: u32) -> String {
        if depth == 0 {
            let constant = self.pick(&[least, most, 0, 1, most / 2 + 1]).to_string();
            let invariant = format!("({name})start");
            return self
                .pick(&["a[i + K]", "a[i + K]", "b[i + K]", "b[i + K]", "a[i + K + 1]", &constant, &invariant])
                .to_owned();
        }
        let [x, y] = [(); 2].map(|()| {
            let depth = self.0.u32(..depth);
            self.lane_value(lane, depth)
        });
        let (sign, bound) = (self.pick(&["+", "-"]), self.0.i32(least..=most));
        match self.0.u32(..9) {
            0 => format!("({name})({x} {} {y})", self.pick(&["+", "-", "&", "|", "^"])),
            1 | 2 => format!("clamp({x} {sign} {y}, {least}, {most})"),
            3 => format!("clamp({x} {sign} {y}, {least}, {bound})"),
            4 => format!("clamp({x} {sign} {y}, {}, {})", bound - 1, most + self.0.i32(0..2)),
            5 => format!("(({x} {sign} {y}) >> {})", self.pick(&[1, 1, 2])),
            6 => format!("{}({x}, {y})", self.pick(&["lesser", "greater"])),
            7 => format!("({x} {sign} {y})"),
            _ => x,
        }
    }

    /// Words that are put together from bytes, or taken apart into them, in either order.
    fn bytes(&mut self, count: usize) -> String {
        let (count, is_reversed, is_store) = (count.min(8), self.0.bool(), self.0.bool());
        let mut text = "{ uint64_t word = start + sum;\n".to_owned();
        text += if is_store { "" } else { "word = 0;\n" };
        for k in self.indices(count) {
            let shift = 8 * if is_reversed { count - 1 - k } else { k };
            text += &match is_store {
                true => format!("((u8 *)out)[i + {k}] = word >> {shift};\n"),
                false => format!("word |= (uint64_t)((u8 *)a)[i + {k}] << {shift};\n"),
            };
            text += &self.obstacle(count);
        }
        text + "sum += word; }\n"
    }
}
