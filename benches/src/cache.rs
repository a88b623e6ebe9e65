//! Keeps what the outside tools made, so that a second run costs only Tinsel's part.

use crate::Command;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

/// A folder of files, each beside a `.key` file with the fingerprint of the command that made it.
///
/// Threads and processes may share it. Tinsel's own output never goes here.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// The folder that `TINSEL_CACHE` names, or else `target/corpus`.
    pub fn open() -> Result<Self> {
        let chosen = std::env::var_os("TINSEL_CACHE").filter(|folder| !folder.is_empty());
        let folder = chosen.map_or_else(|| crate::repository().join("target/corpus"), PathBuf::from);
        Ok(Self { folder: std::path::absolute(folder)? })
    }

    /// A folder inside this one.
    pub fn within(&self, name: impl AsRef<Path>) -> Self {
        Self { folder: self.folder.join(name) }
    }

    /// The file `name`, as `command` writes it when given `-o`.
    pub fn build(&self, name: &str, command: Command) -> Result<PathBuf> {
        let key = command.fingerprint()?;
        command.clone().output(&self.folder.join(name)).record();
        self.entry(name, key, |file| command.output(file).in_folder(&self.folder).run().map(drop))
    }

    /// The one file that `command` downloads into the folder that is given as its last argument, kept as `name`.
    pub fn fetch(&self, name: &str, command: Command) -> Result<PathBuf> {
        self.entry(name, command.fingerprint()?, |file| {
            let folder = tempfile::tempdir_in(&self.folder)?;
            command.arg(folder.path()).run()?;
            let fetched = fs::read_dir(&folder)?.next().context("nothing was downloaded")??;
            Ok(fs::rename(fetched.path(), file)?)
        })
    }

    /// What `command` prints, kept as the file `name`.
    pub fn stdout(&self, name: &str, command: Command) -> Result<String> {
        self.text(name, &command, || Ok(command.run()?.stdout))
    }

    /// The text that `produce` gets out of `command`, kept as the file `name`.
    pub fn text(&self, name: &str, command: &Command, produce: impl FnOnce() -> Result<String>) -> Result<String> {
        command.record();
        let file = self.entry(name, command.fingerprint()?, |file| Ok(fs::write(file, produce()?)?))?;
        Ok(fs::read_to_string(file)?)
    }

    /// The folder `name`, with what `command` puts there when it runs in it.
    pub fn unpack(&self, name: &str, command: Command) -> Result<PathBuf> {
        self.entry(name, command.fingerprint()?, |folder| {
            fs::create_dir_all(folder)?;
            command.in_folder(folder).run().map(drop)
        })
    }

    /// The file `name`, holding `text`.
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        self.entry(name, xxhash_rust::xxh3::xxh3_128(text.as_bytes()), |file| Ok(fs::write(file, text)?))
    }

    fn entry(&self, name: &str, key: u128, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        fs::create_dir_all(&self.folder).with_context(|| format!("cannot create {}", self.folder.display()))?;
        let (file, key) = (self.folder.join(name), format!("{key:032x}\n"));
        let key_path = self.folder.join(format!("{name}.key"));
        let mut key_file = File::options().read(true).write(true).create(true).truncate(false).open(key_path)?;
        key_file.lock()?;
        let mut stored = String::new();
        key_file.read_to_string(&mut stored)?;
        if stored != key || !file.exists() {
            // The key goes first and comes back last, so an interrupted build is never trusted.
            key_file.set_len(0)?;
            make(&file)?;
            key_file.rewind()?;
            key_file.write_all(key.as_bytes())?;
        }
        Ok(file)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_remade_only_when_flags_or_contents_change() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let cache = Cache { folder: folder.path().to_owned() };
        let ask = |command: Command, fresh: &str| cache.text("answer", &command, || Ok(fresh.to_owned()));
        let cat = |file: PathBuf| Command::new("cat").input(&file);
        assert_eq!(ask(cat(cache.write("a.c", "one")?), "first")?, "first");
        assert_eq!(ask(cat(cache.write("moved.c", "one")?), "second")?, "first");
        assert_eq!(ask(cat(cache.write("a.c", "two")?), "third")?, "third");
        assert_eq!(ask(cat(cache.write("a.c", "two")?).arg("-n"), "fourth")?, "fourth");
        Ok(())
    }

    #[test]
    fn a_failed_build_is_not_kept() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let cache = Cache { folder: folder.path().to_owned() };
        cache.entry("file", 1, |file| Ok(fs::write(file, "whole")?))?;
        let broken = cache.entry("file", 2, |file| {
            fs::write(file, "half")?;
            anyhow::bail!("interrupted")
        });
        assert!(broken.is_err());
        let file = cache.entry("file", 1, |file| Ok(fs::write(file, "whole")?))?;
        assert_eq!(fs::read_to_string(file)?, "whole");
        Ok(())
    }
}
