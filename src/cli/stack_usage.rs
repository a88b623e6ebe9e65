//! The `.su` files of GCC's `-fstack-usage`.

use std::collections::HashMap;
use std::path::PathBuf;

use tinsel::{Program, SourceText};

use super::debug_lines::{DebugLines, SourcePlace};

/// A line for each function: its place and its name, its bytes, and whether it takes more at run time.
pub fn report(program: &Program, source: SourceText) -> tinsel::Result<Vec<u8>> {
    let (module, lines, line_of) = (program.module(), DebugLines::new(source.text()), source.line_numbers());
    let (mut out, mut files) = (Vec::new(), HashMap::<PathBuf, Vec<u8>>::new());
    for (symbol, usage) in program.stack_usage()? {
        let (name, origin) = (module.name(symbol), module[symbol].origin);
        let (file, line, column) = match lines.place(origin) {
            Some(place) => {
                let text = files.entry(place.file.clone()).or_insert_with_key(|file| super::input::regular_file(file));
                (place.file.display().to_string(), place.line, column_of(name, &place, text).unwrap_or(1))
            }
            None => (source.name().to_owned(), line_of(origin).unwrap_or(1), 1),
        };
        let place = format!("{file}:{line}:{column}:{}", String::from_utf8_lossy(name)).replace(char::is_control, "?");
        out.extend(
            format!("{place}\t{}\t{}\n", usage.bytes, if usage.is_dynamic { "dynamic" } else { "static" }).bytes(),
        );
    }
    Ok(out)
}

/// Debug information has no column for a function, so this looks for its name.
fn column_of(name: &[u8], place: &SourcePlace, text: &[u8]) -> Option<usize> {
    let line = text[place.line_start(text)?..].split(|&byte| byte == b'\n').next()?;
    let is_part = |at: Option<usize>| {
        at.and_then(|at| line.get(at)).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let mut found = memchr::memmem::find_iter(line, name);
    found.find(|&at| !is_part(at.checked_sub(1)) && !is_part(Some(at + name.len()))).map(|at| at + 1)
}
