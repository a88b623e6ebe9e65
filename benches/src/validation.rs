//! How much of the corpus `--validate` covers, and how long it takes beside llc.

use anyhow::{Context, Result};
use std::time::Duration;
use tinsel_bench::{Cache, Flavor, Program, Tinsel, llc};

/// The figures of one program, or of several.
#[derive(Default)]
struct Row {
    validated: usize,
    unknown: usize,
    /// The least of all runs, for each file.
    tinsel: Duration,
    llc: Duration,
}

impl Row {
    fn add(&mut self, other: &Row) {
        self.validated += other.validated;
        self.unknown += other.unknown;
        self.tinsel += other.tinsel;
        self.llc += other.llc;
    }

    fn line(&self, name: &str) -> String {
        let (functions, tinsel, llc) =
            (self.validated + self.unknown, self.tinsel.as_secs_f64(), self.llc.as_secs_f64());
        let share = 100.0 * self.validated as f64 / functions as f64;
        format!("| {name} | {functions} | {share:.1}% | {tinsel:.2} | {llc:.2} | {:.2} |\n", tinsel / llc)
    }
}

/// A Markdown table with a row for each program. A function that is refuted is an error.
pub fn table(cache: &Cache, tinsel: &Tinsel, programs: &[Program], flavor: Flavor, runs: usize) -> Result<String> {
    let (level, scratch, mut all) = (flavor.level(), tempfile::tempdir()?, Row::default());
    let object = scratch.path().join("timed.o");
    let mut text = format!(
        "\n## Validation at -{level}\n\n\
         | Program | Functions | Validated | Tinsel (s) | llc (s) | Ratio |\n|---|--:|--:|--:|--:|--:|\n"
    );
    for program in programs {
        eprintln!("Validating {}", program.name());
        let mut row = Row::default();
        for ir in program.ir(cache, flavor)? {
            let mut file = Row { tinsel: Duration::MAX, llc: Duration::MAX, ..Row::default() };
            for _ in 0..runs {
                let ours = tinsel.compile(&ir, level).flags("-j 1 --validate").output(&object).run()?;
                (file.validated, file.unknown) = counts(&ours.stderr).context("--validate gives no counts")?;
                file.tinsel = file.tinsel.min(ours.elapsed);
                file.llc = file.llc.min(llc(&ir, level).output(&object).run()?.elapsed);
            }
            row.add(&file);
        }
        text += &row.line(program.name());
        all.add(&row);
    }
    Ok(text + &all.line("All"))
}

fn counts(stderr: &str) -> Option<(usize, usize)> {
    let (validated, unknown) =
        stderr.lines().last()?.strip_suffix(" unknown")?.split_once(" validated, 0 refuted, ")?;
    Some((validated.parse().ok()?, unknown.parse().ok()?))
}
