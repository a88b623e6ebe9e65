//! The kinds of text that Tinsel reads.

use std::path::Path;

/// A kind of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// LLVM IR text: `.ll`.
    LlvmIr,
    /// Machine IR, Tinsel's own or from LLVM's IR translator: `.mir`.
    Mir,
    /// The toy language of `docs/toy.md`: `.toy`.
    Toy,
    /// GNU assembly, which can only become an object: `.s`.
    Assembly,
}

impl Language {
    /// The language that a file's ending names.
    pub fn of_path(path: &Path) -> Option<Language> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "ll" | "bc" => Some(Language::LlvmIr),
            "mir" => Some(Language::Mir),
            "toy" => Some(Language::Toy),
            "s" => Some(Language::Assembly),
            _ => None,
        }
    }

    /// The language that a text seems to be in, by the first line that only one of them has.
    pub fn of_text(text: &[u8]) -> Language {
        const SIGNS: &[(&[u8], Language)] = &[
            (b"---", Language::Mir),
            (b"function @", Language::Mir),
            (b"fn ", Language::Toy),
            (b"extern fn ", Language::Toy),
            (b"define ", Language::LlvmIr),
            (b"target datalayout", Language::LlvmIr),
            (b".syntax", Language::Assembly),
            (b".text", Language::Assembly),
            (b".section", Language::Assembly),
            (b".glob", Language::Assembly),
        ];
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let mut lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start);
        lines
            .find_map(|line| SIGNS.iter().find(|sign| line.starts_with(sign.0)))
            .map_or(Language::LlvmIr, |sign| sign.1)
    }
}
