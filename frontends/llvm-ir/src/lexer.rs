//! Tokens, read straight from the bytes. The position is always at the start of a token or at the end of the text.

use std::borrow::Cow;
use std::fmt;

use memchr::{memchr, memchr3, memrchr2};
use tinsel_ir::mir::Align;
use tinsel_ir::{Error, Result};

use crate::fault;

/// How deeply types and constants may nest.
pub const MAX_NESTING: u32 = 100;

const WORD: u8 = 1;
const BLANK: u8 = 2;
/// What skipping must look at: brackets, quotes, comments, commas, line ends and `@`.
const MARK: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | b'-' | 0x80.. => WORD,
            b' ' | b'\t' | b'\r' => BLANK,
            b'\n' | b';' => BLANK | MARK,
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b'"' | b',' | b'@' => MARK,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
fn is(byte: u8, class: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

/// A name without its sigil or quotes, and with its escapes as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name<'t> {
    Number(u32),
    Text(&'t [u8]),
}

impl<'t> Name<'t> {
    /// The name that an unquoted word stands for.
    #[inline]
    pub fn of_word(word: &'t [u8]) -> Name<'t> {
        let digit = |number: u32, &byte: &u8| number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?);
        word.iter().try_fold(0, digit).map_or(Name::Text(word), Name::Number)
    }

    /// What the linker calls a global with this name.
    #[inline]
    pub fn symbol(self) -> Cow<'t, [u8]> {
        match self {
            Name::Number(number) => format!("__unnamed.{number}").into_bytes().into(),
            // A leading byte 1 asks for no mangling, and ELF has none.
            Name::Text(text) => unescape(text.strip_prefix(b"\\01").unwrap_or(text)),
        }
    }

    /// What follows `llvm.`, if the name starts so.
    #[inline]
    pub fn intrinsic(self) -> Option<&'t [u8]> {
        if let Name::Text(text) = self { text.strip_prefix(b"llvm.") } else { None }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Name::Number(number) => write!(out, "{number}"),
            Name::Text(text) if text.iter().all(|&byte| is(byte, WORD)) => out.write_str(&shown(text)),
            Name::Text(text) => write!(out, "\"{}\"", shown(text)),
        }
    }
}

/// Source text, fit for a message.
pub fn shown(text: &[u8]) -> String {
    const LONGEST: usize = 60;
    let start = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]).replace(char::is_control, "\u{fffd}");
    if text.len() > LONGEST { start + "..." } else { start }
}

/// The bytes that a string stands for.
#[inline]
pub fn unescape(mut text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return text.into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    let hex = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    loop {
        let (byte, length) = match *text {
            [] => return bytes.into(),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => hex(high).zip(hex(low)).map_or((b'\\', 1), |(high, low)| (high << 4 | low, 3)),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[length..];
    }
}

/// A position in the text. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Lexer<'t> {
    text: &'t [u8],
    at: usize,
    depth: u32,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t [u8], at: usize) -> Lexer<'t> {
        let mut lex = Lexer { text, at, depth: 0 };
        lex.advance(0);
        lex
    }

    #[inline(always)]
    pub fn at(&self) -> usize {
        self.at
    }

    #[inline(always)]
    pub fn rest(&self) -> &'t [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub fn is_at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The first byte of the token, or 0 at the end.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    /// Passes `length` bytes, and the blanks and comments after them.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        let at = self.at + length;
        self.at = match self.text.get(at..at.wrapping_add(2)) {
            Some(&[b' ', next]) if !is(next, BLANK) => at + 1,
            Some(&[next, _]) if !is(next, BLANK) => at,
            _ => self.after_blanks(at),
        };
    }

    #[inline(never)]
    fn after_blanks(&self, at: usize) -> usize {
        match self.text.get(at..at.wrapping_add(4)) {
            Some(&[b'\n', b' ', b' ', next]) if !is(next, BLANK) => at + 3,
            Some(&[b'\n', b'\n', next, _]) if !is(next, BLANK) => at + 2,
            _ => self.after_any_blanks(at),
        }
    }

    #[inline(never)]
    fn after_any_blanks(&self, mut at: usize) -> usize {
        loop {
            match self.byte(at) {
                b';' => at = self.line_end(at),
                // LLVM pads each label to its comment.
                b' ' if let Some(&eight) = self.text[at..].first_chunk() => {
                    at += (u64::from_le_bytes(eight) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() as usize / 8;
                }
                byte if is(byte, BLANK) => at += 1,
                _ => return at,
            }
        }
    }

    fn line_end(&self, at: usize) -> usize {
        memchr(b'\n', &self.text[at..]).map_or(self.text.len(), |length| at + length)
    }

    /// Whether the token is the first on its line.
    #[inline]
    pub fn starts_line(&self) -> bool {
        matches!(self.text[..self.at].iter().rfind(|byte| !matches!(byte, b' ' | b'\t')), None | Some(b'\n'))
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline(always)]
    fn starts_with(&self, text: &str) -> bool {
        self.text.get(self.at..self.at.wrapping_add(text.len())) == Some(text.as_bytes())
    }

    /// Passes these very bytes. It is the quick way through the commonest phrases as LLVM prints them.
    #[inline(always)]
    pub fn eat_text(&mut self, text: &str) -> bool {
        let found = self.starts_with(text);
        if found {
            self.advance(text.len());
        }
        found
    }

    /// The number between `before` and `after`, if the text goes on just so, and how long all three are. It is the
    /// quick way through the commonest phrases as LLVM prints them. An empty `after` stands for the end of the word.
    #[inline(always)]
    fn phrase(&self, before: &str, after: &str) -> Option<(u32, usize)> {
        const MAX_DIGITS: usize = 8;
        let window: &[u8; 40] = self.text.get(self.at..self.at.wrapping_add(40))?.first_chunk()?;
        let digits = window.strip_prefix(before.as_bytes())?;
        let (mut number, mut count) = (0, 0);
        while let (..MAX_DIGITS, digit @ 0..10) = (count, digits[count].wrapping_sub(b'0')) {
            (number, count) = (10 * number + u32::from(digit), count + 1);
        }
        let ends =
            if after.is_empty() { !is(digits[count], WORD) } else { digits[count..].starts_with(after.as_bytes()) };
        (count > 0 && ends).then_some((number, before.len() + count + after.len()))
    }

    /// Passes a [phrase](Self::phrase), and gives what `meaning` makes of its number. If that is nothing, it stays.
    #[inline(always)]
    pub fn eat_phrase<T>(&mut self, before: &str, after: &str, meaning: impl FnOnce(u32) -> Option<T>) -> Option<T> {
        let (number, length) = self.phrase(before, after)?;
        let meant = meaning(number)?;
        self.advance(length);
        Some(meant)
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    /// Passes a comma, unless metadata follows it.
    #[inline]
    pub fn list_continues(&mut self) -> bool {
        let mut ahead = *self;
        let continues = ahead.eat(b',') && ahead.peek() != b'!';
        if continues {
            self.at = ahead.at;
        }
        continues
    }

    /// Passes `close`, or else the comma that comes before every item but the first.
    #[inline]
    pub fn has_item(&mut self, close: u8, is_first: bool) -> Result<bool> {
        if self.eat(close) {
            return Ok(false);
        }
        if is_first || self.eat(b',') {
            Ok(true)
        } else {
            Err(self.expected(&format!("`,` or `{}`", char::from(close))))
        }
    }

    #[inline(always)]
    fn word_from(&self, start: usize) -> &'t [u8] {
        let rest = self.text.get(start..).unwrap_or_default();
        &rest[..rest.iter().position(|&byte| !is(byte, WORD)).unwrap_or(rest.len())]
    }

    /// The word here, which is empty if the token is none.
    #[inline(always)]
    pub fn peek_word(&self) -> &'t [u8] {
        self.word_from(self.at)
    }

    #[inline(always)]
    pub fn word(&mut self) -> &'t [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.starts_with(word) && !is(self.byte(self.at + word.len()), WORD);
        if found {
            self.advance(word.len());
        }
        found
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// The digits `skip` bytes ahead, if they are a whole word and fit: their value, and where they end from here.
    #[inline(always)]
    pub fn digits(&self, skip: usize) -> Option<(u64, usize)> {
        const ALWAYS_FIT: usize = 19;
        let (mut number, mut length) = (0u64, skip);
        let after = loop {
            let byte = self.byte(self.at + length);
            let digit @ 0..10 = byte.wrapping_sub(b'0') else { break byte };
            (number, length) = (number.wrapping_mul(10).wrapping_add(digit.into()), length + 1);
        };
        let fits = (1..=ALWAYS_FIT).contains(&(length - skip)) || length != skip && self.is_long_number(skip, length);
        (fits && !is(after, WORD)).then_some((number, length))
    }

    #[inline(never)]
    fn is_long_number(&self, start: usize, end: usize) -> bool {
        let digits = self.rest().get(start..end).and_then(|digits| str::from_utf8(digits).ok());
        digits.is_some_and(|digits| digits.parse::<u64>().is_ok())
    }

    /// A number with no sign.
    #[inline(always)]
    pub fn number(&mut self) -> Result<u64> {
        let (number, length) = self.digits(0).ok_or_else(|| self.expected("a number below 2^64"))?;
        self.advance(length);
        Ok(number)
    }

    /// A number straight after a sigil, as in `#3`.
    #[inline]
    pub fn numbered(&mut self, sigil: u8) -> Result<u64> {
        let found = self.digits(1).filter(|_| self.peek() == sigil);
        let (number, length) = found.ok_or_else(|| self.expected(&format!("`{}` and a number", char::from(sigil))))?;
        self.advance(length);
        Ok(number)
    }

    #[inline]
    pub fn alignment(&mut self) -> Result<Align> {
        let at = self.at;
        match self.number()? {
            // LLVM allows 4 GiB, and claims it of null.
            bytes if bytes.is_power_of_two() => Ok(Align::of(bytes)),
            _ => Err(fault(at, "an alignment must be a power of two")),
        }
    }

    /// The commonest end of an instruction: a small alignment, and nothing after it.
    #[inline(always)]
    pub fn last_alignment(&mut self) -> Option<Align> {
        let &[digit @ (b'1' | b'2' | b'4' | b'8'), b'\n', ..] = self.rest().strip_prefix(b", align ")? else {
            return None;
        };
        self.at = self.after_blanks(self.at + ", align 4".len());
        Some(Align::of((digit - b'0').into()))
    }

    /// What follows `addrspace`.
    pub fn address_space(&mut self) -> Result<u8> {
        self.expect(b'(')?;
        let at = self.at;
        let space = u8::try_from(self.number()?).map_err(|_| fault(at, "address spaces go up to 255"))?;
        self.expect(b')')?;
        Ok(space)
    }

    /// `%x`, `@"x y"`, `$x` and the like.
    #[inline(always)]
    pub fn name(&mut self, sigil: u8) -> Result<Name<'t>> {
        if self.peek() == sigil
            && let Some((number @ ..=0xffff_ffff, length)) = self.digits(1)
        {
            self.advance(length);
            return Ok(Name::Number(number as u32));
        }
        self.text_name(sigil)
    }

    fn text_name(&mut self, sigil: u8) -> Result<Name<'t>> {
        let word = self.word_from(self.at + 1);
        if self.peek() != sigil || word.is_empty() && self.byte(self.at + 1) != b'"' {
            return Err(self.expected(&format!("a name that starts with `{}`", char::from(sigil))));
        }
        if word.is_empty() {
            self.at += 1;
            return self.string().map(Name::Text);
        }
        self.advance(1 + word.len());
        Ok(Name::Text(word))
    }

    fn string_end(&self, open: usize) -> Result<usize> {
        let length = memchr(b'"', &self.text[open + 1..]).ok_or_else(|| truncated(open, "this string"))?;
        Ok(open + length + 2)
    }

    /// What is between a pair of quotes, as written.
    pub fn string(&mut self) -> Result<&'t [u8]> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let (start, end) = (self.at, self.string_end(self.at)?);
        self.advance(end - start);
        Ok(&self.text[start + 1..end - 1])
    }

    /// A string that must be text.
    pub fn text_string(&mut self) -> Result<String> {
        let at = self.at;
        String::from_utf8(unescape(self.string()?).into_owned()).map_err(|_| fault(at, "this string must be UTF-8"))
    }

    /// Moves to the first `stop` outside brackets, strings and comments, or to a bracket that closes an earlier one.
    pub fn skip_to(&mut self, stop: u8) -> Result<()> {
        let (mut at, mut depth, mut outermost) = (self.at, 0usize, self.at);
        while let Some(length) = self.text[at..].iter().position(|&byte| is(byte, MARK)) {
            at += length;
            match self.text[at] {
                byte if depth == 0 && (byte == stop || matches!(byte, b')' | b']' | b'}' | b'>')) => {
                    self.at = at;
                    self.advance(0);
                    return Ok(());
                }
                b'(' | b'[' | b'{' | b'<' => {
                    outermost = if depth == 0 { at } else { outermost };
                    depth += 1;
                }
                b')' | b']' | b'}' | b'>' => depth -= 1,
                b'"' => at = self.string_end(at)? - 1,
                b';' => at = self.line_end(at) - 1,
                _ => {}
            }
            at += 1;
        }
        self.at = self.text.len();
        if depth == 0 { Ok(()) } else { Err(truncated(outermost, "these brackets")) }
    }

    /// Passes `open` and all up to `close`.
    pub fn skip_group(&mut self, open: u8, close: u8) -> Result<()> {
        self.expect(open)?;
        self.skip_to(close)?;
        self.expect(close)
    }

    /// Passes a parenthesised list, if there is one.
    pub fn skip_arguments(&mut self) -> Result<()> {
        if self.peek() == b'(' { self.skip_group(b'(', b')') } else { Ok(()) }
    }

    /// Passes a line of metadata. Nearly all end in their closing bracket, and are not looked into.
    pub fn skip_metadata_line(&mut self) -> Result<()> {
        let end = self.line_end(self.at);
        if matches!(self.text[self.at..end].trim_ascii_end().last(), Some(b')' | b'}')) && self.byte(end + 1) == b'!' {
            self.at = end + 1;
            return Ok(());
        }
        self.skip_to(b'\n')
    }

    /// Passes a function's body, looking only at its braces and quotes, and gives the offset after it.
    pub fn skip_body(&mut self) -> Result<usize> {
        let (mut at, mut depth) = (self.at, 0usize);
        while let Some(length) = memchr3(b'{', b'}', b'"', &self.text[at..]) {
            let passed = &self.text[at..at + length];
            let in_comment = memrchr2(b';', b'\n', passed).is_some_and(|index| passed[index] == b';');
            at += length;
            at = match self.text[at] {
                _ if in_comment => self.line_end(at),
                b'"' => self.string_end(at)?,
                b'}' if depth <= 1 => {
                    self.at = at;
                    self.advance(1);
                    return Ok(at + 1);
                }
                brace => {
                    depth = if brace == b'{' { depth + 1 } else { depth - 1 };
                    at + 1
                }
            };
        }
        Err(truncated(self.at, "this function"))
    }

    /// Goes one level into a type or a constant. [`leave`](Self::leave) comes out again.
    #[inline]
    pub fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING { Err(too_deep(self.at)) } else { Ok(()) }
    }

    #[inline]
    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Error {
        self.expected(&format!("`{}`", char::from(byte)))
    }

    /// The error for a token that is not `what`.
    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        if self.is_at_end() {
            let end = self.text.trim_ascii_end().len();
            return fault(end, format!("expected {what}, but the file ends")).note(CUT_SHORT);
        }
        let sigil = usize::from(matches!(self.peek(), b'%' | b'@' | b'!' | b'#'));
        let length = (sigil + self.word_from(self.at + sigil).len()).max(1);
        fault(self.at, format!("expected {what}, found `{}`", shown(&self.rest()[..length])))
    }
}

const CUT_SHORT: &str = "it seems to have been cut short: generate it again";

#[cold]
fn truncated(at: usize, what: &str) -> Error {
    fault(at, format!("the file ends inside {what}")).note(CUT_SHORT)
}

#[cold]
pub fn too_deep(at: usize) -> Error {
    fault(at, format!("types and constants can nest at most {MAX_NESTING} deep"))
}
