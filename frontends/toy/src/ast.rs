//! The syntax tree.

use std::collections::HashSet;

use tinsel_ir::mir::Origin;

use crate::constant::Number;
use crate::lexer::Word;

/// A name and its type.
pub type Field<'t> = (Word<'t>, TypeName<'t>);

pub enum Item<'t> {
    Const(Word<'t>, Expr<'t>),
    Struct { name: Word<'t>, is_packed: bool, fields: Vec<Field<'t>> },
    Static(Field<'t>, Option<Expr<'t>>),
    Function(Function<'t>),
}

pub struct Function<'t> {
    pub name: Word<'t>,
    pub params: Vec<Field<'t>>,
    pub is_variadic: bool,
    pub result: Option<TypeName<'t>>,
    /// `None` if it is `extern`.
    pub body: Option<Block<'t>>,
    /// The names that `&` is applied to.
    pub addressed: HashSet<&'t str>,
}

pub enum TypeName<'t> {
    Named(Word<'t>),
    Pointer { to: Box<TypeName<'t>>, is_volatile: bool, space: Option<Expr<'t>> },
    Array(Box<TypeName<'t>>, Expr<'t>),
}

pub type Block<'t> = Vec<(Origin, Statement<'t>)>;

pub enum Statement<'t> {
    Variable {
        name: Word<'t>,
        is_mutable: bool,
        ty: Option<TypeName<'t>>,
        value: Option<Expr<'t>>,
    },
    /// `a = b`, or with an operator `a += b`.
    Assign(Expr<'t>, Option<Word<'t>>, Expr<'t>),
    Evaluate(Expr<'t>),
    /// Each `if` and `else if`, and the `else`.
    If(Vec<(Expr<'t>, Block<'t>)>, Block<'t>),
    /// With no condition, `loop`.
    While(Option<Expr<'t>>, Block<'t>),
    For {
        name: Word<'t>,
        start: Expr<'t>,
        end: Expr<'t>,
        body: Block<'t>,
    },
    Break,
    Continue,
    Return(Option<Expr<'t>>),
}

pub struct Expr<'t> {
    pub at: Origin,
    pub kind: Box<ExprKind<'t>>,
}

pub enum ExprKind<'t> {
    Number(Number),
    Bool(bool),
    String(Vec<u8>),
    Name(Word<'t>),
    SizeOf(TypeName<'t>),
    Unary(&'t str, Expr<'t>),
    Binary(Word<'t>, Expr<'t>, Expr<'t>),
    Cast(Expr<'t>, TypeName<'t>),
    Call(Word<'t>, Vec<Expr<'t>>),
    Index(Expr<'t>, Expr<'t>),
    Member(Expr<'t>, Word<'t>),
    /// `{ a, b }`, which initialises an array or a struct.
    List(Vec<Expr<'t>>),
}
