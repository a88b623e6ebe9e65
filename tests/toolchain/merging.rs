//! Generated sequences of loads, multiplies and stores do the same whether or not their accesses are merged.

use crate::case::{Case, trial};
use crate::csmith::seeds;
use crate::lane_sequences;
use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use std::fs;
use tinsel_bench::{Level, Platform, repository};

const MERGING_PASSES: [&str; 3] = ["parallel-dsp", "combine", "combine-legal"];
/// A name, a platform and clang's flags.
const VARIANTS: [(&str, &str, &str); 4] = [
    ("linux", "linux", ""),
    ("m4", "m4", ""),
    ("m4_rolled", "m4", "-fno-unroll-loops"),
    ("m4_strict", "m4", "-mno-unaligned-access"),
];

pub fn cases() -> Result<Vec<Trial>> {
    let case_of = |seed: u32| {
        let (name, platform, flags) = VARIANTS[seed as usize % VARIANTS.len()];
        let platform = Platform::named(platform)?;
        Ok(trial(format!("merging::{name}::{seed}"), platform.tools(), move |case| check(case, platform, flags, seed)))
    };
    seeds("MERGING_SEEDS", 0..4)?.map(case_of).collect()
}

fn check(case: &Case, platform: Platform, flags: &str, seed: u32) -> Result<()> {
    let (cache, here) = (case.cache.within("merging").within(seed.to_string()), repository().join("tests/toolchain"));
    let source = cache.write("sequences.c", &lane_sequences::program(seed.into()))?;
    let clang = platform.clang(&source, Level::O2).flags(flags).flags("-w -I").arg(&here);
    let ir = cache.build("sequences.ll", clang.depends_on(&here.join("lane_sequences.h")))?;
    let reference = cache.build("reference", platform.linker(&[platform.llc_object(&cache, &ir, Level::O0)?]))?;
    let expected = cache.stdout("expected.txt", platform.emulator(&reference))?;

    let disabled = MERGING_PASSES.iter().flat_map(|&pass| ["--disable", pass]);
    let objects = [case.make("off.o", case.tinsel(&ir, Level::O2).args(disabled))?, case.object(&ir, Level::O2)?];
    ensure!(fs::read(&objects[0])? != fs::read(&objects[1])?, "the passes change nothing, so nothing is tested");
    objects.into_iter().try_for_each(|object| case.expect_output(platform, platform.linker(&[object]), &expected))
}
