//! Turns one form of a pattern into checks and variables.

use tinsel_tables::bytecode::{Check, Source};
use tinsel_tables::{Expr, ExprId, Flags, Function, InstInfo, Leaf, Opcode, OperandKind, Place, Props, Ty, TypeSet};

use super::Scope;
use super::expr::{Binding, Env, Typed, check_arity, shown};
use crate::diagnostic::Checked;
use crate::syntax::ast::{Call, Mem, Name, Statement, Term, TermKind};
use crate::{Diagnostic, Span, leak_str};

/// A matched instruction.
#[derive(Clone, Copy)]
pub struct Node {
    pub number: u8,
    pub source: Source,
    pub opcode: Opcode,
}

/// Operands that must have one type.
#[derive(Clone)]
pub struct TypeGroup {
    /// The first is the nearest to the root, and stands for the group.
    pub places: Vec<Place>,
    /// What the opcodes allow.
    pub possible: TypeSet,
    /// What the rule accepts.
    pub types: TypeSet,
    /// Where the rule says so itself.
    pub written: Option<Span>,
}

/// What a pattern has matched so far.
#[derive(Default)]
pub struct Matched {
    pub env: Env,
    pub nodes: Vec<Node>,
    pub groups: Vec<TypeGroup>,
    pub equalities: Vec<Check>,
    pub guards: Vec<ExprId>,
    /// Each variable where it is first bound.
    pub bound: Vec<(Name, Leaf)>,
    /// Tests that may mention variables bound later in the pattern.
    mems: Vec<(Node, Mem)>,
}

impl Matched {
    pub fn group(&self, place: Place) -> usize {
        self.groups.iter().position(|group| group.places.contains(&place)).expect("each matched value is in a group")
    }

    /// The checks, in an order that lets rules share most of them.
    pub fn checks(&self) -> Vec<Check> {
        let mut checks = Vec::new();
        for node in &self.nodes {
            checks.push(Check::Opcode(node.source, node.opcode));
            let tested =
                self.groups.iter().filter(|group| group.places[0].inst == node.number && group.types != group.possible);
            checks.extend(tested.map(|group| Check::Type(group.places[0], group.types)));
        }
        for check in self.equalities.iter().copied().chain(self.guards.iter().map(|&guard| Check::Guard(guard))) {
            if !checks.contains(&check) {
                checks.push(check);
            }
        }
        checks
    }
}

impl Scope<'_> {
    /// Starts a match with its root, whose operands are left to the caller.
    pub(super) fn match_root(&mut self, name: &Name) -> Checked<(Matched, InstInfo)> {
        let mut matched = Matched::default();
        let (opcode, info) = self.generic_opcode(name)?;
        add_node(&mut matched, Node { number: 0, source: Source::Root, opcode }, &info, None, false);
        Ok((matched, info))
    }

    pub(super) fn match_pattern(&mut self, root: &Term, earlier: Option<&Term>) -> Checked<Matched> {
        let call = root.call().ok_or_else(|| Diagnostic::new(root.span, "a pattern starts with a generic opcode"))?;
        let (mut matched, _) = self.match_root(&call.name)?;
        self.match_operands(matched.nodes[0], call, &mut matched)?;
        if let Some(earlier) = earlier {
            let is_plain_access = |name: &str| ["G_STORE", "G_LOAD", "G_ZEXTLOAD", "G_SEXTLOAD"].contains(&name);
            let Some(store) =
                earlier.call().filter(|store| store.name.text == "G_STORE" && is_plain_access(&call.name.text))
            else {
                return Err(Diagnostic::new(earlier.span, "`after` finds a `G_STORE` before a load or a store"));
            };
            self.match_inner(None, &store.name, &mut matched)
                .and_then(|node| self.match_operands(node, store, &mut matched))?;
        }
        Ok(matched)
    }

    fn generic_opcode(&self, name: &Name) -> Checked<(Opcode, InstInfo)> {
        let (opcode, info) = self.opcode(name)?;
        if !info.props.contains(Props::GENERIC) {
            return Err(Diagnostic::new(
                name.span,
                format!("`{}` is a machine instruction; rules match generic opcodes", name.text),
            ));
        }
        Ok((opcode, info))
    }

    /// Matches the definition of `of`, or else the earlier store.
    fn match_inner(&mut self, of: Option<Place>, name: &Name, matched: &mut Matched) -> Checked<Node> {
        let (opcode, info) = self.generic_opcode(name)?;
        if of.is_some() && (info.results != 1 || info.props.intersects(Props::PINNED | Props::VARIADIC)) {
            return Err(Diagnostic::new(name.span, format!("`{}` can only be the root of a pattern", name.text))
                .help("what is folded has one result, fixed operands and no effect but a load"));
        }
        let path = self.paths.entry(matched.nodes[0].opcode).or_default().insert_full(of).0;
        let Ok(into) = u8::try_from(path + 1) else {
            return Err(Diagnostic::new(name.span, "the rules for this root look at more than 255 different places"));
        };
        let source = of.map_or(Source::EarlierStore { into }, |of| Source::Def { of, into });
        let node = Node { number: into, source, opcode };
        let user = of.and_then(|of| matched.nodes.iter().find(|node| node.number == of.inst));
        let is_in_lanes = user.is_some_and(|user| self.inst(user.opcode).props.contains(Props::LANEWISE));
        add_node(matched, node, &info, of, is_in_lanes);
        if of.is_some_and(|of| matched.groups[matched.group(of)].types.is_empty()) {
            return Err(Diagnostic::new(
                name.span,
                format!("`{}` cannot give the type that is needed here", name.text),
            ));
        }
        Ok(node)
    }

    fn match_operands(&mut self, node: Node, call: &Call, matched: &mut Matched) -> Checked<()> {
        let info = self.inst(node.opcode);
        let place = |operand: usize| Place { inst: node.number, operand: operand as u8 };
        let results = usize::from(info.results);
        check_arity(&call.name, info.operands.len() - results, call.args.len())?;
        if let Some(annotation) = &call.annotation {
            let typed = matches!(info.operands.first().map(|first| first.kind), Some(OperandKind::Typed(_)));
            let name = annotation.name().filter(|_| typed);
            self.restrict_named(
                place(0),
                name.ok_or_else(|| Diagnostic::new(annotation.span, "this takes no such type"))?,
                matched,
            )?;
        }
        if call.flags != Flags::NONE {
            let has_flags = self.leaf(Leaf::HasFlags(node.number, call.flags));
            let names: Vec<_> =
                Flags::NAMED.iter().filter(|flag| call.flags.contains(flag.0)).map(|flag| flag.1).collect();
            self.add_guard(has_flags, &format!("`{}` on {}", names.join(" "), info.name), matched);
        }
        for (index, binder) in call.binders.iter().enumerate() {
            matched.env.accesses.push((binder.text.clone(), node.number));
            match results {
                0 if index == 0 => matched.env.bind(&binder.text, Binding::Access),
                _ if index < results => self.bind_value(binder, place(index), None, matched)?,
                _ => return Err(Diagnostic::new(binder.span, format!("`{}` has no such result", info.name))),
            }
        }
        matched.mems.extend(call.mems.iter().map(|mem| (node, mem.clone())));
        for (index, arg) in call.args.iter().enumerate() {
            match info.operands[results + index].kind {
                OperandKind::Immediate(kind) => {
                    self.match_immediate(arg, place(results + index), self.as_enum(kind), matched)?
                }
                _ => self.match_value(arg, place(results + index), matched)?,
            }
        }
        Ok(())
    }

    fn match_value(&mut self, term: &Term, place: Place, matched: &mut Matched) -> Checked<()> {
        match &term.kind {
            TermKind::Typed(inner, types) => {
                self.restrict_named(place, types, matched)?;
                self.match_value(inner, place, matched)
            }
            TermKind::Name(name) if !self.functions.has(&name.text) => self.bind_value(name, place, None, matched),
            TermKind::Call(call) if !self.functions.has(&call.name.text) => {
                let node = self.match_inner(Some(place), &call.name, matched)?;
                self.match_operands(node, call, matched)
            }
            _ => {
                let node =
                    self.match_inner(Some(place), &Name { text: "G_CONSTANT".to_owned(), span: term.span }, matched)?;
                let contents = self.leaf(Leaf::Constant(node.number));
                match &term.kind {
                    TermKind::Const(name) if matched.env.peek(&name.text).is_none() => {
                        self.bind_value(name, place, Some(Leaf::Constant(node.number)), matched)
                    }
                    TermKind::Const(name) => self.require_equal(contents.into(), &Term::named(name), matched),
                    _ => self.require_equal(contents.into(), term, matched),
                }
            }
        }
    }

    fn match_immediate(
        &mut self,
        term: &Term,
        place: Place,
        member_of: Option<tinsel_tables::ImmKindId>,
        matched: &mut Matched,
    ) -> Checked<()> {
        let operand = Typed { id: self.leaf(Leaf::Operand(place)), member_of };
        let is_member =
            |scope: &mut Self, name: &Name| member_of.is_some_and(|kind| scope.member(kind, &name.text).is_some());
        match term.name() {
            Some(name) if name.text == "_" => Ok(()),
            Some(name) if matched.env.peek(&name.text).is_none() && !is_member(self, name) => {
                matched.env.bind(&name.text, Binding::Computed(operand));
                matched.bound.push((name.clone(), Leaf::Operand(place)));
                Ok(())
            }
            _ => self.require_equal(operand, term, matched),
        }
    }

    fn require_equal(&mut self, actual: Typed, wanted: &Term, matched: &mut Matched) -> Checked<()> {
        let value = self.typed(wanted, &mut matched.env, actual.member_of)?.id;
        let equal = self.apply(Function::Eq, &[actual.id, value]);
        let text = match (actual.member_of, self.constant(value), &wanted.kind) {
            (Some(_), _, TermKind::Name(name) | TermKind::Member(_, name)) => name.text.clone(),
            (None, Some(number), _) => number.signed().to_string(),
            _ => self.sources.text(wanted.span).to_owned(),
        };
        self.add_guard(equal, &format!("an operand equal to {text}"), matched);
        Ok(())
    }

    fn bind_value(&mut self, name: &Name, place: Place, constant: Option<Leaf>, matched: &mut Matched) -> Checked<()> {
        match matched.env.lookup(&name.text) {
            _ if name.text == "_" => {}
            Some(Binding::Value { place: first, .. }) => {
                matched.equalities.push(Check::Same(first.min(place), first.max(place)))
            }
            Some(_) => {
                return Err(Diagnostic::new(
                    name.span,
                    format!("`{}` is already bound, and not to a value", shown(&name.text)),
                ));
            }
            None => {
                let contents = constant.map(|leaf| self.leaf(leaf));
                matched.env.bind(&name.text, Binding::Value { place, contents });
                matched.bound.push((name.clone(), constant.unwrap_or(Leaf::Operand(place))));
            }
        }
        Ok(())
    }

    fn restrict_named(&mut self, place: Place, types: &Name, matched: &mut Matched) -> Checked<()> {
        restrict(matched, place, *self.types.find(types)?.1, types.span)
    }

    /// Adds the `mem(...)` tests of the whole pattern.
    pub(super) fn match_mems(&mut self, matched: &mut Matched) -> Checked<()> {
        std::mem::take(&mut matched.mems).iter().try_for_each(|(node, mem)| self.match_mem(*node, mem, matched))
    }

    pub(super) fn match_mem(&mut self, node: Node, mem: &Mem, matched: &mut Matched) -> Checked<()> {
        let info = self.inst(node.opcode);
        if mem.index.unwrap_or(0) >= info.accesses {
            return Err(Diagnostic::new(mem.span, format!("`{}` has no such memory operand", info.name)));
        }
        for index in mem.index.map_or(0..info.accesses, |index| index..index + 1) {
            matched.env.mem = Some((node.number, index));
            for entry in &mem.entries {
                let Statement::Term(test) = entry else {
                    return Err(Diagnostic::new(entry.term().span, "expected a test, such as `size == 4`"));
                };
                self.match_guard(test, matched)?;
            }
        }
        matched.env.mem = None;
        Ok(())
    }

    /// Each side of `&&` is a check of its own, so that rules can share it.
    pub(super) fn match_guard(&mut self, guard: &Term, matched: &mut Matched) -> Checked<()> {
        if let TermKind::Binary(operator, left, right) = &guard.kind
            && operator == "&&"
        {
            return self.match_guard(left, matched).and_then(|()| self.match_guard(right, matched));
        }
        let id = self.expr(guard, &mut matched.env)?;
        let text = self.sources.text(guard.span).split_whitespace().collect::<Vec<_>>().join(" ");
        self.add_guard(id, &text, matched);
        Ok(())
    }

    pub(super) fn add_guard(&mut self, guard: ExprId, text: &str, matched: &mut Matched) {
        if !matches!(self.node(guard), Expr::Literal { value: 1.., .. }) {
            self.guard_texts.entry(guard).or_insert_with(|| leak_str(text));
            matched.guards.push(guard);
        }
    }
}

/// Narrows the types that the rule accepts at a place, as written at `span`.
pub fn restrict(matched: &mut Matched, place: Place, types: TypeSet, span: Span) -> Checked<()> {
    let group = matched.group(place);
    let group = &mut matched.groups[group];
    if (group.types & types).is_empty() {
        let error = Diagnostic::new(span, format!("this operand is never `{types}`"));
        return Err(match group.written {
            Some(earlier) => error.label(earlier, "because of this"),
            None => error.help(format!("it can be `{}`", abbreviated(group.types))),
        });
    }
    (group.types, group.written) = (group.types & types, Some(span));
    Ok(())
}

/// A set of types, with the prelude's name for each whole sort in it.
fn abbreviated(mut types: TypeSet) -> String {
    let sorts = [
        ("int", Ty::is_scalar as fn(Ty) -> bool),
        ("float", |ty| ty.is_float() && ty != Ty::F80),
        ("ptr", Ty::is_pointer),
        ("vector", Ty::is_vector),
    ];
    let mut names = Vec::new();
    for (name, sort) in sorts.map(|(name, test)| (name, TypeSet::matching(test))) {
        if sort.is_subset(types) {
            names.push(name);
            types = TypeSet(types.0 & !sort.0);
        }
    }
    names.extend(types.names());
    names.join(" | ")
}

/// A constant that `is_in_lanes`, as the operand of a lanewise instruction is, may be a vector.
fn add_node(matched: &mut Matched, node: Node, info: &InstInfo, defines: Option<Place>, is_in_lanes: bool) {
    matched.nodes.push(node);
    let vectors = TypeSet::matching(Ty::is_vector);
    for (variable, &declared) in info.type_variables.iter().enumerate() {
        let operands =
            (0u8..).zip(info.operands).filter(|(_, operand)| operand.kind == OperandKind::Typed(variable as u8));
        let places: Vec<_> = operands.map(|(operand, _)| Place { inst: node.number, operand }).collect();
        let is_splat = info.is_constant() && defines.is_some();
        let names_lanes = info.props.contains(Props::LANEWISE) && (declared & vectors).is_empty();
        let possible = if names_lanes || is_splat { declared | vectors } else { declared };
        let types = if is_splat && !is_in_lanes { declared } else { possible };
        match defines.filter(|_| places[0].operand == 0).map(|user| matched.group(user)) {
            Some(group) => {
                let group = &mut matched.groups[group];
                group.places.extend(places);
                (group.possible, group.types) = (group.possible & possible, group.types & types);
            }
            None => matched.groups.push(TypeGroup { places, possible, types, written: None }),
        }
    }
}
