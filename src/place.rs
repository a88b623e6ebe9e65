//! Shows errors at their place in the source.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use tinsel_ir::Error;
use tinsel_ir::mir::Origin;

/// A source file, whose origins are byte offsets.
#[derive(Clone, Copy, Debug)]
pub struct SourceText<'a> {
    name: &'a str,
    text: &'a [u8],
}

impl<'a> SourceText<'a> {
    /// A text and the name to show for it.
    pub fn new(name: &'a str, text: &'a [u8]) -> SourceText<'a> {
        SourceText { name, text }
    }

    /// The name to show.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The text.
    pub fn text(&self) -> &'a [u8] {
        self.text
    }

    /// A function from an origin to its line number, counted from 1.
    pub fn line_numbers(&self) -> impl Fn(Origin) -> Option<usize> + use<> {
        let ends: Vec<_> = memchr::memchr_iter(b'\n', self.text).collect();
        move |origin| origin.offset().map(|offset| 1 + ends.partition_point(|&end| end < offset))
    }

    /// An error with its file, line and column, and the line itself.
    pub fn render(&self, error: &Error) -> String {
        self.render_as(Level::ERROR, error)
    }

    /// Likewise for one of [`Program::warnings`](crate::Program::warnings).
    pub fn render_warning(&self, warning: &Error) -> String {
        self.render_as(Level::WARNING, warning)
    }

    fn render_as(&self, level: Level, error: &Error) -> String {
        let group = Group::with_title(level.primary_title(error.message()));
        let line = error.origin().offset().map(|offset| self.line_at(offset));
        let marked = error.origin().offset().and_then(|offset| self.marked_line(offset));
        let group = match &line {
            Some((number, line, column)) => {
                let word = line[*column..].find([' ', ',']).unwrap_or(line.len() - column);
                let mark = AnnotationKind::Primary.span(*column..column + word);
                let (name, number) = marked.as_ref().map_or((self.name, *number), |(name, number)| (name, *number));
                group.element(Snippet::source(line.as_str()).line_start(number).path(name).annotation(mark))
            }
            None => group.element(annotate_snippets::Origin::path(self.name)),
        };
        Renderer::plain().render(&[group.elements(error.notes().iter().map(|note| Level::NOTE.message(note.as_str())))])
    }

    /// The file and the line that an offset comes from, by the last mark such as `# 12 "x.S"` that a preprocessor has left.
    fn marked_line(&self, offset: usize) -> Option<(String, usize)> {
        let before = self.text[..offset.min(self.text.len())].rsplit(|&byte| byte == b'\n').skip(1);
        before.zip(0..).find_map(|(line, between)| {
            let (number, rest) = str::from_utf8(line.strip_prefix(b"# ")?).ok()?.split_once(" \"")?;
            let name = rest.rsplit_once('"')?.0.replace(char::is_control, "\u{fffd}");
            Some((name, number.parse::<u32>().ok()? as usize + between))
        })
    }

    /// The number and text of the line that holds an offset, and where in that text it is.
    fn line_at(&self, offset: usize) -> (usize, String, usize) {
        let (before, after) = self.text.split_at(offset.min(self.text.trim_ascii_end().len()));
        let head = &before[memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)..];
        let tail = &after[..memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len())];
        let shown = |bytes| String::from_utf8_lossy(bytes).replace(|c: char| c.is_control() && c != '\t', "\u{fffd}");
        let head = shown(head).trim_start_matches('\u{feff}').to_owned();
        (1 + memchr::memchr_iter(b'\n', before).count(), head.clone() + &shown(tail), head.len())
    }
}
