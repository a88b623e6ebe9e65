//! Expands a pattern into its forms: one for each alternative of its sub-patterns and each order of commuting operands.

use tinsel_tables::{ImmForm, ImmKind, OperandKind};

use super::Scope;
use super::expr::check_arity;
use crate::Diagnostic;
use crate::diagnostic::Checked;
use crate::syntax::ast::{Alternative, Call, Name, Pattern, Term, TermKind};

/// The most forms that one rule may have.
const MAX_FORMS: usize = 4096;
/// The deepest that a pattern may nest, which also stops a sub-pattern that uses itself.
const MAX_DEPTH: usize = 24;

/// Terms free of sub-patterns, with the guards and values that those brought.
#[derive(Clone, Default)]
pub struct Expansion {
    pub terms: Vec<Term>,
    pub guards: Vec<Term>,
    pub with: Vec<(Name, Term)>,
}

impl Scope<'_> {
    /// Every way to expand all of `terms`.
    pub(super) fn expand_all(&self, terms: &[Term], depth: usize) -> Checked<Vec<Expansion>> {
        let mut expansions = vec![Expansion::default()];
        for term in terms {
            let choices = self.expand(term, depth)?;
            if expansions.len() * choices.len() > MAX_FORMS {
                return Err(Diagnostic::new(term.span, format!("this rule has more than {MAX_FORMS} forms")));
            }
            let joined = |before: &Expansion, choice: &Expansion| Expansion {
                terms: [&before.terms[..], &choice.terms].concat(),
                guards: [&before.guards[..], &choice.guards].concat(),
                with: [&before.with[..], &choice.with].concat(),
            };
            expansions =
                expansions.iter().flat_map(|before| choices.iter().map(move |choice| joined(before, choice))).collect();
        }
        Ok(expansions)
    }

    fn expand(&self, term: &Term, depth: usize) -> Checked<Vec<Expansion>> {
        let Some(call) = term.call() else {
            return Ok(vec![Expansion { terms: vec![term.clone()], ..Expansion::default() }]);
        };
        if depth == MAX_DEPTH {
            return Err(Diagnostic::new(term.span, "this pattern nests too deeply").help("a pattern cannot use itself"));
        }
        if let Some((_, pattern)) = self.patterns.get(&call.name.text) {
            return self.expand_use(pattern, call, depth);
        }
        let swapped = self.insts.get(&call.name.text).and_then(|(_, info)| {
            let (a, b) =
                info.commutes.filter(|_| call.args.len() == info.operands.len() - usize::from(info.results))?;
            matches!(info.operands[usize::from(a)].kind, OperandKind::Typed(_))
                .then_some((a - info.results, b - info.results))
        });
        let mut forms = Vec::new();
        for expansion in self.expand_all(&call.args, depth + 1)? {
            let with_args = |args: Vec<Term>| {
                let kind = TermKind::Call(Box::new(Call { args, ..call.clone() }));
                Expansion { terms: vec![Term { kind, span: term.span }], ..expansion.clone() }
            };
            forms.push(with_args(expansion.terms.clone()));
            if let Some((a, b)) = swapped {
                let mut args = expansion.terms.clone();
                args.swap(a.into(), b.into());
                forms.push(with_args(args));
            }
        }
        Ok(forms)
    }

    fn expand_use(&self, pattern: &Pattern, call: &Call, depth: usize) -> Checked<Vec<Expansion>> {
        check_arity(&call.name, pattern.parameters.len(), call.args.len())?;
        if call.annotation.is_some() || !call.mems.is_empty() || !call.binders.is_empty() {
            return Err(Diagnostic::new(call.name.span, "a named pattern takes no type, `mem(...)` or `@`"));
        }
        let mut forms = Vec::new();
        for alternative in &pattern.alternatives {
            let Alternative { pattern: term, guard, with } = self.instantiate(pattern, alternative, call)?;
            for mut form in self.expand(&term, depth + 1)? {
                form.guards.extend(guard.clone());
                form.with.extend(with.iter().cloned());
                forms.push(form);
            }
        }
        Ok(forms)
    }

    /// An alternative with the call's arguments for its parameters, and names of its own for its other variables.
    fn instantiate(&self, pattern: &Pattern, alternative: &Alternative, call: &Call) -> Checked<Alternative> {
        let mut alternative = alternative.clone();
        let mut own: Vec<_> = alternative.pattern.name().map(|name| name.text.clone()).into_iter().collect();
        alternative.pattern.visit_mut(&mut |term| match &term.kind {
            TermKind::Const(name) => own.push(name.text.clone()),
            TermKind::Call(inner) => {
                let variables = inner.args.iter().enumerate().filter_map(|(index, arg)| match &arg.kind {
                    TermKind::Typed(variable, _) => variable.name(),
                    _ => arg.name().filter(|name| !self.is_enum_member(&name.text, inner, index)),
                });
                own.extend(variables.chain(&inner.binders).map(|name| name.text.clone()));
            }
            _ => {}
        });
        own.retain(|name| name != "_" && !self.functions.has(name));

        let replacement =
            |name: &Name| match pattern.parameters.iter().position(|parameter| parameter.text == name.text) {
                Some(index) => Some(call.args[index].clone()),
                None => own.contains(&name.text).then(|| {
                    let text = format!("{}'{}.{}", name.text, call.name.span.file, call.name.span.start);
                    Term::named(&Name { text, span: name.span })
                }),
            };
        let mut misused = None;
        let mut rename = |name: &mut Name| match replacement(name) {
            Some(Term { kind: TermKind::Name(new), .. }) => *name = new,
            Some(other) => {
                misused = Some(Diagnostic::new(other.span, "expected a name").label(name.span, "it is bound here"))
            }
            None => {}
        };
        alternative.with.iter_mut().for_each(|(name, _)| rename(name));
        let values = alternative.with.iter_mut().map(|(_, value)| value);
        for whole in [&mut alternative.pattern].into_iter().chain(&mut alternative.guard).chain(values) {
            whole.visit_mut(&mut |term| match &mut term.kind {
                TermKind::Const(name) => rename(name),
                TermKind::Call(inner) => inner.binders.iter_mut().for_each(&mut rename),
                TermKind::Name(name) => term.kind = replacement(name).map_or_else(|| term.kind.clone(), |new| new.kind),
                _ => {}
            });
        }
        misused.map_or(Ok(alternative), Err)
    }

    /// Whether a name stands for a member of an enum, as this argument of a call.
    fn is_enum_member(&self, name: &str, call: &Call, index: usize) -> bool {
        let has_it = |kind: &ImmKind| matches!(kind.form, ImmForm::Enum(members) if members.contains(&name));
        let Some((_, info)) = self.insts.get(&call.name.text) else { return self.kinds.values().any(has_it) };
        let declared = info.operands.get(usize::from(info.results) + index).map(|operand| operand.kind);
        matches!(declared, Some(OperandKind::Immediate(kind)) if has_it(&self.kinds[kind.0.into()]))
    }
}
