//! What each optional pass buys and costs, found by doing without it.

use crate::measure::Build;
use crate::report::geometric_mean;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use tinsel_bench::{Cache, Flavor, Level, Program, Tinsel};

/// The status with which the command refuses to skip a pass that it needs.
const WRONG_CALL: i32 = 2;

/// One program, built with every pass.
struct Baseline {
    modules: Vec<PathBuf>,
    printed: String,
    instructions: u64,
    code_bytes: u64,
}

/// A Markdown table with a row for each optional pass.
pub fn table(cache: &Cache, tinsel: &Tinsel, programs: &[Program], flavor: Flavor, runs: usize) -> Result<String> {
    let level = flavor.level();
    let build = |modules: &[PathBuf], flags: &str| {
        let scratch = tempfile::tempdir()?;
        Build::new(&scratch.path().join("build"), modules, |ir| tinsel.compile(ir, level).flags(flags))?
            .warm_up(cache, flavor.platform())
    };
    let baseline = |program: &Program| {
        let modules = program.ir(cache, flavor)?;
        let (figures, printed) = build(&modules, "")?;
        Ok(Baseline { modules, printed, instructions: figures.instructions, code_bytes: figures.code_bytes })
    };
    let baselines = programs.iter().map(baseline).collect::<Result<Vec<_>>>()?;
    let by_size = || {
        baselines.iter().flat_map(|program| &program.modules).map(|ir| (ir.metadata().map_or(0, |file| file.len()), ir))
    };
    let ((_, smallest), (_, largest)) = by_size().min().zip(by_size().max()).context("no IR files")?;

    let scratch = tempfile::tempdir()?;
    let object = scratch.path().join("timed.o");
    let mut text = format!(
        "\n## Passes at -{level}\n\n\
         How much more the programs execute and take without a pass (geometric means), and its least time in {runs} runs on `{}`.\n\n\
         | Pass | Executed instructions | Size | Time (ms) |\n|---|--:|--:|--:|\n",
        largest.file_name().unwrap_or_default().display()
    );
    for (pass, milliseconds) in least_times(tinsel, largest, level, runs, &object)? {
        let flags = format!("--disable {pass}");
        let status = tinsel.compile(smallest, level).flags(&flags).output(&object).attempt()?.status;
        if status.and_then(|status| status.code()) == Some(WRONG_CALL) {
            continue;
        }
        eprintln!("Measuring without {pass}");
        let (mut instructions, mut sizes) = (Vec::new(), Vec::new());
        for baseline in &baselines {
            let (figures, printed) = build(&baseline.modules, &flags)?;
            ensure!(
                printed == baseline.printed,
                "without {pass} a program prints\n{printed}and not\n{}",
                baseline.printed
            );
            instructions.push(figures.instructions as f64 / baseline.instructions as f64);
            sizes.push(figures.code_bytes as f64 / baseline.code_bytes as f64);
        }
        let [instructions, size] = [instructions, sizes].map(|ratios| 100.0 * (geometric_mean(&ratios) - 1.0));
        text += &format!("| `{pass}` | {instructions:+.2}% | {size:+.2}% | {milliseconds:.1} |\n");
    }
    Ok(text)
}

/// Each step that `--time-passes` lists, in order, with its least time in milliseconds.
fn least_times(tinsel: &Tinsel, ir: &Path, level: Level, runs: usize, object: &Path) -> Result<Vec<(String, f64)>> {
    let mut least = Vec::<(String, f64)>::new();
    for _ in 0..runs {
        let report = tinsel.compile(ir, level).flags("-j 1 --time-passes").output(object).run()?.stderr;
        for (step, time) in report.lines().filter_map(time_row) {
            match least.iter_mut().find(|known| known.0 == step) {
                Some(known) => known.1 = known.1.min(time),
                None => least.push((step.to_owned(), time)),
            }
        }
    }
    ensure!(!least.is_empty(), "--time-passes lists no pass");
    Ok(least)
}

fn time_row(line: &str) -> Option<(&str, f64)> {
    let (step, time) = line.split_once(" ms")?.0.rsplit_once(' ')?;
    Some((step.trim(), time.parse().ok()?))
}
