//! `.macro`, `.rept`, `.irp` and `.irpc`.

use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tinsel_ir::{Error, Result};

use super::cursor::{Cursor, is_name_byte, quoted};
use super::source::{Kind, Source, Spot};
use super::{Assembler, Fault};

#[derive(Default)]
struct Parameter {
    default: Vec<u8>,
    is_required: bool,
    /// It takes all the arguments that are left.
    takes_rest: bool,
}

type Parameters = IndexMap<Vec<u8>, Parameter, FxBuildHasher>;

struct Macro {
    parameters: Parameters,
    source: Rc<Source>,
    body: Range<usize>,
}

#[derive(Default)]
pub(super) struct Macros {
    /// By their names in lower case.
    defined: FxHashMap<Vec<u8>, Rc<Macro>>,
    /// How many have been expanded, which `\@` gives.
    count: u64,
}

impl Macros {
    pub fn has(&self, name: &[u8]) -> bool {
        self.defined.contains_key(name)
    }
}

/// An argument ends at a comma, or outside brackets at a space that lies between two terms. Quotes round it are dropped.
fn argument<'t>(cursor: &mut Cursor<'t>) -> Result<&'t [u8]> {
    let (is_quoted, text) = (cursor.peek() == Some(b'"'), cursor.ahead());
    if is_quoted {
        cursor.string()?;
        return Ok(&text[1..text.len() - cursor.ahead().len() - 1]);
    }
    let mut depth = 0usize;
    loop {
        let last = cursor.take_while(|byte| !b", \t()[]".contains(&byte)).last().copied();
        let read = &text[..text.len() - cursor.ahead().len()];
        match cursor.ahead().first() {
            None | Some(b',') => return Ok(read.trim_ascii_end()),
            Some(b'(' | b'[') => depth += 1,
            Some(b')' | b']') => depth = depth.saturating_sub(1),
            _ => {
                let ends_term =
                    last.or(read.last().copied()).is_some_and(|byte| is_name_byte(byte) || b")]}'".contains(&byte));
                let starts_term = cursor.peek().is_some_and(|byte| is_name_byte(byte) || b"#[{\"'".contains(&byte));
                if depth == 0 && ends_term && starts_term {
                    return Ok(read);
                }
                continue;
            }
        }
        cursor.advance(1);
    }
}

fn is_repetition(directive: &[u8]) -> bool {
    matches!(directive, b".rept" | b".irp" | b".irpc")
}

impl Assembler<'_> {
    pub(super) fn define_macro(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let (name, mut parameters) = (cursor.symbol_name()?.to_ascii_lowercase(), Parameters::default());
        while cursor.eat(b',') | !cursor.is_done() {
            let (mut start, own, mut parameter) = (*cursor, cursor.plain_name(), Parameter::default());
            if cursor.eat(b':') {
                match cursor.word() {
                    b"req" => parameter.is_required = true,
                    b"vararg" => parameter.takes_rest = true,
                    _ => return Err(start.error("a parameter may be marked `:req` or `:vararg`")),
                }
            }
            if cursor.eat(b'=') {
                parameter.default = argument(cursor)?.to_vec();
            }
            if own.is_empty() || parameters.insert(own.to_vec(), parameter).is_some() {
                return Err(start.expected("a new parameter's name"));
            }
        }
        if self.macros.has(&name) {
            return Err(Error::new(format!("the macro {} is defined twice", quoted(&name))));
        }
        let body = self.input.body(|directive| directive == b".macro", ".endm")?;
        self.macros.defined.insert(name, Rc::new(Macro { parameters, source: spot.source.clone(), body }));
        Ok(())
    }

    pub(super) fn purge_macro(&mut self, cursor: &mut Cursor) -> Result<()> {
        let name = cursor.symbol_name()?.to_ascii_lowercase();
        self.macros.defined.remove(&name).map(drop).ok_or_else(|| Error::new(format!("{} is no macro", quoted(&name))))
    }

    pub(super) fn exit_macro(&mut self) -> Result<()> {
        let depth = self.input.leave_macro().ok_or_else(|| Error::new("this is in no macro"))?;
        self.conditionals.truncate(depth);
        Ok(())
    }

    pub(super) fn expand(&mut self, name: &[u8], cursor: &mut Cursor, spot: &Spot) -> Result<(), Fault> {
        let called = self.macros.defined[name].clone();
        let (parameters, mut next) = (&called.parameters, 0..);
        let mut given: Vec<&[u8]> = vec![&[]; parameters.len()];
        while !cursor.is_done() {
            let mut keyed = *cursor;
            let named = parameters.get_index_of(keyed.plain_name()).filter(|_| keyed.eat(b'=') && !keyed.eat(b'='));
            if named.is_some() {
                *cursor = keyed;
            }
            let index = named.or_else(|| next.next()).filter(|&index| index < given.len());
            let index =
                index.ok_or_else(|| cursor.error(format!("the macro {} takes no more arguments", quoted(name))))?;
            given[index] = if parameters[index].takes_rest { cursor.rest() } else { argument(cursor)? };
            cursor.eat(b',');
        }
        for (value, (own, parameter)) in given.iter_mut().zip(parameters).filter(|each| each.0.is_empty()) {
            if parameter.is_required {
                return Err(Error::new(format!("the macro {} needs a value for {}", quoted(name), quoted(own))).into());
            }
            *value = &parameter.default;
        }
        // Its parameters count towards the limit, as each call takes time for them.
        let mut text = vec![b' '; given.len()];
        let value_of = |name: &[u8]| Some(given[parameters.get_index_of(name)?]);
        self.substitute(&called.source.text[called.body.clone()], value_of, &mut text)?;
        self.macros.count += 1;
        Ok(self.input.insert(&text, spot, Kind::Macro(name.into()), self.conditionals.depth())?)
    }

    pub(super) fn repeat(&mut self, cursor: &mut Cursor, spot: &Spot) -> Result<()> {
        let count = self.number_in(0..=i64::MAX, cursor)?;
        cursor.finish()?;
        let body = self.input.body(is_repetition, ".endr")?;
        self.input.repeat(spot.source.clone(), body, count as u64)
    }

    /// `.irp`, or for each character `.irpc`.
    pub(super) fn repeat_for_each(
        &mut self,
        by_character: bool,
        cursor: &mut Cursor,
        spot: &Spot,
    ) -> Result<(), Fault> {
        let (own, mut values) = (cursor.symbol_name()?, Vec::new());
        while cursor.eat(b',') | !cursor.is_done() {
            let value = argument(cursor)?;
            if by_character { values.extend(value.chunks(1)) } else { values.push(value) }
        }
        values.resize(values.len().max(1), &[]);
        let (body, mut text) = (&spot.source.text[self.input.body(is_repetition, ".endr")?], Vec::new());
        self.input.check_room((body.len() as u64).saturating_mul(values.len() as u64))?;
        for value in values {
            self.substitute(body, |name| (*name == *own).then_some(value), &mut text)?;
            text.push(b'\n');
        }
        Ok(self.input.insert(&text, spot, Kind::Copies, self.conditionals.depth())?)
    }

    fn substitute<'v>(
        &self,
        body: &[u8],
        value_of: impl Fn(&[u8]) -> Option<&'v [u8]>,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let (mut cursor, start) = (Cursor::new(body, 0), out.len());
        loop {
            out.extend_from_slice(cursor.take_while(|byte| byte != b'\\'));
            match cursor.ahead() {
                [] => break,
                [_, b'(', b')', ..] => cursor.advance(3),
                [_, b'@', ..] => {
                    out.extend(self.macros.count.to_string().bytes());
                    cursor.advance(2);
                }
                escape => {
                    cursor.advance(1);
                    let name = cursor.take_while(is_name_byte);
                    out.extend_from_slice(value_of(name).unwrap_or(&escape[..=name.len()]));
                }
            }
            self.input.check_room(out.len() as u64)?;
        }
        // A body that shrinks took as long to read.
        out.resize(out.len().max(start + body.len()), b' ');
        Ok(())
    }
}
