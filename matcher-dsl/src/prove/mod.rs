//! Proves that each rule's result may stand in for its pattern. `docs/proofs.md` says what that covers.
//!
//! The prover works from the compiled tables. Both sides of a rule are run on symbolic inputs by the `does` of their
//! instructions, and an SMT solver looks for an input on which they differ.

mod cache;
mod case;
mod claim;
mod counterexample;
mod execute;
mod expr;
mod form;
mod golden;
mod legality;
mod logic;
mod matched;
mod pattern;
mod refute;
mod replacement;
mod report;
mod run;
mod shorten;
mod types;
mod value;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use tinsel_tables::{RuleSet, Shortening, Stage, Step};

use self::cache::{Cache, Fingerprints};
pub use self::counterexample::Counterexample;
use self::form::{Judge, Judgement};
use self::legality::Legality;
pub use self::logic::SolverError;
use self::logic::{Decider, Shared, Solver};
use self::pattern::Pattern;
pub use self::report::{Finding, Outcome, Report};
use crate::{Compiled, Span};

/// How rules are to be proved.
#[derive(Clone)]
pub struct Prover {
    /// Rule sets that include the same files ask the same things.
    shared: Arc<Shared>,
    solver: Solver,
    cache: Option<PathBuf>,
    threads: Option<NonZero<usize>>,
    every_width: bool,
}

/// A rule, or a member of a family.
enum Subject {
    /// The indices of its forms.
    Rewrite(Vec<usize>),
    /// The index of the longer instruction.
    Shortening(usize, &'static Shortening),
}

impl Default for Prover {
    /// Uses z3 on every core, for up to a minute a query, with no cache.
    fn default() -> Prover {
        let solver = Solver { command: "z3".to_owned(), timeout: Duration::from_secs(60) };
        Prover { shared: Arc::default(), solver, cache: None, threads: None, every_width: false }
    }
}

impl Prover {
    /// Uses a solver that reads SMT-LIB 2 from its standard input. `command` is a program and its arguments.
    #[must_use]
    pub fn solver(mut self, command: impl Into<String>) -> Prover {
        self.solver.command = command.into();
        self
    }

    /// Gives up on a query after this long.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Prover {
        self.solver.timeout = timeout;
        self
    }

    /// Keeps proofs in a directory, and does not repeat those that it finds there.
    #[must_use]
    pub fn cache(self, directory: impl Into<PathBuf>) -> Prover {
        Prover { cache: Some(directory.into()), ..self }
    }

    /// Proves this many rules at once.
    #[must_use]
    pub fn threads(self, threads: NonZero<usize>) -> Prover {
        Prover { threads: Some(threads), ..self }
    }

    /// Proves each integer width from 1 to 128, where by default a few stand for those that no machine has.
    #[must_use]
    pub fn every_width(self, every_width: bool) -> Prover {
        Prover { every_width, ..self }
    }

    /// Proves the rules that `wanted` accepts by name and place. `progress` is given each finding as it is made, and
    /// how many there will be.
    ///
    /// # Errors
    /// If the solver cannot be used.
    pub fn prove(
        &self,
        compiled: &Compiled,
        wanted: impl Fn(&str, Span) -> bool,
        progress: impl Fn(&Finding, usize) + Sync,
    ) -> Result<Report, SolverError> {
        self.solver.probe()?;
        let mut subjects = subjects(compiled);
        subjects.retain(|(name, span, _)| wanted(name, *span));
        let legality = &Legality::new(&compiled.rules);
        let cache = self
            .cache
            .as_deref()
            .map(|directory| (Cache::open(directory), Fingerprints::new(&compiled.rules, legality, self.every_width)));
        let next = AtomicUsize::new(0);
        let work = || {
            let decider = Decider::new(&self.solver, &self.shared);
            let mut judge = Judge { rules: &compiled.rules, legality, decider, every_width: self.every_width };
            let mut findings = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some((name, span, subject)) = subjects.get(index) else { return Ok(findings) };
                let start = Instant::now();
                let (outcome, opcodes) = subject.outcome(compiled, &mut judge, cache.as_ref())?;
                let finding = Finding { name: name.clone(), opcodes, span: *span, outcome, time: start.elapsed() };
                progress(&finding, subjects.len());
                findings.push((index, finding));
            }
        };
        let threads = self.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let findings = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..threads.min(subjects.len())).map(|_| scope.spawn(work)).collect();
            let joined = workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            joined.collect::<Result<Vec<_>, SolverError>>()
        })?;
        let in_order: BTreeMap<_, _> = findings.into_iter().flatten().collect();
        Ok(Report { findings: in_order.into_values().collect() })
    }

    /// Golden tests that each run one form of a rule on an input that it matches: up to `limit` for each of the rules
    /// that `wanted` accepts.
    ///
    /// # Errors
    /// If the solver cannot be used.
    pub fn samples(
        &self,
        compiled: &Compiled,
        wanted: impl Fn(&str, Span) -> bool,
        limit: usize,
    ) -> Result<Vec<String>, SolverError> {
        let rules = &compiled.rules;
        let (legality, decider) = (&Legality::new(rules), Decider::new(&self.solver, &self.shared));
        let mut judge = Judge { rules, legality, decider, every_width: false };
        let mut samples = Vec::new();
        for (name, span, subject) in subjects(compiled) {
            if let Subject::Rewrite(forms) = subject
                && wanted(&name, span)
            {
                for &form in forms.iter().take(limit) {
                    let pattern = Pattern::new(rules, &rules.rules[form]);
                    samples.extend(judge.samples(&pattern, &compiled.details[form], limit / forms.len().min(limit))?);
                }
            }
        }
        Ok(samples)
    }
}

/// Every rule with its name and place, in the order of the files.
fn subjects(compiled: &Compiled) -> Vec<(String, Span, Subject)> {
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
    fn outcome(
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
