//! Input at a limit compiles, and input past one is refused, in little time and memory.

use crate::case::{Case, trial};
use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use std::fs;
use std::path::Path;
use tinsel_bench::{Level, Tool};

const MAX_KIBIBYTES: u64 = 200 << 10;
/// Enough for an unoptimised build of Tinsel.
const MAX_SECONDS: &str = "--cpu=30";

/// A name, a module, and what the error says if there must be one.
const INPUTS: &[(&str, &str, Option<&str>)] = &[
    ("zero_variable", "@x = global [1073741824 x i8] zeroinitializer", None),
    ("zero_constant", "@x = constant [1073741824 x i8] zeroinitializer", None),
    ("nearly_zero", "@x = global <{ i8, [1000000000 x i8] }> <{ i8 1, [1000000000 x i8] zeroinitializer }>", None),
    (
        "long_fill",
        "define void @f(ptr %p) { call void @llvm.memset(ptr %p, i8 0, i32 1073741824, i1 1) ret void }",
        None,
    ),
    ("widest_integer", "define i2048 @f(i2048 %a, i2048 %b) { %c = mul i2048 %a, %b ret i2048 %c }", None),
    ("most_lanes", "define void @f(ptr %p) { store <4096 x i16> splat (i16 1), ptr %p ret void }", None),
    ("wide_vector", "define void @f(ptr %p) { %a = load <4096 x i2048>, ptr %p ret void }", Some("65536 bits")),
    ("large_global", "@x = global [4294967296 x i8] zeroinitializer", Some("half of the address space")),
    (
        "large_frame",
        "define void @f(ptr %g) { %a = alloca [200000000 x i32] %b = alloca [200000000 x i32] call void %g(ptr %a, ptr %b) ret void }",
        Some("the limit is 1 GiB"),
    ),
];

pub fn cases() -> Vec<Trial> {
    let case_of = |&(name, text, error): &'static (_, _, _)| {
        trial(format!("limits::{name}"), vec![Tool::TIME, Tool::PRLIMIT], move |case| check(case, text, error))
    };
    INPUTS.iter().map(case_of).collect()
}

fn check(case: &Case, text: &str, error: Option<&str>) -> Result<()> {
    let (ir, report) = (case.file("input.ll"), case.file("memory.txt"));
    fs::write(&ir, text)?;
    let tinsel = case.tinsel(&ir, Level::O0).output(Path::new("/dev/null")).flags("--emit obj");
    let limited = tinsel.under(Tool::PRLIMIT.command().arg(MAX_SECONDS));
    let finished = limited.under(Tool::TIME.command().flags("-f %M").output(&report)).attempt()?;
    let status = finished.status.and_then(|status| status.code());
    let is_as_expected = status == Some(error.is_some().into()) && finished.stderr.contains(error.unwrap_or_default());
    ensure!(is_as_expected, "expected {}, got status {status:?}:\n{}", error.unwrap_or("success"), finished.stderr);
    let kibibytes: u64 = fs::read_to_string(&report)?.lines().last().context("no memory was measured")?.parse()?;
    ensure!(kibibytes <= MAX_KIBIBYTES, "it took {kibibytes} KiB");
    Ok(())
}
