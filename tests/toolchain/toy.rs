//! The toy language's samples print under QEMU what they say that they print, as they do on the simulator.

use crate::case::{Case, trial};
use anyhow::{Context, Result};
use libtest_mimic::Trial;
use std::path::Path;
use tinsel_bench::{Level, Platform, files_in, repository, stem};

const BUILDS: [(&str, Level, &str); 7] = [
    ("linux", Level::O2, "--target thumbv7-linux-gnueabihf --cpu cortex-a7"),
    ("m3", Level::Os, "--target thumbv7m-none-eabi --cpu cortex-m3 --features +strict-align"),
    ("m4", Level::O0, "--target thumbv7em-none-eabihf --cpu cortex-m4"),
    ("aarch64", Level::O0, "--target aarch64-linux-gnu"),
    ("aarch64_pie", Level::O2, "--target aarch64-linux-gnu --relocation-model pic"),
    ("x86_64", Level::O0, "--target x86_64-linux-gnu"),
    ("x86_64_pie", Level::O2, "--target x86_64-linux-gnu --relocation-model pic"),
];

pub fn cases() -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for sample in files_in(&repository().join("examples"), "toy")? {
        for (name, level, flags) in BUILDS {
            let (title, platform, sample) =
                (format!("toy::{}::{name}::{level}", stem(&sample)), Platform::named(name)?, sample.clone());
            trials.push(trial(title, platform.tools(), move |case| check(case, &sample, platform, level, flags)));
        }
    }
    anyhow::ensure!(!trials.is_empty(), "there is no sample");
    Ok(trials)
}

fn check(case: &Case, sample: &Path, platform: Platform, level: Level, flags: &str) -> Result<()> {
    let text = std::fs::read_to_string(sample)?;
    let (_, expected) = text.split_once("// Prints:").context("the sample does not say what it prints")?;
    let object = case.make("sample.o", case.tinsel(sample, level).flags(flags).arg("--verify"))?;
    case.expect_output(platform, platform.linker(&[object]), &expected.replace("\n// ", "\n")[1..])
}
