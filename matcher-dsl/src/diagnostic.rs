//! Mistakes in `.pat` files, shown with their source.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::{Sources, Span};

/// One mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    is_warning: bool,
    message: String,
    /// The first is the place of the mistake.
    labels: Vec<(Span, String)>,
    notes: Vec<String>,
    help: Vec<String>,
}

pub(crate) type Checked<T> = Result<T, Diagnostic>;

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::unplaced(message).label(span, "")
    }

    pub(crate) fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { is_warning: true, ..Diagnostic::new(span, message) }
    }

    pub(crate) fn unplaced(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            is_warning: false,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
        }
    }

    /// Points at a further place.
    #[must_use]
    #[doc(hidden)]
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.labels.retain(|label| *label != (span, String::new()));
        self.labels.push((span, text.into()));
        self
    }

    /// Adds a fact.
    #[must_use]
    pub fn note(mut self, text: impl Into<String>) -> Diagnostic {
        self.notes.push(text.into());
        self
    }

    /// Says what to do.
    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Diagnostic {
        self.help.push(text.into());
        self
    }

    /// Suggests the candidate most like `name`, if one is close.
    pub(crate) fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        let distance = |candidate: &str| strsim::damerau_levenshtein(&name.to_lowercase(), &candidate.to_lowercase());
        match candidates.into_iter().map(|candidate| (distance(candidate), candidate)).min() {
            Some((distance, best)) if distance <= (name.len() / 3).max(1) => {
                self.help(format!("did you mean `{best}`?"))
            }
            _ => self,
        }
    }

    /// Where the mistake is.
    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.0)
    }

    /// The cause, in a line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The message with the source lines that it points at.
    pub fn render(&self, sources: &Sources) -> String {
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let mut group = annotate_snippets::Group::with_title(level.primary_title(self.message.as_str()));
        let mut files: Vec<u16> = self.labels.iter().map(|label| label.0.file).collect();
        files.dedup();
        for file in files {
            let source = &sources.files()[usize::from(file)];
            let mut snippet = Snippet::source(source.text.as_str()).path(source.name.to_string());
            for (index, (span, text)) in self.labels.iter().enumerate().filter(|label| label.1.0.file == file) {
                let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                snippet = snippet.annotation(kind.span(span.start..span.end).label((!text.is_empty()).then_some(text)));
            }
            group = group.element(snippet);
        }
        group = group.elements(self.notes.iter().map(|note| Level::NOTE.message(note.as_str())));
        group = group.elements(self.help.iter().map(|help| Level::HELP.message(help.as_str())));
        Renderer::plain().render(&[group])
    }
}

/// The mistakes of one compilation. Displaying it shows them all.
#[derive(Clone)]
pub struct Diagnostics {
    sources: Sources,
    list: Vec<Diagnostic>,
}

impl Diagnostics {
    /// Mistakes in `sources`, put in the order of the files.
    #[doc(hidden)]
    pub fn new(sources: Sources, mut list: Vec<Diagnostic>) -> Diagnostics {
        list.sort_by_key(Diagnostic::span);
        // Each member of a family repeats its mistakes.
        list.dedup_by(|a, b| a.span() == b.span() && (a.span().is_some() || a == b));
        Diagnostics { sources, list }
    }

    /// The mistakes.
    pub fn list(&self) -> &[Diagnostic] {
        &self.list
    }

    /// The files that they are in.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<_> = self.list.iter().map(|diagnostic| diagnostic.render(&self.sources)).collect();
        out.write_str(&rendered.join("\n\n"))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Diagnostics {}
