//! Scalars, arrays, structs and unions, and their layout.
//!
//! A type sums up its members as it is made, so that no later question has to walk them.

use std::sync::Arc;

use tinsel_tables::RuleSet;

use super::{Abi, Field, Member};
use crate::mir::{Align, Extension, Ty};
use crate::{Error, Result};

/// One of C's arithmetic types, or a pointer. `int` is `I32`, and `size_t` is `UnsignedLong`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are Rust's")]
pub enum Scalar {
    /// `_Bool`, whose values have type `s1`.
    Bool,
    /// Plain `char`, whose sign depends on the target.
    Char,
    I8,
    I16,
    I32,
    I64,
    /// Only where a pointer has 64 bits.
    I128,
    U8,
    U16,
    U32,
    U64,
    /// Only where a pointer has 64 bits.
    U128,
    /// As wide as a pointer.
    Long,
    /// As wide as a pointer.
    UnsignedLong,
    F32,
    F64,
    /// Only where the `abi` says what it is.
    LongDouble,
    Pointer,
    /// A pointer into another address space.
    PointerInto(u8),
}

/// A C type with its layout on one target. Clones share their storage.
#[derive(Clone, Debug)]
pub struct Type(pub(super) Arc<Layout>);

#[derive(Debug)]
pub(super) struct Layout {
    pub target: Target,
    pub size: u64,
    pub align: Align,
    pub kind: Kind,
    /// The float type that it wholly consists of, with no padding.
    pub only_float: Option<Ty>,
    /// Its scalars, if it is small enough to be passed by what they are.
    pub leaves: Vec<Leaf>,
    /// What it holds that makes C compilers pass it in different ways.
    pub disputed: Option<&'static str>,
    pub has_bit_fields: bool,
}

/// The rules that a type was made for.
#[derive(Clone, Copy)]
pub(super) struct Target(pub &'static RuleSet);

impl std::fmt::Debug for Target {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("..")
    }
}

#[derive(Debug)]
pub(super) enum Kind {
    Scalar { ty: Ty, is_signed: bool },
    Array,
    Record(Vec<Field>),
}

/// A scalar at any depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Leaf {
    pub offset: u64,
    pub ty: Ty,
    /// What its offset must be a multiple of for the whole to travel in registers.
    pub align: Align,
}

impl Type {
    /// Its `sizeof`.
    pub fn size(&self) -> u64 {
        self.0.size
    }

    /// Its `_Alignof`.
    pub fn align(&self) -> Align {
        self.0.align
    }

    /// The type of its values, if it is a scalar.
    pub fn scalar(&self) -> Option<Ty> {
        if let Kind::Scalar { ty, .. } = self.0.kind { Some(ty) } else { None }
    }

    /// Whether it is a signed integer.
    pub fn is_signed(&self) -> bool {
        matches!(self.0.kind, Kind::Scalar { is_signed: true, .. })
    }

    /// The members of a struct or a union, in order. Other types have none.
    pub fn fields(&self) -> &[Field] {
        if let Kind::Record(fields) = &self.0.kind { fields } else { &[] }
    }

    /// How it becomes an `int`, if it is an integer that is narrower.
    pub(super) fn extension(&self) -> Extension {
        match self.scalar().filter(|ty| ty.is_scalar() && ty.bits() < 32) {
            None => Extension::Any,
            Some(_) if self.is_signed() => Extension::Sign,
            Some(_) => Extension::Zero,
        }
    }
}

/// Deep nesting must not overflow the stack.
impl Drop for Layout {
    fn drop(&mut self) {
        let Kind::Record(fields) = &mut self.kind else { return };
        while let Some(field) = fields.pop() {
            if let Some(Layout { kind: Kind::Record(inner), .. }) = &mut Arc::into_inner(field.ty.0) {
                fields.append(inner);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrangement {
    Struct,
    PackedStruct,
    Union,
}

impl Abi {
    /// A scalar. It is an error if the target lacks it.
    pub fn scalar(&self, scalar: Scalar) -> Result<Type> {
        use Scalar::*;
        let ty = match scalar {
            Bool => Some(Ty::S1),
            Char | I8 | U8 => Some(Ty::S8),
            I16 | U16 => Some(Ty::S16),
            I32 | U32 => Some(Ty::S32),
            I64 | U64 => Some(Ty::S64),
            I128 | U128 => Some(Ty::S128).filter(|_| self.pointer.bits() == 64),
            Long | UnsignedLong => Some(self.pointer.to_integer()),
            F32 => Some(Ty::F32),
            F64 => Some(Ty::F64),
            LongDouble => self.rules.long_double,
            Pointer => Some(self.pointer),
            PointerInto(space) => Some(Ty::pointer(space, self.pointer.bits())),
        };
        let ty = ty.ok_or_else(|| Error::new(format!("the target has no C type `{scalar:?}`")))?;
        let is_signed =
            matches!(scalar, I8 | I16 | I32 | I64 | I128 | Long) || scalar == Char && self.rules.signed_char;
        let align = self.align_of(ty);
        let mut layout = self.empty(Kind::Scalar { ty, is_signed });
        (layout.size, layout.align, layout.only_float) = (self.size_of(ty), align, ty.is_float().then_some(ty));
        self.add_leaves(&mut layout, [Leaf { offset: 0, ty, align }]);
        self.finish(layout)
    }

    /// An array. Unlike in C it can be passed by value, as a struct that holds only it would be.
    pub fn array(&self, element: &Type, length: u64) -> Result<Type> {
        let (one, mut layout) = (self.own(element)?, self.empty(Kind::Array));
        (layout.size, layout.align) = (one.size.saturating_mul(length), one.align);
        (layout.only_float, layout.disputed, layout.has_bit_fields) =
            (one.only_float, one.disputed, one.has_bit_fields);
        for index in (0..length).take_while(|index| one.size > 0 && index * one.size < self.classified_bytes()) {
            // GCC looks for misaligned scalars only in the first element.
            let align = |leaf: &Leaf| if index == 0 { leaf.align } else { Align::BYTE };
            let moved = |leaf: &Leaf| Leaf { offset: leaf.offset + index * one.size, align: align(leaf), ..*leaf };
            self.add_leaves(&mut layout, one.leaves.iter().map(moved));
        }
        self.finish(layout)
    }

    /// A struct. Each member is a [`Type`] or a [`Member`].
    pub fn structure(&self, members: impl IntoIterator<Item = impl Into<Member>>) -> Result<Type> {
        self.record(members.into_iter().map(Into::into).collect(), Arrangement::Struct)
    }

    /// A struct with `__attribute__((packed))`.
    pub fn packed_structure(&self, members: impl IntoIterator<Item = impl Into<Member>>) -> Result<Type> {
        self.record(members.into_iter().map(Into::into).collect(), Arrangement::PackedStruct)
    }

    /// A union.
    pub fn union(&self, members: impl IntoIterator<Item = impl Into<Member>>) -> Result<Type> {
        self.record(members.into_iter().map(Into::into).collect(), Arrangement::Union)
    }

    fn record(&self, members: Vec<Member>, arrangement: Arrangement) -> Result<Type> {
        let (mut layout, mut fields) = (self.empty(Kind::Array), Vec::with_capacity(members.len()));
        let (is_packed, is_union) = (arrangement == Arrangement::PackedStruct, arrangement == Arrangement::Union);
        // In bits, as a bit-field may end within a byte.
        let mut end = 0u128;
        for member in members {
            member.check()?;
            let own = self.own(&member.ty)?;
            let align = if is_packed { Align::BYTE } else { own.align }.max(member.align);
            let (free, unit) = (if is_union { 0 } else { end }, 8 * u128::from(align.bytes()));
            let width = member.bits.map_or(8 * u128::from(own.size), u128::from);
            let follows_on = member.bits.is_some() && (is_packed || free % unit + width <= 8 * u128::from(own.size));
            let start = if follows_on { free } else { free.next_multiple_of(unit) };
            end = end.max(start + width);
            let (offset, shift) = (self.within_limit(start / 8)?, (start % 8) as u32);

            layout.align = layout.align.max(align);
            layout.disputed = layout.disputed.or(own.disputed);
            layout.has_bit_fields |= own.has_bit_fields || member.bits.is_some();
            layout.only_float = own.only_float.filter(|_| fields.is_empty() || layout.only_float == own.only_float);
            let bits = member.bits.map(|width| shift..shift + width);
            if let Some(bits) = &bits {
                let byte = |index| Leaf { offset: offset + u64::from(index), ty: Ty::S8, align: Align::BYTE };
                self.add_leaves(&mut layout, (0..bits.end.div_ceil(8)).map(byte));
            } else {
                self.add_leaves(
                    &mut layout,
                    own.leaves.iter().map(|leaf| Leaf { offset: offset + leaf.offset, ..*leaf }),
                );
            }
            fields.push(Field { ty: member.ty, offset, bits, align: Align::BYTE, pointer: self.pointer });
        }
        layout.size = self.within_limit(end.div_ceil(8).next_multiple_of(layout.align.bytes().into()))?;
        let sizes = fields.iter().map(|field| field.ty.size());
        let filled = if is_union { sizes.max().unwrap_or(0) } else { sizes.fold(0, u64::saturating_add) };
        layout.only_float = layout.only_float.filter(|_| filled == layout.size);
        if is_packed && layout.has_bit_fields {
            layout.disputed = Some("a bit-field in a packed struct");
        }
        fields.iter_mut().for_each(|field| field.align = layout.align.at_offset(field.offset as i64));
        layout.kind = Kind::Record(fields);
        self.finish(layout)
    }

    fn align_of(&self, scalar: Ty) -> Align {
        Align::of(scalar.bytes().next_power_of_two().min(self.rules.scalar_align.unwrap_or(u32::MAX)).into())
    }

    pub(super) fn size_of(&self, scalar: Ty) -> u64 {
        scalar.bytes().next_multiple_of(self.align_of(scalar).bytes()).into()
    }

    fn empty(&self, kind: Kind) -> Layout {
        Layout {
            target: Target(self.machine.rules),
            size: 0,
            align: Align::BYTE,
            kind,
            only_float: None,
            leaves: Vec::new(),
            disputed: None,
            has_bit_fields: false,
        }
    }

    fn classified_bytes(&self) -> u64 {
        if self.rules.classify_words { self.rules.struct_arguments.max(self.rules.struct_results).into() } else { 0 }
    }

    fn add_leaves(&self, layout: &mut Layout, leaves: impl IntoIterator<Item = Leaf>) {
        for leaf in leaves {
            if leaf.offset < self.classified_bytes() && !layout.leaves.contains(&leaf) {
                layout.leaves.push(leaf);
            }
        }
    }

    fn finish(&self, mut layout: Layout) -> Result<Type> {
        if self.within_limit(layout.size.into())? == 0 {
            layout.disputed = Some("an empty struct or array");
        }
        Ok(Type(Arc::new(layout)))
    }

    fn within_limit(&self, bytes: u128) -> Result<u64> {
        match bytes >> (self.pointer.bits() - 1) {
            0 => Ok(bytes as u64),
            _ => Err(Error::new("the type is larger than half of the address space")),
        }
    }

    pub(super) fn own<'t>(&self, ty: &'t Type) -> Result<&'t Layout> {
        let is_own = std::ptr::eq(ty.0.target.0, self.machine.rules);
        is_own.then_some(&*ty.0).ok_or_else(|| Error::new("the C type was made for another target"))
    }
}
