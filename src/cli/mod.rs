//! The command line.

mod cc;
mod compile;
mod contents;
mod coverage;
mod debug_lines;
mod html;
mod input;
#[cfg(target_os = "linux")]
mod native;
mod output;
mod rules;
mod run;
mod select;
mod stack_usage;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Table-driven instruction selection
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compile a file to assembly or an object
    Compile(compile::Arguments),
    /// Compile and link C as clang does, with Tinsel as the back end
    Cc(cc::Arguments),
    /// Print the selected machine IR, each line with its rule
    Select(select::Arguments),
    /// Compile a file and run it, on the built-in simulator or on this machine
    Run(run::Arguments),
    /// Work with rules
    #[command(subcommand)]
    Rules(rules::Command),
}

/// Why a command failed, as the text to show.
enum Failure {
    /// Something is wrong with a file: exit status 1.
    Input(String),
    /// Likewise, and the output has said what.
    Reported,
    /// The command was called wrongly: exit status 2.
    Usage(String),
}

impl Failure {
    fn usage(error: impl std::fmt::Display) -> Failure {
        Failure::Usage(format!("error: {error}"))
    }
}

pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Cc(arguments) => cc::run(&arguments),
        Command::Select(arguments) => select::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Rules(command) => rules::run(&command),
    };
    let (text, status) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Reported) => return ExitCode::FAILURE,
        Err(Failure::Input(text)) => (text, 1),
        Err(Failure::Usage(text)) => (text, 2),
    };
    // With standard error closed, the status is all that can be said.
    let _ = writeln!(std::io::stderr(), "{text}");
    ExitCode::from(status)
}
