//! One step that clang's driver would take.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::Path;
use std::process::Command;

use super::words::quoted;

/// A program and its arguments.
#[derive(Clone)]
pub struct Job(Vec<OsString>);

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    /// From source to an object.
    Object,
    /// From source to assembly.
    Assembly,
    /// From assembly to an object.
    Assemble,
    /// It makes no machine code with LLVM.
    Other,
}

const OBJECT: &str = "-emit-obj";
const ASSEMBLY: &str = "-S";
const IR: &str = "-emit-llvm";

impl Job {
    pub fn new(words: Vec<OsString>) -> Job {
        Job(words)
    }

    fn mode(&self) -> Option<&str> {
        self.0.get(1)?.to_str()
    }

    pub fn is_clang(&self) -> bool {
        matches!(self.mode(), Some("-cc1" | "-cc1as"))
    }

    pub fn work(&self) -> Work {
        match self.mode() {
            Some("-cc1as") => Work::Assemble,
            Some("-cc1") if self.has(OBJECT) => Work::Object,
            Some("-cc1") if self.has(ASSEMBLY) && !self.has(IR) => Work::Assembly,
            _ => Work::Other,
        }
    }

    pub fn flags(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|word| word.to_str())
    }

    pub fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|word| word == flag)
    }

    /// The word after each use of an option.
    pub fn values(&self, option: &'static str) -> impl DoubleEndedIterator<Item = &OsStr> {
        self.0.windows(2).filter(move |pair| pair[0] == option).map(|pair| &*pair[1])
    }

    pub fn text(&self, option: &'static str) -> Option<&str> {
        self.values(option).next_back()?.to_str()
    }

    pub fn input(&self) -> &Path {
        // An outside assembler is told of debug information after its file.
        let is_for_debuggers = |word: &OsString| word.as_encoded_bytes().starts_with(b"-g");
        self.0.iter().rfind(|word| !is_for_debuggers(word)).map_or(Path::new(""), Path::new)
    }

    pub fn output(&self) -> Option<&Path> {
        self.values("-o").next_back().map(Path::new)
    }

    /// The same step, but that it prints IR. `extra` goes before the input.
    pub fn printing_ir(&self, extra: &[&str]) -> Job {
        let mut words = self.0.clone();
        words
            .iter_mut()
            .find(|word| *word == OBJECT || *word == ASSEMBLY)
            .into_iter()
            .for_each(|action| *action = IR.into());
        if let Some(output) = words.iter().rposition(|word| word == "-o").and_then(|at| words.get_mut(at + 1)) {
            *output = "-".into();
        }
        let input = words.len() - 1;
        words.splice(input..input, extra.iter().map(OsString::from));
        Job(words)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]);
        command
    }
}

impl fmt::Display for Job {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|word| write!(out, " {}", String::from_utf8_lossy(&quoted(word))))
    }
}
