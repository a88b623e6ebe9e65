//! Tells a debugger where the phis that it needs are when their blocks begin.

use tinsel_ir::debug::Home;
use tinsel_ir::mir::{Entity, Function, Slot};

use super::problem::Problem;
use crate::analysis::Segment;

pub(super) fn note(function: &mut Function, problem: &Problem, slots: &[Option<Slot>]) {
    let Some(debug) = function.debug.as_mut().filter(|_| !problem.watched.is_empty()) else { return };
    let mut pieces = Vec::from_iter(
        problem.pieces.values().iter().filter_map(|piece| Some((piece.web, piece.reg?, piece.segments))),
    );
    pieces.sort_by_key(|piece| piece.0);
    for &(web, site, phi) in problem.watched.iter().filter(|watched| problem.webs[watched.0].recipe.is_none()) {
        let block = problem.layout.block_at(problem.sites[site].point);
        let mut own = pieces[pieces.partition_point(|piece| piece.0 < web)..].iter().take_while(|piece| piece.0 == web);
        let piece = own.find(|piece| Segment::find(piece.2, block.extent.start).is_some());
        let home = piece.map(|piece| Home::Reg(piece.1)).or(slots[web.index()].map(Home::Slot));
        debug.values.homes.extend(home.map(|home| (block.block, phi, home)));
    }
    debug.values.homes.sort_by_key(|home| home.0);
}
