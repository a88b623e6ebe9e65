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
    count: u16,
    table: &'a [u8],
    /// Where the targets start. One for any other value follows those of the cases, and 0 stands for none.
    start: usize,
}

impl Cases<'_> {
    /// Where to go for a key's value, if anywhere.
    #[inline(always)]
    pub fn target(&self, value: usize) -> Option<usize> {
        let at = self.start + 4 * value.wrapping_sub(self.first.into()).min(self.count.into());
        let target = u32::from_le_bytes(*self.table[at..at + 4].first_chunk()?);
        (target != 0).then_some(target as usize)
    }

    /// Where to go for a value that has no case, and for a key that has no value.
    #[inline(always)]
    pub fn default(&self) -> Option<usize> {
        self.target(usize::MAX)
    }

    /// The values that have a case, with their targets.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        let values = usize::from(self.first)..usize::from(self.first) + usize::from(self.count);
        values.filter_map(|value| Some((value, self.target(value).filter(|&to| Some(to) != self.default())?)))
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
const CHECK_ROOT: u8 = 1;
const CHECK_DEF: u8 = 2;
const CHECK_STORE: u8 = 3;
const CHECK_TYPE: u8 = 4;
const CHECK_SAME: u8 = 5;
const CHECK_SAME_TYPE: u8 = 6;
const CHECK_GUARD: u8 = 7;
const SWITCH_ROOT: u8 = 8;
const SWITCH_DEF: u8 = 9;
const SWITCH_STORE: u8 = 10;
const SWITCH_TYPE: u8 = 11;
const SWITCH_VALUE: u8 = 12;
const ACCEPT: u8 = 13;
const FAIL: u8 = 14;

/// The bytes of a switch before its targets, and the most of any other instruction but a check of a type.
const HEAD: usize = 8;

/// Decodes a table.
pub struct Reader<'a> {
    table: &'a [u8],
    at: u32,
}

impl<'a> Reader<'a> {
    /// A reader at an offset.
    #[inline]
    pub fn new(table: &'a [u8], at: usize) -> Reader<'a> {
        Reader { table, at: at as u32 }
    }

    /// The offset of the next instruction.
    #[inline]
    pub fn at(&self) -> usize {
        self.at as usize
    }

    /// Goes on from an offset.
    #[inline]
    pub fn seek(&mut self, at: usize) {
        self.at = at as u32;
    }

    /// The next instruction.
    #[inline(always)]
    pub fn read(&mut self) -> Op<'a> {
        self.visit(|op| op)
    }

    /// Hands the next instruction to `visit`. Each kind has its own call, so an inlined `visit` need not tell the
    /// kinds apart a second time.
    #[inline(always)]
    pub fn visit<T>(&mut self, visit: impl FnOnce(Op<'a>) -> T) -> T {
        let (table, start) = (self.table, self.at());
        let head: &[u8; HEAD] = table[start..start + HEAD].first_chunk().expect("the range has that length");
        let short = |at: usize| u16::from_le_bytes([head[at], head[at + 1]]);
        let long = |at: usize| u32::from_le_bytes([head[at], head[at + 1], head[at + 2], head[at + 3]]);
        let place = |at: usize| Place { inst: head[at], operand: head[at + 1] };
        let types = || TypeSet(u64::from_le_bytes(*table[start + 3..].first_chunk().expect("a set follows")));
        let def = || Source::Def { of: place(1), into: head[3] };
        let store = || Source::EarlierStore { into: head[3] };
        let cases = || Cases { first: short(4), count: short(6), table, start: start + HEAD };
        let switch_length = || HEAD as u32 + 4 * (u32::from(short(6)) + 1);
        macro_rules! decode {
            ($($tag:pat => $length:expr, $op:expr;)*) => {
                match head[0] {
                    $($tag => {
                        self.at += $length;
                        visit($op)
                    })*
                }
            };
        }
        decode! {
            TRY => 5, Op::Try(long(1) as usize);
            CHECK_ROOT => 6, Op::Check(Check::Opcode(Source::Root, Opcode(short(4))));
            CHECK_DEF => 6, Op::Check(Check::Opcode(def(), Opcode(short(4))));
            CHECK_STORE => 6, Op::Check(Check::Opcode(store(), Opcode(short(4))));
            CHECK_TYPE => 11, Op::Check(Check::Type(place(1), types()));
            CHECK_SAME => 5, Op::Check(Check::Same(place(1), place(3)));
            CHECK_SAME_TYPE => 5, Op::Check(Check::SameType(place(1), place(3)));
            CHECK_GUARD => 3, Op::Check(Check::Guard(ExprId(short(1))));
            SWITCH_ROOT => switch_length(), Op::Switch(Key::Opcode(Source::Root), cases());
            SWITCH_DEF => switch_length(), Op::Switch(Key::Opcode(def()), cases());
            SWITCH_STORE => switch_length(), Op::Switch(Key::Opcode(store()), cases());
            SWITCH_TYPE => switch_length(), Op::Switch(Key::Type(place(1)), cases());
            SWITCH_VALUE => switch_length(), Op::Switch(Key::Value(ExprId(short(1))), cases());
            ACCEPT => 3, Op::Accept(RuleId(short(1)));
            _ => 1, Op::Fail;
        }
    }
}

/// A table that accepts the same rules, once `added` others have come before them.
pub fn renumbered(table: &[u8], added: u16) -> Vec<u8> {
    let (mut bytes, mut reader) = (table.to_vec(), Reader::new(table, 0));
    while added > 0 && reader.at() + HEAD <= table.len() {
        if let Op::Accept(rule) = reader.read() {
            bytes[reader.at() - 2..reader.at()].copy_from_slice(&(rule.0 + added).to_le_bytes());
        }
    }
    bytes
}

/// A jump whose target is not yet known.
#[derive(Clone, Copy, Debug)]
pub struct Hole(usize);

/// Encodes a table.
#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    /// The targets of each switch, its default last.
    switches: Vec<std::ops::Range<usize>>,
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
            Check::Opcode(source, opcode) => {
                self.put_source([CHECK_ROOT, CHECK_DEF, CHECK_STORE], source);
                self.bytes.extend(opcode.0.to_le_bytes());
            }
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
            Key::Opcode(source) => self.put_source([SWITCH_ROOT, SWITCH_DEF, SWITCH_STORE], source),
            Key::Type(place) => self.put(SWITCH_TYPE, &[&place_bytes(place), &[0]]),
            Key::Value(value) => self.put(SWITCH_VALUE, &[&value.0.to_le_bytes(), &[0]]),
        }
        self.bytes.extend([first, count].into_iter().flat_map(u16::to_le_bytes));
        self.switches.push(self.offset()..self.offset() + 4 * (usize::from(count) + 1));
        let cases = (0..count).map(|_| self.hole()).collect();
        (self.hole(), cases)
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

    /// The table. Cases that were not filled go to their default, and a whole head can be read at the last instruction.
    pub fn finish(mut self) -> Vec<u8> {
        for targets in self.switches {
            if let Some((default, cases)) = self.bytes[targets].as_chunks_mut::<4>().0.split_last_mut() {
                cases.iter_mut().filter(|case| **case == [0; 4]).for_each(|case| *case = *default);
            }
        }
        self.bytes.extend([FAIL; HEAD - 1]);
        self.bytes
    }

    fn hole(&mut self) -> Hole {
        self.bytes.extend([0; 4]);
        Hole(self.offset() - 4)
    }

    fn put_source(&mut self, [root, def, store]: [u8; 3], source: Source) {
        self.bytes.extend(match source {
            Source::Root => [root, 0, 0, 0],
            Source::Def { of, into } => [def, of.inst, of.operand, into],
            Source::EarlierStore { into } => [store, 0, 0, into],
        });
    }

    fn put(&mut self, tag: u8, parts: &[&[u8]]) {
        self.bytes.push(tag);
        self.bytes.extend(parts.concat());
    }
}

fn place_bytes(place: Place) -> [u8; 2] {
    [place.inst, place.operand]
}
