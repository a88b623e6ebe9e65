//! Why a function could not be built or compiled.

use crate::mir::Origin;

/// A fault in the input or in the rules, with the place in the source that led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

impl std::error::Error for Error {}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0.message)?;
        self.0.notes.iter().try_for_each(|note| write!(out, "\n  {note}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    notes: Vec<String>,
    origin: Origin,
}

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error that states its cause.
    #[cold]
    pub fn new(message: impl Into<String>) -> Error {
        Error(Box::new(Details { message: message.into(), notes: Vec::new(), origin: Origin::UNKNOWN }))
    }

    /// Gives the error a place, unless it has one.
    #[must_use]
    pub fn at(mut self, origin: Origin) -> Error {
        if self.0.origin == Origin::UNKNOWN {
            self.0.origin = origin.with_point(None);
        }
        self
    }

    /// The same error at another place.
    #[must_use]
    pub fn moved(&self, origin: Origin) -> Error {
        Error(Box::new(Details { origin: origin.with_point(None), ..(*self.0).clone() }))
    }

    /// Adds a line of detail, or of advice on what to do.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Error {
        self.0.notes.push(note.into());
        self
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Details and advice.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// Where in the source it arose.
    pub fn origin(&self) -> Origin {
        self.0.origin
    }
}
