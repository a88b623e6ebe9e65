//! Finds the functions that are tables from an enum to itself, which the macro gives to Rust as methods.

use tinsel_tables::ImmKindId;

use super::Scope;
use crate::syntax::ast::{Function, Term, TermKind};

/// A function from the members of an enum to its members.
pub struct Mapping {
    /// The function's name.
    pub name: String,
    /// Its doc comment.
    pub doc: String,
    /// The enum's name.
    pub of: String,
    /// For each member, the index of its result.
    pub results: Vec<usize>,
}

impl Scope<'_> {
    pub(super) fn mappings(&self) -> Vec<Mapping> {
        let functions = self.functions.entries.iter().zip(self.docs(&self.functions));
        let mapping = |((name, (_, function)), (doc, _)): ((&String, &(_, &Function)), _)| {
            let (kind, _) = self.kinds.find(function.returns.as_ref()?).ok()?;
            let results = self.tabulate(function, kind)?;
            Some(Mapping { name: name.clone(), doc, of: self.kinds.names().nth(kind)?.to_owned(), results })
        };
        functions.filter_map(mapping).collect()
    }

    fn tabulate(&self, function: &Function, kind: usize) -> Option<Vec<usize>> {
        let ([parameter], TermKind::Match(matched, arms)) = (&function.parameters[..], &function.body.kind) else {
            return None;
        };
        let is_named = |term: &Term, text: &str| term.name().is_some_and(|name| name.text == text);
        let members = self.members_of(self.as_enum(ImmKindId(kind as u8))?);
        let result_for = |argument| {
            let value = |term: &Term| {
                let name = match &term.kind {
                    _ if is_named(term, &parameter.text) => return Some(argument),
                    TermKind::Name(name) => name,
                    TermKind::Member(of, name) if self.kinds.find(of).ok()?.0 == kind => name,
                    _ => return None,
                };
                members.iter().position(|member| *member == name.text)
            };
            // The last arm serves when no other does.
            arms.iter().rev().try_fold(None, |later, (key, result)| {
                let applies = is_named(key, "_") || value(key)? == argument || later.is_none();
                Some(if applies { Some(value(result)?) } else { later })
            })?
        };
        (0..members.len()).map(result_for).collect::<Option<_>>().filter(|_| is_named(matched, &parameter.text))
    }
}
