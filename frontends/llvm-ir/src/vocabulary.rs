//! What becomes of the words that the reader does not act on. The tables of `attributes.md` say.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use tinsel_ir::Result;

use crate::lexer::shown;
use crate::unsupported;

/// Where a word stands. The tables are in this order.
#[derive(Clone, Copy)]
pub enum Place {
    Function,
    Parameter,
    Variable,
    Attachment,
    OwnVariable,
    NamedMetadata,
    ModuleFlag,
}

impl Place {
    fn noun(self) -> &'static str {
        match self {
            Place::Function | Place::Parameter | Place::Variable => "attribute",
            Place::Attachment | Place::NamedMetadata => "metadata",
            Place::OwnVariable => "variable",
            Place::ModuleFlag => "module flag",
        }
    }
}

#[derive(Clone, Copy)]
enum Verdict {
    Honoured,
    Harmless,
    /// With what to leave out.
    Refused(&'static str),
}

/// A name, and the value that it must have, if any.
type Word<'a> = (&'a [u8], Option<&'a [u8]>);

#[derive(Default)]
struct Table {
    words: FxHashMap<Word<'static>, Verdict>,
    prefixes: Vec<(&'static [u8], Verdict)>,
}

static TABLES: LazyLock<Vec<Table>> =
    LazyLock::new(|| include_str!("../attributes.md").split("\n## ").skip(1).map(Table::parse).collect());

impl Table {
    fn parse(section: &'static str) -> Table {
        let mut table = Table::default();
        for row in section.lines().filter(|line| line.starts_with("| `")) {
            let (names, verdict) = match *Vec::from_iter(row.split('|').map(str::trim)) {
                [_, names, "honoured", ..] => (names, Verdict::Honoured),
                [_, names, "harmless", ..] => (names, Verdict::Harmless),
                [_, names, "refused", source, _] => (names, Verdict::Refused(source)),
                _ => unreachable!("the row {row} has no verdict"),
            };
            for name in names.split('`').skip(1).step_by(2) {
                match (name.strip_suffix('*'), name.split_once('=')) {
                    (Some(start), _) => table.prefixes.push((start.as_bytes(), verdict)),
                    (_, Some((name, value))) => {
                        _ = table.words.insert((name.as_bytes(), Some(value.as_bytes())), verdict)
                    }
                    _ => _ = table.words.insert((name.as_bytes(), None), verdict),
                }
            }
        }
        table
    }
}

fn verdict(place: Place, name: &[u8], value: &[u8]) -> Option<Verdict> {
    let table = &TABLES[place as usize];
    let words: &FxHashMap<Word, Verdict> = &table.words;
    let exact = words.get(&(name, Some(value))).or_else(|| words.get(&(name, None)));
    exact.copied().or_else(|| Some(table.prefixes.iter().find(|entry| name.starts_with(entry.0))?.1))
}

pub fn is_listed(place: Place, name: &[u8]) -> bool {
    verdict(place, name, b"").is_some()
}

/// Accepts a word that the reader has no use for, if it is listed as harmless. A word with no value has an empty one.
pub fn pass_over(place: Place, name: &[u8], value: &[u8], at: usize) -> Result<()> {
    let what = || format!("the {} `{}`", place.noun(), shown(name));
    match verdict(place, name, value) {
        Some(Verdict::Harmless) => Ok(()),
        Some(Verdict::Refused(source)) => Err(unsupported(at, what(), &format!("generate the IR without {source}"))),
        Some(Verdict::Honoured) | None => {
            let what = if value.is_empty() { what() } else { format!("{}, set to `{}`,", what(), shown(value)) };
            Err(unsupported(
                at,
                what,
                "it may change what the code must do; docs/llvm-ir-attributes.md lists what is known",
            ))
        }
    }
}
