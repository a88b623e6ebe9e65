//! What is counted as one rule, and how the judgements of its forms add up.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use tinsel_matcher_dsl::{Compiled, FileName, Span};
use tinsel_tables::{Action, Rule, RuleSet, Shortening, Stage, Step};

use super::cache::{Cache, Fingerprints};
use super::declarations::{Declaration, declarations};
use super::form::{Judge, Judgement};
use super::logic::SolverError;
use super::pattern::Pattern;
use super::report::Outcome;
use super::shorten;

/// A rule, a member of a family, or a declaration.
pub enum Subject {
    /// The indices of its forms.
    Rewrite(Vec<usize>),
    /// The index of the longer instruction.
    Shortening(usize, &'static Shortening),
    Declaration(Declaration),
}

/// The rules and declarations that `wanted` accepts, each with its name and place, in the order of the files.
pub fn subjects(compiled: &Compiled, wanted: &dyn Fn(&str, Span) -> bool) -> Vec<(String, Span, Subject)> {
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
    subjects.retain(|(name, span, _)| wanted(name, *span));
    let declarations = declarations(compiled, wanted).into_iter();
    subjects.extend(declarations.map(|(name, span, each)| (name.to_owned(), span, Subject::Declaration(each))));
    subjects.sort_by_key(|subject| (subject.1, subject.2.declaration()));
    subjects
}

/// The places of the shipped rules that a wanted `legalize` clause of another file may send new types to.
pub fn newly_reached(compiled: &Compiled, wanted: &dyn Fn(&str, Span) -> bool) -> FxHashSet<Span> {
    let rules = &compiled.rules;
    let is_shipped = |span: Span| !matches!(compiled.sources.file(span).name, FileName::Path(_));
    let forms = || rules.rules.iter().zip(compiled.details.iter().map(|details| details.span));
    let stage_after = |action| match action {
        Action::Legal | Action::Custom => Some(Stage::Select),
        Action::Widen { .. } => Some(Stage::Widen),
        Action::Narrow => Some(Stage::Narrow),
        Action::Lower => Some(Stage::Lower),
        _ => None,
    };
    let sent: FxHashSet<_> = forms()
        .filter(|&(rule, span)| rule.stage == Stage::Legalize && !is_shipped(span) && wanted(rule.name, span))
        .filter_map(|(rule, _)| Some((Pattern::new(rules, rule).root().opcode, stage_after(rule.action?)?)))
        .collect();
    let is_reached = |rule: &'static Rule| {
        Pattern::new(rules, rule).nodes.iter().any(|node| sent.contains(&(node.opcode, rule.stage)))
    };
    forms()
        .filter(|&(rule, span)| !sent.is_empty() && is_shipped(span) && is_reached(rule))
        .map(|form| form.1)
        .collect()
}

impl Subject {
    /// The word that makes it, if it is a declaration.
    pub fn declaration(&self) -> Option<&'static str> {
        if let Subject::Declaration(declaration) = self { Some(declaration.word()) } else { None }
    }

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
                    (cached(entry, || judge.judge(|case| shorten::claims(case, &rules.insts[long], rule)))?, None)
                }
                Subject::Declaration(ref declaration) => {
                    // One that nothing can make use of does no harm.
                    outcome = Outcome::Proved;
                    let entry =
                        cache.and_then(|(cache, prints)| Some((cache, prints.declaration(rules, declaration)?)));
                    (cached(entry, || declaration.judge(judge))?, None)
                }
                Subject::Rewrite(_) => {
                    let (pattern, details) = (Pattern::new(rules, &rules.rules[form]), &compiled.details[form]);
                    opcodes = opcodes_of(rules, &pattern);
                    let mark = details.unproved.as_ref().map(|_| details.proved_up_to);
                    let entry = cache.map(|(cache, prints)| (cache, prints.rewrite(&pattern, mark)));
                    (cached(entry, || judge.rewrite(&pattern, details))?, details.unproved.clone())
                }
            };
            match (judgement, unproved) {
                (Judgement::NeverApplies, _) => {}
                (Judgement::Refuted(counterexample), _) => return Ok((Outcome::Refuted(counterexample), opcodes)),
                (Judgement::Holds, Some(why)) => outcome = Outcome::Tested(why),
                (Judgement::Holds, None) => outcome = Outcome::Proved,
                (Judgement::Unknown(why), _) => return Ok((Outcome::Unknown(why), opcodes)),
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
