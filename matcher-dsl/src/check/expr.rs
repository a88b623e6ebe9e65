//! Compiles the bit-vector language. Functions are inlined, constants folded, and equal expressions shared.

use tinsel_tables::{
    Bits, Expr, ExprId, Flags, Function, ImmForm, ImmKindId, Leaf, MAX_LOCALS, MemField, PhysReg, Place, Query, apply,
};

use super::{Scope, plural};
use crate::diagnostic::Checked;
use crate::syntax::ast::{Call, Name, Statement, Term, TermKind};
use crate::{Diagnostic, Span, leak};

/// The deepest that an expression may be once its functions are inlined. It also stops recursion.
const MAX_DEPTH: usize = 200;
/// The most terms that one expression may inline.
const MAX_TERMS: usize = 100_000;

const QUERIES: [(&str, Query); 5] = [
    ("known_zero", Query::KnownZero),
    ("known_one", Query::KnownOne),
    ("sign_bits", Query::SignBits),
    ("one_use", Query::OneUse),
    ("unused", Query::Unused),
];
const MEM_FIELDS: [(&str, MemField); 5] = [
    ("size", MemField::Size),
    ("align", MemField::Align),
    ("space", MemField::Space),
    ("ordering", MemField::Ordering),
    ("volatile", MemField::Volatile),
];
const SPECIAL_FUNCTIONS: [&str; 4] = ["has", "load", "undefined", "distance"];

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
    depth: usize,
    terms: usize,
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

impl Scope<'_> {
    /// Ids past the limit wrap; [`Scope::typed`] reports that before any is used.
    pub(super) fn intern(&mut self, expr: Expr) -> ExprId {
        ExprId(self.exprs.insert_full(expr).0 as u16)
    }

    pub(super) fn node(&self, id: ExprId) -> Expr {
        self.exprs[usize::from(id.0)]
    }

    pub(super) fn leaf(&mut self, leaf: Leaf) -> ExprId {
        self.intern(Expr::Leaf(leaf))
    }

    pub(super) fn local(&mut self, local: u8) -> ExprId {
        self.intern(Expr::Local(local))
    }

    pub(super) fn literal(&mut self, bits: Bits) -> ExprId {
        self.intern(Expr::Literal { value: bits.unsigned() as i128, width: bits.width() as u8 })
    }

    pub(super) fn plain(&mut self, value: impl Into<i128>) -> ExprId {
        self.literal(Bits::number(value.into()))
    }

    pub(super) fn constant(&self, id: ExprId) -> Option<Bits> {
        if let Expr::Literal { value, width } = self.node(id) {
            Some(Bits::new(value as u128, width.into()))
        } else {
            None
        }
    }

    pub(super) fn apply(&mut self, function: Function, args: &[ExprId]) -> ExprId {
        let args = [0, 1, 2].map(|index| *args.get(index).unwrap_or(&args[0]));
        if let [Some(a), Some(b), Some(c)] = args.map(|arg| self.constant(arg))
            && let Some(folded) = apply(function, a, b, c)
        {
            return self.literal(folded);
        }
        self.intern(Expr::Apply(function, args))
    }

    pub(super) fn equals(&mut self, value: ExprId, number: i128) -> ExprId {
        let number = self.plain(number);
        self.apply(Function::Eq, &[value, number])
    }

    fn choose(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> ExprId {
        match self.constant(condition) {
            Some(known) if known.is_true() => then,
            Some(_) => otherwise,
            None => self.intern(Expr::If { condition, then, otherwise }),
        }
    }

    pub(super) fn both(&mut self, a: ExprId, b: ExprId) -> ExprId {
        let no = self.literal(Bits::truth(false));
        self.choose(a, b, no)
    }

    fn either(&mut self, a: ExprId, b: ExprId) -> ExprId {
        let yes = self.literal(Bits::truth(true));
        self.choose(a, yes, b)
    }

    fn in_range(&mut self, value: ExprId, low: i64, high: i64) -> ExprId {
        match self.constant(value) {
            Some(known) => self.literal(Bits::truth((low.into()..high.into()).contains(&known.signed()))),
            None => self.intern(Expr::InRange { value, low, high }),
        }
    }

    /// Whether `value`, sign-extended or cut to the kind's width, fits the kind.
    pub(super) fn fits(&mut self, kind: ImmKindId, value: ExprId) -> ExprId {
        let kind = self.kinds[kind.0.into()];
        let width = self.plain(kind.width);
        let value = self.apply(Function::SExt, &[value, width]);
        let mut tests = Vec::new();
        if (kind.min, kind.max) != (i64::MIN >> (64 - kind.width), i64::MAX >> (64 - kind.width)) {
            tests.push(self.in_range(value, kind.min, kind.max.saturating_add(1)));
        }
        if kind.step > 1 {
            let mask = self.plain(kind.step - 1);
            let low_bits = self.apply(Function::And, &[value, mask]);
            tests.push(self.equals(low_bits, 0));
        }
        tests.extend(kind.test.map(|body| self.intern(Expr::Let { local: 0, value, body })));
        tests.into_iter().reduce(|a, b| self.both(a, b)).unwrap_or_else(|| self.literal(Bits::truth(true)))
    }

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
            TermKind::Slice(value, high, low) => {
                let (value, width) = (self.expr(value, env)?, high - low + 1);
                match self.constant(value) {
                    Some(known) => self.literal(Bits::new(known.unsigned() >> low, width.into())),
                    None => self.intern(Expr::Slice { value, low: *low, width }),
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

    fn members_of(&self, kind: ImmKindId) -> &'static [&'static str] {
        if let ImmForm::Enum(members) = self.kinds[kind.0.into()].form { members } else { &[] }
    }

    /// The kind itself if it is an enum.
    pub(super) fn as_enum(&self, kind: ImmKindId) -> Option<ImmKindId> {
        (!self.members_of(kind).is_empty()).then_some(kind)
    }

    pub(super) fn member(&mut self, kind: ImmKindId, name: &str) -> Option<Typed> {
        let index = self.members_of(kind).iter().position(|member| *member == name)?;
        Some(Typed { id: self.plain(index as i128), member_of: Some(kind) })
    }

    fn name(&mut self, name: &Name, env: &mut Env, expected: Option<ImmKindId>) -> Checked<Typed> {
        let text = name.text.as_str();
        match env.lookup(text) {
            Some(Binding::Computed(typed)) => return Ok(typed),
            Some(Binding::Value { contents: Some(contents), .. }) => return Ok(contents.into()),
            Some(Binding::Deferred(term)) => return self.typed(&term, env, expected),
            Some(_) => {
                return Err(Diagnostic::new(
                    name.span,
                    format!("`{}` is not known until the program runs", shown(text)),
                )
                .help(format!("match it as `const {0}`, or ask about it, as in `known_zero({0})`", shown(text))));
            }
            None => {}
        }
        if let Some(typed) = expected.and_then(|kind| self.member(kind, text)).or_else(|| self.contextual(text, env)) {
            return Ok(typed);
        }
        if self.functions.has(text) {
            return self.inline(name, &[], env, expected);
        }
        let kinds = (0..self.kinds.entries.len()).map(|index| ImmKindId(index as u8));
        let owners: Vec<Typed> = kinds.filter_map(|kind| self.member(kind, text)).collect();
        match owners[..] {
            [only] => Ok(only),
            [Typed { member_of: Some(kind), .. }, ..] => {
                Err(Diagnostic::new(name.span, format!("several enums have a member `{text}`"))
                    .help(format!("say which, as in `{}.{text}`", self.kinds[kind.0.into()].name)))
            }
            _ => {
                let members = expected.map_or(&[][..], |kind| self.members_of(kind)).iter().copied();
                let fields = MEM_FIELDS.iter().map(|field| field.0).filter(|_| env.mem.is_some());
                let variables = env.variables.iter().map(|variable| variable.0.as_str());
                Err(Diagnostic::new(name.span, format!("unbound variable `{text}`"))
                    .suggest(text, variables.chain(members).chain(fields)))
            }
        }
    }

    /// The names that only `mem(...)` or `does` knows.
    fn contextual(&mut self, name: &str, env: &Env) -> Option<Typed> {
        if let Some((inst, index)) = env.mem {
            let field = |scope: &mut Self, field| scope.leaf(Leaf::Mem { inst, index, field });
            if let Some(&(_, found)) = MEM_FIELDS.iter().find(|field| field.0 == name) {
                let ordering = self.kinds.get("Ordering").filter(|_| found == MemField::Ordering);
                let member_of = ordering.map(|(kind, _)| ImmKindId(kind as u8));
                return Some(Typed { id: field(self, found), member_of });
            }
            if name == "atomic" {
                let ordering = field(self, MemField::Ordering);
                let not_atomic = self.equals(ordering, 0);
                return Some(self.equals(not_atomic, 0).into());
            }
            if name == "type" {
                let [width, seven, three] =
                    [self.leaf(Leaf::Width(Place { inst, operand: 0 })), self.plain(7), self.plain(3)];
                let padded = self.apply(Function::Add, &[width, seven]);
                return Some(self.apply(Function::LShr, &[padded, three]).into());
            }
        }
        let flag = Flags::named(name).map(|flag| Leaf::HasFlags(0, flag));
        let register = self.registers.get(name).map(|(index, _)| Leaf::Register(PhysReg(index as u8)));
        flag.or(register).filter(|_| env.in_does).map(|leaf| self.leaf(leaf).into())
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

    fn block(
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
    pub(super) fn hold(&mut self, term: &Term, env: &mut Env) -> Checked<(Binding, Option<(u8, ExprId)>)> {
        if let Some(binding @ Binding::Value { .. }) = term.name().and_then(|name| env.lookup(&name.text)) {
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

    fn inline(&mut self, name: &Name, args: &[Term], env: &mut Env, expected: Option<ImmKindId>) -> Checked<Typed> {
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
        let mut inner = Env { variables: parameters, used: Vec::new(), accesses: Vec::new(), mem: None, ..*env };
        let body = self.typed(&function.body, &mut inner, returns.or(expected))?;
        (env.locals, env.terms) = (locals, inner.terms);
        Ok(held.into_iter().rev().fold(body, |body, local| self.within(local, body)))
    }

    fn call(&mut self, call: &Call, span: Span, env: &mut Env, expected: Option<ImmKindId>) -> Checked<Typed> {
        let (name, text) = (&call.name, call.name.text.as_str());
        if self.insts.has(text) || call.annotation.is_some() || !call.mems.is_empty() || !call.binders.is_empty() {
            return Err(Diagnostic::new(span, "expected an expression, found an instruction"));
        }
        if self.functions.has(text) {
            return self.inline(name, &call.args, env, expected);
        }
        let mut place = |term: &Term| match env.lookup(&term.name()?.text)? {
            Binding::Value { place, .. } => Some(place),
            _ => None,
        };
        let not_a_value =
            |term: &Term| Diagnostic::new(term.span, format!("`{text}` takes a value that the pattern names"));
        let query = QUERIES.iter().find(|query| query.0 == text);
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
        } else if special().any(|special| special == text) {
            Err(Diagnostic::new(name.span, format!("`{text}` cannot be used here with these arguments")))
        } else {
            let builtins = Function::ALL.iter().map(|function| function.1).chain(special());
            let candidates = builtins.chain(self.functions.names()).chain(self.kinds.names()).chain(self.insts.names());
            Err(Diagnostic::new(name.span, format!("unknown name `{text}`")).suggest(text, candidates))
        }
    }

    /// Whether any node of an expression passes `test`.
    pub(super) fn any_node(&self, id: ExprId, test: &mut impl FnMut(Expr) -> bool) -> bool {
        let node = self.node(id);
        test(node) || node.children().any(|child| self.any_node(child, test))
    }
}

/// A variable's name without the mark that keeps a sub-pattern's own names apart.
pub(super) fn shown(name: &str) -> &str {
    name.split('\'').next().unwrap_or(name)
}

pub(super) fn check_arity(name: &Name, wanted: usize, given: usize) -> Checked<()> {
    if wanted == given {
        return Ok(());
    }
    Err(Diagnostic::new(name.span, format!("`{}` takes {}, but has {given}", name.text, plural(wanted, "argument"))))
}
