//! Response files, and the quoting that they share with the commands that clang prints.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use super::{Failure, error};

/// The most response files that one command may read, which also stops one that names itself.
const MAX_FILES: usize = 2000;
/// A longer command line goes into a response file, as some systems take no more.
const MAX_LINE_BYTES: usize = 30_000;

#[cfg(unix)]
fn word_of(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

#[cfg(not(unix))]
fn word_of(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// Takes the words of one line off a text. As for GCC, quotes hold spaces, and a backslash escapes anything anywhere.
pub fn take_line(text: &mut &[u8]) -> Vec<OsString> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    while let Some(&byte) = text.split_off_first() {
        match (byte, quote) {
            (b'\\', _) => word.get_or_insert_default().extend(text.split_off_first()),
            (b'\n', None) => break,
            (b' ' | b'\t' | b'\r', None) => words.extend(word.take().map(word_of)),
            (b'"' | b'\'', None) => (quote, _) = (Some(byte), word.get_or_insert_default()),
            _ if quote == Some(byte) => quote = None,
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.extend(word.map(word_of));
    words
}

/// A word as [`take_line`] reads it.
pub fn quoted(word: &OsStr) -> Vec<u8> {
    let escaped = |&byte: &u8| matches!(byte, b'"' | b'\\').then_some(b'\\').into_iter().chain([byte]);
    [b'"'].into_iter().chain(word.as_encoded_bytes().iter().flat_map(escaped)).chain([b'"']).collect()
}

/// The words with the contents of each `@FILE` in its place.
pub fn expanded(words: &[OsString]) -> Result<Vec<OsString>, Failure> {
    let (mut out, mut pending, mut files) = (Vec::new(), Vec::from_iter(words.iter().rev().cloned()), 0..MAX_FILES);
    while let Some(word) = pending.pop() {
        let path = word.as_encoded_bytes().strip_prefix(b"@").map(|path| word_of(path.to_vec()));
        let Some(path) = path.filter(|path| Path::new(path).is_file()) else {
            out.push(word);
            continue;
        };
        let fault = |cause: &dyn std::fmt::Display| error(format_args!("cannot read `{}`: {cause}", path.display()));
        files
            .next()
            .ok_or_else(|| fault(&format_args!("there are over {MAX_FILES} response files, or one names itself")))?;
        let text = std::fs::read(&path).map_err(|cause| fault(&cause))?;
        if text.contains(&0) {
            return Err(fault(&"it holds a zero byte, so save it as UTF-8"));
        }
        let (mut rest, mut own) = (text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text), Vec::new());
        while !rest.is_empty() {
            own.extend(take_line(&mut rest));
        }
        pending.extend(own.into_iter().rev());
    }
    Ok(out)
}

/// A call of a compiler's driver. A response file goes into `folder`.
pub fn command(program: impl AsRef<OsStr>, words: &[OsString], folder: &Path) -> Result<Command, Failure> {
    let mut command = Command::new(program);
    if words.iter().map(|word| word.len() + 1).sum::<usize>() <= MAX_LINE_BYTES {
        command.args(words);
        return Ok(command);
    }
    let (file, lines) = (folder.join("arguments"), Vec::from_iter(words.iter().map(|word| quoted(word))));
    std::fs::write(&file, lines.join(&b'\n'))
        .map_err(|cause| error(format_args!("cannot write `{}`: {cause}", file.display())))?;
    command.arg(OsString::from_iter(["@".as_ref(), file.as_os_str()]));
    Ok(command)
}
