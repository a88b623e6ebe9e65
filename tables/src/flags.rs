//! The flags of one instruction, and what they share with the properties of an opcode.

macro_rules! named_bits {
    ($(#[$doc:meta])* $set:ident { $($(#[$bit_doc:meta])* $constant:ident $name:literal = $bit:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, crate::Pack)]
        pub struct $set(#[doc(hidden)] pub u16);

        impl $set {
            /// None set.
            pub const NONE: $set = $set(0);
            $($(#[$bit_doc])* pub const $constant: $set = $set(1 << $bit);)*
            /// Each member with its spelling in text.
            pub const NAMED: &[($set, &str)] = &[$(($set::$constant, $name),)*];

            /// The member with this spelling.
            pub fn named(name: &str) -> Option<$set> {
                $set::NAMED.iter().find(|member| member.1 == name).map(|member| member.0)
            }

            /// Whether all of `other` are set.
            #[inline]
            pub const fn contains(self, other: $set) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether any of `other` is set.
            #[inline]
            pub const fn intersects(self, other: $set) -> bool {
                self.0 & other.0 != 0
            }
        }

        impl std::ops::BitOr for $set {
            type Output = $set;
            #[inline]
            fn bitor(self, other: $set) -> $set {
                $set(self.0 | other.0)
            }
        }

        impl std::ops::BitOrAssign for $set {
            #[inline]
            fn bitor_assign(&mut self, other: $set) {
                self.0 |= other.0;
            }
        }
    };
}
pub(crate) use named_bits;

named_bits! {
    /// Promises on one instruction. Its result is poison where one is broken.
    Flags {
        /// No signed overflow.
        NSW "nsw" = 0,
        /// No unsigned overflow.
        NUW "nuw" = 1,
        /// A division or right shift drops only zeros.
        EXACT "exact" = 2,
        /// The operands of an OR share no set bit.
        DISJOINT "disjoint" = 3,
        /// The operand is not negative.
        NNEG "nneg" = 4,
        /// A pointer stays inside its object.
        INBOUNDS "inbounds" = 5,
        /// Float operations may be fused.
        CONTRACT "contract" = 6,
        /// A conditional branch is expected to be taken. This and the next two are hints, and promise nothing.
        LIKELY "likely" = 7,
        /// A conditional branch is expected not to be taken.
        UNLIKELY "unlikely" = 8,
        /// The expectation is the compiler's guess, and so is weak.
        GUESSED "guessed" = 9,
        /// A float result of zero may have either sign.
        NSZ "nsz" = 10,
        /// An exception from this call goes to the pad of the `G_BR_UNWIND` after it.
        LANDS "lands" = 11,
    }
}

impl Flags {
    /// The flags that say which way a branch is expected to go.
    pub const HINTS: Flags = Flags(Flags::LIKELY.0 | Flags::UNLIKELY.0 | Flags::GUESSED.0);

    /// The branch hints among these.
    #[inline]
    #[must_use]
    pub const fn hints(self) -> Flags {
        Flags(self.0 & Flags::HINTS.0)
    }

    /// The branch hints for the opposite condition.
    #[must_use]
    pub const fn opposite_hints(self) -> Flags {
        let ways = Flags(Flags::LIKELY.0 | Flags::UNLIKELY.0);
        if self.intersects(ways) { Flags(self.hints().0 ^ ways.0) } else { Flags::NONE }
    }
}
