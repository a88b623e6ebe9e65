//! Counts what the firmware kernels execute on a Cortex-M board, beside LLVM and GCC.

use crate::report::geometric_mean;
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};
use tinsel_bench::{Cache, Level, Platform, Tinsel, Tool, Unit, workloads};

/// Each is a file of kernels, which `NAME_main.c` runs by their number.
const SUITES: [&str; 2] = ["kernels", "more_kernels"];

pub fn tables(cache: &Cache, tinsel: &Tinsel, board: Platform, unit: Unit) -> Result<String> {
    let cache = cache.within("kernels").within(board.name);
    let tables = SUITES.iter().map(|suite| table(&cache.within(suite), tinsel, board, unit, suite));
    Ok(format!("# Kernels on a Cortex-{}\n\n", board.name.to_uppercase())
        + unit.caveat()
        + " QEMU runs every length from 0 to 300.\n\
        Tinsel compiles clang's `-O2` IR. The ratio is to the best of the other three.\n"
        + &tables.collect::<Result<String>>()?)
}

fn table(cache: &Cache, tinsel: &Tinsel, board: Platform, unit: Unit, suite: &str) -> Result<String> {
    let (source, scratch) = (workloads().join(format!("{suite}.c")), tempfile::tempdir()?);
    let ir = |flag: &str| {
        cache.build(&format!("kernels{flag}.ll"), board.clang(&source, Level::O2).arg("-ffreestanding").arg(flag))
    };
    let llvm = |flag| {
        cache.build(&format!("llvm{flag}.o"), Tool::LLC.command().arg(flag).arg("-filetype=obj").input(&ir(flag)?))
    };
    let ours = scratch.path().join("tinsel.o");
    tinsel.compile(&ir("-O2")?, Level::O2).output(&ours).run()?;
    let objects = [ours, llvm("-O2")?, llvm("-O3")?, cache.build("gcc.o", board.gcc(&source, Level::O2).arg("-O3"))?];

    // Number -1 runs no kernel, and so counts the driver alone.
    let names = kernel_names(&fs::read_to_string(&source)?);
    let count_all = |number: i32| {
        let driver =
            board.gcc(&workloads().join(format!("{suite}_main.c")), Level::O2).flags(&format!("-O1 -DKERNEL={number}"));
        let driver = cache.build(&format!("driver{number}.o"), driver)?;
        count(cache, board, unit, &driver, &objects, &scratch.path().join(format!("image{number}")))
    };
    let counts = (-1..names.len() as i32).into_par_iter().map(count_all).collect::<Result<Vec<_>>>()?;

    let mut text =
        format!("\n| `{suite}.c` | Tinsel | LLVM -O2 | LLVM -O3 | GCC -O3 | Ratio |\n|---|--:|--:|--:|--:|--:|\n");
    let mut ratios = Vec::new();
    for (name, with_driver) in names.iter().zip(&counts[1..]) {
        let [ours, o2, o3, gcc] = std::array::from_fn(|index| with_driver[index] - counts[0][index]);
        let ratio = ours as f64 / o2.min(o3).min(gcc) as f64;
        text += &format!("| {name} | {ours} | {o2} | {o3} | {gcc} | {ratio:.3} |\n");
        ratios.push(ratio);
    }
    Ok(text + &format!("| Geometric mean | | | | | **{:.3}** |\n", geometric_mean(&ratios)))
}

/// What a driver executes with each object. All must print the same.
fn count(
    cache: &Cache,
    board: Platform,
    unit: Unit,
    driver: &Path,
    objects: &[PathBuf],
    image: &Path,
) -> Result<Vec<u64>> {
    let mut runs = Vec::new();
    for object in objects {
        board.linker(&[driver.to_owned(), object.clone()]).output(image).run()?;
        runs.push(board.count(cache, image, unit)?);
    }
    ensure!(runs.iter().all(|run| run.0 == runs[0].0), "{} prints different checksums: {runs:?}", driver.display());
    Ok(runs.into_iter().map(|run| run.1).collect())
}

/// The functions that a file defines for others, in order.
fn kernel_names(source: &str) -> Vec<String> {
    let headings = source.lines().filter(|line| line.ends_with(") {") && !line.starts_with([' ', '/']));
    let exported = headings.filter(|line| !line.starts_with("static"));
    exported.filter_map(|line| Some(line.split_once('(')?.0.rsplit(' ').next()?.to_owned())).collect()
}
