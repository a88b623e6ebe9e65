//! Cuts a piece that crosses blocks into the region where one register serves it best, and the rest.

use std::ops::Range;

use bumpalo::Bump;
use bumpalo::collections::Vec;
use tinsel_ir::mir::{Entity, EntityVec};
use tinsel_ir::tables::{PhysReg, UnitSet};

use super::layout::BlockSpan;
use super::min_cut::Terms;
use super::occupancy::Occupancy;
use super::problem::{Piece, Problem, Site, Web};
use super::{PieceId, SiteId, UnionFind};
use crate::analysis::{Point, Segment};

/// A loss that no gain makes up for.
const FORBIDDEN: f32 = -1e30;
/// What a register that is free through a block with no sites is worth, beside one that is free at a site.
const PASSAGE_MERIT: f32 = 0.25;
/// A site that costs more than this is hot.
const HOT: f32 = 8.0;
/// A piece that saves less for each point is long and seldom used, so a search is dear and finds little.
const MIN_WEIGHT: f32 = 1.0 / 3000.0;
/// A dense region, or a second one, is sought only for a piece with a hot site and at most this many spans.
const MAX_RETRIED_SPANS: usize = 128;

/// An unbroken part of a piece within one block.
struct Span<'b> {
    segment: Segment,
    block: &'b BlockSpan,
    /// Of the bundles at its ends, where it reaches them.
    nodes: [Option<u32>; 2],
    sites: &'b [SiteId],
    writes: bool,
    busy: UnitSet,
}

impl Span<'_> {
    fn is_hot(&self) -> bool {
        !self.sites.is_empty() && self.block.cost > HOT
    }
}

/// What a region is sought for.
#[derive(Clone, Copy)]
enum Goal {
    /// The parts that fit round what a register already holds.
    Fit(PhysReg, UnitSet),
    /// The parts that save more than this for each point, and so may evict what the whole cannot.
    Dense(f32),
}

struct Pricing<'p, 'b> {
    goal: Goal,
    web: Web<'b>,
    sites: &'p EntityVec<SiteId, Site>,
    occupancy: &'p Occupancy,
}

impl Pricing<'_, '_> {
    /// The gaps before and after all that is in the way within a span.
    #[inline]
    fn obstacle(&self, span: &Span) -> Option<Range<Point>> {
        let Goal::Fit(_, units) = self.goal else { return None };
        if !span.busy.overlaps(units) {
            return None;
        }
        let busy = &self.occupancy.busy;
        Some(busy.first(units, span.segment)?.reading()..busy.last(units, span.segment)?.next_step())
    }

    /// What being in the register at each end saves, beside being in memory at both.
    #[inline]
    fn terms(&self, span: &Span) -> Terms {
        let cost = span.block.cost;
        let load = cost * self.web.load_length;
        // Stores can be made at the writes instead, and then serve all the places where the register is given up.
        let store = 0.5 * cost.min(self.web.store_cost);
        let first = span.sites.first().map(|&site| &self.sites[site]);
        let last = span.sites.last().map(|&site| &self.sites[site]);
        let first_load = if first.is_some_and(|site| !site.writes) { load } else { 0.0 };
        let last_store = if span.writes { cost } else { 0.0 };
        let Some(obstacle) = self.obstacle(span) else {
            let rent = if let Goal::Dense(rent) = self.goal { rent * span.segment.points() as f32 / 2.0 } else { 0.0 };
            let mut terms = Terms {
                supply: [first_load - rent, last_store - rent],
                capacity: [if span.writes { 0.0 } else { store }, if first.is_none() { load } else { 0.0 }],
            };
            if span.nodes[0].is_none() {
                terms.supply[1] -= terms.capacity[1];
            }
            return terms;
        };
        // Where sites remain in another register, a copy takes the place of a load, and the two cost about the same.
        let copy = cost / 16.0;
        let on_entry = match (first, last) {
            _ if obstacle.start < span.block.first_gap() => FORBIDDEN,
            (_, Some(last)) if last.point < obstacle.start => first_load - if span.writes { 0.0 } else { store },
            (Some(first), _) if first.point < obstacle.start => first_load - cost + copy,
            (Some(_), _) => -copy,
            _ => -store - copy,
        };
        let on_exit = match (first, last) {
            _ if obstacle.end > span.block.last_gap() => FORBIDDEN,
            (Some(first), _) if first.point >= obstacle.end => last_store,
            (_, Some(last)) if last.point >= obstacle.end && last.writes => last_store,
            (Some(_), _) => last_store - cost - copy,
            _ => -load,
        };
        Terms { supply: [on_entry, on_exit], capacity: [0.0; 2] }
    }

    /// The part of a span that is not in the region, given which of its ends are. It may be empty.
    fn outside(&self, span: &Span, [entry, exit]: [bool; 2]) -> Segment {
        let Segment { start, end } = span.segment;
        if !entry && !exit {
            return span.segment;
        }
        let obstacle = self.obstacle(span);
        if entry && obstacle.is_none() && (exit || span.nodes[1].is_none()) {
            return Segment { start: end, end };
        }
        let (first_gap, last_gap) = (span.block.first_gap(), span.block.last_gap());
        let (leave_by, enter_from) = obstacle.map_or((last_gap, start), |obstacle| (obstacle.start, obstacle.end));
        let points = || span.sites.iter().map(|&site| self.sites[site].point);
        let left = points().rfind(|&point| point < leave_by).map_or(first_gap, Point::next_step);
        let entered = points().find(|&point| point >= enter_from).map_or(last_gap, Point::reading).max(start);
        Segment { start: if entry { left } else { start }, end: if exit { entered } else { end } }
    }
}

/// A part of a span, on its way to a new piece.
struct Part<'b> {
    group: usize,
    segment: Segment,
    sites: &'b [SiteId],
}

impl<'b> Problem<'b> {
    /// Returns false if no region is worth having.
    pub fn cut_by_region(&mut self, id: PieceId) -> bool {
        let mut cutting = std::mem::take(self.cutting);
        let (piece, cold) = (self.pieces[id], self.prices.cold());
        let is_warm = piece.sites.iter().any(|&site| self.sites[site].cost >= cold);
        let was_cut = self.budget > 0 && is_warm && piece.weight >= MIN_WEIGHT && self.try_region(piece, &cutting);
        cutting.reset();
        *self.cutting = cutting;
        was_cut
    }

    fn try_region(&mut self, piece: Piece<'b>, scratch: &Bump) -> bool {
        let spans = self.spans(&piece, scratch);
        let Some((goal, chosen)) = self.best_region(&piece, &spans, scratch) else { return false };
        let pricing = Pricing { goal, web: self.webs[piece.web], sites: self.sites, occupancy: self.occupancy };
        let mut groups = UnionFind::new(chosen.len() + spans.len(), scratch);
        let (mut parts, mut rest) = (Vec::with_capacity_in(spans.len(), scratch), Vec::new_in(scratch));
        // What is left may have hot sites of its own, and so be worth a region round another register.
        let is_hot_outside =
            |span: &Span| span.is_hot() && !span.nodes.iter().flatten().any(|&node| chosen[node as usize]);
        let (mut is_whole, retries) =
            (true, piece.regions_left > 1 && spans.len() <= MAX_RETRIED_SPANS && spans.iter().any(is_hot_outside));
        for (index, span) in spans.iter().enumerate() {
            let ends = span.nodes.map(|node| node.is_some_and(|node| chosen[node as usize]));
            let outside = pricing.outside(span, ends);
            let before = |point| span.sites.partition_point(|&site| self.sites[site].point < point);
            let (from, to) = (before(outside.start), before(outside.end));
            is_whole &= outside.start == outside.end;
            if from < to || retries && outside.start < outside.end {
                rest.push(Part { group: 0, segment: outside, sites: &span.sites[from..to] });
            }
            let inside = [
                (Segment { end: outside.start, ..span.segment }, &span.sites[..from]),
                (Segment { start: outside.end, ..span.segment }, &span.sites[to..]),
            ];
            for (segment, sites) in inside.into_iter().filter(|part| part.0.start < part.0.end) {
                let entry = span.nodes[0].filter(|_| segment.start == span.segment.start);
                let exit = span.nodes[1].filter(|_| segment.end == span.segment.end);
                let group = entry.or(exit).map_or(chosen.len() + index, |node| node as usize);
                exit.inspect(|&node| groups.union(group, node as usize));
                parts.push(Part { group, segment, sites });
            }
        }
        if is_whole && matches!(goal, Goal::Dense(_)) {
            return false;
        }
        parts.iter_mut().for_each(|part| part.group = groups.find(part.group));
        parts.sort_by_key(|part| part.group);
        for group in parts.chunk_by(|a, b| a.group == b.group) {
            let Some(id) = self.join_parts(&piece, group) else { continue };
            match goal {
                Goal::Fit(reg, _) => self.give(id, reg),
                Goal::Dense(_) => self.enqueue(id),
            }
        }
        if retries {
            self.join_parts(&piece, &rest).inspect(|&id| self.enqueue(id));
        } else {
            rest.iter().for_each(|part| self.keep_within_block(piece.web, part.sites, part.segment.end));
        }
        true
    }

    fn spans<'s>(&mut self, piece: &Piece<'b>, scratch: &'s Bump) -> Vec<'s, Span<'b>> {
        self.network.clear(self.layout.bundle_count());
        let count = piece.segments.iter().map(|&segment| self.layout.by_block(segment).len()).sum();
        let (mut spans, mut rest) = (Vec::with_capacity_in(count, scratch), piece.sites);
        for &whole in piece.segments {
            for (segment, block) in self.layout.by_block(whole) {
                let (sites, later) =
                    rest.split_at(rest.iter().take_while(|&&s| self.sites[s].point < segment.end).count());
                let entry = (segment.start == block.extent.start).then_some(block.entry.index());
                let exit = (segment.end == block.extent.end).then_some(block.exit.index());
                let writes = sites.iter().any(|&site| self.sites[site].writes && !self.sites[site].is_undefined);
                let (nodes, busy) = (self.network.link([entry, exit]), self.occupancy.busy.during(segment));
                spans.push(Span { segment, block, nodes, sites, writes, busy });
                rest = later;
            }
        }
        self.budget -= spans.len() as isize;
        spans
    }

    /// The register that is free where it matters most. To try a second finds nothing better on real code.
    fn promising_register(&self, piece: &Piece, spans: &[Span]) -> Option<PhysReg> {
        let units = self.file.usable_units(self.webs[piece.web].class);
        let mut merits = [0.0f32; UnitSet::CAPACITY];
        let mut add = |busy: UnitSet, merit| units.without(busy).indices().for_each(|unit| merits[unit] += merit);
        for alike in spans.chunk_by(|a, b| a.busy == b.busy) {
            let merit = |span: &Span| span.block.cost * if span.sites.is_empty() { PASSAGE_MERIT } else { 1.0 };
            add(alike[0].busy, alike.iter().map(merit).sum());
        }
        // It also counts to be free from an end of the block to the nearest site.
        for span in spans {
            if let (Some(&first), Some(&last)) = (span.sites.first(), span.sites.last()) {
                let before = Segment { end: self.sites[first].end(), ..span.segment };
                let after = Segment { start: self.sites[last].point, ..span.segment };
                for (node, part) in span.nodes.iter().zip([before, after]) {
                    node.iter().for_each(|_| add(self.occupancy.busy.during(part), span.block.cost));
                }
            }
        }
        let merit = |reg| self.file.units(reg).indices().map(|unit| merits[unit]).fold(f32::INFINITY, f32::min);
        let candidates = self.candidates(piece).map(|reg| (merit(reg), reg)).filter(|candidate| candidate.0 > 0.0);
        candidates.min_by(|a, b| b.0.total_cmp(&a.0)).map(|best| best.1)
    }

    /// The goal that saves most, and whether each node is in its region.
    fn best_region<'s>(&mut self, piece: &Piece, spans: &[Span], scratch: &'s Bump) -> Option<(Goal, &'s [bool])> {
        let with_sites = spans.iter().enumerate().filter(|span| !span.1.sites.is_empty()).map(|span| span.0 as u32);
        let gainful = Vec::from_iter_in(with_sites, scratch);
        let chosen = scratch.alloc_slice_fill_copy(self.network.node_count(), false);
        let (mut best, mut to_beat) = (None, 0.0);
        let file = self.file;
        let fit = self.promising_register(piece, spans).map(|reg| Goal::Fit(reg, file.units(reg)));
        let may_evict = spans.len() <= MAX_RETRIED_SPANS && spans.iter().any(Span::is_hot);
        let dense = may_evict.then_some(Goal::Dense(piece.weight));
        for goal in fit.into_iter().chain(dense) {
            let pricing = Pricing { goal, web: self.webs[piece.web], sites: self.sites, occupancy: self.occupancy };
            let terms = |index: usize| pricing.terms(&spans[index]);
            let handicap = match goal {
                Goal::Fit(reg, _) => self.price(piece, reg, &Default::default()).min(self.prices.first_save()) / 2.0,
                Goal::Dense(_) => to_beat / 2.0,
            };
            let bound = self.network.begin(&gainful, &terms);
            let budget = self.budget.max(0) as usize;
            if bound > to_beat + handicap
                && let Some(saving) = self.network.solve(bound, to_beat + handicap, budget, &terms)
            {
                (best, to_beat) = (Some(goal), saving - handicap);
                chosen.iter_mut().enumerate().for_each(|(node, chosen)| *chosen = self.network.is_chosen(node as u32));
            }
            self.budget -= std::mem::take(&mut self.network.work) as isize;
        }
        Some((best?, chosen))
    }

    /// A piece made of connected parts, unless nothing in them needs a register.
    fn join_parts(&mut self, whole: &Piece, parts: &[Part]) -> Option<PieceId> {
        let mut sites = Vec::with_capacity_in(parts.iter().map(|part| part.sites.len()).sum(), self.scratch);
        parts.iter().for_each(|part| sites.extend_from_slice_copy(part.sites));
        if sites.is_empty() {
            return None;
        }
        let mut segments: Vec<Segment> = Vec::new_in(self.scratch);
        for part in parts {
            match segments.last_mut() {
                Some(last) if last.end == part.segment.start => last.end = part.segment.end,
                _ => segments.push(part.segment),
            }
        }
        Some(self.new_piece(whole.web, segments.into_bump_slice(), sites.into_bump_slice(), whole.regions_left - 1))
    }
}
