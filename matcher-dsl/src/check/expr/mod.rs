//! Compiles the bit-vector language.

mod calls;
mod env;
mod names;
mod nodes;

use tinsel_tables::{Bits, Expr, ExprId, Function, ImmKindId};

pub use self::calls::check_arity;
pub use self::env::{Binding, Env, Typed, Window, shown};
use super::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::{Term, TermKind};
use crate::{Diagnostic, leak};

/// The deepest that an expression may be once its functions are inlined. It also stops recursion.
const MAX_DEPTH: usize = 200;
/// The most terms that one expression may inline.
const MAX_TERMS: usize = 100_000;

impl Scope<'_> {
    /// The value of a term that must be constant.
    pub(super) fn number<T: TryFrom<i128>>(&mut self, term: &Term) -> Checked<T> {
        let id = self.expr(term, &mut Env::default())?;
        let bits = self.constant(id).ok_or_else(|| Diagnostic::new(term.span, "expected a constant"))?;
        T::try_from(bits.unsigned() as i128).map_err(|_| Diagnostic::new(term.span, "this number is out of range"))
    }

    pub(super) fn expr(&mut self, term: &Term, env: &mut Env) -> Checked<ExprId> {
        Ok(self.typed(term, env, None)?.id)
    }

    /// `expected` is the enum whose members may be named without qualifying them.
    pub(super) fn typed(&mut self, term: &Term, env: &mut Env, expected: Option<ImmKindId>) -> Checked<Typed> {
        (env.depth, env.terms) = (env.depth + 1, env.terms + 1);
        if env.depth > MAX_DEPTH || env.terms > MAX_TERMS {
            return Err(
                Diagnostic::new(term.span, "this expression is too large").help("a function cannot call itself")
            );
        }
        // A term adds only a few nodes of its own.
        if self.exprs.len() > usize::from(u16::MAX) - 1024 {
            return Err(Diagnostic::new(term.span, "the rule set has too many different expressions"));
        }
        let typed = self.term(term, env, expected);
        env.depth -= 1;
        typed
    }

    fn term(&mut self, term: &Term, env: &mut Env, expected: Option<ImmKindId>) -> Checked<Typed> {
        let id = match &term.kind {
            TermKind::Number { value, width } => self.literal(Bits::new(*value as u128, (*width).into())),
            TermKind::Name(name) => return self.name(name, env, expected),
            TermKind::Member(whole, name) if let Some(Binding::Compound(components, _)) = env.peek(&whole.text) => {
                let mut inner = env.with_only(components.clone());
                if inner.peek(&name.text).is_none() {
                    let error = Diagnostic::new(name.span, format!("`{}` has no `{}`", whole.text, name.text));
                    return Err(error.suggest(&name.text, components.iter().map(|component| component.0.as_str())));
                }
                return self.name(name, &mut inner, None);
            }
            TermKind::Member(kind, member) => {
                let kind = ImmKindId(self.kinds.find(kind)?.0 as u8);
                return self.member(kind, &member.text).ok_or_else(|| {
                    Diagnostic::new(member.span, format!("unknown member `{}`", member.text))
                        .suggest(&member.text, self.members_of(kind).iter().copied())
                });
            }
            TermKind::Call(call) => return self.call(call, term.span, env, expected),
            TermKind::Unary(operator, operand) => {
                let (operand, zero) = (self.expr(operand, env)?, self.plain(0));
                match operator {
                    '-' => self.apply(Function::Sub, &[zero, operand]),
                    '~' => self.apply(Function::Not, &[operand]),
                    _ => self.equals(operand, 0),
                }
            }
            TermKind::Binary(operator, left, right) => self.binary(operator, left, right, env)?,
            TermKind::Slice(value, high, low) if let Some(Binding::Window(window)) = env.handle(value) => {
                self.read_window(window, Some((*high, *low)), term.span)?
            }
            TermKind::Slice(_, 128.., _) => {
                return Err(Diagnostic::new(term.span, "only a register operand has bits above 127"));
            }
            TermKind::Slice(value, high, low) => {
                let (value, low, width) = (self.expr(value, env)?, *low as u8, (high - low + 1) as u8);
                match self.constant(value) {
                    Some(known) => self.literal(Bits::new(known.unsigned() >> low, width.into())),
                    None => self.intern(Expr::Slice { value, low, width }),
                }
            }
            TermKind::If(condition, then, Some(otherwise)) => {
                let condition = self.expr(condition, env)?;
                let then = self.typed(then, env, expected)?;
                let otherwise = self.typed(otherwise, env, then.member_of.or(expected))?;
                return Ok(Typed { id: self.choose(condition, then.id, otherwise.id), ..then });
            }
            TermKind::Match(value, arms) => return self.matching(value, arms, env, expected),
            TermKind::Block(statements) => return self.block(statements, term.span, env, expected),
            TermKind::If(..) => {
                return Err(Diagnostic::new(term.span, "this `if` gives a value, so it needs an `else`"));
            }
            _ => return Err(Diagnostic::new(term.span, "expected an expression")),
        };
        Ok(id.into())
    }

    fn binary(&mut self, operator: &str, left: &Term, right: &Term, env: &mut Env) -> Checked<ExprId> {
        let Typed { id: a, member_of } = self.typed(left, env, None)?;
        if operator == "in" {
            return self.membership(a, right, env, member_of);
        }
        let b = self.typed(right, env, member_of)?.id;
        let less = if operator.ends_with('u') { Function::ULt } else { Function::SLt };
        let (function, args, negated) = match operator {
            "&&" => return Ok(self.both(a, b)),
            "||" => return Ok(self.either(a, b)),
            "!=" => (Function::Eq, [a, b], true),
            ">" | ">u" => (less, [b, a], false),
            "<=" | "<=u" => (less, [b, a], true),
            ">=" | ">=u" => (less, [a, b], true),
            _ => match Function::ALL.iter().find(|function| function.1 == operator) {
                Some(function) => (function.0, [a, b], false),
                None => return Err(Diagnostic::new(left.span.to(right.span), "a range belongs after `in`")),
            },
        };
        let result = self.apply(function, &args);
        Ok(if negated { self.equals(result, 0) } else { result })
    }

    fn membership(&mut self, value: ExprId, set: &Term, env: &mut Env, kind: Option<ImmKindId>) -> Checked<ExprId> {
        match &set.kind {
            TermKind::Array(members) if members.len() > MAX_DEPTH => {
                Err(Diagnostic::new(set.span, format!("a set has at most {MAX_DEPTH} members")))
            }
            TermKind::Array(members) if !members.is_empty() => {
                let mut found = None;
                for member in members.iter().rev() {
                    let member = self.typed(member, env, kind)?.id;
                    let equal = self.apply(Function::Eq, &[value, member]);
                    found = Some(found.map_or(equal, |rest| self.either(equal, rest)));
                }
                Ok(found.unwrap_or(value))
            }
            TermKind::Binary(operator, low, high) if operator == ".." => {
                let (low, high) = (self.typed(low, env, kind)?.id, self.typed(high, env, kind)?.id);
                let known = |id| self.constant(id).and_then(|bits| i64::try_from(bits.signed()).ok());
                if let (Some(low), Some(high)) = (known(low), known(high)) {
                    return Ok(self.in_range(value, low, high));
                }
                let [too_low, below_high] = [low, high].map(|bound| self.apply(Function::SLt, &[value, bound]));
                let from_low = self.equals(too_low, 0);
                Ok(self.both(from_low, below_high))
            }
            _ => Err(Diagnostic::new(set.span, "expected `low..high` or `[a, b]`")),
        }
    }

    /// The last arm takes every value that the others do not.
    fn matching(
        &mut self,
        value: &Term,
        arms: &[(Term, Term)],
        env: &mut Env,
        mut expected: Option<ImmKindId>,
    ) -> Checked<Typed> {
        let value = self.typed(value, env, None)?;
        // A function's parameter does not say which enum it takes, but the result often does.
        let keys_of = value.member_of.or(expected);
        let mut cases = Vec::new();
        for (key, result) in arms {
            let is_default = key.name().is_some_and(|name| name.text == "_");
            let key = (!is_default).then(|| self.typed(key, env, keys_of)).transpose()?.map(|key| key.id);
            let result = self.typed(result, env, expected)?;
            expected = result.member_of.or(expected);
            cases.push((key, result.id));
        }
        let (_, last) = cases.pop().expect("the grammar requires an arm");
        let id = self.lookup_table(value, &cases, last).unwrap_or_else(|| {
            cases.iter().rev().fold(last, |otherwise, &(key, result)| {
                let Some(key) = key else { return result };
                let equal = self.apply(Function::Eq, &[value.id, key]);
                self.choose(equal, result, otherwise)
            })
        });
        Ok(Typed { id, member_of: expected })
    }

    /// A `match` from an enum to constants is one load.
    fn lookup_table(&mut self, index: Typed, cases: &[(Option<ExprId>, ExprId)], last: ExprId) -> Option<ExprId> {
        let small =
            |id| self.constant(id).filter(|bits| bits.width() == 0).and_then(|bits| i32::try_from(bits.signed()).ok());
        let mut values = vec![small(last)?; self.members_of(index.member_of?).len()];
        for &(key, result) in cases.iter().rev() {
            *values.get_mut(usize::try_from(small(key?)?).ok()?)? = small(result)?;
        }
        self.constant(index.id).is_none().then(|| self.intern(Expr::Lookup { index: index.id, values: leak(values) }))
    }
}
