//! What names stand for while a term is compiled.

use tinsel_tables::{ExprId, ImmKindId, MAX_LOCALS, Place};

use crate::diagnostic::Checked;
use crate::syntax::ast::{Term, TermKind};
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

/// The bits of its register that an operand stands for, where those are a part or more than one value can hold.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub operand: u8,
    pub low: u16,
    pub bits: u16,
    /// The width of the register.
    pub whole: u16,
    pub is_result: bool,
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
    Window(Window),
    /// A compound operand: its components, and the term over them that is its value.
    Compound(Vec<(String, Binding)>, Option<Term>),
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
    /// Where operands that are registers stand for their numbers, and so do the names of registers.
    pub sees_numbers: bool,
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

    /// What a term stands for if it names something that is more than a value, and so is handed on as it is.
    pub fn handle(&mut self, term: &Term) -> Option<Binding> {
        let binding = match &term.kind {
            TermKind::Name(name) => self.lookup(&name.text)?,
            TermKind::Member(whole, name) if let Some(Binding::Compound(components, _)) = self.peek(&whole.text) => {
                components.iter().find(|component| component.0 == name.text)?.1.clone()
            }
            _ => return None,
        };
        matches!(binding, Binding::Value { .. } | Binding::Window(_) | Binding::Compound(..)).then_some(binding)
    }

    /// The same surroundings, with only these variables.
    pub fn with_only(&self, variables: Vec<(String, Binding)>) -> Env {
        Env { variables, used: Vec::new(), accesses: Vec::new(), mem: None, ..*self }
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
