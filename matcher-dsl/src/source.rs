//! Finding and holding the text of `.pat` files.

use std::path::{Component, Path, PathBuf};

/// The generic opcodes, which come before every rule set.
pub(crate) const PRELUDE: [(&str, &str); 7] = [
    ("prelude/basics.pat", include_str!("prelude/basics.pat")),
    ("prelude/integer.pat", include_str!("prelude/integer.pat")),
    ("prelude/float.pat", include_str!("prelude/float.pat")),
    ("prelude/memory.pat", include_str!("prelude/memory.pat")),
    ("prelude/vector.pat", include_str!("prelude/vector.pat")),
    ("prelude/control.pat", include_str!("prelude/control.pat")),
    ("prelude/routines.pat", include_str!("prelude/routines.pat")),
];

/// A stretch of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Span {
    /// An index into [`Sources::files`].
    pub file: u16,
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    pub(crate) fn to(self, last: Span) -> Span {
        // A family's entry may come from anywhere.
        if last.file == self.file && last.end >= self.start { Span { end: last.end, ..self } } else { self }
    }
}

/// Where a file comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileName {
    /// A path, relative to the loader's directory.
    Path(PathBuf),
    /// A file of the rules that Tinsel ships, as in `include <generic/legalize.pat>`.
    Library(PathBuf),
    /// A part of the prelude.
    Prelude(&'static str),
}

impl FileName {
    /// The file that `path` names when this one includes it.
    pub(crate) fn sibling(&self, path: &str) -> FileName {
        let beside = |own: &Path| {
            let mut joined = PathBuf::new();
            for part in own.parent().unwrap_or(own).join(path).components() {
                match part {
                    Component::CurDir => {}
                    Component::ParentDir if joined.file_name().is_some() => drop(joined.pop()),
                    _ => joined.push(part),
                }
            }
            joined
        };
        match self {
            FileName::Path(own) => FileName::Path(beside(own)),
            FileName::Library(own) => FileName::Library(beside(own)),
            FileName::Prelude(_) => self.clone(),
        }
    }
}

impl std::fmt::Display for FileName {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            FileName::Path(path) => path.display().fmt(out),
            FileName::Library(path) => write!(out, "patterns/{}", path.display().to_string().replace('\\', "/")),
            FileName::Prelude(name) => name.fmt(out),
        }
    }
}

/// Where the rules that Tinsel ships are found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Library {
    /// In a directory.
    Directory(PathBuf),
    /// In memory, as paths with their text.
    Embedded(Vec<(&'static str, &'static str)>),
}

/// Reads files.
#[derive(Clone, Debug)]
pub struct Loader {
    directory: PathBuf,
    library: Library,
    overrides: Vec<(FileName, String)>,
    /// What to read in place of shipped files, by the names that they are shown with.
    outlines: Vec<(&'static str, &'static str)>,
}

impl Loader {
    /// A loader whose paths are relative to `directory`.
    pub fn new(directory: impl Into<PathBuf>, library: Library) -> Loader {
        Loader { directory: directory.into(), library, overrides: Vec::new(), outlines: Vec::new() }
    }

    /// Makes a file read as `text`, whatever is on disk.
    #[must_use]
    pub fn with_file(mut self, name: FileName, text: impl Into<String>) -> Loader {
        self.overrides.push((name, text.into()));
        self
    }

    pub(crate) fn with_outlines(self, outlines: Vec<(&'static str, &'static str)>) -> Loader {
        Loader { outlines, ..self }
    }

    /// Where a file is on disk, if it is read from there.
    pub fn disk_path(&self, name: &FileName) -> Option<PathBuf> {
        match (name, &self.library) {
            (FileName::Path(path), _) => Some(self.directory.join(path)),
            (FileName::Library(path), Library::Directory(directory)) => Some(directory.join(path)),
            _ => None,
        }
    }

    pub(crate) fn read(&self, name: &FileName) -> Result<String, String> {
        let find = |files: &[(&str, &str)], path: &Path| {
            let file = files.iter().find(|file| Path::new(file.0) == path);
            file.map(|file| file.1.to_owned()).ok_or_else(|| "the library has no such file".to_owned())
        };
        if let Some((_, text)) = self.overrides.iter().find(|file| file.0 == *name) {
            return Ok(text.clone());
        }
        let shown = name.to_string();
        match (name, &self.library) {
            (FileName::Prelude(_) | FileName::Library(_), _)
                if let Some((_, outline)) = self.outlines.iter().find(|file| file.0 == shown) =>
            {
                Ok((*outline).to_owned())
            }
            (FileName::Prelude(name), _) => find(&PRELUDE, Path::new(name)),
            (FileName::Library(path), Library::Embedded(files)) => find(files, path),
            _ => std::fs::read_to_string(self.disk_path(name).unwrap_or_default()).map_err(|error| error.to_string()),
        }
    }
}

/// A file that was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// Where it came from.
    pub name: FileName,
    /// Its text, without a byte-order mark, and with every line ending in a line feed.
    pub text: String,
    line_starts: Vec<usize>,
    pub(crate) outline: String,
}

/// The files of one compilation.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<File>,
}

impl Sources {
    pub(crate) fn add(&mut self, name: FileName, text: &str) -> u16 {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        self.files.push(File { name, text, line_starts, outline: String::new() });
        (self.files.len() - 1) as u16
    }

    pub(crate) fn set_outline(&mut self, file: u16, outline: String) {
        self.files[usize::from(file)].outline = outline;
    }

    /// The files, in the order in which they were read.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// The file that a span is in.
    pub fn file(&self, span: Span) -> &File {
        &self.files[usize::from(span.file)]
    }

    /// What a span covers.
    pub fn text(&self, span: Span) -> &str {
        &self.file(span).text[span.start..span.end]
    }

    /// The text of a line, counted from 1, without the space around it.
    #[doc(hidden)]
    pub fn line_span(&self, file: u16, line: u32) -> Span {
        let source = &self.files[usize::from(file)];
        // An outline stops at its last item.
        let start = source.line_starts.get(line as usize - 1).copied().unwrap_or(source.text.len());
        let text = source.text[start..].lines().next().unwrap_or_default().trim_end();
        Span { file, start: start + text.len() - text.trim_start().len(), end: start + text.len() }
    }

    /// The line on which a span starts, counted from 1.
    pub fn line(&self, span: Span) -> u32 {
        self.file(span).line_starts.partition_point(|&start| start <= span.start) as u32
    }
}
