//! The headers of the machines' builtins compile whole, and the builtins that cannot be run become llc's instructions.

use crate::case::{Case, trial};
use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use tinsel_bench::{Command, Level, Platform, Tool, cmsis_core, repository};

/// Each platform with its header in CMSIS, if it has one.
const CORES: [(&str, Option<&str>); 9] = [
    ("m0plus", Some("Core/Include/core_cm0plus.h")),
    ("m23", Some("Core/Include/core_cm23.h")),
    ("m3", Some("Core/Include/core_cm3.h")),
    ("m4", Some("Core/Include/core_cm4.h")),
    ("m7", Some("Core/Include/core_cm7.h")),
    ("m33", Some("Core/Include/core_cm33.h")),
    ("m55", Some("Core/Include/core_cm55.h")),
    ("linux", Some("Core_A/Include/core_ca.h")),
    ("aarch64", None),
];

/// CMSIS has a header of inline assembly for GCC, and one of builtins for Arm's own clang.
const CMSIS_STYLES: [(&str, &str); 2] = [("assembly", ""), ("builtins", "-D__ARMCC_VERSION=6190000")];

pub fn cases() -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for (name, header) in CORES {
        let platform = Platform::named(name)?;
        // Thumb-1 lacks much that those two tests call.
        let has_all = !matches!(name, "m0plus" | "m23");
        let test = format!("builtins::like_llc::{name}");
        trials.extend(has_all.then(|| trial(test, platform.tools(), move |case| like_llc(case, platform))));
        for level in [Level::O0, Level::O2] {
            let test = format!("builtins::acle::{name}::{level}");
            trials.extend(has_all.then(|| trial(test, platform.tools(), move |case| acle(case, platform, level))));
            for (header, (style, flags)) in header.into_iter().flat_map(|header| CMSIS_STYLES.map(|it| (header, it))) {
                let test = format!("builtins::cmsis::{name}::{style}::{level}");
                let tools = [platform.tools(), vec![Tool::NPM]].concat();
                trials.push(trial(test, tools, move |case| cmsis(case, platform, header, flags, level)));
            }
        }
    }
    Ok(trials)
}

fn source(name: &str) -> PathBuf {
    repository().join("tests/toolchain/builtins").join(name)
}

/// The bytes of each function of an object.
fn functions(object: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let contents = fs::read(object)?;
    let file = object::File::parse(&*contents)?;
    let mut functions = BTreeMap::new();
    for symbol in file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.size() > 0) {
        let section = file.section_by_index(symbol.section_index().context("a function has no section")?)?;
        let bytes = section.data_range(symbol.address() & !1, symbol.size())?.unwrap_or_default();
        functions.insert(symbol.name()?.to_owned(), bytes.to_vec());
    }
    Ok(functions)
}

/// Every function of `ir` is in the object that GNU `as` makes of Tinsel's assembly, and Tinsel's own is the same.
fn assemble_whole(case: &Case, platform: Platform, ir: &Path, level: Level, at_least: usize) -> Result<()> {
    let defined = fs::read_to_string(ir)?.lines().filter(|line| line.starts_with("define ")).count();
    // GNU `as` encodes the same tables in other bytes.
    let tinsel = || case.tinsel(ir, level).flags("--unwind-tables none");
    let theirs = case.assembled(platform, "whole", tinsel().arg("--verify"))?;
    crate::contents::ensure_same(&case.make("whole.o", tinsel())?, &theirs)?;
    let made = functions(&theirs)?.len();
    ensure!(defined >= at_least && made == defined, "the IR has {defined} functions, and the object {made}");
    Ok(())
}

fn like_llc(case: &Case, platform: Platform) -> Result<()> {
    let cache = case.cache.within(format!("builtins/{}", platform.name));
    let clang = platform.clang(&source("single.c"), Level::O2).flags("-fomit-frame-pointer");
    let ir = cache.build("single.ll", clang)?;
    let expected = functions(&platform.llc_object(&cache, &ir, Level::O2)?)?;
    ensure!(expected.len() > 20, "llc's object has only {} functions", expected.len());
    for object in [case.object(&ir, Level::O2)?, case.assembled(platform, "single", case.tinsel(&ir, Level::O2))?] {
        let found = functions(&object)?;
        let unlike: Vec<_> = expected.keys().filter(|name| found.get(*name) != expected.get(*name)).collect();
        ensure!(unlike.is_empty(), "{} differs from llc's object in {unlike:?}", object.display());
    }
    Ok(())
}

/// Takes the address of each function of `arm_acle.h` but those for AArch64's later extensions.
fn acle(case: &Case, platform: Platform, level: Level) -> Result<()> {
    let (file, include) = (case.file("acle.c"), "#include <arm_acle.h>\n");
    fs::write(&file, include)?;
    let header = fs::read_to_string(case.make("acle.i", platform.clang(&file, level).flags("-w -E -P"))?)?;
    let is_offered = |heading: &&str| {
        let extension = heading.split_once("target(\"").map(|(_, rest)| rest.split('"').next());
        match extension.flatten() {
            Some("dsp") => platform.name != "m3",
            Some("crc") => matches!(platform.name, "linux" | "aarch64"),
            other => other.is_none(),
        }
    };
    let headings = header.split("static __inline__").skip(1).filter_map(|function| function.split('{').next());
    let names =
        headings.filter(is_offered).filter_map(|heading| heading.rsplit_once('(')?.0.rsplit([' ', '\n', '*']).next());
    fs::write(&file, format!("{include}void *all[] = {{{}}};\n", Vec::from_iter(names).join(", ")))?;
    assemble_whole(case, platform, &case.make("acle.ll", platform.clang(&file, level))?, level, 20)
}

fn cmsis(case: &Case, platform: Platform, header: &str, flags: &str, level: Level) -> Result<()> {
    let archive = cmsis_core(&case.cache)?;
    Command::new("tar").arg("-xzf").input(&archive).arg("-C").arg(case.file("")).run()?;
    // Arm's clang has this header, of which CMSIS needs nothing.
    fs::write(case.file("arm_compat.h"), "")?;
    let header = case.file("package/CMSIS").join(header);
    let clang = platform.clang(&source("device.c"), level).flags(flags).arg("-I").arg(case.file(""));
    let ir = case.make("device.ll", clang.arg(format!("-DCORE={header:?}")))?;
    // ARMv6-M has no exclusive accesses and no BASEPRI, so its header has fewer functions.
    assemble_whole(case, platform, &ir, level, if platform.name == "m0plus" { 35 } else { 50 })
}
