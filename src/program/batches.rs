//! Shares a program's functions among threads, each of which reads and compiles them in batches.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use tinsel_ir::mir::{Entity, Function, Module, Signature, Symbol};
use tinsel_ir::verify::Phase;
use tinsel_ir::{Error, Result};
use tinsel_llvm_ir::Scratch;
use tinsel_mc::Output;
use tinsel_pipeline::{Compiled, Leg, Report, Route, Workspace};

use super::together::{Resting, Unused};
use super::{Input, Program};

/// A batch has about this many instructions at most, so that it stays in the second-level cache.
const BATCH_INSTS: usize = 2500;
/// The most functions in a batch, and the most that a thread takes at a time.
const MAX_SHARE: usize = 32;
/// Where there are few functions, each thread still gets this many shares, so that the threads end together.
const SHARES_PER_THREAD: usize = 16;

/// What a thread reuses from function to function, and from program to program.
#[derive(Default)]
struct Worker {
    workspace: Workspace,
    reader: Scratch,
    /// The storage of a batch.
    functions: Vec<Function>,
    /// The most instructions that each of those was expected to hold.
    sizes: Vec<usize>,
}

impl Worker {
    /// Moves the unused storage that fits best to a place. Otherwise each would in time grow as large as a batch.
    fn choose_storage(&mut self, place: usize, insts: usize) {
        if place == self.functions.len() {
            self.functions.push(Function::new(Symbol::new(0), Signature::default()));
            self.sizes.push(0);
        }
        let misfit = |&other: &usize| (self.sizes[other] < insts, self.sizes[other].abs_diff(insts));
        let best = (place..self.sizes.len()).min_by_key(misfit).unwrap_or(place);
        self.functions.swap(place, best);
        self.sizes.swap(place, best);
        self.sizes[place] = self.sizes[place].max(insts);
    }
}

thread_local! {
    /// Empty while in use, so a back end that compiles from inside a pass, or panics, spoils nothing.
    static WORKER: RefCell<Option<Box<Worker>>> = const { RefCell::new(None) };
}

/// Frees this thread's storage if a large function has made it so, which leaves room for the file that is written next.
pub(super) fn free_large_storage() {
    const LARGE: usize = 4 * BATCH_INSTS;
    WORKER.with_borrow_mut(|worker| drop(worker.take_if(|worker| worker.sizes.iter().any(|&size| size > LARGE))));
}

/// The threads that a program may use.
#[derive(Clone, Copy)]
pub(super) struct Threads(usize);

impl Threads {
    /// What `work` makes of ranges that cover `0..count`, in order.
    fn share<T: Send>(
        self,
        count: usize,
        work: impl Fn(&mut Worker, Range<usize>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let run = |indices| {
            let mut worker = WORKER.take().unwrap_or_default();
            let made = work(&mut worker, indices);
            WORKER.set(Some(worker));
            made
        };
        let threads @ 2.. = self.0.min(count) else { return run(0..count) };
        let share = (count / (SHARES_PER_THREAD * threads)).clamp(1, MAX_SHARE);
        // Every result is collected, so that the error is the first in the file whichever thread met one first.
        let mut results: Vec<Result<Vec<T>>> = (0..count.div_ceil(share)).map(|_| Ok(Vec::new())).collect();
        let shares = Mutex::new((0..count).step_by(share).zip(&mut results));
        let next = || shares.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            while let Some((start, result)) = next() {
                *result = run(start..count.min(start + share));
            }
        };
        rayon_core::scope(|scope| (0..threads).for_each(|_| scope.spawn(|_| work())));
        Ok(results.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

/// Where the functions for a route come from.
#[derive(Clone, Copy)]
pub(super) enum Supply<'a> {
    Input,
    /// An earlier leg.
    Resting(&'a [Mutex<Option<Resting>>]),
}

impl Program<'_> {
    /// The module as the middle end has left it, and what `keep` makes of each compiled function, in order.
    pub(super) fn compile<T: Send>(
        &self,
        output: Output,
        unused: Unused,
        keep: impl Fn(&Function, Compiled) -> Result<T> + Sync,
    ) -> Result<(Cow<'_, Module>, Vec<T>)> {
        self.check_pass_names()?;
        crate::systems::check_thread_locals(self.module())?;
        let count = match &self.input {
            Input::Built { functions, .. } | Input::OnDemand { functions, .. } => functions.len(),
            Input::LlvmIr(source) => source.function_count(),
            Input::Assembly { .. } => {
                return Err(Error::new("assembly can only become an object file").note("name one, as in `-o x.o`"));
            }
        };
        let mut options = self.setup.options.clone();
        options.snapshots |= self.setup.validates;
        let route = Route {
            phase: if let Input::Built { phase, .. } = self.input { phase } else { Phase::Generic },
            module: self.module(),
            target: self.target(),
            options: &options,
            output,
            legs: Leg::Alone..=Leg::BackEnd,
            surroundings: None,
        };
        let finish = |index, function: &Function, mut compiled: Compiled| {
            self.record(index, function, &mut compiled);
            keep(function, compiled)
        };
        let run = |threads| match self.compiles_together(&route) {
            true => self.compile_together(threads, &route, count, unused, finish),
            false => Ok((Cow::Borrowed(self.module()), self.follow(threads, &route, Supply::Input, count, finish)?)),
        };
        let compiled = match self.setup.threads.map(usize::from) {
            _ if count <= 1 => run(Threads(1)),
            Some(1) => run(Threads(1)),
            Some(threads) => (rayon_core::ThreadPoolBuilder::new().num_threads(threads.min(count)).build())
                .map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")))?
                .install(|| run(Threads(threads))),
            // From inside the pool, handing out work does not put a thread to sleep.
            None => rayon_core::scope(|_| run(Threads(rayon_core::current_num_threads()))),
        }?;
        #[cfg(feature = "prover")]
        self.check_none_is_refuted()?;
        Ok(compiled)
    }

    /// Keeps the verdict, times and warnings of the function with an index in the input.
    #[cfg_attr(not(feature = "prover"), expect(unused_variables))]
    pub(super) fn record(&self, index: usize, function: &Function, compiled: &mut Compiled) {
        #[cfg(feature = "prover")]
        if self.setup.validates {
            self.validate(index, function, compiled);
        }
        if !self.setup.options.snapshots {
            (compiled.report.snapshots, compiled.report.inlined) = Default::default();
        }
        self.add_times(compiled.report.times.iter().copied());
        if !compiled.report.warnings.is_empty() {
            let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
            warnings.extend_from_slice(&compiled.report.warnings);
        }
    }

    /// Takes some functions along a route, and gives what `keep` makes of each with its position among them.
    pub(super) fn follow<T: Send>(
        &self,
        threads: Threads,
        route: &Route,
        supply: Supply,
        count: usize,
        keep: impl Fn(usize, &Function, Compiled) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        threads.share(count, |worker, mut indices| {
            let (mut kept, mut reports) = (Vec::with_capacity(indices.len()), Vec::new());
            while !indices.is_empty() {
                let first = indices.start;
                // The functions before one that cannot be read may have errors, which come first.
                let reading = self.read_batch(worker, supply, &mut indices, &mut reports);
                let batch = &mut worker.functions[..indices.start - first];
                let all = worker.workspace.follow(route, batch, &mut reports.drain(..))?;
                for ((index, function), compiled) in (first..).zip(&*batch).zip(all) {
                    kept.push(keep(index, function, compiled)?);
                }
                reading?;
            }
            Ok(kept)
        })
    }

    /// Puts functions in the worker's storage, and takes those that could be read off the front of `indices`.
    fn read_batch(
        &self,
        worker: &mut Worker,
        supply: Supply,
        indices: &mut Range<usize>,
        reports: &mut Vec<Report>,
    ) -> Result<()> {
        let mut insts = 0;
        for (place, index) in indices.clone().take(MAX_SHARE).enumerate() {
            let mut resting = match supply {
                Supply::Input => None,
                Supply::Resting(all) => Some(all[index].lock().unwrap_or_else(PoisonError::into_inner)),
            };
            let own = resting.as_deref().and_then(Option::as_ref);
            let expected = own.map_or_else(|| self.expected_insts(index), |own| own.function.inst_count());
            if place > 0 && insts + expected > BATCH_INSTS {
                break;
            }
            worker.choose_storage(place, expected);
            let function = &mut worker.functions[place];
            if let Some(own) = resting.as_deref_mut().and_then(Option::take) {
                function.clone_from(&own.function);
                reports.push(own.compiled.report);
            } else {
                self.timed("read", || self.read(index, &mut worker.reader, function))?;
                self.rewrites.iter().for_each(|rewrite| rewrite(function));
                self.setup.functions.apply(&mut function.attributes);
            }
            (indices.start, insts) = (index + 1, insts + function.inst_count());
        }
        Ok(())
    }

    fn expected_insts(&self, index: usize) -> usize {
        const BYTES_PER_INST: usize = 32;
        match &self.input {
            Input::Built { functions, .. } | Input::OnDemand { functions, .. } => functions[index].inst_count(),
            Input::LlvmIr(source) => source.function_bytes(index) / BYTES_PER_INST,
            Input::Assembly { .. } => 0,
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
            Input::Assembly { .. } => {}
        }
        Ok(())
    }
}
