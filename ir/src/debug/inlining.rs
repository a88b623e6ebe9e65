//! Carries what is known of a callee into the function that it is inlined in.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Binding, FunctionDebug, InlinedCall, Location, Point, PointData, Step};
use crate::analysis::{Cfg, Dominators};
use crate::mir::{Block, Origin};

/// Code that lies in more inlined calls is shown as the outermost call.
const MAX_DEPTH: usize = 64;

/// A function's control flow as it was built.
pub type Graph = Arc<(Cfg, Dominators)>;

/// The code of a call that Tinsel has inlined. Its moments stay those of the callee.
#[derive(Clone)]
pub struct Body {
    graph: Option<Graph>,
    called_at: Option<(Block, u32)>,
}

impl FunctionDebug {
    /// The call whose [`Body`] has the code of a call. `None` stands for the function as it was built.
    #[doc(hidden)]
    pub fn body_of(&self, call: Option<InlinedCall>) -> Option<InlinedCall> {
        let outer = |&call: &InlinedCall| self.calls[call].inlined_at;
        std::iter::successors(call.filter(|_| !self.bodies.is_empty()), outer).find(|it| self.bodies.contains_key(it))
    }

    #[doc(hidden)]
    pub fn graph_of(&self, body: Option<InlinedCall>) -> Option<&Graph> {
        body.map_or(&self.graph, |body| &self.bodies[&body].graph).as_ref()
    }

    /// The moment that a body is at, while the code of `call` is at one of its own.
    #[doc(hidden)]
    pub fn seen_from(
        &self,
        body: Option<InlinedCall>,
        call: Option<InlinedCall>,
        mut moment: Option<(Block, u32)>,
    ) -> Option<(Block, u32)> {
        let mut own = self.body_of(call);
        while own != body {
            (moment, own) = (self.bodies[&own?].called_at, self.body_of(self.calls[own?].inlined_at));
        }
        moment
    }
}

/// One call that is being inlined. Only what the copied instructions lead to is carried over.
pub struct Inlined<'a> {
    callee: &'a FunctionDebug,
    call: InlinedCall,
    points: FxHashMap<Point, Option<Point>>,
    calls: FxHashMap<InlinedCall, InlinedCall>,
}

impl<'a> Inlined<'a> {
    /// `None` if the call has no place in the source.
    pub fn new(caller: &mut FunctionDebug, call: Origin, callee: &'a FunctionDebug) -> Option<Inlined<'a>> {
        let point = *caller.at(call)?;
        let call = caller.calls.push(point.location?);
        caller.bodies.insert(call, Body { graph: callee.graph.clone(), called_at: point.moment });
        Some(Inlined { callee, call, points: FxHashMap::default(), calls: FxHashMap::default() })
    }

    /// The caller's point for one of the callee's, unless that lies too deep.
    pub fn point(&mut self, caller: &mut FunctionDebug, point: Point) -> Option<Point> {
        if let Some(&known) = self.points.get(&point) {
            return known;
        }
        let data = *self.callee.points.get(point)?;
        let location = self.location(caller, data.location.unwrap_or(self.callee.start.without_line()));
        let copy = location.map(|location| caller.points.push(PointData { location: Some(location), ..data }));
        *self.points.entry(point).or_insert(copy)
    }

    fn location(&mut self, caller: &mut FunctionDebug, location: Location) -> Option<Location> {
        let outer = |&call: &InlinedCall| self.callee.calls[call].inlined_at;
        let chain = Vec::from_iter(std::iter::successors(location.inlined_at, outer).take(MAX_DEPTH));
        let mut inlined_at = Some(self.call).filter(|_| chain.len() < MAX_DEPTH)?;
        for call in chain.into_iter().rev() {
            inlined_at = *self.calls.entry(call).or_insert_with(|| {
                let copy = caller.calls.push(Location { inlined_at: Some(inlined_at), ..self.callee.calls[call] });
                caller.bodies.extend(self.callee.bodies.get(&call).map(|body| (copy, body.clone())));
                copy
            });
        }
        Some(Location { inlined_at: Some(inlined_at), ..location })
    }

    /// Adds the callee's variables, given what its values and stack objects have become.
    pub fn finish(self, caller: &mut FunctionDebug, copy: impl Fn(Step) -> Option<Step>) {
        for binding in self.callee.bindings.iter().filter(|_| !self.points.is_empty()) {
            let Some(&call) = binding.inlined_at.map_or(Some(&self.call), |call| self.calls.get(&call)) else {
                continue;
            };
            let mut binding = Binding { inlined_at: Some(call), ..binding.clone() };
            binding.formula.rename(&copy);
            caller.bindings.push(binding);
        }
    }
}
