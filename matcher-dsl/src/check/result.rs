//! Compiles what a rule builds. Some of a rule's checks follow from it: types, features and immediates that fit.

use tinsel_tables::bytecode::Check;
use tinsel_tables::{
    Arg, ClassId, Expr, ExprId, Function, ImmForm, ImmKindId, InstInfo, Leaf, MemSource, OperandKind, PhysReg, Place,
    Props, Stage, Step, Ty, TypeExpr,
};

use super::declare::only_type;
use super::expr::{Binding, check_arity, shown};
use super::pattern::Matched;
use super::{Scope, plural};
use crate::diagnostic::Checked;
use crate::syntax::ast::{Call, Name, Statement, Term, TermKind};
use crate::{Diagnostic, Span, leak};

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
            None => self.scope.registers.has(&name.text),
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
                let (reg, info) = self.scope.registers.find(name)?;
                let ty = TypeExpr::Fixed(Ty::scalar(info.bits.into()));
                Ok(Built { arg: Arg::Register(PhysReg(reg as u8)), ty, class: None, written_by: None })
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

    /// Emits an instruction whose first results that are no fixed registers define `roots`.
    fn emit(&mut self, call: &Call, roots: &[Place], wanted: Wanted) -> Checked<Vec<Built>> {
        let (opcode, info) = self.scope.opcode(&call.name)?;
        let span = call.name.span;
        let generic = info.props.contains(Props::GENERIC);
        if info.props.contains(Props::VARIADIC)
            || !info.props.contains(Props::STRUCTURAL) && generic == (self.stage == Stage::Select)
        {
            return Err(Diagnostic::new(
                span,
                format!("a `{}` rule cannot emit `{}`", self.stage.keyword(), info.name),
            )
            .help("`select` rules emit machine instructions, and the others generic opcodes with fixed operands"));
        }
        let (results, inputs) = info.operands.split_at(info.results.into());
        check_arity(&call.name, inputs.len(), call.args.len()).map_err(|error| {
            error.help(format!(
                "its inputs are ({})",
                inputs.iter().map(|input| input.name).collect::<Vec<_>>().join(", ")
            ))
        })?;
        let types = self.infer(call, &info, roots.first().map(|&root| self.type_at(root)).or(wanted.ty))?;

        let mut args = Vec::new();
        let mut fixed_inputs = Vec::new();
        for (term, input) in call.args.iter().zip(inputs) {
            args.push(match input.kind {
                OperandKind::Immediate(kind) => self.immediate(term, kind)?,
                OperandKind::Typed(variable) => {
                    let ty = types[usize::from(variable)];
                    let value = self.value(term, Wanted { ty: Some(ty), class: None })?;
                    self.unify(ty, value.ty, term.span)?;
                    value.arg
                }
                OperandKind::Register(class) if let Some(slot) = self.slot(term, class) => Arg::Matched(slot),
                OperandKind::Register(class) => {
                    let value = self.value(term, Wanted { ty: None, class: Some(class) })?;
                    self.check_class(value, class, term.span)?;
                    fixed_inputs.extend(value.written_by.map(|step| (value.arg, step, term.span)));
                    value.arg
                }
            });
        }
        fixed_inputs.into_iter().try_for_each(|(reg, step, span)| self.check_not_overwritten(reg, step, span))?;

        let mut roots = roots.iter().copied();
        let built: Vec<Built> =
            results.iter().map(|result| self.result(result.kind, &types, &mut roots, span)).collect::<Checked<_>>()?;
        if roots.next().is_some() {
            return Err(Diagnostic::new(span, format!("`{}` has too few results to replace the pattern's", info.name)));
        }
        let definitions = built.iter().map(|result| match result.arg {
            Arg::Temp(temp) => Arg::NewTemp(temp, result.ty),
            other => other,
        });
        let args = leak(definitions.chain(args));
        let mem = self.mem_sources(call, &info)?;
        for feature in info.needs.indices() {
            let has = self.scope.leaf(Leaf::Feature(feature as u8));
            let text = format!("has({})", self.scope.features.names().nth(feature).unwrap_or_default());
            self.scope.add_guard(has, &text, self.matched);
        }
        self.cost += u32::from(info.cost);
        self.steps.push(Step::Emit { opcode, args, flags: call.flags, mem });
        Ok(built)
    }

    fn result(
        &mut self,
        kind: OperandKind,
        types: &[TypeExpr],
        roots: &mut impl Iterator<Item = Place>,
        span: Span,
    ) -> Checked<Built> {
        let (ty, class) = match kind {
            OperandKind::Register(class) => (TypeExpr::Fixed(self.scope.classes[class.0.into()].ty), Some(class)),
            OperandKind::Typed(variable) => (types[usize::from(variable)], None),
            OperandKind::Immediate(_) => unreachable!("no declaration has an immediate result"),
        };
        if let Some(&[only]) = class.map(|class| self.scope.classes[class.0.into()].order) {
            return Ok(Built { arg: Arg::Register(only), ty, class, written_by: Some(self.steps.len()) });
        }
        let arg = match (roots.next(), class) {
            (Some(root), Some(class)) => self.place_in_class(root, class, span).map(|()| Arg::Matched(root))?,
            (Some(root), None) => self.unify(ty, self.type_at(root), span).map(|()| Arg::Matched(root))?,
            (None, _) => Arg::Temp(self.new_temps(1, span)?),
        };
        Ok(Built { arg, ty, class, written_by: None })
    }

    fn check_not_overwritten(&self, reg: Arg, written_by: usize, span: Span) -> Checked<()> {
        for step in &self.steps[written_by + 1..] {
            if let Step::Emit { opcode, args, .. } = step
                && args[..self.scope.inst(*opcode).results.into()].contains(&reg)
            {
                let message = format!("`{}` overwrites this register before it is read", self.scope.inst(*opcode).name);
                return Err(Diagnostic::new(span, message));
            }
        }
        Ok(())
    }

    fn immediate(&mut self, term: &Term, kind: ImmKindId) -> Checked<Arg> {
        let info = self.scope.kinds[kind.0.into()];
        let typed = self.scope.typed(term, &mut self.matched.env, self.scope.as_enum(kind))?;
        let matched = match self.scope.node(typed.id) {
            Expr::Leaf(Leaf::Operand(place)) => Some((place, self.kind_at(place))),
            _ => None,
        };
        let wrong_kind = || Diagnostic::new(term.span, format!("expected an operand of the kind `{}`", info.name));
        match (info.form, matched) {
            (ImmForm::Enum(_), _) if typed.member_of.is_some_and(|found| found != kind) => Err(wrong_kind()),
            (ImmForm::Enum(_), _) if typed.member_of == Some(kind) => Ok(Arg::Immediate(typed.id)),
            (
                ImmForm::Number | ImmForm::Enum(_) | ImmForm::RegisterList(_),
                None | Some((_, ImmForm::Number | ImmForm::Enum(_))),
            ) => {
                let fits = self.scope.fits(kind, typed.id);
                if self.scope.constant(fits).is_some_and(|fits| !fits.is_true()) {
                    return Err(Diagnostic::new(term.span, format!("this does not fit `{}`", info.name)));
                }
                let text = format!("{}({})", info.name, shown(self.scope.sources.text(term.span)));
                self.scope.add_guard(fits, &text, self.matched);
                Ok(Arg::Immediate(typed.id))
            }
            (wanted, Some((place, found))) if std::mem::discriminant(&wanted) == std::mem::discriminant(&found) => {
                if matches!(wanted, ImmForm::Symbol { .. }) {
                    let fits = self.scope.fits(kind, typed.id);
                    self.scope.add_guard(fits, &format!("an offset that fits {}", info.name), self.matched);
                }
                Ok(Arg::Matched(place))
            }
            _ => Err(wrong_kind()),
        }
    }

    /// The matched frame slot that `term` names, if the class takes one.
    fn slot(&mut self, term: &Term, class: ClassId) -> Option<Place> {
        let Binding::Computed(typed) = self.matched.env.lookup(&term.name()?.text)? else { return None };
        let Expr::Leaf(Leaf::Operand(place)) = self.scope.node(typed.id) else { return None };
        (self.scope.classes[class.0.into()].takes_slots && self.kind_at(place) == ImmForm::Slot).then_some(place)
    }

    fn kind_at(&self, place: Place) -> ImmForm {
        let node = self.matched.nodes.iter().find(|node| node.number == place.inst);
        match node.map(|node| self.scope.inst(node.opcode).operands[usize::from(place.operand)].kind) {
            Some(OperandKind::Immediate(kind)) => self.scope.kinds[kind.0.into()].form,
            _ => ImmForm::Number,
        }
    }

    /// By default the new accesses take the matched memory operands in order, or all take the only one.
    fn mem_sources(&mut self, call: &Call, info: &InstInfo) -> Checked<&'static [MemSource]> {
        let accesses = |node: &super::pattern::Node| {
            (0..self.scope.inst(node.opcode).accesses).map({
                let inst = node.number;
                move |index| (inst, index)
            })
        };
        let available: Vec<(u8, u8)> = self.matched.nodes.iter().flat_map(accesses).collect();
        if let Some(extra) = call.mems.iter().find(|mem| mem.index.unwrap_or(0) >= info.accesses) {
            return Err(Diagnostic::new(extra.span, format!("`{}` has no such memory operand", info.name)));
        }
        let first = self.accesses.len();
        for position in 0..info.accesses {
            let &(inst, index) = available.get(self.accesses.len()).or(available.last()).ok_or_else(|| {
                Diagnostic::new(call.name.span, format!("`{}` accesses memory, but the pattern does not", info.name))
            })?;
            let mut source = MemSource { inst, index, offset: None, size: None };
            for entry in call.mems.iter().filter(|mem| mem.index.unwrap_or(0) == position).flat_map(|mem| &mem.entries)
            {
                self.edit_mem_source(&mut source, entry)?;
            }
            self.accesses.push(source);
        }
        Ok(leak(self.accesses[first..].iter().copied()))
    }

    fn edit_mem_source(&mut self, source: &mut MemSource, entry: &Statement) -> Checked<()> {
        let (env, value) = (&mut self.matched.env, entry.term());
        let key = if let Statement::Assign(key, _) = entry { key.text.as_str() } else { "" };
        let access = value.name().and_then(|name| env.accesses.iter().find(|access| access.0 == name.text)).cloned();
        env.mem = Some((source.inst, source.index));
        match (key, access) {
            ("from", Some((name, inst))) => {
                env.used.push(name);
                (source.inst, source.index) = (inst, 0);
            }
            ("offset", _) => source.offset = Some(self.scope.expr(value, env)?),
            ("size", _) => source.size = Some(self.scope.expr(value, env)?),
            _ => {
                return Err(Diagnostic::new(
                    value.span,
                    "expected `from = ACCESS`, `offset = BYTES` or `size = BYTES`",
                ));
            }
        }
        env.mem = None;
        Ok(())
    }
}

/// Types and classes.
impl Builder<'_, '_> {
    fn type_at(&self, place: Place) -> TypeExpr {
        TypeExpr::Of(self.matched.groups[self.matched.group(place)].places[0])
    }

    fn width_of(&mut self, ty: TypeExpr) -> ExprId {
        match ty {
            TypeExpr::Fixed(ty) => self.scope.plain(ty.bits()),
            TypeExpr::Of(place) => self.scope.leaf(Leaf::Width(place)),
            TypeExpr::Scalar(width) => width,
        }
    }

    fn halved(&mut self, ty: TypeExpr) -> TypeExpr {
        let (width, one) = (self.width_of(ty), self.scope.plain(1));
        TypeExpr::Scalar(self.scope.apply(Function::LShr, &[width, one]))
    }

    /// `:wide`, `:s32`, `:variable` or `:[width]`.
    fn annotated(&mut self, annotation: &Term) -> Checked<TypeExpr> {
        match &annotation.kind {
            TermKind::Array(width) if width.len() == 1 => {
                Ok(TypeExpr::Scalar(self.scope.expr(&width[0], &mut self.matched.env)?))
            }
            TermKind::Name(name) if name.text == "wide" && self.stage == Stage::Widen => {
                Ok(TypeExpr::Scalar(self.scope.leaf(Leaf::Wide)))
            }
            TermKind::Name(name) => match (self.temp_named(name), self.matched.env.lookup(&name.text)) {
                (Some(temp), _) => Ok(temp.ty),
                (None, Some(Binding::Value { place, .. })) => Ok(self.type_at(place)),
                _ => Ok(TypeExpr::Fixed(self.scope.exact_type(name)?)),
            },
            _ => Err(Diagnostic::new(annotation.span, "expected a type")),
        }
    }

    /// The type that a term has whatever its context. A matched constant takes its context's, unless `or_own`.
    fn type_of(&mut self, term: &Term, or_own: bool) -> Option<TypeExpr> {
        if let Some((whole, _)) = self.half(term) {
            return self.type_of(whole, true).map(|ty| self.halved(ty));
        }
        if let Some(call) = self.instruction(term) {
            let info = self.scope.opcode(&call.name).ok()?.1;
            return match info.operands.first()?.kind {
                OperandKind::Typed(variable) => self.own_types(call, &info, or_own).ok()?[usize::from(variable)],
                OperandKind::Register(class) => Some(TypeExpr::Fixed(self.scope.classes[class.0.into()].ty)),
                OperandKind::Immediate(_) => None,
            };
        }
        let name = term.name()?;
        match (self.temp_named(name), self.matched.env.peek(&name.text).cloned()) {
            (Some(temp), _) => Some(temp.ty),
            (None, Some(Binding::Value { place, .. })) if or_own || self.is_value(term) => Some(self.type_at(place)),
            (None, Some(Binding::Deferred(inner))) if self.is_value(term) => self.type_of(&inner, or_own),
            (None, None) => Some(TypeExpr::Fixed(Ty::scalar(self.scope.registers.get(&name.text)?.1.bits.into()))),
            _ => None,
        }
    }

    /// What an instruction's annotation, inputs and declaration say about its type variables.
    fn own_types(&mut self, call: &Call, info: &InstInfo, or_own: bool) -> Checked<Vec<Option<TypeExpr>>> {
        let mut types: Vec<_> =
            info.type_variables.iter().map(|&types| only_type(types).map(TypeExpr::Fixed)).collect();
        match (&call.annotation, info.operands.first().map(|first| first.kind)) {
            (Some(annotation), Some(OperandKind::Typed(variable))) => {
                types[usize::from(variable)] = Some(self.annotated(annotation)?)
            }
            (Some(annotation), _) => return Err(Diagnostic::new(annotation.span, "this instruction takes no type")),
            (None, _) => {}
        }
        for (term, input) in call.args.iter().zip(&info.operands[info.results.into()..]) {
            if let OperandKind::Typed(variable) = input.kind
                && types[usize::from(variable)].is_none()
            {
                types[usize::from(variable)] = self.type_of(term, or_own);
            }
        }
        Ok(types)
    }

    fn infer(&mut self, call: &Call, info: &InstInfo, first_result: Option<TypeExpr>) -> Checked<Vec<TypeExpr>> {
        let mut types = self.own_types(call, info, false)?;
        if let (1.., Some(OperandKind::Typed(variable))) = (info.results, info.operands.first().map(|first| first.kind))
        {
            types[usize::from(variable)] = types[usize::from(variable)].or(first_result);
        }
        if let ("G_PTR_ADD", &mut [Some(pointer), ref mut offset @ None])
        | ("G_INTTOPTR", &mut [Some(pointer), ref mut offset @ None]) = (info.name, &mut types[..])
        {
            *offset = Some(TypeExpr::Scalar(self.width_of(pointer)));
        }
        if types.contains(&None) {
            let from_constants = self.own_types(call, info, true)?;
            types.iter_mut().zip(from_constants).for_each(|(ty, own)| *ty = ty.or(own));
        }
        let types: Vec<TypeExpr> = types.into_iter().collect::<Option<_>>().ok_or_else(|| {
            Diagnostic::new(call.name.span, format!("the types of this `{}` are not known", info.name))
                .help("give a result's type, as in `G_ZEXT:s32(x)`, or `G_ZEXT:y(x)` for that of `y`")
        })?;
        for (&ty, &allowed) in types.iter().zip(info.type_variables) {
            let possible = match ty {
                TypeExpr::Fixed(ty) => allowed.contains(ty),
                TypeExpr::Scalar(_) => allowed.shapes().any(|shape| shape.example().is_scalar()),
                TypeExpr::Of(place) => {
                    let group = self.matched.group(place);
                    let group = &mut self.matched.groups[group];
                    if !info.props.contains(Props::LANEWISE)
                        || group.types.shapes().all(|shape| !shape.example().is_vector())
                    {
                        group.types = group.types & allowed;
                    }
                    !group.types.is_empty()
                }
            };
            if !possible {
                return Err(Diagnostic::new(call.name.span, format!("`{}` needs `{allowed}` here", info.name)));
            }
        }
        Ok(types)
    }

    /// Two types must be equal. Where both are matched, that becomes a check.
    fn unify(&mut self, a: TypeExpr, b: TypeExpr, span: Span) -> Checked<()> {
        let set = |matched: &Matched, place| matched.groups[matched.group(place)].types;
        let possible = match (a, b) {
            _ if a == b => true,
            (TypeExpr::Fixed(_), TypeExpr::Fixed(_)) => false,
            (TypeExpr::Of(a), TypeExpr::Of(b)) => {
                self.matched.equalities.push(Check::SameType(a.min(b), a.max(b)));
                !(set(self.matched, a) & set(self.matched, b)).is_empty()
            }
            (TypeExpr::Of(place), TypeExpr::Fixed(ty)) | (TypeExpr::Fixed(ty), TypeExpr::Of(place)) => {
                let group = self.matched.group(place);
                let types = &mut self.matched.groups[group].types;
                *types = *types & [ty.shape()].into_iter().filter(|shape| shape.exact().is_some()).collect();
                !types.is_empty()
            }
            _ => true,
        };
        if possible { Ok(()) } else { Err(Diagnostic::new(span, "this has the wrong type")) }
    }

    /// The class of a matched value whose types all live in one.
    fn only_class(&self, ty: TypeExpr) -> Option<ClassId> {
        let TypeExpr::Of(place) = ty else { return None };
        let types = self.matched.groups[self.matched.group(place)].types;
        self.scope.banks.iter().map(|bank| bank.class).find(|&class| types.is_subset(self.scope.types_in(class)))
    }

    fn check_class(&mut self, value: Built, class: ClassId, span: Span) -> Checked<()> {
        let wanted = self.scope.classes[class.0.into()];
        match (value.arg, value.class) {
            (Arg::Matched(place), _) => self.place_in_class(place, class, span),
            (Arg::Register(reg), _) if wanted.members.contains(reg) => Ok(()),
            (Arg::Temp(_), found) if found.is_none_or(|found| self.scope.classes_meet(found, class)) => Ok(()),
            _ => Err(Diagnostic::new(span, format!("expected a register of the class `{}`", wanted.name))),
        }
    }

    /// A rule that names no type accepts those of the class's bank.
    fn place_in_class(&mut self, place: Place, class: ClassId, span: Span) -> Checked<()> {
        let (allowed, name) = (self.scope.types_in(class), self.scope.classes[class.0.into()].name);
        let group = self.matched.group(place);
        let group = &mut self.matched.groups[group];
        if (group.types & allowed).is_empty() || group.written.is_some() && !group.types.is_subset(allowed) {
            let outside = tinsel_tables::TypeSet(group.types.0 & !allowed.0);
            let error = Diagnostic::new(span, format!("wrong bank: `{name}` does not hold `{outside}`"));
            return Err(group
                .written
                .iter()
                .fold(error, |error, &written| error.label(written, "the type is given here")));
        }
        group.types = group.types & allowed;
        Ok(())
    }
}
