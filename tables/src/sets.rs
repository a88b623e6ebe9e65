//! Sets of register units, of registers and of features.

/// The members of a set that are yet to be visited.
#[derive(Clone)]
struct Indices<const WORDS: usize> {
    rest: [u64; WORDS],
    /// The index of the first bit of `rest`.
    passed: usize,
}

impl<const WORDS: usize> Iterator for Indices<WORDS> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.rest[0] == 0 {
            if self.rest.iter().fold(0, |all, word| all | word) == 0 {
                return None;
            }
            self.rest = std::array::from_fn(|word| self.rest.get(word + 1).map_or(0, |&next| next));
            self.passed += 64;
        }
        let index = self.passed + self.rest[0].trailing_zeros() as usize;
        self.rest[0] &= self.rest[0] - 1;
        Some(index)
    }

    /// A loop for each word is as tight as if the set had only one.
    #[inline(always)]
    fn fold<T, F: FnMut(T, usize) -> T>(self, mut so_far: T, mut step: F) -> T {
        for (place, mut word) in self.rest.into_iter().enumerate() {
            while word != 0 {
                so_far = step(so_far, self.passed + 64 * place + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
        so_far
    }
}

macro_rules! bit_set {
    ($(#[$doc:meta])* $name:ident, $capacity:literal members in words $($word:literal)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, crate::Pack)]
        pub struct $name(#[doc(hidden)] pub [u64; usize::div_ceil($capacity, 64)]);

        impl $name {
            /// No members.
            pub const EMPTY: $name = $name([0; _]);
            /// The most members that a set can hold.
            pub const CAPACITY: usize = $capacity;
            /// Every member that there can be.
            pub const ALL: $name = $name([$(u64::MAX >> (64 * ($word + 1usize)).saturating_sub($capacity)),*]);

            /// The set with one member, whose index is below [`Self::CAPACITY`].
            #[inline]
            pub const fn only(index: usize) -> $name {
                debug_assert!(index < $capacity);
                $name([$(((index / 64 == $word) as u64) << (index % 64)),*])
            }

            /// Whether the member with this index is here.
            #[inline]
            pub const fn has(&self, index: usize) -> bool {
                index / 64 < self.0.len() && self.0[index / 64] >> (index % 64) & 1 != 0
            }

            /// Whether there is no member.
            #[inline]
            pub const fn is_empty(self) -> bool {
                $(self.0[$word])|* == 0
            }

            /// The number of members.
            #[inline]
            pub const fn len(self) -> usize {
                // Counting is slow on the baseline x86-64, and most words are empty.
                0 $(+ if self.0[$word] == 0 { 0 } else { self.0[$word].count_ones() as usize })*
            }

            /// Whether the sets share a member.
            #[inline]
            pub const fn overlaps(self, other: $name) -> bool {
                !self.intersection(other).is_empty()
            }

            /// Whether every member of `other` is here.
            #[inline]
            pub const fn includes(self, other: $name) -> bool {
                other.without(self).is_empty()
            }

            /// The members of either.
            #[inline]
            pub const fn union(self, other: $name) -> $name {
                $name([$(self.0[$word] | other.0[$word]),*])
            }

            /// The members of both.
            #[inline]
            pub const fn intersection(self, other: $name) -> $name {
                $name([$(self.0[$word] & other.0[$word]),*])
            }

            /// The members that are not in `other`.
            #[inline]
            pub const fn without(self, other: $name) -> $name {
                $name([$(self.0[$word] & !other.0[$word]),*])
            }

            /// The members' indices, rising.
            #[inline]
            pub fn indices(self) -> impl Iterator<Item = usize> + Clone {
                Indices { rest: self.0, passed: 0 }
            }
        }

        impl FromIterator<usize> for $name {
            fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> $name {
                indices.into_iter().map($name::only).fold($name::EMPTY, $name::union)
            }
        }

        impl std::ops::BitOr for $name {
            type Output = $name;
            #[inline]
            fn bitor(self, other: $name) -> $name {
                self.union(other)
            }
        }

        impl std::ops::BitOrAssign for $name {
            #[inline]
            fn bitor_assign(&mut self, other: $name) {
                *self = self.union(other);
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = $name;
            #[inline]
            fn bitand(self, other: $name) -> $name {
                self.intersection(other)
            }
        }
    };
}

bit_set! {
    /// A set of register units, the smallest pieces of the register file. Registers overlap when their units do.
    UnitSet, 120 members in words 0 1
}
bit_set! {
    /// A set of registers.
    RegSet, 255 members in words 0 1 2 3
}
bit_set! {
    /// A set of the features that a rule set declares.
    Features, 128 members in words 0 1
}

/// A [`UnitSet`] in 15 bytes, so that an operand which holds one is no larger than the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PackedUnits([u8; UnitSet::CAPACITY / 8]);

impl PackedUnits {
    /// The set.
    #[inline]
    pub fn unpack(&self) -> UnitSet {
        let [low, high] = [self.0.first_chunk(), self.0.last_chunk()].map(|bytes| bytes.map_or([0; 8], |bytes| *bytes));
        UnitSet([u64::from_le_bytes(low), u64::from_le_bytes(high) >> 8])
    }
}

impl From<UnitSet> for PackedUnits {
    #[inline]
    fn from(UnitSet([low, high]): UnitSet) -> PackedUnits {
        let [bytes @ .., _] = (u128::from(high) << 64 | u128::from(low)).to_le_bytes();
        PackedUnits(bytes)
    }
}

impl std::fmt::Debug for PackedUnits {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_set().entries(self.unpack().indices()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_survive_in_every_word() {
        let indices = [0, 63, 64, 200, 254];
        let set = RegSet::from_iter(indices);
        assert!(set.indices().eq(indices) && set.len() == 5);
        for skipped in 0..=indices.len() {
            let mut rest = set.indices();
            (0..skipped).for_each(|_| _ = rest.next());
            assert_eq!(rest.fold(Vec::new(), |seen, index| [seen, vec![index]].concat()), indices[skipped..]);
        }
        assert!((0..300).filter(|&index| set.has(index)).eq(indices));
        assert!(RegSet::ALL.indices().eq(0..RegSet::CAPACITY));
    }

    #[test]
    fn packing_keeps_every_unit() {
        for set in (0..UnitSet::CAPACITY).map(UnitSet::only).chain([UnitSet::ALL]) {
            assert_eq!(PackedUnits::from(set).unpack(), set);
        }
    }
}
