//! Takes functions through a target's passes.
//!
//! The code of all the passes is several times what a processor's nearer caches and branch predictors hold, and most
//! functions are small. So a batch of functions goes through one pass before any of them goes through the next.

mod demands;
mod options;
mod pass;
mod report;
mod standard;
mod target;
mod workspace;

use std::time::Instant;

use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::Function;
use tinsel_ir::tables::Features;
use tinsel_ir::verify::{Phase, verify};
use tinsel_ir::{Context, Error, Level, Result};
use tinsel_selector::Matcher;

pub use self::options::Options;
pub use self::pass::Pass;
pub use self::report::{Remark, Report, Snapshot};
pub use self::target::Target;
use self::workspace::Scratch;
pub use self::workspace::{Compiled, Workspace, pass_names};

/// One function of a batch.
struct Job<'a> {
    function: &'a mut Function,
    flow: &'a mut Flow,
    report: Report,
    /// How many instructions there were when the combiner last ran.
    combined: usize,
}

/// Functions of one machine and level, on their way through the passes.
pub struct Pipeline<'a> {
    /// Those before the first that has failed.
    jobs: Vec<Job<'a>>,
    /// Why that one did. The others go on, so that the error does not depend on how functions are batched.
    failure: Option<Error>,
    context: Context<'a>,
    options: &'a Options,
    scratch: &'a mut Scratch,
    matcher: &'a mut Matcher,
    phase: Phase,
    /// The phase of the input. The passes that lead up to it are skipped.
    start: Phase,
    /// The phase that the passes named so far lead to.
    named: Phase,
    is_stopped: bool,
    /// The next pass is for machines with features that this one lacks.
    skips_next: bool,
    /// Set to collect each pass's name, and whether it is optional.
    listing: Option<Vec<(&'static str, bool)>>,
}

impl<'a> Pipeline<'a> {
    /// The phase in which they came. Optional passes of that phase run again, unless the target leaves them out.
    pub fn input_phase(&self) -> Phase {
        self.start
    }

    /// Their module, machine and level.
    pub fn context(&self) -> Context<'a> {
        self.context
    }

    /// Has the next pass, which must keep the phase, skipped unless the machine has these features.
    pub fn needing(&mut self, features: Features) -> &mut Pipeline<'a> {
        self.skips_next = !self.context.machine.has(features);
        self
    }

    /// Runs a pass that leaves each function in `phase`. It gets this thread's one `S` as its last user left it, who
    /// may have had another function.
    ///
    /// # Errors
    /// Those of the pass, and of the verifier if that is on.
    pub fn required<S: Default + Send + 'static>(
        &mut self,
        name: &'static str,
        phase: Phase,
        run: impl FnMut(&mut S, &mut Pass) -> Result<()>,
    ) -> Result<()> {
        let is_due = self.announce(name, false);
        self.named = phase;
        if !is_due {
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
        run: impl FnMut(&mut S, &mut Pass) -> Result<()>,
    ) -> Result<()> {
        if self.announce(name, true) { self.execute(name, run) } else { Ok(()) }
    }

    /// Lists a pass, and says whether it is to run.
    fn announce(&mut self, name: &'static str, is_optional: bool) -> bool {
        self.listing.iter_mut().for_each(|names| names.push((name, is_optional)));
        let is_unsuited = std::mem::take(&mut self.skips_next);
        if self.is_stopped || self.named < self.start {
            return false;
        }
        self.is_stopped = self.options.stop_after.as_deref() == Some(name);
        let is_off = || self.context.level == Level::None || self.options.disabled.iter().any(|other| other == name);
        !(is_unsuited || is_optional && is_off())
    }

    #[inline]
    fn execute<S: Default + Send + 'static>(
        &mut self,
        name: &'static str,
        mut run: impl FnMut(&mut S, &mut Pass) -> Result<()>,
    ) -> Result<()> {
        let Pipeline { jobs, context, options, scratch, matcher, phase, .. } = self;
        let storage = scratch.get();
        let failed = jobs.iter_mut().enumerate().find_map(|(index, job)| {
            let started = options.time_passes.then(Instant::now);
            let mut pass = Pass::new(name, job, *context, matcher, options);
            let outcome = run(storage, &mut pass);
            if !pass.keeps_flow_true {
                job.flow.doubt();
            }
            job.report.times.extend(started.map(|started| (name, started.elapsed())));
            job.report.firings.extend(matcher.take_firings());
            let outcome = outcome.map_err(|error| error.at(job.function.origin));
            Some((index, outcome.and_then(|()| job.inspect(name, *phase, context, options)).err()?))
        });
        let Some((index, error)) = failed else { return Ok(()) };
        self.jobs.truncate(index);
        self.failure = Some(error.clone());
        if index == 0 { Err(error) } else { Ok(()) }
    }
}

impl Job<'_> {
    /// Verifies and records the function after a pass, if the options ask for that.
    fn inspect(&mut self, pass: &'static str, phase: Phase, context: &Context, options: &Options) -> Result<()> {
        if options.verify {
            verify(self.function, context.module, &context.machine, phase)
                .map_err(|error| error.note(format!("after `{pass}`")))?;
        }
        if options.snapshots {
            self.report.snapshots.push(Snapshot { pass, phase, function: self.function.clone() });
        }
        Ok(())
    }
}
