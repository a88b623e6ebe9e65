//! Compiles what a rule builds. Some of a rule's checks follow from it: types, features and immediates that fit.

mod emit;
mod operands;
mod types;

use tinsel_tables::{Arg, ClassId, MemSource, Place, Stage, Step, Ty, TypeExpr};

use super::expr::Binding;
use super::pattern::Matched;
use super::{Scope, plural};
use crate::diagnostic::Checked;
use crate::syntax::ast::{Call, Name, Statement, Term, TermKind};
use crate::{Diagnostic, Span};

/// The most temporaries in one result.
const MAX_TEMPS: u8 = 64;

/// A value that the result can use.
#[derive(Clone, Copy)]
struct Built {
    arg: Arg,
    ty: TypeExpr,
    /// For a machine instruction's result.
    class: Option<ClassId>,
    /// For a register such as the flags, the step that wrote it.
    written_by: Option<usize>,
}

/// What the context asks of a value.
#[derive(Clone, Copy, Default)]
struct Wanted {
    ty: Option<TypeExpr>,
    class: Option<ClassId>,
}

/// The result of one form of a rule.
pub struct Builder<'s, 'a> {
    scope: &'s mut Scope<'a>,
    matched: &'s mut Matched,
    stage: Stage,
    named: Vec<(String, Built)>,
    halves: Vec<(Arg, u8)>,
    temps: u8,
    pub steps: Vec<Step>,
    pub cost: u32,
    /// Matched values that the result uses as they are.
    pub reused: Vec<Place>,
    /// The memory operand of each new access.
    pub accesses: Vec<MemSource>,
}

impl<'s, 'a> Builder<'s, 'a> {
    pub fn new(scope: &'s mut Scope<'a>, matched: &'s mut Matched, stage: Stage) -> Self {
        let (named, halves, steps, reused, accesses) = Default::default();
        Builder { scope, matched, stage, named, halves, temps: 0, steps, cost: 0, reused, accesses }
    }

    pub fn build(&mut self, result: &Term) -> Checked<()> {
        let results = self.scope.inst(self.matched.nodes[0].opcode).results;
        let whole = [Statement::Term(result.clone())];
        let statements = if let TermKind::Block(statements) = &result.kind { &statements[..] } else { &whole };
        let (body, last) = match statements.split_last() {
            _ if results == 0 => (statements, None),
            Some((Statement::Term(last), body)) => (body, Some(last)),
            _ => return Err(Diagnostic::new(result.span, "this must end with the value that replaces the pattern")),
        };
        body.iter().try_for_each(|statement| self.statement(statement))?;
        let Some(last) = last else { return Ok(()) };
        let roots: Vec<_> = (0..results).map(Place::root).collect();
        match &last.kind {
            TermKind::Tuple(values) if values.len() == roots.len() => {
                values.iter().zip(roots).try_for_each(|(value, root)| self.define(value, &[root]))
            }
            _ => self.define(last, &roots),
        }
    }

    fn statement(&mut self, statement: &Statement) -> Checked<()> {
        let given = self.given(statement.term());
        match (statement, self.instruction(given.as_ref().unwrap_or(statement.term()))) {
            (Statement::Term(_), Some(call)) => self.emit(call, &[], Wanted::default()).map(drop),
            (Statement::Let(names, _), Some(call)) => {
                let results = self.emit(call, &[], Wanted::default())?;
                if names.len() > results.len() {
                    return Err(Diagnostic::new(
                        call.name.span,
                        format!("this has {}", plural(results.len(), "result")),
                    ));
                }
                self.named.extend(names.iter().map(|name| name.text.clone()).zip(results));
                Ok(())
            }
            (Statement::Let(names, term), None) if names.len() == 1 => {
                if self.is_value(term) {
                    let value = self.value(term, Wanted::default())?;
                    self.named.push((names[0].text.clone(), value));
                } else {
                    let computed = self.scope.typed(term, &mut self.matched.env, None)?;
                    self.matched.env.bind(&names[0].text, Binding::Computed(computed));
                }
                Ok(())
            }
            _ => Err(Diagnostic::new(statement.term().span, "expected `let` or an instruction")),
        }
    }

    /// Makes `term` the new value of some of the root's results.
    fn define(&mut self, term: &Term, roots: &[Place]) -> Checked<()> {
        let given = self.given(term);
        if let Some(call) = self.instruction(given.as_ref().unwrap_or(term)) {
            return self.emit(call, roots, Wanted::default()).map(drop);
        }
        let &[root] = roots else { return Err(Diagnostic::new(term.span, format!("expected {} values", roots.len()))) };
        let ty = self.type_at(root);
        let value = self.value(term, Wanted { ty: Some(ty), class: None })?;
        if self.stage != Stage::Select {
            self.unify(ty, value.ty, term.span)?;
        } else if let Some(class) = value.class.or_else(|| self.only_class(value.ty)) {
            self.place_in_class(root, class, term.span)?;
        } else {
            self.unify(ty, value.ty, term.span)?;
        }
        if matches!(value.arg, Arg::Register(_)) {
            return Err(Diagnostic::new(term.span, "a fixed register cannot outlive its rule").help("`COPY` it"));
        }
        self.steps.push(Step::Replace { result: root.operand, with: value.arg });
        Ok(())
    }

    /// What a sub-pattern's `with` gives for a name, unless that has been built already.
    fn given(&self, term: &Term) -> Option<Term> {
        match self.matched.env.peek(&term.name().filter(|name| self.temp_named(name).is_none())?.text)? {
            Binding::Deferred(given) => Some(given.clone()),
            _ => None,
        }
    }

    fn instruction<'t>(&self, term: &'t Term) -> Option<&'t Call> {
        term.call().filter(|call| self.scope.insts.has(&call.name.text))
    }

    fn half<'t>(&self, term: &'t Term) -> Option<(&'t Term, u8)> {
        let call = term.call().filter(|call| call.args.len() == 1)?;
        ["lo", "hi"].iter().position(|half| *half == call.name.text).map(|index| (&call.args[0], index as u8))
    }

    fn temp_named(&self, name: &Name) -> Option<Built> {
        self.named.iter().rev().find(|named| named.0 == name.text).map(|named| named.1)
    }

    /// Whether a term is a value at run time, and not a number worked out now.
    fn is_value(&self, term: &Term) -> bool {
        let Some(name) = term.name() else { return self.instruction(term).is_some() || self.half(term).is_some() };
        match self.matched.env.peek(&name.text) {
            _ if self.temp_named(name).is_some() => true,
            Some(Binding::Value { contents, .. }) => contents.is_none() || self.stage == Stage::Select,
            Some(Binding::Deferred(term)) => {
                term.name().is_none_or(|inner| inner.text != name.text) && self.is_value(term)
            }
            Some(_) => false,
            None => self.scope.registers.has(&name.text) || self.scope.parts.has(&name.text),
        }
    }

    fn value(&mut self, term: &Term, wanted: Wanted) -> Checked<Built> {
        if !self.is_value(term) {
            return self.constant(term, wanted);
        }
        if let Some(call) = self.instruction(term) {
            let results = self.emit(call, &[], wanted)?;
            let suits =
                |result: &&Built| result.class.zip(wanted.class).is_some_and(|(a, b)| self.scope.classes_meet(a, b));
            let chosen = results.iter().find(suits).or(results.first());
            return chosen.copied().ok_or_else(|| Diagnostic::new(term.span, "this instruction has no result"));
        }
        if let Some((whole, index)) = self.half(term) {
            return self.split(whole, index);
        }
        let name = term.name().expect("the other values are names");
        let binding = self.matched.env.lookup(&name.text);
        match (self.temp_named(name), binding) {
            (Some(temp), _) => Ok(temp),
            (None, Some(Binding::Value { place, .. })) => {
                self.reused.push(place);
                Ok(Built { arg: Arg::Matched(place), ty: self.type_at(place), class: None, written_by: None })
            }
            (None, Some(Binding::Deferred(term))) => {
                let value = self.value(&term, wanted)?;
                self.named.push((name.text.clone(), value));
                Ok(value)
            }
            _ => {
                let (reg, part) = self.scope.register_or_part(name)?;
                let class = wanted.class.map(|class| self.scope.classes[class.0.into()]);
                if part.is_some() && class.and_then(|class| class.part_of(reg).copied()) != part {
                    return Err(Diagnostic::new(
                        term.span,
                        "only an operand whose class has this sub-register can take it",
                    ));
                }
                let ty = TypeExpr::Fixed(Ty::scalar(self.scope.registers[reg.0.into()].bits.into()));
                Ok(Built { arg: Arg::Register(reg), ty, class: None, written_by: None })
            }
        }
    }

    fn constant(&mut self, term: &Term, wanted: Wanted) -> Checked<Built> {
        let value = self.scope.expr(term, &mut self.matched.env)?;
        if self.stage == Stage::Select {
            return Err(Diagnostic::new(term.span, "expected a register, found a number")
                .help("move it to one with an instruction"));
        }
        let ty = wanted.ty.or_else(|| self.type_of(term, true));
        let ty = ty.ok_or_else(|| {
            Diagnostic::new(term.span, "the type of this constant is not known").help("write `G_CONSTANT:s32(...)`")
        })?;
        let temp = self.new_temps(1, term.span)?;
        self.steps.push(Step::Constant { temp, ty, value });
        Ok(Built { arg: Arg::Temp(temp), ty, class: None, written_by: None })
    }

    fn split(&mut self, whole: &Term, index: u8) -> Checked<Built> {
        if self.stage == Stage::Select {
            return Err(Diagnostic::new(whole.span, "a `select` rule cannot split a value"));
        }
        let of = self.value(whole, Wanted::default())?;
        let temp = match self.halves.iter().find(|halves| halves.0 == of.arg) {
            Some(halves) => halves.1,
            None => {
                let temp = self.new_temps(2, whole.span)?;
                self.steps.push(Step::Split { temp, of: of.arg });
                self.halves.push((of.arg, temp));
                temp
            }
        };
        Ok(Built { arg: Arg::Temp(temp + index), ty: self.halved(of.ty), class: None, written_by: None })
    }

    fn new_temps(&mut self, count: u8, span: Span) -> Checked<u8> {
        self.temps += count;
        if self.temps > MAX_TEMPS {
            return Err(Diagnostic::new(span, format!("a result has at most {MAX_TEMPS} temporaries")));
        }
        Ok(self.temps - count)
    }
}
