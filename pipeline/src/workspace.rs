//! The storage that one thread reuses from function to function.

use std::any::Any;
use std::ops::RangeInclusive;

use tinsel_ir::analysis::Flow;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{Function, Module};
use tinsel_ir::verify::Phase;
use tinsel_ir::{Context, Error, Machine, Result};
use tinsel_mc::{CompiledFunction, Output};
use tinsel_selector::Matcher;

use crate::batch::{Batch, Job};
use crate::pass::Storage;
use crate::{Leg, Options, Report, Target};

/// Compiles functions. Keep one for each thread.
#[derive(Default)]
pub struct Workspace {
    storage: Storage,
    matcher: Box<Matcher>,
    /// One for each function of a batch.
    flows: Vec<Flow>,
}

/// What became of a function.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// Its code, unless the pipeline stopped early.
    pub code: Option<CompiledFunction>,
    /// How far it came.
    pub phase: Phase,
    /// The rules and features that it was compiled with.
    pub machine: Machine,
    /// What was recorded on the way.
    pub report: Report,
}

/// Which part of a target's table some functions go through, and how.
#[doc(hidden)]
pub struct Route<'a> {
    pub phase: Phase,
    pub module: &'a Module,
    pub target: &'a dyn Target,
    pub options: &'a Options,
    pub output: Output,
    pub legs: RangeInclusive<Leg>,
    /// For [`Pass::surroundings`](crate::Pass::surroundings).
    pub surroundings: Option<&'a (dyn Any + Sync)>,
}

impl Route<'_> {
    /// The surroundings of a function on it.
    pub fn context_of(&self, function: &Function) -> Result<Context<'_>> {
        let Route { module, target, options, .. } = *self;
        if function.attributes.interrupt.is_some() && !target.handles_interrupts() {
            return Err(Error::new("the target has no interrupt handlers").at(function.origin));
        }
        let machine = Cpu::of_function(options.rules.unwrap_or(target.rules()), &module.target, function)?.machine();
        if machine.rules.abi.is_none() {
            return Err(Error::new("the target's rules declare no `abi`").note("`docs/new-target.md` shows one"));
        }
        Ok(Context::new(module, machine, options.level.for_function(&function.attributes)))
    }
}

impl Workspace {
    /// Takes a function from `phase` through the target's passes, and leaves it as the last one did.
    ///
    /// # Errors
    /// If the target cannot compile it, or the verifier finds a fault.
    pub fn compile(
        &mut self,
        function: &mut Function,
        phase: Phase,
        module: &Module,
        target: &dyn Target,
        options: &Options,
        output: Output,
    ) -> Result<Compiled> {
        let mut compiled =
            self.compile_batch(std::slice::from_mut(function), phase, module, target, options, output)?;
        Ok(compiled.remove(0))
    }

    /// [`Workspace::compile`] for several functions, which is quicker if they are small and gives the same results.
    ///
    /// # Errors
    /// That of the first function that has one.
    pub fn compile_batch(
        &mut self,
        functions: &mut [Function],
        phase: Phase,
        module: &Module,
        target: &dyn Target,
        options: &Options,
        output: Output,
    ) -> Result<Vec<Compiled>> {
        let route =
            Route { phase, module, target, options, output, legs: Leg::Alone..=Leg::BackEnd, surroundings: None };
        self.follow(&route, functions, &mut std::iter::empty())
    }

    /// Takes functions along a route. `reports` has what earlier legs have recorded of them.
    #[doc(hidden)]
    pub fn follow(
        &mut self,
        route: &Route,
        mut functions: &mut [Function],
        reports: &mut dyn Iterator<Item = Report>,
    ) -> Result<Vec<Compiled>> {
        let mut compiled = Vec::with_capacity(functions.len());
        while let [first, rest @ ..] = functions {
            let context = route.context_of(first)?;
            let is_alike = |next: &&Function| {
                let other = route.context_of(next);
                other.is_ok_and(|other| other.machine == context.machine && other.level == context.level)
            };
            let count = 1 + rest.iter().take_while(is_alike).count();
            let alike;
            (alike, functions) = functions.split_at_mut(count);
            let mut batch = self.batch(alike, context, route);
            batch.jobs.iter_mut().zip(&mut *reports).for_each(|(job, report)| job.report = report);
            let mut codes = batch.run(route.output)?.into_iter();
            let Batch { jobs, failure, phase, .. } = batch;
            failure.map_or(Ok(()), Err)?;
            let finish =
                |job: Job| Compiled { code: codes.next(), phase, machine: context.machine, report: job.report };
            compiled.extend(jobs.into_iter().map(finish));
        }
        Ok(compiled)
    }

    fn batch<'a>(&'a mut self, functions: &'a mut [Function], context: Context<'a>, route: &'a Route<'a>) -> Batch<'a> {
        let Route { phase, target, options, .. } = *route;
        self.matcher.set_tracing(options.tracing);
        self.flows.resize_with(functions.len().max(self.flows.len()), Flow::default);
        let jobs = functions.iter_mut().zip(&mut self.flows).map(|(function, flow)| {
            flow.forget();
            Job { function, flow, report: Report::default(), combined: 0, is_untidy: route.legs.contains(&Leg::Alone) }
        });
        let (storage, matcher) = (&mut self.storage, &mut *self.matcher);
        Batch { jobs: jobs.collect(), failure: None, context, target, options, storage, matcher, phase, route }
    }
}
