//! `intrinsic` declarations: the generic code that a frontend builds for a call.

use tinsel_tables::{
    Annotation, ImmForm, ImmKindId, Intrinsic, Leaf, OperandKind, Parameter, Place, Props, Recipe, TypeSet,
};

use super::Scope;
use super::expr::{Binding, Env, check_arity};
use crate::diagnostic::Checked;
use crate::syntax::ast::{self, Call, Name, Statement, Term, TermKind};
use crate::{Diagnostic, leak, leak_str, plural};

/// The variadic opcodes that a definition can use. Each has an operand for every lane.
const BY_LANE: [&str; 2] = ["G_BUILD_VECTOR", "G_SHUFFLE_VECTOR"];

impl Scope<'_> {
    pub(super) fn add_intrinsic(&mut self, declared: &ast::Intrinsic) -> Checked<()> {
        let env = &mut Env::default();
        let result = match &declared.result {
            Some(result) => Some(self.typed_name(result, env)?),
            None => self.number_name(&Name { text: String::new(), ..declared.name }, false, env).map(|()| None)?,
        };
        let parameter = |term: &Term| match &term.kind {
            TermKind::Const(name) => self.number_name(name, true, env).map(|()| Parameter::Constant),
            _ => self.typed_name(term, env).map(Parameter::Value),
        };
        let parameters = leak(declared.parameters.iter().map(parameter).collect::<Checked<Vec<_>>>()?);
        let guard = declared.guard.as_ref().map(|guard| self.expr(guard, env)).transpose()?;
        let body = self.recipe(&declared.body, env);
        // Even one with a mistake is declared, so that its users are not blamed too.
        let (name, checked) = (leak_str(&declared.name.text), *body.as_ref().unwrap_or(&Recipe::All(&[])));
        self.intrinsics.push(Intrinsic { name, parameters, result, guard, body: checked });
        body.map(drop)
    }

    /// Binds `x` or `x: types`.
    fn typed_name(&mut self, term: &Term, env: &mut Env) -> Checked<TypeSet> {
        let (name, types) = match &term.kind {
            TermKind::Typed(inner, types) => (inner.name(), *self.types.find(types)?.1),
            _ => (term.name(), TypeSet::ANY),
        };
        let name = name.ok_or_else(|| Diagnostic::new(term.span, "expected `x`, `x: TYPES` or `const x`"))?;
        self.number_name(name, false, env).map(|()| types)
    }

    /// Gives a name the next number.
    fn number_name(&mut self, name: &Name, is_constant: bool, env: &mut Env) -> Checked<()> {
        let number = u8::try_from(env.variables.len());
        let place = Place::root(number.map_err(|_| Diagnostic::new(name.span, "this definition has too many names"))?);
        let binding = match is_constant {
            true => Binding::Computed(self.leaf(Leaf::Operand(place)).into()),
            false => Binding::Value { place, contents: None },
        };
        env.bind(&name.text, binding);
        Ok(())
    }

    fn recipe(&mut self, term: &Term, env: &mut Env) -> Checked<Recipe> {
        let is_intrinsic = |name: &Name| self.intrinsics.iter().any(|earlier| earlier.name == name.text);
        Ok(match &term.kind {
            TermKind::Name(name) if let Some(Binding::Value { place, .. }) = env.peek(&name.text) => {
                Recipe::Named(place.operand)
            }
            TermKind::Call(call) if self.insts.has(&call.name.text) => self.op_recipe(call, env)?,
            TermKind::Call(call) if is_intrinsic(&call.name) => self.call_recipe(call, env)?,
            TermKind::If(condition, then, otherwise) => {
                let (condition, then) = (self.expr(condition, env)?, self.recipe(then, env)?);
                let otherwise = otherwise.as_ref().map_or(Ok(Recipe::All(&[])), |term| self.recipe(term, env))?;
                Recipe::If(condition, leak([then, otherwise]))
            }
            TermKind::Block(statements) => self.block_recipe(statements, env)?,
            TermKind::Tuple(terms) => Recipe::All(self.recipes(terms, env)?),
            _ => Recipe::Number(self.expr(term, env)?),
        })
    }

    fn recipes(&mut self, terms: &[Term], env: &mut Env) -> Checked<&'static [Recipe]> {
        terms.iter().map(|term| self.recipe(term, env)).collect::<Checked<Vec<_>>>().map(leak)
    }

    fn block_recipe(&mut self, statements: &[Statement], env: &mut Env) -> Checked<Recipe> {
        let (names, term, rest) = match statements {
            [] => return Ok(Recipe::All(&[])),
            [Statement::Term(last)] => return self.recipe(last, env),
            [Statement::Term(term), rest @ ..] => (&[][..], term, rest),
            [Statement::Let(names, term), rest @ ..] => (&names[..], term, rest),
            [Statement::Assign(name, _) | Statement::AssignSlice(name, ..), ..] => {
                return Err(Diagnostic::new(name.span, "expected `let`"));
            }
        };
        let (first, outer) = (self.recipe(term, env)?, env.variables.len());
        names.iter().try_for_each(|name| self.number_name(name, is_number(first), env))?;
        let rest = self.block_recipe(rest, env)?;
        env.variables.truncate(outer);
        Ok(Recipe::Let(names.len() as u8, leak([first, rest])))
    }

    fn op_recipe(&mut self, call: &Call, env: &mut Env) -> Checked<Recipe> {
        let (opcode, info) = self.opcode(&call.name)?;
        let is_by_lane = BY_LANE.contains(&info.name);
        let is_plain = is_by_lane || !info.props.intersects(Props::VARIADIC | Props::TERMINATOR) && info.accesses < 2;
        if !info.props.contains(Props::GENERIC) || !is_plain {
            return Err(Diagnostic::new(call.name.span, format!("an intrinsic cannot be made of `{}`", info.name))
                .help("it is made of `op`s that go on to the next instruction and have at most one access"));
        }
        let declared = &info.operands[info.results.into()..];
        check_arity(&call.name, declared.len() + usize::from(is_by_lane), call.args.len())?;
        let (ty, mut inputs) = (self.written_type(call, env)?, Vec::new());
        for (term, input) in call.args.iter().zip(declared) {
            inputs.push(match input.kind {
                OperandKind::Immediate(kind) => self.immediate_recipe(term, kind, env)?,
                _ => self.recipe(term, env)?,
            });
        }
        if let Some(last) = call.args.get(declared.len()) {
            self.number_name(&Name { text: "lane".to_owned(), span: last.span }, true, env)?;
            inputs.push(self.recipe(last, env)?);
            env.variables.pop();
        }
        Ok(Recipe::Op { opcode, ty, inputs: leak(inputs) })
    }

    fn immediate_recipe(&mut self, term: &Term, kind: ImmKindId, env: &mut Env) -> Checked<Recipe> {
        if !matches!(self.kinds[kind.0.into()].form, ImmForm::Number | ImmForm::Enum(_)) {
            return Err(Diagnostic::new(term.span, "an intrinsic has only values and numbers to give"));
        }
        Ok(Recipe::Number(self.typed(term, env, self.as_enum(kind))?.id))
    }

    fn call_recipe(&mut self, call: &Call, env: &mut Env) -> Checked<Recipe> {
        let (name, count) = (&call.name, call.args.len());
        let callee = self.intrinsics.iter().find(|it| it.name == name.text && it.parameters.len() == count);
        let missing = || format!("no `{}` before this takes {}", name.text, plural(count, "argument"));
        let name = callee.ok_or_else(|| Diagnostic::new(name.span, missing()))?.name;
        Ok(Recipe::Call { name, ty: self.written_type(call, env)?, inputs: self.recipes(&call.args, env)? })
    }

    /// `:s32`, `:x`, `:[width]` or `:[lanes, width]`.
    fn written_type(&mut self, call: &Call, env: &mut Env) -> Checked<Option<Annotation>> {
        if call.flags != Default::default() || !call.mems.is_empty() || !call.binders.is_empty() {
            return Err(Diagnostic::new(call.name.span, "an intrinsic has no flags, `mem(...)` or `@`"));
        }
        let Some(annotation) = &call.annotation else { return Ok(None) };
        Ok(Some(match &annotation.kind {
            TermKind::Name(name) => match env.peek(&name.text) {
                Some(Binding::Value { place, .. }) => Annotation::Of(place.operand),
                _ => Annotation::Fixed(self.exact_type(name)?),
            },
            TermKind::Array(numbers) if let [bits] = &numbers[..] => {
                Annotation::Integer { lanes: self.plain(1), bits: self.expr(bits, env)? }
            }
            TermKind::Array(numbers) if let [lanes, bits] = &numbers[..] => {
                Annotation::Integer { lanes: self.expr(lanes, env)?, bits: self.expr(bits, env)? }
            }
            _ => return Err(Diagnostic::new(annotation.span, "expected a type")),
        }))
    }
}

fn is_number(recipe: Recipe) -> bool {
    match recipe {
        Recipe::If(_, ways) => ways.iter().copied().all(is_number),
        _ => matches!(recipe, Recipe::Number(_)),
    }
}
