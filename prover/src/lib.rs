//! Proves that each rule's result may stand in for its pattern. `docs/proofs.md` says what that covers.
//!
//! The prover works from the compiled tables. Both sides of a rule are run on symbolic inputs by the `does` of their
//! instructions, and an SMT solver looks for an input on which they differ.

mod allocated;
mod any_width;
mod builtins;
mod cache;
mod case;
mod claim;
mod counterexample;
mod coverage;
mod declarations;
mod execute;
mod expr;
mod flags;
mod form;
mod golden;
mod guards;
mod legality;
mod logic;
mod matched;
mod nans;
mod ordering;
mod origins;
mod pattern;
mod placement;
mod poison;
mod reach;
mod refute;
mod replacement;
mod report;
mod requirements;
mod run;
mod shorten;
mod state;
mod subject;
mod types;
pub mod validate;
mod value;
mod vectors;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use tinsel_matcher_dsl::{Compiled, Span};

use self::cache::{Cache, Fingerprints};
pub use self::counterexample::Counterexample;
use self::form::Judge;
use self::legality::Legality;
pub use self::logic::SolverError;
use self::logic::{Decider, Shared, Solver};
use self::pattern::Pattern;
pub use self::report::{Finding, Outcome, Report};
use self::subject::{Subject, newly_reached, subjects};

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
        // What one solver has answered is not to be held against another.
        (self.solver.command, self.shared) = (command.into(), Arc::default());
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

    /// Tries each integer width from 1 to 128 on its own, where by default most are proved at once.
    #[must_use]
    pub fn every_width(self, every_width: bool) -> Prover {
        Prover { every_width, ..self }
    }

    /// Proves the rules and declarations that `wanted` accepts by name and place, and the shipped rules that a wanted
    /// `legalize` clause of another file leads to. `progress` is given each finding as it is made, and how many there
    /// will be.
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
        let reached = newly_reached(compiled, &wanted);
        let subjects = subjects(compiled, &|name, span| wanted(name, span) || reached.contains(&span));
        let legality = &Legality::new(&compiled.rules);
        let cache = self
            .cache
            .as_deref()
            .map(|directory| (Cache::open(directory), Fingerprints::new(&compiled.rules, legality, self)));
        let next = AtomicUsize::new(0);
        let work = || {
            let decider = Decider::new(&self.solver, &self.shared);
            let mut judge = Judge { rules: &compiled.rules, legality, decider, every_width: self.every_width };
            let mut findings = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(subject) = subjects.get(index) else { return Ok(findings) };
                let finding = find(compiled, subject, &mut judge, cache.as_ref())?;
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
        for (_, _, subject) in subjects(compiled, &wanted) {
            if let Subject::Rewrite(forms) = subject {
                for &form in forms.iter().take(limit) {
                    let pattern = Pattern::new(rules, &rules.rules[form]);
                    samples.extend(judge.samples(&pattern, &compiled.details[form], limit / forms.len().min(limit))?);
                }
            }
        }
        Ok(samples)
    }
}

/// The rules and declarations, among those that `wanted` accepts, that are found wrong by simplifying and trying values.
/// It needs no solver and takes milliseconds, but those that it passes may still be wrong.
pub fn search(compiled: &Compiled, wanted: impl Fn(&str, Span) -> bool) -> Vec<Finding> {
    let (rules, shared) = (&compiled.rules, Shared::default());
    let (legality, subjects) = (&Legality::new(rules), subjects(compiled, &wanted));
    let findings = subjects.iter().filter_map(|subject| {
        let mut judge = Judge { rules, legality, decider: Decider::without_solver(&shared), every_width: false };
        find(compiled, subject, &mut judge, None).ok()
    });
    findings.filter(|finding| matches!(finding.outcome, Outcome::Refuted(_))).collect()
}

fn find(
    compiled: &Compiled,
    (name, span, subject): &(String, Span, Subject),
    judge: &mut Judge,
    cache: Option<&(Cache, Fingerprints)>,
) -> Result<Finding, SolverError> {
    let (start, declaration) = (Instant::now(), subject.declaration());
    let (outcome, opcodes) = subject.outcome(compiled, judge, cache)?;
    Ok(Finding { name: name.clone(), declaration, opcodes, span: *span, outcome, time: start.elapsed() })
}
