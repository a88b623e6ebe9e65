//! Damaged and oversized rule files get an error or compile, and never a panic.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use fastrand::Rng;
use libtest_mimic::Trial;
use tinsel::RuleFiles;
use tinsel::dsl::Listing;
use tinsel::selector::tables::Stage;

use crate::goldens::pat_files;
use crate::{Needs, ROOT, trial};

const MACHINE: &str = include_str!("machine.pat");
const ODD_WORDS: [&str; 16] = [
    "0",
    "1",
    "128",
    "129",
    "255",
    "256",
    "65536",
    "99999999999999999999999999999999999999999",
    "-1",
    "_",
    "é",
    "\"",
    "#",
    "..",
    "\0",
    "()",
];

pub fn trials() -> Vec<Trial> {
    vec![
        trial("malformed::damaged", Needs::Nothing, damaged),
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

fn words(text: &str) -> Vec<&str> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let pieces = text
        .split_inclusive(|c| !is_letter(c))
        .flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.trim_end_matches(|c| !is_letter(c)).len())));
    pieces.filter(|word| !word.is_empty()).collect()
}

/// `DAMAGE_SEEDS` says how many files to try.
fn damaged() -> Result<()> {
    let mut texts = Vec::new();
    for path in
        ["check", "prove"].into_iter().flat_map(|folder| pat_files(&Path::new(ROOT).join("tests/rules").join(folder)))
    {
        let text = std::fs::read_to_string(&path)?;
        texts.extend(
            (!path.ends_with("large_family.pat")).then(|| text.replace("include \"../machine.pat\";", MACHINE)),
        );
    }
    for seed in 0..std::env::var("DAMAGE_SEEDS").map_or(Ok(300), |count| count.parse())? {
        let mut random = Rng::with_seed(seed);
        let mut words = words(&texts[random.usize(..texts.len())]);
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..words.len());
            // A word of the same sort gets past the parser, to the checks behind it.
            let sort = |word: &str| {
                word.chars().next().map(|first| (first.is_numeric(), first.is_uppercase(), first.is_lowercase()))
            };
            let alike: Vec<_> =
                words.iter().chain(&ODD_WORDS).copied().filter(|word| sort(word) == sort(words[at])).collect();
            match random.u8(..8) {
                0 => drop(words.remove(at)),
                1 => words.insert(at, ODD_WORDS[random.usize(..ODD_WORDS.len())]),
                _ => words[at] = alike[random.usize(..alike.len())],
            }
        }
        output(&words.concat())?;
    }
    Ok(())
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
    for variant in
        [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.replace("    ", "\t"), text.trim_end().to_owned()]
    {
        ensure!(output(&variant)? == clean, "this reads differently:\n{variant}");
    }
    ensure!(output(&text.replace("narrow_add", "größe"))?.0 == clean.0.replace("narrow_add", "größe"));
    Ok(())
}
