//! `COMMAND/NAME.pat` is given to `tinsel rules COMMAND`, with any options on a first line that starts `//!`.
//! `NAME.out` holds the output and the exit status. `BLESS=1` rewrites it.

use std::fs;
use std::path::Path;

use anyhow::Result;
use libtest_mimic::Trial;

use crate::{Needs, ROOT, same_text, tinsel, trial};

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (command, needs) in [("check", Needs::Nothing), ("table", Needs::Nothing), ("prove", Needs::Solver)] {
        for path in pat_files(&Path::new(ROOT).join("tests/rules").join(command)) {
            let file = format!("{command}/{}", path.file_name().unwrap().display());
            trials.push(trial(file.clone(), needs, move || check(command, &file)));
        }
    }
    trials
}

fn pat_files(folder: &Path) -> Vec<std::path::PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "pat"));
    assert!(!paths.is_empty(), "{} has no rules", folder.display());
    paths.sort();
    paths
}

fn check(command: &str, file: &str) -> Result<()> {
    let folder = Path::new(ROOT).join("tests/rules");
    let text = fs::read_to_string(folder.join(file))?;
    let options = text.lines().next().and_then(|line| line.strip_prefix("//!")).unwrap_or_default();
    let fresh = (command == "prove").then_some("--no-cache");
    let (output, status) =
        tinsel(&folder, ["rules", command, file].into_iter().chain(fresh).chain(options.split_whitespace()))?;
    let found = format!("{}exit status {status}\n", output.replace(&format!("{}/", folder.display()), ""));
    let expected = folder.join(file).with_extension("out");
    if std::env::var_os("BLESS").is_some_and(|value| !value.is_empty() && value != "0") {
        fs::write(&expected, &found)?;
    }
    same_text(&fs::read_to_string(expected)?, &found)
}
