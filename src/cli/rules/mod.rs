//! `tinsel rules`.

mod check;
mod progress;
mod prove;
mod table;

use std::path::PathBuf;

use tinsel::RuleFiles;
use tinsel::dsl::{Compiled, FileName};

use super::{Failure, coverage};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Report the mistakes in rules
    Check(Files),
    /// Print the match tables
    Table(table::Arguments),
    /// List the rules that some inputs never fire
    Coverage(coverage::Arguments),
    /// Prove rules with an SMT solver
    Prove(prove::Arguments),
}

pub fn run(command: &Command) -> Result<(), Failure> {
    match command {
        Command::Check(files) => check::run(files),
        Command::Table(arguments) => table::run(arguments),
        Command::Coverage(arguments) => coverage::run(arguments),
        Command::Prove(arguments) => prove::run(arguments),
    }
}

#[derive(clap::Args)]
pub struct Files {
    /// Rules on top of the built-in ones, or a whole target if they declare a bank [default: the built-in rules]
    #[arg(value_name = "FILE.pat")]
    files: Vec<PathBuf>,
    /// The target whose built-in rules are meant
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Read the built-in rules from a directory, such as `patterns` in a checkout
    #[arg(long, value_name = "DIR")]
    library: Option<PathBuf>,
}

/// A rule set, and which part of it the command is about.
struct Loaded {
    compiled: &'static Compiled,
    is_on_top: bool,
}

impl Loaded {
    fn is_meant(&self, file: &FileName) -> bool {
        !self.is_on_top || matches!(file, FileName::Path(_))
    }
}

impl Files {
    /// With no files and no target, the rules of every back end.
    fn load(&self) -> Result<Vec<Loaded>, Failure> {
        let add_files = |base: RuleFiles| {
            let base = self.library.iter().fold(base, RuleFiles::library);
            self.files.iter().fold(base, RuleFiles::file)
        };
        let stands_alone = !self.files.is_empty() && add_files(RuleFiles::default()).declares_machine();
        let bases = match self.target.as_deref() {
            _ if stands_alone => vec![RuleFiles::default()],
            None if self.files.is_empty() => RuleFiles::every_built_in(),
            target => vec![RuleFiles::built_in(target).map_err(Failure::usage)?],
        };
        let load = |base| {
            let compiled =
                add_files(base).compile().map_err(|mistakes| Failure::Input(check::summarised(&mistakes)))?;
            Ok(Loaded { compiled, is_on_top: !self.files.is_empty() && !stands_alone })
        };
        bases.into_iter().map(load).collect()
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
