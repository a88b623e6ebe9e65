//! Generated runs of loads, stores and multiplies leave the same memory and results, merged or not.

use crate::case::{Case, trial};
use crate::sequences;
use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use tinsel_bench::{Level, Platform, repository};

/// The boards fault on a misaligned LDRD or LDM, as Linux would only after emulating it.
const PLATFORMS: [(&str, Level); 4] = [("m4", Level::O2), ("m3", Level::O2), ("m7", Level::Os), ("linux", Level::O2)];
const QUICK_SEEDS: std::ops::Range<u32> = 0..4;
const PASSES: [&str; 4] = ["reduce-strength", "group-accesses", "writeback", "merge-accesses"];

pub fn cases() -> Result<Vec<Trial>> {
    let case_of = |seed: u32| {
        let (platform, level) = PLATFORMS[seed as usize % PLATFORMS.len()];
        let platform = Platform::named(platform)?;
        let name = format!("transfers::{seed}::{}::{level}", platform.name);
        Ok(trial(name, platform.tools(), move |case| check(case, platform, seed, level)))
    };
    crate::csmith::seeds("TRANSFER_SEEDS", QUICK_SEEDS)?.map(case_of).collect()
}

fn check(case: &Case, platform: Platform, seed: u32, level: Level) -> Result<()> {
    let cache = case.cache.within("transfers").within(seed.to_string());
    let source = cache.write("program.c", &sequences::program(seed.into()))?;
    let header = repository().join("tests/toolchain");
    let ir = cache.build("program.ll", platform.clang(&source, level).flags("-fno-unroll-loops -I").input(&header))?;
    let reference = cache.build("reference", platform.linker(&[platform.llc_object(&cache, &ir, Level::O0)?]))?;
    let expected = cache.stdout("expected.txt", platform.emulator(&reference))?;

    let apart = PASSES.iter().fold(case.tinsel(&ir, level), |tinsel, pass| tinsel.args(["--disable", pass]));
    let (apart, merged) = (case.make("apart.o", apart)?, case.object(&ir, level)?);
    ensure!(std::fs::read(&apart)? != std::fs::read(&merged)?, "the passes change nothing, so nothing is tested");
    [apart, merged]
        .into_iter()
        .try_for_each(|object| case.expect_output(platform, platform.linker(&[object]), &expected))
}
