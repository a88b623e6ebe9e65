//! Tokens. The scanner always rests on the start of one, and a line break is a token.

use crate::mir::{Align, Origin};
use crate::spelling::{Switches, Words, is_name_byte, member_for};
use crate::{Error, Result};

/// An error at a byte offset.
pub(in crate::text) fn error_at(at: usize, message: impl Into<String>) -> Error {
    Error::new(message).at(Origin::new(at))
}

/// The value of a decimal or hexadecimal literal.
pub(in crate::text) fn integer_value(literal: &str) -> Option<i128> {
    let digits = literal.strip_prefix('-').unwrap_or(literal);
    let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |hex| (hex, 16));
    let magnitude = i128::try_from(u128::from_str_radix(digits, radix).ok()?).ok()?;
    Some(if literal.starts_with('-') { -magnitude } else { magnitude })
}

#[derive(Clone, Copy)]
pub(in crate::text) struct Scanner<'t> {
    text: &'t str,
    pub at: usize,
}

impl<'t> Scanner<'t> {
    /// A scanner for `text` from a character boundary on.
    pub fn new(text: &'t str, at: usize) -> Scanner<'t> {
        let mut scanner = Scanner { text, at };
        scanner.advance(0);
        scanner
    }

    pub fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    pub fn line(&self) -> &'t str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    /// Takes `length` bytes, and the blanks and comments after them.
    pub fn advance(&mut self, length: usize) -> &'t str {
        let taken = &self.rest()[..length];
        self.at += length;
        loop {
            self.at = self.text.len() - self.rest().trim_start_matches([' ', '\t', '\r', '\u{feff}']).len();
            match self.rest().as_bytes() {
                [b';', ..] => self.at += self.line().len(),
                [b'/', b'*', ..] if let Some(end) = self.line()[2..].find("*/") => self.at += end + 4,
                _ => return taken,
            }
        }
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        error_at(self.at, message)
    }

    pub fn expected(&self, what: &str) -> Error {
        let token = &self.rest()[..self.name_length()];
        self.error(match self.rest().chars().next() {
            None => format!("expected {what}, but the text ends"),
            Some('\n') => format!("expected {what}, but the line ends"),
            Some(first) if token.is_empty() => format!("expected {what}, found `{}`", first.escape_debug()),
            Some(_) => format!("expected {what}, found `{token}`"),
        })
    }

    /// Takes punctuation.
    pub fn eat(&mut self, mark: &str) -> bool {
        self.rest().starts_with(mark) && !self.advance(mark.len()).is_empty()
    }

    pub fn expect(&mut self, mark: &str) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    pub fn is_at_line_end(&self) -> bool {
        matches!(self.peek(), None | Some(b'\n'))
    }

    /// Takes line breaks, and says whether anything follows them.
    pub fn skip_blank_lines(&mut self) -> bool {
        while self.eat("\n") {}
        self.peek().is_some()
    }

    pub fn skip_line(&mut self) {
        self.advance(self.line().len());
    }

    pub fn end_line(&mut self) -> Result<()> {
        if self.is_at_line_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// Takes all up to the comma, closing bracket or line break that ends an item of a list.
    pub fn skip_item(&mut self) {
        let (mut depth, mut quote) = (0usize, None);
        let length = self.rest().bytes().position(|byte| {
            match (quote, byte) {
                (_, b'\n') => return true,
                (Some(open), _) => quote = quote.filter(|_| byte != open),
                (None, b'"' | b'`' | b'\'') => quote = Some(byte),
                (None, b'(' | b'[' | b'{') => depth += 1,
                (None, b',' | b')' | b']' | b'}' | b':') if depth == 0 => return true,
                (None, b')' | b']' | b'}') => depth -= 1,
                _ => {}
            }
            false
        });
        self.advance(length.unwrap_or(self.rest().len()));
    }

    fn name_length(&self) -> usize {
        let bytes = self.rest().as_bytes();
        let joins_words =
            |at: usize| at > 0 && bytes[at] == b'-' && bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic);
        (0..bytes.len()).take_while(|&at| is_name_byte(bytes[at]) || !bytes[at].is_ascii() || joins_words(at)).count()
    }

    /// Takes a sigil and the name that touches it.
    pub fn named(&mut self, sigil: &str) -> Option<&'t str> {
        let mut after = Scanner { at: self.at + sigil.len(), ..*self };
        let length = self.rest().starts_with(sigil).then(|| after.name_length()).filter(|&length| length != 0)?;
        let name = after.advance(length);
        *self = after;
        Some(name)
    }

    pub fn peek_word(&self) -> Option<&'t str> {
        self.peek()
            .filter(|&first| first.is_ascii_alphabetic() || first == b'_')
            .map(|_| &self.rest()[..self.name_length()])
    }

    pub fn word(&mut self) -> Option<&'t str> {
        self.peek_word().map(|word| self.advance(word.len()))
    }

    /// Takes a word if `recognise` makes something of it.
    pub fn word_as<T>(&mut self, recognise: impl FnOnce(&'t str) -> Option<T>) -> Option<T> {
        let meaning = recognise(self.peek_word()?)?;
        self.word();
        Some(meaning)
    }

    pub fn eat_word(&mut self, expected: &str) -> bool {
        self.word_as(|word| (word == expected).then_some(())).is_some()
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Takes one of `words`, if it is next, and puts its member in `field`.
    pub fn choice<T: Copy>(&mut self, words: Words<T>, field: &mut T) -> bool {
        self.word_as(|word| member_for(words, word)).map(|member| *field = member).is_some()
    }

    /// Takes the word of a switch, if one is next, and turns that on.
    pub fn switch<T>(&mut self, switches: Switches<T>, holder: &mut T) -> bool {
        self.word_as(|word| member_for(switches, word)).map(|field| *field(holder) = true).is_some()
    }

    /// Takes an integer or a float, as it is written.
    pub fn literal(&mut self) -> Option<&'t str> {
        let bytes = self.rest().as_bytes();
        let sign = usize::from(self.peek() == Some(b'-'));
        bytes.get(sign).filter(|first| first.is_ascii_digit())?;
        let continues = |&at: &usize| match bytes[at] {
            b'+' | b'-' => bytes[at - 1] == b'e' && !bytes[sign..].starts_with(b"0x"),
            byte => byte.is_ascii_alphanumeric() || byte == b'.',
        };
        Some(self.advance(sign + (sign..bytes.len()).take_while(continues).count()))
    }

    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let start = *self;
        let number = self.literal().and_then(integer_value).ok_or_else(|| start.expected("an integer"))?;
        T::try_from(number).map_err(|_| start.error(format!("{number} is out of range here")))
    }

    /// Takes `+ 4` or `- 4` if that is next, and otherwise gives 0.
    pub fn offset<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let mut after = *self;
        let sign = if after.eat("+") { 1 } else { -i128::from(after.eat("-")) };
        let number = if sign != 0 && after.peek() != Some(b'@') {
            *self = after;
            sign * self.integer::<i128>()?
        } else {
            0
        };
        T::try_from(number).map_err(|_| after.error(format!("the offset {number} is out of range")))
    }

    pub fn align(&mut self) -> Result<Align> {
        let at = self.at;
        Align::new(self.integer()?).ok_or_else(|| error_at(at, "an alignment is a power of two, up to 2^30"))
    }

    /// Takes a quoted string, in which `\0A` is a byte and `\\` a backslash.
    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        let inside = self.rest().strip_prefix('"').ok_or_else(|| self.expected("a quoted string"))?;
        let length = inside.find(['"', '\n']).filter(|&end| inside[end..].starts_with('"'));
        let mut rest = &inside[..length.ok_or_else(|| self.error("the string has no closing quote"))?];
        let (taken, mut bytes) = (rest.len() + 2, Vec::new());
        while let Some((plain, escape)) = rest.split_once('\\') {
            let hex =
                escape.get(..2).filter(|hex| !hex.starts_with('+')).and_then(|hex| u8::from_str_radix(hex, 16).ok());
            let (byte, length) = match hex {
                Some(byte) => (byte, 2),
                None if escape.starts_with('\\') => (b'\\', 1),
                None => {
                    return Err(self.error("a backslash in a string is followed by two hexadecimal digits, as in \\0A"));
                }
            };
            bytes.extend(plain.bytes().chain([byte]));
            rest = &escape[length..];
        }
        bytes.extend(rest.bytes());
        self.advance(taken);
        Ok(bytes)
    }

    pub fn string(&mut self) -> Result<String> {
        let at = self.at;
        String::from_utf8(self.bytes()?).map_err(|_| error_at(at, "this string must be UTF-8"))
    }

    /// Takes a sigil and a plain or quoted name.
    pub fn global_name(&mut self, sigil: &str) -> Result<Vec<u8>> {
        match self.named(sigil) {
            Some(plain) => Ok(plain.into()),
            None if self.eat(sigil) => self.bytes(),
            None => Err(self.expected(&format!("a name such as `{sigil}f`"))),
        }
    }

    /// Steps through a list whose opening bracket has been taken: false once `close` is. It may span lines.
    pub fn next_item(&mut self, is_first: bool, close: &str) -> Result<bool> {
        self.skip_blank_lines();
        if !is_first && !self.eat(",") && !self.rest().starts_with(close) {
            return Err(self.expected(&format!("`,` or `{close}`")));
        }
        self.skip_blank_lines();
        Ok(!self.eat(close))
    }
}
