//! What a run of the prover found.

use std::fmt;
use std::time::Duration;

use tinsel_matcher_dsl::{Diagnostic, Span, plural};

use super::Counterexample;

/// What became of one rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// It is right.
    Proved,
    /// It is marked `unproved` for this reason. It is right at small widths, and on the inputs tried at the others.
    Tested(String),
    /// It is wrong.
    Refuted(Counterexample),
    /// Nothing passes its guards, so there is nothing to prove.
    Vacuous,
    /// The prover could not tell, for this reason.
    Unknown(String),
}

/// One rule, or one member of a family.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's name. That of a `shorten` rule is made of its two instructions.
    pub name: String,
    /// The opcodes of its pattern and its result, which tell the members of a family apart.
    pub opcodes: String,
    /// Where it is written.
    pub span: Span,
    /// What became of it.
    pub outcome: Outcome,
    /// How long that took.
    pub time: Duration,
}

impl Finding {
    /// What is wrong with the rule, unless it is proved or tested.
    pub fn diagnostic(&self) -> Option<Diagnostic> {
        let name = &self.name;
        let error = |message: String| Diagnostic::new(self.span, message).label(self.span, self.opcodes.as_str());
        match &self.outcome {
            Outcome::Proved | Outcome::Tested(_) => None,
            Outcome::Refuted(counterexample) => {
                let error = error(format!("`{name}` is wrong: {}", counterexample.fault()));
                Some(error.note(counterexample.to_string()))
            }
            Outcome::Vacuous => Some(
                error(format!("`{name}` can never fire"))
                    .help("no well-defined instruction passes its guards and has operands that fit its result"),
            ),
            Outcome::Unknown(why) => Some(
                error(format!("it is unknown whether `{name}` is right: {why}"))
                    .help(format!("raise `--timeout`, or have it only tested: `{name} unproved \"why\":`")),
            ),
        }
    }
}

/// The findings of a run, in the order of the files. Displaying it counts them in one line.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// One for each rule.
    pub findings: Vec<Finding>,
}

impl Report {
    /// Adds the findings for another rule set.
    pub fn append(&mut self, other: Report) {
        self.findings.extend(other.findings);
    }
    /// Whether every rule is proved or tested.
    pub fn is_success(&self) -> bool {
        self.findings.iter().all(|finding| matches!(finding.outcome, Outcome::Proved | Outcome::Tested(_)))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |test: fn(&Outcome) -> bool| self.findings.iter().filter(|finding| test(&finding.outcome)).count();
        let proved = count(|outcome| matches!(outcome, Outcome::Proved));
        let tested = count(|outcome| matches!(outcome, Outcome::Tested(_)));
        write!(
            out,
            "{} proved, {tested} tested only, {} failed",
            plural(proved, "rule"),
            self.findings.len() - proved - tested
        )?;
        match count(|outcome| matches!(outcome, Outcome::Unknown(_))) {
            0 => Ok(()),
            unknown => write!(out, " ({unknown} unknown)"),
        }
    }
}
