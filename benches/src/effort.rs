//! Counts the instructions that the compiler itself executes, which the machine's load does not move.

use crate::report::geometric_mean;
use anyhow::{Context, Result};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use tinsel_bench::{Cache, Command, Flavor, Program, Tinsel, Tool, repository};

/// What one command takes for the files of one program.
#[derive(Clone, Copy, Default)]
struct Effort {
    instructions: u64,
    peak_kibibytes: u64,
}

/// The release build of a commit.
pub fn build(cache: &Cache, commit: &str) -> Result<Tinsel> {
    let git = || Command::new("git").in_folder(repository());
    let hash = git().flags("rev-parse --verify --end-of-options").arg(format!("{commit}^{{commit}}")).run()?.stdout;
    let (hash, cache) = (hash.trim(), cache.within("commits"));
    let archive =
        cache.build(&format!("{hash}.tar"), Command::new("git").arg("-C").arg(repository()).args(["archive", hash]))?;
    crate::build_tinsel(&cache.unpack(hash, Command::new("tar").arg("-xf").input(&archive))?)
}

/// A Markdown table with a row for each program at each level.
pub fn table(
    cache: &Cache,
    contenders: &[(&str, Tinsel); 2],
    programs: &[Program],
    flavors: &[Flavor],
) -> Result<String> {
    let [(old, _), (new, _)] = contenders;
    let mut text = format!(
        "| | Millions of instructions, {old} | {new} | Ratio | Peak MiB, {old} | {new} |\n|---|--:|--:|--:|--:|--:|\n"
    );
    for &flavor in flavors {
        let mut ratios = Vec::new();
        for program in programs {
            let modules = program.ir(cache, flavor)?;
            let efforts = contenders.par_iter().map(|(_, tinsel)| measure(tinsel, &modules, flavor));
            let efforts = efforts.collect::<Result<Vec<_>>>()?;
            let [before, after] = [0, 1].map(|side| efforts[side].instructions as f64 / 1e6);
            let [had, has] = [0, 1].map(|side| efforts[side].peak_kibibytes as f64 / 1024.0);
            let (name, level, ratio) = (program.name(), flavor.level(), after / before);
            text += &format!("| {name} -{level} | {before:.1} | {after:.1} | {ratio:.3} | {had:.1} | {has:.1} |\n");
            ratios.push(ratio);
        }
        text += &format!("| Geometric mean | | | **{:.3}** | | |\n", geometric_mean(&ratios));
    }
    Ok(text)
}

fn measure(tinsel: &Tinsel, modules: &[PathBuf], flavor: Flavor) -> Result<Effort> {
    let scratch = tempfile::tempdir()?;
    let (report, mut effort) = (scratch.path().join("report.txt"), Effort::default());
    for ir in modules {
        let compile = tinsel.compile(ir, flavor.level()).flags("-j 1").output(&scratch.path().join("out.o"));
        effort.peak_kibibytes = effort.peak_kibibytes.max(crate::measure::peak_kibibytes(&compile, &report)?);
        effort.instructions += instructions(compile, &report)?;
    }
    Ok(effort)
}

fn instructions(command: Command, report: &Path) -> Result<u64> {
    let valgrind = Tool::VALGRIND.command().flags("--tool=cachegrind --cache-sim=no");
    command.under(valgrind.arg(format!("--cachegrind-out-file={}", report.display()))).run()?;
    let text = std::fs::read_to_string(report)?;
    Ok(text
        .lines()
        .find_map(|line| line.strip_prefix("summary: "))
        .context("Cachegrind gave no sum")?
        .trim()
        .parse()?)
}
