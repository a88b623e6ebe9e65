//! Gives slots to the webs that need them. Webs of one size share a slot if one ends before the other starts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bumpalo::collections::Vec;
use tinsel_ir::mir::{Entity, Slot};

use super::problem::Problem;
use crate::regalloc::Rewriter;

/// Returns the slot of each web.
pub(super) fn assign<'b>(out: &mut Rewriter, problem: &Problem<'b>, is_stored: &[bool]) -> &'b [Option<Slot>] {
    let slots = problem.scratch.alloc_slice_fill_copy(problem.webs.len(), None);
    let stored = problem.webs.iter().filter(|(id, web)| is_stored[id.index()] && web.recipe.is_none());
    let lives = stored.map(|(id, web)| {
        (out.spill_size(web.class), web.segments[0].start, web.segments[web.segments.len() - 1].end, id)
    });
    let mut lives = Vec::from_iter_in(lives, problem.scratch);
    lives.sort_unstable();
    let may_share = !out.function.attributes.calls_returns_twice;
    for same_size in lives.chunk_by(|a, b| a.0 == b.0) {
        let mut in_use = BinaryHeap::new();
        for &(size, start, end, id) in same_size {
            // Within a gap, stores come before loads, so a slot is not passed on in the gap where it is last loaded.
            let is_over =
                |Reverse((last_end, _)): &Reverse<(crate::analysis::Point, Slot)>| last_end.next_step() <= start;
            let spare = if may_share && in_use.peek().is_some_and(is_over) { in_use.pop() } else { None };
            let slot = spare.map_or_else(|| out.new_slot(size), |Reverse((_, slot))| slot);
            in_use.push(Reverse((end, slot)));
            slots[id.index()] = Some(slot);
        }
    }
    slots
}
