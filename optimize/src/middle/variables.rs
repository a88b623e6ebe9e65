//! Tells the debugger what becomes of the variables that lay in stack objects.

use std::sync::Arc;

use tinsel_ir::analysis::Flow;
use tinsel_ir::debug::{Binding, Formula, Step};
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Block, EntityVec, Function, Inst, Slot, Value};
use tinsel_ir::op;

use super::fields::Field;

/// How far a call is looked for that shares a store's place in the source.
const MAX_SCAN: usize = 32;

/// From a moment on, a field holds a value, or what cannot be shown.
pub type Change = ((Block, u32), Option<Value>);

/// What it means to drop a store of a value.
pub fn stored(function: &Function, store: Inst, value: Value) -> impl Iterator<Item = Change> + use<> {
    let origin = function[store].origin;
    let moment = function.debug.as_ref().and_then(|debug| debug.at(origin)?.moment);
    // All of a macro is one moment, so a call in that may see either value.
    let later = std::iter::successors(moment.and(function.next(store)), |&inst| function.next(inst));
    let mut same = later.take_while(|&inst| function[inst].origin.point() == origin.point()).enumerate();
    let is_shared = same.any(|(count, inst)| count == MAX_SCAN || function.opcode(inst) == op::G_CALL);
    let during = moment.filter(|_| is_shared).map(|moment| (moment, None));
    during.into_iter().chain(moment.map(|(block, serial)| ((block, serial + 1), Some(value))))
}

/// Has the variables of promoted objects follow the changes of their fields. The graph must be as it was built.
pub fn rebind<'a, Fields: Iterator<Item = (Field, &'a [Change])>>(
    function: &mut Function,
    flow: &Flow,
    fields_of: impl Fn(Slot) -> Option<Fields>,
) {
    let Some(debug) = function.debug.as_deref_mut() else { return };
    debug.graph.get_or_insert_with(|| Arc::new((flow.cfg.clone(), flow.dominators.clone())));
    for binding in std::mem::take(&mut debug.bindings) {
        let (slot, fields) = match binding.formula.steps[..] {
            [Step::Slot(slot)]
                if binding.from.is_none()
                    && binding.formula == Formula::at([Step::Slot(slot)])
                    && let Some(fields) = fields_of(slot) =>
            {
                (slot, fields)
            }
            _ => {
                debug.bindings.push(binding);
                continue;
            }
        };
        let mut add = |from, formula| {
            let mut new = Binding::new(binding.variable, formula);
            (new.inlined_at, new.from) = (binding.inlined_at, from);
            debug.bindings.push(new);
        };
        // A variable that is never set is still listed.
        add(flow.cfg.order().first().map(|&entry| (entry, 0)), Formula::default());
        for (Field { start, end, .. }, changes) in fields.filter(|(field, _)| field.end.checked_mul(8).is_some()) {
            for &(from, value) in changes {
                let mut formula = Formula::value(value.map(Step::Value));
                formula.part = (end - start < function.slots[slot].size).then_some(8 * start..8 * end);
                add(Some(from), formula);
            }
        }
    }
}

/// Loses what is found through objects that no longer hold what the source says.
pub fn lose_objects(function: &mut Function, slots: impl IntoIterator<Item = Slot>) {
    let Some(debug) = function.debug.as_deref_mut() else { return };
    let mut is_lost: EntityVec<Slot, bool> = table(function.slots.len(), false);
    slots.into_iter().for_each(|slot| is_lost[slot] = true);
    let kept = |step| Some(step).filter(|_| !matches!(step, Step::Slot(slot) if is_lost[slot]));
    debug.bindings.iter_mut().for_each(|binding| binding.formula.rename(&kept));
}
