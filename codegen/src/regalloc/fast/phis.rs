//! Takes phis through memory.
//!
//! Each phi gets a slot that nothing else uses. Predecessors store to it and the phi loads from it, so no edge needs
//! splitting, phis that swap values cannot disturb each other, and the old value survives on the other edges.

use bumpalo::Bump;
use bumpalo::collections::Vec;
use tinsel_ir::mir::{Entity, Operand, Position};
use tinsel_ir::op;

use crate::regalloc::Rewriter;

/// Leaves each load as `value = G_PHI slot` and each store as `G_PHI value, slot`, for the walk to finish.
pub(super) fn route_through_slots(out: &mut Rewriter, scratch: &Bump) {
    let mut phis = Vec::new_in(scratch);
    phis.extend(out.function.blocks().flat_map(|block| out.function.phis(block)));
    if phis.is_empty() {
        return;
    }
    let last_stored = scratch.alloc_slice_fill_copy(out.function.block_count(), None);
    let mut inputs = Vec::new_in(scratch);
    for phi in phis {
        let result = out.function.result(phi);
        let Some(class) = out.function.class(result).filter(|_| out.function.uses(result) > 0) else {
            out.function.remove(phi);
            continue;
        };
        let slot = Operand::Slot(out.new_slot(out.spill_size(class)));
        inputs.clear();
        inputs.extend(out.function.phi_inputs(phi));
        for &(value, from) in &inputs {
            let is_repeat = last_stored[from.index()].replace(phi) == Some(phi);
            if !is_repeat && out.function.is_placed(from) && out.function.def_with(value, op::G_IMPLICIT_DEF).is_none()
            {
                let at = Position::before_terminators(out.function, from, out.rules);
                out.function.insert(at, op::G_PHI, 0, &[value.into(), slot], out.function[phi].origin);
            }
        }
        out.function.rewrite(phi, op::G_PHI, 1, &[result.into(), slot]);
    }
}
