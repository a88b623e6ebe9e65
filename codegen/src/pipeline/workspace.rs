//! The storage that one thread reuses from function to function.

use std::any::{Any, TypeId};

use tinsel_selector::mir::{Function, Module, Signature};
use tinsel_selector::verify::Phase;
use tinsel_selector::{Context, Machine, Matcher, Result};

use super::{Options, Pipeline, Report, Target};
use crate::analysis::Flow;
use crate::emit::{CompiledFunction, Emitter, Output};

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
    flow: Flow,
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
        let mut pipeline = self.pipeline(function, phase, module, target, options)?;
        pipeline.finish("input", None, Ok(()))?;
        target.run(&mut pipeline)?;
        let mut code = None;
        pipeline.named = pipeline.named.max(phase);
        pipeline.required("emit", Phase::Final, |emitter: &mut Emitter, pass| {
            code = Some(emitter.function(pass.function, module, &pass.context.machine, target.format(), output)?);
            Ok(())
        })?;
        let Pipeline { mut report, phase, context, matcher, .. } = pipeline;
        report.firings = matcher.take_firings();
        Ok(Compiled { code, phase, machine: context.machine, report })
    }

    fn pipeline<'a>(
        &'a mut self,
        function: &'a mut Function,
        phase: Phase,
        module: &'a Module,
        target: &dyn Target,
        options: &'a Options,
    ) -> Result<Pipeline<'a>> {
        let features = target.features(function).map_err(|error| error.at(function.origin))?;
        let machine = Machine::new(options.rules.unwrap_or(target.rules()), features);
        self.matcher.set_tracing(options.tracing);
        self.matcher.take_firings();
        self.flow.forget();
        Ok(Pipeline {
            context: Context::new(module, machine, options.level.for_function(&function.attributes)),
            function,
            options,
            scratch: &mut self.scratch,
            matcher: &mut self.matcher,
            flow: &mut self.flow,
            report: Report::default(),
            phase,
            start: phase,
            named: Phase::Generic,
            is_stopped: false,
            combined: 0,
            listing: None,
        })
    }
}

/// A target's passes in order, each with whether it is optional.
///
/// # Errors
/// If the target fails before it has named them all.
pub fn pass_names(target: &dyn Target) -> Result<Vec<(&'static str, bool)>> {
    let (mut workspace, mut module, options) = (Workspace::default(), Module::default(), Options::default());
    let mut function = Function::new(module.declare("f"), Signature::default());
    let mut pipeline = workspace.pipeline(&mut function, Phase::Generic, &module, target, &options)?;
    (pipeline.is_stopped, pipeline.listing) = (true, Some(vec![("input", false)]));
    target.run(&mut pipeline)?;
    Ok(pipeline.listing.into_iter().flatten().chain([("emit", false)]).collect())
}
