//! Counts what functions of CMSIS-DSP execute on a Cortex-M board, beside llc's build.

use crate::report::geometric_mean;
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use std::path::Path;
use tinsel_bench::{Cache, CmsisDsp, Platform, Tinsel, Unit, stem};

pub fn table(cache: &Cache, tinsel: &Tinsel, board: Platform, unit: Unit) -> Result<String> {
    let (library, scratch) = (CmsisDsp::build(cache, board)?, tempfile::tempdir()?);
    let compile = |ir: &Path| {
        let object = scratch.path().join(format!("{}.o", stem(ir)));
        tinsel.compile(ir, CmsisDsp::LEVEL).flags(CmsisDsp::TINSEL_FLAGS).output(&object).run().map(|_| object)
    };
    let mut objects = library.parts.par_iter().map(|ir| compile(ir)).collect::<Result<Vec<_>>>()?;
    objects.insert(0, library.driver);
    let image = scratch.path().join("image");
    board.linker(&objects).output(&image).run()?;
    let ((printed, ours), (expected, theirs)) =
        (count(cache, board, unit, &image)?, count(cache, board, unit, &library.reference)?);
    ensure!(printed == expected, "the driver prints\n{printed}but with llc's build it prints\n{expected}");

    let mut text = format!(
        "# CMSIS-DSP on `{}`\n\n\
         {} QEMU counts from each call of the library to its return.\n\n\
         | Function | Tinsel | llc | Ratio |\n|---|--:|--:|--:|\n",
        board.name,
        unit.caveat()
    );
    let mut ratios = Vec::new();
    for (line, (ours, theirs)) in printed.lines().zip(ours.into_iter().zip(theirs)) {
        let (name, ratio) = (line.split_once(':').context("a line names no function")?.0, ours as f64 / theirs as f64);
        text += &format!("| {name} | {ours} | {theirs} | {ratio:.3} |\n");
        ratios.push(ratio);
    }
    let (mean, worst) = (geometric_mean(&ratios), ratios.iter().copied().fold(0.0, f64::max));
    Ok(text
        + &format!("| Geometric mean of {} | | | **{mean:.3}** |\n| Highest | | | **{worst:.3}** |\n", ratios.len()))
}

/// What an image prints, and what the library executes for each line of that.
fn count(cache: &Cache, board: Platform, unit: Unit, image: &Path) -> Result<(String, Vec<u64>)> {
    let finished = board.emulator(image).arg("-plugin").input(&unit.plugin(cache, "count_calls.c")?).run()?;
    let counts = Unit::counts(&finished.stderr)?;
    ensure!(
        counts.len() == finished.stdout.lines().count(),
        "each line of the driver should follow a call of the library"
    );
    Ok((finished.stdout, counts))
}
