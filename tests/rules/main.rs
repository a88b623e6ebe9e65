//! The `tinsel rules` commands, and the pages that teach them.

mod goldens;
mod layers;
mod malformed;
mod manual;
mod mutants;
mod proofs;

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use libtest_mimic::{Arguments, Completion, Trial};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn main() -> std::process::ExitCode {
    let trials = [
        goldens::trials(),
        layers::trials(),
        malformed::trials(),
        manual::trials(),
        mutants::trials(),
        proofs::trials(),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit_code()
}

#[derive(Clone, Copy, PartialEq)]
enum Needs {
    Nothing,
    Solver,
}

/// A test that is ignored where what it needs is absent, unless `CI` is `true`.
fn trial(name: impl Into<String>, needs: Needs, body: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::ignorable_test(name, move || {
        let is_required = std::env::var("CI").is_ok_and(|value| value == "true");
        if needs == Needs::Solver && !is_required && Command::new("z3").arg("--version").output().is_err() {
            return Ok(Completion::ignored_with("needs z3"));
        }
        body().map(|()| Completion::Completed).map_err(|error| format!("{error:#}").into())
    })
}

/// What the command prints to both streams, and its exit status.
fn tinsel<'a>(folder: &Path, arguments: impl IntoIterator<Item = &'a str>) -> Result<(String, i32)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tinsel"));
    let output =
        command.current_dir(folder).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).args(arguments).output()?;
    Ok((String::from_utf8([output.stderr, output.stdout].concat())?, output.status.code().unwrap_or(-1)))
}

fn same_text(expected: &str, found: &str) -> Result<()> {
    anyhow::ensure!(expected == found, "{}", similar::TextDiff::from_lines(expected, found).unified_diff());
    Ok(())
}
