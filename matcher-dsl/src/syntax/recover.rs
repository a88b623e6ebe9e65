//! Finds the syntax errors after a file's first, by blanking each faulty item and parsing again.

use std::ops::Range;

use super::parse;
use crate::Diagnostic;

const MAX_ERRORS: usize = 10;
/// The words that start an item.
const KEYWORDS: &str = "include for list feature fixed register class bank disjoint encoding types imm label symbol table \
                        reglist slot site template enum fn inst op variant pattern select combine widen narrow lower \
                        legalize shorten intrinsic role addressing abi architecture version extension demand harmless \
                        unsupported assume refuse cpu timing object assembly foreign_set inline_assembly \
                        zero zeroing operand routine form syntax";

pub fn later_errors(file: u16, text: &str, first: &Diagnostic) -> Vec<Diagnostic> {
    let (mut text, mut errors, mut at) = (text.to_owned(), Vec::new(), first.span());
    while let Some(item) = at.and_then(|at| item_around(&text, at.start)).filter(|_| errors.len() < MAX_ERRORS) {
        let blank: String = text[item.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        text.replace_range(item.clone(), &blank);
        // An error anywhere but in a later item may come from the blanking.
        let error = parse::file(file, &text).err();
        at = error.as_ref().and_then(Diagnostic::span).filter(|at| at.start > item.end && at.start < text.len());
        errors.extend(error.filter(|_| at.is_some()));
    }
    errors
}

/// The lines of the item in which the parser stopped, going by keywords and indentation.
fn item_around(text: &str, at: usize) -> Option<Range<usize>> {
    let lines = text.split_inclusive('\n').scan(0, |end, line| {
        let start = std::mem::replace(end, *end + line.len());
        Some((start, line.len() - line.trim_start().len(), line.split_whitespace().next()))
    });
    let mut lines = lines.filter(|line| line.2.is_some_and(|word| !word.starts_with("//")));
    let starts_item = |word: Option<&str>| KEYWORDS.split_whitespace().any(|keyword| Some(keyword) == word);
    let (start, depth, _) =
        lines.clone().filter(|&(start, indent, word)| start + indent < at && starts_item(word)).last()?;
    let next =
        lines.find(|&(other, indent, word)| other > start && (indent < depth || indent == depth && starts_item(word)));
    Some(start..next.map_or(text.len(), |next| next.0))
}
