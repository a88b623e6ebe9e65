//! Runs the grammar, and words its errors.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use crate::diagnostic::Checked;
use crate::{Diagnostic, Span};

#[derive(pest_derive::Parser)]
#[grammar = "syntax/grammar.pest"]
struct Grammar;

/// The deepest that brackets, and conditions within conditions, may nest.
const MAX_NESTING: usize = 32;

/// A parsed rule of the grammar, without its keywords and punctuation. Families walk one many times.
pub struct Node<'a> {
    pub rule: Rule,
    pub text: &'a str,
    pub span: Span,
    pub children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    fn new(file: u16, pair: Pair<'a, Rule>) -> Option<Node<'a>> {
        use Rule::{EOI, after_, arrow, close, const_, else_, if_, in_, let_, match_, semicolon, with_};
        let rule = pair.as_rule();
        if matches!(rule, after_ | const_ | else_ | if_ | in_ | let_ | match_ | with_ | semicolon | arrow | close | EOI)
        {
            return None;
        }
        let (start, whole) = (pair.as_span().start(), pair.as_str());
        let children: Vec<_> = pair.into_inner().filter_map(|child| Node::new(file, child)).collect();
        // An absent optional part leaves the space and comments before it in the match.
        let last = children.last().map_or(0, |child| child.span.end - start);
        let comment = if children.is_empty() { None } else { whole[last..].find("//") };
        let closed = whole[last..].lines().last().is_some_and(|line| !line.trim().is_empty() && !line.contains("//"));
        let text = comment.filter(|_| !closed).map_or(whole, |at| &whole[..last + at]).trim_end();
        Some(Node { rule, text, span: Span { file, start, end: start + text.len() }, children })
    }

    pub fn all(&self, rule: Rule) -> impl Iterator<Item = &Node<'a>> {
        self.children.iter().filter(move |child| child.rule == rule)
    }

    pub fn find(&self, rule: Rule) -> Option<&Node<'a>> {
        self.all(rule).next()
    }
}

pub fn file(file: u16, text: &str) -> Checked<Vec<Node<'_>>> {
    check_nesting(file, text)?;
    match Grammar::parse(Rule::file, text) {
        Ok(pairs) => Ok(pairs.filter_map(|pair| Node::new(file, pair)).collect()),
        Err(error) => {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            let found = text[at..].split_whitespace().next().filter(|word| text[at..].starts_with(word)).unwrap_or("");
            let span = Span { file, start: at, end: at + found.len() };
            let ErrorVariant::ParsingError { positives, .. } = error.variant else {
                return Err(Diagnostic::new(span, error.variant.message()));
            };
            let found = if at == text.len() { "the end of the file".to_owned() } else { format!("`{found}`") };
            Err(Diagnostic::new(span, format!("expected {}, found {found}", expectation(&positives))))
        }
    }
}

/// The parser and the checker recurse, so depth is bounded before either runs.
fn check_nesting(file: u16, text: &str) -> Checked<()> {
    let (mut brackets, mut conditions, mut start) = (0usize, 0usize, 0);
    for line in text.split_inclusive('\n') {
        let code = line.split("//").next().unwrap_or(line);
        for word in code.split('"').step_by(2).flat_map(|code| code.split_inclusive(|c: char| !c.is_alphanumeric())) {
            conditions += usize::from(matches!(word.trim_end_matches(|c: char| !c.is_alphanumeric()), "if" | "match"));
            brackets = (brackets + usize::from(word.ends_with(['(', '[', '{'])))
                .saturating_sub(word.ends_with([')', ']', '}']).into());
            conditions = if word.ends_with(';') { 0 } else { conditions.saturating_sub(word.ends_with('{').into()) };
            if brackets + conditions > MAX_NESTING {
                let span = Span { file, start, end: start + code.trim_end().len() };
                return Err(Diagnostic::new(span, format!("this nests more than {MAX_NESTING} deep")));
            }
        }
        start += line.len();
    }
    Ok(())
}

fn expectation(rules: &[Rule]) -> String {
    let mut wanted: Vec<&str> = Vec::new();
    for rule in rules {
        let words = match rule {
            Rule::semicolon => "`;`",
            Rule::arrow => "`=>`",
            Rule::close => "`)`",
            Rule::in_ => "`in`",
            Rule::if_ | Rule::guard => "`if`",
            Rule::number => "a number",
            Rule::string => "a string",
            Rule::name
            | Rule::names
            | Rule::enumerator
            | Rule::binders
            | Rule::run
            | Rule::operand
            | Rule::component => "a name",
            Rule::term | Rule::prefix | Rule::primary | Rule::binding | Rule::assignment => "an expression",
            Rule::type_set | Rule::type_atom => "a type",
            Rule::binary | Rule::field => "bits",
            Rule::block | Rule::pieces => "`{`",
            Rule::tuple | Rule::parameters => "`(`",
            Rule::array => "`[`",
            Rule::asm | Rule::bits | Rule::does | Rule::names_word | Rule::term_word | Rule::memory_word => {
                "a clause such as `does`"
            }
            Rule::EOI | Rule::include | Rule::stage | Rule::inst_form | Rule::form_word => "a declaration or a rule",
            _ => continue,
        };
        if !wanted.contains(&words) {
            wanted.push(words);
        }
    }
    if wanted.contains(&"an expression") {
        wanted.retain(|words| !["a name", "a number", "a string", "`if`", "`{`", "`(`", "`[`"].contains(words));
    }
    match wanted.split_last() {
        None => "something else".to_owned(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, rest)) => format!("{} or {last}", rest.join(", ")),
    }
}
