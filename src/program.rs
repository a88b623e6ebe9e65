//! Takes the functions of a module through a target, in parallel, and joins the results.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use rayon::prelude::*;
use tinsel_codegen::emit::{CompiledFunction, Output, write_assembly, write_object};
use tinsel_codegen::{Compiled, Target, Workspace, pass_names};
use tinsel_llvm_ir::{Scratch, Source};
use tinsel_selector::builder::FunctionBuilder;
use tinsel_selector::mir::{Entity, Function, Module, Signature, Symbol};
use tinsel_selector::tables::RuleSet;
use tinsel_selector::text::Printer;
use tinsel_selector::verify::Phase;
use tinsel_selector::{Error, Result};

use crate::{Compiler, SourceText};

/// A batch has about this many instructions at most, so that it stays in the second-level cache.
const BATCH_INSTS: usize = 2500;
/// The most functions in a batch, and the most that a thread takes at a time.
const MAX_SHARE: usize = 32;
/// Where there are few functions, each thread still gets this many shares, so that the threads end together.
const SHARES_PER_THREAD: usize = 16;

/// Builds the body of the function with an index.
pub(crate) type Build<'a> = dyn Fn(usize, &mut FunctionBuilder) -> Result<()> + Send + Sync + 'a;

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
}

/// A module and its functions, with the target that they are for. Each kind of output compiles them afresh.
pub struct Program<'a> {
    compiler: Compiler,
    target: Arc<dyn Target>,
    input: Input<'a>,
    times: Mutex<IndexMap<&'static str, Duration>>,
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

/// What a thread reuses from function to function, and from program to program.
#[derive(Default)]
struct Worker {
    workspace: Workspace,
    reader: Scratch,
    /// The storage of a batch.
    functions: Vec<Function>,
}

thread_local! {
    /// Empty while in use, so a back end that compiles from inside a pass, or panics, spoils nothing.
    static WORKER: RefCell<Option<Box<Worker>>> = const { RefCell::new(None) };
}

impl<'a> Program<'a> {
    pub(crate) fn new(compiler: Compiler, target: Arc<dyn Target>, input: Input<'a>) -> Program<'a> {
        Program { compiler, target, input, times: Mutex::default() }
    }

    /// Its symbols and data.
    pub fn module(&self) -> &Module {
        match &self.input {
            Input::Built { module, .. } | Input::OnDemand { module, .. } => module,
            Input::LlvmIr(source) => source.module(),
        }
    }

    /// Its back end.
    pub fn target(&self) -> &dyn Target {
        &*self.target
    }

    /// The rules that it is compiled with.
    pub fn rules(&self) -> &'static RuleSet {
        self.compiler.options.rules.unwrap_or(self.target.rules())
    }

    /// An ELF object file.
    ///
    /// # Errors
    /// If a function is malformed or cannot be compiled, or the compiler stops early.
    pub fn object(&self) -> Result<Vec<u8>> {
        let functions = self.code(Output::Object)?;
        self.timed("write", || write_object(self.module(), &functions, self.target.format()))
    }

    /// Each function's bytes and relocations, in order, for a caller that links them itself.
    ///
    /// # Errors
    /// As for [`Program::object`].
    pub fn machine_code(&self) -> Result<Vec<CompiledFunction>> {
        self.code(Output::Object)
    }

    /// GNU assembly.
    ///
    /// # Errors
    /// As for [`Program::object`].
    pub fn assembly(&self) -> Result<String> {
        let functions = self.code(Output::Assembly)?;
        let text = self.timed("write", || write_assembly(self.module(), &functions, self.target.format()))?;
        String::from_utf8(text).map_err(|_| Error::new("a name is not UTF-8").note("write an object file instead"))
    }

    /// Machine IR after the last pass, with the rule that selected each instruction.
    ///
    /// # Errors
    /// If a function is malformed or cannot be compiled.
    pub fn mir(&self) -> Result<String> {
        self.print(|_| String::new())
    }

    /// Like [`Program::mir`], with comments on the rules that fired and nearly fired, and on what passes did. It needs
    /// [`Compiler::tracing`].
    ///
    /// # Errors
    /// As for [`Program::mir`].
    pub fn explained_mir(&self, source: SourceText) -> Result<String> {
        let line_of = source.line_numbers();
        self.print(|compiled| crate::explain::comments(&compiled.report, self.rules(), source.name(), &line_of))
    }

    /// Every function as the last pass left it, in order.
    ///
    /// # Errors
    /// As for [`Program::mir`].
    pub fn outcomes(&self, output: Output) -> Result<Vec<Outcome>> {
        self.compile(output, |function, compiled| Ok(Outcome { function: function.clone(), compiled }))
    }

    /// With [`Compiler::time_passes`], the time spent so far in each step, summed over threads.
    pub fn times(&self) -> Vec<(&'static str, Duration)> {
        self.times.lock().unwrap_or_else(PoisonError::into_inner).clone().into_iter().collect()
    }

    /// Checks the passes that the compiler was told to stop after or to skip.
    ///
    /// # Errors
    /// If the target has no such pass, or cannot do without it.
    pub fn check_pass_names(&self) -> Result<()> {
        let options = &self.compiler.options;
        let named = options.stop_after.iter().map(|name| (name, false));
        for (name, is_skipped) in named.chain(options.disabled.iter().map(|name| (name, true))) {
            let passes = pass_names(self.target())?.into_iter().filter(|pass| pass.1 || !is_skipped);
            let names: indexmap::IndexSet<_> = passes.map(|pass| pass.0).collect();
            if !names.contains(name.as_str()) {
                let kind = if is_skipped { "optional pass" } else { "pass" };
                return Err(Error::new(format!("there is no {kind} `{name}`"))
                    .note(format!("choose from {}", Vec::from_iter(names).join(", "))));
            }
        }
        Ok(())
    }

    fn code(&self, output: Output) -> Result<Vec<CompiledFunction>> {
        let stopped = || Error::new("there is no code before the last pass").note("ask for machine IR, or do not stop");
        self.compile(output, |_, compiled| compiled.code.ok_or_else(stopped))
    }

    fn print(&self, comments: impl Fn(&Compiled) -> String + Sync) -> Result<String> {
        let printer = Printer::new(self.module(), self.rules()).with_rule_names(true);
        let functions = self.compile(Output::Assembly, |function, compiled| {
            Ok((compiled.phase, format!("\n{}{}", printer.function(function), comments(&compiled))))
        })?;
        let header = printer.in_phase(functions.first().map_or(Phase::Generic, |first| first.0)).module_header();
        Ok(functions.into_iter().fold(header, |text, function| text + &function.1))
    }

    fn compile<T: Send>(
        &self,
        output: Output,
        keep: impl Fn(&Function, Compiled) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.check_pass_names()?;
        let count = match &self.input {
            Input::Built { functions, .. } | Input::OnDemand { functions, .. } => functions.len(),
            Input::LlvmIr(source) => source.function_count(),
        };
        let compile = |indices| {
            let mut worker = WORKER.take().unwrap_or_default();
            let kept = self.compile_range(&mut worker, indices, output, &keep);
            WORKER.set(Some(worker));
            kept
        };
        let in_parallel = || {
            let share = (count / (SHARES_PER_THREAD * rayon::current_num_threads())).clamp(1, MAX_SHARE);
            let starts = (0..count).into_par_iter().step_by(share).with_max_len(1);
            // Every result is collected, so that the error is the first in the file whichever thread met one first.
            let shares: Vec<_> = starts.map(|start| compile(start..count.min(start + share))).collect();
            Ok(shares.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
        };
        match self.compiler.threads.map(usize::from) {
            _ if count <= 1 => compile(0..count),
            Some(1) => compile(0..count),
            Some(threads) => (rayon::ThreadPoolBuilder::new().num_threads(threads.min(count)).build())
                .map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")))?
                .install(in_parallel),
            None => in_parallel(),
        }
    }

    fn compile_range<T>(
        &self,
        worker: &mut Worker,
        mut indices: Range<usize>,
        output: Output,
        keep: impl Fn(&Function, Compiled) -> Result<T>,
    ) -> Result<Vec<T>> {
        let phase = if let Input::Built { phase, .. } = self.input { phase } else { Phase::Generic };
        let (options, mut kept) = (&self.compiler.options, Vec::with_capacity(indices.len()));
        while !indices.is_empty() {
            let first = indices.start;
            // The functions before one that cannot be read may have errors, which come first.
            let reading = self.read_batch(worker, &mut indices);
            let batch = &mut worker.functions[..indices.start - first];
            let all = worker.workspace.compile_batch(batch, phase, self.module(), self.target(), options, output)?;
            for (function, compiled) in batch.iter().zip(all) {
                self.add_times(compiled.report.times.iter().copied());
                kept.push(keep(function, compiled)?);
            }
            reading?;
        }
        Ok(kept)
    }

    /// Puts functions in the worker's storage, and takes those that could be read off the front of `indices`.
    fn read_batch(&self, worker: &mut Worker, indices: &mut Range<usize>) -> Result<()> {
        let mut insts = 0;
        for (place, index) in indices.clone().take(MAX_SHARE).enumerate() {
            // A large function then comes first in the next, and the other places never need much storage.
            if place > 0 && insts + self.expected_insts(index) > BATCH_INSTS {
                break;
            }
            if place == worker.functions.len() {
                worker.functions.push(Function::new(Symbol::new(0), Signature::default()));
            }
            let function = &mut worker.functions[place];
            self.timed("read", || self.read(index, &mut worker.reader, function))?;
            self.compiler.adjust(function);
            (indices.start, insts) = (index + 1, insts + function.inst_count());
        }
        Ok(())
    }

    fn expected_insts(&self, index: usize) -> usize {
        const BYTES_PER_INST: usize = 32;
        match &self.input {
            Input::Built { functions, .. } | Input::OnDemand { functions, .. } => functions[index].inst_count(),
            Input::LlvmIr(source) => source.function_bytes(index) / BYTES_PER_INST,
        }
    }

    fn read(&self, index: usize, reader: &mut Scratch, function: &mut Function) -> Result<()> {
        match &self.input {
            Input::Built { functions, .. } => function.clone_from(&functions[index]),
            Input::OnDemand { functions, build, .. } => {
                function.clone_from(&functions[index]);
                function.build_in_place(|builder| build(index, builder))?;
            }
            Input::LlvmIr(source) => source.read_function(index, reader, function)?,
        }
        Ok(())
    }

    fn timed<T>(&self, step: &'static str, run: impl FnOnce() -> T) -> T {
        let started = self.compiler.options.time_passes.then(Instant::now);
        let result = run();
        self.add_times(started.map(|started| (step, started.elapsed())));
        result
    }

    pub(crate) fn add_times(&self, times: impl IntoIterator<Item = (&'static str, Duration)>) {
        if self.compiler.options.time_passes {
            let mut totals = self.times.lock().unwrap_or_else(PoisonError::into_inner);
            times.into_iter().for_each(|(step, time)| *totals.entry(step).or_default() += time);
        }
    }
}
