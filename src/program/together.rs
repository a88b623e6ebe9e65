//! Takes all of a module's functions through the middle end before any goes on, so that callees can be inlined and what
//! is then unused left out.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use tinsel_ir::Result;
use tinsel_ir::mir::{Function, Module};
use tinsel_ir::verify::Phase;
use tinsel_optimize::{Callee, Callees, Named, References, without_unneeded};
use tinsel_pipeline::{Compiled, Leg, Route, leg_of};

use super::batches::{Supply, Threads};
use super::{Input, Program};

/// What becomes of the local functions and data that nothing needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unused {
    Kept,
    Dropped,
}

/// A function between two legs.
pub(super) struct Resting {
    /// Its place in the input.
    index: usize,
    pub function: Arc<Function>,
    pub compiled: Compiled,
    named: Named,
}

impl Resting {
    fn new(index: usize, function: &Function, compiled: Compiled, module: &Module) -> Resting {
        Resting { index, function: Arc::new(function.clone()), compiled, named: Named::of(function, module) }
    }
}

fn references(module: &Module, functions: &mut [Resting]) -> References {
    References::new(module, functions.iter_mut().map(|own| (own.function.symbol, std::mem::take(&mut own.named))))
}

impl Program<'_> {
    pub(super) fn compiles_together(&self, route: &Route) -> bool {
        let Route { phase, module, target, options, .. } = *route;
        phase == Phase::Generic
            && options.wants_middle_end(module)
            && !matches!(self.input, Input::OnDemand { .. })
            && !options.disabled.iter().any(|name| name == "inline")
            && leg_of(target, "inline") == Some(Leg::AfterCallees)
            && options.stop_after.as_ref().is_none_or(|last| leg_of(target, last) != Some(Leg::Alone))
    }

    pub(super) fn compile_together<T: Send>(
        &self,
        threads: Threads,
        whole: &Route,
        count: usize,
        unused: Unused,
        finish: impl Fn(usize, &Function, Compiled) -> Result<T> + Sync,
    ) -> Result<(Cow<'_, Module>, Vec<T>)> {
        let (module, leg) = (self.module(), |leg| Route { legs: leg..=leg, ..*whole });
        let rest = |index, function: &Function, compiled| Ok(Resting::new(index, function, compiled, module));
        // A function that comes before the faulty one may have an error that only the back end finds.
        let first_error =
            |error| self.follow(threads, whole, Supply::Input, count, |_, _, _| Ok(())).err().unwrap_or(error);
        let mut functions = self.follow(threads, &leg(Leg::Alone), Supply::Input, count, rest).map_err(first_error)?;
        let before = references(module, &mut functions);

        // Functions of one height call none of each other that they may inline, so no thread waits on another's result.
        let (mut callees, heights) = (Callees::new(module, &before), before.heights(module));
        functions.sort_by_key(|own| std::cmp::Reverse((heights[own.function.symbol], own.index)));
        let mut done = Vec::with_capacity(count);
        while let Some(height) = functions.last().map(|own| heights[own.function.symbol]) {
            let first = functions.partition_point(|own| heights[own.function.symbol] > height);
            let route = Route { surroundings: Some(&callees), ..leg(Leg::AfterCallees) };
            let wave = self.resume(threads, &route, functions.drain(first..).rev(), |index, function, compiled| {
                let own = rest(index, function, compiled)?;
                Ok((Callee::new(own.function.clone(), &whole.context_of(function)?), own))
            })?;
            for (callee, own) in wave {
                callees.add(callee);
                done.push(own);
            }
        }
        drop(callees);
        done.sort_unstable_by_key(|own| own.index);

        let is_finished =
            whole.options.stop_after.as_ref().is_none_or(|last| leg_of(whole.target, last) != Some(Leg::AfterCallees));
        let mut left = Cow::Borrowed(module);
        if unused == Unused::Dropped && is_finished {
            let is_needed = references(module, &mut done).needed();
            for mut own in done.extract_if(.., |own| !is_needed[own.function.symbol]) {
                self.record(own.index, &own.function, &mut own.compiled);
            }
            if is_needed.values().contains(&false) || whole.options.stop_after.is_some() {
                left = Cow::Owned(without_unneeded(module, &is_needed));
                left.to_mut().is_optimized = true;
            }
        }
        Ok((left, self.resume(threads, &leg(Leg::BackEnd), done.into_iter(), finish)?))
    }

    /// Takes functions along a further leg. `keep` gets the place of each in the input.
    fn resume<T: Send>(
        &self,
        threads: Threads,
        route: &Route,
        functions: impl Iterator<Item = Resting>,
        keep: impl Fn(usize, &Function, Compiled) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (indices, functions): (Vec<_>, Vec<_>) = functions.map(|own| (own.index, Mutex::new(Some(own)))).unzip();
        let keep = |position: usize, function: &Function, compiled| keep(indices[position], function, compiled);
        self.follow(threads, route, Supply::Resting(&functions), functions.len(), keep)
    }
}
