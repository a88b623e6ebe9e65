//! How time and memory grow when an input grows tenfold.

mod shapes;

use anyhow::Result;
use std::fs;
use std::path::Path;
use tinsel_bench::{Level, Tinsel, Tool};

const SIZES: [usize; 2] = [5_000, 50_000];
const TARGET: &str = "--target thumbv7-linux-gnueabihf --cpu cortex-a7";

pub fn report(tinsel: &Tinsel, levels: &[Level], runs: usize) -> Result<()> {
    let (folder, [small, large]) = (tempfile::tempdir()?, SIZES);
    println!("Thumb-2 on one thread: the whole process, best of {runs} runs.\n");
    println!("| Input | Level | {small}: ms | {large}: ms | Ratio | {small}: MiB | {large}: MiB | Ratio |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for (name, make) in shapes::SHAPES {
        for &level in levels {
            let at = |size| measure(tinsel, folder.path(), &make(size), level, runs);
            let ((short, little), (long, much)) = (at(small)?, at(large)?);
            let (time, memory) = (long / short, much / little);
            println!(
                "| {name} | -{level} | {short:.0} | {long:.0} | {time:.1} | {little:.0} | {much:.0} | {memory:.1} |"
            );
        }
    }
    Ok(())
}

/// Milliseconds and mebibytes.
fn measure(tinsel: &Tinsel, folder: &Path, text: &str, level: Level, runs: usize) -> Result<(f64, f64)> {
    let (ir, report) = (folder.join("input.ll"), folder.join("memory.txt"));
    fs::write(&ir, text)?;
    let command = tinsel.compile(&ir, level).flags(TARGET).flags("-j 1").output(&folder.join("output.o"));
    command.clone().under(Tool::TIME.command().flags("-f %M").output(&report)).run()?;
    let kibibytes: f64 = fs::read_to_string(&report)?.trim().parse()?;
    let best =
        (0..runs).try_fold(f64::INFINITY, |best, _| command.run().map(|run| best.min(run.elapsed.as_secs_f64())))?;
    Ok((best * 1e3, kibibytes / 1024.0))
}
