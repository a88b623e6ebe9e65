//! Register allocation: selected SSA goes in, and code with machine registers and spill slots comes out.
//!
//! `docs/register-allocation.md` gives the design.

mod check;
mod constraints;
mod fast;
mod groups;
mod optimizing;
mod registers;
mod rewriter;

use bumpalo::Bump;
use constraints::Constraints;
pub use groups::{GroupOrder, Groups};
#[doc(hidden)]
use registers::RegisterFile;
use rewriter::Rewriter;
use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::{Access, Block, Cursor, Function, MemOperand, Opcode, Slot};
use tinsel_ir::tables::{PhysReg, RuleSet, UnitSet};
use tinsel_ir::{Machine, Result};

/// What allocation needs from a target. None of the instructions that these add may touch the flags.
pub trait RegisterHooks {
    /// The units that values may occupy in this function.
    fn allocatable(&self, function: &Function) -> UnitSet;
    /// The registers that have short encodings. By default, all are alike.
    fn low_cost_registers(&self) -> UnitSet {
        UnitSet::ALL
    }
    /// The units that the prologue has to save if they are written. Others are preferred.
    fn callee_saved(&self, _function: &Function) -> UnitSet {
        UnitSet::EMPTY
    }
    /// Adds one instruction, with the slot as an operand and a memory operand, that stores a register.
    /// [`access_slot`] does so for the usual order of operands.
    fn spill(&self, cursor: &mut Cursor, reg: PhysReg, slot: Slot);
    /// Likewise, one that loads a register.
    fn reload(&self, cursor: &mut Cursor, reg: PhysReg, slot: Slot);
    /// Adds an unconditional jump.
    fn jump(&self, cursor: &mut Cursor, target: Block);
    /// Lists the operands whose registers should be in order. Only the optimising allocator asks.
    fn groups(&self, _function: &Function, _groups: &mut Groups) {}
}

/// Adds a load or a store of a whole register, whose operands are the register, the slot and an offset.
#[inline]
pub fn access_slot(cursor: &mut Cursor, rules: &RuleSet, opcode: Opcode, reg: PhysReg, slot: Slot) {
    let (results, bytes) = (rules.inst(opcode).results, rules.register(reg).bits.div_ceil(8));
    let access = if results == 0 { Access::Store } else { Access::Load };
    let mem = MemOperand::of_slot(access, slot, bytes.into(), cursor.function.slots[slot].align);
    cursor.emit_access(opcode, results.into(), &[reg.into(), slot.into(), 0.into()], mem);
}

/// Which allocator to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Mode {
    /// One walk over each block. Values that cross blocks live in memory.
    Fast,
    /// Allocation over the whole function, weighted by how often each block runs.
    Optimizing,
}

/// Allocates registers. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
#[doc(hidden)]
pub struct Allocator {
    scratch: Bump,
    file: RegisterFile,
    constraints: Constraints,
    optimizer: optimizing::Optimizer,
}

impl Allocator {
    /// Replaces every value by a register, and returns the units that the function now writes.
    ///
    /// Phis and `G_IMPLICIT_DEF` are gone afterwards, and each `COPY` that remains is between two different registers.
    /// With `verify`, an independent checker proves that every instruction still reads what it read before.
    ///
    /// # Errors
    ///
    /// An instruction needs more registers than there are, or the checker finds a fault.
    pub fn allocate(
        &mut self,
        function: &mut Function,
        machine: &Machine,
        hooks: &dyn RegisterHooks,
        mode: Mode,
        verify: bool,
    ) -> Result<UnitSet> {
        self.allocate_with(function, &mut Flow::default(), machine, hooks, mode, verify).map(|outcome| outcome.0)
    }

    /// [`Allocator::allocate`], with what is already known of the control flow. It also says which allocator did the work.
    pub(crate) fn allocate_with(
        &mut self,
        function: &mut Function,
        flow: &mut Flow,
        machine: &Machine,
        hooks: &dyn RegisterHooks,
        mut mode: Mode,
        verify: bool,
    ) -> Result<(UnitSet, Mode)> {
        self.scratch.reset();
        self.file.describe(machine.rules, hooks.allocatable(function));
        if mode == Mode::Optimizing {
            optimizing::prepare(
                function,
                flow.graph(function, machine.rules),
                machine.rules,
                &self.file,
                &self.scratch,
            );
        }
        let before = verify.then(|| function.clone());
        let mut rewriter = Rewriter::new(function, machine.rules, &self.file, hooks);
        if mode == Mode::Fast || !self.optimizer.allocate(&mut rewriter, flow, &mut self.constraints, &self.scratch)? {
            mode = Mode::Fast;
            fast::allocate(&mut rewriter, &mut self.constraints, &self.scratch)?;
        }
        let written = rewriter.written();
        if let Some(before) = &before {
            let (rules, allocatable) = (machine.rules, self.file.allocatable());
            check::Comparison { before, after: function, rules, allocatable, written }.check()?;
        }
        Ok((written, mode))
    }
}
