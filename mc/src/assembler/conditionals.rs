//! `.if` and its kin.

use tinsel_ir::{Error, Result};

use super::Assembler;
use super::cursor::{Cursor, quoted};
use super::source::Spot;

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// No arm has been taken yet.
    Waiting,
    Taking,
    Done,
}

struct Open {
    state: State,
    has_else: bool,
    spot: Spot,
}

/// Those that have not ended, innermost last.
#[derive(Default)]
pub(super) struct Conditionals(Vec<Open>);

impl Conditionals {
    pub fn is_skipping(&self) -> bool {
        self.0.last().is_some_and(|open| open.state != State::Taking)
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn truncate(&mut self, depth: usize) {
        self.0.truncate(depth);
    }

    pub fn check_closed(&self) -> Result<()> {
        self.0.last().map_or(Ok(()), |open| Err(open.spot.locate(Error::new("this has no `.endif`"))))
    }
}

impl Assembler<'_> {
    /// `None` for any other directive.
    pub(super) fn conditional(&mut self, name: &[u8], cursor: &mut Cursor, spot: &Spot) -> Option<Result<()>> {
        match name {
            b".else" | b".elseif" | b".endif" => Some(self.next_arm(name, cursor)),
            _ => name.strip_prefix(b".if").map(|test| {
                let state = if self.conditionals.is_skipping() { State::Done } else { self.test(test, cursor)? };
                self.conditionals.0.push(Open { state, has_else: false, spot: spot.clone() });
                Ok(())
            }),
        }
    }

    fn next_arm(&mut self, name: &[u8], cursor: &mut Cursor) -> Result<()> {
        let mut open = self.conditionals.0.pop().ok_or_else(|| Error::new(format!("{} has no `.if`", quoted(name))))?;
        open.state = match (name, open.state) {
            (b".endif", _) => return cursor.finish(),
            _ if open.has_else => return Err(Error::new(format!("{} comes after `.else`", quoted(name)))),
            (b".elseif", State::Waiting) => self.test(b"", cursor)?,
            (b".elseif", _) => State::Done,
            (_, State::Waiting) => cursor.finish().map(|()| State::Taking)?,
            _ => cursor.finish().map(|()| State::Done)?,
        };
        open.has_else = name == b".else";
        self.conditionals.0.push(open);
        Ok(())
    }

    /// `test` is what follows `.if` in the directive's name.
    fn test(&mut self, test: &[u8], cursor: &mut Cursor) -> Result<State> {
        let holds = match test {
            b"" | b"ne" => self.constant(cursor)? != 0,
            b"eq" => self.constant(cursor)? == 0,
            b"gt" => self.constant(cursor)? > 0,
            b"ge" => self.constant(cursor)? >= 0,
            b"lt" => self.constant(cursor)? < 0,
            b"le" => self.constant(cursor)? <= 0,
            b"def" | b"ndef" | b"notdef" => {
                self.symbols.find(&cursor.symbol_name()?).is_some_and(|symbol| symbol.is_defined()) == (test == b"def")
            }
            b"b" | b"nb" => cursor.rest().is_empty() == (test == b"b"),
            b"c" | b"nc" => {
                let first = cursor.take_while(|byte| byte != b',').trim_ascii();
                cursor.expect(b',')?;
                (first == cursor.rest()) == (test == b"c")
            }
            b"eqs" | b"nes" => {
                let first = cursor.string()?;
                cursor.expect(b',')?;
                (first == cursor.string()?) == (test == b"eqs")
            }
            _ => return Err(Error::new(format!("unknown directive {}", quoted(&[b".if", test].concat())))),
        };
        cursor.finish().map(|()| if holds { State::Taking } else { State::Waiting })
    }
}
