//! Text to tokens.

use tinsel_ir::Result;
use tinsel_ir::mir::Origin;

use crate::error;

/// A token, such as a name or an operator, and its place.
#[derive(Clone, Copy)]
pub struct Word<'t> {
    pub text: &'t str,
    pub at: Origin,
}

/// Longer ones come before those that they start with.
const PUNCTUATION: &str =
    "... <<= >>= .. -> == != <= >= && || << >> += -= *= /= %= &= |= ^= + - * / % & | ^ ~ ! < > = ( ) [ ] { } , ; : .";

/// The tokens, each as it is written, and an empty one for the end.
pub fn tokens(text: &str) -> Result<Vec<Word<'_>>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start_matches('\u{feff}'));
    loop {
        rest = rest.trim_start();
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r');
            continue;
        }
        let at = Origin::new(text.len() - rest.len());
        let length = match rest.chars().next() {
            None => 0,
            Some(quote @ ('"' | '\'')) => quoted(rest, quote).ok_or_else(|| error(at, "this quote is never closed"))?,
            Some('0'..='9') => number(rest),
            Some(first) if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            Some(other) => {
                let mark = PUNCTUATION.split(' ').find(|mark| rest.starts_with(mark));
                mark.ok_or_else(|| error(at, format!("`{}` has no meaning here", other.escape_debug())))?.len()
            }
        };
        tokens.push(Word { text: &rest[..length], at });
        rest = &rest[length..];
        if length == 0 {
            return Ok(tokens);
        }
    }
}

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn quoted(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = true;
    let mut ends = |c| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = !was_escaped && c == '\\';
        c == '\n' || !was_escaped && c == quote
    };
    text.find(&mut ends).filter(|&end| text[end..].starts_with(quote)).map(|end| end + 1)
}

fn number(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |index: usize| match bytes[index..] {
        [b'.', b'0'..=b'9', ..] => true,
        [b'+' | b'-', ..] => bytes[index - 1] == b'e' && !text.starts_with("0x"),
        _ => bytes[index].is_ascii_alphanumeric() || bytes[index] == b'_',
    };
    (1..bytes.len()).find(|&index| !continues(index)).unwrap_or(bytes.len())
}

/// The bytes between the quotes of a string or a character.
pub fn unquote(token: Word) -> Result<Vec<u8>> {
    let (mut bytes, mut rest) = (Vec::new(), &token.text[1..token.text.len() - 1]);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let hex = || u8::from_str_radix(escape.strip_prefix('x')?.get(..2)?, 16).ok();
        let (byte, length) = match escape.as_bytes() {
            [b'n', ..] => (b'\n', 1),
            [b'r', ..] => (b'\r', 1),
            [b't', ..] => (b'\t', 1),
            [b'0', ..] => (0, 1),
            &[byte @ (b'\\' | b'"' | b'\''), ..] => (byte, 1),
            _ => (hex().ok_or_else(|| error(token.at, r#"the escapes are \n \r \t \0 \\ \" \' and \x7f"#))?, 3),
        };
        bytes.extend(plain.bytes().chain([byte]));
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}
