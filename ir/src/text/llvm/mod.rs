//! Reads the YAML files that `llc -global-isel -stop-after=irtranslator` writes.
//!
//! Their layout never varies, and errors need byte offsets into the bodies, so they are read line by line.

mod abi;
mod floats;
mod opcodes;

use std::ops::Range;

use super::parse::draft::Draft;
use super::parse::scanner::{Scanner, error_at};
use super::parse::{Dialect, Parser};
use crate::Result;
use crate::mir::{Align, Origin, Signature, SlotData, SlotKind, SymbolKind, TargetOptions};

/// Each line with its offset.
fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    text[range.clone()].split_inclusive('\n').scan(range.start, |at, line| {
        let content = line.trim_start_matches('\u{feff}');
        *at += line.len();
        Some((*at - content.len(), content))
    })
}

pub(super) fn is_yaml(text: &str) -> bool {
    let mut content =
        lines(text, 0..text.len()).map(|line| line.1.trim()).filter(|line| !line.is_empty() && !line.starts_with('#'));
    content.next().is_some_and(|first| first.starts_with("---") || first.starts_with("name:"))
}

/// The parts of `range` that begin with a line that passes `starts`.
fn split(text: &str, range: Range<usize>, starts: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let starts: Vec<_> =
        lines(text, range.clone()).filter(|line| starts(line.1)).map(|line| line.0).chain([range.end]).collect();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// The top-level keys and document markers, each with the indented lines below it.
fn sections(text: &str) -> Vec<Range<usize>> {
    split(text, 0..text.len(), |line| {
        !line.starts_with(char::is_whitespace) && !line.starts_with("- ") && !line.is_empty()
    })
}

fn ir_range(text: &str) -> Option<Range<usize>> {
    let section = sections(text).into_iter().find(|section| text[section.clone()].starts_with("--- |"))?;
    Some(section.start + "--- |".len()..section.end)
}

/// The LLVM IR at the top of a `.mir` file from `llc`, which defines its globals. Blanks take the place of what comes
/// before, so that offsets stay the same.
pub fn embedded_ir(text: &str) -> Option<String> {
    let range = ir_range(text).filter(|_| is_yaml(text))?;
    let blanks = text[..range.start].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    Some(blanks.chain(text[range].chars()).collect())
}

pub(super) fn target_options(text: &str) -> TargetOptions {
    let ir = ir_range(text).map_or("", |range| &text[range]);
    let after = |key: &str| Some(ir.split_once(key)?.1.split_once('"')?.0.to_owned());
    TargetOptions {
        triple: after("target triple = \""),
        cpu: after("\"target-cpu\"=\""),
        features: after("\"target-features\"=\"").unwrap_or_default(),
        pic: ir.contains("!\"PIC Level\""),
        pie: ir.contains("!\"PIE Level\""),
        ..TargetOptions::default()
    }
}

/// A scanner on the value of a key within `range`.
fn field<'t>(text: &'t str, range: &Range<usize>, key: &str) -> Option<Scanner<'t>> {
    let is_whole = |&at: &usize| text[..at].ends_with([' ', '\t', '{', ',']) && text[at + key.len()..].starts_with(':');
    let at = text[range.clone()].match_indices(key).map(|found| range.start + found.0).find(is_whole)?;
    Some(Scanner::new(&text[..range.end], (at + key.len() + 1).min(range.end)))
}

impl<'t> Parser<'t> {
    pub(super) fn llvm_file(&mut self) -> Result<()> {
        self.dialect = Dialect::Llvm;
        if self.module.target == TargetOptions::default() {
            self.module.target = target_options(self.text);
        }
        let mut draft = None;
        for section in sections(self.text) {
            self.scan = Scanner::new(&self.text[..section.end], section.start);
            let Some(key) = self.scan.word().filter(|_| self.scan.eat(":")) else { continue };
            match (key, &mut draft) {
                ("name", None) => draft = Some(self.llvm_name(section.start)?),
                ("name", Some(_)) => break,
                ("legalized" | "regBankSelected" | "selected" | "failedISel", _) if self.scan.eat_word("true") => {
                    let error = error_at(
                        section.start,
                        format!("the function is marked `{key}`, so it is not as LLVM's IR translator made it"),
                    );
                    return Err(
                        error.note("use `llc -global-isel -stop-after=irtranslator`, on code that LLVM can translate")
                    );
                }
                ("stack" | "fixedStack" | "jumpTable", Some(draft)) => {
                    let items = split(self.text, section, |line| line.trim_start().starts_with("- "));
                    items.iter().try_for_each(|item| self.llvm_item(draft, key, item))?;
                }
                ("body", named) => self.llvm_function(
                    named.take().ok_or_else(|| error_at(section.start, "the body has no `name:` before it"))?,
                )?,
                _ => {}
            }
        }
        self.forget_missing_bodies();
        match draft {
            Some(draft) => Err(crate::Error::new("the function has no `body:`").at(draft.function.origin)),
            None => Ok(()),
        }
    }

    fn llvm_name(&mut self, at: usize) -> Result<Draft<'t>> {
        let name = match self.scan.line().trim_end() {
            quoted if let Some(name) = quoted.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) => {
                name.replace("''", "'").into()
            }
            quoted if quoted.starts_with('"') => self.scan.bytes()?,
            plain => plain.into(),
        };
        let symbol = self.declare(&name, at)?;
        self.define_code(symbol, SymbolKind::Function, at)?;
        let mut draft = Draft::new(symbol, Signature::default());
        draft.function.origin = Origin::new(at);
        Ok(draft)
    }

    /// Reads one stack object or jump table.
    fn llvm_item(&mut self, draft: &mut Draft<'t>, section: &str, item: &Range<usize>) -> Result<()> {
        let text = self.text;
        let missing = |key| error_at(item.start, format!("the entry has no `{key}`"));
        let id = field(text, item, "id").and_then(|mut scan| scan.literal()).ok_or_else(|| missing("id"))?;
        if section == "jumpTable" {
            self.scan = field(text, item, "blocks").ok_or_else(|| missing("blocks"))?;
            return self.targets(draft).and_then(|targets| draft.add_table(id, targets, item.start));
        }
        let size = field(text, item, "size").map_or(Ok(0), |mut scan| scan.integer())?;
        let align = field(text, item, "alignment").map_or(Ok(Align::BYTE), |mut scan| scan.align())?;
        let (prefix, kind) = match section {
            "stack" => ("stack", SlotKind::Local),
            _ => (
                "fixed-stack",
                SlotKind::Incoming(field(text, item, "offset").map_or(Ok(0), |mut scan| scan.integer())?),
            ),
        };
        draft.add_slot(prefix, id, SlotData::new(kind, size, align), item.start)
    }

    fn llvm_function(&mut self, mut draft: Draft<'t>) -> Result<()> {
        self.scan.skip_line();
        self.llvm_body(&mut draft)?;
        self.llvm_signature(&mut draft)?;
        floats::find_floats(&mut draft, self.rules);
        let mut function = self.build(draft)?;
        floats::convert_operands(&mut function, self.rules);
        self.functions.push(function);
        Ok(())
    }
}
