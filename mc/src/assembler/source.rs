//! The texts that statements come from: a file, what it includes, and what its macros expand to.

use std::ops::Range;
use std::rc::Rc;

use tinsel_ir::mir::Origin;
use tinsel_ir::{Error, Result};

use super::cursor::{Cursor, quoted};

/// The deepest that macros, repetitions and included files may nest.
const MAX_DEPTH: usize = 100;
/// The most statements, and the most bytes, that they may add up to.
const MAX_EXPANDED_STATEMENTS: u64 = 1 << 20;
const MAX_EXPANDED_BYTES: u64 = 1 << 26;

/// A text with blanks for its comments and a newline after each statement, at the offsets of the original.
pub(super) struct Source {
    pub text: Vec<u8>,
    /// The statement that brought it in.
    parent: Option<(Spot, Kind)>,
}

pub(super) enum Kind {
    Macro(Box<[u8]>),
    /// A body with each of several values in it.
    Copies,
    File {
        name: Vec<u8>,
        original: Vec<u8>,
    },
}

/// The start of a statement.
#[derive(Clone)]
pub(super) struct Spot {
    pub source: Rc<Source>,
    pub at: usize,
}

/// The line of a text that holds an offset.
pub(super) fn line_around(text: &[u8], at: usize) -> Range<usize> {
    let start = text[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    start..end_of_line(text, at)
}

fn end_of_line(text: &[u8], at: usize) -> usize {
    text[at..].iter().position(|&byte| matches!(byte, b'\n' | b'\r')).map_or(text.len(), |length| at + length)
}

impl Spot {
    /// Takes an error in this statement to the outermost text, and says what it was brought in by.
    pub fn locate(&self, error: Error) -> Error {
        let at = error.origin().offset().unwrap_or(self.at).min(self.source.text.len());
        let Some((_, kind)) = &self.source.parent else { return error.at(Origin::new(at)) };
        let within = match kind {
            Kind::Macro(name) => format!("in the macro {}", quoted(name)),
            Kind::Copies => "in a repetition".to_owned(),
            Kind::File { name, original } => {
                format!("in {}, line {}", quoted(name), original[..at].split(|&byte| byte == b'\n').count())
            }
        };
        let line = quoted(self.source.text[line_around(&self.source.text, at)].trim_ascii());
        let outermost = std::iter::successors(Some(self), |spot| Some(&spot.source.parent.as_ref()?.0)).last();
        error.moved(Origin::new(outermost.unwrap_or(self).at)).note(format!("{within}: {line}"))
    }
}

/// Blanks the comments, and ends each statement with a newline.
fn scrub(text: &[u8], comment: &[u8]) -> (Vec<u8>, Result<()>) {
    let (mut out, mut starts_line) = (text.to_vec(), true);
    let mut at = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    out[..at].fill(b' ');
    while let rest @ [first, ..] = &text[at..] {
        let fault = |message: &str| Err(Error::new(message).at(Origin::new(at)));
        let (length, replacement) = match rest {
            [b'/', b'*', inside @ ..] => match inside.windows(2).position(|pair| pair == b"*/") {
                Some(length) => (length + 4, Some(b' ')),
                None => return (out, fault("this comment does not end")),
            },
            [b'#', after @ ..] if starts_line && is_for_preprocessor(after) => {
                let advice = "name the file `.S` and give it to `tinsel cc`, or put a space after the `#` of a comment";
                return (out, fault("this line is for the C preprocessor").map_err(|error| error.note(advice)));
            }
            _ if *first == b'#' && starts_line || rest.starts_with(b"//") || rest.starts_with(comment) => {
                (end_of_line(rest, 0).max(1), Some(b' '))
            }
            [b'\n' | b'\r' | b';', ..] => (1, Some(b'\n')),
            [b'\x0c', ..] => (1, Some(b' ')),
            [0, ..] => return (out, fault("this is not text: it holds a zero byte")),
            [b'"', ..] => (string_length(rest), None),
            [b'\'', b'\\', 0x20..=0xff, b'\'', ..] => (4, None),
            [b'\'', b'\\', 0x20..=0xff, ..] | [b'\'', 0x20..=0xff, b'\'', ..] => (3, None),
            [b'\'', 0x20..=0xff, ..] | [b'\\', b'@', ..] => (2, None),
            _ => (1, None),
        };
        replacement.into_iter().for_each(|byte| out[at..at + length].fill(byte));
        starts_line = out[at] == b'\n' || starts_line && matches!(out[at], b' ' | b'\t');
        at += length;
    }
    (out, Ok(()))
}

/// Taking these for comments would assemble both arms of a condition.
fn is_for_preprocessor(after_hash: &[u8]) -> bool {
    let word = Cursor::new(after_hash, 0).take_while(|byte| byte.is_ascii_alphanumeric());
    matches!(word, b"include" | b"define" | b"if" | b"ifdef" | b"ifndef")
}

/// One that is not closed ends with its line.
fn string_length(text: &[u8]) -> usize {
    let mut length = 1;
    loop {
        length += match text[length..] {
            [] | [b'\n' | b'\r' | 0, ..] => return length,
            [b'"', ..] => return length + 1,
            [b'\\', b'"' | b'\\', ..] => 2,
            _ => 1,
        };
    }
}

/// A stretch of a source that is being read.
struct Frame {
    source: Rc<Source>,
    body: Range<usize>,
    at: usize,
    /// How many more times to read it.
    repeats: u64,
    /// For a macro, how many conditionals were open when it began.
    outer_conditionals: Option<usize>,
}

/// What is left to read, innermost last.
pub(super) struct Input {
    comment: &'static [u8],
    frames: Vec<Frame>,
    expanded_statements: u64,
    expanded_bytes: u64,
}

impl Input {
    pub fn new(text: &[u8], comment: &'static str) -> Result<Input> {
        let comment = if comment.is_empty() { b"//" } else { comment.as_bytes() };
        let mut input = Input { comment, frames: Vec::new(), expanded_statements: 0, expanded_bytes: 0 };
        let (text, outcome) = scrub(text, comment);
        let body = 0..text.len();
        input.enter(Rc::new(Source { text, parent: None }), body, 1)?;
        outcome.map(|()| input)
    }

    /// The next statement, and where it ends.
    pub fn next(&mut self) -> Option<(Spot, usize)> {
        loop {
            let frame = self.frames.last_mut()?;
            if let Some(line) = frame.next_line() {
                let at = Cursor::new(&frame.source.text[..line.end], line.start).at();
                if at < line.end {
                    return Some((Spot { source: frame.source.clone(), at }, line.end));
                }
            } else if frame.repeats > 0 {
                (frame.at, frame.repeats) = (frame.body.start, frame.repeats - 1);
            } else {
                self.frames.pop();
            }
        }
    }

    /// Passes over the statements up to the directive `close`, which those that `opens` accepts need again.
    pub fn body(&mut self, opens: impl Fn(&[u8]) -> bool, close: &str) -> Result<Range<usize>> {
        let unclosed = || Error::new(format!("this has no `{close}`"));
        let frame = self.frames.last_mut().ok_or_else(unclosed)?;
        let (start, mut depth) = (frame.at, 1);
        while let Some(line) = frame.next_line() {
            let (at, name) = directive_of(&mut Cursor::new(&frame.source.text[..line.end], line.start));
            depth += usize::from(opens(&name));
            depth -= usize::from(name == close.as_bytes());
            if depth == 0 {
                return Ok(start..at);
            }
        }
        Err(unclosed())
    }

    /// Refuses a text of this size, before it is made.
    pub fn check_room(&self, bytes: u64) -> Result<()> {
        if self.expanded_bytes.saturating_add(bytes) > MAX_EXPANDED_BYTES {
            return Err(Error::new("macros, repetitions and included files come to more than 64 MiB"));
        }
        Ok(())
    }

    /// Reads a part of a source so many times, before the rest.
    pub fn repeat(&mut self, source: Rc<Source>, body: Range<usize>, count: u64) -> Result<()> {
        let bytes = count.saturating_mul(body.len() as u64);
        let lines = source.text[body.clone()].split(|&byte| byte == b'\n');
        let statements = lines.filter(|line| !line.trim_ascii().is_empty()).count().max(1);
        self.expanded_statements = self.expanded_statements.saturating_add(count.saturating_mul(statements as u64));
        if self.expanded_statements > MAX_EXPANDED_STATEMENTS {
            let limit = MAX_EXPANDED_STATEMENTS;
            return Err(Error::new(format!(
                "macros, repetitions and included files come to more than {limit} statements"
            )));
        }
        self.check_room(bytes)?;
        self.expanded_bytes += bytes;
        self.enter(source, body, count)
    }

    /// Reads a new text before the rest.
    pub fn insert(&mut self, text: &[u8], by: &Spot, kind: Kind, conditionals: usize) -> Result<(), Located> {
        let is_macro = matches!(kind, Kind::Macro(_));
        let (text, outcome) = scrub(text, self.comment);
        let (body, source) = (0..text.len(), Rc::new(Source { text, parent: Some((by.clone(), kind)) }));
        outcome.map_err(|error| Located(Spot { source: source.clone(), at: 0 }.locate(error)))?;
        self.repeat(source, body, 1).map_err(|error| Located(by.locate(error)))?;
        self.frames.last_mut().into_iter().for_each(|own| own.outer_conditionals = is_macro.then_some(conditionals));
        Ok(())
    }

    fn enter(&mut self, source: Rc<Source>, body: Range<usize>, count: u64) -> Result<()> {
        if self.frames.len() > MAX_DEPTH {
            return Err(Error::new(format!("macros, repetitions and included files nest more than {MAX_DEPTH} deep")));
        }
        let frame = |repeats| Frame { source, at: body.start, body, repeats, outer_conditionals: None };
        self.frames.extend(count.checked_sub(1).map(frame));
        Ok(())
    }

    /// Leaves the innermost macro, and says how many conditionals were open before it.
    pub fn leave_macro(&mut self) -> Option<usize> {
        let own = self.frames.iter().rposition(|frame| frame.outer_conditionals.is_some())?;
        self.frames.drain(own..).next()?.outer_conditionals
    }

    pub fn end(&mut self) {
        self.frames.clear();
    }
}

/// An error that is at its place in the outermost text.
pub(super) struct Located(pub Error);

impl Frame {
    fn next_line(&mut self) -> Option<Range<usize>> {
        let text = &self.source.text[..self.body.end];
        let line = (self.at < text.len()).then(|| self.at..end_of_line(text, self.at))?;
        self.at = line.end + 1;
        Some(line)
    }
}

/// The first word after any labels, in lower case, and where it starts.
pub(super) fn directive_of(cursor: &mut Cursor) -> (usize, Vec<u8>) {
    loop {
        let (at, name) = (cursor.at(), cursor.plain_name());
        if name.is_empty() || !cursor.eat(b':') {
            return (at, name.to_ascii_lowercase());
        }
    }
}
