//! Takes a batch of functions through a target's passes.
//!
//! The code of all the passes is several times what a processor's nearer caches and branch predictors hold, and most
//! functions are small. So a batch of functions goes through one pass before any of them goes through the next.

use std::time::Instant;

use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::{Attributes, Function};
use tinsel_ir::verify::{Phase, verify};
use tinsel_ir::{Context, Error, Level, Result};
use tinsel_mc::{CompiledFunction, Emitter, Output};
use tinsel_selector::{Matcher, Tracing};

use crate::pass::Storage;
use crate::step::try_each;
use crate::{Leg, Options, Pass, Report, Route, Snapshot, Target};

/// One function of a batch.
pub(crate) struct Job<'a> {
    pub function: &'a mut Function,
    pub flow: &'a mut Flow,
    pub report: Report,
    pub combined: usize,
    pub is_untidy: bool,
}

/// Functions of one machine and level, on their way through the passes.
pub(crate) struct Batch<'a> {
    /// Those before the first that has failed.
    pub jobs: Vec<Job<'a>>,
    /// Why that one did. The others go on, so that the error does not depend on how functions are batched.
    pub failure: Option<Error>,
    pub context: Context<'a>,
    pub target: &'a dyn Target,
    pub options: &'a Options,
    pub storage: &'a mut Storage,
    pub matcher: &'a mut Matcher,
    pub phase: Phase,
    pub route: &'a Route<'a>,
}

impl Batch<'_> {
    /// Runs the passes that are due, and gives each function's code unless the options stop it short of that.
    pub fn run(&mut self, output: Output) -> Result<Vec<CompiledFunction>> {
        let (options, start, machine) = (self.options, self.phase, self.context.machine);
        let is_last = |name| options.stop_after.as_deref() == Some(name);
        let legs = self.route.legs.clone();
        if legs.contains(&Leg::Alone) {
            self.execute("input", |_| Ok(()))?;
            self.jobs.iter_mut().for_each(|job| job.report.times.clear());
        }
        // `reached` is the phase that the rows so far lead to.
        let (mut is_stopped, mut reached) = (is_last("input"), Phase::Generic);
        try_each(self.target.passes(), &mut |row| {
            let before = std::mem::replace(&mut reached, row.reaches.unwrap_or(Phase::Generic));
            reached = reached.max(before);
            if is_stopped || before < start || before == start && !row.is_repeatable {
                return Ok(());
            }
            is_stopped = is_last(row.name);
            let is_middle = row.leg != Leg::BackEnd;
            let is_off = || {
                self.context.level == Level::None && !row.is_for_every_function
                    || is_middle && !options.wants_middle_end(self.context.module)
                    || options.disabled.iter().any(|name| name == row.name)
            };
            if !legs.contains(&row.leg) || !machine.has(row.needs) || row.is_optional && is_off() {
                return Ok(());
            }
            self.phase = reached;
            if is_middle && !row.is_for_every_function {
                // A second return from `setjmp` comes along no edge of the graph, and a naked function has no frame.
                let is_exempt = |it: &Attributes| it.naked || it.calls_returns_twice;
                return self.execute(row.name, |pass| {
                    if is_exempt(&pass.function.attributes) { Ok(()) } else { (row.run)(pass) }
                });
            }
            self.execute(row.name, row.run)
        })?;
        let mut codes = Vec::with_capacity(self.jobs.len());
        if !is_stopped && legs.contains(&Leg::BackEnd) {
            self.phase = Phase::Final;
            self.execute("emit", |pass| {
                let emit = |emitter: &mut Emitter, pass: &mut Pass| {
                    emitter.function(pass.function, pass.context.module, &machine, output)
                };
                pass.with_storage(emit).map(|code| codes.push(code))
            })?;
        }
        Ok(codes)
    }

    /// Fails only if no function is left.
    #[inline]
    fn execute(&mut self, name: &'static str, mut run: impl FnMut(&mut Pass) -> Result<()>) -> Result<()> {
        let Batch { jobs, context, target, options, storage, matcher, phase, route, .. } = self;
        let failed = jobs.iter_mut().enumerate().find_map(|(index, job)| {
            let started = options.time_passes.then(Instant::now);
            let mut pass = Pass {
                function: job.function,
                context: *context,
                target: *target,
                matcher,
                flow: job.flow,
                verify: options.verify,
                name,
                phase: *phase,
                keeps_flow_true: false,
                combined: &mut job.combined,
                is_untidy: &mut job.is_untidy,
                surroundings: route.surroundings,
                inlined: options.snapshots.then_some(&mut job.report.inlined),
                storage,
                remarks: (options.tracing == Tracing::Explain).then_some(&mut job.report.remarks),
                shortenings: (options.tracing != Tracing::Off).then_some(&mut job.report.shortenings),
                warnings: &mut job.report.warnings,
            };
            let outcome = run(&mut pass);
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
