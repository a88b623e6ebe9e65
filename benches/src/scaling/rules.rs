//! How the time of matching grows with the number of rules.

use anyhow::{Context, Result};
use std::fs;
use std::path::Path;
use tinsel_bench::{Level, Tinsel};

/// The stages that match on every instruction, which are also the names of their passes.
const STAGES: [&str; 2] = ["combine", "select"];
const OPERATORS: &str = "G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SHL, G_LSHR";

/// Rules for every tree of three common operators, so that real code walks into them. A constant that no code has
/// keeps them from firing, the other constants keep them from tying, and a guard that no number passes makes them
/// right. There are more for each of `constants`.
fn padding(stage: &str, constants: usize) -> String {
    let constants: Vec<_> = (0..constants).map(|index| (0x1234_5601 + index).to_string()).collect();
    format!(
        "for root in [{OPERATORS}], middle in [{OPERATORS}], leaf in [{OPERATORS}], k in [{}] {{
    {stage} padding: root:s32(middle(leaf(a, k), const b), const _c) if b * b == 2 => a;
}}\n",
        constants.join(", ")
    )
}

/// How many forms a stage's table holds.
fn forms(tinsel: &Tinsel, triple: &str, stage: &str, rules: &Path) -> Result<usize> {
    let listing = tinsel.command().flags("rules table --target").args([triple, "--stage", stage]).input(rules).run()?;
    listing.stdout.split(' ').nth(1).and_then(|count| count.parse().ok()).context("the table has no summary")
}

pub fn report(tinsel: &Tinsel, triple: &str, ir: &Path, folder: &Path, runs: usize) -> Result<()> {
    let (few, many, object) = (folder.join("few.pat"), folder.join("many.pat"), folder.join("output.o"));
    fs::write(&few, "")?;
    println!("\nMatching on SQLite at -O2, with the built-in rules and with ten times as many.\n");
    println!("| Pass | Forms | Forms | ms | ms | Ratio |\n|---|--:|--:|--:|--:|--:|");
    for stage in STAGES {
        let built_in = forms(tinsel, triple, stage, &few)?;
        fs::write(&many, padding(stage, 1))?;
        let step = forms(tinsel, triple, stage, &many)? - built_in;
        fs::write(&many, padding(stage, (9 * built_in).div_ceil(step)))?;
        let time = |rules: &Path| -> Result<f64> {
            let command = tinsel.compile(ir, Level::O2).flags("-j 1 --time-passes --rules").input(rules);
            let table = command.output(&object).run()?.stderr;
            let row = table.lines().find_map(|row| row.strip_prefix(stage)?.split_whitespace().next()?.parse().ok());
            row.with_context(|| format!("no time is given for `{stage}`"))
        };
        let (mut short, mut long) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..runs {
            (short, long) = (short.min(time(&few)?), long.min(time(&many)?));
        }
        let padded = forms(tinsel, triple, stage, &many)?;
        println!("| {stage} | {built_in} | {padded} | {short:.0} | {long:.0} | {:.2} |", long / short);
    }
    Ok(())
}
