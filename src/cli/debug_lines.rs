//! Takes places in LLVM IR back to the source that it was made from, by its debug information.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use memchr::memmem;
use tinsel::mir::Origin;

/// Lines and columns count from 1.
pub struct SourcePlace {
    pub file: PathBuf,
    pub line: usize,
    pub column: Option<usize>,
}

impl SourcePlace {
    /// Where its line starts in the file's text.
    pub fn line_start(&self, text: &[u8]) -> Option<usize> {
        std::iter::once(0).chain(memchr::memchr_iter(b'\n', text).map(|end| end + 1)).nth(self.line.checked_sub(1)?)
    }
}

pub struct DebugLines<'a> {
    ir: &'a [u8],
    /// The line that defines each numbered node.
    nodes: HashMap<usize, &'a [u8]>,
}

fn after<'t>(text: &'t [u8], key: &str) -> Option<&'t [u8]> {
    Some(&text[memmem::find(text, key.as_bytes())? + key.len()..])
}

fn number(text: &[u8]) -> Option<usize> {
    str::from_utf8(text.split(|byte| !byte.is_ascii_digit()).next()?).ok()?.parse().ok()
}

/// A string up to its closing quote, in which a backslash starts two hexadecimal digits or doubles itself.
fn string(mut text: &[u8]) -> Option<String> {
    let mut bytes = Vec::new();
    loop {
        let (byte, length) = match *text {
            [] | [b'"', ..] => return Some(String::from_utf8_lossy(&bytes).into_owned()),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', ..] => (u8::from_str_radix(str::from_utf8(text.get(1..3)?).ok()?, 16).ok()?, 3),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[length..];
    }
}

impl<'a> DebugLines<'a> {
    pub fn new(ir: &'a [u8]) -> DebugLines<'a> {
        let node = |line: &'a [u8]| Some((number(line.strip_prefix(b"!")?)?, line));
        DebugLines { ir, nodes: ir.split(|&byte| byte == b'\n').filter_map(node).collect() }
    }

    fn node(&self, text: &[u8], key: &str) -> Option<&'a [u8]> {
        self.nodes.get(&number(after(text, key)?)?).copied()
    }

    /// The place of the instruction or the function at an origin.
    pub fn place(&self, origin: Origin) -> Option<SourcePlace> {
        let mut lines = self.ir.get(origin.offset()?..)?.split(|&byte| byte == b'\n');
        let (own, sequel) =
            (lines.next()?, lines.next().filter(|line| line.trim_ascii_start().starts_with(b"to label")));
        let node = self.node(sequel.unwrap_or(own), "!dbg !")?;
        let file = self.node(node, "file: !").or_else(|| self.node(self.node(node, "scope: !")?, "file: !"))?;
        let (name, folder) = (string(after(file, "filename: \"")?)?, string(after(file, "directory: \"")?)?);
        let is_here =
            std::env::current_dir().is_ok_and(|here| Path::new(&folder).canonicalize().is_ok_and(|it| it == here));
        Some(SourcePlace {
            file: Path::new(if is_here { "" } else { &folder }).join(name),
            line: number(after(node, "line: ")?).filter(|&line| line > 0)?,
            column: after(node, "column: ").and_then(number),
        })
    }
}
