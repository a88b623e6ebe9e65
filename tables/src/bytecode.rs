//! The instruction set of match tables, with its writer and its reader side by side.
//!
//! A table starts at offset 0. A failed check, a switch with nowhere to go and a refused `Accept` all resume at the
//! innermost `Try`; with none left, nothing matches. Each path through a pattern has its own instruction number, so
//! backtracking restores nothing.

use crate::{ExprId, Opcode, Place, RuleId, TypeSet};

/// How to reach a matched instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    /// The instruction being matched, number 0.
    Root,
    /// The definition of the value at a place, recorded as instruction `into`.
    Def { of: Place, into: u8 },
    /// The nearest earlier store through the root's base pointer, recorded as instruction `into`.
    EarlierStore { into: u8 },
}

/// A condition on the matched instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Check {
    Opcode(Source, Opcode),
    Type(Place, TypeSet),
    /// Two operands are the same.
    Same(Place, Place),
    /// Two values have the same type.
    SameType(Place, Place),
    Guard(ExprId),
}

/// What a switch looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Opcode(Source),
    /// The index of the type's shape.
    Type(Place),
    /// The unsigned value of an expression.
    Value(ExprId),
}

/// A dense jump table.
#[derive(Clone, Copy, Debug)]
pub struct Cases<'a> {
    first: u16,
    default: u32,
    targets: &'a [u8],
}

impl Cases<'_> {
    /// Where to go for a key's value, if anywhere.
    #[inline]
    pub fn target(&self, value: usize) -> Option<usize> {
        let at = value.checked_sub(self.first.into())?.checked_mul(4)?;
        let target = u32::from_le_bytes(*self.targets.get(at..)?.first_chunk()?);
        (target != 0).then_some(target as usize)
    }

    /// Where to go for any other value, and for a key that has none.
    #[inline]
    pub fn default(&self) -> Option<usize> {
        (self.default != 0).then_some(self.default as usize)
    }

    /// The values that have a case, with their targets.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        let first = usize::from(self.first);
        (first..first + self.targets.len() / 4).filter_map(|value| Some((value, self.target(value)?)))
    }
}

/// An instruction of a table.
#[derive(Clone, Copy, Debug)]
pub enum Op<'a> {
    /// Goes on, and resumes at the offset if what follows fails.
    Try(usize),
    Check(Check),
    Switch(Key, Cases<'a>),
    /// Matches, if the rule's folds are safe.
    Accept(RuleId),
    Fail,
}

/// The deepest that `Try`s nest.
pub const MAX_TRY_DEPTH: usize = 64;

const TRY: u8 = 0;
const CHECK_OPCODE: u8 = 1;
const CHECK_TYPE: u8 = 2;
const CHECK_SAME: u8 = 3;
const CHECK_SAME_TYPE: u8 = 4;
const CHECK_GUARD: u8 = 5;
const SWITCH_OPCODE: u8 = 6;
const SWITCH_TYPE: u8 = 7;
const SWITCH_VALUE: u8 = 8;
const ACCEPT: u8 = 9;
const FAIL: u8 = 10;
/// In place of an operand index, marks [`Source::EarlierStore`].
const EARLIER_STORE: u8 = u8::MAX;

/// Decodes a table.
pub struct Reader<'a> {
    table: &'a [u8],
    /// The offset of the next instruction.
    pub at: usize,
}

impl<'a> Reader<'a> {
    /// A reader at an offset.
    #[inline]
    pub fn new(table: &'a [u8], at: usize) -> Reader<'a> {
        Reader { table, at }
    }

    /// The next instruction.
    #[inline(always)]
    pub fn read(&mut self) -> Op<'a> {
        let head = Head(u64::from_le_bytes(*self.table[self.at..].first_chunk().expect("the table is padded")));
        let (length, op) = match head.byte(0) {
            TRY => (5, Op::Try(head.u32(1) as usize)),
            CHECK_OPCODE => (6, Op::Check(Check::Opcode(head.source(), Opcode(head.u16(4))))),
            CHECK_TYPE => (7, Op::Check(Check::Type(head.place(1), TypeSet(head.u32(3))))),
            CHECK_SAME => (5, Op::Check(Check::Same(head.place(1), head.place(3)))),
            CHECK_SAME_TYPE => (5, Op::Check(Check::SameType(head.place(1), head.place(3)))),
            CHECK_GUARD => (3, Op::Check(Check::Guard(ExprId(head.u16(1))))),
            SWITCH_OPCODE => return Op::Switch(Key::Opcode(head.source()), self.cases(head, 4)),
            SWITCH_TYPE => return Op::Switch(Key::Type(head.place(1)), self.cases(head, 3)),
            SWITCH_VALUE => return Op::Switch(Key::Value(ExprId(head.u16(1))), self.cases(head, 3)),
            ACCEPT => (3, Op::Accept(RuleId(head.u16(1)))),
            _ => (1, Op::Fail),
        };
        self.at += length;
        op
    }

    /// The cases of a switch whose key ends `from` bytes into it.
    #[inline(always)]
    fn cases(&mut self, head: Head, from: usize) -> Cases<'a> {
        let (start, count) = (self.at + from + 4, usize::from(head.u16(from + 2)));
        self.at = start + 4 * (1 + count);
        let (default, targets) = self.table[start..self.at].split_first_chunk().expect("a switch has a default");
        Cases { first: head.u16(from), default: u32::from_le_bytes(*default), targets }
    }
}

/// The first eight bytes of an instruction, which hold all of it but a switch's targets. Taking its fields from one
/// load is several times faster than loading each.
#[derive(Clone, Copy)]
struct Head(u64);

impl Head {
    #[inline(always)]
    fn u32(self, at: usize) -> u32 {
        (self.0 >> (8 * at)) as u32
    }

    #[inline(always)]
    fn u16(self, at: usize) -> u16 {
        self.u32(at) as u16
    }

    #[inline(always)]
    fn byte(self, at: usize) -> u8 {
        self.u32(at) as u8
    }

    #[inline(always)]
    fn place(self, at: usize) -> Place {
        Place { inst: self.byte(at), operand: self.byte(at + 1) }
    }

    #[inline(always)]
    fn source(self) -> Source {
        match (self.place(1), self.byte(3)) {
            (_, 0) => Source::Root,
            (Place { operand: EARLIER_STORE, .. }, into) => Source::EarlierStore { into },
            (of, into) => Source::Def { of, into },
        }
    }
}

/// A jump whose target is not yet known.
#[derive(Clone, Copy, Debug)]
pub struct Hole(usize);

/// Encodes a table.
#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
}

impl Writer {
    /// The offset of the next instruction.
    pub fn offset(&self) -> usize {
        self.bytes.len()
    }

    /// Writes [`Op::Try`].
    pub fn try_(&mut self) -> Hole {
        self.bytes.push(TRY);
        self.hole()
    }

    /// Writes [`Op::Check`].
    pub fn check(&mut self, check: Check) {
        match check {
            Check::Opcode(source, opcode) => self.put(CHECK_OPCODE, &[&source_bytes(source), &opcode.0.to_le_bytes()]),
            Check::Type(place, types) => self.put(CHECK_TYPE, &[&place_bytes(place), &types.0.to_le_bytes()]),
            Check::Same(a, b) => self.put(CHECK_SAME, &[&place_bytes(a), &place_bytes(b)]),
            Check::SameType(a, b) => self.put(CHECK_SAME_TYPE, &[&place_bytes(a), &place_bytes(b)]),
            Check::Guard(guard) => self.put(CHECK_GUARD, &[&guard.0.to_le_bytes()]),
        }
    }

    /// Writes [`Op::Switch`] over the values `first..first + count`. It returns the holes of the default
    /// and of the cases, any of which may stay unfilled.
    pub fn switch(&mut self, key: Key, first: u16, count: u16) -> (Hole, Vec<Hole>) {
        match key {
            Key::Opcode(source) => self.put(SWITCH_OPCODE, &[&source_bytes(source)]),
            Key::Type(place) => self.put(SWITCH_TYPE, &[&place_bytes(place)]),
            Key::Value(value) => self.put(SWITCH_VALUE, &[&value.0.to_le_bytes()]),
        }
        self.bytes.extend([first, count].into_iter().flat_map(u16::to_le_bytes));
        (self.hole(), (0..count).map(|_| self.hole()).collect())
    }

    /// Writes [`Op::Accept`].
    pub fn accept(&mut self, rule: RuleId) {
        self.put(ACCEPT, &[&rule.0.to_le_bytes()]);
    }

    /// Writes [`Op::Fail`].
    pub fn fail(&mut self) {
        self.bytes.push(FAIL);
    }

    /// Points a jump at an offset.
    pub fn fill(&mut self, hole: Hole, target: usize) {
        self.bytes[hole.0..hole.0 + 4].copy_from_slice(&(target as u32).to_le_bytes());
    }

    /// The table, padded so that eight bytes can be read at its last instruction.
    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend([FAIL; 7]);
        self.bytes
    }

    fn hole(&mut self) -> Hole {
        self.bytes.extend([0; 4]);
        Hole(self.offset() - 4)
    }

    fn put(&mut self, tag: u8, parts: &[&[u8]]) {
        self.bytes.push(tag);
        self.bytes.extend(parts.concat());
    }
}

fn place_bytes(place: Place) -> [u8; 2] {
    [place.inst, place.operand]
}

fn source_bytes(source: Source) -> [u8; 3] {
    match source {
        Source::Root => [0; 3],
        Source::Def { of, into } => [of.inst, of.operand, into],
        Source::EarlierStore { into } => [0, EARLIER_STORE, into],
    }
}
