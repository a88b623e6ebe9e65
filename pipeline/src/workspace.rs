//! The storage that one thread reuses from function to function.

use tinsel_ir::analysis::Flow;
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{Function, Module};
use tinsel_ir::verify::Phase;
use tinsel_ir::{Context, Error, Machine, Result};
use tinsel_mc::{CompiledFunction, Output};
use tinsel_selector::Matcher;

use crate::batch::{Batch, Job};
use crate::pass::Storage;
use crate::{Options, Report, Target};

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
        mut functions: &mut [Function],
        phase: Phase,
        module: &Module,
        target: &dyn Target,
        options: &Options,
        output: Output,
    ) -> Result<Vec<Compiled>> {
        let mut compiled = Vec::with_capacity(functions.len());
        while let [first, rest @ ..] = functions {
            let context = context_of(first, module, target, options)?;
            let is_alike = |next: &&Function| {
                let other = context_of(next, module, target, options);
                other.is_ok_and(|other| other.machine == context.machine && other.level == context.level)
            };
            let count = 1 + rest.iter().take_while(is_alike).count();
            let alike;
            (alike, functions) = functions.split_at_mut(count);
            let mut batch = self.batch(alike, phase, context, target, options);
            let mut codes = batch.run(output)?.into_iter();
            let Batch { jobs, failure, phase, .. } = batch;
            failure.map_or(Ok(()), Err)?;
            let finish =
                |job: Job| Compiled { code: codes.next(), phase, machine: context.machine, report: job.report };
            compiled.extend(jobs.into_iter().map(finish));
        }
        Ok(compiled)
    }

    fn batch<'a>(
        &'a mut self,
        functions: &'a mut [Function],
        phase: Phase,
        context: Context<'a>,
        target: &'a dyn Target,
        options: &'a Options,
    ) -> Batch<'a> {
        self.matcher.set_tracing(options.tracing);
        self.flows.resize_with(functions.len().max(self.flows.len()), Flow::default);
        let jobs = functions.iter_mut().zip(&mut self.flows).map(|(function, flow)| {
            flow.forget();
            Job { function, flow, report: Report::default(), combined: 0 }
        });
        let (storage, matcher) = (&mut self.storage, &mut *self.matcher);
        Batch { jobs: jobs.collect(), failure: None, context, target, options, storage, matcher, phase }
    }
}

fn context_of<'a>(
    function: &Function,
    module: &'a Module,
    target: &dyn Target,
    options: &Options,
) -> Result<Context<'a>> {
    if function.attributes.interrupt.is_some() && !target.handles_interrupts() {
        return Err(Error::new("the target has no interrupt handlers").at(function.origin));
    }
    let machine = Cpu::of_function(options.rules.unwrap_or(target.rules()), &module.target, function)?.machine();
    if machine.rules.abi.is_none() {
        return Err(Error::new("the target's rules declare no `abi`").note("`docs/new-target.md` shows one"));
    }
    Ok(Context::new(module, machine, options.level.for_function(&function.attributes)))
}
