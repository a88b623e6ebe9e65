//! Calls and `let`. Functions are inlined, and a local holds each value that is not as cheap as one.

use tinsel_tables::{Expr, ExprId, Function, ImmKindId, Leaf, Query};

use super::{Binding, Env, Typed};
use crate::check::Scope;
use crate::diagnostic::Checked;
use crate::syntax::ast::{Call, Name, Statement, Term};
use crate::{Diagnostic, Span, plural};

const QUERIES: [(&str, Query); 8] = [
    ("known_zero", Query::KnownZero),
    ("known_one", Query::KnownOne),
    ("sign_bits", Query::SignBits),
    ("one_use", Query::OneUse),
    ("unused", Query::Unused),
    ("lanes", Query::Lanes),
    ("is_phi", Query::IsPhi),
    ("is_constant", Query::IsConstant),
];
const SPECIAL_FUNCTIONS: [&str; 4] = ["has", "load", "undefined", "distance"];

impl Scope<'_> {
    pub(super) fn block(
        &mut self,
        statements: &[Statement],
        span: Span,
        env: &mut Env,
        expected: Option<ImmKindId>,
    ) -> Checked<Typed> {
        match statements {
            [Statement::Term(term)] => self.typed(term, env, expected),
            [Statement::Let(names, value), rest @ ..] if names.len() == 1 => {
                let (variables, locals) = (env.variables.len(), env.locals);
                let (binding, held) = self.hold(value, env)?;
                env.bind(&names[0].text, binding);
                let body = self.block(rest, span, env, expected)?;
                env.variables.truncate(variables);
                env.locals = locals;
                Ok(self.within(held, body))
            }
            _ => Err(Diagnostic::new(span, "expected any number of `let name = ...;` and then one expression")),
        }
    }

    /// What to bind a name to for `term`, and the local that must be set first unless the term is as cheap as one.
    pub(in crate::check) fn hold(&mut self, term: &Term, env: &mut Env) -> Checked<(Binding, Option<(u8, ExprId)>)> {
        if let Some(binding) = env.handle(term) {
            return Ok((binding, None));
        }
        let typed = self.typed(term, env, None)?;
        match self.node(typed.id) {
            Expr::Literal { .. } | Expr::Local(1..) => Ok((Binding::Computed(typed), None)),
            Expr::Leaf(leaf) if !matches!(leaf, Leaf::Undefined(_)) => Ok((Binding::Computed(typed), None)),
            _ => {
                let local = env.new_local(term.span)?;
                Ok((Binding::Computed(Typed { id: self.local(local), ..typed }), Some((local, typed.id))))
            }
        }
    }

    fn within(&mut self, held: Option<(u8, ExprId)>, body: Typed) -> Typed {
        let Some((local, value)) = held else { return body };
        Typed { id: self.intern(Expr::Let { local, value, body: body.id }), ..body }
    }

    pub(super) fn inline(
        &mut self,
        name: &Name,
        args: &[Term],
        env: &mut Env,
        expected: Option<ImmKindId>,
    ) -> Checked<Typed> {
        let function = *self.functions.find(name)?.1;
        check_arity(name, function.parameters.len(), args.len())?;
        let (locals, mut parameters, mut held) = (env.locals, Vec::new(), Vec::new());
        for (parameter, arg) in function.parameters.iter().zip(args) {
            let (binding, local) = self.hold(arg, env)?;
            parameters.push((parameter.text.clone(), binding));
            held.push(local);
        }
        let returns =
            function.returns.as_ref().map(|kind| Ok(ImmKindId(self.kinds.find(kind)?.0 as u8))).transpose()?;
        let mut inner = env.with_only(parameters);
        let body = self.typed(&function.body, &mut inner, returns.or(expected))?;
        (env.locals, env.terms) = (locals, inner.terms);
        Ok(held.into_iter().rev().fold(body, |body, local| self.within(local, body)))
    }

    pub(super) fn call(
        &mut self,
        call: &Call,
        span: Span,
        env: &mut Env,
        expected: Option<ImmKindId>,
    ) -> Checked<Typed> {
        let (name, text) = (&call.name, call.name.text.as_str());
        if self.insts.has(text) || call.annotation.is_some() || !call.mems.is_empty() || !call.binders.is_empty() {
            return Err(Diagnostic::new(span, "expected an expression, found an instruction"));
        }
        if self.functions.has(text) {
            return self.inline(name, &call.args, env, expected);
        }
        if let ("width", [value]) = (text, &call.args[..])
            && let Some(Binding::Window(window)) = env.handle(value)
        {
            return Ok(self.plain(window.bits).into());
        }
        let mut place = |term: &Term| match env.lookup(&term.name()?.text)? {
            Binding::Value { place, .. } => Some(place),
            _ => None,
        };
        let not_a_value =
            |term: &Term| Diagnostic::new(term.span, format!("`{text}` takes a value that the pattern names"));
        let query = QUERIES.iter().find(|query| query.0 == text && !self.kinds.has(text));
        let leaf = match (text, &call.args[..], query) {
            (_, [value], Some(query)) => Leaf::Query(query.1, place(value).ok_or_else(|| not_a_value(value))?),
            ("distance", [from, to], _) => {
                Leaf::Distance(place(from).ok_or_else(|| not_a_value(from))?, place(to).ok_or_else(|| not_a_value(to))?)
            }
            ("width", [value], _) if let Some(place) = place(value) => Leaf::Width(place),
            ("has", [feature], _) if let Some(feature) = feature.name() => {
                Leaf::Feature(self.features.find(feature)?.0 as u8)
            }
            ("undefined", [width], _) if env.in_does => Leaf::Undefined(self.number::<u8>(width)?.clamp(1, 128)),
            ("load", [address, bytes], _) if env.in_does => {
                let (address, bytes) = (self.expr(address, env)?, self.expr(bytes, env)?);
                return Ok(self.intern(Expr::Load { address, bytes }).into());
            }
            _ => return self.builtin(call, env).map(Typed::from),
        };
        Ok(self.leaf(leaf).into())
    }

    fn builtin(&mut self, call: &Call, env: &mut Env) -> Checked<ExprId> {
        let (name, text) = (&call.name, call.name.text.as_str());
        let special = || SPECIAL_FUNCTIONS.into_iter().chain(QUERIES.map(|query| query.0));
        if let Some(&(function, _, arity)) = Function::ALL.iter().find(|function| function.1 == text) {
            check_arity(name, arity, call.args.len())?;
            let args: Vec<_> = call.args.iter().map(|arg| self.expr(arg, env)).collect::<Checked<_>>()?;
            Ok(self.apply(function, &args))
        } else if self.kinds.has(text) {
            check_arity(name, 1, call.args.len())?;
            let (kind, value) = (ImmKindId(self.kinds.find(name)?.0 as u8), self.expr(&call.args[0], env)?);
            Ok(self.fits(kind, value))
        } else if self.compounds.has(text) {
            Err(Diagnostic::new(name.span, format!("expected an expression, found the compound operand `{text}`")))
        } else if special().any(|special| special == text) {
            Err(Diagnostic::new(name.span, format!("`{text}` cannot be used here with these arguments")))
        } else {
            let builtins = Function::ALL.iter().map(|function| function.1).chain(special());
            let candidates = builtins.chain(self.functions.names()).chain(self.kinds.names()).chain(self.insts.names());
            Err(Diagnostic::new(name.span, format!("unknown name `{text}`")).suggest(text, candidates))
        }
    }
}

pub fn check_arity(name: &Name, wanted: usize, given: usize) -> Checked<()> {
    if wanted == given {
        return Ok(());
    }
    Err(Diagnostic::new(name.span, format!("`{}` takes {}, but has {given}", name.text, plural(wanted, "argument"))))
}
