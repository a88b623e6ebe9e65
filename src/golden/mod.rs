//! Golden tests: one file holds an input, what it must compile to, and what it must do when run.
//!
//! `docs/testing.md` describes the files. Give the test target `harness = false`, and then:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     tinsel::golden::Goldens::new("tests/golden").run()
//! }
//! ```

mod calls;
mod case;
mod directives;
mod expected;
mod stages;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use libtest_mimic::{Arguments, Trial};
use tinsel_ir::tables::RuleSet;

use self::case::{Case, Fired, Verdict};
use crate::{Compiler, Coverage, Language};

/// A folder of golden files, each of which is one test. With `BLESS=1` set, what they expect is rewritten.
#[must_use]
pub struct Goldens {
    folder: PathBuf,
    compiler: Compiler,
    coverage: Option<Coverage>,
}

/// A file, which is checked once however many tests ask.
struct File {
    path: PathBuf,
    compiler: Compiler,
    verdict: OnceLock<Verdict>,
}

impl Goldens {
    /// The files in a folder and those below it.
    pub fn new(folder: impl Into<PathBuf>) -> Goldens {
        Goldens { folder: folder.into(), compiler: Compiler::new(), coverage: None }
    }

    /// Compiles with this, such as one that has your rules or back end. A file's options apply on top.
    pub fn compiler(self, compiler: Compiler) -> Goldens {
        Goldens { compiler, ..self }
    }

    /// Adds the test `coverage`, which fails if a rule fires in no file. Only the `.pat` files whose paths contain
    /// `within` count.
    pub fn covering(mut self, rules: &RuleSet, within: &str) -> Goldens {
        let counts = |file: &str| file.contains(within);
        self.coverage = Some(self.coverage.map_or_else(|| Coverage::new(rules, counts), |own| own.with(rules, counts)));
        self
    }

    /// Runs the tests that the command line selects, as `cargo test` expects.
    pub fn run(self) -> ExitCode {
        let mut paths = BTreeMap::new();
        let listed = find_files(&self.folder, "", &mut paths).map_err(|error| error.to_string());
        if let Err(error) = listed.and_then(|()| if paths.is_empty() { Err("there are none".into()) } else { Ok(()) }) {
            eprintln!("error: cannot list the goldens in `{}`: {error}", self.folder.display());
            return ExitCode::FAILURE;
        }
        let (mut trials, mut files) = (Vec::new(), Vec::new());
        for (name, path) in paths {
            let file = Arc::new(File { path, compiler: self.compiler.clone(), verdict: OnceLock::new() });
            files.push(file.clone());
            trials.push(Trial::test(name, move || Ok(file.verdict().outcome.clone()?)));
        }
        trials.extend(self.coverage.map(|mut coverage| {
            Trial::test("coverage", move || {
                if coverage.unfired().next().is_none() {
                    return Err("there is no rule in the files that `covering` names".into());
                }
                files.iter().flat_map(|file| &file.verdict().fired).for_each(|&place| coverage.mark(place));
                if coverage.unfired().next().is_none() { Ok(()) } else { Err(coverage.to_string().into()) }
            })
        }));
        libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
    }
}

/// Checks a text as a golden file that expects nothing in particular: it must compile with each of its options, and
/// every pass must keep what it does. This is for tests that generate their inputs.
///
/// # Errors
/// What went wrong, as text to show.
pub fn check_behaviour(compiler: &Compiler, language: Language, text: &str) -> Result<(), String> {
    checked_changes(compiler, language, text).map(drop)
}

/// A function as a pass has changed it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The pass.
    pub pass: &'static str,
    /// The function afterwards, as MIR text.
    pub text: String,
}

/// Like [`check_behaviour`], and says what the passes did, so that a generator can show that it sets them to work.
///
/// # Errors
/// What went wrong, as text to show.
pub fn checked_changes(compiler: &Compiler, language: Language, text: &str) -> Result<Vec<Change>, String> {
    let mut fired = Fired::default();
    Case::new(Path::new("generated"), language, text)?.compile_all(compiler, &mut fired)?;
    Ok(fired.changes)
}

impl File {
    fn verdict(&self) -> &Verdict {
        let blesses = std::env::var_os("BLESS").is_some_and(|value| !value.is_empty() && value != "0");
        self.verdict.get_or_init(|| case::check_file(&self.path, &self.compiler, blesses))
    }
}

fn find_files(folder: &Path, prefix: &str, found: &mut BTreeMap<String, PathBuf>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().to_string_lossy()));
        if entry.file_type()?.is_dir() {
            find_files(&path, &format!("{name}/"), found)?;
        } else if Language::of_path(&path).is_some() {
            found.insert(name, path);
        }
    }
    Ok(())
}
