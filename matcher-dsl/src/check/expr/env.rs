//! What names stand for while a term is compiled.

use tinsel_tables::{ExprId, ImmKindId, MAX_LOCALS, Place};

use crate::diagnostic::Checked;
use crate::syntax::ast::Term;
use crate::{Diagnostic, Span};

/// An expression, and the enum that its value is a member of.
#[derive(Clone, Copy, Debug)]
pub struct Typed {
    pub id: ExprId,
    pub member_of: Option<ImmKindId>,
}

impl From<ExprId> for Typed {
    fn from(id: ExprId) -> Typed {
        Typed { id, member_of: None }
    }
}

/// What a variable stands for.
#[derive(Clone, Debug)]
pub enum Binding {
    Computed(Typed),
    /// A value, which can be asked about. `contents` is known for constants, and within a `does`.
    Value {
        place: Place,
        contents: Option<ExprId>,
    },
    /// A matched instruction with no result.
    Access,
    /// What a sub-pattern's `with` gives; it is compiled where it is used.
    Deferred(Term),
}

/// The variables in reach, and what else a name may mean.
#[derive(Clone, Default)]
pub struct Env {
    pub variables: Vec<(String, Binding)>,
    pub used: Vec<String>,
    /// The matched instruction and the memory operand that `size` and its like refer to.
    pub mem: Option<(u8, u8)>,
    /// Within a `does`, where memory, flags and registers can be read.
    pub in_does: bool,
    /// The instruction that each named value of a pattern is the result of.
    pub accesses: Vec<(String, u8)>,
    /// The locals in use, apart from local 0.
    pub locals: usize,
    pub(super) depth: usize,
    pub(super) terms: usize,
}

impl Env {
    pub fn bind(&mut self, name: &str, binding: Binding) {
        self.variables.push((name.to_owned(), binding));
    }

    pub fn peek(&self, name: &str) -> Option<&Binding> {
        self.variables.iter().rev().find(|variable| variable.0 == name).map(|variable| &variable.1)
    }

    pub fn lookup(&mut self, name: &str) -> Option<Binding> {
        let binding = self.peek(name)?.clone();
        self.used.push(name.to_owned());
        Some(binding)
    }

    pub fn new_local(&mut self, span: Span) -> Checked<u8> {
        self.locals += 1;
        if self.locals >= MAX_LOCALS {
            return Err(Diagnostic::new(span, format!("this holds more than {} values at once", MAX_LOCALS - 1)));
        }
        Ok(self.locals as u8)
    }
}

/// A variable's name without the mark that keeps a sub-pattern's own names apart.
pub fn shown(name: &str) -> &str {
    name.split('\'').next().unwrap_or(name)
}
