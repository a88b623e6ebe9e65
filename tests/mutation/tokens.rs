//! Text as lines of tokens, in a way that suits all four languages.

use crate::reader::Reader;

/// Joined together, its tokens give the line back, without the line break.
pub type Line = Vec<String>;

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Kind {
    Type,
    Number,
    /// A local or global name with its sigil.
    Name(char),
    Word,
    Other,
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || "_%@$.!".contains(c)
}

fn token_length(text: &str) -> usize {
    let mut chars = text.chars();
    let (first, second) = (chars.next().unwrap_or_default(), chars.next().unwrap_or_default());
    let run = |belongs: fn(char) -> bool| {
        text.char_indices().skip(1).find(|&(_, c)| !belongs(c)).map_or(text.len(), |(end, _)| end)
    };
    match first {
        '"' => text[1..].find('"').map_or(1, |end| end + 2),
        '<' if second.is_ascii_digit() => text.find('>').filter(|&end| end < 24).map_or(1, |end| end + 1),
        ' ' => run(|c| c == ' '),
        '.' => run(|c| c == '.'),
        _ if is_word(first) || (first == '-' && second.is_ascii_digit()) => {
            let word = &text[..run(is_word)];
            word.find("..").unwrap_or(word.len())
        }
        _ => first.len_utf8(),
    }
}

pub fn line(mut text: &str) -> Line {
    std::iter::from_fn(|| {
        let token;
        (token, text) = text.split_at_checked(token_length(text))?;
        Some(token.to_owned())
    })
    .collect()
}

pub fn lines(text: &str) -> Vec<Line> {
    text.lines().map(line).collect()
}

pub fn join(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| line.iter().map(String::as_str).chain(["\n"])).collect()
}

pub fn kind(reader: Reader, token: &str) -> Kind {
    let (integer, others) = reader.types();
    let is_integer = token.strip_prefix(integer).is_some_and(|bits| bits.parse::<u32>().is_ok());
    match token.as_bytes() {
        _ if is_integer || others.contains(&token) => Kind::Type,
        [b'<', _, ..] => Kind::Type,
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => Kind::Number,
        _ if token.starts_with("@llvm.") => Kind::Word,
        _ if token.starts_with("%bb.") => Kind::Name('b'),
        [sigil @ (b'%' | b'@' | b'$' | b'!' | b'"'), _, ..] => Kind::Name(char::from(*sigil)),
        _ if token.starts_with(|c: char| c.is_alphabetic()) => Kind::Word,
        _ => Kind::Other,
    }
}
