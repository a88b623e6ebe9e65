//! Writes results, whole or not at all.

use std::fmt::Display;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Failure;

/// Writes to standard output.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    reported(out.write_all(bytes.as_ref()).and_then(|()| out.flush()), "to standard output")
}

/// Writes to a file, or with `-` or no path to standard output.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<(), Failure> {
    let Some(path) = path.filter(|&path| path != Path::new("-")) else { return print(bytes) };
    reported(replace(path, bytes), format_args!("`{}`", path.display()))
}

/// A reader that has had enough is no failure.
fn reported(outcome: io::Result<()>, place: impl Display) -> Result<(), Failure> {
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Input(format!("error: cannot write {place}: {error}")))
        }
        _ => Ok(()),
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A device or a pipe has no contents to keep, and must not be renamed over.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let (draft, mut file) = create_beside(&path)?;
    let written =
        file.write_all(bytes).and_then(|()| old.map_or(Ok(()), |old| file.set_permissions(old.permissions())));
    drop(file);
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// A new file under a name that no other run will choose.
fn create_beside(path: &Path) -> io::Result<(PathBuf, fs::File)> {
    let draft = path.with_file_name(format!(".tinsel{:016x}", RandomState::new().hash_one(path)));
    fs::File::create_new(&draft).map(|file| (draft, file))
}
