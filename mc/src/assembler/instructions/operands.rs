//! Matches the operands of a statement against one template.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::Error;
use tinsel_ir::tables::{ClassId, ImmForm, ImmKind, OperandKind, PhysReg};

use super::choice::{Choice, Slot, held, name_of, out_of_range};
use super::index::Template;
use super::template::{Atom, Encodable, Token};
use crate::assembler::Assembler;
use crate::assembler::cursor::{Cursor, is_name_byte};
use crate::assembler::expression::{Expr, decimal};
use crate::operands::{imm_kind, leaf_value};

/// The names that `.req` has given to registers, in lower case.
pub(in crate::assembler) type Renamed = FxHashMap<Vec<u8>, Vec<u8>>;

/// The text in each hole of an alias.
pub(super) type Captures<'t> = SmallVec<[Option<Cow<'t, [u8]>>; 6]>;

/// Why a template does not match, and where.
pub(super) enum Mismatch {
    Text(usize),
    Expression(usize, Error),
    Range(usize, i64, &'static ImmKind),
}

impl Mismatch {
    pub fn error(self) -> Option<Error> {
        match self {
            Mismatch::Text(_) => None,
            Mismatch::Expression(_, error) => Some(error),
            Mismatch::Range(_, value, kind) => Some(out_of_range(value, kind)),
        }
    }
}

type Word = SmallVec<[u8; 24]>;

fn bind(choice: &mut Choice, operand: u8, slot: Slot) -> bool {
    let own =
        &mut choice.slots[usize::from(choice.what.info.operands[usize::from(operand)].tied_to.unwrap_or(operand))];
    if *own == Slot::Hidden {
        *own = slot;
        return true;
    }
    *own == slot
}

impl Assembler<'_> {
    /// A word in lower case, and then what it may stand for.
    pub(in crate::assembler) fn readings(&self, written: &[u8]) -> impl Iterator<Item = Word> {
        let own: Word = written.iter().map(u8::to_ascii_lowercase).collect();
        let own = self.renamed.get(&own[..]).map_or(own, |register| Word::from_slice(register));
        let synonym = self.index.synonym(&own).map(Word::from_slice);
        [own].into_iter().chain(synonym)
    }

    fn is_register_next(&self, mut cursor: Cursor) -> bool {
        self.readings(cursor.plain_name()).any(|word| self.index.is_register(&word))
    }

    /// Matches a token that has no operand in it.
    fn fixed(&mut self, token: &Token, cursor: &mut Cursor) -> bool {
        match *token {
            Token::Mark(mark) => cursor.eat(mark),
            Token::Optional(mark) => cursor.eat(mark) || !self.is_register_next(*cursor),
            Token::Constant(wanted) => self.expression(cursor).is_ok_and(|found| found == Expr::Number(wanted)),
            _ => false,
        }
    }

    pub(super) fn operands(
        &mut self,
        template: &Template,
        what: Encodable,
        mut cursor: Cursor,
    ) -> Result<Choice, Mismatch> {
        let mut choice =
            Choice { what, tests: template.tests, slots: vec![Slot::Hidden; what.info.operands.len()].into() };
        if !template.preset.iter().all(|&(operand, value)| bind(&mut choice, operand, Slot::Known(value))) {
            return Err(Mismatch::Text(0));
        }
        // A number that does not fit is the fault only if all else matches.
        let mut misfit = None;
        for token in template.tokens {
            let at = cursor.at();
            let is_match = match *token {
                Token::Word(ref atoms) => self.readings(cursor.word()).any(|word| self.word(atoms, &word, &mut choice)),
                Token::Value(operand) if let Some(kind) = imm_kind(what.info, operand.into(), self.index.rules) => {
                    match self.value(kind, what, &mut cursor)? {
                        Slot::Known(value) => {
                            let fitting = held(value, kind, self.index.rules);
                            misfit = misfit.or(fitting.is_none().then_some(Mismatch::Range(at, value, kind)));
                            bind(&mut choice, operand, Slot::Known(fitting.unwrap_or(value)))
                        }
                        later => bind(&mut choice, operand, later),
                    }
                }
                _ => self.fixed(token, &mut cursor),
            };
            if !is_match {
                return Err(Mismatch::Text(at));
            }
        }
        if !cursor.is_done() {
            return Err(Mismatch::Text(cursor.at()));
        }
        misfit.map_or(Ok(choice), Err)
    }

    fn value(&mut self, kind: &ImmKind, what: Encodable, cursor: &mut Cursor) -> Result<Slot, Mismatch> {
        let at = cursor.at();
        match kind.form {
            ImmForm::RegisterList(class) => self.list(class, cursor).map(Slot::Known).ok_or(Mismatch::Text(at)),
            ImmForm::Number if what.form.is_some_and(|form| form.is_real) => {
                // Assemblers differ on whether a whole number is the value or its encoding.
                let real = Some(cursor.real())
                    .filter(|text| text.contains(['.', 'e']))
                    .and_then(|text| text.parse::<f64>().ok());
                real.map(|real| Slot::Known(real.to_bits() as i64)).ok_or(Mismatch::Text(at))
            }
            _ if !cursor.peek().is_some_and(|first| is_name_byte(first) || b"+-~!('\"".contains(&first)) => {
                Err(Mismatch::Text(at))
            }
            ImmForm::Number | ImmForm::Label | ImmForm::Symbol { .. } => match self.expression(cursor) {
                Ok(Expr::Number(number)) if kind.form == ImmForm::Number => Ok(Slot::Known(number)),
                Ok(Expr::Number(_)) => Err(Mismatch::Text(at)),
                Ok(later) => Ok(Slot::Later(later)),
                Err(error) => Err(Mismatch::Expression(at, error)),
            },
            _ => Err(Mismatch::Text(at)),
        }
    }

    /// The mask for a list such as `{r4-r7, lr}`.
    fn list(&self, class: ClassId, cursor: &mut Cursor) -> Option<i64> {
        let (rules, mut mask) = (self.index.rules, 0u64);
        let members = || rules.class(class).order.iter().map(|&reg| rules.register(reg));
        let number = |cursor: &mut Cursor| {
            let named = |word: Word| members().find(|member| member.name.as_bytes().eq_ignore_ascii_case(&word));
            self.readings(cursor.word()).find_map(named).map(|member| member.number)
        };
        cursor.eat(b'{').then_some(())?;
        loop {
            let first = number(cursor)?;
            let last = if cursor.eat(b'-') { number(cursor).filter(|&last| last >= first)? } else { first };
            for each in first..=last {
                mask |= 1u64.checked_shl(members().find(|member| member.number == each)?.number.into())?;
            }
            if !cursor.eat(b',') {
                return cursor.eat(b'}').then_some(mask as i64);
            }
        }
    }

    /// Matches a whole word, and binds its operands only if it does.
    fn word(&self, atoms: &[Atom], word: &[u8], choice: &mut Choice) -> bool {
        let (rules, info) = (self.index.rules, choice.what.info);
        let (operand, number) = match atoms.first() {
            None => return word.is_empty(),
            Some(Atom::Byte(byte)) => return word.first() == Some(byte) && self.word(&atoms[1..], &word[1..], choice),
            Some(Atom::Condition(_)) => return false,
            Some(&Atom::Operand(operand)) => (operand, None),
            Some(&Atom::Number(operand, expr)) => (operand, Some(expr)),
        };
        let (kind, digits) =
            (info.operands[usize::from(operand)].kind, word.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let written = decimal(&word[..digits]).filter(|_| digits == 1 || word[0] != b'0').map(i64::from);
        let mut then = |value: i64, length: usize| {
            self.word(&atoms[1..], &word[length..], choice) && bind(choice, operand, Slot::Known(value))
        };
        let length_of = |value: i64| {
            let name = name_of(kind, value, rules)?.as_bytes();
            word.get(..name.len()).filter(|start| start.eq_ignore_ascii_case(name)).map(<[u8]>::len)
        };
        match (kind, number) {
            (OperandKind::Register(class), Some(expr)) => {
                let is_it = |reg: &&PhysReg| {
                    let own = |_| Some(rules.register(**reg).number.into());
                    let printed = rules.evaluator().eval(expr, &mut |leaf| leaf_value(leaf, info, rules, own));
                    printed.map(|printed| printed.signed() as i64) == written
                };
                let order = rules.class(class).order;
                let plainly = |reg: &&PhysReg| Some(rules.register(**reg).number.into()) == written;
                let found = if rules.class(class).parts.is_empty() {
                    order.iter().find(plainly)
                } else {
                    order.iter().find(is_it)
                };
                found.is_some_and(|reg| written.is_some() && then(reg.0.into(), digits))
            }
            (OperandKind::Register(class), None) => {
                let mut members = rules.class(class).order.iter().map(|reg| i64::from(reg.0));
                members.any(|reg| length_of(reg).is_some_and(|length| then(reg, length)))
            }
            (OperandKind::Immediate(id), None) if let ImmForm::Enum(names) = rules.imm_kind(id).form => {
                (0..names.len() as i64).any(|member| length_of(member).is_some_and(|length| then(member, length)))
            }
            (OperandKind::Immediate(id), _) => written
                .and_then(|value| held(value, rules.imm_kind(id), rules))
                .is_some_and(|value| then(value, digits)),
            (OperandKind::Typed(_), _) => false,
        }
    }

    /// Matches the written side of an alias. A hole takes the least text that lets the rest match.
    pub(super) fn capture<'t>(
        &mut self,
        tokens: &[Token],
        lists: u16,
        mut cursor: Cursor<'t>,
        captures: &mut Captures<'t>,
    ) -> bool {
        for (index, token) in tokens.iter().enumerate() {
            let is_match = match *token {
                Token::Hole(hole) => return self.hole(hole, &tokens[index + 1..], lists, cursor, captures),
                Token::Word(ref atoms) => self.readings(cursor.word()).any(|word| {
                    let letters =
                        atoms.iter().zip(&word).take_while(|(atom, byte)| **atom == Atom::Byte(**byte)).count();
                    match (&atoms[letters..], &word[letters..]) {
                        ([], []) => true,
                        (&[Atom::Operand(hole)], rest @ [_, ..]) => {
                            self.fill_hole(hole, rest.to_vec().into(), captures)
                        }
                        _ => false,
                    }
                }),
                _ => self.fixed(token, &mut cursor),
            };
            if !is_match {
                return false;
            }
        }
        cursor.is_done()
    }

    fn hole<'t>(
        &mut self,
        hole: u8,
        rest: &[Token],
        lists: u16,
        mut cursor: Cursor<'t>,
        captures: &mut Captures<'t>,
    ) -> bool {
        cursor.at();
        let (text, mut depth, mut is_quoted) = (cursor.ahead(), 0usize, false);
        for length in 0..=text.len() {
            let next = text.get(length).copied();
            let may_end = match rest.first() {
                Some(&Token::Mark(mark)) => next == Some(mark),
                None => next.is_none(),
                Some(_) => matches!(next, Some(b' ' | b'\t')),
            };
            if may_end && length > 0 && depth == 0 && !is_quoted {
                let (mut after, mut all) = (cursor, captures.clone());
                after.advance(length);
                if self.fill_hole(hole, text[..length].trim_ascii().into(), &mut all)
                    && self.capture(rest, lists, after, &mut all)
                {
                    *captures = all;
                    return true;
                }
            }
            match next {
                Some(b'"') => is_quoted = !is_quoted,
                _ if is_quoted => {}
                Some(b'(' | b'[' | b'{') => depth += 1,
                Some(b')' | b']' | b'}') if depth == 0 => break,
                Some(b')' | b']' | b'}') => depth -= 1,
                Some(b',') if depth == 0 && lists >> hole & 1 == 0 => break,
                _ => {}
            }
        }
        false
    }

    /// A hole that comes twice must hold the same register both times.
    fn fill_hole<'t>(&self, hole: u8, text: Cow<'t, [u8]>, captures: &mut Captures<'t>) -> bool {
        captures.resize(captures.len().max(usize::from(hole) + 1), None);
        match &captures[usize::from(hole)] {
            Some(first) => self.readings(first).any(|one| self.readings(&text).any(|other| one == other)),
            None => captures[usize::from(hole)].replace(text).is_none(),
        }
    }
}
