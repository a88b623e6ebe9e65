//! Generated sequences of loads, multiplies and stores do the same whether or not their accesses are merged.

mod lanes;
mod runs;

use crate::case::{Case, trial};
use crate::csmith::seeds;
use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use std::fs;
use tinsel_bench::{Level, Platform, repository};

/// A generator, and the passes that it is for.
struct Suite {
    name: &'static str,
    program: fn(u64) -> String,
    passes: &'static str,
    /// Seeds take turns at these: a platform, a level and clang's flags.
    builds: [(&'static str, Level, &'static str); 4],
}

static SUITES: [Suite; 2] = [
    Suite {
        name: "lanes",
        program: lanes::program,
        passes: "parallel-dsp,combine,combine-legal",
        builds: [
            ("linux", Level::O2, ""),
            ("m4", Level::O2, ""),
            ("m4", Level::O2, ROLLED),
            ("m4", Level::O2, "-mno-unaligned-access"),
        ],
    },
    // The boards fault on a misaligned LDRD or LDM, as Linux would only after emulating it.
    Suite {
        name: "runs",
        program: runs::program,
        passes: "reduce-strength,group-accesses,writeback,merge-accesses",
        builds: [
            ("m4", Level::O2, ROLLED),
            ("m3", Level::O2, ROLLED),
            ("m7", Level::Os, ROLLED),
            ("linux", Level::O2, ROLLED),
        ],
    },
];
const ROLLED: &str = "-fno-unroll-loops";

pub fn cases() -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for suite in &SUITES {
        for seed in seeds("MERGING_SEEDS", 0..4)? {
            let (platform, level, flags) = suite.builds[seed as usize % suite.builds.len()];
            let (name, platform) =
                (format!("merging::{}::{seed}::{platform}::{level}", suite.name), Platform::named(platform)?);
            trials.push(trial(name, platform.tools(), move |case| suite.check(case, seed, platform, level, flags)));
        }
    }
    Ok(trials)
}

impl Suite {
    fn check(&self, case: &Case, seed: u32, platform: Platform, level: Level, flags: &str) -> Result<()> {
        let cache = case.cache.within("merging").within(self.name).within(seed.to_string());
        let (source, headers) =
            (cache.write("program.c", &(self.program)(seed.into()))?, repository().join("tests/toolchain/merging"));
        let ir =
            cache.build("program.ll", platform.clang(&source, level).flags(flags).flags("-w -I").input(&headers))?;
        let reference = cache.build("reference", platform.linker(&[platform.llc_object(&cache, &ir, Level::O0)?]))?;
        let expected = cache.stdout("expected.txt", platform.emulator(&reference))?;

        let apart = case.make("apart.o", case.tinsel(&ir, level).args(["--disable", self.passes]))?;
        let objects = [apart, case.object(&ir, level)?];
        ensure!(fs::read(&objects[0])? != fs::read(&objects[1])?, "the passes change nothing, so nothing is tested");
        objects.into_iter().try_for_each(|object| case.expect_output(platform, platform.linker(&[object]), &expected))
    }
}
