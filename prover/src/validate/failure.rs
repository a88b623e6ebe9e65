//! Why a check stops.

use tinsel_ir::mir::{Block, Origin};

use super::Objection;
use super::code::Code;
use super::path::{List, Path};
use crate::logic::{TRUE, Term};

pub enum Stop {
    /// The old code needs something that the new code has not done yet.
    Behind,
    Failed(Box<Failure>),
}

pub type Going<T> = Result<T, Stop>;

pub struct Failure {
    pub cause: Cause,
    /// The blocks that the old and the new code are in.
    pub blocks: Option<[Block; 2]>,
    pub origin: Origin,
    /// What was known there.
    pub facts: Option<List>,
}

pub enum Cause {
    /// The validator has no model of something.
    Unsupported(String),
    /// It cannot keep the two versions in step.
    Lost,
    /// It could not show that the two versions agree. They do not, on a path that can be taken with `when` true.
    Differs { what: String, when: Term, values: Option<[Term; 2]> },
}

impl Cause {
    pub fn always(what: impl Into<String>) -> Cause {
        Cause::Differs { what: what.into(), when: TRUE, values: None }
    }
}

impl From<Cause> for Stop {
    #[cold]
    fn from(cause: Cause) -> Stop {
        Stop::Failed(Box::new(Failure { cause, blocks: None, origin: Origin::UNKNOWN, facts: None }))
    }
}

pub fn unsupported<T>(what: impl Into<String>) -> Going<T> {
    Err(Cause::Unsupported(what.into()).into())
}

pub fn differs<T>(what: impl Into<String>) -> Going<T> {
    Err(Cause::always(what).into())
}

impl Stop {
    /// Gives it a place, as far as it has none.
    pub fn at(mut self, path: &Path, origin: Origin) -> Stop {
        if let Stop::Failed(failure) = &mut self {
            failure.blocks.get_or_insert(path.blocks);
            failure.facts.get_or_insert(path.past.facts);
            failure.origin = if failure.origin == Origin::UNKNOWN { origin } else { failure.origin };
        }
        self
    }

    /// At the end of the new code's path, there is nothing more to wait for.
    pub fn at_last(self) -> Box<Failure> {
        match self {
            Stop::Failed(failure) => failure,
            Stop::Behind => Stop::from(Cause::always("the input does more than the output")).at_last(),
        }
    }
}

impl Failure {
    /// As the reason for an unknown verdict.
    pub fn doubt(&self, new: &Code) -> Objection {
        let place = self.blocks.map(|[_, block]| format!(" in {block:?}")).unwrap_or_default();
        let cause = match &self.cause {
            Cause::Unsupported(what) => format!("the validator has no model of {what}"),
            Cause::Lost => "it cannot match the loops and blocks of the output with those of the input".to_owned(),
            Cause::Differs { what, .. } => format!("it can neither rule out nor show that {what}{place}"),
        };
        let origin = if self.origin == Origin::UNKNOWN { new.function.origin } else { self.origin };
        Objection { pass: new.version.pass, cause, origin, details: Vec::new() }
    }
}
