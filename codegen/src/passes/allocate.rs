//! Runs the allocator that the level asks for.

use tinsel_ir::mir::Compactor;
use tinsel_ir::{Level, Result};
use tinsel_pipeline::Pass;

use super::transfers::group::list_transfers;
use crate::regalloc::{Allocator, Mode, Request};

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.with_storage(|(allocator, compactor): &mut (Allocator, Compactor), pass| {
        let (machine, target) = (pass.context.machine, pass.target);
        let request = Request {
            machine,
            allocatable: machine.allocatable(pass.function),
            saved: machine.needs_saving(),
            groups: &|function, groups| list_transfers(function, target, groups),
            mode: if pass.context.level == Level::None { Mode::Fast } else { Mode::Optimizing },
            verify: pass.verify,
        };
        let allocation = allocator.allocate(pass.function, pass.flow, &request)?;
        allocation.check(pass.function)?;
        if pass.function.attributes.personality.is_some() {
            allocator.add_landings(pass.function, &request)?;
            pass.flow.invalidate();
        }
        if allocation.mode == Mode::Optimizing {
            // Half of the instructions that there have been are gone, and a dozen walks are to come.
            compactor.compact(pass.function);
            pass.keep_graph();
        } else if allocation.mode != request.mode {
            pass.remark(pass.function.origin, || "too much is live at once, so the fast allocator is used".into());
        }
        Ok(())
    })
}
