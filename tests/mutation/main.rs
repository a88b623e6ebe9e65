//! A seeded fuzzer: damaged input gives an error or code, and never a panic, a hang or a stack overflow.
//!
//! `docs/testing.md` says how to run it for longer.

mod attempt;
mod corpus;
mod mutator;
mod reader;
mod reduce;
mod supervisor;
mod tokens;
mod worker;

use std::process::ExitCode;

use anyhow::Result;
use libtest_mimic::{Arguments, Trial};

use reader::Reader;

fn main() -> Result<ExitCode> {
    if let Some(job) = worker::Job::from_environment()? {
        return worker::run(job).map(|()| ExitCode::SUCCESS);
    }
    let trial = |name: String, body: fn(Reader) -> Result<()>, reader| {
        Trial::test(name, move || body(reader).map_err(|error| format!("{error:#}").into()))
    };
    let mut trials = Vec::new();
    for reader in Reader::ALL {
        let ending = reader.ending();
        if !corpus::files(worker::KEPT.as_ref(), ending)?.is_empty() {
            trials.push(trial(format!("kept::{ending}"), supervisor::replay, reader));
        }
        trials.push(trial(format!("fuzz::{ending}"), supervisor::fuzz, reader));
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
