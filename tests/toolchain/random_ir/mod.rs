//! Random IR of the kinds that C rarely makes prints what llc's build prints: odd widths, vectors, aggregates,
//! irreducible loops and misaligned accesses. Each line of output starts with the number of the value that it shows.

mod operations;
mod program;
mod types;

use crate::case::{Case, trial};
use anyhow::{Context, Result};
use libtest_mimic::Trial;
use std::fs;
use std::time::Duration;
use tinsel_bench::{Cache, Command, Level, Platform, Tool, llc};

const QUICK_SEEDS: std::ops::Range<u32> = 0..22;
const LEVELS: [Level; 3] = [Level::O0, Level::O2, Level::Os];
/// A program that llc gets wrong gives way to the seed this much further on.
const REPLACEMENT_STEP: u64 = 100_000_000;
const ATTEMPTS: u64 = 10;

pub fn cases() -> Result<Vec<Trial>> {
    // The programs have atomic updates, which the library of ARMv6-M lacks.
    let platforms = Vec::from_iter(Platform::all().filter(|platform| platform.name != Platform::M0_PLUS.name));
    let case_of = |seed: u32| {
        let (level, platform) = (LEVELS[seed as usize % LEVELS.len()], platforms[seed as usize % platforms.len()]);
        let tools = [platform.tools(), vec![Tool::HOST_GCC]].concat();
        trial(format!("random_ir::{seed}::{}::{level}", platform.name), tools, move |case| {
            check(case, seed, platform, level)
        })
    };
    Ok(crate::csmith::seeds("IR_SEEDS", QUICK_SEEDS)?.map(case_of).collect())
}

fn check(case: &Case, seed: u32, platform: Platform, level: Level) -> Result<()> {
    let mut seeds = (0..ATTEMPTS).map(|attempt| u64::from(seed) + attempt * REPLACEMENT_STEP);
    let found = seeds.find_map(|seed| with_output(&case.cache, seed).transpose());
    let (program, expected) = found.with_context(|| format!("llc builds none of {ATTEMPTS} programs"))??;
    fs::write(case.file("program.ll"), target_lines(case, platform)? + &program)?;
    let mut tinsel = case.tinsel(&case.file("program.ll"), level).arg("--verify");
    if seed % 5 == 4 && !platform.is_x86_64() {
        tinsel = tinsel.flags("--features +strict-align");
    }
    case.expect_output(platform, platform.linker(&[case.make("program.o", tinsel)?]), &expected)
}

/// A program and what it prints, which is the same everywhere. llc fails on many of these for ARM, so it builds them
/// for the host, and is believed only where its two levels agree.
fn with_output(cache: &Cache, seed: u64) -> Result<Option<(String, String)>> {
    let (cache, program) = (cache.within("random_ir").within(seed.to_string()), program::generate(seed));
    let ir = cache.write("host.ll", &format!("{program}attributes #0 = {{ nounwind }}\n"))?;
    let output = |level| {
        let object = cache.build(&format!("{level}.o"), llc(&ir, level).arg("-relocation-model=pic")).ok()?;
        let image = cache.build(&format!("{level}"), Tool::HOST_GCC.command().input(&object).arg("-lm")).ok()?;
        Some(Command::new(image).time_limit(Duration::from_secs(10)).run().ok()?.stdout)
    };
    let agreed = || Ok(output(Level::O0).filter(|first| output(Level::O2).as_ref() == Some(first)).unwrap_or_default());
    let expected = cache.text("expected.txt", &llc(&ir, Level::O2), agreed)?;
    Ok((!expected.is_empty()).then_some((program, expected)))
}

/// What clang writes about a platform: the layout, the triple, the module flags, and the CPU as attribute group 0.
fn target_lines(case: &Case, platform: Platform) -> Result<String> {
    let source = tinsel_bench::repository().join("tests/programs/parts/empty.c");
    let ir =
        case.cache.within("random_ir").build(&format!("{}.ll", platform.name), platform.clang(&source, Level::O2))?;
    let ir = fs::read_to_string(ir)?;
    let cpu = ir.lines().find_map(|line| Some(&line[line.find("\"target-cpu\"")?..])).context("clang names no CPU")?;
    let lines: Vec<_> = ir.lines().filter(|line| line.starts_with("target ") || line.starts_with('!')).collect();
    Ok(format!("{}\nattributes #0 = {{ noinline nounwind {cpu}\n", lines.join("\n")))
}
