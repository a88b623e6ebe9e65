//! The two back ends that are compared.

use crate::{Command, Tool};
use std::fmt;
use std::path::{Path, PathBuf};

/// An optimisation level, of clang's IR and of the back end alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum Level {
    O0,
    O2,
    Os,
    Oz,
    /// `-O2`, on clang's IR before LLVM has optimised it.
    O2raw,
}

impl Level {
    /// The option, as clang, GCC and Tinsel spell it.
    pub fn flag(self) -> String {
        format!("-{}", if self == Level::O2raw { Level::O2 } else { self })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, out)
    }
}

/// llc making an object of `ir`. It still needs its output named.
pub fn llc(ir: &Path, level: Level) -> Command {
    // llc has no -Os or -Oz: it goes by the `optsize` attributes in the IR.
    let level = if matches!(level, Level::Os | Level::Oz) { Level::O2 } else { level };
    Tool::LLC.command().arg(level.flag()).arg("-filetype=obj").input(ir)
}

/// LLVM's middle end making bitcode of `ir`. It still needs its output named.
pub fn opt(ir: &Path) -> Command {
    Tool::OPT.command().arg(Level::O2.flag()).input(ir)
}

/// The `tinsel` command under test.
#[derive(Clone, Debug)]
pub struct Tinsel(PathBuf);

impl Tinsel {
    pub fn at(program: impl Into<PathBuf>) -> Self {
        Self(program.into())
    }

    /// The command that `TINSEL` names, if it is set.
    pub fn from_environment() -> Option<Self> {
        std::env::var_os("TINSEL").filter(|program| !program.is_empty()).map(Self::at)
    }

    /// The command with no arguments.
    pub fn command(&self) -> Command {
        Command::new(&self.0)
    }

    /// Tinsel compiling `ir`. It still needs its output named, whose ending chooses assembly or an object.
    pub fn compile(&self, ir: &Path, level: Level) -> Command {
        self.command().arg("compile").input(ir).arg(level.flag())
    }
}
