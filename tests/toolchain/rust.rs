//! The programs in `tests/rust/`, with all that they use of Rust's library, print what rustc's own object prints.

use crate::case::{Case, trial};
use anyhow::Result;
use libtest_mimic::Trial;
use std::path::Path;
use tinsel_bench::{Command, Level, Platform, Tool, files_in, repository, stem};

pub fn cases() -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for source in files_in(&repository().join("tests/rust"), "rs")? {
        let (platform, flags, tool) = match std::fs::read_to_string(&source)?.contains("#![no_std]") {
            true => (
                Platform::named("m4")?,
                "--target thumbv7em-none-eabihf -C target-cpu=cortex-m4 --crate-type staticlib",
                Tool::RUSTC_FOR_BOARDS,
            ),
            false => (Platform::X86_64_PIE, "--target x86_64-unknown-linux-gnu", Tool::RUSTC),
        };
        for level in [Level::O0, Level::O2] {
            let (name, source) = (format!("rust::{}::{level}", stem(&source)), source.clone());
            let tools = [platform.tools(), vec![tool]].concat();
            let trial = trial(name, tools, move |case| check(case, &source, platform, flags, level));
            trials.push(trial.with_ignored_flag(level == Level::O0 && platform.is_x86_64()));
        }
    }
    Ok(trials)
}

fn check(case: &Case, source: &Path, platform: Platform, flags: &str, level: Level) -> Result<()> {
    // With link-time optimisation, one module holds the whole program.
    let rustc: Command =
        Tool::RUSTC.command().flags("--edition 2024 -g -C lto=fat -C codegen-units=1 --emit llvm-ir,obj,link");
    let rustc = rustc.flags(flags).args((level != Level::O0).then_some("-O")).input(source);
    rustc.arg("--out-dir").arg(case.file("")).run()?;
    let [ir, peer] = ["ll", "o"].map(|ending| case.file(&format!("{}.{ending}", stem(source))));
    // It has the helpers for wide integers, which libgcc lacks on 32-bit machines.
    let helpers = files_in(&case.file(""), "a")?;
    let linker = |object| platform.linker(&[object]).inputs(&helpers).flags("-Wl,--gc-sections");
    let expected = platform.emulator(&case.make("reference", linker(peer))?).run()?.stdout;
    let object = case.object(&ir, level)?;
    case.expect_output(platform, linker(object), &expected)
}
