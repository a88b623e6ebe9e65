//! What the optimiser needs to know of a target, beyond its declarations.

use tinsel_ir::Machine;
use tinsel_ir::mir::{Align, Function, Inst, Opcode, Operand, Ty};
use tinsel_ir::tables::PhysReg;
use tinsel_optimize::Addressing;

use crate::regalloc::GroupOrder;

/// The forms of an access that also move its base. Each has the operands of the plain form, with the new base as a
/// further, last result.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Writeback {
    /// Adds the offset and then accesses.
    pub before: Opcode,
    /// Accesses and then adds the offset.
    pub after: Opcode,
}

impl Writeback {
    /// A pre-indexed and a post-indexed form.
    pub fn new(before: Opcode, after: Opcode) -> Writeback {
        Writeback { before, after }
    }
}

/// A conditional branch that depends on whether a register holds a number.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EqualityTest {
    /// The register.
    pub operand: Operand,
    /// The number, sign-extended from the register's width.
    pub number: i64,
    /// Whether the branch is taken when they are equal.
    pub is_taken_if_equal: bool,
}

impl EqualityTest {
    /// A test.
    pub fn new(operand: Operand, number: i64, is_taken_if_equal: bool) -> EqualityTest {
        EqualityTest { operand, number, is_taken_if_equal }
    }
}

/// What it takes for accesses of one register each to become a transfer of several.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Transfer {
    /// What the address must be a multiple of.
    pub align: Align,
    /// The most that are brought together before allocation, since each needs a register of its own.
    pub planned: usize,
}

impl Transfer {
    /// A kind of transfer.
    pub fn new(align: Align, planned: usize) -> Transfer {
        Transfer { align, planned }
    }
}

/// Plain, aligned accesses of consecutive addresses.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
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
}

/// An instruction to be made: its opcode, and its operands with the results first.
pub type Planned = (Opcode, Vec<Operand>);

/// A target's answers to the optimiser. Each default is right for any target, and only loses optimisations.
pub trait OptimizerHooks {
    /// Gives a conditional branch the opposite condition, or returns `false` and leaves it.
    fn invert_branch(&self, _function: &mut Function, _branch: Inst) -> bool {
        false
    }

    /// What a conditional branch tests, if that is whether a register, as it is at the branch, holds a number.
    fn equality_test(&self, _function: &Function, _branch: Inst) -> Option<EqualityTest> {
        None
    }

    /// The number, sign-extended from the register's width, if all that an instruction does is to set its result to it.
    fn as_constant(&self, _function: &Function, _inst: Inst) -> Option<i64> {
        None
    }

    /// The operand and the number, if all that an instruction does is to set its result to their sum.
    fn as_addition(&self, _function: &Function, _inst: Inst) -> Option<(Operand, i64)> {
        None
    }

    /// An instruction that adds a number to a register in place and leaves the flags alone.
    fn addition(&self, _reg: PhysReg, _number: i64) -> Option<Planned> {
        None
    }

    /// What a load or store of a type can do for its address.
    fn addressing(&self, _machine: &Machine, _ty: Ty) -> Addressing {
        Addressing::with_offsets(0..=0)
    }

    /// The forms with writeback of an access whose operands include a base and then an offset.
    fn writeback(&self, _opcode: Opcode) -> Option<Writeback> {
        None
    }

    /// Whether accesses with this opcode, whose operands are a register, a base and an offset, can be merged.
    fn transfer(&self, _opcode: Opcode) -> Option<Transfer> {
        None
    }

    /// The order of registers, if any, that makes fewer instructions of `count` accesses from `offset` upwards.
    fn transfer_order(&self, _opcode: Opcode, _offset: i64, _count: usize) -> Option<GroupOrder> {
        None
    }

    /// Fewer instructions that do the same as a whole run and its step, leave the flags alone, and of which one accesses memory.
    fn merge_accesses(&self, _machine: &Machine, _run: &AccessRun) -> Option<Vec<Planned>> {
        None
    }
}
