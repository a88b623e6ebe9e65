//! The declarations of CPUs, files and inline assembly, which are all [`Entry`]s.

mod condition;
mod cpus;
mod format;
mod inline_asm;
mod relocations;
mod syntax;

use tinsel_tables::platform::{Constraint, FlagOutput, Modifier, RelocationRule, Setting};

use self::cpus::DeclaredCpus;
use super::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::entry::{Case, Entry};
use crate::syntax::ast::{Name, Term, TermKind};
use crate::{Diagnostic, leak_str};

/// What has been declared so far.
#[derive(Default)]
pub struct Platform {
    pub(super) cpus: DeclaredCpus,
    pub(super) syntax: syntax::DeclaredSyntax,
    settings: Vec<Setting>,
    relocations: Vec<RelocationRule>,
    constraints: Vec<Constraint>,
    aliases: Vec<(&'static str, &'static str)>,
    unused: Vec<&'static str>,
    modifiers: Vec<Modifier>,
    flag_output: Option<FlagOutput>,
}

impl Scope<'_> {
    /// The last round, in which every name is known.
    pub(super) fn add_entry(&mut self, entry: &Entry) -> Checked<()> {
        match entry.word.text.as_str() {
            "object" | "assembly" | "foreign_set" => self.add_settings(entry),
            "inline_assembly" => self.add_inline_rules(entry),
            "syntax" => self.add_syntax(entry),
            _ => self.link_cpu_entry(entry),
        }
    }
}

impl Entry {
    fn mistake(&self, usage: &str) -> Diagnostic {
        Diagnostic::new(self.span, format!("this `{}` is malformed", self.word.text)).help(format!("write `{usage}`"))
    }

    /// The case of an entry with no `else`, and with no body unless its usage shows one. Likewise for `if` and `:`.
    fn only_case(&self, usage: &str) -> Checked<&Case> {
        let [case] = &self.cases[..] else { return Err(self.mistake(usage)) };
        let parts = [(!self.body.is_empty(), "{"), (case.guard.is_some(), "if "), (!self.keys.is_empty(), ":")];
        if parts.iter().any(|&(is_there, mark)| is_there && !usage.contains(mark)) {
            return Err(self.mistake(usage));
        }
        Ok(case)
    }

    /// What it is about, of which there is at least one, and what follows any colon.
    fn subjects(&self, usage: &str) -> Checked<(&[Term], &[Term])> {
        match (&self.keys[..], &self.only_case(usage)?.values[..]) {
            ([], []) => Err(self.mistake(usage)),
            ([], values) => Ok((values, &[])),
            both => Ok(both),
        }
    }

    fn guard(&self) -> Option<&Term> {
        self.cases[0].guard.as_ref()
    }

    fn unknown<'a>(&self, words: impl Iterator<Item = &'a str> + Clone) -> Diagnostic {
        Diagnostic::new(self.word.span, format!("unknown entry `{}`", self.word.text))
            .note(format!("this block takes {}", Vec::from_iter(words.clone()).join(", ")))
            .suggest(&self.word.text, words)
    }
}

fn text(term: &Term) -> Checked<&'static str> {
    match &term.kind {
        TermKind::Text(text) => Ok(leak_str(text)),
        _ => Err(Diagnostic::new(term.span, "expected a string")),
    }
}

fn quoted_name(term: &Term) -> Checked<Name> {
    Ok(Name { text: text(term)?.to_owned(), span: term.span })
}
