//! Generates C functions of one loop or a nest of them, for `driver.c` to run.

use super::expression::{DOUBLE, Expression, FLOAT, HALF, INT, INTEGERS, Type};
use fastrand::Rng;

const PRELUDE: &str = "#include <stdint.h>
static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }
static inline int clamp(int x, int least, int most) { return x > most ? most : x < least ? least : x; }
static inline int clamp64(int64_t x, int least, int most) { return x > most ? most : x < least ? least : x; }
__attribute__((noinline)) static int called(int x) { return x ^ x >> 3; }
";
const PARAMETERS: &str = "const void *first, const void *second, const float *f, int k, int n";

/// The C source for `seed`.
pub fn program(seed: u64, count: usize) -> String {
    let rng = &mut Rng::with_seed(seed);
    let functions: String = (0..count).map(|index| Generator::new(rng).function(index)).collect();
    let names: String = (0..count).map(|index| format!("f{index}, ")).collect();
    format!("{PRELUDE}{functions}\nvoid *const loops[] = {{{names}0}};\n")
}

/// Makes one function.
struct Generator<'r> {
    rng: &'r mut Rng,
    /// The element types of `a` and `b`.
    inputs: [Type; 2],
    /// How many elements of those an iteration has.
    stride: usize,
    /// The variables that outlive the loop, each with its type.
    kept: Vec<(&'static str, String)>,
}

impl<'r> Generator<'r> {
    fn new(rng: &'r mut Rng) -> Self {
        let mut generator = Generator { rng, inputs: [INT; 2], stride: 1, kept: Vec::new() };
        let first = generator.pick(&INTEGERS);
        generator.inputs = [first, if generator.one_in(4) { generator.pick(&INTEGERS) } else { first }];
        generator.stride = generator.pick(&[1, 1, 1, 1, 1, 1, 2, 2, 3, 4]);
        generator
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    fn function(mut self, index: usize) -> String {
        let output = match self.rng.u32(..12) {
            0..7 => self.inputs[0],
            7..9 => self.pick(&INTEGERS),
            9..11 => FLOAT,
            _ => self.pick(&[Type("int64_t", i64::MIN, i64::MAX), HALF, DOUBLE]),
        };
        let mut body = if self.one_in(3) { self.reduction() } else { self.stores(output) };
        while self.one_in(4) {
            body += &self.reduction();
        }
        if self.one_in(16) {
            body += &format!("        if ({} && {}) break;\n", self.condition(), self.condition());
        }
        let mut code = self.around(&body);
        if self.one_in(6) {
            code = format!("    for (int j = 0; j < (k & 3); j++, a++) {{\n{code}    }}\n");
        }
        if self.one_in(8) {
            let length = self.pick(&["n", "n", "n * sizeof *o", "n / 3", "k & 31", "16", "23", "48", "67", "200"]);
            let call = self.pick(&["memcpy(o + 1, a", "memcpy(o, f", "memset(o, k", "memset(o + 3, 0"]);
            let call = format!("    __builtin_{call}, {length});\n");
            code = if self.rng.bool() { call + &code } else { code + &call };
        }
        let restrict = if self.one_in(6) { "" } else { "restrict " };
        let ([Type(a, ..), Type(b, ..)], Type(o, ..)) = (self.inputs, output);
        let declared: String = self.kept.iter().map(|(ty, name)| format!("    {ty} {name} = k;\n")).collect();
        let result: String = self.kept.iter().map(|(_, name)| format!(" ^ (int64_t){name}")).collect();
        format!(
            "\nuint64_t f{index}({o} *{restrict}o, {PARAMETERS}) {{\n    const {a} *a = first;\n    const {b} *b = second;\n\
             {declared}{code}    return 0{result};\n}}\n"
        )
    }

    /// A loop in which `i` is below `n`, or else below 64.
    fn around(&mut self, body: &str) -> String {
        let heading = match self.rng.u32(..16) {
            0..8 => "for (int i = 0; i < n; i++)".to_owned(),
            8..10 => "for (unsigned u = 0; u != (unsigned)n; u++)".to_owned(),
            10 => "for (int i = n; i-- > 0;)".to_owned(),
            11 => "for (int i = 0, left = n; left-- > 0; i++)".to_owned(),
            12 => format!("for (int i = {}; i < n; i += {})", self.rng.u32(..3), self.rng.u32(1..4)),
            13 => format!("for (int i = 0; i < {}; i++)", self.pick(&[3, 8, 37, 61, 64])),
            14 => "for (int i = k & 7; i <= n - 2; i++)".to_owned(),
            _ => "for (int i = 0; i < n / 2; i++)".to_owned(),
        };
        let index = if heading.contains("unsigned") { "        int i = u;\n" } else { "" };
        format!("    {heading} {{\n{index}{body}    }}\n")
    }

    fn stores(&mut self, ty: Type) -> String {
        let stride = if self.rng.bool() { self.stride } else { self.pick(&[1, 1, 1, 1, 2, 4]) };
        let (guard, index) = (self.guard(), self.index());
        let count = if self.one_in(6) { 1 } else { stride };
        let is_float = [HALF, FLOAT, DOUBLE].contains(&ty);
        let operator = if !is_float && self.one_in(8) { "^=" } else { "=" };
        let store = |member| {
            let depth = self.rng.u32(..3);
            let value = if is_float { self.real(depth) } else { self.integer(depth, ty) };
            format!(" o[{stride} * {index} + {member}] {operator} {};", value.text)
        };
        format!("        {guard}{{{} }}\n", (0..count).map(store).collect::<String>())
    }

    fn reduction(&mut self) -> String {
        let (name, guard, depth) = (format!("r{}", self.kept.len()), self.guard(), self.rng.u32(..3));
        let (own, value) = (self.inputs[0], self.integer(depth, INT));
        let unsigned = self.pick(&["uint8_t", "uint16_t", "uint32_t", "uint32_t", "uint32_t"]);
        let Expression { text, .. } = &value;
        let (ty, statement) = match self.rng.u32(..16) {
            0..4 => (unsigned, format!("{name} += (uint32_t){text}")),
            4 => ("uint64_t", format!("{name} += {text}")),
            5 => {
                let (a, b) = (self.element(), self.element());
                (self.pick(&["uint32_t", "uint64_t"]), format!("{name} += {}", a.widening('*', &b).text))
            }
            6 => (unsigned, format!("{name} {}= (uint32_t){text}", self.pick(&['^', '|', '&', '*', '-']))),
            7..9 => {
                let (value, order) = (format!("({}){text}", own.0), self.pick(&['<', '>']));
                (own.0, format!("{name} = {value} {order} {name} ? {value} : {name}"))
            }
            9..11 => ("float", format!("{name} += {}", self.real(depth).text)),
            11 => ("float", format!("{name} = __builtin_fmaxf({name}, {})", self.real(depth).text)),
            12 => ("int", format!("if ({}) {name} = {}", self.condition(), self.pick(&["1", "i"]))),
            13 => (own.0, format!("{name} = {text}")),
            14 => {
                self.kept.push((own.0, format!("{name}_last")));
                ("uint32_t", format!("{name} += (uint32_t){name}_last ^ {text}, {name}_last = a[i]"))
            }
            _ => ("uint32_t", format!("for (int m = 0; m < (k & 7) + 2; m++) {name} += (uint32_t)a[i + m] * b[m]")),
        };
        self.kept.push((ty, name));
        format!("        {guard}{statement};\n")
    }

    fn guard(&mut self) -> String {
        if self.one_in(5) { format!("if ({}) ", self.condition()) } else { String::new() }
    }

    fn condition(&mut self) -> String {
        let order = self.pick(&["<", ">", "<=", ">=", "==", "!="]);
        match self.rng.u32(..10) {
            0 => format!("({} {} {})", self.condition(), self.pick(&["&&", "||", "&", "^"]), self.condition()),
            1 => format!("({} {order} {})", self.real(0).text, self.real(0).text),
            2 => format!("!({} & {})", self.element().text, self.pick(&[1, 6, 64])),
            _ => format!("({} {order} {})", self.element().text, self.leaf().text),
        }
    }

    fn index(&mut self) -> &'static str {
        match self.rng.u32(..24) {
            0 => "(70 - i)",
            1 => "(b[i] & 63)",
            _ => "i",
        }
    }

    fn element(&mut self) -> Expression {
        let (which, member) = (self.rng.usize(..2), self.rng.usize(..self.stride.max(2)));
        let member = if self.stride > 1 || self.one_in(4) { member } else { 0 };
        let text = format!("{}[{} * {} + {member}]", ["a", "b"][which], self.index(), self.stride);
        Expression::cast(&text, self.inputs[which])
    }

    fn leaf(&mut self) -> Expression {
        match self.rng.u32(..12) {
            0 => Expression::new("i".to_owned(), 0, 70),
            1 => Expression::cast("k", self.inputs[0]),
            2 => Expression::number(self.pick(&[0, 1, -1, 3, 100, 255, -1203, 32767, 0x1234_5678])),
            _ => self.element(),
        }
    }

    /// An `int` that suits a variable of type `ty`, though it need not fit.
    fn integer(&mut self, depth: u32, ty: Type) -> Expression {
        if depth == 0 {
            return self.leaf();
        }
        let (a, b) = (self.integer(depth - 1, ty), self.integer(depth - 1, ty));
        let (x, y, limits) = (&a.text, &b.text, if ty.2 > INT.2 { INT } else { ty });
        let bits = (self.inputs[0].2 - self.inputs[0].1 + 1).ilog2();
        let result = match self.rng.u32(..24) {
            0..6 => a.wrapping(self.pick(&['+', '-', '*']), &b),
            6..8 => Expression::cast(&format!("{x} {} {y}", self.pick(&["&", "|", "^", "& ~"])), INT),
            8 => a.shifted_right(self.rng.u32(1..bits)),
            9 => Expression::cast(&format!("(uint32_t){x} {} ({y} & 7)", self.pick(&["<<", ">>"])), INT),
            10 => Expression::either(format!("{}({x}, {y})", self.pick(&["min", "max"])), &a, &b),
            11..13 => Expression::either(format!("({} ? {x} : {y})", self.condition()), &a, &b),
            13 => {
                let difference = a.widening('-', &b);
                let absolute = if difference.least > INT.1 && difference.most <= INT.2 { "abs" } else { "llabs" };
                Expression::cast(&format!("__builtin_{absolute}({})", difference.text), INT)
            }
            14 => a.widening('+', &b).widening('+', &Expression::number(self.rng.i64(0..2))).shifted_right(1),
            15..17 => {
                let least = if self.one_in(4) { 0 } else { limits.1 };
                a.widening(self.pick(&['+', '-']), &b).clamped(least, limits.2)
            }
            17 => a.widening('*', &b).shifted_right(bits),
            18 => {
                let half = Expression::number(self.rng.i64(0..2) << (bits - 2));
                a.widening('*', &b).widening('+', &half).shifted_right(bits - 1).clamped(limits.1, limits.2)
            }
            19 => Expression::cast(x, self.pick(&INTEGERS)),
            20 => {
                let call = self.pick(&["bswap32(#)", "bswap16(#)", "clz(# | 1)", "popcount(#)", "rotateleft32(#, 5)"]);
                Expression::cast(&format!("__builtin_{}", call.replace('#', x)), INT)
            }
            21 => Expression::cast(&format!("{x} {} {}", self.pick(&['/', '%']), self.pick(&[3, 8, 255])), INT),
            22 => Expression { text: format!("(int){}", self.real(depth).text), least: FLOAT.1, most: FLOAT.2 },
            _ if self.rng.bool() => Expression::cast(&format!("called({x})"), INT),
            _ => Expression::cast(&format!("((int64_t){x} * 5) / ({y} | 1)"), INT),
        };
        let text = format!("(int){}", result.text);
        if result.fits(INT) { Expression { text, ..result } } else { Expression::cast(&text, INT) }
    }

    fn real(&mut self, depth: u32) -> Expression {
        if depth == 0 {
            let text = match self.rng.u32(..6) {
                0 => "(float)k".to_owned(),
                1 => format!("(float)(int8_t){}", self.element().text),
                2 => return Expression::new("3.0f".to_owned(), 3, 3),
                _ => format!("f[{} * {} + {}]", self.index(), self.stride, self.rng.usize(..self.stride)),
            };
            return Expression::new(text, -128, 127);
        }
        let (a, b) = (self.real(depth - 1), self.real(depth - 1));
        let result = match self.rng.u32(..8) {
            0..5 => a.exact(self.pick(&['+', '-', '*']), &b),
            5 => Expression::either(format!("({} ? {} : {})", self.condition(), a.text, b.text), &a, &b),
            6 => Expression::either(format!("__builtin_fminf({}, {})", a.text, b.text), &a, &b),
            _ => Expression::new(format!("__builtin_fabsf({})", a.text), 0, a.most.max(-a.least)),
        };
        if result.fits(FLOAT) { result } else { a }
    }
}
