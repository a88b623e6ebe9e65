//! Operands by name.
//!
//! `rules!` makes a [`View`] of each opcode, and one struct for each distinct list of operands. The IR lies above
//! the tables, so such a struct takes the types of its fields from a parameter: with the IR's it holds an
//! instruction's operands, and with [`Places`] it says where they are.

use std::marker::PhantomData;

use crate::Opcode;

/// An opcode with its operands' names. Each is a field that holds a [`Place`], as in `view::G_LOAD.address`.
pub struct View<S>(Opcode, PhantomData<S>);

impl<S: Shape> View<S> {
    #[doc(hidden)]
    pub const fn new(opcode: u16) -> View<S> {
        View(Opcode(opcode), PhantomData)
    }

    /// Its own opcode.
    #[inline]
    pub const fn opcode(self) -> Opcode {
        self.0
    }

    /// Whether an opcode's operands have the same names and sorts, so that the view serves for it too.
    #[inline]
    pub fn covers(self, opcode: Opcode) -> bool {
        S::OPCODES.contains(&opcode.0)
    }
}

impl<S: Shape> std::ops::Deref for View<S> {
    type Target = S;
    #[inline(always)]
    fn deref(&self) -> &S {
        S::PLACES
    }
}

impl<S> Copy for View<S> {}
impl<S> Clone for View<S> {
    fn clone(&self) -> View<S> {
        *self
    }
}

/// Where an operand is, and which [`sort`] or enum it holds.
#[derive(Clone, Copy)]
pub struct Place<K> {
    index: u8,
    opcodes: &'static [u16],
    holds: PhantomData<K>,
}

impl<K> Place<K> {
    #[doc(hidden)]
    pub const fn new(index: u8, opcodes: &'static [u16]) -> Place<K> {
        Place { index, opcodes, holds: PhantomData }
    }

    /// Its position among the operands, where results come first.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// Whether it comes from a view that [covers](View::covers) an opcode.
    #[inline]
    pub fn is_in(self, opcode: Opcode) -> bool {
        self.opcodes.contains(&opcode.0)
    }
}

/// The Rust enum of a declared `enum`.
pub trait Member: Copy {
    /// The member that an operand holds as this number.
    fn at(index: usize) -> Self;
    /// The number that an operand holds for it.
    fn index(self) -> usize;
}

/// A list of operands.
pub trait Shape: 'static {
    /// The operands of one instruction.
    type Of<T: Types>;
    #[doc(hidden)]
    const LEN: usize;
    #[doc(hidden)]
    const OPCODES: &'static [u16];
    #[doc(hidden)]
    const PLACES: &'static Self;
    #[doc(hidden)]
    fn read<R: Reader>(function: &R::Function, inst: R::Inst, operands: &[R::Stored]) -> Self::Of<R>;
}

/// The [`Types`] that say where operands are.
pub enum Places {}

macro_rules! sorts {
    ($($(#[$doc:meta])* $sort:ident $read:ident,)*) => {
        /// What an operand can hold, apart from a [`Member`] of a machine's own enum.
        pub mod sort {
            $($(#[$doc])* #[derive(Clone, Copy)] pub enum $sort {})*
        }

        /// A type for each sort of operand.
        pub trait Types {
            /// The instruction itself.
            type Inst: Copy;
            /// A member of a machine's own enum.
            type Member<E: Member>: Copy;
            $($(#[$doc])* type $sort: Copy;)*
        }

        impl Types for Places {
            type Inst = ();
            type Member<E: Member> = Place<E>;
            $(type $sort = Place<sort::$sort>;)*
        }

        #[doc(hidden)]
        pub trait Reader: Types {
            type Function;
            type Stored;
            fn member<E: Member>(function: &Self::Function, operand: &Self::Stored) -> Self::Member<E>;
            $(fn $read(function: &Self::Function, operand: &Self::Stored) -> Self::$sort;)*
        }
    };
}

sorts! {
    /// A value of a generic instruction.
    Value value,
    /// An `imm` or a `reglist`.
    Number number,
    /// A `label`.
    Block block,
    /// A `slot`.
    Slot slot,
    /// A `table`.
    Table table,
    /// What has several forms: a symbol, or a register, which is a value or a stack object until it is allocated.
    Operand operand,
    /// The prelude's `IntPred`.
    IntPred int_pred,
    /// The prelude's `FloatPred`.
    FloatPred float_pred,
    /// The prelude's `Ordering`.
    Ordering ordering,
}
