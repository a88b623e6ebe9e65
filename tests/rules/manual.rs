//! Runs the examples of the manual's pages on rules.
//!
//! A block marked `LANGUAGE NAME` is written to that file, or with `+NAME` added to it. One marked `console` holds
//! commands after `$ `, each with its output, where a line of `...` stands for any lines. One marked `LANGUAGE from PATH`
//! must be part of that file of the repository.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use libtest_mimic::Trial;

use crate::{Needs, ROOT, tinsel, trial};

pub fn trials() -> Vec<Trial> {
    let pages = [
        ("pat", Needs::Solver),
        ("first-rule", Needs::Solver),
        ("proofs", Needs::Solver),
        ("new-target", Needs::Nothing),
        ("platform", Needs::Nothing),
    ];
    pages.map(|(page, needs)| trial(format!("manual::{page}"), needs, move || run(page))).into()
}

fn run(page: &str) -> Result<()> {
    let (text, folder) = (fs::read_to_string(format!("{ROOT}/docs/{page}.md"))?, tempfile::tempdir()?);
    for block in text.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap_or_default();
        match heading.split_whitespace().collect::<Vec<_>>()[..] {
            ["console"] => body.split("$ tinsel ").skip(1).try_for_each(|session| command(folder.path(), session))?,
            [_, "from", path] => {
                let trimmed = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
                ensure!(
                    trimmed(&fs::read_to_string(Path::new(ROOT).join(path))?).contains(&trimmed(body)),
                    "{path} lacks:\n{body}"
                );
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
