//! Generates C functions that load, store and multiply runs of neighbouring values. `runs.h` calls them.

use fastrand::Rng;

const FUNCTIONS: usize = 48;
const POINTERS: [&str; 3] = ["p", "q", "r"];
const WORDS: usize = 8;
/// Each type with its size and the prefix of the variables that hold it. Words come most often.
const TYPES: [(&str, i32, &str); 10] = [
    ("uint32_t", 4, "w"),
    ("uint32_t", 4, "w"),
    ("uint32_t", 4, "w"),
    ("uint32_t", 4, "w"),
    ("uint64_t", 8, "l"),
    ("float", 4, "f"),
    ("double", 8, "d"),
    ("int16_t", 2, "w"),
    ("int8_t", 1, "w"),
    ("uint8_t", 1, "w"),
];

struct Generator {
    rng: Rng,
    aligns: [i32; 3],
    /// What is added to each pointer in an address: nothing, or a multiple of the loop's counter.
    indices: [String; 3],
}

/// The C source for `seed`.
pub fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let (mut functions, mut calls) = (String::new(), String::new());
    for index in 0..FUNCTIONS {
        let (aligns, is_restricted) = ([(); 3].map(|()| [4, 4, 4, 2, 1][rng.usize(..5)]), rng.bool());
        let params = POINTERS.map(|name| format!("uint8_t *{} {name}", if is_restricted { "restrict" } else { "" }));
        let body = Generator { rng: rng.fork(), aligns, indices: Default::default() }.body();
        functions += &format!("uint64_t run{index}({}, unsigned n) {{\n{body}}}\n\n", params.join(", "));
        let [p, q, r] = aligns;
        calls += &format!("    exercise(run{index}, (int[]){{{p}, {q}, {r}}}, {});\n", u8::from(is_restricted));
    }
    format!("#include \"runs.h\"\n\n{functions}int main(void) {{\n{calls}}}\n")
}

impl Generator {
    fn body(&mut self) -> String {
        let variables = |prefix: &str, start: &str| {
            (0..WORDS).map(|at| format!("{prefix}{at} = {start} + {at}")).collect::<Vec<_>>().join(", ")
        };
        let mut text = format!("    uint32_t {};\n    uint64_t {};\n", variables("w", "n"), variables("l", "0"));
        text += &format!("    float {};\n    double {};\n", variables("f", "0"), variables("d", "0"));
        let mut steps = String::new();
        let is_loop = self.rng.bool();
        for (pointer, name) in POINTERS.into_iter().enumerate().filter(|_| is_loop) {
            let step = [4, 4, 8, 12, 16, 24, 32, -4, -8, -16][self.rng.usize(..10)];
            match self.rng.u8(..3) {
                0 => steps += &format!(", {name} += {step}"),
                1 => self.indices[pointer] = format!(" + (int)i * {step}"),
                _ => {}
            }
        }
        let headers = ["unsigned i = 0; i < n; i++", "int i = n; i > 0; i--", "unsigned i = n; i-- != 0; (void)0"];
        let header = if is_loop { format!("for ({}{steps}) ", headers[self.rng.usize(..3)]) } else { String::new() };
        let mut statements = Vec::new();
        for _ in 0..self.rng.usize(2..6) {
            // Runs are interleaved, so that bringing one together has to pass others.
            let mut at = self.rng.usize(..=statements.len());
            for statement in self.run() {
                statements.insert(at, statement);
                at = (at + self.rng.usize(1..3)).min(statements.len());
            }
        }
        text += &format!("    {header}{{\n        {}\n    }}\n", statements.join("\n        "));
        let results = (0..WORDS).filter(|_| self.rng.bool()).map(|at| format!(" + (w{at} ^ l{at}) * {}", 2 * at + 1));
        text + &format!("    return n{};\n", results.collect::<String>())
    }

    /// A way to name the `count` values of a type that lie together at one of the pointers.
    fn places(&mut self, ty: &str, size: i32, count: i32) -> Vec<String> {
        let pointer = self.rng.usize(..POINTERS.len());
        let start = if self.rng.bool() { 0 } else { self.rng.i32(-4..8) * size };
        let place = |at: i32| {
            let qualifier = if self.rng.u8(..40) == 0 { "volatile " } else { "" };
            let (name, index, align) = (POINTERS[pointer], &self.indices[pointer], self.aligns[pointer]);
            format!("*({qualifier}{ty}_{align} *)({name}{index} + {})", start + at * size)
        };
        (0..count).map(place).collect()
    }

    fn run(&mut self) -> Vec<String> {
        let (ty, size, prefix) = TYPES[self.rng.usize(..TYPES.len())];
        let (count, first) = (self.rng.i32(1..7), self.rng.usize(..WORDS));
        let (places, others) = (self.places(ty, size, count), self.places(ty, size, count));
        let is_integer = ty.contains("int");
        let kind = self.rng.u8(..if is_integer { 6 } else { 3 });
        let statement = |(at, (place, other)): (usize, (&String, &String))| {
            let variable = format!("{prefix}{}", (first + at) % WORDS);
            match kind {
                0 => format!("{variable} = {place};"),
                1 => format!("{place} = {variable};"),
                2 => format!("{place} = {other};"),
                3 => format!("{variable} ^= {place} + (uint32_t){other};"),
                4 => format!("w{first} += (uint32_t){place} * (uint32_t){other};"),
                _ => format!("l{first} += (uint64_t){place} * (uint64_t){other};"),
            }
        };
        let mut statements: Vec<String> = places.iter().zip(&others).enumerate().map(statement).collect();
        if self.rng.u8(..3) == 0 {
            self.rng.shuffle(&mut statements);
        }
        statements
    }
}
