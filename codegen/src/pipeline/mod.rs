//! Takes one function through a target's passes.

mod options;
mod pass;
mod report;
mod workspace;

use std::time::Instant;

use tinsel_selector::mir::{Function, Opcode};
use tinsel_selector::tables::{Features, PhysReg, RuleSet, UnitSet};
use tinsel_selector::verify::{Phase, verify};
use tinsel_selector::{Combiner, Context, Legalizer, Level, Lowering, Matcher, Result, assign_banks, select};

pub use self::options::Options;
pub use self::pass::Pass;
pub use self::report::{Remark, Report, Snapshot};
use self::workspace::Scratch;
pub use self::workspace::{Compiled, Workspace, pass_names};
use crate::Shortener;
use crate::analysis::Flow;
use crate::emit::Format;
use crate::regalloc::{Allocator, Mode, RegisterHooks};

/// A back end, set up for one module.
pub trait Target: Send + Sync {
    /// Its built-in rules. A pipeline may have more, which leave every id as it is here.
    fn rules(&self) -> &'static RuleSet;

    /// What the CPU has, for a function that may name a CPU and features of its own.
    ///
    /// # Errors
    /// If the function names ones that the target does not support.
    fn features(&self, function: &Function) -> Result<Features>;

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

    /// For the simulator: a register with a bit for each byte of a vector, all set at the start. Where one is clear,
    /// the instructions that it governs keep that byte of their results, and take it as zero in a sum.
    fn lane_switch(&self) -> Option<PhysReg> {
        None
    }

    /// What to run for an instruction that [`Target::lane_switch`] governs: itself, or a form that takes a predicate as
    /// one more operand. The switch is a second predicate for every instruction that has one.
    fn under_lane_switch(&self, _: Opcode) -> Option<Opcode> {
        None
    }

    /// Names its passes in order, up to the last before emission. Any may be skipped, as all are after `--stop-after`
    /// or when the pipeline only lists them, so all work belongs inside one.
    ///
    /// # Errors
    /// Those of the passes.
    fn run(&self, pipeline: &mut Pipeline) -> Result<()>;
}

/// A function on its way through the passes.
pub struct Pipeline<'a> {
    function: &'a mut Function,
    context: Context<'a>,
    options: &'a Options,
    scratch: &'a mut Scratch,
    matcher: &'a mut Matcher,
    flow: &'a mut Flow,
    report: Report,
    phase: Phase,
    /// The phase of the input. The passes that lead up to it are skipped.
    start: Phase,
    /// The phase that the passes named so far lead to.
    named: Phase,
    is_stopped: bool,
    /// How many instructions there were when the combiner last ran.
    combined: usize,
    /// Set to collect each pass's name, and whether it is optional.
    listing: Option<Vec<(&'static str, bool)>>,
}

impl<'a> Pipeline<'a> {
    /// The function as it is now.
    pub fn function(&self) -> &Function {
        self.function
    }

    /// The phase in which it came. Optional passes of that phase run again, unless the target leaves them out.
    pub fn input_phase(&self) -> Phase {
        self.start
    }

    /// Its module, machine and level.
    pub fn context(&self) -> Context<'a> {
        self.context
    }

    /// Runs a pass that leaves the function in `phase`. It gets this thread's one `S`, as its last user left it.
    ///
    /// # Errors
    /// Those of the pass, and of the verifier if that is on.
    pub fn required<S: Default + Send + 'static>(
        &mut self,
        name: &'static str,
        phase: Phase,
        run: impl FnOnce(&mut S, &mut Pass) -> Result<()>,
    ) -> Result<()> {
        self.listing.iter_mut().for_each(|names| names.push((name, false)));
        let is_done = self.named < self.start;
        self.named = phase;
        if self.is_stopped || is_done {
            return Ok(());
        }
        self.phase = phase;
        self.execute(name, run)
    }

    /// Like [`Pipeline::required`], for a pass that keeps the phase, and that `-O0` and `--disable` skip.
    ///
    /// # Errors
    /// Those of the pass, and of the verifier if that is on.
    pub fn optional<S: Default + Send + 'static>(
        &mut self,
        name: &'static str,
        run: impl FnOnce(&mut S, &mut Pass) -> Result<()>,
    ) -> Result<()> {
        self.listing.iter_mut().for_each(|names| names.push((name, true)));
        if self.is_stopped || self.named < self.start {
            return Ok(());
        }
        if self.context.level == Level::None || self.options.disabled.iter().any(|disabled| disabled == name) {
            self.is_stopped = self.options.stop_after.as_deref() == Some(name);
            return Ok(());
        }
        self.execute(name, run)
    }

    #[inline]
    fn execute<S: Default + Send + 'static>(
        &mut self,
        name: &'static str,
        run: impl FnOnce(&mut S, &mut Pass) -> Result<()>,
    ) -> Result<()> {
        let started = self.options.time_passes.then(Instant::now);
        self.flow.doubt();
        let mut pass =
            Pass::new(name, self.function, self.context, self.matcher, self.flow, self.options, &mut self.report);
        let outcome = run(self.scratch.get(), &mut pass);
        self.finish(name, started, outcome)
    }

    fn finish(&mut self, name: &'static str, started: Option<Instant>, outcome: Result<()>) -> Result<()> {
        outcome.map_err(|error| error.at(self.function.origin))?;
        self.report.times.extend(started.map(|started| (name, started.elapsed())));
        if self.options.verify {
            verify(self.function, self.context.module, &self.context.machine, self.phase)
                .map_err(|error| error.note(format!("after `{name}`")))?;
        }
        if self.options.snapshots {
            self.report.snapshots.push(Snapshot { pass: name, phase: self.phase, function: self.function.clone() });
        }
        self.is_stopped = self.options.stop_after.as_deref() == Some(name);
        Ok(())
    }

    /// Lets variables share their place in the frame, and removes their lifetime markers. It comes first.
    ///
    /// # Errors
    /// Those of the verifier, if that is on.
    pub fn share_locals(&mut self) -> Result<()> {
        self.required("share-locals", Phase::Generic, |(): &mut (), pass| {
            crate::regalloc::share_local_slots(pass.function, pass.context.machine.rules);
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
            let cfg = pass.flow.graph(pass.function, pass.context.machine.rules);
            legalizer.run(pass.function, cfg, &pass.context, pass.matcher, lowering)
        })?;
        self.combine("combine-legal")
    }

    /// Applies the `combine` rules. [`Pipeline::legalize`] does so before and after its work.
    ///
    /// # Errors
    /// If the rules go round in a circle.
    pub fn combine(&mut self, name: &'static str) -> Result<()> {
        let (phase, mut combined) = (self.named, self.combined);
        self.optional(name, |combiner: &mut Combiner, pass| {
            let cfg = pass.flow.graph(pass.function, pass.context.machine.rules);
            combiner.run(pass.function, cfg, &pass.context, pass.matcher, phase, combined)?;
            combined = pass.function.inst_count();
            Ok(())
        })?;
        self.combined = combined;
        Ok(())
    }

    /// The passes that take legal code to the target's instructions.
    ///
    /// # Errors
    /// If the rules do not cover an instruction.
    pub fn select(&mut self) -> Result<()> {
        self.required("banks", Phase::Legal, |(): &mut (), pass| {
            assign_banks(pass.function, &pass.context.machine);
            Ok(())
        })?;
        self.required("select", Phase::Selected, |(): &mut (), pass| {
            let cfg = pass.flow.graph(pass.function, pass.context.machine.rules);
            select(pass.function, cfg, &pass.context, pass.matcher)
        })
    }

    /// Allocates registers, and returns the units that the function writes.
    ///
    /// # Errors
    /// If an instruction needs more registers than there are.
    pub fn allocate(&mut self, hooks: &dyn RegisterHooks) -> Result<UnitSet> {
        let mut written = UnitSet::EMPTY;
        let mode = if self.context.level == Level::None { Mode::Fast } else { Mode::Optimizing };
        self.required("allocate", Phase::Allocated, |allocator: &mut Allocator, pass| {
            let used;
            (written, used) =
                allocator.allocate_with(pass.function, pass.flow, &pass.context.machine, hooks, mode, pass.verify)?;
            if used != mode {
                pass.remark(pass.function.origin, || "too much is live at once, so the fast allocator is used".into());
            }
            Ok(())
        })?;
        Ok(written)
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
