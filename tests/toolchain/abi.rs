//! Tinsel's code and GCC's call each other, over generated signatures.

use crate::case::{Case, trial};
use crate::signatures;
use anyhow::Result;
use libtest_mimic::Trial;
use tinsel_bench::{Level, Platform, repository};

/// Each platform has its own seeds, as what is learnt about core registers on one holds for all.
const SEEDS: [(&str, &[u64]); 9] = [
    ("linux", &[1, 2, 3, 4]),
    ("plain_pie", &[5]),
    ("m3", &[6, 7]),
    ("m4_softfp", &[8, 9]),
    ("m4", &[10, 11]),
    ("aarch64", &[12, 13, 14, 15]),
    ("m55", &[16]),
    ("m0plus", &[17]),
    ("x86_64", &[18, 19, 20, 21]),
];

pub fn cases() -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for (platform, seeds) in SEEDS {
        let platform = Platform::named(platform)?;
        for &seed in seeds {
            trials.extend([Level::O0, Level::O2].map(|level| {
                let name = format!("abi::{}::{seed}::{level}", platform.name);
                trial(name, platform.tools(), move |case| check(case, platform, seed, level))
            }));
        }
    }
    Ok(trials)
}

fn check(case: &Case, platform: Platform, seed: u64, level: Level) -> Result<()> {
    let cache = case.cache.within("abi").within(format!("{}-{seed}", platform.name));
    let source = cache.write("calls.c", &signatures::program(seed))?;
    let header = repository().join("tests/toolchain");
    let by_gcc = cache.build("calls.gcc.o", platform.gcc(&source, Level::O2).arg("-I").input(&header))?;
    let ir = cache.build(&format!("calls-{level}.ll"), platform.clang(&source, level).arg("-I").input(&header))?;
    let expected = format!("{} calls each way\n", signatures::FUNCTIONS);
    case.expect_output(platform, platform.linker(&[by_gcc, case.object(&ir, level)?]), &expected)
}
