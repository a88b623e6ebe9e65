//! Runs the examples of the manual's pages on rules.
//!
//! A block marked `LANGUAGE NAME` is written to that file, or with `+NAME` added to it. One marked `console` holds
//! commands after `$ `, each with its output, where a line of `...` stands for any lines. One marked `LANGUAGE from PATH`
//! must be part of that file of the repository.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::Trial;

use crate::{Needs, ROOT, tinsel, trial};

pub fn trials() -> Vec<Trial> {
    let pages = [
        ("pat", Needs::Solver),
        ("first-rule", Needs::Solver),
        ("proofs", Needs::Solver),
        ("new-target", Needs::Nothing),
        ("platform", Needs::Nothing),
        ("assembler", Needs::Nothing),
    ];
    let examples = pages.map(|(page, needs)| trial(format!("manual::{page}"), needs, move || run(page)));
    examples.into_iter().chain([trial("manual::links", Needs::Nothing, links)]).collect()
}

/// Each link within the repository leads to a file and a heading, and the index has every page.
fn links() -> Result<()> {
    let (root, index) = (Path::new(ROOT), fs::read_to_string(format!("{ROOT}/docs/README.md"))?);
    let mut pages = Vec::from(["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(|name| root.join(name)));
    pages.extend(tinsel_bench::files_in(&root.join("docs"), "md")?);
    let (link, mut faults) = (regex_lite::Regex::new(r"\]\(([\w./-]*\w/?)?(?:#([\w-]+))?\)")?, Vec::new());
    for page in &pages {
        let name = page.file_name().unwrap_or_default().to_string_lossy();
        if name != "README.md" && !index.contains(&format!("{name})")) {
            faults.push(format!("the index lacks {name}"));
        }
        for found in link.captures_iter(&prose(page)?) {
            let target = found.get(1).map_or_else(|| page.clone(), |path| page.with_file_name(path.as_str()));
            let has_heading = |wanted: &str| prose(&target).is_ok_and(|text| anchors(&text).any(|own| own == wanted));
            if !target.exists() || found.get(2).is_some_and(|wanted| !has_heading(wanted.as_str())) {
                faults.push(format!("{name}: {} leads nowhere", &found[0][1..]));
            }
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

/// A page without its blocks of code.
fn prose(page: &Path) -> Result<String> {
    Ok(fs::read_to_string(page)?.split("```").step_by(2).collect())
}

fn anchors(prose: &str) -> impl Iterator<Item = String> {
    let headings = prose.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_matches(['#', ' ']));
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !"-_".contains(letter);
    headings.map(move |heading| heading.to_lowercase().replace(' ', "-").replace(is_dropped, ""))
}

fn run(page: &str) -> Result<()> {
    let (text, folder) = (fs::read_to_string(format!("{ROOT}/docs/{page}.md"))?, tempfile::tempdir()?);
    let mut checked = 0;
    for block in text.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap_or_default();
        match heading.split_whitespace().collect::<Vec<_>>()[..] {
            ["console"] => {
                let sessions = body.strip_prefix("$ tinsel ").with_context(|| format!("no test runs:\n{body}"))?;
                sessions.split("$ tinsel ").try_for_each(|session| command(folder.path(), session))?;
                checked += 1;
            }
            [_, "from", path] => {
                let trimmed = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
                ensure!(
                    trimmed(&fs::read_to_string(Path::new(ROOT).join(path))?).contains(&trimmed(body)),
                    "{path} lacks:\n{body}"
                );
                checked += 1;
            }
            [_, name] => {
                let path = folder.path().join(name.trim_start_matches('+'));
                let before = if name.starts_with('+') { fs::read_to_string(&path)? } else { String::new() };
                fs::write(path, before + body)?;
            }
            ["pat"] => bail!("no test runs:\n{body}"),
            _ => {}
        }
    }
    ensure!(checked > 0, "the page has nothing to check");
    Ok(())
}

fn command(folder: &Path, session: &str) -> Result<()> {
    let (arguments, expected) = session.split_once('\n').unwrap_or_default();
    let (found, _) = tinsel(folder, arguments.split_whitespace())?;
    let normal = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (whole, pieces) = (normal(&found), expected.split("...\n").map(normal).collect::<Vec<_>>());
    let rest = pieces.iter().try_fold(&whole[..], |rest, piece| Some(rest.split_once(piece.as_str())?.1));
    let is_bounded = whole.starts_with(&pieces[0]) && whole.ends_with(&pieces[pieces.len() - 1]);
    ensure!(rest.is_some() && is_bounded, "`tinsel {arguments}` prints:\n{found}\nand the page says:\n{expected}");
    Ok(())
}
