//! What is counted as one rule, and how the judgements of its forms add up.

use std::collections::BTreeMap;

use tinsel_matcher_dsl::{Compiled, Span};
use tinsel_tables::{RuleSet, Shortening, Stage, Step};

use super::cache::{Cache, Fingerprints};
use super::form::{Judge, Judgement};
use super::logic::SolverError;
use super::pattern::Pattern;
use super::report::Outcome;

/// A rule, or a member of a family.
pub enum Subject {
    /// The indices of its forms.
    Rewrite(Vec<usize>),
    /// The index of the longer instruction.
    Shortening(usize, &'static Shortening),
}

/// Every rule with its name and place, in the order of the files.
pub fn subjects(compiled: &Compiled) -> Vec<(String, Span, Subject)> {
    let rules = &compiled.rules;
    let mut members = BTreeMap::<usize, Vec<usize>>::new();
    for (index, details) in
        compiled.details.iter().enumerate().filter(|form| rules.rules[form.0].stage != Stage::Legalize)
    {
        members.entry(details.member).or_default().push(index);
    }
    let mut subjects = Vec::new();
    for forms in members.into_values() {
        subjects.push((
            rules.rules[forms[0]].name.to_owned(),
            compiled.details[forms[0]].span,
            Subject::Rewrite(forms),
        ));
    }
    for (index, long) in rules.insts.iter().enumerate() {
        for rule in long.shorter {
            let name = format!("{} => {}", long.name, rules.inst(rule.to).name);
            subjects.push((name, compiled.sources.line_span(rule.file, rule.line), Subject::Shortening(index, rule)));
        }
    }
    subjects.sort_by_key(|subject| subject.1);
    subjects
}

impl Subject {
    /// What becomes of the rule, and the opcodes of the form that decided that.
    pub fn outcome(
        &self,
        compiled: &Compiled,
        judge: &mut Judge,
        cache: Option<&(Cache, Fingerprints)>,
    ) -> Result<(Outcome, String), SolverError> {
        let rules = &compiled.rules;
        let (mut outcome, mut opcodes) = (Outcome::Vacuous, String::new());
        let forms = if let Subject::Rewrite(forms) = self { &forms[..] } else { &[0] };
        for &form in forms {
            let (judgement, unproved) = match *self {
                Subject::Shortening(long, rule) => {
                    let entry = cache.map(|(cache, prints)| (cache, prints.shortening(long, rule)));
                    (cached(entry, || judge.shortening(&rules.insts[long], rule))?, None)
                }
                Subject::Rewrite(_) => {
                    let (pattern, details) = (Pattern::new(rules, &rules.rules[form]), &compiled.details[form]);
                    opcodes = opcodes_of(rules, &pattern);
                    let entry =
                        cache.map(|(cache, prints)| (cache, prints.rewrite(&pattern, details.unproved.is_some())));
                    (cached(entry, || judge.rewrite(&pattern, details))?, details.unproved.clone())
                }
            };
            match (judgement, unproved) {
                (Judgement::NeverApplies, _) => {}
                (Judgement::Refuted(counterexample), _) => return Ok((Outcome::Refuted(counterexample), opcodes)),
                (Judgement::Holds | Judgement::Unknown(_), Some(why)) => outcome = Outcome::Tested(why),
                (Judgement::Holds, None) => outcome = Outcome::Proved,
                (Judgement::Unknown(why), None) => return Ok((Outcome::Unknown(why), opcodes)),
            }
        }
        Ok((outcome, opcodes))
    }
}

fn cached(
    entry: Option<(&Cache, u128)>,
    judge: impl FnOnce() -> Result<Judgement, SolverError>,
) -> Result<Judgement, SolverError> {
    let Some((cache, fingerprint)) = entry else { return judge() };
    if let Some(applies) = cache.get(fingerprint) {
        return Ok(if applies { Judgement::Holds } else { Judgement::NeverApplies });
    }
    let judgement = judge()?;
    if let Judgement::Holds | Judgement::NeverApplies = judgement {
        cache.put(fingerprint, matches!(judgement, Judgement::Holds));
    }
    Ok(judgement)
}

fn opcodes_of(rules: &RuleSet, pattern: &Pattern) -> String {
    let matched = pattern
        .nodes
        .iter()
        .map(|node| node.info.name)
        .filter(|&name| name != "G_CONSTANT" || pattern.nodes.len() == 1);
    let emitted = pattern.rule.steps.iter().filter_map(|step| match *step {
        Step::Emit { opcode, .. } => Some(rules.inst(opcode).name),
        _ => None,
    });
    let [matched, emitted] = [matched.collect::<Vec<_>>(), emitted.collect()].map(|names| names.join(", "));
    if emitted.is_empty() { matched } else { format!("{matched} => {emitted}") }
}
