//! Builds terms, putting each family variable's value in its place.

use std::iter::Peekable;

use tinsel_tables::{Flags, RegInfo};

use super::ast::{Call, Mem, Name, Statement, Term, TermKind};
use super::parse::{Node, Rule};
use crate::Diagnostic;
use crate::diagnostic::Checked;

/// The most operators and operands in one chain, which bounds the depth of its tree.
pub const MAX_CHAIN: usize = 128;

/// Binary operators, loosest first.
const PRECEDENCE: [&[&str]; 11] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<", "<=", ">", ">=", "<u", "<=u", ">u", ">=u", "in"],
    &[".."],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>", ">>s"],
    &["++"],
    &["+", "-"],
    &["*", "/", "%", "/u", "%u"],
];

/// The variables of the families around the node being read.
#[derive(Default)]
pub struct Family {
    variables: Vec<(String, Term)>,
}

impl Family {
    /// Returns what [`Family::unbind`] needs.
    pub fn bind(&mut self, variables: impl Iterator<Item = (String, Term)>) -> usize {
        let outer = self.variables.len();
        self.variables.extend(variables);
        outer
    }

    pub fn unbind(&mut self, outer: usize) {
        self.variables.truncate(outer);
    }

    fn value(&self, name: &str) -> Option<&Term> {
        self.variables.iter().rev().find(|variable| variable.0 == name).map(|variable| &variable.1)
    }

    /// A variable's value as it reads within a name or a string.
    fn spelling(&self, name: &str) -> Option<String> {
        match &self.value(name)?.kind {
            TermKind::Name(Name { text, .. }) | TermKind::Text(text) => Some(text.clone()),
            TermKind::Number { value, .. } => Some(value.to_string()),
            _ => None,
        }
    }

    pub fn name(&self, node: &Node<'_>) -> Checked<Name> {
        match self.value(node.text) {
            Some(Term { kind: TermKind::Name(name), .. }) => Ok(name.clone()),
            Some(other) => Err(Diagnostic::new(other.span, "expected a name").label(node.span, "it is used here")),
            None => {
                let parts = node.text.split('#').map(|part| self.spelling(part).unwrap_or_else(|| part.to_owned()));
                Ok(Name { text: parts.collect(), span: node.span })
            }
        }
    }

    pub fn names<'a>(&self, nodes: impl IntoIterator<Item = &'a Node<'a>>) -> Checked<Vec<Name>> {
        nodes.into_iter().map(|node| self.name(node)).collect()
    }

    /// A string's contents, with each `{variable}` replaced.
    pub fn string(&self, node: &Node<'_>) -> String {
        let variables = self.variables.iter().rev().filter_map(|(name, _)| Some((name, self.spelling(name)?)));
        let contents = node.text[1..node.text.len() - 1].to_owned();
        variables.fold(contents, |text, (name, spelling)| text.replace(&format!("{{{name}}}"), &spelling))
    }

    /// A literal number, or a variable that holds one.
    pub fn count<T: TryFrom<i128>>(&self, node: &Node<'_>) -> Checked<T> {
        match self.primary(node)?.kind {
            TermKind::Number { value, .. } => {
                T::try_from(value).map_err(|_| Diagnostic::new(node.span, format!("{value} is too large here")))
            }
            _ => Err(Diagnostic::new(node.span, "expected a number")),
        }
    }

    /// The highest and lowest bit.
    pub fn slice(&self, node: &Node<'_>) -> Checked<(u16, u16)> {
        let high = self.count(&node.children[0])?;
        let low = node.children.get(1).map_or(Ok(high), |low| self.count(low))?;
        if low > high || high - low > 127 || high >= RegInfo::MAX_BITS {
            return Err(Diagnostic::new(node.span, "a slice is `[high:low]`, and has at most 128 bits of a register"));
        }
        Ok((high, low))
    }

    pub fn terms(&self, nodes: &[Node<'_>]) -> Checked<Vec<Term>> {
        nodes.iter().map(|node| self.term(node)).collect()
    }

    pub fn term(&self, node: &Node<'_>) -> Checked<Term> {
        if node.children.len() > MAX_CHAIN {
            return Err(Diagnostic::new(node.span, "this expression is too long").help("name parts of it with `fn`"));
        }
        self.binary(&mut node.children.iter().peekable(), 0)
    }

    fn binary<'a>(&self, nodes: &mut Peekable<impl Iterator<Item = &'a Node<'a>>>, loosest: usize) -> Checked<Term> {
        let level = |node: &Node<'_>| PRECEDENCE.iter().position(|level| level.contains(&node.text)).unwrap_or(0);
        let mut left = self.unary(nodes)?;
        while let Some(operator) = nodes.next_if(|operator| level(operator) >= loosest) {
            let right = self.binary(nodes, level(operator) + 1)?;
            let span = left.span.to(right.span);
            left = Term { kind: TermKind::Binary(operator.text.to_owned(), left.into(), right.into()), span };
        }
        Ok(left)
    }

    fn unary<'a>(&self, nodes: &mut Peekable<impl Iterator<Item = &'a Node<'a>>>) -> Checked<Term> {
        let node = nodes.next().expect("the grammar puts an operand after each operator");
        if let (Rule::prefix, Some(operator)) = (node.rule, node.text.chars().next()) {
            let operand = self.unary(nodes)?;
            let span = node.span.to(operand.span);
            let kind = match operand.kind {
                TermKind::Number { value, width: 0 } if operator == '-' => {
                    TermKind::Number { value: value.wrapping_neg(), width: 0 }
                }
                _ => TermKind::Unary(operator, operand.into()),
            };
            return Ok(Term { kind, span });
        }
        let mut term = self.primary(node)?;
        while let Some(slice) = nodes.next_if(|next| next.rule == Rule::slice) {
            let (high, low) = self.slice(slice)?;
            term = Term { kind: TermKind::Slice(term.into(), high, low), span: node.span.to(slice.span) };
        }
        Ok(term)
    }

    pub fn primary(&self, node: &Node<'_>) -> Checked<Term> {
        let children = &node.children[..];
        let typed = |term: Term, types: Option<&Node<'_>>| match types {
            Some(types) => Ok(TermKind::Typed(term.into(), self.name(types)?)),
            None => Ok(term.kind),
        };
        let kind = match (node.rule, children) {
            (Rule::number | Rule::binary, _) => number(node)?,
            (Rule::string, _) => TermKind::Text(self.string(node)),
            (Rule::name, _) => match self.value(node.text) {
                Some(value) => value.kind.clone(),
                None => TermKind::Name(self.name(node)?),
            },
            (Rule::variable, [name, member]) if member.rule == Rule::member => {
                TermKind::Member(self.name(name)?, self.name(&member.children[0])?)
            }
            (Rule::variable, _) => typed(self.primary(&children[0])?, children.get(1))?,
            (Rule::constant, _) => {
                typed(Term { kind: TermKind::Const(self.name(&children[0])?), span: node.span }, children.get(1))?
            }
            (Rule::choice, _) if children.len() <= MAX_CHAIN => self.choice(children)?.kind,
            (Rule::matching, [value, arms @ ..]) if arms.len() <= MAX_CHAIN => {
                let arms = arms.iter().map(|arm| Ok((self.term(&arm.children[0])?, self.term(&arm.children[1])?)));
                TermKind::Match(self.term(value)?.into(), arms.collect::<Checked<_>>()?)
            }
            (Rule::block, _) if children.len() <= MAX_CHAIN => TermKind::Block(self.statements(children)?),
            (Rule::choice | Rule::matching | Rule::block, _) => {
                return Err(Diagnostic::new(node.span, format!("this has more than {MAX_CHAIN} parts")));
            }
            (Rule::tuple, [only]) => self.term(only)?.kind,
            (Rule::tuple, _) => TermKind::Tuple(self.terms(children)?),
            (Rule::array, _) => TermKind::Array(self.terms(children)?),
            (Rule::call, _) => TermKind::Call(self.call(node)?.into()),
            _ => return self.term(node),
        };
        Ok(Term { kind, span: node.span })
    }

    fn choice(&self, nodes: &[Node<'_>]) -> Checked<Term> {
        let [condition, then, rest @ ..] = nodes else { return self.primary(&nodes[0]) };
        let otherwise = (!rest.is_empty()).then(|| self.choice(rest).map(Box::new)).transpose()?;
        let kind = TermKind::If(self.term(condition)?.into(), self.primary(then)?.into(), otherwise);
        Ok(Term { kind, span: condition.span.to(then.span) })
    }

    fn call(&self, node: &Node<'_>) -> Checked<Call> {
        let inside = |rule| node.all(rule).flat_map(|part| &part.children);
        let annotation = node.find(Rule::annotation).map(|parts| match &parts.children[0] {
            first if first.rule == Rule::term => {
                Ok(Term { kind: TermKind::Array(self.terms(&parts.children)?), span: first.span })
            }
            name => self.primary(name),
        });
        Ok(Call {
            binders: self.names(inside(Rule::binders))?,
            flags: node.all(Rule::flag).filter_map(|flag| Flags::named(flag.text)).fold(Flags::NONE, |a, b| a | b),
            name: self.names(node.all(Rule::name))?.remove(0),
            annotation: annotation.transpose()?,
            args: inside(Rule::tuple).map(|arg| self.term(arg)).collect::<Checked<_>>()?,
            mems: self.mems(node)?,
        })
    }

    /// The `mem(...)` parts of a node.
    pub fn mems(&self, node: &Node<'_>) -> Checked<Vec<Mem>> {
        let mem = |mem: &Node<'_>| {
            let index = mem.find(Rule::number).map(|index| self.count(index)).transpose()?;
            Ok(Mem { index, entries: self.statements(&mem.children[index.iter().len()..])?, span: mem.span })
        };
        node.all(Rule::mem).map(mem).collect()
    }

    fn statements(&self, nodes: &[Node<'_>]) -> Checked<Vec<Statement>> {
        nodes.iter().map(|node| self.statement(node)).collect()
    }

    pub fn statement(&self, node: &Node<'_>) -> Checked<Statement> {
        Ok(match (node.rule, &node.children[..]) {
            (Rule::binding, [names, value]) => Statement::Let(self.names(&names.children)?, self.term(value)?),
            (Rule::assignment, [name, value]) => {
                // The left side is a result or a keyword of `mem`, which a family variable of that name must not hide.
                Statement::Assign(Name { text: name.text.to_owned(), span: name.span }, self.term(value)?)
            }
            (Rule::sliced_assignment, [name, slice, value]) => {
                Statement::AssignSlice(self.name(name)?, self.slice(slice)?, self.term(value)?)
            }
            _ => Statement::Term(self.term(node)?),
        })
    }
}

fn number(node: &Node<'_>) -> Checked<TermKind> {
    let text = node.text.replace('_', "");
    let (digits, radix) = match (text.strip_prefix("0x"), text.strip_prefix("0b")) {
        (Some(digits), _) => (digits, 16),
        (_, Some(digits)) => (digits, 2),
        _ => (text.as_str(), if node.rule == Rule::binary { 2 } else { 10 }),
    };
    let width = if radix == 2 { digits.len() } else { 0 };
    match u128::from_str_radix(digits, radix) {
        Ok(value) if width <= 128 => Ok(TermKind::Number { value: value as i128, width: width as u8 }),
        _ => Err(Diagnostic::new(node.span, "expected a number of at most 128 bits")),
    }
}
