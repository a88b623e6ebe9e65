//! The passes on selected code that suit any target. `docs/optimization.md` says what each does.

mod allocated;
mod fall_through;
mod hooks;
mod shrink_wrap;
mod ssa;
mod transfers;

use std::cell::RefCell;

use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::{Block, Cursor, Function, Module, Origin, Position};
use tinsel_ir::tables::{RuleSet, UnitSet};
use tinsel_ir::{Level, Machine, Result};

pub use self::fall_through::fall_through;
pub use self::hooks::{AccessRun, EqualityTest, OptimizerHooks, Planned, Transfer, Writeback};
pub use self::shrink_wrap::FrameMarks;
pub use self::transfers::group::list_transfers;
use crate::Pipeline;
use crate::regalloc::RegisterHooks;

/// A place in a pipeline at which some of the passes run. A target visits each once, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// On generic code, while calls and returns are still generic.
    BeforeLegalizing,
    /// On legal code that no combine will see again.
    BeforeSelection,
    /// On selected code in SSA form.
    BeforeAllocation,
    /// On allocated code whose stack objects are still slots.
    BeforeFrame,
    /// Once there are prologues and epilogues. It leaves each block's last jump going to the next block where it can.
    Layout,
}

type Run = fn(&mut Function, &Context, &mut Flow);

impl Stage {
    fn generic_passes(self) -> &'static [tinsel_optimize::NamedPass] {
        match self {
            Stage::BeforeLegalizing => tinsel_optimize::BEFORE_LEGALIZING,
            Stage::BeforeSelection => tinsel_optimize::BEFORE_SELECTION,
            _ => &[],
        }
    }

    fn passes(self) -> &'static [(&'static str, Run)] {
        match self {
            Stage::BeforeLegalizing | Stage::BeforeSelection => &[],
            Stage::BeforeAllocation => &[
                ("dead-code", ssa::dead_code::run),
                ("licm", ssa::licm::run),
                ("cse", ssa::cse::run),
                ("group-accesses", transfers::group::run),
                ("writeback", ssa::writeback::run),
            ],
            Stage::BeforeFrame => &[
                ("propagate-copies", allocated::copies::run),
                ("dead-writes", allocated::dead_writes::run),
                ("fold-branches", allocated::fold::run),
            ],
            Stage::Layout => &[
                ("merge-accesses", transfers::merge::run),
                ("merge-tails", allocated::tail_merge::run),
                ("place-blocks", allocated::placement::run),
                ("duplicate-tails", allocated::tail_duplicate::run),
            ],
        }
    }
}

/// What the passes of one thread keep from one function to the next.
#[derive(Default)]
struct Storage {
    status: Option<(&'static RuleSet, UnitSet)>,
}

impl Pipeline<'_> {
    /// The optional passes of a stage.
    ///
    /// # Errors
    /// Those of the verifier, if that is on.
    pub fn optimize(&mut self, stage: Stage, hooks: &dyn OptimizerHooks, registers: &dyn RegisterHooks) -> Result<()> {
        for &(name, run) in stage.generic_passes() {
            self.optional(name, |(): &mut (), pass| {
                let tinsel_ir::Context { machine, level, .. } = pass.context;
                pass.flow.settle(pass.function, machine.rules);
                pass.keep_graph();
                let addressing = &|ty| hooks.addressing(&machine, ty);
                run(pass.function, &tinsel_optimize::Context { machine, level, addressing }, pass.flow);
                Ok(())
            })?;
        }
        for &(name, run) in stage.passes() {
            self.optional(name, |storage: &mut Storage, pass| {
                let tinsel_ir::Context { module, machine, level, .. } = pass.context;
                pass.flow.settle(pass.function, machine.rules);
                // These tell the flow of what they change.
                pass.keep_graph();
                storage.status.take_if(|known| !std::ptr::eq(known.0, machine.rules));
                let status = storage.status.get_or_insert_with(|| (machine.rules, machine.rules.status_units())).1;
                let context = Context { module, machine, level, hooks, registers, status, remarks: RefCell::default() };
                run(pass.function, &context, pass.flow);
                for (origin, outcome, reason) in context.remarks.into_inner() {
                    pass.remark(origin, || format!("{outcome}: {reason}"));
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

/// What a pass can consult.
struct Context<'a> {
    module: &'a Module,
    machine: Machine,
    level: Level,
    hooks: &'a dyn OptimizerHooks,
    registers: &'a dyn RegisterHooks,
    /// The units of the flags and their like, which are never live between blocks.
    status: UnitSet,
    remarks: RefCell<Vec<(Origin, &'static str, &'static str)>>,
}

impl Context<'_> {
    #[inline]
    fn rules(&self) -> &'static RuleSet {
        self.machine.rules
    }

    fn prefers_size(&self) -> bool {
        self.level != Level::Speed
    }

    /// Tells `--explain` what became of something, and why.
    fn remark(&self, origin: Origin, outcome: &'static str, reason: &'static str) {
        self.remarks.borrow_mut().push((origin, outcome, reason));
    }

    /// Adds a selected jump.
    fn jump(&self, function: &mut Function, at: Position, target: Block) {
        self.registers.jump(&mut Cursor::new(function, at), target);
    }
}
