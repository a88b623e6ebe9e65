//! Builds the entries that declare CPUs, files and inline assembly.

use super::ast::entry::{Case, Entry};
use super::ast::{Name, Term, TermKind};
use super::parse::{Node, Rule};
use super::term::Family;
use crate::diagnostic::Checked;

impl Family {
    pub fn entry(&self, node: &Node<'_>) -> Checked<Entry> {
        let key = |key: &Node<'_>| match &key.children[..] {
            [first, last] => {
                let kind = TermKind::Binary("..".into(), self.primary(first)?.into(), self.primary(last)?.into());
                Ok(Term { kind, span: key.span })
            }
            only => self.primary(&only[0]),
        };
        let case = |case: &Node<'_>| {
            let values = case.all(Rule::term).map(|value| self.term(value)).collect::<Checked<_>>()?;
            Ok(Case { values, guard: case.find(Rule::guard).map(|guard| self.term(&guard.children[0])).transpose()? })
        };
        let word = &node.children[0];
        Ok(Entry {
            word: Name { text: word.text.to_owned(), span: word.span },
            keys: node.all(Rule::entry_key).map(key).collect::<Checked<_>>()?,
            cases: node.all(Rule::entry_case).map(case).collect::<Checked<_>>()?,
            body: node.all(Rule::entry).map(|inner| self.entry(inner)).collect::<Checked<_>>()?,
            span: node.span,
        })
    }
}
