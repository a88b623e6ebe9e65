//! Typed indices, and the dense vectors that they index.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// A typed index.
pub trait Entity: Copy {
    /// The entity with an index.
    fn new(index: usize) -> Self;
    /// Its index, counted from 0.
    fn index(self) -> usize;
}

macro_rules! entities {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        // Stored plus one, so that an `Option` of it is no larger.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(NonZeroU32);

        impl Entity for $name {
            #[inline]
            fn new(index: usize) -> $name {
                $name(NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(out, "{}{}", $prefix, self.index())
            }
        }
    )*};
}

entities! {
    /// A virtual register of a function.
    Value "%";
    /// An instruction of a function.
    Inst "inst.";
    /// A basic block of a function.
    Block "%bb.";
    /// An object in a function's stack frame.
    Slot "%stack.";
    /// A list of blocks that an instruction may jump to.
    JumpTable "%jump-table.";
    /// The signature of one call.
    CallSite "site.";
    /// One piece of inline assembly.
    Asm "asm.";
    /// A symbol that compiling a function brought in.
    Helper "helper.";
    /// A note of where a value is read.
    Mention "mention.";
    /// A name in a module.
    Symbol "symbol.";
    /// A group of sections that the linker keeps one copy of.
    Comdat "comdat.";
    /// A type in a module's type-based alias information.
    TbaaType "tbaa-type.";
    /// An access path in a module's type-based alias information.
    TbaaTag "tbaa.";
    /// A type, a function, a scope or a variable in a module's debug information.
    Entry "entry.";
    /// A source file there.
    File "file.";
    /// A call whose callee's code is in its caller.
    InlinedCall "inlined.";
    /// What a debugger shows at some instructions of a function.
    Point "point.";
}

/// A place in the frontend's source, by convention a byte offset. Errors carry it back. With debug information, it also
/// names a point of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    offset: u32,
    point: Option<Point>,
}

impl Origin {
    /// No place.
    pub const UNKNOWN: Origin = Origin { offset: u32::MAX, point: None };

    /// The place with this offset; one that needs over 32 bits is unknown.
    #[inline]
    pub fn new(offset: usize) -> Origin {
        Origin { offset: u32::try_from(offset).unwrap_or(u32::MAX), point: None }
    }

    /// The offset, if known.
    pub fn offset(self) -> Option<usize> {
        (self.offset != u32::MAX).then_some(self.offset as usize)
    }

    /// Its point, if it has one.
    #[inline]
    pub fn point(self) -> Option<Point> {
        self.point
    }

    /// The same place with another point.
    #[inline]
    #[must_use]
    pub fn with_point(self, point: Option<Point>) -> Origin {
        Origin { point, ..self }
    }
}

impl Default for Origin {
    fn default() -> Origin {
        Origin::UNKNOWN
    }
}

/// A vector indexed by an entity.
#[derive(Debug, PartialEq)]
pub struct EntityVec<K, V> {
    items: Vec<V>,
    key: PhantomData<K>,
}

impl<K, V: Clone> Clone for EntityVec<K, V> {
    fn clone(&self) -> Self {
        EntityVec { items: self.items.clone(), key: PhantomData }
    }

    fn clone_from(&mut self, source: &Self) {
        self.items.clone_from(&source.items);
    }
}

impl<K, V> Default for EntityVec<K, V> {
    fn default() -> Self {
        EntityVec { items: Vec::new(), key: PhantomData }
    }
}

impl<K: Entity, V> EntityVec<K, V> {
    /// No items, and room for this many.
    pub fn with_capacity(capacity: usize) -> Self {
        EntityVec { items: Vec::with_capacity(capacity), key: PhantomData }
    }

    /// Adds an item and returns its entity.
    #[inline]
    pub fn push(&mut self, item: V) -> K {
        let key = K::new(self.items.len());
        self.items.push(item);
        key
    }

    /// The item, if there is one.
    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        self.items.get(key.index())
    }

    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Drops the items and keeps their storage.
    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// Becomes `len` copies of `item`, reusing the storage.
    pub fn reset(&mut self, len: usize, item: V)
    where
        V: Clone,
    {
        self.items.clear();
        self.items.resize(len, item);
    }

    /// Adds copies of `item` until there are at least `len` items.
    pub fn grow(&mut self, len: usize, item: V)
    where
        V: Clone,
    {
        if len > self.items.len() {
            self.items.resize(len, item);
        }
    }

    /// The entities, in order.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K> + use<K, V> {
        (0..self.items.len()).map(K::new)
    }

    /// The entities with their items.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &V)> {
        self.items.iter().enumerate().map(|(index, item)| (K::new(index), item))
    }

    /// The items.
    pub fn values(&self) -> &[V] {
        &self.items
    }

    /// The items, to change.
    pub fn values_mut(&mut self) -> &mut [V] {
        &mut self.items
    }
}

impl<K: Entity, V> Index<K> for EntityVec<K, V> {
    type Output = V;
    #[inline]
    fn index(&self, key: K) -> &V {
        &self.items[key.index()]
    }
}

impl<K: Entity, V> IndexMut<K> for EntityVec<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.items[key.index()]
    }
}
