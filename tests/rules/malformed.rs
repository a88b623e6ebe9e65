//! Oversized rule files get an error, and other encodings read the same.

use anyhow::{Result, anyhow, ensure};
use libtest_mimic::Trial;
use tinsel::RuleFiles;
use tinsel::dsl::Listing;
use tinsel::selector::tables::Stage;

use crate::{Needs, trial};

const MACHINE: &str = include_str!("machine.pat");

pub fn trials() -> Vec<Trial> {
    vec![
        trial("malformed::oversized", Needs::Nothing, oversized),
        trial("malformed::other_encodings", Needs::Nothing, other_encodings),
    ]
}

/// Everything that the commands would print for a text, and whether it compiles.
fn output(text: &str) -> Result<(String, bool)> {
    let run = || match RuleFiles::default().text("rules.pat", text).compile() {
        Ok(compiled) => {
            let warnings = compiled.warnings(|_| true).into_iter().map(|warning| warning.render(&compiled.sources));
            (
                Stage::ALL
                    .into_iter()
                    .map(|stage| Listing::new(&compiled.rules, stage, None).text())
                    .chain(warnings)
                    .collect(),
                true,
            )
        }
        Err(mistakes) => (mistakes.to_string(), false),
    };
    std::panic::catch_unwind(run).map_err(|_| anyhow!("the compiler panics on:\n{text}"))
}

fn oversized() -> Result<()> {
    let doubling: String =
        (1..40).map(|level| format!("fn f{level}(x) = f{0}(x) + f{0}(x + 1);\n", level - 1)).collect();
    let commuting = (0..14).fold("x".to_owned(), |inner, level| format!("G_ADD({inner}, _y{level})"));
    let guard = |guard: String| format!("combine c: G_SUB(x, const k) if {guard} => x;");
    for text in [
        guard("(".repeat(100_000)),
        guard("-".repeat(100_000) + "k"),
        guard("k + ".repeat(100_000) + "k"),
        guard("k".to_owned() + &"[0]".repeat(100_000)),
        guard("if k { 0 } else ".repeat(50_000) + "{ 1 }"),
        guard(format!("k in [{}]", "1, ".repeat(50_000))),
        guard(format!("{{ {} k }}", "let k = k + 1; ".repeat(20_000))),
        format!("fn f0(x) = x;\n{doubling}{}", guard("f39(k) == 0".to_owned())),
        format!("combine c: {commuting} => x;"),
        format!("combine c: G_SUB(x, y) => {{ {} x }};", "let x = G_ADD(x, y); ".repeat(1000)),
        "for a in [1] { ".repeat(10_000),
    ] {
        let (message, compiles) = output(&text)?;
        ensure!(!compiles && message.contains("rules.pat:"), "{:.80} gives: {message:.400}", text);
    }
    Ok(())
}

fn other_encodings() -> Result<()> {
    let text = include_str!("prove/right.pat").replace("include \"../machine.pat\";", MACHINE);
    let clean = output(&text)?;
    ensure!(clean.1, "{}", clean.0);
    for variant in [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace("    ", "\t"),
        text.trim_end().to_owned(),
    ] {
        ensure!(output(&variant)? == clean, "this reads differently:\n{variant}");
    }
    ensure!(output(&text.replace("narrow_add", "größe"))?.0 == clean.0.replace("narrow_add", "größe"));
    Ok(())
}
