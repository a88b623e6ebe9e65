//! Hands linking to a compiler's driver, with objects in place of the sources.

use std::ffi::OsString;
use std::path::Path;

use super::job::Job;
use super::{Failure, run_program, words};

pub enum Driver {
    Clang(OsString),
    /// GCC's, or one like it.
    Other(OsString),
}

/// Whether it is an option that only GCC's driver takes: one that names a file of specs, or one that picolibc's defines.
pub fn is_for_gcc(word: &OsString) -> bool {
    ["--specs=", "-specs=", "--oslib=", "--crt0="]
        .iter()
        .any(|start| word.as_encoded_bytes().starts_with(start.as_bytes()))
}

fn target_of(words: &[OsString]) -> Option<&str> {
    (0..words.len()).rev().find_map(|at| match words[at].to_str()? {
        "-target" => words.get(at + 1)?.to_str(),
        word => word.strip_prefix("--target="),
    })
}

impl Driver {
    pub fn choose(clang: &Path, words: &[OsString]) -> Driver {
        let named = std::env::var_os("TINSEL_LINK_DRIVER").filter(|name| !name.is_empty());
        let gcc =
            || target_of(words).filter(|_| words.iter().any(is_for_gcc)).map(|target| format!("{target}-gcc").into());
        named.or_else(gcc).map_or_else(|| Driver::Clang(clang.into()), Driver::Other)
    }

    pub fn is_clang(&self) -> bool {
        matches!(self, Driver::Clang(_))
    }

    /// `jobs` have made objects of the sources among `words`.
    pub fn link(&self, words: &[OsString], jobs: &[Job], folder: &Path) -> Result<(), Failure> {
        let mut objects: Vec<(&Path, &Path)> = Vec::new();
        for (input, output) in jobs.iter().filter_map(|job| Some((job.input(), job.output()?))) {
            match objects.last_mut().filter(|last| last.1 == input) {
                Some(last) => last.1 = output,
                None => objects.push((input, output)),
            }
        }
        let (mut kept, mut rest, mut objects) = (Vec::new(), words.iter(), objects.into_iter().peekable());
        while let Some(word) = rest.next() {
            match word.to_str().unwrap_or_default() {
                "-x" => _ = rest.next(),
                "-target" if !self.is_clang() => _ = rest.next(),
                "-o" | "-MT" | "-MQ" | "-MF" | "-include" => {
                    kept.extend([word].into_iter().chain(rest.next()).cloned())
                }
                flag if flag.starts_with("-x") || flag.starts_with("--target=") && !self.is_clang() => {}
                _ => {
                    kept.push(objects.next_if(|next| next.0 == word).map_or_else(|| word.clone(), |next| next.1.into()))
                }
            }
        }
        // The driver would compile a source that is left with its own back end.
        if let Some((source, _)) = objects.next() {
            return Err(super::error(format_args!("compile `{}` with `-c` first, and then link", source.display())));
        }
        let (Driver::Clang(program) | Driver::Other(program)) = self;
        kept.splice(..0, self.is_clang().then(|| "-Qunused-arguments".into()));
        run_program(&mut words::command(program, &kept, folder)?)
    }
}
