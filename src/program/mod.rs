//! A module with its target, and the kinds of output that it gives.

mod batches;
mod together;
#[cfg(feature = "prover")]
mod validation;
mod variables;

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use tinsel_ir::builder::FunctionBuilder;
use tinsel_ir::mir::{Function, Module, Symbol};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::text::Printer;
use tinsel_ir::verify::Phase;
use tinsel_ir::{Error, Result};
use tinsel_llvm_ir::Source;
use tinsel_mc::{CompiledFunction, Output, StackUsage, assemble, write_assembly, write_object_with};
use tinsel_pipeline::{Compiled, Options, Target, pass_names};

use self::together::Unused;
#[cfg(feature = "prover")]
pub use self::validation::Validation;
use crate::SourceText;
use crate::choice::Override;

/// Builds the body of the function with an index.
pub(crate) type Build<'a> = dyn Fn(usize, &mut FunctionBuilder) -> Result<()> + Send + Sync + 'a;

type Rewrite = dyn Fn(&mut Function) + Send + Sync;

/// Where a program's functions come from.
pub(crate) enum Input<'a> {
    Built {
        module: Box<Module>,
        functions: Vec<Function>,
        phase: Phase,
    },
    /// Each gets its body when its turn comes, and is dropped once it is compiled.
    OnDemand {
        module: Box<Module>,
        functions: Vec<Function>,
        build: Box<Build<'a>>,
    },
    /// Each is read when its turn comes, and dropped once it is compiled.
    LlvmIr(Box<Source<'a>>),
    /// There are none, and the module has only its options.
    Assembly {
        module: Box<Module>,
        text: &'a [u8],
    },
}

/// A back end that is set up for a module, and how to run it.
pub(crate) struct Setup {
    /// The target's, with any on top.
    pub rules: &'static tinsel_ir::tables::RuleSet,
    pub target: Arc<dyn Target>,
    pub functions: Override,
    pub options: Options,
    pub threads: Option<NonZeroUsize>,
    pub validates: bool,
    pub include_folders: Vec<PathBuf>,
}

/// A module and its functions, with the target that they are for. Each kind of output compiles them afresh.
pub struct Program<'a> {
    setup: Setup,
    input: Input<'a>,
    rewrites: Vec<Box<Rewrite>>,
    times: Mutex<IndexMap<&'static str, Duration>>,
    warnings: Mutex<Vec<Error>>,
    /// From the last time that code was made.
    stacks: Mutex<Vec<(Symbol, Option<StackUsage>)>>,
    /// By the function's place in the program.
    #[cfg(feature = "prover")]
    verdicts: Mutex<std::collections::BTreeMap<usize, (tinsel_ir::mir::Symbol, tinsel_prover::validate::Verdict)>>,
}

/// What became of one function.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The function after the last pass.
    pub function: Function,
    /// Its code, and what was recorded on the way.
    pub compiled: Compiled,
}

impl<'a> Program<'a> {
    pub(crate) fn new(setup: Setup, input: Input<'a>) -> Program<'a> {
        Program {
            setup,
            input,
            rewrites: Vec::new(),
            times: Mutex::default(),
            warnings: Mutex::default(),
            stacks: Mutex::default(),
            #[cfg(feature = "prover")]
            verdicts: Mutex::default(),
        }
    }

    /// Its symbols and data.
    pub fn module(&self) -> &Module {
        match &self.input {
            Input::Built { module, .. } | Input::OnDemand { module, .. } | Input::Assembly { module, .. } => module,
            Input::LlvmIr(source) => source.module(),
        }
    }

    /// The same, to change.
    #[doc(hidden)]
    pub fn module_mut(&mut self) -> &mut Module {
        match &mut self.input {
            Input::Built { module, .. } | Input::OnDemand { module, .. } | Input::Assembly { module, .. } => module,
            Input::LlvmIr(source) => source.module_mut(),
        }
    }

    /// Has each function changed once it is read, before any pass.
    pub(crate) fn rewrite_functions(&mut self, rewrite: impl Fn(&mut Function) + Send + Sync + 'static) {
        self.rewrites.push(Box::new(rewrite));
    }

    /// Its back end.
    pub fn target(&self) -> &dyn Target {
        &*self.setup.target
    }

    /// The rules that it is compiled with.
    pub fn rules(&self) -> &'static RuleSet {
        self.setup.rules
    }

    /// An ELF object file.
    ///
    /// # Errors
    /// If a function is malformed or cannot be compiled, or the compiler stops early.
    pub fn object(&self) -> Result<Vec<u8>> {
        let Setup { rules, include_folders, .. } = &self.setup;
        let assembled = if let Input::Assembly { module, text } = &self.input {
            self.timed("assemble", || assemble(text, &module.target, rules, include_folders))?
        } else {
            let (module, functions) = self.code(Output::Mixed, Unused::Dropped)?;
            batches::free_large_storage();
            self.timed("write", || write_object_with(&module, &functions, rules, include_folders))?
        };
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).extend(assembled.warnings);
        Ok(assembled.object)
    }

    /// Each function's bytes and relocations, in order, for a caller that links them itself. Unused ones are among them.
    ///
    /// # Errors
    /// As for [`Program::object`], and if a function has inline assembly.
    pub fn machine_code(&self) -> Result<Vec<CompiledFunction>> {
        self.code(Output::Object, Unused::Kept).map(|(_, functions)| functions)
    }

    /// GNU assembly.
    ///
    /// # Errors
    /// As for [`Program::object`].
    pub fn assembly(&self) -> Result<String> {
        let (module, functions) = self.code(Output::Assembly, Unused::Dropped)?;
        batches::free_large_storage();
        let text = self.timed("write", || write_assembly(&module, &functions, self.setup.rules))?;
        String::from_utf8(text).map_err(|_| Error::new("a name is not UTF-8").note("write an object file instead"))
    }

    /// Machine IR after the last pass, with the rule that selected each instruction.
    ///
    /// # Errors
    /// If a function is malformed or cannot be compiled.
    pub fn mir(&self) -> Result<String> {
        self.print(Unused::Dropped, |_| String::new())
    }

    /// Like [`Program::mir`], with comments on the rules that fired and nearly fired, and on what passes did. It needs
    /// [`Compiler::tracing`](crate::Compiler::tracing).
    ///
    /// # Errors
    /// As for [`Program::mir`].
    pub fn explained_mir(&self, source: SourceText) -> Result<String> {
        let line_of = source.line_numbers();
        self.print(Unused::Kept, |compiled| {
            crate::explain::comments(&compiled.report, self.rules(), source.name(), &line_of)
        })
    }

    /// Every function as the last pass left it, in order, and used or not.
    ///
    /// # Errors
    /// As for [`Program::mir`].
    pub fn outcomes(&self, output: Output) -> Result<Vec<Outcome>> {
        let keep = |function: &Function, compiled| Ok(Outcome { function: function.clone(), compiled });
        self.compile(output, Unused::Kept, keep).map(|(_, outcomes)| outcomes)
    }

    /// What the input asked to be warned of in the functions compiled so far, such as a large frame, in source order.
    pub fn warnings(&self) -> Vec<Error> {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner).clone();
        warnings.sort_by(|a, b| (a.origin().offset(), a.message()).cmp(&(b.origin().offset(), b.message())));
        warnings.dedup();
        warnings
    }

    /// How much stack each function takes, in order, once an object, assembly or machine code has been made.
    ///
    /// # Errors
    /// If a frame was not laid out by [`frame::build`](crate::codegen::frame::build) in this compilation.
    pub fn stack_usage(&self) -> Result<Vec<(Symbol, StackUsage)>> {
        let unknown =
            |symbol| Error::new("the size of this function's frame is not known").at(self.module()[symbol].origin);
        let stacks = self.stacks.lock().unwrap_or_else(PoisonError::into_inner);
        stacks.iter().map(|&(symbol, usage)| Ok((symbol, usage.ok_or_else(|| unknown(symbol))?))).collect()
    }

    /// With [`Compiler::time_passes`](crate::Compiler::time_passes), the time spent so far in each step, summed over threads.
    pub fn times(&self) -> Vec<(&'static str, Duration)> {
        self.times.lock().unwrap_or_else(PoisonError::into_inner).clone().into_iter().collect()
    }

    /// Checks the passes that the compiler was told to stop after or to skip.
    ///
    /// # Errors
    /// If the target has no such pass, or cannot do without it.
    pub fn check_pass_names(&self) -> Result<()> {
        let options = &self.setup.options;
        let named = options.stop_after.iter().map(|name| (name, false));
        for (name, is_skipped) in named.chain(options.disabled.iter().map(|name| (name, true))) {
            let passes = pass_names(self.target()).into_iter().filter(|pass| pass.1 || !is_skipped);
            let all = is_skipped.then_some(Options::MIDDLE_END);
            let names: indexmap::IndexSet<_> = all.into_iter().chain(passes.map(|pass| pass.0)).collect();
            if !names.contains(name.as_str()) {
                let kind = if is_skipped { "optional pass" } else { "pass" };
                return Err(Error::new(format!("there is no {kind} `{name}`"))
                    .note(format!("choose from {}", Vec::from_iter(names).join(", "))));
            }
        }
        Ok(())
    }

    fn code(&self, output: Output, unused: Unused) -> Result<(Cow<'_, Module>, Vec<CompiledFunction>)> {
        let stopped = || Error::new("there is no code before the last pass").note("ask for machine IR, or do not stop");
        let (module, functions) = self.compile(output, unused, |_, compiled| compiled.code.ok_or_else(stopped))?;
        let stacks = functions.iter().map(|function| (function.symbol(), function.stack_usage())).collect();
        *self.stacks.lock().unwrap_or_else(PoisonError::into_inner) = stacks;
        Ok((module, functions))
    }

    fn print(&self, unused: Unused, comments: impl Fn(&Compiled) -> String + Sync) -> Result<String> {
        let printer = Printer::new(self.module(), self.rules()).with_rule_names(true);
        let (module, functions) = self.compile(Output::Assembly, unused, |function, compiled| {
            Ok((compiled.phase, format!("\n{}{}", printer.function(function), comments(&compiled))))
        })?;
        let phase = functions.first().map_or(Phase::Generic, |first| first.0);
        let header = Printer::new(&module, self.rules()).with_rule_names(true).in_phase(phase).module_header();
        Ok(functions.into_iter().fold(header, |text, function| text + &function.1))
    }

    fn timed<T>(&self, step: &'static str, run: impl FnOnce() -> T) -> T {
        let started = self.setup.options.time_passes.then(Instant::now);
        let result = run();
        self.add_times(started.map(|started| (step, started.elapsed())));
        result
    }

    pub(crate) fn add_times(&self, times: impl IntoIterator<Item = (&'static str, Duration)>) {
        if self.setup.options.time_passes {
            let mut totals = self.times.lock().unwrap_or_else(PoisonError::into_inner);
            times.into_iter().for_each(|(step, time)| *totals.entry(step).or_default() += time);
        }
    }
}
