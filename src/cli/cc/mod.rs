//! `tinsel cc`: clang's driver says what steps a command line stands for, and Tinsel takes those that make machine code.

mod clang;
mod generate;
mod job;
mod link;
mod words;

use std::ffi::OsString;
use std::io::Write;
use std::process::Command;

use self::job::{Job, Work};
use super::Failure;

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    /// Anything that clang takes
    #[arg(value_name = "ARGUMENT", trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

fn error(message: impl std::fmt::Display) -> Failure {
    Failure::Input(format!("error: {message}"))
}

fn say(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// Runs a program, which says itself what goes wrong.
fn run_program(command: &mut Command) -> Result<(), Failure> {
    let name = command.get_program().display().to_string();
    match command.status().map_err(|cause| error(format_args!("cannot run `{name}`: {cause}")))? {
        status if status.success() => Ok(()),
        status if status.code().is_some() => Err(Failure::Reported),
        status => Err(error(format_args!("`{name}` was stopped ({status})"))),
    }
}

fn has(words: &[OsString], is_it: impl Fn(&str) -> bool) -> bool {
    words.iter().filter_map(|word| word.to_str()).any(is_it)
}

/// A makefile for GCC names no target, as that is in the compiler's name.
fn implied_target(words: &[OsString]) -> Option<&'static str> {
    let is_named = has(words, |word| word.starts_with("--target=") || word == "-target");
    (!is_named && has(words, |word| word.starts_with("-mcpu=cortex-m"))).then_some("--target=arm-none-eabi")
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut words = words::expanded(&arguments.words)?;
    words.splice(..0, implied_target(&words).map(OsString::from));
    let is_lto = |word: &str| word == "-flto" || word.starts_with("-flto=") || word == "-ffat-lto-objects";
    if has(&words, is_lto) {
        say("warning: `-flto` is left out, as it would have LLVM make the code");
        words.retain(|word| !word.to_str().is_some_and(is_lto));
    }
    let folder = tempfile::Builder::new().prefix("tinsel-cc").tempdir();
    let folder = folder.map_err(|cause| error(format_args!("cannot make a temporary folder: {cause}")))?;
    let clang = clang::find()?;
    let for_clang = Vec::from_iter(words.iter().filter(|word| !link::is_for_gcc(word)).cloned());
    let driver = || words::command(&clang, &for_clang, folder.path());
    if has(&words, |word| word == "-###") {
        return run_program(driver()?.env(clang::IS_CALLED, "1"));
    }
    let is_verbose = has(&words, |word| word == "-v");
    let plan = clang::plan(driver()?, folder.path(), is_verbose)?;
    let is_compile_only = has(&words, |word| matches!(word, "-c" | "-S" | "--compile" | "--assemble"));
    let (jobs, linker) = match plan.jobs.split_last() {
        Some((last, before)) if !is_compile_only && !last.is_clang() => {
            (before, Some(link::Driver::choose(&clang, &words)))
        }
        _ => (&plan.jobs[..], None),
    };
    if jobs.iter().all(|job| job.work() == Work::Other) && linker.as_ref().is_none_or(link::Driver::is_clang) {
        return run_program(&mut driver()?);
    }
    plan.messages.iter().for_each(say);
    for job in jobs {
        if is_verbose {
            say(job);
        }
        run_job(job)?;
    }
    linker.map_or(Ok(()), |linker| linker.link(&words, jobs, folder.path()))
}

fn run_job(job: &Job) -> Result<(), Failure> {
    match job.work() {
        Work::Object | Work::Assembly => generate::compile(job),
        Work::Assemble => generate::assemble(job),
        Work::Other => run_program(&mut job.command()),
    }
}
