//! Where in the source a function's instructions come from, and what its variables hold there.

use rustc_hash::FxHashMap;
use tinsel_tables::PhysReg;

use super::{Body, DebugInfo, Entry, File, Formula, Graph, InlinedCall, Point, Step, Values};
use crate::mir::{Align, Block, Entity, EntityVec, Function, Inst, Origin, Slot};

/// A place in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The function or the block that it is in.
    pub scope: Entry,
    /// The call that this copy of the function stands for.
    pub inlined_at: Option<InlinedCall>,
    /// Its file.
    pub file: File,
    /// From 1, or 0 for none.
    pub line: u32,
    /// Likewise.
    pub column: u32,
}

impl Location {
    /// One that is not inlined.
    pub fn new(scope: Entry, file: File, line: u32, column: u32) -> Location {
        Location { scope, inlined_at: None, file, line, column }
    }

    /// Somewhere in the same scope.
    pub fn without_line(self) -> Location {
        Location { line: 0, column: 0, ..self }
    }
}

/// A moment in the run of a function as it was built. The variables that an instruction shows are those of its point,
/// wherever it has been moved to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PointData {
    /// Where that is in the source.
    pub location: Option<Location>,
    /// The block that it was built in, and how many points were made before. Unless it has those, it shows no values.
    pub moment: Option<(Block, u32)>,
    #[doc(hidden)]
    pub stage: Stage,
}

impl PointData {
    /// Whether it stands for several moments, so that no value can be shown.
    pub fn is_blurred(&self) -> bool {
        self.moment.is_none() && (self.location.is_some() || self.stage == Stage::Merged)
    }
}

/// Where an instruction was when it got its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Stage {
    /// On an edge, or nowhere yet.
    Between,
    /// In a block. It defines the run of [`Values::definitions`] from the one index up to the other.
    In(Block, u32, u32),
    /// It stands for instructions of several blocks.
    Merged,
}

/// Says where a variable is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// The variable.
    pub variable: Entry,
    /// Which copy of its function.
    pub inlined_at: Option<InlinedCall>,
    /// The first [moment](PointData::moment) at which this holds, unless it always does.
    pub from: Option<(Block, u32)>,
    /// Where it is then.
    pub formula: Formula,
}

impl Binding {
    /// One that always holds, of a function that is not inlined.
    pub fn new(variable: Entry, formula: Formula) -> Binding {
        Binding { variable, inlined_at: None, from: None, formula }
    }
}

#[derive(Clone, Copy, Default)]
#[doc(hidden)]
pub struct SlotPlace {
    /// From the stack pointer on entry. One that nothing uses may have no room.
    pub offset: Option<i32>,
    /// It starts at the next multiple of this.
    pub rounded_to: Align,
}

/// What a debugger is told of one function.
#[derive(Clone)]
#[non_exhaustive]
pub struct FunctionDebug {
    /// Where it starts. The scope is its own entry.
    pub start: Location,
    /// Where each call was that has been inlined. Each names only earlier ones.
    pub calls: EntityVec<InlinedCall, Location>,
    /// What the origins of its instructions name.
    pub points: EntityVec<Point, PointData>,
    /// In the order in which they were made.
    pub bindings: Vec<Binding>,
    /// The control flow as it was built, if a binding depends on it.
    #[doc(hidden)]
    pub graph: Option<Graph>,
    pub(super) bodies: FxHashMap<InlinedCall, Body>,
    #[doc(hidden)]
    pub values: Values,
    /// Where its stack objects lie, once the frame is laid out.
    #[doc(hidden)]
    pub slots: EntityVec<Slot, SlotPlace>,
    /// How far the prologue moves the stack pointer.
    #[doc(hidden)]
    pub frame_bytes: u32,
}

impl std::fmt::Debug for FunctionDebug {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("FunctionDebug").field("start", &self.start).finish_non_exhaustive()
    }
}

impl FunctionDebug {
    /// For a function with no points yet.
    pub fn new(start: Location) -> FunctionDebug {
        let (calls, points, bindings, graph, bodies, values, slots, frame_bytes) = Default::default();
        FunctionDebug { start, calls, points, bindings, graph, bodies, values, slots, frame_bytes }
    }

    /// What is known of the point that an origin names.
    #[inline]
    pub fn at(&self, origin: Origin) -> Option<&PointData> {
        self.points.get(origin.point()?)
    }

    /// Whether all that it names is in a module's information.
    pub fn belongs_to(&self, info: &DebugInfo) -> bool {
        let is_call = |call: Option<InlinedCall>, limit| call.is_none_or(|call| call.index() < limit);
        let is_known = |at: &Location, calls| {
            at.scope.index() < info.entries.len()
                && at.file.index() < info.files().len()
                && is_call(at.inlined_at, calls)
        };
        let mut places = self.points.values().iter().flat_map(|point| &point.location).chain([&self.start]);
        places.all(|at| is_known(at, self.calls.len()))
            && self.calls.iter().all(|(call, at)| is_known(at, call.index()))
            && self.bindings.iter().all(|binding| binding.variable.index() < info.entries.len())
    }

    #[doc(hidden)]
    pub fn offset_of(&self, slot: Slot) -> Option<i32> {
        self.slots.get(slot)?.offset
    }

    /// Follows stack objects that are merged into others.
    pub fn rename_slots(&mut self, new: impl Fn(Slot) -> Slot) {
        let rename = |step| Some(if let Step::Slot(slot) = step { Step::Slot(new(slot)) } else { step });
        self.bindings.iter_mut().for_each(|binding| binding.formula.rename(&rename));
        self.values.rename_slots(new);
    }
}

impl Function {
    /// Tells the debugger that `stays` now does the work of `gone` too.
    #[doc(hidden)]
    pub fn merge_points(&mut self, stays: Inst, gone: Inst) {
        let origins = [stays, gone].map(|inst| self[inst].origin);
        let Some(debug) = self.debug.as_mut().filter(|_| origins[0] != origins[1]) else { return };
        let [own, other] = origins.map(|origin| debug.at(origin).and_then(|point| point.location));
        for origin in origins {
            if let Some(Stage::In(block, ..)) = debug.at(origin).map(|point| point.stage) {
                debug.values.merged.push(block);
            }
        }
        let shared = |(own, other): (Location, Location)| match (own.scope, own.inlined_at) {
            _ if Location { column: own.column, ..other } == own => own,
            scope if scope == (other.scope, other.inlined_at) => own.without_line(),
            _ => debug.start.without_line(),
        };
        let point = PointData { location: own.zip(other).map(shared), moment: None, stage: Stage::Merged };
        let origin = origins[0].with_point(Some(debug.points.push(point)));
        self[stays].origin = origin;
    }

    /// Tells the debugger that an instruction has left its place in the source, and belongs to whatever is before it.
    #[doc(hidden)]
    #[inline]
    pub fn drop_point(&mut self, inst: Inst) {
        self[inst].origin = self[inst].origin.with_point(None);
    }

    /// Tells the debugger that an allocated instruction writes another register than it did.
    #[doc(hidden)]
    pub fn move_definition(&mut self, inst: Inst, old: PhysReg, new: PhysReg) {
        let origin = self[inst].origin;
        let Some(debug) = &mut self.debug else { return };
        if let Some(Stage::In(_, start, end)) = debug.at(origin).map(|point| point.stage) {
            let own = debug.values.definitions[start as usize..end as usize].iter_mut();
            own.filter(|definition| definition.0 == old).for_each(|definition| definition.0 = new);
        }
    }

    /// Tells the debugger that an instruction is one of several copies which compute different values.
    #[doc(hidden)]
    pub fn blur_point(&mut self, inst: Inst) {
        let Some(mut debug) = self.debug.take() else { return };
        self.results(inst).iter().filter_map(|result| result.value()).for_each(|value| debug.values.forget(value));
        self.debug = Some(debug);
        self.blur_copy(inst);
    }

    /// Likewise, if its results are new values.
    #[doc(hidden)]
    pub fn blur_copy(&mut self, inst: Inst) {
        let origin = self[inst].origin;
        if let Some(debug) = &mut self.debug
            && let Some(&point) = debug.at(origin)
        {
            let point = debug.points.push(PointData { moment: None, ..point });
            self[inst].origin = origin.with_point(Some(point));
        }
    }
}
