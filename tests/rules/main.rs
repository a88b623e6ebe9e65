//! The `tinsel rules` commands, and the pages that teach them.

mod goldens;
mod layers;
mod malformed;
mod manual;
mod mutants;
mod proofs;
mod wrong;

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use libtest_mimic::{Arguments, Completion, Trial};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn main() -> std::process::ExitCode {
    let arguments = Arguments::from_args();
    let is_asked_for = is_ci() || arguments.filter.is_some() || arguments.include_ignored;
    let left_out = |trial: Trial| {
        Trial::ignorable_test(trial.name(), || Ok(Completion::ignored_with("a long suite: name it, or set CI=true")))
    };
    // `.ci/release` runs the mutants, which take minutes.
    let long = mutants::trials().into_iter().map(|trial| trial.with_ignored_flag(true)).chain(wrong::trials());
    let long = long.map(|trial| if is_asked_for { trial } else { left_out(trial) });
    let short = [goldens::trials(), layers::trials(), malformed::trials(), manual::trials(), proofs::trials()];
    libtest_mimic::run(&arguments, long.chain(short.into_iter().flatten()).collect()).exit_code()
}

fn is_ci() -> bool {
    std::env::var("CI").is_ok_and(|value| value == "true")
}

#[derive(Clone, Copy, PartialEq)]
enum Needs {
    Nothing,
    Solver,
}

/// A test that is ignored where what it needs is absent, unless `CI` is `true`.
fn trial(name: impl Into<String>, needs: Needs, body: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::ignorable_test(name, move || {
        if needs == Needs::Solver && !is_ci() && Command::new("z3").arg("--version").output().is_err() {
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
