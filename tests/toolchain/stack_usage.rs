//! The stack that Tinsel reports for a function is what that takes when it runs, and the report has GCC's form.

use crate::case::{Case, trial};
use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use tinsel_bench::{Level, Platform, Tool};

/// Each function that is measured calls `probe`, which sees how far the stack pointer has moved.
const MEASURED: &str = r#"#include <stdarg.h>
void probe(volatile void *);
int leaf(int a) { return a + 1; }
void small(void) { volatile char bytes[10]; probe(bytes); bytes[0] = 0; }
  void large(void) { volatile char bytes[5000]; probe(bytes); bytes[0] = 0; }
static volatile double real;
void saving(void) { double a = real, b = real, c = real; probe(0); real = a * b + c; }
void
variadic(int n, ...) { va_list list; va_start(list, n); probe(0); real = va_arg(list, int); va_end(list); }
void growing(int n) { volatile char bytes[n]; probe(bytes); bytes[0] = 0; }
"#;
const DRIVER: &str = r#"#include <stdio.h>
void small(void), large(void), saving(void), variadic(int, ...);
char *seen;
#ifdef __aarch64__
__asm__(".text\n.global probe\nprobe: mov x0, sp; adrp x1, seen; str x0, [x1, :lo12:seen]; ret");
#elif defined __x86_64__
__asm__(".text\n.global probe\nprobe: mov %rsp, seen(%rip); ret");
#else
__asm__(".text\n.global probe\n.thumb_func\nprobe: mov r0, sp; ldr r1, =seen; str r0, [r1]; bx lr; .ltorg");
#endif
void probe(volatile void *);
#define MEASURE(name, ...) (probe(0), top = seen, name(__VA_ARGS__), printf(#name " %d\n", (int)(top - seen)))
int main(void) { char *top; MEASURE(large); MEASURE(saving); MEASURE(small); MEASURE(variadic, 1, 2); return 0; }
"#;

pub fn cases() -> Vec<Trial> {
    let platforms = [Platform::M0_PLUS, Platform::BOARDS[1], Platform::AARCH64, Platform::X86_64].into_iter();
    let case_of = |(platform, level): (Platform, Level)| {
        let tools = [platform.tools(), vec![Tool::READELF]].concat();
        trial(format!("stack_usage::{}::{level}", platform.name), tools, move |case| check(case, platform, level))
    };
    platforms.flat_map(|platform| [(platform, Level::O0), (platform, Level::O2)]).map(case_of).collect()
}

/// For each function, its place, its bytes and its kind.
fn read_report(file: &Path) -> Result<BTreeMap<String, [String; 3]>> {
    let line = |line: &str| {
        let [function, bytes, kind] = Vec::from_iter(line.split('\t')).try_into().ok()?;
        let (place, name) = str::rsplit_once(function, ':')?;
        Some((name.to_owned(), [place, bytes, kind].map(str::to_owned)))
    };
    fs::read_to_string(file)?.lines().map(|text| line(text).with_context(|| format!("malformed: {text}"))).collect()
}

fn check(case: &Case, platform: Platform, level: Level) -> Result<()> {
    let (source, driver) = (case.write("measured.c", MEASURED)?, case.write("driver.c", DRIVER)?);
    let flags = format!("{} -fstack-usage -fstack-size-section -ffunction-sections", level.flag());
    let compile =
        |action: &str| case.cc(platform).flags(&flags).arg(action).arg("measured.c").in_folder(&case.file(""));
    let object = case.make("ours.o", compile("-c"))?;
    case.make("theirs.o", platform.gcc(Path::new("measured.c"), level).arg("-fstack-usage").in_folder(&case.file("")))?;
    let (ours, theirs) = (read_report(&case.file("ours.su"))?, read_report(&case.file("theirs.su"))?);
    let shape = |report: &BTreeMap<_, [String; 3]>| {
        Vec::from_iter(report.values().map(|[place, _, kind]| format!("{place} {kind}")))
    };
    ensure!(shape(&ours) == shape(&theirs), "for {} the report is {ours:?}, and GCC's {theirs:?}", source.display());

    let reported: String =
        ["large", "saving", "small", "variadic"].map(|name| format!("{name} {}\n", ours[name][1])).concat();
    let driver = case.make("driver.o", case.cc(platform).flags("-O2 -c").input(&driver))?;
    case.expect_output(platform, platform.linker(&[driver, object.clone()]), &reported)?;

    let through_gnu_as = case.make("as.o", platform.assembler(&case.make("ours.s", compile("-S"))?))?;
    let through_own = case.make("own.o", case.cc(platform).arg("-c").input(&case.file("ours.s")))?;
    let bounded = ours.iter().filter(|each| each.1[2] == "static").map(|(name, row)| format!("{} {name}", row[1]));
    let bounded = Vec::from_iter(bounded);
    for file in [object, through_gnu_as, through_own] {
        let listing = Tool::READELF.command().arg("--stack-sizes").input(&file).run()?.stdout;
        let rows = listing.lines().map(str::split_whitespace).map(Vec::from_iter);
        let mut rows: Vec<_> = rows.filter(|row| row.len() == 2 && row[0].parse::<u32>().is_ok()).collect();
        rows.sort_by_key(|row| row[1]);
        ensure!(
            rows.iter().map(|row| row.join(" ")).eq(bounded.clone()),
            "{} has\n{listing}\nand not {bounded:?}",
            file.display()
        );
    }
    Ok(())
}
