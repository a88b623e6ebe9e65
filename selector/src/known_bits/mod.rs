//! Which bits of a value are known, and how many of its top bits are equal.

mod facts;
mod transfer;

use tinsel_ir::mir::{EntityVec, Function, Module, Value};
use tinsel_tables::Bits;

use self::facts::Facts;

/// How many definitions a query follows in a row.
const MAX_DEPTH: u8 = 8;

/// The bits that a value has whenever it is not poison. Bits beyond its width are in neither mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Known {
    /// The bits that are 0.
    pub zero: u128,
    /// The bits that are 1.
    pub one: u128,
}

impl Known {
    /// How many of the lowest bits are 0.
    #[inline]
    pub fn trailing_zeros(self) -> u32 {
        self.zero.trailing_ones()
    }
}

#[derive(Clone, Copy)]
struct Entry {
    facts: Facts,
    /// The depth that was searched, or `u8::MAX` if going deeper would find no more.
    depth: u8,
}

/// A cache of known bits. It stays true while a pass adds values and rewrites others to compute the same thing.
///
/// Flags such as `nsw` are not consulted, so dropping them leaves the cache true as well.
#[derive(Clone, Default)]
pub struct KnownBits {
    /// Few values are asked about, so the large entries are kept apart.
    places: EntityVec<Value, Option<std::num::NonZeroU32>>,
    entries: Vec<Entry>,
}

impl KnownBits {
    /// Forgets everything. Call it before turning to another function.
    pub fn clear(&mut self) {
        self.places.clear();
        self.entries.clear();
    }

    /// The known bits of a value. None are known of a vector or of a value of over 128 bits.
    pub fn bits(&mut self, function: &Function, module: &Module, value: Value) -> Known {
        let facts = self.query(function, module, value);
        facts.map_or(Known::default(), |facts| Known { zero: facts.zero, one: facts.one })
    }

    /// How many top bits of a value are known to be equal: at least 1.
    pub fn sign_bits(&mut self, function: &Function, module: &Module, value: Value) -> u32 {
        self.query(function, module, value).map_or(1, |facts| facts.sign_bits)
    }

    fn query(&mut self, function: &Function, module: &Module, value: Value) -> Option<Facts> {
        Search { cache: self, function, module, depth: MAX_DEPTH, was_cut: false }.facts(value)
    }
}

/// One query in progress.
struct Search<'a> {
    cache: &'a mut KnownBits,
    function: &'a Function,
    module: &'a Module,
    /// How much further it may go.
    depth: u8,
    /// The depth limit has hidden something from the value being worked out.
    was_cut: bool,
}

impl Search<'_> {
    /// `None` for a type that facts cannot describe.
    fn facts(&mut self, named: Value) -> Option<Facts> {
        let (ty, value) = (self.function.ty(named), self.function.resolve(named));
        if ty.is_vector() || ty.bits() > Bits::MAX_WIDTH {
            return None;
        }
        let unknown = Facts::unknown(ty.bits());
        // Selection may replace a value with one of another type in the same register.
        let Some(def) = self.function.def(value).filter(|_| self.function.ty(value) == ty) else {
            return Some(unknown);
        };
        if let Some(number) = self.function.constant(value) {
            return Some(Facts::constant(number as u128, ty.bits()));
        }
        let place = self.place(value);
        if let Some(entry) = place.map(|place| self.cache.entries[place]).filter(|entry| entry.depth >= self.depth) {
            self.was_cut |= entry.depth != u8::MAX;
            return Some(entry.facts);
        }
        if self.depth == 0 {
            self.was_cut = true;
            return Some(unknown);
        }
        let outer_was_cut = std::mem::take(&mut self.was_cut);
        self.depth -= 1;
        let facts = self.transfer(def, value).filter(|facts| facts.width == ty.bits()).map_or(unknown, Facts::settled);
        self.depth += 1;
        self.remember(value, Entry { facts, depth: if self.was_cut { self.depth } else { u8::MAX } });
        self.was_cut |= outer_was_cut;
        Some(facts)
    }

    fn place(&self, value: Value) -> Option<usize> {
        self.cache.places.get(value).copied().flatten().map(|place| place.get() as usize - 1)
    }

    fn remember(&mut self, value: Value, entry: Entry) {
        if let Some(place) = self.place(value) {
            self.cache.entries[place] = entry;
            return;
        }
        self.cache.entries.push(entry);
        self.cache.places.grow(self.function.value_count(), None);
        self.cache.places[value] = std::num::NonZeroU32::new(self.cache.entries.len() as u32);
    }
}
