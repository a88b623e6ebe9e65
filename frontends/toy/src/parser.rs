//! Tokens to a tree, by recursive descent.

use std::collections::HashSet;

use tinsel_ir::{Error, Result};

use crate::ast::{Block, Expr, ExprKind, Field, Function, Item, Statement, TypeName};
use crate::constant::Number;
use crate::error;
use crate::lexer::{Word, is_word, unquote};

/// Bounds the height of the tree, and so the stack that walking it takes.
const MAX_DEPTH: usize = 128;
const KEYWORDS: &str = "as break const continue else extern false fn for if in let loop packed return sizeof static \
    struct true var volatile while";
/// From the loosest to the tightest.
const OPERATORS: [&str; 10] = ["||", "&&", "== != < <= > >=", "|", "^", "&", "<< >>", "+ -", "* / %", "as"];

struct Parser<'a, 't> {
    /// It never runs out, since the token for the end is not passed.
    tokens: &'a [Word<'t>],
    depth: usize,
    /// The greatest depth in the expression being read, counting the operators that have since gone above it.
    deepest: usize,
    addressed: HashSet<&'t str>,
}

pub fn parse<'t>(tokens: &[Word<'t>]) -> Result<Vec<Item<'t>>> {
    let (mut parser, mut items) = (Parser { tokens, depth: 0, deepest: 0, addressed: HashSet::new() }, Vec::new());
    while !parser.peek().text.is_empty() {
        items.push(parser.item()?);
    }
    Ok(items)
}

impl<'t> Parser<'_, 't> {
    fn peek(&self) -> Word<'t> {
        self.tokens[0]
    }

    fn next(&mut self) -> Word<'t> {
        let token = self.peek();
        self.tokens = &self.tokens[usize::from(!token.text.is_empty())..];
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        self.peek().text == text && !self.next().text.is_empty()
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> Error {
        match self.peek() {
            Word { text: "", at } => error(at, format!("expected {what}, but the file ends")),
            Word { text, at } => error(at, format!("expected {what}, found `{text}`")),
        }
    }

    fn name(&mut self, what: &str) -> Result<Word<'t>> {
        let text = self.peek().text;
        let is_name = text.starts_with(|c: char| is_word(c) && !c.is_ascii_digit());
        if is_name && !KEYWORDS.split(' ').any(|word| word == text) {
            Ok(self.next())
        } else {
            Err(self.expected(what))
        }
    }

    /// What follows `text`, if that is next.
    fn after<T>(&mut self, text: &str, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.eat(text).then(|| parse(self)).transpose()
    }

    fn between<T>(&mut self, open: &str, parse: impl FnOnce(&mut Self) -> Result<T>, close: &str) -> Result<T> {
        self.expect(open)?;
        let inside = parse(self)?;
        self.expect(close).map(|()| inside)
    }

    /// Items with commas between them, up to but not including `...` or a closing bracket.
    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !matches!(self.peek().text, ")" | "}" | "...") {
            items.push(item(self)?);
            if !self.eat(",") {
                break;
            }
        }
        Ok(items)
    }

    fn reach(&mut self, depth: usize) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_DEPTH {
            return Err(error(self.peek().at, format!("blocks and operators nest at most {MAX_DEPTH} deep")));
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let outer = std::mem::take(&mut self.deepest);
        let inside = self.reach(self.depth).and_then(|()| parse(self));
        (self.depth, self.deepest) = (self.depth - 1, self.deepest.max(outer));
        inside
    }

    fn item(&mut self) -> Result<Item<'t>> {
        let item = match self.peek().text {
            "fn" | "extern" => return self.function().map(Item::Function),
            "struct" | "packed" => {
                let is_packed = self.eat("packed");
                self.expect("struct")?;
                let name = self.name("a name")?;
                return Ok(Item::Struct { name, is_packed, fields: self.between("{", |p| p.list(Self::field), "}")? });
            }
            _ if self.eat("const") => Item::Const(self.name("a name")?, self.expect("=").and_then(|()| self.expr())?),
            _ if self.eat("static") => Item::Static(self.field()?, self.after("=", Self::expr)?),
            _ => return Err(self.expected("`fn`, `extern`, `struct`, `static` or `const`")),
        };
        self.expect(";").map(|()| item)
    }

    fn function(&mut self) -> Result<Function<'t>> {
        let is_extern = self.eat("extern");
        self.expect("fn")?;
        let name = self.name("a name")?;
        let (params, is_variadic) =
            self.between("(", |p| Ok((p.list(Self::field)?, is_extern && p.eat("..."))), ")")?;
        let result = self.after("->", Self::type_name)?;
        let body = if is_extern { self.expect(";").map(|()| None)? } else { Some(self.block()?) };
        Ok(Function { name, params, is_variadic, result, body, addressed: std::mem::take(&mut self.addressed) })
    }

    fn field(&mut self) -> Result<Field<'t>> {
        Ok((self.name("a name")?, self.expect(":").and_then(|()| self.type_name())?))
    }

    fn type_name(&mut self) -> Result<TypeName<'t>> {
        self.nested(|p| {
            if p.eat("*") {
                let is_volatile = p.eat("volatile");
                let space = p.after("space", |p| p.between("(", Self::expr, ")"))?;
                Ok(TypeName::Pointer { is_volatile, space, to: p.type_name()?.into() })
            } else if p.eat("[") {
                Ok(TypeName::Array(p.type_name()?.into(), p.between(";", Self::expr, "]")?))
            } else {
                p.name("a type").map(TypeName::Named)
            }
        })
    }

    fn block(&mut self) -> Result<Block<'t>> {
        let mut statements = Vec::new();
        self.expect("{")?;
        while !matches!(self.peek().text, "}" | "") {
            statements.push((self.peek().at, self.nested(Self::statement)?));
        }
        self.expect("}").map(|()| statements)
    }

    fn statement(&mut self) -> Result<Statement<'t>> {
        if self.eat("if") {
            let mut arms = Vec::new();
            loop {
                arms.push((self.expr()?, self.block()?));
                if !self.eat("else") {
                    return Ok(Statement::If(arms, Vec::new()));
                } else if !self.eat("if") {
                    return Ok(Statement::If(arms, self.block()?));
                }
            }
        } else if self.eat("for") {
            let (name, start) = (self.name("a name")?, self.between("in", Self::expr, "..")?);
            Ok(Statement::For { name, start, end: self.expr()?, body: self.block()? })
        } else if self.eat("loop") || self.peek().text == "while" {
            Ok(Statement::While(self.after("while", Self::expr)?, self.block()?))
        } else {
            let statement = self.simple_statement()?;
            self.expect(";").map(|()| statement)
        }
    }

    fn simple_statement(&mut self) -> Result<Statement<'t>> {
        Ok(match self.peek().text {
            "let" | "var" => Statement::Variable {
                is_mutable: self.next().text == "var",
                name: self.name("a name")?,
                ty: self.after(":", Self::type_name)?,
                value: self.after("=", Self::expr)?,
            },
            _ if self.eat("break") => Statement::Break,
            _ if self.eat("continue") => Statement::Continue,
            _ if self.eat("return") => Statement::Return((self.peek().text != ";").then(|| self.expr()).transpose()?),
            _ => match (self.expr()?, self.peek().text.strip_suffix('=')) {
                (expr, None) => Statement::Evaluate(expr),
                (place, Some(text)) => {
                    let operator = Word { text, at: self.next().at };
                    Statement::Assign(place, Some(operator).filter(|_| !text.is_empty()), self.expr()?)
                }
            },
        })
    }

    fn expr(&mut self) -> Result<Expr<'t>> {
        self.nested(|p| p.binary(0))
    }

    fn binary(&mut self, loosest: usize) -> Result<Expr<'t>> {
        let mut left = self.unary()?;
        let level_of = |text| OPERATORS.iter().position(|level| level.split(' ').any(|operator| operator == text));
        while let Some(level) = level_of(self.peek().text).filter(|&level| level >= loosest) {
            self.reach(self.deepest + 1)?;
            let (at, operator) = (left.at, self.next());
            let kind = match operator.text {
                "as" => ExprKind::Cast(left, self.type_name()?),
                _ => ExprKind::Binary(operator, left, self.nested(|p| p.binary(level + 1))?),
            };
            left = Expr { at, kind: kind.into() };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr<'t>> {
        let Word { text, at } = self.peek();
        if matches!(text, "-" | "!" | "~" | "*" | "&") {
            self.next();
            let operand = self.nested(Self::unary)?;
            if let ("&", ExprKind::Name(name)) = (text, &*operand.kind) {
                self.addressed.insert(name.text);
            }
            return Ok(Expr { at, kind: ExprKind::Unary(text, operand).into() });
        }
        let mut expr =
            if text == "(" { self.between("(", Self::expr, ")")? } else { Expr { at, kind: self.primary()?.into() } };
        while matches!(self.peek().text, "." | "[") {
            self.reach(self.deepest + 1)?;
            let kind = match self.after(".", |p| p.name("a member's name"))? {
                Some(name) => ExprKind::Member(expr, name),
                None => ExprKind::Index(expr, self.between("[", Self::expr, "]")?),
            };
            expr = Expr { at, kind: kind.into() };
        }
        Ok(expr)
    }

    fn primary(&mut self) -> Result<ExprKind<'t>> {
        let Word { text, at } = self.peek();
        Ok(match text.as_bytes() {
            [b'0'..=b'9', ..] => ExprKind::Number(Number::parse(self.next())?),
            [b'"', ..] => ExprKind::String(unquote(self.next())?),
            [b'\'', ..] => match unquote(self.next())?[..] {
                [byte] => ExprKind::Number(Number::Integer(byte.into())),
                _ => return Err(error(at, "a character is one byte").note("a string has double quotes")),
            },
            b"true" | b"false" => ExprKind::Bool(self.next().text == "true"),
            b"{" => ExprKind::List(self.between("{", |p| p.list(Self::expr), "}")?),
            _ if self.eat("sizeof") => ExprKind::SizeOf(self.between("(", Self::type_name, ")")?),
            _ => match self.name("a value")? {
                name if self.peek().text == "(" => {
                    ExprKind::Call(name, self.between("(", |p| p.list(Self::expr), ")")?)
                }
                name => ExprKind::Name(name),
            },
        })
    }
}
