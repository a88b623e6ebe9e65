//! What a back end tells the pipeline, the emitter and the simulator.

use tinsel_ir::Result;
use tinsel_ir::mir::Function;
use tinsel_ir::tables::{Features, PhysReg, RuleSet, UnitSet};
use tinsel_mc::Format;

use super::Pipeline;

/// A back end, set up for one module.
pub trait Target: Send + Sync {
    /// Its built-in rules. A pipeline may have more, which leave every id as it is here.
    fn rules(&self) -> &'static RuleSet;

    /// What the CPU has, for a function that may name a CPU and features of its own.
    ///
    /// # Errors
    /// If the function names ones that the target does not support.
    fn features(&self, function: &Function) -> Result<Features>;

    /// Whether its frames and returns can serve as those of an interrupt handler. If not, a handler is refused.
    fn handles_interrupts(&self) -> bool {
        false
    }

    /// Its object and assembly files.
    fn format(&self) -> &dyn Format;

    /// The register that points at a stack that grows down, for the simulator. By default, the one named `sp`.
    fn stack_pointer(&self) -> Option<PhysReg> {
        self.rules().register_named("sp")
    }

    /// The register in which a call leaves its return address, for the simulator. By default, the one named `lr`.
    fn return_address(&self) -> Option<PhysReg> {
        self.rules().register_named("lr")
    }

    /// The units of which a callee keeps only the low half, for the simulator.
    fn half_saved(&self) -> UnitSet {
        UnitSet::EMPTY
    }

    /// The argument registers that a prologue stores just below the incoming arguments, lowest address first, as far
    /// as stack objects reach there. The simulator does that for code that has no prologue yet.
    fn pushed_arguments(&self) -> &[PhysReg] {
        &[]
    }

    /// Names its passes in order, up to the last before emission. Any may be skipped, as all are after `--stop-after`
    /// or when the pipeline only lists them, so all work belongs inside one. Each pass takes several functions in turn.
    ///
    /// # Errors
    /// Those of the passes.
    fn run(&self, pipeline: &mut Pipeline) -> Result<()>;
}
