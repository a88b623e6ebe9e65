//! The syntax tree, with families already expanded.

pub mod conventions;
pub mod entry;

use tinsel_tables::{Flags, Stage};

use crate::Span;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TermKind {
    /// A binary literal is as wide as its digits; other numbers have width 0.
    Number {
        value: i128,
        width: u8,
    },
    Text(String),
    Name(Name),
    /// `Enum.member`
    Member(Name, Name),
    /// `const name`
    Const(Name),
    /// `term:types`
    Typed(Box<Term>, Name),
    Call(Box<Call>),
    Unary(char, Box<Term>),
    Binary(String, Box<Term>, Box<Term>),
    /// `term[high:low]`
    Slice(Box<Term>, u16, u16),
    If(Box<Term>, Box<Term>, Option<Box<Term>>),
    Match(Box<Term>, Vec<(Term, Term)>),
    Block(Vec<Statement>),
    Tuple(Vec<Term>),
    Array(Vec<Term>),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub binders: Vec<Name>,
    pub flags: Flags,
    pub name: Name,
    /// A name, or an array that holds a width, perhaps after a number of lanes.
    pub annotation: Option<Term>,
    pub args: Vec<Term>,
    pub mems: Vec<Mem>,
}

#[derive(Clone, Debug)]
pub struct Mem {
    pub index: Option<u8>,
    pub entries: Vec<Statement>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Let(Vec<Name>, Term),
    Assign(Name, Term),
    /// `name[high:low] = term`
    AssignSlice(Name, (u16, u16), Term),
    Term(Term),
}

impl Statement {
    pub fn term(&self) -> &Term {
        let (Statement::Let(_, term)
        | Statement::Assign(_, term)
        | Statement::AssignSlice(.., term)
        | Statement::Term(term)) = self;
        term
    }

    fn term_mut(&mut self) -> &mut Term {
        let (Statement::Let(_, term)
        | Statement::Assign(_, term)
        | Statement::AssignSlice(.., term)
        | Statement::Term(term)) = self;
        term
    }
}

impl Term {
    pub fn named(name: &Name) -> Term {
        Term { kind: TermKind::Name(name.clone()), span: name.span }
    }

    pub fn name(&self) -> Option<&Name> {
        if let TermKind::Name(name) = &self.kind { Some(name) } else { None }
    }

    pub fn call(&self) -> Option<&Call> {
        if let TermKind::Call(call) = &self.kind { Some(call) } else { None }
    }

    /// Calls `visit` on every term inside this one, and then on itself.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Term)) {
        let children: Vec<&mut Term> = match &mut self.kind {
            TermKind::Typed(inner, _) | TermKind::Unary(_, inner) | TermKind::Slice(inner, ..) => vec![inner],
            TermKind::Binary(_, left, right) => vec![left, right],
            TermKind::If(condition, then, otherwise) => {
                [condition, then].into_iter().chain(otherwise).map(Box::as_mut).collect()
            }
            TermKind::Match(value, arms) => arms.iter_mut().map(|arm| &mut arm.1).chain([value.as_mut()]).collect(),
            TermKind::Block(statements) => statements.iter_mut().map(Statement::term_mut).collect(),
            TermKind::Tuple(items) | TermKind::Array(items) => items.iter_mut().collect(),
            TermKind::Call(call) => {
                let entries = call.mems.iter_mut().flat_map(|mem| &mut mem.entries).map(Statement::term_mut);
                call.args.iter_mut().chain(&mut call.annotation).chain(entries).collect()
            }
            _ => Vec::new(),
        };
        children.into_iter().for_each(|child| child.visit_mut(visit));
        visit(self);
    }
}

/// A union of named sets, each perhaps with `below` or `above`.
#[derive(Clone, Debug)]
pub struct TypeUnion {
    pub atoms: Vec<(Option<std::cmp::Ordering>, Name)>,
    pub span: Span,
}

/// `first..last`, or one name.
#[derive(Clone, Debug)]
pub struct Run {
    pub first: Name,
    pub last: Option<Name>,
}

#[derive(Clone, Debug)]
pub enum Item {
    /// With the condition that defines them, if any.
    Features(Vec<Name>, Option<Term>),
    Platform(entry::Entry),
    Registers(Registers),
    Class {
        name: Name,
        ty: Name,
        members: Vec<Run>,
        is_zeroing: bool,
    },
    Bank {
        name: Name,
        types: TypeUnion,
        class: Name,
        needs: Vec<Name>,
    },
    Disjoint(Vec<u8>),
    Encoding(u16, Span),
    Types(Name, TypeUnion),
    Kind(Kind),
    Enum {
        name: Name,
        members: Vec<(Name, Option<Term>)>,
    },
    Function(Function),
    Inst(Inst),
    /// It is named by its keyword.
    Form(Inst),
    Compound(Compound),
    Fragment(Fragment),
    Variant {
        kind: Name,
        base: Name,
        variant: Name,
    },
    Pattern(Pattern),
    Rule(Box<Rule>),
    Legalize(Legalize),
    Shorten(Shorten),
    Intrinsic(Box<Intrinsic>),
    Convention(conventions::Convention),
}

#[derive(Clone, Debug)]
pub struct Registers {
    /// A zero register is fixed too.
    pub fixed: bool,
    pub is_zero: bool,
    pub names: Run,
    pub bits: u16,
    pub number: Option<u8>,
    pub over: Option<Run>,
    /// For sub-registers, the registers that they lie in, and the bit at which they start.
    pub within: Option<(Run, u16)>,
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub form: String,
    pub name: Name,
    pub parameter: Option<Name>,
    pub width: Option<u8>,
    /// Each keyword with what follows it.
    pub clauses: Vec<(Name, Option<Term>)>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Name>,
    /// The enum whose members it may name without qualifying them.
    pub returns: Option<Name>,
    pub body: Term,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub generic: bool,
    pub name: Name,
    pub type_variables: Vec<(Name, TypeUnion)>,
    pub operands: Vec<Operand>,
    pub asm: Vec<Template>,
    pub bits: Option<(Vec<Piece>, Span)>,
    pub does: Option<Statement>,
    /// The two conditions after `guards`, or none.
    pub guards: Vec<Term>,
    /// Their width, and how they mix.
    pub lanes: Option<(u8, Name)>,
    pub name_clauses: Vec<(Name, Vec<Name>)>,
    pub term_clauses: Vec<(Name, Term)>,
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub out: bool,
    pub early: bool,
    pub name: Name,
    pub kind: Name,
}

/// An `asm` clause. Of several, all but the last have a guard.
#[derive(Clone, Debug)]
pub struct Template {
    pub text: Name,
    pub guard: Option<Term>,
}

/// `operand Name(components) { ... }`
#[derive(Clone, Debug)]
pub struct Compound {
    pub name: Name,
    pub components: Vec<Component>,
    pub asm: Vec<Template>,
    pub does: Option<Term>,
}

#[derive(Clone, Debug)]
pub struct Component {
    pub name: Name,
    pub kind: Name,
    pub is_optional: bool,
}

/// `bits name(parameters) = pieces;`
#[derive(Clone, Debug)]
pub struct Fragment {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub pieces: Vec<Piece>,
}

/// A part of a `bits` clause.
#[derive(Clone, Debug)]
pub enum Piece {
    Field(BitField),
    If(Term, Vec<Piece>, Vec<Piece>),
    /// The use of a fragment.
    Spliced(Name, Vec<Term>),
}

/// Bits `low..low + width` of a value.
#[derive(Clone, Debug)]
pub struct BitField {
    pub value: Term,
    pub low: u16,
    pub width: u16,
    /// Written `value:width`, so a literal must fit.
    pub whole: bool,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone, Debug)]
pub struct Alternative {
    pub pattern: Term,
    pub guard: Option<Term>,
    pub with: Vec<(Name, Term)>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub stage: Stage,
    pub name: Name,
    pub over: Vec<Name>,
    pub unproved: Option<String>,
    /// The type after `unproved above`.
    pub proved_up_to: Option<Name>,
    pub pattern: Term,
    pub earlier: Option<Term>,
    pub guard: Option<Term>,
    pub result: Term,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Legalize {
    pub opcodes: Vec<Name>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub action: Name,
    pub symbol: Option<String>,
    pub types: Vec<TypeUnion>,
    pub to: Option<Name>,
    pub mems: Vec<Mem>,
    pub guard: Option<Term>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Shorten {
    pub long: Term,
    pub guard: Option<Term>,
    pub short: Term,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Intrinsic {
    pub name: Name,
    pub parameters: Vec<Term>,
    pub result: Option<Term>,
    pub guard: Option<Term>,
    pub body: Term,
}
