//! Register allocation: selected SSA goes in, and code with machine registers and spill slots comes out.
//!
//! `docs/register-allocation.md` gives the design.

mod check;
mod constraints;
mod fast;
mod groups;
mod landings;
mod optimizing;
mod registers;
mod rewriter;

use bumpalo::Bump;
use constraints::Constraints;
pub use groups::Groups;
use registers::{RegisterFile, RegisterFiles};
use rewriter::Rewriter;
pub(crate) use rewriter::idle_operand;
use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::Function;
use tinsel_ir::tables::{RuleSet, UnitSet};
use tinsel_ir::{Machine, Result};
pub use tinsel_pipeline::GroupOrder;

/// What one function's allocation is to be.
pub struct Request<'a> {
    /// Its roles say how to spill, reload and jump.
    pub machine: Machine,
    /// The units that values may occupy.
    pub allocatable: UnitSet,
    /// The units that the prologue has to save if they are written. Others are preferred.
    pub saved: UnitSet,
    /// Lists the operands whose registers should be in order. Only the optimising allocator asks.
    pub groups: &'a dyn Fn(&Function, &mut Groups),
    /// Which allocator to try first.
    pub mode: Mode,
    /// Keep what [`Allocation::check`] needs.
    pub verify: bool,
}

/// What an allocator has done.
pub struct Allocation {
    /// Which one did the work.
    pub mode: Mode,
    rules: &'static RuleSet,
    allocatable: UnitSet,
    written: UnitSet,
    before: Option<Function>,
}

impl Allocation {
    /// If the request asked for that, an independent checker proves that each instruction still reads what it did.
    ///
    /// # Errors
    /// If one does not.
    pub fn check(&self, after: &Function) -> Result<()> {
        let Allocation { before: Some(ref before), rules, allocatable, written, .. } = *self else { return Ok(()) };
        check::Comparison::new(before, after, rules, allocatable, written).check()
    }
}

/// Which allocator to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// One walk over each block. Values that cross blocks live in memory.
    Fast,
    /// Allocation over the whole function, weighted by how often each block runs.
    Optimizing,
}

/// Allocates registers. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub struct Allocator {
    scratch: Bump,
    files: RegisterFiles,
    constraints: Constraints,
    registers: fast::Registers,
    optimizer: optimizing::Optimizer,
}

impl Allocator {
    /// Replaces every value by a register. Phis and `G_IMPLICIT_DEF` are gone afterwards, and each `COPY` that remains is
    /// between two different registers.
    ///
    /// # Errors
    /// If an instruction needs more registers than there are, or a register must be spilled and nothing can store it.
    pub fn allocate(&mut self, function: &mut Function, flow: &mut Flow, request: &Request) -> Result<Allocation> {
        let &Request { ref machine, allocatable, mut mode, verify, .. } = request;
        self.scratch.reset();
        let file = self.files.find(machine, allocatable);
        if mode == Mode::Optimizing {
            optimizing::prepare(function, flow.graph(function, machine.rules), machine.rules, file, &self.scratch);
        }
        let variables =
            function.survey_variables(|function| flow.graph(function, machine.rules).clone(), machine.rules);
        let before = verify.then(|| function.clone());
        let mut rewriter = Rewriter::new(function, file, request);
        if mode == Mode::Fast || !self.optimizer.allocate(&mut rewriter, flow, &mut self.constraints, &self.scratch)? {
            mode = Mode::Fast;
            fast::allocate(&mut rewriter, &mut self.registers, &mut self.constraints, &self.scratch)?;
        }
        let written = rewriter.finish()?;
        variables.iter().for_each(|variables| function.mark_definitions(variables));
        Ok(Allocation { mode, rules: machine.rules, allocatable, written, before })
    }

    /// Gives each call of an allocated function that may land a block for the unwinder to enter.
    ///
    /// # Errors
    /// If such a call is parted from its `G_BR_UNWIND`, or the target cannot store an exception.
    pub fn add_landings(&mut self, function: &mut Function, request: &Request) -> Result<()> {
        let mut rewriter = Rewriter::new(function, self.files.find(&request.machine, request.allocatable), request);
        landings::add(&mut rewriter)?;
        rewriter.finish().map(drop)
    }
}
