//! Random C programs print the same checksum as llc's build.

use crate::case::{Case, trial};
use anyhow::{Context, Result, bail};
use libtest_mimic::Trial;
use std::ops::Range;
use std::path::PathBuf;
use tinsel_bench::{Cache, Level, Platform, Tool};

const QUICK_SEEDS: Range<u32> = 0..48;
/// A program that runs too long gives way to the seed this much further on.
const REPLACEMENT_STEP: u64 = 100_000_000;
const ATTEMPTS: u64 = 20;
const PLATFORMS: &str = "linux,aarch64,x86_64,x86_64_pie";

pub fn cases() -> Result<Vec<Trial>> {
    let seeds = seeds("CSMITH_SEEDS", QUICK_SEEDS)?;
    let platforms = match std::env::var("CSMITH_PLATFORMS").as_deref().unwrap_or(PLATFORMS) {
        "all" => Platform::all().collect(),
        names => names.split(',').map(Platform::named).collect::<Result<Vec<_>>>()?,
    };
    let levels = levels();
    let case_of = |seed: u32| {
        let level = levels[seed as usize % levels.len()];
        let platform = platforms[seed as usize / levels.len() % platforms.len()];
        let tools = [platform.tools(), vec![Tool::CSMITH, Tool::PRLIMIT]].concat();
        trial(format!("csmith::{}::{seed}::{level}", platform.name), tools, move |case| {
            check(case, platform, seed, level)
        })
    };
    Ok(seeds.map(case_of).collect())
}

/// The levels for other people's programs: with `RAW_IR` set, only the one for IR that has not been optimised.
pub fn levels() -> &'static [Level] {
    if std::env::var_os("RAW_IR").is_some() { &[Level::O2raw] } else { &[Level::O0, Level::O2, Level::Os] }
}

/// The range that an environment variable gives, or else `quick`.
pub fn seeds(variable: &str, quick: Range<u32>) -> Result<Range<u32>> {
    let Ok(text) = std::env::var(variable) else { return Ok(quick) };
    parse_range(&text).with_context(|| format!("{variable} is `{text}`, not a range like 0..500"))
}

fn parse_range(text: &str) -> Option<Range<u32>> {
    let (from, to) = text.split_once("..")?;
    Some(from.parse().ok()?..to.parse().ok()?).filter(|seeds| !seeds.is_empty())
}

fn check(case: &Case, platform: Platform, first_seed: u32, level: Level) -> Result<()> {
    for seed in (0..ATTEMPTS).map(|attempt| u64::from(first_seed) + attempt * REPLACEMENT_STEP) {
        if let Some((ir, expected)) = generate(&case.cache, platform, seed, level)? {
            return case.expect_output(platform, platform.linker(&[case.validated_object(&ir, level)?]), &expected);
        }
    }
    bail!("none of {ATTEMPTS} programs finished when built by llc")
}

/// The IR of a program and what it should print, unless it runs too long.
fn generate(cache: &Cache, platform: Platform, seed: u64, level: Level) -> Result<Option<(PathBuf, String)>> {
    let cache = cache.within("csmith").within(seed.to_string());
    let source =
        cache.build("program.c", Tool::CSMITH.command().flags("--max-funcs 6 --seed").arg(seed.to_string()))?;
    let cache = if platform.name == Platform::LINUX.name { cache } else { cache.within(platform.name) };
    let cache = if level == Level::O2raw { cache.within(level.to_string()) } else { cache };
    let ir = cache.build("program.ll", platform.clang(&source, level).flags("-w -I/usr/include/csmith"))?;
    let reference = cache.build("reference", platform.linker(&[platform.llc_object(&cache, &ir, level)?]).arg("-s"))?;
    // The limit is on processor time, so a busy machine picks the same programs as an idle one.
    let run = platform.emulator(&reference).under(Tool::PRLIMIT.command().arg("--cpu=1"));
    let expected = cache.text("expected.txt", &run, || {
        let finished = run.attempt()?;
        Ok(if finished.status.is_some_and(|status| status.success()) { finished.stdout } else { String::new() })
    })?;
    Ok((!expected.is_empty()).then_some((ir, expected)))
}
