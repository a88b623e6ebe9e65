//! Reads the words, names and strings of one statement.

use std::borrow::Cow;

use tinsel_ir::mir::Origin;
use tinsel_ir::{Error, Result};

/// A place in a statement. Its text starts with the whole source, so that errors have their offsets in that.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    text: &'t [u8],
    at: usize,
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    is_word_byte(byte) || matches!(byte, b'.' | b'$' | 0x80..)
}

/// Text for a message, in backquotes.
pub(super) fn quoted(text: &[u8]) -> String {
    const LONGEST: usize = 100;
    let shown = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]).replace('\t', " ");
    format!("`{}{}`", shown.replace(char::is_control, "\u{fffd}"), if text.len() > LONGEST { "..." } else { "" })
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t [u8], at: usize) -> Cursor<'t> {
        Cursor { text, at }
    }

    /// The offset of what comes next.
    pub fn at(&mut self) -> usize {
        self.take_while(|byte| matches!(byte, b' ' | b'\t'));
        self.at
    }

    /// All that is left, with any space before it.
    pub fn ahead(&self) -> &'t [u8] {
        &self.text[self.at..]
    }

    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    pub fn peek(&mut self) -> Option<u8> {
        self.text.get(self.at()).copied()
    }

    pub fn is_done(&mut self) -> bool {
        self.peek().is_none()
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        self.eat_text(&[byte])
    }

    /// Letters match in either case.
    pub fn eat_text(&mut self, text: &[u8]) -> bool {
        self.at();
        let is_next = self.ahead().get(..text.len()).is_some_and(|next| next.eq_ignore_ascii_case(text));
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(&quoted(&[byte]))) }
    }

    pub fn finish(&mut self) -> Result<()> {
        if self.is_done() { Ok(()) } else { Err(self.expected("the end of the statement")) }
    }

    /// It skips no space first.
    pub fn take_while(&mut self, is_part: impl Fn(u8) -> bool) -> &'t [u8] {
        let rest = self.ahead();
        let length = rest.iter().position(|&byte| !is_part(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Letters, digits and underscores, or nothing.
    pub fn word(&mut self) -> &'t [u8] {
        self.at();
        self.take_while(is_word_byte)
    }

    /// A name with no quotes, or nothing.
    pub fn plain_name(&mut self) -> &'t [u8] {
        self.at();
        self.take_while(is_name_byte)
    }

    /// All up to a comma or a space, or a string.
    pub fn field(&mut self) -> Result<Cow<'t, [u8]>> {
        match self.peek() {
            Some(b'"') => self.string().map(Cow::Owned),
            _ => Ok(self.take_while(|byte| !matches!(byte, b',' | b' ' | b'\t')).into()),
        }
    }

    pub fn rest(&mut self) -> &'t [u8] {
        self.take_while(|_| true).trim_ascii()
    }

    /// A symbol's name. In quotes, only a quote and a backslash are escaped.
    pub fn name(&mut self) -> Option<Cow<'t, [u8]>> {
        if self.peek()? != b'"' {
            return Some(self.plain_name().into()).filter(|name: &Cow<[u8]>| !name.is_empty());
        }
        let (mut name, mut bytes) = (Vec::new(), self.ahead().iter().copied().enumerate().skip(1).peekable());
        while let Some((index, byte)) = bytes.next() {
            match byte {
                b'"' if name.is_empty() => break,
                b'"' => {
                    self.at += index + 1;
                    return Some(name.into());
                }
                b'\\' => name.push(bytes.next_if(|next| matches!(next.1, b'"' | b'\\')).map_or(byte, |next| next.1)),
                _ => name.push(byte),
            }
        }
        None
    }

    pub fn symbol_name(&mut self) -> Result<Cow<'t, [u8]>> {
        let mut start = *self;
        self.name().filter(|name| **name != *b".").ok_or_else(|| start.expected("a symbol's name"))
    }

    pub fn string(&mut self) -> Result<Vec<u8>> {
        let mut start = *self;
        if !self.eat(b'"') {
            return Err(self.expected("a string"));
        }
        let mut bytes = Vec::new();
        while self.ahead().first() != Some(&b'"') {
            bytes.push(self.character().ok_or_else(|| start.error("this string does not end"))?);
        }
        self.at += 1;
        Ok(bytes)
    }

    /// A byte, or an escape for one.
    pub fn character(&mut self) -> Option<u8> {
        let (byte, length) = match *self.ahead() {
            [b'\\', b'0'..=b'7', ..] => return Some(self.escaped_number(1, 8, 3)),
            [b'\\', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => {
                return Some(self.escaped_number(2, 16, usize::MAX));
            }
            [b'\\', letter, ..] => {
                let known = b"bfnrtv".iter().position(|&known| known == letter);
                (known.map_or(letter, |index| b"\x08\x0c\n\r\t\x0b"[index]), 2)
            }
            [byte, ..] => (byte, 1),
            [] => return None,
        };
        self.at += length;
        Some(byte)
    }

    fn escaped_number(&mut self, prefix: usize, radix: u8, most: usize) -> u8 {
        self.at += prefix;
        let digits = self.ahead().iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix.into()));
        digits.inspect(|_| self.at += 1).fold(0u8, |byte, digit| byte.wrapping_mul(radix).wrapping_add(digit as u8))
    }

    /// A number such as `-1.5e3`, as it is written.
    pub fn real(&mut self) -> &'t str {
        self.at();
        let text = self.take_while(|byte| is_word_byte(byte) || b".+-".contains(&byte));
        str::from_utf8(text).unwrap_or_default()
    }

    /// An error at what comes next.
    pub fn error(&mut self, message: impl Into<String>) -> Error {
        Error::new(message).at(Origin::new(self.at()))
    }

    pub fn expected(&mut self, what: &str) -> Error {
        let found = match self.peek() {
            None => String::new(),
            Some(_) => format!(", not {}", quoted(self.ahead().trim_ascii())),
        };
        self.error(format!("expected {what}{found}"))
    }
}
