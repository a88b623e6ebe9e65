//! `tinsel rules coverage`.

use std::path::PathBuf;

use tinsel::Coverage;
use tinsel::codegen::emit::Output;
use tinsel::selector::Tracing;

use super::input::{self, Input};
use super::{Failure, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The inputs to compile, and any .pat files to add and to report on [default: the built-in rules]
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    options: input::Options,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let is_rules = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "pat");
    let (rule_files, inputs): (Vec<_>, Vec<_>) = arguments.files.iter().cloned().partition(is_rules);
    let inputs = inputs.iter().map(|path| Input::read(path)).collect::<Result<Vec<_>, _>>()?;
    let first = inputs.first().ok_or_else(|| Failure::usage("name at least one file to compile"))?;
    let mut options = arguments.options.clone();
    options.rules.extend(rule_files.iter().cloned());
    let compiler = options.compiler(first)?.tracing(Tracing::Rules);
    let is_reported = |file: &str| rule_files.is_empty() || rule_files.iter().any(|path| path.ends_with(file));
    let mut coverage = Coverage::new(first.program(&compiler)?.rules(), is_reported);
    for input in &inputs {
        let program = input.program(&compiler)?;
        for outcome in program.outcomes(Output::Assembly).map_err(|error| input.failure(&error))? {
            coverage.record_all(program.rules(), &outcome.compiled.report);
        }
    }
    output::print(coverage.to_string())
}
