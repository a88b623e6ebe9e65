//! Which rule wins: the larger pattern, then the cheaper result, then the one that accepts less or says `over`.

use std::cmp::Reverse;

use indexmap::IndexMap;
use tinsel_tables::bytecode::{Check, Source};
use tinsel_tables::{Place, RuleSet, Stage};

use super::overlap::{exclusive, implies};
use super::witness;
use crate::Diagnostic;
use crate::check::{Digest, Form};

/// Sorts the forms, and reports ties and rules that can never fire.
pub fn sort(forms: &mut [Form], rules: &RuleSet, errors: &mut Vec<Diagnostic>) {
    forms.iter_mut().filter(|form| !form.is_settled).for_each(|form| form.digest = Digest::of(rules, &form.checks));
    // The sort is stable, so `legalize` clauses stay as they were written.
    let rank = |form: &Form| (form.rule.stage, form.root, Reverse(form.size), Reverse(form.layer), form.cost);
    forms.sort_by_key(rank);
    let is_open = |form: &Form| form.rule.stage != Stage::Legalize && !form.is_settled;
    for equals in forms.chunk_by_mut(|a, b| rank(a) == rank(b)).filter(|equals| is_open(&equals[0])) {
        order_equals(equals, rules);
        report_ties(equals, rules, errors);
    }
    report_shadowed(forms, rules, errors);
}

fn beats(a: &Form, b: &Form, rules: &RuleSet) -> bool {
    let declared =
        |a: &Form, b: &Form| a.over.iter().any(|name| name.text == b.rule.name) && a.rule.name != b.rule.name;
    let narrower = || implies(rules, a, b) && !implies(rules, b, a);
    declared(a, b) || !declared(b, a) && narrower()
}

fn order_equals(forms: &mut [Form], rules: &RuleSet) {
    let mut beaten_by: Vec<usize> = forms.iter().map(|b| forms.iter().filter(|a| beats(a, b, rules)).count()).collect();
    for next in 0..forms.len() {
        let unbeaten = beaten_by[next..].iter().position(|&count| count == 0).unwrap_or(0);
        forms[next..=next + unbeaten].rotate_right(1);
        beaten_by[next..=next + unbeaten].rotate_right(1);
        for later in next + 1..forms.len() {
            beaten_by[later] -= usize::from(beats(&forms[next], &forms[later], rules));
        }
    }
}

/// Whether the checks want both operands of a commuting operation to be constants. Any two rules with a constant tie
/// there, through a commuted form, and no author has a preference: it is for the combiner to fold.
fn has_constant_pair(checks: &[Check], rules: &RuleSet) -> bool {
    let is_constant = |place: Place| {
        checks.iter().any(|check| {
            matches!(*check, Check::Opcode(Source::Def { of, .. }, opcode)
                if of == place && rules.inst(opcode).name == "G_CONSTANT")
        })
    };
    checks.iter().any(|check| {
        let Check::Opcode(source, opcode) = *check else { return false };
        let inst = if let Source::Def { into, .. } = source { into } else { 0 };
        rules
            .inst(opcode)
            .commutes
            .is_some_and(|(a, b)| [a, b].iter().all(|&operand| is_constant(Place { inst, operand })))
    })
}

fn report_ties(forms: &[Form], rules: &RuleSet, errors: &mut Vec<Diagnostic>) {
    for (index, later) in forms.iter().enumerate() {
        let ties = |earlier: &&Form| {
            earlier.details.member != later.details.member
                && !exclusive(rules, &earlier.checks, &later.checks)
                && !beats(earlier, later, rules)
                && {
                    let both = [&earlier.checks[..], &later.checks].concat();
                    !has_constant_pair(&both, rules) && witness::exists(rules, &both)
                }
        };
        if let Some(earlier) = forms[..index].iter().find(ties) {
            let (a, b) = (earlier.rule.name, later.rule.name);
            let error = if earlier.details.span == later.details.span {
                Diagnostic::new(
                    later.name_span,
                    format!("two members of the family `{b}` can match the same instruction"),
                )
            } else {
                Diagnostic::new(later.name_span, format!("`{a}` and `{b}` can match the same instruction"))
                    .label(earlier.name_span, "this pattern is as large, and its result as cheap")
            };
            errors.push(error.help(format!("make their guards exclusive, or say which wins: `{b} over {a}:`")));
        }
    }
}

/// A member of a family can never fire when each of its forms is covered by one that comes first.
fn report_shadowed(forms: &[Form], rules: &RuleSet, errors: &mut Vec<Diagnostic>) {
    let mut members: IndexMap<usize, Option<(&Form, &Form)>> = IndexMap::new();
    for rivals in forms.chunk_by(|a, b| (a.rule.stage, a.root) == (b.rule.stage, b.root)) {
        for (index, form) in rivals.iter().enumerate().filter(|(_, form)| !form.is_settled) {
            let covers = |earlier: &&Form| {
                let may_refuse = !earlier.rule.folded.is_empty() && earlier.rule.folded != form.rule.folded
                    || earlier.rule.reshapes_memory && !form.rule.reshapes_memory;
                (earlier.layer, earlier.block) == (form.layer, form.block)
                    && !may_refuse
                    && implies(rules, form, earlier)
            };
            let shadow = rivals[..index].iter().find(covers).map(|earlier| (form, earlier));
            let all_shadowed = members.entry(form.details.member).or_insert(shadow);
            *all_shadowed = all_shadowed.and(shadow);
        }
    }
    errors.extend(members.into_values().flatten().map(|(form, earlier)| {
        Diagnostic::new(form.name_span, format!("`{}` can never fire", form.rule.name))
            .label(earlier.name_span, "this matches all that it does, and wins")
    }));
}
