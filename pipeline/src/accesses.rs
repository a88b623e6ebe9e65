//! What a target and the passes that merge accesses say to each other.

use tinsel_ir::mir::{Align, Opcode, Operand};
use tinsel_ir::tables::PhysReg;

/// How the registers of a group should follow each other, by their numbers in encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GroupOrder {
    /// Each is above the one before, as in ARM's `LDM`.
    Ascending,
    /// Each is one above the one before, as in `VLDM`.
    Consecutive,
}

/// What it takes for accesses of one register each to become a transfer of several.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Transfer {
    /// What the address must be a multiple of.
    pub align: Align,
    /// The most that are brought together before allocation, since each needs a register of its own.
    pub planned: usize,
    order: Option<(GroupOrder, usize)>,
}

impl Transfer {
    /// A kind of transfer that takes any registers.
    pub fn new(align: Align, planned: usize) -> Transfer {
        Transfer { align, planned, order: None }
    }

    /// The same, where `fewest` or more accesses that start at their base become fewer if their registers are in order.
    #[must_use]
    pub fn ordered(self, order: GroupOrder, fewest: usize) -> Transfer {
        Transfer { order: Some((order, fewest)), ..self }
    }

    /// The order of registers, if any, that makes fewer instructions of `count` accesses from `offset` upwards.
    pub fn order(&self, offset: i64, count: usize) -> Option<GroupOrder> {
        self.order.filter(|&(_, fewest)| offset == 0 && count >= fewest).map(|(order, _)| order)
    }
}

/// Plain, aligned accesses of consecutive addresses.
#[derive(Clone, Copy, Debug)]
pub struct AccessRun<'a> {
    /// The opcode of each.
    pub opcode: Opcode,
    /// Their base. A load may overwrite it.
    pub base: PhysReg,
    /// The lowest offset.
    pub offset: i64,
    /// What is loaded or stored, by rising address. No register is loaded twice.
    pub registers: &'a [PhysReg],
    /// A number that must be added to the base afterwards.
    pub step: Option<i64>,
    /// Nothing reads the base afterwards.
    pub may_clobber_base: bool,
    /// It lies in a loop, and the function is optimised for speed.
    pub is_repeated: bool,
}

/// An instruction to be made: its opcode, and its operands with the results first.
pub type Planned = (Opcode, Vec<Operand>);
