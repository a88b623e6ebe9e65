//! The storage that one thread reuses from function to function.

use std::any::{Any, TypeId};

use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::{Function, Module, Signature};
use tinsel_ir::verify::Phase;
use tinsel_ir::{Context, Error, Machine, Result};
use tinsel_mc::{CompiledFunction, Emitter, Output};
use tinsel_selector::Matcher;

use super::{Job, Options, Pipeline, Report, Target};

/// One value of each type that a pass has asked for.
#[derive(Default)]
pub(super) struct Scratch(Vec<(TypeId, Box<dyn Any + Send>)>);

impl Scratch {
    pub fn get<S: Default + Send + 'static>(&mut self) -> &mut S {
        let index = self.0.iter().position(|held| held.0 == TypeId::of::<S>()).unwrap_or_else(|| {
            self.0.push((TypeId::of::<S>(), Box::<S>::default()));
            self.0.len() - 1
        });
        self.0[index].1.downcast_mut().expect("it is held under its type")
    }
}

/// Compiles functions. Keep one for each thread.
#[derive(Default)]
pub struct Workspace {
    scratch: Scratch,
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
            self.pipeline(alike, phase, context, options).complete(target, output, &mut compiled)?;
        }
        Ok(compiled)
    }

    fn pipeline<'a>(
        &'a mut self,
        functions: &'a mut [Function],
        phase: Phase,
        context: Context<'a>,
        options: &'a Options,
    ) -> Pipeline<'a> {
        self.matcher.set_tracing(options.tracing);
        self.flows.resize_with(functions.len().max(self.flows.len()), Flow::default);
        let jobs = functions.iter_mut().zip(&mut self.flows).map(|(function, flow)| {
            flow.forget();
            Job { function, flow, report: Report::default(), combined: 0 }
        });
        Pipeline {
            jobs: jobs.collect(),
            failure: None,
            context,
            options,
            scratch: &mut self.scratch,
            matcher: &mut self.matcher,
            phase,
            start: phase,
            named: Phase::Generic,
            is_stopped: false,
            skips_next: false,
            listing: None,
        }
    }
}

fn context_of<'a>(
    function: &Function,
    module: &'a Module,
    target: &dyn Target,
    options: &Options,
) -> Result<Context<'a>> {
    let features = target.features(function).map_err(|error| error.at(function.origin))?;
    if function.attributes.interrupt.is_some() && !target.handles_interrupts() {
        return Err(Error::new("the target has no interrupt handlers").at(function.origin));
    }
    let machine = Machine::new(options.rules.unwrap_or(target.rules()), features);
    Ok(Context::new(module, machine, options.level.for_function(&function.attributes)))
}

impl Pipeline<'_> {
    fn complete(mut self, target: &dyn Target, output: Output, compiled: &mut Vec<Compiled>) -> Result<()> {
        self.is_stopped = self.options.stop_after.as_deref() == Some("input");
        self.execute("input", |(): &mut (), _| Ok(()))?;
        self.jobs.iter_mut().for_each(|job| job.report.times.clear());
        target.run(&mut self)?;
        let mut codes = Vec::with_capacity(self.jobs.len());
        self.named = self.named.max(self.start);
        self.required("emit", Phase::Final, |emitter: &mut Emitter, pass| {
            let Context { module, machine, .. } = pass.context;
            codes.push(emitter.function(pass.function, module, &machine, target.format(), output)?);
            Ok(())
        })?;
        let (phase, machine, mut codes) = (self.phase, self.context.machine, codes.into_iter());
        compiled.extend(self.jobs.into_iter().map(|job| Compiled {
            code: codes.next(),
            phase,
            machine,
            report: job.report,
        }));
        self.failure.map_or(Ok(()), Err)
    }
}

/// A target's passes in order, each with whether it is optional.
///
/// # Errors
/// If the target fails before it has named them all.
pub fn pass_names(target: &dyn Target) -> Result<Vec<(&'static str, bool)>> {
    let (mut workspace, mut module, options) = (Workspace::default(), Module::default(), Options::default());
    let function = Function::new(module.declare("f"), Signature::default());
    let context = context_of(&function, &module, target, &options)?;
    let mut pipeline = workspace.pipeline(&mut [], Phase::Generic, context, &options);
    (pipeline.is_stopped, pipeline.listing) = (true, Some(vec![("input", false)]));
    target.run(&mut pipeline)?;
    Ok(pipeline.listing.into_iter().flatten().chain([("emit", false)]).collect())
}
