//! Input at a limit of `docs/limits.md` compiles, and input past one is refused, in little time and memory.

use crate::case::{Case, trial};
use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use std::fs;
use std::path::Path;
use tinsel_bench::{Command, Level, Tool};

/// What a run may take: seconds of processor time, enough for an unoptimised build of Tinsel, and mebibytes.
const TO_COMPILE: (u32, u64) = (60, 200);
const TO_REFUSE: (u32, u64) = (10, 100);
/// Stops a run that is out of control before it harms the machine. An object's zeros take addresses, but no memory.
const ADDRESS_SPACE: &str = "--as=3221225472";
const GIB: u64 = 1 << 30;

/// A file's name, the most that is allowed, an amount far past that, what the error says, and the file for an amount.
type Limit = (&'static str, u64, u64, &'static str, fn(u64) -> String);

const LIMITS: &[Limit] = &[
    ("integer.ll", 2048, 1 << 40, "1 to 2048 bits", |n| square(&format!("i{n}"))),
    ("lanes.ll", 4096, 1 << 40, "1 to 4096 lanes", |n| square(&format!("<{n} x i8>"))),
    ("vector_bits.ll", 1024, 4096, "65536 bits", |n| square(&format!("<{n} x i64>"))),
    ("packed_vector.ll", 4096, 1 << 40, "1 to 4096 lanes", |n| square(&format!("<{n} x i1>"))),
    ("fixed_point.ll", 1024, 2048, "2048 bits", |n| {
        many(1, &format!("i{n}"), "call TYPE @llvm.smul.fix.sat(TYPE %a, TYPE %a, i32 9)", "TYPE")
    }),
    ("vector_argument.ll", 64, 2048, "2048 bits", |n| format!("define void @f(<{n} x i32> %a) {{ ret void }}")),
    ("members.ll", 1024, 1 << 30, "1024 members", |n| {
        format!(
            "define void @f(ptr %p, ptr %q) {{ %a = load [{n} x i32], ptr %p store [{n} x i32] %a, ptr %q ret void }}"
        )
    }),
    ("nested_type.ll", 100, 1_000_000, "100 deep", |n| format!("@x = external global {}", nest(n, "[1 x ", "i8", "]"))),
    ("nested_constant.ll", 99, 200_000, "100 deep", |n| {
        format!("@x = global ptr {}", nest(n, "getelementptr (i8, ptr ", "@x", ", i32 1)"))
    }),
    ("type_size.ll", 1 << 48, u64::MAX, "2^48 bytes", |n| {
        format!("define ptr @f(ptr %p) {{ %q = getelementptr [{n} x i8], ptr %p, i32 0 ret ptr %q }}")
    }),
    ("global.ll", 2 * GIB - 1, 1 << 47, "half of the address space", |n| {
        format!("@x = global [{n} x i8] zeroinitializer")
    }),
    ("stack_object.ll", 1023, 1 << 27, "1 GiB", |n| {
        format!("define void @f(ptr %g) {{ %a = alloca [{n} x [1048577 x i8]] call void %g(ptr %a) ret void }}")
    }),
    ("frame.ll", 3, 1000, "1 GiB", |n| {
        let objects = each(n, |i| format!("%a{i} = alloca [300000000 x i8] call void %g(ptr %a{i})\n"));
        format!("define void @f(ptr %g) {{ {objects} ret void }}")
    }),
    ("arguments.ll", 2, 100, "512 MiB", |n| {
        let arguments = vec!["ptr byval([200000000 x i8]) %p"; n as usize].join(", ");
        format!("define void @f(ptr %g, ptr %p) {{ call void %g({arguments}) ret void }}")
    }),
    ("address_space.ll", 255, 1 << 40, "255", |n| format!("define void @f(ptr addrspace({n}) %p) {{ ret void }}")),
    ("integer.mir", 2048, 1 << 40, "2048", |n| mir_square(&format!("s{n}"))),
    ("lanes.mir", 4096, 1 << 30, "4096 lanes", |n| mir_square(&format!("<{n} x s8>"))),
    ("vector_bits.mir", 1024, 4096, "65536 bits", |n| mir_square(&format!("<{n} x s64>"))),
    ("global.mir", 2 * GIB - 1, 1 << 47, "larger than", |n| format!("data @x = [zeros {n}]")),
    ("brackets.toy", 126, 1_000_000, "128", |n| {
        format!("fn f(x: i32) -> i32 {{ return {}; }}", nest(n, "(", "x", ")"))
    }),
    ("blocks.toy", 127, 200_000, "128", |n| format!("fn f(x: bool) {{ {} }}", nest(n, "if x { ", "", "}"))),
    ("type_size.toy", GIB, 4 * GIB - 1, "1 GiB", |n| format!("static x: [u8; {n}] = {{ 0 }};")),
    ("brackets.pat", 32, 1_000_000, "32 deep", |n| format!("fn f(x) = {};", nest(n, "(", "x", ")"))),
    ("family.pat", 4, 18, "100000 items", |n| {
        let axes = Vec::from_iter((0..n).map(|axis| format!("x{axis} in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]")));
        format!("for {} {{ }}", axes.join(", "))
    }),
    ("forms.pat", 12, 20, "4096 forms", |n| {
        let patterns = (0..n).map(|level| format!("pattern p{level}(x) {{ G_SUB(x, 1000); G_SUB(x, 1001); }}\n"));
        let [a, b] = [0..n / 2, n / 2..n].map(|levels| {
            let name = format!("_x{}", levels.start);
            levels.fold(name, |inner, level| format!("p{level}({inner})"))
        });
        format!("{}combine c: G_SUB({a}, {b}) => _x0;", String::from_iter(patterns))
    }),
];

/// Gibibytes that are never held in memory. Those that are not zero when loaded do reach the file.
const LARGE: &[(&str, &str)] = &[
    ("zero_variable.ll", "@x = global [1073741824 x i8] zeroinitializer"),
    ("zero_constant.ll", "@x = constant [1073741824 x i8] zeroinitializer"),
    ("zero_in_section.ll", "@x = global [1073741824 x i8] zeroinitializer, section \"mine\""),
    ("undefined.ll", "@x = global [268435456 x { i16, i8 }] undef"),
    ("nearly_zero.ll", "@x = global <{ i8, [1073741824 x i8] }> <{ i8 1, [1073741824 x i8] zeroinitializer }>"),
    ("aligned.ll", "@x = global i8 1\n@y = global i8 1, align 536870912"),
    ("long_fill.ll", "define void @f(ptr %p) { call void @llvm.memset(ptr %p, i8 0, i32 1073741824, i1 1) ret void }"),
    ("zero_variable.mir", "data @x = [zeros 1073741824]"),
    ("nearly_zero.toy", "static x: [u8; 1073741824] = { 1 };"),
    ("local.toy", "fn f(i: u32) -> u8 { var x: [u8; 1000000000] = { 1 }; return x[i]; }"),
];

/// A name, a type, an operation on a value `%a` of that type, and the type of its result. Written out in full, one of
/// these would take from 10 MiB to several gibibytes.
const OPERATIONS: &[(&str, &str, &str, &str)] = &[
    ("add", "i2048", "add TYPE %a, %a", "TYPE"),
    ("multiply", "i2048", "mul TYPE %a, %a", "TYPE"),
    ("overflow", "i2047", "call {TYPE, i1} @llvm.smul.with.overflow(TYPE %a, TYPE %a)", "{TYPE, i1}"),
    ("divide", "i2048", "srem TYPE %a, 10", "TYPE"),
    ("shift", "i2048", "ashr TYPE %a, %a", "TYPE"),
    ("rotate", "i2047", "call TYPE @llvm.fshl(TYPE %a, TYPE %a, TYPE %a)", "TYPE"),
    ("count", "i2047", "call TYPE @llvm.ctlz(TYPE %a, i1 false)", "TYPE"),
    ("to_float", "i2048", "sitofp TYPE %a to double", "double"),
    ("from_float", "double", "fptosi TYPE %a to i2048", "i2048"),
    ("mask", "<2000 x i1>", "xor TYPE %a, splat (i1 true)", "TYPE"),
    ("mask_bits", "<2048 x i1>", "bitcast TYPE %a to i2048", "i2048"),
    ("lanes", "<4096 x i8>", "icmp ult TYPE %a, splat (i8 9)", "<4096 x i1>"),
    ("wide_lanes", "<32 x i2048>", "mul TYPE %a, %a", "TYPE"),
    ("insert", "<4096 x i8>", "insertelement TYPE %a, i8 1, i32 %index", "TYPE"),
    ("extract", "<4096 x i3>", "extractelement TYPE %a, i32 %index", "i3"),
    ("shuffle", "<4096 x i8>", "call TYPE @llvm.vector.reverse(TYPE %a)", "TYPE"),
    ("reduce", "<2048 x float>", "call float @llvm.vector.reduce.fminimum(TYPE %a)", "float"),
    ("first_lane", "<4096 x i1>", "call i32 @llvm.experimental.cttz.elts(TYPE %a, i1 false)", "i32"),
    ("library", "<2048 x float>", "call TYPE @llvm.sin(TYPE %a)", "TYPE"),
    ("masked", "<2048 x i1>", "call <2048 x i8> @llvm.masked.load(ptr %p, TYPE %a, <2048 x i8> poison)", "<2048 x i8>"),
];
/// How many of each operation a function has.
const REPEATS: u64 = 40;

/// A function that loads a value, operates on it and stores the result, so many times.
fn many(count: u64, ty: &str, operation: &str, result: &str) -> String {
    let once = format!("%a = load TYPE, ptr %p\n%r = {operation}\nstore {result} %r, ptr %p\n").replace("TYPE", ty);
    let body = each(count, |index| once.replace("%a", &format!("%a{index}")).replace("%r", &format!("%r{index}")));
    format!("define void @f(ptr %p, i32 %index) {{\n{body}ret void\n}}")
}

/// A function in which each operation takes the result of the one before it, `%last`.
fn chain(count: u64, ty: &str, operation: impl Fn(u64) -> String) -> String {
    let link = |index| format!("%v{} = {}\n", index + 1, operation(index).replace("%last", &format!("%v{index}")));
    let body = each(count, link);
    format!("define void @f(ptr %p) {{\n%v0 = load {ty}, ptr %p\n{body}store {ty} %v{count}, ptr %p\nret void\n}}")
}

fn jobs() -> impl Iterator<Item = (&'static str, String)> {
    let chains = [
        ("products", chain(2000, "i520", |_| "mul i520 %last, %v0".into())),
        ("lane_by_lane", chain(4096, "<4096 x i8>", |at| format!("insertelement <4096 x i8> %last, i8 1, i32 {at}"))),
    ];
    OPERATIONS.iter().map(|&(name, ty, operation, result)| (name, many(REPEATS, ty, operation, result))).chain(chains)
}

fn each(count: u64, item: impl Fn(u64) -> String) -> String {
    (0..count).map(item).collect()
}

fn nest(depth: u64, open: &str, inner: &str, close: &str) -> String {
    open.repeat(depth as usize) + inner + &close.repeat(depth as usize)
}

fn square(ty: &str) -> String {
    format!("define void @f(ptr %p) {{ %a = load {ty}, ptr %p %b = mul {ty} %a, %a store {ty} %b, ptr %p ret void }}")
}

fn mir_square(ty: &str) -> String {
    format!("function @f(%p: p0) {{\n%a:_({ty}) = G_LOAD %p\n%b = G_MUL %a, %a\nG_STORE %b, %p\nG_RETURN\n}}")
}

pub fn cases() -> Vec<Trial> {
    let tools = || vec![Tool::TIME, Tool::PRLIMIT];
    let limits = LIMITS.iter().map(|&(name, most, far, error, make)| {
        trial(format!("limits::{name}"), tools(), move |case| {
            check(case, name, &make(most), None).with_context(|| format!("at {most}"))?;
            let refused =
                |amount| check(case, name, &make(amount), Some(error)).with_context(|| format!("at {amount}"));
            [most + 1, far].into_iter().try_for_each(refused)
        })
    });
    let large = |&(name, text): &'static (_, _)| {
        trial(format!("limits::large::{name}"), tools(), move |case| check(case, name, text, None))
    };
    let jobs = jobs().map(|(name, text)| {
        trial(format!("limits::job::{name}"), tools(), move |case| check(case, "job.ll", &text, None))
    });
    limits.chain(LARGE.iter().map(large)).chain(jobs).collect()
}

fn check(case: &Case, name: &str, text: &str, error: Option<&str>) -> Result<()> {
    let input = case.file(name);
    fs::write(&input, text)?;
    let compile =
        |level, kind| case.tinsel(&input, level).flags("-j 1 --emit").arg(kind).output(Path::new("/dev/null"));
    let commands = match name.ends_with(".pat") {
        true => vec![case.command().flags("rules table --stage lower").input(&input)],
        false => vec![compile(Level::O0, "obj"), compile(Level::O2, "asm")],
    };
    commands.into_iter().try_for_each(|command| run_capped(case, command, name, error))
}

fn run_capped(case: &Case, command: Command, name: &str, error: Option<&str>) -> Result<()> {
    let ((seconds, mebibytes), report) =
        (if error.is_some() { TO_REFUSE } else { TO_COMPILE }, case.file("memory.txt"));
    let capped = command.under(Tool::PRLIMIT.command().arg(format!("--cpu={seconds}")).arg(ADDRESS_SPACE));
    let finished = capped.under(Tool::TIME.command().flags("-f %M").output(&report)).attempt()?;
    let (status, said) = (finished.status.and_then(|status| status.code()), &finished.stderr);
    let is_as_expected = match error {
        Some(error) => {
            status == Some(1) && said.contains(error) && said.contains(&format!("{name}:")) && said.len() < 2000
        }
        None => status == Some(0),
    };
    ensure!(is_as_expected, "expected {}, got status {status:?}:\n{said:.2000}", error.unwrap_or("success"));
    let kibibytes: u64 = fs::read_to_string(&report)?.lines().last().context("no memory was measured")?.parse()?;
    ensure!(kibibytes <= mebibytes << 10, "it took {kibibytes} KiB");
    Ok(())
}
