//! Puts a rule together from its pattern, its guard and its result.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use tinsel_tables::bytecode::{Check, Source};
use tinsel_tables::{Leaf, Place, Props, Rule, Stage, Ty, TypeSet};

use super::expand::Expansion;
use super::expr::{Binding, shown};
use super::pattern::{Matched, TypeGroup};
use super::result::Builder;
use super::{Form, Scope};
use crate::diagnostic::Checked;
use crate::syntax::ast::{self, Name};
use crate::{Diagnostic, RuleDetails, Span, leak, leak_str};

impl<'a> Scope<'a> {
    pub(super) fn add_rule(&mut self, layer: usize, rule: &'a ast::Rule) -> Checked<()> {
        let first = *self.rule_names.entry(&rule.name.text).or_insert(rule.span);
        if self.insts.shipped.contains(&first.file) {
            self.rule_names.insert(&rule.name.text, rule.span);
        } else if first != rule.span {
            return Err(Diagnostic::new(rule.name.span, format!("two rules are named `{}`", rule.name.text))
                .label(first, "this is the other"));
        }
        let patterns: Vec<_> = [&rule.pattern].into_iter().chain(&rule.earlier).cloned().collect();
        let (mut forms, mut unused) = (IndexMap::<_, _, FxBuildHasher>::default(), None::<Vec<Name>>);
        for expansion in self.expand_all(&patterns, 0)? {
            let (form, matched) = self.form(layer, rule, expansion)?;
            let is_unused = |name: &Name| !matched.env.used.contains(&name.text);
            unused.get_or_insert_with(|| matched.bound.iter().map(|bound| bound.0.clone()).collect()).retain(is_unused);
            // Commuting operands that the rule treats alike gives the same checks again.
            let mut checks = form.checks.clone();
            checks.sort_unstable();
            let never = |check: &Check| matches!(*check, Check::Guard(guard) if self.constant(guard).is_some());
            if !checks.iter().any(never) {
                forms.entry(checks).or_insert(form);
            }
        }
        if let Some(name) =
            unused.iter().flatten().find(|name| !name.text.starts_with('_') && !name.text.contains('\''))
        {
            return Err(Diagnostic::new(name.span, format!("unused variable `{}`", name.text))
                .help("write `_` if that is meant"));
        }
        if forms.is_empty() {
            return Err(Diagnostic::new(
                rule.name.span,
                format!("`{}` can never fire: its guard is always false", rule.name.text),
            ));
        }
        self.forms.extend(forms.into_values());
        self.members += 1;
        Ok(())
    }

    pub(super) fn check_rule_name(&self, name: &Name) -> Checked<()> {
        if self.rule_names.contains_key(name.text.as_str()) {
            return Ok(());
        }
        Err(Diagnostic::new(name.span, format!("unknown rule `{}`", name.text))
            .suggest(&name.text, self.rule_names.keys().copied()))
    }

    fn form(&mut self, layer: usize, rule: &ast::Rule, expansion: Expansion) -> Checked<(Form, Matched)> {
        let mut matched = self.match_pattern(&expansion.terms[0], expansion.terms.get(1))?;
        if self.inst(matched.nodes[0].opcode).props.contains(Props::VARIADIC) {
            return Err(Diagnostic::new(
                rule.pattern.span,
                "a rule cannot match an opcode with any number of operands",
            ));
        }
        for (name, value) in expansion.with {
            matched.env.bind(&name.text, Binding::Deferred(value));
        }
        if rule.stage == Stage::Widen {
            matched.env.bind("wide", Binding::Computed(self.leaf(Leaf::Wide).into()));
        }
        self.match_mems(&mut matched)?;
        expansion.guards.iter().chain(&rule.guard).try_for_each(|guard| self.match_guard(guard, &mut matched))?;
        self.spread_vectors(&mut matched);
        limit_unwritten_types(&mut matched, rule.stage);

        let mut builder = Builder::new(self, &mut matched, rule.stage);
        builder.build(&rule.result)?;
        let Builder { steps, cost, reused, accesses, .. } = builder;

        let taken_over = self.taken_over(&matched, &reused);
        let matched_accesses: usize = taken_over.iter().map(|access| usize::from(access.1)).sum();
        let unchanged =
            accesses.iter().zip(0..).all(|(new, index)| new.index == index && new.offset.or(new.size).is_none());
        let mut form = self.new_form(layer, rule.stage, &rule.name, rule.span, &matched);
        form.rule.steps = leak(steps);
        form.rule.folded = leak(taken_over.iter().map(|access| access.0).filter(|&number| number != 0));
        form.rule.reshapes_memory = !(taken_over.len() <= 1 && accesses.len() == matched_accesses && unchanged);
        form.details.unproved = rule.unproved.clone();
        form.details.proved_up_to = rule.proved_up_to.as_ref().map(|ty| self.exact_type(ty)).transpose()?.map(Ty::bits);
        (form.cost, form.over) = (cost, rule.over.clone());
        Ok((form, matched))
    }

    /// A lanewise instruction that gives only vectors takes them too, though a select may have one condition for all.
    fn spread_vectors(&self, matched: &mut Matched) {
        let vectors = TypeSet::matching(Ty::is_vector);
        for node in matched.nodes.clone() {
            let (info, result) = (self.inst(node.opcode), Place { inst: node.number, operand: 0 });
            let gives_vectors = |group: &TypeGroup| group.places.contains(&result) && group.types.is_subset(vectors);
            if info.props.contains(Props::LANEWISE)
                && info.name != "G_SELECT"
                && matched.groups.iter().any(gives_vectors)
            {
                let inputs = matched.groups.iter_mut().filter(|group| group.places[0].inst == node.number);
                for group in inputs.filter(|group| !(group.types & vectors).is_empty()) {
                    group.types = group.types & vectors;
                }
            }
        }
    }

    /// The matched instructions whose accesses the result stands in for, each with their number.
    fn taken_over(&self, matched: &Matched, reused: &[Place]) -> Vec<(u8, u8)> {
        let root_stores = self.inst(matched.nodes[0].opcode).props.contains(Props::STORES);
        let mut kept = Vec::new();
        for node in &matched.nodes {
            let stays = match node.source {
                Source::Root => false,
                Source::Def { of, into } => {
                    kept.contains(&of.inst)
                        || reused.contains(&of)
                        || reused.contains(&Place { inst: into, operand: 0 })
                }
                Source::EarlierStore { .. } => !root_stores,
            };
            kept.extend(stays.then_some(node.number));
        }
        let replaced = matched.nodes.iter().filter(|node| !kept.contains(&node.number));
        replaced.map(|node| (node.number, self.inst(node.opcode).accesses)).filter(|access| access.1 > 0).collect()
    }

    /// A form with the checks of `matched` and no result.
    pub(super) fn new_form(&self, layer: usize, stage: Stage, name: &Name, span: Span, matched: &Matched) -> Form {
        let variables = matched.bound.iter().map(|(name, leaf)| (shown(&name.text).to_owned(), *leaf)).collect();
        Form {
            rule: Rule {
                name: leak_str(&name.text),
                stage,
                file: span.file,
                line: self.sources.line(span),
                checks: 0,
                folded: &[],
                reshapes_memory: false,
                steps: &[],
                action: None,
            },
            details: RuleDetails { span, member: self.members, variables, unproved: None, proved_up_to: None },
            checks: matched.checks(),
            root: matched.nodes[0].opcode,
            layer,
            is_settled: false,
            size: matched.nodes.len(),
            cost: 0,
            name_span: name.span,
            over: Vec::new(),
            digest: Default::default(),
            block: None,
        }
    }
}

/// A rule is about vectors only where it says so, and a combine only about values that expressions can hold.
fn limit_unwritten_types(matched: &mut Matched, stage: Stage) {
    let ordinary = TypeSet::matching(|ty| !ty.is_vector() && (stage != Stage::Combine || ty.bits() <= 128));
    for group in &mut matched.groups {
        let named_vectors = group.written.is_some() && group.types.shapes().any(|shape| shape.example().is_vector());
        if !named_vectors && !(group.types & ordinary).is_empty() {
            group.types = group.types & ordinary;
        }
    }
}
