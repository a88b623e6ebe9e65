//! Memory operands (MMOs): what is known about an instruction's access.

pub use super::entity::{TbaaTag, TbaaType};
use super::{EntityVec, Opcode, Slot, Symbol};
use crate::op::view;
use crate::{Ordering, op};

/// An alignment: a power of two, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    /// No alignment.
    pub const BYTE: Align = Align(0);
    /// The largest alignment, 1 GiB.
    pub const MAX: Align = Align(30);

    /// `None` unless `bytes` is a power of two up to [`Align::MAX`].
    pub const fn new(bytes: u64) -> Option<Align> {
        if bytes.is_power_of_two() && bytes <= Align::MAX.bytes() as u64 { Some(Align::of(bytes)) } else { None }
    }

    /// The largest alignment that `address` has.
    #[inline]
    pub const fn of(address: u64) -> Align {
        Align((address | Align::MAX.bytes() as u64).trailing_zeros() as u8)
    }

    /// The alignment in bytes.
    #[inline]
    pub const fn bytes(self) -> u32 {
        1 << self.0
    }

    /// The number of low bits that are zero.
    #[inline]
    pub const fn log2(self) -> u32 {
        self.0 as u32
    }

    /// What is left of this alignment `offset` bytes further on.
    #[inline]
    pub fn at_offset(self, offset: i64) -> Align {
        self.min(Align::of(offset as u64))
    }
}

/// Which way an access goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// Reads.
    Load,
    /// Writes.
    Store,
    /// Reads and writes.
    LoadStore,
}

/// The object that an access stays inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Object {
    /// Any.
    #[default]
    Unknown,
    /// A stack object.
    Slot(Slot),
    /// A global.
    Symbol(Symbol),
    /// What the parameter with this index points into.
    Param(u32),
}

/// The values from `low` up to but not including `high`, wrapping round, at the width of the access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueRange {
    /// The first value, sign-extended.
    pub low: i64,
    /// The value after the last, sign-extended.
    pub high: i64,
}

/// One memory access of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MemOperand {
    /// Its direction.
    pub access: Access,
    /// In bytes; 0 for a block operation of unknown length.
    pub size: u32,
    /// What the address is known to be a multiple of.
    pub align: Align,
    /// The address space.
    pub space: u8,
    /// It must happen exactly as written.
    pub volatile: bool,
    /// The memory never changes.
    pub invariant: bool,
    /// For a compare-exchange, the stronger of its two orderings.
    pub ordering: Ordering,
    /// The object that it stays inside.
    pub object: Object,
    /// Where in `object` it starts.
    pub offset: Option<i32>,
    /// Its access path for type-based alias queries.
    pub tbaa: Option<TbaaTag>,
    /// What a load may give; anything else is poison.
    pub range: Option<ValueRange>,
}

impl MemOperand {
    /// The same with some fields changed.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut MemOperand)) -> MemOperand {
        change(&mut self);
        self
    }

    /// A plain access to address space 0, about which nothing else is known.
    #[inline]
    pub const fn new(access: Access, size: u32, align: Align) -> MemOperand {
        MemOperand {
            access,
            size,
            align,
            space: 0,
            volatile: false,
            invariant: false,
            ordering: Ordering::NotAtomic,
            object: Object::Unknown,
            offset: None,
            tbaa: None,
            range: None,
        }
    }

    /// A plain access to the start of a stack object.
    pub const fn of_slot(access: Access, slot: Slot, size: u32, align: Align) -> MemOperand {
        MemOperand { object: Object::Slot(slot), offset: Some(0), ..MemOperand::new(access, size, align) }
    }

    /// Whether it is atomic.
    #[inline]
    pub fn is_atomic(&self) -> bool {
        self.ordering != Ordering::NotAtomic
    }

    /// Whether it is neither volatile nor atomic, and so may be dropped, split, merged or moved.
    #[inline]
    pub fn is_plain(&self) -> bool {
        !self.volatile && !self.is_atomic()
    }

    /// The access of `size` bytes that starts `offset` bytes into this one.
    #[must_use]
    pub fn piece(&self, offset: i64, size: u32) -> MemOperand {
        let inside = offset >= 0 && offset + i64::from(size) <= self.size.into();
        MemOperand {
            size,
            align: self.align.at_offset(offset),
            offset: self.offset.and_then(|start| i32::try_from(i64::from(start) + offset).ok()),
            invariant: self.invariant && inside,
            tbaa: self.tbaa.filter(|_| inside),
            range: self.range.filter(|_| offset == 0 && size == self.size),
            ..*self
        }
    }
}

/// Which operand of a generic instruction is the address for its memory operand with this index.
#[inline]
#[doc(hidden)]
pub fn address_operand(opcode: Opcode, index: usize) -> usize {
    match index {
        _ if !is_block_operation(opcode) => view::G_STORE.address.index(),
        0 => view::G_MEMCPY.to.index(),
        _ => view::G_MEMCPY.from.index(),
    }
}

/// Whether an opcode copies or fills a block of memory.
#[inline]
pub fn is_block_operation(opcode: Opcode) -> bool {
    matches!(opcode, op::G_MEMCPY | op::G_MEMMOVE | op::G_MEMSET | op::G_MEMCPY_INLINE | op::G_MEMSET_INLINE)
}

/// A module's type-based alias information, in the shape of LLVM's struct-path TBAA.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tbaa {
    /// Each type's members with their offsets, rising. A scalar has its parent at offset 0, and a root has nothing.
    pub types: EntityVec<TbaaType, Vec<(u64, TbaaType)>>,
    /// Each access path: the outermost type, the type accessed, and the offset of the one in the other.
    pub tags: EntityVec<TbaaTag, (TbaaType, TbaaType, u64)>,
}
