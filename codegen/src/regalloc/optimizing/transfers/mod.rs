//! Finds the copies, loads and stores that take each web from one of its places to the next.

mod stores;

use bumpalo::collections::Vec;
use tinsel_ir::mir::Entity;
use tinsel_ir::tables::PhysReg;

use self::stores::{End, Stores};
use super::problem::{Problem, Site, Web};
use super::{SiteId, WebId};
use crate::analysis::{Point, Segment};

/// In the order that they happen within a gap.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Action {
    Store,
    CopyFrom(PhysReg),
    Load,
    /// The next instruction is the last to read the register.
    LateStore,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Transfer {
    /// It goes before the instruction that reads at this point.
    pub gap: Point,
    pub action: Action,
    pub reg: PhysReg,
    pub web: WebId,
}

/// A stretch that a web spends in one register.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stay {
    web: WebId,
    segment: Segment,
    reg: PhysReg,
}

/// Returns them in order, or `None` if one would have to follow a terminator.
pub(super) fn plan<'b>(problem: &mut Problem<'b>) -> Option<&'b [Transfer]> {
    let mut stays = Vec::new_in(problem.scratch);
    let mut transfers = Vec::new_in(problem.scratch);
    for piece in problem.pieces.values() {
        let (Some(reg), web) = (piece.reg, &problem.webs[piece.web]) else { continue };
        if web.is_split {
            stays.extend(piece.segments.iter().map(|&segment| Stay { web: piece.web, segment, reg }));
        } else if web.recipe.is_some() {
            transfers.push(Transfer { gap: web.segments[0].start, action: Action::Load, reg, web: piece.web });
        }
    }
    stays.sort_unstable();
    let mut stores = Stores::new(problem.layout.bundle_count(), problem.scratch);
    for stays in stays.chunk_by_mut(|a, b| a.web == b.web) {
        bridge(problem, stays);
        follow(problem, stays, &mut stores, &mut transfers);
        stores.place(&mut transfers);
    }
    transfers.sort_unstable();
    transfers.iter().all(|transfer| !problem.layout.is_border(transfer.gap)).then(|| transfers.into_bump_slice())
}

/// The first site of a web from a point onwards.
fn next_site<'p>(problem: &'p Problem, web: &Web, point: Point) -> Option<&'p Site> {
    let place = web.sites.partition_point(|&site| problem.sites[site].point < point);
    web.sites.get(place).map(|&site| &problem.sites[site])
}

/// Whether what a web holds just before a point is still wanted there.
fn continues(problem: &Problem, web: &Web, point: Point) -> bool {
    let is_overwritten = next_site(problem, web, point).is_some_and(|site| site.writes && site.point == point);
    Segment::find(web.segments, point).is_some() && !is_overwritten
}

/// Lets a web keep its register up to its next stay in the block, if nothing else has taken it.
fn bridge(problem: &mut Problem, stays: &mut [Stay]) {
    let web = problem.webs[stays[0].web];
    for index in 1..stays.len() {
        let gap = Segment { start: stays[index - 1].segment.end, end: stays[index].segment.start };
        let units = problem.file.units(stays[index - 1].reg);
        if gap.start < gap.end
            && !problem.layout.is_border(gap.start)
            && gap.end < problem.layout.block_at(gap.start).extent.end
            && Segment::find(web.segments, gap.start).is_some_and(|live| live.end > gap.end)
            && next_site(problem, &web, gap.start).is_none_or(|site| site.point >= gap.end)
            && problem.occupancy.busy.first(units, gap).is_none()
        {
            problem.occupancy.fix(units, gap);
            stays[index - 1].segment.end = gap.end;
        }
    }
}

/// Adds the copies and loads of one web, and describes to `stores` how its contents flow through registers.
fn follow(problem: &Problem, stays: &[Stay], stores: &mut Stores, transfers: &mut Vec<Transfer>) {
    let (id, web) = (stays[0].web, &problem.webs[stays[0].web]);
    let mut sites = web.sites.iter().map(|&site: &SiteId| &problem.sites[site]).peekable();
    // Where the contents of the register came from, unless the slot has them too.
    let mut source = None;
    for (index, &Stay { segment, reg, .. }) in stays.iter().enumerate() {
        let transfer = |gap, action| Transfer { gap, action, reg, web: id };
        if !problem.layout.is_border(segment.start) && continues(problem, web, segment.start) {
            match stays[..index].last().filter(|last| last.segment.end == segment.start) {
                Some(last) if last.reg == reg => {}
                Some(last) => transfers.push(transfer(segment.start, Action::CopyFrom(last.reg))),
                None => {
                    transfers.push(transfer(segment.start, Action::Load));
                    source = None;
                }
            }
        }
        if web.recipe.is_some() {
            continue;
        }
        for (part, block) in problem.layout.by_block(segment) {
            if part.start == block.extent.start {
                source = Some(End::Bundle(block.entry));
            }
            while let Some(site) = sites.next_if(|site| site.point < part.end) {
                if site.writes && site.point >= part.start {
                    let store = End::Store(transfer(site.point.next_step(), Action::Store), block.cost);
                    source = Some(store).filter(|_| !site.is_undefined);
                }
            }
            let stays_in_register = stays.get(index + 1).is_some_and(|next| next.segment.start == part.end);
            let sink = if part.end == block.extent.end {
                End::Bundle(block.exit)
            } else if !stays_in_register && continues(problem, web, part.end) {
                let action = if part.end.index() % 2 == 0 { Action::Store } else { Action::LateStore };
                End::Store(transfer(part.end.reading(), action), block.cost)
            } else {
                continue;
            };
            source.take().into_iter().for_each(|source| stores.flow(source, sink));
        }
    }
}
