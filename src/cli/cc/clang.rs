//! Finds clang, and asks its driver what it would do.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::job::Job;
use super::{Failure, error, words};

/// The version that Tinsel is tested with, the first with opaque pointers, and the last that is looked for.
const TESTED: u32 = 22;
const OLDEST: u32 = 15;
const NEWEST: u32 = 30;
/// Set for clang, so that a link from its name to `tinsel-cc` is noticed.
pub const IS_CALLED: &str = "TINSEL_CC_CALLED_CLANG";

/// The first folder of `PATH` that has one decides. There a version is preferred to plain `clang`, which may be too old.
pub fn find() -> Result<PathBuf, Failure> {
    if env::var_os(IS_CALLED).is_some() {
        return Err(error("what `tinsel cc` took for clang is `tinsel cc` again: set TINSEL_CLANG to the real one"));
    } else if let Some(named) = env::var_os("TINSEL_CLANG").filter(|named| !named.is_empty()) {
        return Ok(named.into());
    }
    let versions = (OLDEST..=TESTED).rev().chain(TESTED + 1..=NEWEST).map(|version| format!("clang-{version}"));
    let names: Vec<_> = versions.chain(["clang".to_owned()]).map(|name| name + env::consts::EXE_SUFFIX).collect();
    let in_folder = |folder: PathBuf| names.iter().map(|name| folder.join(name)).find(|file| file.is_file());
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).find_map(in_folder).ok_or_else(|| {
        error(format_args!(
            "`tinsel cc` needs clang to read C, and there is none in PATH\n  = note: install it, as with `apt-get install \
             clang-{TESTED}`, or set TINSEL_CLANG to its path"
        ))
    })
}

/// What the driver would run, and what it has to say of the command line.
pub struct Plan {
    pub jobs: Vec<Job>,
    pub messages: Vec<String>,
}

/// Files between the steps get names in `folder`. A command line that clang refuses has no jobs.
pub fn plan(driver: Command, folder: &Path, is_verbose: bool) -> Result<Plan, Failure> {
    let mut asking = Command::new(driver.get_program());
    asking.arg("-###").args(driver.get_args()).stdin(Stdio::null()).env(IS_CALLED, "1");
    let answer = asking.envs(["TMPDIR", "TMP"].map(|name| (name, folder))).output();
    let answer =
        answer.map_err(|cause| error(format_args!("cannot run `{}`: {cause}", driver.get_program().display())))?;
    let (mut plan, mut rest) = (Plan { jobs: Vec::new(), messages: Vec::new() }, &answer.stderr[..]);
    while !rest.is_empty() {
        if rest.starts_with(b" \"") {
            plan.jobs.push(Job::new(words::take_line(&mut rest)));
            continue;
        }
        let line;
        (line, rest) = rest.split_at(memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1));
        let line = String::from_utf8_lossy(line.trim_ascii_end());
        if is_verbose || ["error: ", "warning: ", "note: "].iter().any(|word| line.contains(word)) {
            plan.messages.push(line.into_owned());
        }
    }
    // Some versions say that a command line is wrong, and still succeed.
    if !answer.status.success() || plan.messages.iter().any(|message| message.contains("error: ")) {
        plan.messages.iter().for_each(super::say);
        return Err(if plan.messages.is_empty() {
            error(format_args!("clang failed ({})", answer.status))
        } else {
            Failure::Reported
        });
    }
    Ok(plan)
}
