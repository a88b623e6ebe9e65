//! What a debugger is told of the function being built.

use super::FunctionBuilder;
use crate::Result;
use crate::analysis::{Cfg, Dominators};
use crate::debug::{Binding, Entry, Formula, FunctionDebug, Location, PointData, Stage, Step};
use crate::mir::{Block, Entity, Function, Slot};

impl FunctionBuilder<'_> {
    /// Makes the function the one that [`DebugInfo::function`](crate::debug::DebugInfo::function) gave. Until then, the
    /// other calls for debuggers do nothing.
    pub fn describe(&mut self, start: Location) {
        self.function.debug = Some(Box::new(FunctionDebug::new(start)));
        self.set_location(None);
    }

    /// Says where in the source a debugger shows the next instructions.
    #[inline]
    pub fn set_location(&mut self, location: impl Into<Option<Location>>) {
        if self.function.debug.is_some() {
            let point = PointData { location: location.into(), moment: self.moment(), stage: Stage::Between };
            self.origin = self.origin.with_point(self.function.debug.as_mut().map(|debug| debug.points.push(point)));
        }
    }

    /// Says that a variable lies in a stack object.
    pub fn declare_slot(&mut self, variable: Entry, slot: Slot) -> Result<()> {
        self.add_binding(Binding::new(variable, Formula::at([Step::Slot(slot)])))
    }

    /// Says where a variable is from here on.
    pub fn bind(&mut self, variable: Entry, formula: Formula) -> Result<()> {
        self.position()?;
        self.add_binding(Binding { from: self.moment(), ..Binding::new(variable, formula) })?;
        self.renew_point();
        Ok(())
    }

    /// What has been said so far.
    #[inline]
    pub fn debug(&mut self) -> Option<&mut FunctionDebug> {
        self.function.debug.as_deref_mut()
    }

    /// The current block, and how many points have been made.
    pub fn moment(&self) -> Option<(Block, u32)> {
        Some((self.current_block()?, self.function.debug.as_ref()?.points.len() as u32))
    }

    fn add_binding(&mut self, binding: Binding) -> Result<()> {
        for &step in &binding.formula.steps {
            match step {
                Step::Value(value) => _ = self.ty(value)?,
                Step::Slot(slot) if slot.index() >= self.function.slots.len() => {
                    return Err(self.error(format_args!("the stack object is of another function")));
                }
                _ => {}
            }
        }
        self.debug().into_iter().for_each(|debug| debug.bindings.push(binding.clone()));
        Ok(())
    }

    /// The next instructions stay at the same place, but come later.
    #[inline]
    pub(super) fn renew_point(&mut self) {
        if let Some(debug) = &self.function.debug {
            self.set_location(debug.at(self.origin).and_then(|point| point.location));
        }
    }
}

/// Keeps what later passes will change.
pub(super) fn finish(function: &mut Function, cfg: &Cfg) {
    if function.debug.as_ref().is_some_and(|debug| debug.bindings.iter().any(|binding| binding.from.is_some())) {
        let mut dominators = Dominators::default();
        dominators.compute(function, cfg);
        function.debug.iter_mut().for_each(|debug| debug.graph = Some((cfg.clone(), dominators.clone()).into()));
    }
    function.note_equations();
}
