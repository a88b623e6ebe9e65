//! GCC's torture programs pass wherever llc's build of them does. Each checks itself, and aborts if it finds a fault.

use crate::case::{Case, trial};
use crate::csmith::levels;
use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::Trial;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tinsel_bench::{Level, Platform, Tool, files_in, stem};

/// The programs are dealt into this many slices, each a test on one platform at one level.
const SLICES: usize = 100;
const FOLDER: &str = "gcc-12.2.0/gcc/testsuite/gcc.c-torture/execute";
/// Tinsel refuses its inline assembly, which has operands on the x87's stack.
const REFUSED_ON_X86: &str = "990413-2";
/// The slowest that ends takes a few seconds on an idle machine.
const RUN_LIMIT: Duration = Duration::from_secs(40);

pub fn cases() -> Result<Vec<Trial>> {
    let chosen = std::env::var("TORTURE_PLATFORMS").ok();
    let names = chosen.as_deref().unwrap_or("linux,aarch64,plain_pie,aarch64_pie,m0plus,x86_64,x86_64_pie").split(',');
    let platforms = names.map(Platform::named).collect::<Result<Vec<_>>>()?;
    let builds = platforms.iter().flat_map(|&platform| levels().iter().map(move |&level| (platform, level)));
    let mut trials = Vec::new();
    for (number, (platform, level)) in builds.enumerate() {
        // Unless all are asked for, each build takes a slice of its own.
        let slices = if chosen.is_some() { 0..SLICES } else { number..number + 1 };
        trials.extend(slices.map(|slice| {
            let tools = [platform.tools(), vec![Tool::GCC_SOURCES]].concat();
            let name = format!("torture::{}::{level}::{slice}", platform.name);
            trial(name, tools, move |case| check_slice(case, platform, level, slice))
        }));
    }
    Ok(trials)
}

fn programs(case: &Case) -> Result<Vec<PathBuf>> {
    let depth = format!("--strip-components={}", FOLDER.split('/').count());
    let tar = Tool::GCC_SOURCES.command().args(["-xf", Tool::GCC_ARCHIVE, &depth, FOLDER]);
    files_in(&case.cache.unpack("torture", tar)?, "c")
}

fn check_slice(case: &Case, platform: Platform, level: Level, slice: usize) -> Result<()> {
    let (mut passed, mut faults) = (0, Vec::new());
    for (index, source) in programs(case)?.iter().enumerate().skip(slice).step_by(SLICES) {
        if platform.is_x86_64() && stem(source) == REFUSED_ON_X86 {
            continue;
        }
        let clang = platform.clang(source, level).flags("-std=gnu89 -w -fwrapv");
        // Some are written in a C that only GCC speaks.
        let Ok(ir) = case.make(&format!("{}.ll", stem(source)), clang) else { continue };
        // Each program goes through GNU `as` at one of the levels, and so does any that holds assembly.
        let is_assembled = levels()[index % levels().len()] == level || std::fs::read_to_string(&ir)?.contains(" asm ");
        let object = match is_assembled {
            true => case.assembled(platform, &stem(&ir), case.validating(&ir, level)),
            false => case.validated_object(&ir, level),
        };
        let by_llc = || case.make("llc.o", platform.llc(&ir, level)).and_then(|object| run(case, platform, &object));
        match object.and_then(|object| run(case, platform, &object)) {
            Ok(()) => passed += 1,
            Err(fault) if by_llc().is_ok() => faults.push(format!("{}: {fault:#}", stem(source))),
            Err(_) => {}
        }
    }
    if !faults.is_empty() {
        bail!("{}", faults.join("\n"));
    }
    ensure!(passed > 0, "no program passes, even as llc builds it");
    Ok(())
}

fn run(case: &Case, platform: Platform, object: &Path) -> Result<()> {
    let image = case.make("program", platform.linker(&[object.to_owned()]))?;
    platform.emulator(&image).time_limit(RUN_LIMIT).run().map(drop).context("the program went wrong")
}
