//! The one shape that the declarations of CPUs, files and inline assembly share.

use super::{Name, Term};
use crate::Span;

/// `word keys: values if guard else values if guard`, and then `;` or more entries in braces.
#[derive(Clone, Debug)]
pub struct Entry {
    pub word: Name,
    pub keys: Vec<Term>,
    /// At least one.
    pub cases: Vec<Case>,
    pub body: Vec<Entry>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub values: Vec<Term>,
    pub guard: Option<Term>,
}
