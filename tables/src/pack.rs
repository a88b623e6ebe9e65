//! Tables as bytes. `rules!` writes a rule set out as one literal, which costs rustc next to nothing, where the same
//! data as Rust expressions would be the slowest part of a build.
//!
//! **A new field needs nothing. A new struct or enum needs `crate::Pack` in its `#[derive(...)]`.** Fields may be
//! numbers, `bool`, `char`, `&'static str`, other such types, and options, tuples, arrays and `&'static` slices of them.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::ops::Deref;
use std::sync::OnceLock;

use crate::{PhysReg, RuleSet, UnitSet};

/// The `RULES` that `rules!` makes. It dereferences to a [`RuleSet`], which its first use unpacks.
pub struct StaticRules {
    packed: Packed,
    units: &'static [UnitSet],
    /// A static of its own, since a constant cannot read one that changes.
    unpacked: &'static OnceLock<RuleSet>,
}

impl StaticRules {
    #[doc(hidden)]
    pub const fn new(packed: Packed, units: &'static [UnitSet], unpacked: &'static OnceLock<RuleSet>) -> StaticRules {
        StaticRules { packed, units, unpacked }
    }

    /// [`RuleSet::units`], for use in constants.
    #[inline]
    pub const fn units(&self, reg: PhysReg) -> UnitSet {
        self.units[reg.0 as usize]
    }

    /// [`RuleSet::span`], for use in constants.
    pub const fn span(&self, first: PhysReg, last: PhysReg) -> UnitSet {
        if first.0 >= last.0 { self.units(first) } else { self.units(first).union(self.span(first.nth(1), last)) }
    }
}

impl Deref for StaticRules {
    type Target = RuleSet;
    #[inline]
    fn deref(&self) -> &RuleSet {
        self.unpacked.get_or_init(|| self.packed.unpack())
    }
}

/// A packed value.
#[derive(Clone, Copy, Debug, crate::Pack)]
#[doc(hidden)]
pub struct Packed {
    /// The contents of each distinct slice, and then the value itself.
    pub bytes: &'static [u8],
    /// Where the value starts.
    pub start: usize,
    /// Each distinct string.
    pub text: &'static str,
}

impl Packed {
    /// The storage is never freed.
    pub fn new(value: &impl Pack) -> Packed {
        let mut packer = Packer::default();
        value.pack(&mut packer);
        let start = packer.finished.len();
        packer.finished.extend(packer.current);
        Packed { bytes: packer.finished.leak(), start, text: packer.text.leak() }
    }

    /// The value, which must be of the type that was packed.
    pub fn unpack<T: Pack>(&self) -> T {
        T::unpack(&mut Unpacker { packed: *self, at: self.start, slices: Vec::new() })
    }
}

/// What can be part of the tables.
#[diagnostic::on_unimplemented(note = "add `crate::Pack` to the `#[derive(...)]` of `{Self}`")]
#[doc(hidden)]
pub trait Pack: Copy + 'static {
    fn pack(&self, packer: &mut Packer);
    fn unpack(unpacker: &mut Unpacker) -> Self;

    fn pack_all(items: &[Self], packer: &mut Packer) {
        for item in items {
            item.pack(packer);
        }
    }

    fn unpack_all(len: usize, unpacker: &mut Unpacker) -> &'static [Self] {
        let mut items = Vec::with_capacity(len);
        for _ in 0..len {
            items.push(Self::unpack(unpacker));
        }
        items.leak()
    }
}

#[derive(Default)]
#[doc(hidden)]
pub struct Packer {
    finished: Vec<u8>,
    /// The innermost slice that is being packed, or else the value.
    current: Vec<u8>,
    /// By type, length and contents: the slice's number, and where it starts.
    slices: HashMap<(TypeId, usize, Vec<u8>), [usize; 2]>,
    text: String,
    strings: HashMap<&'static str, usize>,
}

impl Packer {
    /// Ends a slice, whose contents are kept unless an equal one's are.
    fn end_slice(&mut self, of: TypeId, len: usize, outer: Vec<u8>) {
        let (contents, number) = (std::mem::replace(&mut self.current, outer), self.slices.len());
        let place = *self.slices.entry((of, len, contents)).or_insert_with_key(|(_, _, contents)| {
            let start = self.finished.len();
            self.finished.extend_from_slice(contents);
            [number, start]
        });
        place.pack(self);
    }
}

#[doc(hidden)]
pub struct Unpacker {
    packed: Packed,
    at: usize,
    /// By number, each slice that has been unpacked. Sharing them keeps the tables small in the processor's caches.
    slices: Vec<Option<Box<dyn Any>>>,
}

impl Unpacker {
    #[inline]
    fn take(&mut self, len: usize) -> &'static [u8] {
        self.at += len;
        &self.packed.bytes[self.at - len..self.at]
    }
}

impl<T: Pack> Pack for &'static [T] {
    fn pack(&self, packer: &mut Packer) {
        self.len().pack(packer);
        if !self.is_empty() {
            let outer = std::mem::take(&mut packer.current);
            T::pack_all(self, packer);
            packer.end_slice(TypeId::of::<T>(), self.len(), outer);
        }
    }

    fn unpack(unpacker: &mut Unpacker) -> Self {
        let len @ 1.. = usize::unpack(unpacker) else { return &[] };
        let (number, start) = (usize::unpack(unpacker), usize::unpack(unpacker));
        if let Some(Some(known)) = unpacker.slices.get(number) {
            return known.downcast_ref::<Self>().expect("a slice has one type");
        }
        let resume = std::mem::replace(&mut unpacker.at, start);
        let items = T::unpack_all(len, unpacker);
        unpacker.at = resume;
        if unpacker.slices.len() <= number {
            unpacker.slices.resize_with(number + 1, || None);
        }
        unpacker.slices[number] = Some(Box::new(items));
        items
    }
}

impl Pack for &'static str {
    fn pack(&self, packer: &mut Packer) {
        let start = *packer.strings.entry(self).or_insert_with(|| {
            packer.text.push_str(self);
            packer.text.len() - self.len()
        });
        [start, self.len()].pack(packer);
    }

    fn unpack(unpacker: &mut Unpacker) -> Self {
        let (start, len) = (usize::unpack(unpacker), usize::unpack(unpacker));
        &unpacker.packed.text[start..start + len]
    }
}

impl Pack for u8 {
    fn pack(&self, packer: &mut Packer) {
        packer.current.push(*self);
    }

    #[inline]
    fn unpack(unpacker: &mut Unpacker) -> u8 {
        unpacker.at += 1;
        unpacker.packed.bytes[unpacker.at - 1]
    }

    fn pack_all(items: &[u8], packer: &mut Packer) {
        packer.current.extend_from_slice(items);
    }

    /// The match tables are used where they lie.
    fn unpack_all(len: usize, unpacker: &mut Unpacker) -> &'static [u8] {
        unpacker.take(len)
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Pack for $number {
            fn pack(&self, packer: &mut Packer) {
                packer.current.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn unpack(unpacker: &mut Unpacker) -> Self {
                Self::from_le_bytes(*unpacker.take(size_of::<Self>()).first_chunk().expect("that many were taken"))
            }
        }
    )*};
}
numbers!(u16 u32 u64 u128 i8 i16 i32 i64 i128);

macro_rules! converted {
    ($($own:ty as $stored:ty,)*) => {$(
        impl Pack for $own {
            fn pack(&self, packer: &mut Packer) {
                <$stored>::try_from(*self).expect("the tables are below 4 GiB").pack(packer);
            }

            #[inline]
            fn unpack(unpacker: &mut Unpacker) -> Self {
                <$stored>::unpack(unpacker).try_into().expect("it was packed from one")
            }
        }
    )*};
}
converted!(bool as u8, char as u32, usize as u32,);

impl<T: Pack> Pack for Option<T> {
    fn pack(&self, packer: &mut Packer) {
        self.is_some().pack(packer);
        T::pack_all(self.as_slice(), packer);
    }

    fn unpack(unpacker: &mut Unpacker) -> Self {
        if bool::unpack(unpacker) { Some(T::unpack(unpacker)) } else { None }
    }
}

impl<T: Pack, const LEN: usize> Pack for [T; LEN] {
    fn pack(&self, packer: &mut Packer) {
        T::pack_all(self, packer);
    }

    fn unpack(unpacker: &mut Unpacker) -> Self {
        std::array::from_fn(|_| T::unpack(unpacker))
    }
}

impl<T: Pack, const LEN: usize> Pack for &'static [T; LEN] {
    fn pack(&self, packer: &mut Packer) {
        self.as_slice().pack(packer);
    }

    fn unpack(unpacker: &mut Unpacker) -> Self {
        <&[T]>::unpack(unpacker).first_chunk().expect("that many were packed")
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Pack),*> Pack for ($($part,)*) {
            fn pack(&self, packer: &mut Packer) {
                $(self.$index.pack(packer);)*
            }

            fn unpack(unpacker: &mut Unpacker) -> Self {
                ($($part::unpack(unpacker),)*)
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Effect, Expr, ExprId};

    #[test]
    fn values_come_back() {
        const EFFECTS: &[Effect] = &[Effect::If(ExprId(9), &[Effect::Trap]), Effect::If(ExprId(300), &[])];
        let value = (EFFECTS, Expr::Literal { value: i128::MIN, width: 128 }, [Some("größe"), None, Some("")], &[true]);
        assert_eq!(value, Packed::new(&value).unpack());
    }

    #[test]
    fn equal_slices_are_shared_within_a_type() {
        type Slices = (&'static [u16], &'static [u16], &'static [i16]);
        let (first, second, signed) = Packed::new(&(&[7u16][..], &*vec![7u16].leak(), &[7i16][..])).unpack::<Slices>();
        assert!(std::ptr::eq(first, second));
        assert_eq!((first, signed), (&[7][..], &[7][..]));
    }
}
