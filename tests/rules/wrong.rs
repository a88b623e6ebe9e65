//! Rules and declarations that are wrong on purpose, from `tests/wrong_rules/`. The prover must refute each.
//!
//! A file holds one kind of mistake. Each paragraph that starts with `// Wrong:` is a case, and says why. It is compiled
//! with the file's other paragraphs but without the other cases, so cases cannot tie or clash.
//!
//! | Line | Where | Meaning |
//! |---|---|---|
//! | `//! on TRIPLE` | Outside the cases | They go on top of that target's rules |
//! | `//! says TEXT` | In a case | The prover's message has this text |
//! | `//! unknown` | In a case | The prover cannot tell, and must say so |

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use libtest_mimic::Trial;
use tinsel::RuleFiles;
use tinsel::dsl::prove::{Finding, Outcome, Prover};
use tinsel::dsl::{Compiled, Span};

use crate::{Needs, ROOT, trial};

pub fn trials() -> Vec<Trial> {
    let named = |case: Case| {
        let kind = case.path.file_stem().unwrap_or_default().display();
        trial(format!("wrong::{kind}::{}", case.line), Needs::Solver, move || case.is_refuted())
    };
    let searched = trial("wrong::the_search_refutes_most", Needs::Nothing, the_search_refutes_most);
    cases().into_iter().map(named).chain([searched]).collect()
}

/// The search that `--rules` runs has no solver, and which few cases it misses is a matter of chance.
fn the_search_refutes_most() -> Result<()> {
    let (cases, mut missed) = (cases(), Vec::new());
    for case in &cases {
        if case.files()?.searched_tables().is_ok() {
            missed.push(format!("{}:{}", case.path.display(), case.line));
        }
    }
    println!("the search refutes {} of {} cases", cases.len() - missed.len(), cases.len());
    ensure!(5 * missed.len() <= cases.len(), "it misses over a fifth:\n{}", missed.join("\n"));
    Ok(())
}

struct Case {
    path: PathBuf,
    line: usize,
    /// The file, with the other cases blanked out.
    text: String,
    /// Where in that the case is.
    place: std::ops::Range<usize>,
}

fn cases() -> Vec<Case> {
    let entries = Path::new(ROOT).join("tests/wrong_rules").read_dir().expect("the folder is there");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    let mut cases = Vec::new();
    for path in paths {
        let whole = fs::read_to_string(&path).expect("the file is text");
        let paragraphs: Vec<_> = whole.split_inclusive("\n\n").collect();
        let is_case = |paragraph: &str| paragraph.starts_with("// Wrong:");
        let count = paragraphs.iter().filter(|paragraph| is_case(paragraph)).count();
        assert_eq!(count, whole.matches("// Wrong:").count(), "a case in {} starts no paragraph", path.display());
        let shared = |paragraphs: &[&str]| -> String {
            paragraphs.iter().flat_map(|&each| each.chars().filter(move |&c| c == '\n' || !is_case(each))).collect()
        };
        for (index, own) in paragraphs.iter().enumerate().filter(|paragraph| is_case(paragraph.1)) {
            let before = shared(&paragraphs[..index]);
            let (line, place) = (1 + before.lines().count(), before.len()..before.len() + own.len());
            cases.push(Case {
                path: path.clone(),
                line,
                text: before + own + &shared(&paragraphs[index + 1..]),
                place,
            });
        }
    }
    cases
}

fn directive<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix("//! ")?.strip_prefix(word)).map(str::trim)
}

impl Case {
    fn files(&self) -> Result<RuleFiles> {
        let base = directive(&self.text, "on").map(|triple| RuleFiles::built_in(Some(triple))).transpose()?;
        Ok(base.unwrap_or_default().text(&self.path, &self.text))
    }

    fn holds(&self, compiled: &Compiled, span: Span) -> bool {
        Path::new(&compiled.sources.file(span).name.to_string()) == self.path && self.place.contains(&span.start)
    }

    fn is_refuted(&self) -> Result<()> {
        let (compiled, own) =
            (self.files()?.compile().map_err(|error| anyhow!("{error}"))?, &self.text[self.place.clone()]);
        let is_own = |_: &str, span| self.holds(compiled, span);
        let mut findings = Prover::default().prove(compiled, is_own, |_, _| ())?.findings;
        // A case may need a declaration that is right, or lead to shipped rules that are.
        let is_incidental = |finding: &Finding| finding.declaration.is_some() || !self.holds(compiled, finding.span);
        findings.retain(|finding| finding.diagnostic().is_some() || !is_incidental(finding));
        ensure!(!findings.is_empty(), "nothing fails in\n{own}");
        for finding in &findings {
            let said = finding.diagnostic().map(|diagnostic| diagnostic.render(&compiled.sources));
            let said = said.ok_or_else(|| anyhow!("`{}` passes in\n{own}", finding.name))?;
            let is_expected = match directive(own, "unknown") {
                Some(_) => matches!(finding.outcome, Outcome::Unknown(_)),
                None => matches!(finding.outcome, Outcome::Refuted(_)),
            };
            ensure!(is_expected && directive(own, "says").is_none_or(|text| said.contains(text)), "{own}gives\n{said}");
        }
        Ok(())
    }
}
