//! How time and memory grow when an input grows tenfold, and time when the rules do.

mod rules;
mod shapes;

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use std::fs;
use std::path::Path;
use tinsel_bench::{Cache, Command, Flavor, Level, Program, Tinsel};

const SIZES: [usize; 2] = [5_000, 50_000];
/// The most that ten times the input may cost.
const MAX_RATIO: f64 = 12.0;

pub fn report(cache: &Cache, tinsel: &Tinsel, flavor: Flavor, levels: &[Level], runs: usize) -> Result<()> {
    let (triple, cpu) = match flavor {
        Flavor::AArch64(_) => ("aarch64-linux-gnu", "generic"),
        _ => ("thumbv7-linux-gnueabihf", "cortex-a7"),
    };
    let (folder, [small, large], mut above) = (tempfile::tempdir()?, SIZES, Vec::new());
    let (folder, files) = (folder.path(), SIZES.map(|size| folder.path().join(format!("{size}.ll"))));
    println!("{triple} on one thread: the processor time of the whole process, best of {runs} runs.\n");
    println!("| Input | Level | {small}: ms | {large}: ms | Ratio | {small}: MiB | {large}: MiB | Ratio |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for (name, make) in shapes::SHAPES {
        files.iter().zip(SIZES).try_for_each(|(file, size)| fs::write(file, make(size)))?;
        for &level in levels {
            let at = |ir: &Path| {
                let command = tinsel.compile(ir, level).args(["--target", triple, "--cpu", cpu, "-j", "1"]);
                measure(&command.output(&folder.join("output.o")), folder, runs)
            };
            let ((short, little), (long, much)) = (at(&files[0])?, at(&files[1])?);
            let (time, memory) = (long / short, much / little);
            println!(
                "| {name} | -{level} | {short:.1} | {long:.0} | {time:.1} | {little:.0} | {much:.0} | {memory:.1} |"
            );
            above.extend((time.max(memory) > MAX_RATIO).then(|| format!("{name} at -{level}")));
        }
    }
    let sqlite = Program::Sqlite.ir(cache, flavor)?;
    let largest = sqlite.iter().max_by_key(|ir| ir.metadata().map_or(0, |file| file.len())).context("no IR files")?;
    rules::report(tinsel, triple, largest, folder, runs)?;
    ensure!(above.is_empty(), "these grow more than {MAX_RATIO} times: {}", above.join(", "));
    Ok(())
}

/// Milliseconds and mebibytes.
fn measure(command: &Command, folder: &Path, runs: usize) -> Result<(f64, f64)> {
    let kibibytes = crate::measure::peak_kibibytes(command, &folder.join("memory.txt"))? as f64;
    let mut best = i64::MAX;
    for _ in 0..runs {
        let before = microseconds_of_children()?;
        command.run()?;
        best = best.min(microseconds_of_children()? - before);
    }
    Ok((best as f64 / 1e3, kibibytes / 1024.0))
}

/// Unlike the time on the clock, this hardly depends on what else the machine is doing.
fn microseconds_of_children() -> Result<i64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds())
}
