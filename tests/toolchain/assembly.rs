//! Tinsel and GNU `as` make the same objects of the files in `tests/assembly/`.

use crate::case::{Case, trial};
use crate::contents::ensure_same;
use anyhow::{Context, Result};
use libtest_mimic::Trial;
use std::path::Path;
use tinsel_bench::{Platform, files_in, repository, stem};

pub fn cases() -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for file in files_in(&repository().join("tests/assembly"), "s")? {
        let text = std::fs::read_to_string(&file)?;
        let names = text.lines().find_map(|line| line.strip_prefix("//! run:"));
        for name in
            names.with_context(|| format!("{} needs a line such as `//! run: m4`", file.display()))?.split_whitespace()
        {
            let (platform, file) = (Platform::named(name)?, file.clone());
            trials.push(trial(format!("assembly::{}::{name}", stem(&file)), platform.tools(), move |case| {
                check(case, platform, &file)
            }));
        }
    }
    Ok(trials)
}

fn check(case: &Case, platform: Platform, file: &Path) -> Result<()> {
    let ours = case.make("ours.o", case.cc(platform).arg("-c").input(file))?;
    ensure_same(&ours, &case.make("theirs.o", platform.assembler(file))?)
}
