//! What a run of the prover found.

use std::fmt;
use std::time::Duration;

use tinsel_matcher_dsl::{Diagnostic, Span, plural};

use super::Counterexample;
use super::coverage::{TOO_LONG, TOO_MANY, TOO_WIDE};
use super::refute::NO_ANSWER;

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

/// One rule, one member of a family, or one declaration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's name. That of a `shorten` rule is made of its two instructions.
    pub name: String,
    /// For a declaration, the word that makes it, such as `commutes`. The name is then that of its instruction or routine.
    pub declaration: Option<&'static str>,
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
        let subject = self.declaration.map_or(format!("`{name}`"), |word| format!("the `{word}` of `{name}`"));
        let error = |message: String| Diagnostic::new(self.span, message).label(self.span, self.opcodes.as_str());
        match &self.outcome {
            Outcome::Proved | Outcome::Tested(_) => None,
            Outcome::Refuted(counterexample) => {
                let error = error(format!("{subject} is wrong: {}", counterexample.fault()));
                let inputs = counterexample.to_string();
                Some(if inputs.is_empty() { error } else { error.note(inputs) })
            }
            Outcome::Vacuous => Some(
                error(format!("`{name}` can never fire"))
                    .help("no well-defined instruction passes its guards and has operands that fit its result"),
            ),
            Outcome::Unknown(why) => {
                let error = error(format!("it is unknown whether {subject} is right: {why}"));
                Some(match (why.starts_with(NO_ANSWER), self.declaration) {
                    (false, None) if [TOO_MANY, TOO_WIDE, TOO_LONG].contains(&why.as_str()) => error.help(format!(
                        "name fewer types, or have it only tested above some width: `{name} unproved above s64 \"why\":`"
                    )),
                    (false, _) => error,
                    (true, Some(_)) => error.help("raise `--timeout`"),
                    (true, None) => {
                        error.help(format!("raise `--timeout`, or have it only tested: `{name} unproved \"why\":`"))
                    }
                })
            }
        }
    }
}

/// The findings of a run, in the order of the files. Displaying it counts the rules, and all that failed, in one line.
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

    /// How many declarations were proved against the `does` of their instructions.
    pub fn proved_declarations(&self) -> usize {
        let is_proved = |finding: &&Finding| matches!(finding.outcome, Outcome::Proved);
        self.findings.iter().filter(is_proved).filter(|finding| finding.declaration.is_some()).count()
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
        let declarations = self.proved_declarations();
        let tested = count(|outcome| matches!(outcome, Outcome::Tested(_)));
        write!(
            out,
            "{} proved, {tested} tested only, {} failed",
            plural(proved - declarations, "rule"),
            self.findings.len() - proved - tested
        )?;
        match count(|outcome| matches!(outcome, Outcome::Unknown(_))) {
            0 => Ok(()),
            unknown => write!(out, " ({unknown} unknown)"),
        }
    }
}
