//! The passes that every target needs.

use tinsel_ir::mir::Compactor;
use tinsel_ir::verify::Phase;
use tinsel_ir::{Level, Result};
use tinsel_selector::{Combiner, Legalizer, Lowering, assign_banks, select};

use super::{Pipeline, demands};
use crate::Shortener;
use crate::regalloc::{Allocator, Mode, RegisterHooks};

impl Pipeline<'_> {
    /// Lets variables share their place in the frame, and removes their lifetime markers. It comes first.
    ///
    /// # Errors
    /// Those of the verifier, if that is on.
    pub fn share_locals(&mut self) -> Result<()> {
        self.required("share-locals", Phase::Generic, |(): &mut (), pass| {
            tinsel_optimize::share_local_slots(pass.function, pass.flow, pass.context.machine.rules);
            pass.keep_graph();
            Ok(())
        })
    }

    /// The passes that take generic code to legal code.
    ///
    /// # Errors
    /// If the rules do not cover an instruction.
    pub fn legalize(&mut self, lowering: &mut dyn Lowering) -> Result<()> {
        self.combine("combine")?;
        self.required("legalize", Phase::Legal, |legalizer: &mut Legalizer, pass| {
            demands::check_pointers(pass.function, lowering.pointer_type())?;
            demands::check_calls(pass)?;
            let cfg = pass.flow.graph(pass.function, pass.context.machine.rules);
            legalizer.run(pass.function, cfg, &pass.context, pass.matcher, lowering)?;
            demands::check_thread_locals(pass.function, pass.context.module)
        })?;
        self.combine("combine-legal")
    }

    /// Applies the `combine` rules. [`Pipeline::legalize`] does so before and after its work.
    ///
    /// # Errors
    /// If the rules go round in a circle.
    pub fn combine(&mut self, name: &'static str) -> Result<()> {
        let phase = self.named;
        self.optional(name, |combiner: &mut Combiner, pass| {
            let cfg = pass.flow.graph(pass.function, pass.context.machine.rules);
            combiner.run(pass.function, cfg, &pass.context, pass.matcher, phase, *pass.combined)?;
            if !combiner.has_changed_branches() {
                pass.keep_graph();
            }
            *pass.combined = pass.function.inst_count();
            Ok(())
        })
    }

    /// The passes that take legal code to the target's instructions.
    ///
    /// # Errors
    /// If the rules do not cover an instruction.
    pub fn select(&mut self) -> Result<()> {
        self.required("banks", Phase::Legal, |(): &mut (), pass| {
            assign_banks(pass.function, &pass.context.machine);
            pass.keep_graph();
            Ok(())
        })?;
        self.required("select", Phase::Selected, |(): &mut (), pass| {
            let cfg = pass.flow.graph(pass.function, pass.context.machine.rules);
            select(pass.function, cfg, &pass.context, pass.matcher)
        })
    }

    /// Allocates registers.
    ///
    /// # Errors
    /// If an instruction needs more registers than there are.
    pub fn allocate(&mut self, hooks: &dyn RegisterHooks) -> Result<()> {
        let mode = if self.context.level == Level::None { Mode::Fast } else { Mode::Optimizing };
        self.required("allocate", Phase::Allocated, |(allocator, compactor): &mut (Allocator, Compactor), pass| {
            let (_, used) =
                allocator.allocate_with(pass.function, pass.flow, &pass.context.machine, hooks, mode, pass.verify)?;
            if used == Mode::Optimizing {
                // Half of the instructions that there have been are gone, and a dozen walks are to come.
                compactor.compact(pass.function);
                pass.keep_graph();
            } else if used != mode {
                pass.remark(pass.function.origin, || "too much is live at once, so the fast allocator is used".into());
            }
            Ok(())
        })
    }

    /// Applies the `shorten` rules.
    ///
    /// # Errors
    /// Those of the verifier, if that is on.
    pub fn shorten(&mut self) -> Result<()> {
        self.required("shorten", self.named, |shortener: &mut Shortener, pass| {
            shortener.run(pass.function, &pass.context.machine);
            Ok(())
        })
    }
}
