//! The selector's passes, as rows.

use tinsel_ir::Result;
use tinsel_ir::verify::Phase;
use tinsel_selector::{Banks, Combiner, Legalizer, Selector, lowering};

use crate::{Pass, Step, demands};

/// Readies a function's stack and results for lowering. No pass may add a stack object or a return after it.
pub const PREPARE: Step = Step::required("prepare", prepare);

/// The passes that take generic code to legal code.
pub const LEGALIZE: Step = Step::group(&[
    Step::optional("combine", combine),
    Step::required("legalize", legalize).reaching(Phase::Legal),
    Step::optional("combine-legal", combine),
]);

/// The passes that take legal code to the target's instructions.
pub const SELECT: Step =
    Step::group(&[Step::required("banks", banks), Step::required("select", select).reaching(Phase::Selected)]);

fn prepare(pass: &mut Pass) -> Result<()> {
    lowering::lower_exceptions(pass.function, &pass.context)?;
    lowering::prepare(pass.function, &pass.context.machine)
}

fn combine(pass: &mut Pass) -> Result<()> {
    pass.with_storage(|combiner: &mut Combiner, pass| {
        let cfg = pass.flow.graph(pass.function, pass.context.rules());
        combiner.run(pass.function, cfg, &pass.context, pass.matcher, pass.phase, *pass.combined)?;
        if !combiner.has_changed_branches() {
            pass.keep_graph();
        }
        *pass.combined = pass.function.inst_count();
        Ok(())
    })
}

fn legalize(pass: &mut Pass) -> Result<()> {
    demands::check_pointers(pass.function, pass.context.machine.abi().pointer)?;
    demands::check_calls(pass)?;
    pass.with_storage(|legalizer: &mut Legalizer, pass| {
        let (cfg, target) = (pass.flow.graph(pass.function, pass.context.rules()), pass.target);
        legalizer.run(pass.function, cfg, &pass.context, pass.matcher, &|cursor, inst, context| {
            target.lower(cursor, inst, context)
        })
    })?;
    demands::check_thread_locals(pass.function, pass.context.module)
}

fn banks(pass: &mut Pass) -> Result<()> {
    pass.with_storage(|banks: &mut Banks, pass| banks.assign(pass.function, &pass.context.machine));
    pass.keep_graph();
    Ok(())
}

fn select(pass: &mut Pass) -> Result<()> {
    pass.with_storage(|selector: &mut Selector, pass| {
        let cfg = pass.flow.graph(pass.function, pass.context.rules());
        selector.run(pass.function, cfg, &pass.context, pass.matcher)
    })
}
