//! Cuts a piece that can get no register into smaller ones. What none of them covers stays in the web's slot.

use smallvec::SmallVec;
use tinsel_ir::mir::Entity;
use tinsel_ir::tables::RegSet;

use super::problem::{Partner, Problem};
use super::{PieceId, SiteId, WebId};
use crate::analysis::{Point, Segment};
use crate::regalloc::registers::only;

impl<'b> Problem<'b> {
    pub fn cut(&mut self, id: PieceId) {
        let piece = self.pieces[id];
        self.webs[piece.web].is_split = true;
        if let [only] = *piece.segments
            && only.end < self.layout.block_at(only.start).extent.end
            && !self.layout.is_border(only.start)
            && !piece.sites.is_empty()
            && only == self.hull(piece.sites)
        {
            self.cut_within_block(id);
        } else if piece.regions_left == 0 || !self.cut_by_region(id) {
            self.cut_by_block(id);
        }
    }

    /// From the first of some sites to the last.
    fn hull(&self, sites: &[SiteId]) -> Segment {
        let last_few = sites.iter().rev().take_while(|&&site| self.step(site) == self.step(sites[sites.len() - 1]));
        let start = self.sites[sites[0]].point;
        Segment { start, end: last_few.map(|&site| self.sites[site].end()).max().unwrap_or(start) }
    }

    fn step(&self, site: SiteId) -> usize {
        self.sites[site].point.step()
    }

    /// Keeps only what lies between the sites of each block.
    pub fn cut_by_block(&mut self, id: PieceId) {
        let piece = self.pieces[id];
        self.webs[piece.web].is_split = true;
        let mut rest = piece.sites;
        while let Some(first) = rest.first().map(|&site| self.sites[site].point) {
            let live_until = Segment::find(piece.segments, first).map_or(first.next_step(), |segment| segment.end);
            let end = live_until.min(self.layout.block_at(first).extent.end);
            let (run, later) = rest.split_at(rest.partition_point(|&site| self.sites[site].point < end));
            self.keep_within_block(piece.web, run, end);
            rest = later;
        }
    }

    /// Keeps what lies between some sites of one block, where the web is live until `end`.
    pub fn keep_within_block(&mut self, web: WebId, sites: &'b [SiteId], end: Point) {
        if self.hull(sites).end == end && self.layout.is_border(end) || self.webs[web].load_length == 0.0 {
            self.keep_each_step(web, sites);
        } else {
            self.keep(web, sites);
        }
    }

    /// Keeps only what each instruction needs.
    pub fn give_up(&mut self, id: PieceId) {
        let piece = self.pieces[id];
        self.webs[piece.web].is_split = true;
        self.keep_each_step(piece.web, piece.sites);
    }

    fn keep_each_step(&mut self, web: WebId, mut sites: &'b [SiteId]) {
        while let Some(&first) = sites.first() {
            let (run, later) = sites.split_at(sites.iter().take_while(|&&s| self.step(s) == self.step(first)).count());
            self.keep(web, run);
            sites = later;
        }
    }

    /// Cuts at the long gaps between sites that no register is free across.
    fn cut_within_block(&mut self, id: PieceId) {
        let piece = self.pieces[id];
        let (mut free, units) = (piece.allowed, self.file.usable_units(self.webs[piece.web].class));
        // The places in `piece.sites` after each gap, with its length and whether a register is free up to there.
        let mut gaps = SmallVec::<[(usize, usize, bool); 8]>::new();
        for (place, pair) in piece.sites.windows(2).enumerate() {
            if self.step(pair[0]) == self.step(pair[1]) {
                continue;
            }
            let (before, after) = (&self.sites[pair[0]], &self.sites[pair[1]]);
            let across = [Segment { start: before.point, end: after.end() }];
            free = self.file.clear_of(free, self.occupancy.busy.among(units, &across));
            // Nothing is lost by cutting before a write.
            let length = if after.writes { usize::MAX / 2 } else { after.point.index() - before.point.index() };
            gaps.push((place + 1, length, !free.is_empty()));
            if free.is_empty() {
                free = piece.allowed;
            }
        }
        let Some(longest) = gaps.iter().filter(|gap| !gap.2).map(|gap| gap.1).max() else {
            return self.keep_each_step(piece.web, piece.sites);
        };
        let cuts = gaps.iter().filter(|gap| !gap.2 && gap.1 > longest / 2).map(|gap| gap.0);
        let mut start = 0;
        for end in cuts.chain([piece.sites.len()]) {
            self.keep(piece.web, &piece.sites[start..end]);
            start = end;
        }
    }

    /// Queues the piece that spans some sites, unless their instruction can do without a register.
    fn keep(&mut self, web: WebId, sites: &'b [SiteId]) {
        if let [site] = *sites
            && self.fold(site)
        {
            self.sites[site].piece = None;
            return;
        }
        let segments = self.scratch.alloc_slice_copy(&[self.hull(sites)]);
        let piece = self.new_piece(web, segments, sites, 0);
        self.enqueue(piece);
    }

    /// Lets a copy become a load or a store, if it can.
    fn fold(&mut self, id: SiteId) -> bool {
        let site = self.sites[id];
        let web = &self.webs[site.web];
        let other_side = match site.partners[0] {
            Partner::Reg(reg) => only(reg),
            Partner::Site(other) => self.allowed(other),
            Partner::None => RegSet::EMPTY,
        };
        if !site.may_fold || web.recipe.is_some() && !self.file.usable(web.class).includes(other_side) {
            self.sites[id].may_fold = false;
            return false;
        }
        if let Partner::Site(other) = site.partners[0] {
            self.sites[other].may_fold = false;
        }
        true
    }
}
