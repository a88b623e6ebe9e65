//! Generates C functions with random signatures, and calls of them. `abi.h` has the other half of the program.

use fastrand::Rng;

pub const FUNCTIONS: usize = 40;

/// C promotes these when they are variadic arguments.
const NARROW_INTEGERS: [&str; 6] = ["_Bool", "char", "int8_t", "uint8_t", "int16_t", "uint16_t"];
const WIDE_INTEGERS: [&str; 5] = ["int", "unsigned", "long long", "unsigned long long", "void *"];
const REALS: [&str; 2] = ["float", "double"];
/// These travel in floating-point registers too. They are checked as bytes, like aggregates.
const UNUSUAL_REALS: [&str; 6] = ["half", "long double", "bytes8", "floats8", "words16", "doubles16"];
const MEMBERS: [&str; 8] = ["char", "uint8_t", "int16_t", "int", "void *", "long long", "float", "double"];

#[derive(Clone)]
enum Type {
    Integer(&'static str),
    Real(&'static str),
    Aggregate(String),
}

/// A value of a type, which both ends of a call can check.
struct Value {
    ty: Type,
    bits: u64,
    /// Whether it is a constant to the optimiser.
    literal: bool,
    /// Whether a scalar is worked out where it is passed. Unoptimised code loads a variable, which cleans its upper bits.
    in_place: bool,
}

struct Generator {
    rng: Rng,
    text: String,
    aggregates: usize,
}

/// The C source for `seed`.
pub fn program(seed: u64) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), text: "#include \"abi.h\"\n".to_owned(), aggregates: 0 };
    (0..FUNCTIONS).for_each(|index| generator.function(index));
    let callers: String = (0..FUNCTIONS).map(|index| format!("MINE(call{index}), ")).collect();
    generator.text + &format!("\nvoid (*const MINE(callers)[])(void) = {{{callers}0}};\n")
}

impl Generator {
    fn below(&mut self, limit: u32) -> u32 {
        self.rng.u32(..limit)
    }

    fn pick(&mut self, names: &[&'static str]) -> &'static str {
        names[self.below(names.len() as u32) as usize]
    }

    /// Floats crowd some signatures, to use up the VFP registers and leave holes to back-fill.
    fn value(&mut self, percent_real: u32, variadic: bool) -> Value {
        let ty = match (self.below(100) < percent_real, self.below(10)) {
            (true, 0..6) => Type::Real(if variadic { "double" } else { self.pick(&REALS) }),
            (true, _) => {
                let definition = self.homogeneous(variadic);
                Type::Aggregate(self.declare(&definition))
            }
            (false, 0) if !variadic => Type::Integer("_Bool"),
            (false, 0..3) if !variadic => Type::Integer(self.pick(&NARROW_INTEGERS)),
            (false, 0..6) => Type::Integer(self.pick(&WIDE_INTEGERS)),
            (false, _) => {
                let definition = self.mixed(true);
                Type::Aggregate(self.declare(&definition))
            }
        };
        Value { ty, bits: self.rng.u64(..), literal: self.rng.bool(), in_place: self.rng.bool() }
    }

    fn declare(&mut self, definition: &str) -> String {
        self.aggregates += 1;
        let name = format!("T{}", self.aggregates);
        self.text += &format!("typedef {definition} {name};\nAGGREGATE({name})\n");
        name
    }

    /// An aggregate of one float type. With five members it is one too many for VFP registers.
    fn homogeneous(&mut self, variadic: bool) -> String {
        let (real, count) = (self.pick(&REALS), 1 + self.below(5));
        // A half may be promoted, and GCC 12's `va_arg` misreads a struct of vectors, from llc's code too.
        match self.below(9) {
            6 => self.pick(&UNUSUAL_REALS[variadic.into()..]).to_owned(),
            7 if !variadic => format!("struct {{ {} m[{count}]; }}", self.pick(&UNUSUAL_REALS)),
            // Vectors of one size count as alike.
            8 if !variadic => "struct { bytes8 first; floats8 second; }".to_owned(),
            0 => format!("_Complex {real}"),
            1 => format!("struct {{ {real} m[{count}]; }}"),
            2 => format!("struct {{ _Complex {real} z; struct {{ {real} m[{}]; }} inner; }}", count.div_ceil(2)),
            3 => format!("union {{ {real} one; {real} many[{count}]; }}"),
            _ => format!("struct {{ {} }}", (0..count).map(|index| format!("{real} m{index}; ")).collect::<String>()),
        }
    }

    fn mixed(&mut self, may_nest: bool) -> String {
        let kind = match self.below(15) {
            12 => return "widest".to_owned(),
            13 => {
                return format!(
                    "struct {{ {} }}",
                    self.pick(&["widest m;", "_Alignas(16) long m;", "char m; widest n;"])
                );
            }
            0 | 1 => return format!("struct {{ char m[{}]; }}", 1 + self.below(20)),
            // Over 64 bytes, clang passes it `byval`.
            2 | 3 => {
                let (element, size) =
                    [("char", 1), ("int16_t", 2), ("int", 4), ("long long", 8)][self.below(4) as usize];
                return format!("struct {{ {element} m[{}]; }}", (60 + self.below(120)) / size);
            }
            4 => return format!("struct {{ unsigned a : {}; int b : {}; }}", 1 + self.below(32), 1 + self.below(32)),
            5 => return format!("struct {{ _Alignas(8) int first; char rest[{}]; }}", 1 + self.below(90)),
            6 => "union",
            7 => "struct __attribute__((packed))",
            _ => "struct",
        };
        let members: String = (0..=self.below(4))
            .map(|index| match self.below(8) {
                0 if may_nest => format!("{} m{index}; ", self.mixed(false)),
                1 => format!("{} m{index}[{}]; ", self.pick(&MEMBERS), 1 + self.below(6)),
                _ => format!("{} m{index}; ", self.pick(&MEMBERS)),
            })
            .collect();
        format!("{kind} {{ {members}}}")
    }

    /// Writes a function that checks its arguments, and a caller that checks its result.
    fn function(&mut self, index: usize) {
        self.text += "\n";
        let percent_real = [0, 30, 50, 90][self.below(4) as usize];
        let count = self.below(15) as usize;
        let fixed =
            if count > 0 && self.below(4) == 0 { 1 + self.below(count.min(5) as u32) as usize } else { count + 1 };
        let variadic = fixed <= count;
        // The parameter that `va_start` names must not be of a promoted type either.
        let arguments: Vec<_> = (1..=count).map(|position| self.value(percent_real, position >= fixed)).collect();
        let result = (self.below(8) > 0).then(|| self.value(percent_real, false));
        let (function, caller) = (format!("f{index}"), format!("call{index}"));
        let names: Vec<_> = (0..count).map(|position| format!("a{position}")).collect();
        let named = || arguments.iter().zip(&names);

        let mut parameters: Vec<_> =
            named().take(fixed).map(|(value, name)| format!("{} {name}", value.c_type())).collect();
        parameters.extend(if variadic { Some("...".to_owned()) } else { (count == 0).then(|| "void".to_owned()) });
        let (returns, parameters) = (result.as_ref().map_or("void", Value::c_type), parameters.join(", "));
        let mut lines = vec![format!("{returns} MINE({function})({parameters}) {{")];
        if variadic {
            lines.push(format!("va_list rest; va_start(rest, a{});", fixed - 1));
            lines.extend(
                named().skip(fixed).map(|(value, name)| format!("{0} {name} = va_arg(rest, {0});", value.c_type())),
            );
            lines.push("va_end(rest);".to_owned());
        }
        lines.extend(named().map(|(value, name)| value.check(&function, name)));
        // The callee owns its copy of an aggregate: it overwrites that, and the caller's must survive.
        let aggregates = || named().filter(|(value, _)| matches!(value.ty, Type::Aggregate(_)));
        lines.extend(aggregates().map(|(_, name)| format!("fill(&{name}, sizeof {name}, 0);")));
        lines.extend(
            result.iter().map(|value| format!("{} return {};", value.define("result"), value.passed("result"))),
        );
        self.text += &(lines.join("\n    ") + "\n}\n");

        self.text += &format!("{returns} THEIRS({function})({parameters});\n");
        let mut lines = vec![format!("static void MINE({caller})(void) {{")];
        lines.extend(named().map(|(value, name)| value.define(name)));
        let mut callee = format!("THEIRS({function})");
        if self.below(5) == 0 {
            lines.push(format!("__typeof__({callee}) *volatile pointer = {callee};"));
            callee = "pointer".to_owned();
        }
        let call = format!("{callee}({});", Vec::from_iter(named().map(|(value, name)| value.passed(name))).join(", "));
        lines.push(result.map_or(call.clone(), |value| {
            format!("{} result = {call} {}", value.c_type(), value.check(&caller, "result"))
        }));
        lines.extend(aggregates().map(|(value, name)| value.check(&caller, name)));
        self.text += &(lines.join("\n    ") + "\n}\n");
    }
}

impl Value {
    fn c_type(&self) -> &str {
        match &self.ty {
            Type::Integer(name) | Type::Real(name) => name,
            Type::Aggregate(name) => name,
        }
    }

    /// A scalar's value, passed through the function `wrapper` on its way, if that has a name.
    fn expression(&self, wrapper: &str) -> String {
        match self.ty {
            Type::Integer("void *") => format!("(void *)(uintptr_t){wrapper}({:#x}ull)", self.bits),
            // A comparison gives a clean 0 or 1, but a low bit comes with all the bits above it.
            Type::Integer("_Bool") if self.bits & 2 == 0 => format!("(_Bool)({wrapper}({:#x}ull) & 1)", self.bits),
            Type::Integer("_Bool") => format!("(_Bool){wrapper}({})", self.bits & 0x100),
            Type::Integer(name) => format!("({name}){wrapper}({:#x}ull)", self.bits),
            _ => format!("({}){wrapper}({:e})", self.c_type(), self.bits as i64 as f64 / 1e12),
        }
    }

    fn computed(&self) -> String {
        self.expression(match self.ty {
            _ if self.literal => "",
            Type::Real(_) => "opaque_real",
            _ => "opaque_integer",
        })
    }

    fn define(&self, name: &str) -> String {
        match &self.ty {
            Type::Aggregate(c_type) => format!("{c_type} {name}; fill(&{name}, sizeof {name}, {}u);", self.bits as u32),
            _ if self.in_place => String::new(),
            _ => format!("{} {name} = {};", self.c_type(), self.computed()),
        }
    }

    /// What to pass or return, once it is defined as `name`.
    fn passed(&self, name: &str) -> String {
        if self.in_place && !matches!(self.ty, Type::Aggregate(_)) { self.computed() } else { name.to_owned() }
    }

    fn check(&self, function: &str, name: &str) -> String {
        let (what, expected) = (format!("AT({function}, \"{name}\")"), self.expression(""));
        match &self.ty {
            Type::Integer("void *") => format!("check_integer({what}, (uintptr_t){name}, (uintptr_t){expected});"),
            Type::Integer(_) => format!("check_integer({what}, {name}, {expected});"),
            Type::Real(_) => format!("check_real({what}, {name}, {expected});"),
            Type::Aggregate(c_type) => format!("check_{c_type}({what}, &{name}, {}u);", self.bits as u32),
        }
    }
}
