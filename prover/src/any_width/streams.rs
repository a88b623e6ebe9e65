//! Numbers of any width, known by what each says of one bit at a symbolic index.
//!
//! Whatever depends on many bits, such as a carry, a comparison or a count, comes down to the highest or lowest bit that
//! is set in some stream. That is a new index and a [`Gap`], which holds of every index and is assumed of those that
//! matter. All that is assumed is true of real numbers, so a formula that is impossible here is so at every width.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::logic::{FALSE, Op, TRUE, Term, Terms};

/// The width of an index. No value has more than [`LONGEST`] bits, so the sum of two indices fits.
pub const INDEX_BITS: u32 = SMALL_BITS + 1;
/// The bits of a number below [`LONGEST`].
pub const SMALL_BITS: u32 = 13;
pub const LONGEST: u32 = 1 << SMALL_BITS;

/// A bit for each index. Those beyond a value's width may be anything.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stream(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Any bits.
    Free(usize),
    /// A term, and then its sign for ever.
    Number(Term),
    /// Only the bit with this index is set.
    Bit(Term),
    Not(Stream),
    Bitwise(Op, Stream, Stream),
    Choice(Term, Stream, Stream),
    /// The first below an index, and the second from there.
    Splice(Term, Stream, Stream),
    Moved(Stream, Shift),
    /// The bits of each byte in reverse.
    Mirrored(Stream),
    /// With a carry into the lowest bit.
    Sum(Stream, Stream, Term),
}

/// From an index to `offset` plus it, or minus it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shift {
    pub offset: Term,
    pub reverses: bool,
}

impl Shift {
    fn apply(self, terms: &mut Terms, index: Term) -> Term {
        if self.reverses { terms.sub(self.offset, index) } else { terms.add(index, self.offset) }
    }

    fn undo(self, terms: &mut Terms, index: Term) -> Term {
        if self.reverses { terms.sub(self.offset, index) } else { terms.sub(index, self.offset) }
    }
}

/// No bit of a stream is set from one index up to another.
#[derive(Clone, Copy)]
struct Gap {
    stream: Stream,
    from: Term,
    to: Term,
}

/// What a stream is made of.
#[derive(Clone, Default)]
struct Makeup {
    /// Where it reads the streams that it starts from.
    shifts: Vec<Shift>,
    has_sum: bool,
    has_number: bool,
}

#[derive(Default)]
pub struct Streams {
    kinds: IndexSet<Kind, FxBuildHasher>,
    makeups: Vec<Makeup>,
    bits: FxHashMap<(Stream, Term), Term>,
    /// The indices at which each free stream has been read, with what was there.
    reads: Vec<Vec<(Term, Term)>>,
    ends: FxHashMap<(Stream, Term, bool), Term>,
    gaps: Vec<Gap>,
    /// The indices that matter.
    positions: IndexSet<Term, FxBuildHasher>,
    filled: FxHashSet<(usize, Term)>,
    /// All that is assumed.
    pub facts: Vec<Term>,
}

pub fn index(terms: &mut Terms, value: u32) -> Term {
    terms.constant(value.into(), INDEX_BITS)
}

impl Streams {
    pub fn kind(&self, stream: Stream) -> Kind {
        self.kinds[stream.0]
    }

    pub fn free(&mut self, terms: &mut Terms) -> Stream {
        self.reads.push(Vec::new());
        self.make(terms, Kind::Free(self.reads.len() - 1))
    }

    /// One bit at every index.
    pub fn filled(&mut self, terms: &mut Terms, bit: Term) -> Stream {
        self.make(terms, Kind::Number(bit))
    }

    pub fn xor(&mut self, terms: &mut Terms, a: Stream, b: Stream) -> Stream {
        self.make(terms, Kind::Bitwise(Op::Xor, a, b))
    }

    pub fn make(&mut self, terms: &mut Terms, kind: Kind) -> Stream {
        let kind = self.simplified(terms, kind);
        let (number, is_new) = self.kinds.insert_full(kind);
        if is_new {
            let makeup = self.makeup(terms, kind);
            self.makeups.push(makeup);
        }
        Stream(number)
    }

    fn simplified(&mut self, terms: &mut Terms, kind: Kind) -> Kind {
        let numbers = |terms: &mut Terms, a, b, spare: u32| match (self.kind(a), self.kind(b)) {
            (Kind::Number(a), Kind::Number(b)) => {
                let width = terms.width(a).max(terms.width(b)) + spare;
                (!terms.is_wide(a) && width <= crate::logic::WORD).then(|| [a, b].map(|term| terms.sext(term, width)))
            }
            _ => None,
        };
        let number = match kind {
            Kind::Number(term) => term,
            Kind::Not(a) if let Kind::Not(inner) = self.kind(a) => return self.kind(inner),
            Kind::Not(a) if let Kind::Number(term) = self.kind(a) => terms.not(term),
            Kind::Bitwise(Op::Xor, a, b) if a == b => FALSE,
            Kind::Bitwise(op, a, b) if let Some([a, b]) = numbers(terms, a, b, 0) => terms.bitwise(op, a, b),
            Kind::Bitwise(op, a, b) => return Kind::Bitwise(op, a.min(b), a.max(b)),
            Kind::Choice(TRUE, a, _) | Kind::Choice(FALSE, _, a) => return self.kind(a),
            Kind::Choice(_, a, b) | Kind::Splice(_, a, b) if a == b => return self.kind(a),
            Kind::Choice(condition, a, b) if let Some([a, b]) = numbers(terms, a, b, 0) => terms.ite(condition, a, b),
            Kind::Moved(a, Shift { offset, reverses: false }) if terms.value(offset) == Some(0) => return self.kind(a),
            Kind::Moved(a, _) if matches!(self.kind(a), Kind::Number(fill) if terms.width(fill) == 1) => {
                return self.kind(a);
            }
            Kind::Sum(a, b, carry) if let Some([a, b]) = numbers(terms, a, b, 1) => {
                let (sum, carry) = (terms.add(a, b), terms.zext(carry, terms.width(a)));
                terms.add(sum, carry)
            }
            Kind::Sum(a, b, carry) => return Kind::Sum(a.min(b), a.max(b), carry),
            _ => return kind,
        };
        Kind::Number(terms.zext(number, terms.signed_bits(number)))
    }

    fn makeup(&self, terms: &mut Terms, kind: Kind) -> Makeup {
        let unmoved = vec![Shift { offset: index(terms, 0), reverses: false }];
        match kind {
            Kind::Free(_) => Makeup { shifts: unmoved, ..Makeup::default() },
            Kind::Number(term) => Makeup { has_number: terms.width(term) > 1, ..Makeup::default() },
            Kind::Bit(_) => Makeup::default(),
            Kind::Not(a) | Kind::Mirrored(a) => self.makeups[a.0].clone(),
            Kind::Moved(a, by) => {
                let mut makeup = self.makeups[a.0].clone();
                for shift in &mut makeup.shifts {
                    *shift = Shift { offset: shift.apply(terms, by.offset), reverses: shift.reverses != by.reverses };
                }
                makeup
            }
            Kind::Bitwise(_, a, b) | Kind::Choice(_, a, b) | Kind::Splice(_, a, b) | Kind::Sum(a, b, _) => {
                let (a, b) = (&self.makeups[a.0], &self.makeups[b.0]);
                let others = b.shifts.iter().filter(|shift| !a.shifts.contains(shift));
                Makeup {
                    shifts: a.shifts.iter().chain(others).copied().collect(),
                    has_sum: a.has_sum || b.has_sum || matches!(kind, Kind::Sum(..)),
                    has_number: a.has_number || b.has_number,
                }
            }
        }
    }

    fn shifts(&self, terms: &mut Terms, stream: Stream) -> Vec<Shift> {
        match &self.makeups[stream.0].shifts[..] {
            [] => vec![Shift { offset: index(terms, 0), reverses: false }],
            shifts => shifts.to_vec(),
        }
    }

    /// A bit that matters, so that every gap is asked about it.
    pub fn watch(&mut self, terms: &mut Terms, stream: Stream, at: Term) -> Term {
        for shift in self.shifts(terms, stream) {
            self.positions.insert(shift.apply(terms, at));
        }
        self.bit(terms, stream, at)
    }

    pub fn bit(&mut self, terms: &mut Terms, stream: Stream, at: Term) -> Term {
        if let Some(&known) = self.bits.get(&(stream, at)) {
            return known;
        }
        let bit = match self.kind(stream) {
            Kind::Free(number) => {
                let bit = terms.fresh(1);
                for &(other, seen) in &self.reads[number] {
                    let (is_here, is_same) = (terms.eq(other, at), terms.eq(seen, bit));
                    self.facts.push(terms.implies(is_here, is_same));
                }
                self.reads[number].push((at, bit));
                bit
            }
            Kind::Number(term) if terms.width(term) == 1 => term,
            Kind::Number(term) => {
                let shifted = terms.shift(Op::AShr, term, at);
                terms.bit(shifted, 0)
            }
            Kind::Bit(only) => terms.eq(at, only),
            Kind::Not(a) => {
                let bit = self.bit(terms, a, at);
                terms.not(bit)
            }
            Kind::Bitwise(op, a, b) => {
                let [a, b] = [a, b].map(|operand| self.bit(terms, operand, at));
                terms.bitwise(op, a, b)
            }
            Kind::Choice(condition, a, b) => self.choose(terms, condition, [a, b], at),
            Kind::Splice(from, low, high) => {
                let is_low = terms.ult(at, from);
                self.choose(terms, is_low, [low, high], at)
            }
            Kind::Moved(a, shift) => {
                let there = shift.apply(terms, at);
                self.bit(terms, a, there)
            }
            Kind::Mirrored(a) => {
                let within_byte = index(terms, 7);
                let there = terms.bitwise(Op::Xor, at, within_byte);
                self.bit(terms, a, there)
            }
            Kind::Sum(a, b, carry) => {
                let (differ, carry) = (self.xor(terms, a, b), self.carry(terms, [a, b], carry, at));
                let differs = self.bit(terms, differ, at);
                terms.bitwise(Op::Xor, differs, carry)
            }
        };
        self.bits.insert((stream, at), bit);
        bit
    }

    fn choose(&mut self, terms: &mut Terms, condition: Term, [a, b]: [Stream; 2], at: Term) -> Term {
        let then = if condition == FALSE { FALSE } else { self.bit(terms, a, at) };
        let otherwise = if condition == TRUE { FALSE } else { self.bit(terms, b, at) };
        terms.ite(condition, then, otherwise)
    }

    /// The carry into a bit of a sum is made where the operands last agree.
    pub fn carry(&mut self, terms: &mut Terms, [a, b]: [Stream; 2], first: Term, at: Term) -> Term {
        let opposite = self.make(terms, Kind::Not(b));
        let agree = match self.kind(a) {
            Kind::Not(inner) => self.xor(terms, inner, b),
            _ => self.xor(terms, a, opposite),
        };
        if let Some(count) = terms.value(at).filter(|&count| count <= SMALL_BITS.into()) {
            return (0..count as u32).fold(first, |carry, below| {
                let below = index(terms, below);
                let [agrees, made] = [agree, a].map(|stream| self.bit(terms, stream, below));
                terms.ite(agrees, made, carry)
            });
        }
        let top = self.top(terms, agree, at);
        let (last, is_made) = (terms.offset(top, u128::MAX), terms.is_true(top));
        let made = self.bit(terms, a, last);
        terms.ite(is_made, made, first)
    }

    /// Assumes that no bit is set from one index up to another.
    pub fn assume_clear(&mut self, stream: Stream, from: Term, to: Term) {
        self.gaps.push(Gap { stream, from, to });
    }

    /// The index after the highest bit that is set below `limit`, or else zero.
    pub fn top(&mut self, terms: &mut Terms, stream: Stream, limit: Term) -> Term {
        self.end(terms, stream, limit, true)
    }

    /// The index of the lowest bit that is set below `limit`, or else that.
    pub fn bottom(&mut self, terms: &mut Terms, stream: Stream, limit: Term) -> Term {
        self.end(terms, stream, limit, false)
    }

    fn end(&mut self, terms: &mut Terms, stream: Stream, limit: Term, is_top: bool) -> Term {
        let zero = index(terms, 0);
        let (if_none, if_all) = if is_top { (zero, limit) } else { (limit, zero) };
        if let Kind::Number(fill) = self.kind(stream)
            && terms.width(fill) == 1
        {
            return terms.ite(fill, if_all, if_none);
        } else if let Some(&known) = self.ends.get(&(stream, limit, is_top)) {
            return known;
        }
        let (at, is_found) = (terms.fresh(INDEX_BITS), terms.fresh(1));
        let (is_set, is_below) = (self.watch(terms, stream, at), terms.ult(at, limit));
        let is_there = terms.and(is_set, is_below);
        self.facts.push(terms.implies(is_found, is_there));
        let found = if is_top { terms.offset(at, 1) } else { at };
        let end = terms.ite(is_found, found, if_none);
        self.gaps.push(if is_top { Gap { stream, from: end, to: limit } } else { Gap { stream, from: zero, to: end } });
        self.ends.insert((stream, limit, is_top), end);
        end
    }

    /// Assumes each gap of the indices that matter. Reading a sum makes more of both, and those get a second turn.
    pub fn fill_gaps(&mut self, terms: &mut Terms, most_facts: usize) {
        for reads_sums in [true, false] {
            let positions: Vec<_> = self.positions.iter().copied().collect();
            for number in 0..self.gaps.len() {
                let gap = self.gaps[number];
                let Makeup { has_sum, has_number, .. } = self.makeups[gap.stream.0];
                if has_sum && !reads_sums || self.facts.len() > most_facts {
                    continue;
                }
                let mut indices = vec![terms.offset(gap.to, u128::MAX)];
                indices.extend((0..=SMALL_BITS).filter(|_| has_number).map(|low| index(terms, low)));
                for shift in self.shifts(terms, gap.stream) {
                    indices.extend(positions.iter().map(|&position| shift.undo(terms, position)));
                }
                for at in indices {
                    let (is_before, is_below) = (terms.ult(at, gap.from), terms.ult(at, gap.to));
                    let is_inside = terms.and_not(is_below, is_before);
                    if is_inside != FALSE && self.filled.insert((number, at)) {
                        let is_set = self.bit(terms, gap.stream, at);
                        let is_wrong = terms.and(is_inside, is_set);
                        self.facts.push(terms.not(is_wrong));
                    }
                }
            }
        }
    }
}
