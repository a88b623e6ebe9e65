//! The main loop: each piece takes a free register, or one from lighter pieces, or is cut.

use smallvec::SmallVec;
use tinsel_selector::mir::Entity;
use tinsel_selector::tables::PhysReg;

use super::PieceId;
use super::costs::tune;
use super::problem::{Partner, Piece, Problem, Site};
use crate::analysis::{Point, Segment};

/// A piece evicts only those that it outweighs by this factor, which bounds how often a register changes hands.
const EVICTION_MARGIN: f32 = 1.1;

/// What a piece gains from each register that a partner has.
pub(super) type Hints = SmallVec<[(PhysReg, f32); 8]>;

impl Problem<'_> {
    /// Returns false if some operand could get no register.
    pub fn assign_all(&mut self) -> bool {
        for id in self.webs.keys() {
            let web = self.webs[id];
            if web.sites.is_empty() {
                continue;
            }
            let piece = self.new_piece(id, web.segments, web.sites, 0);
            if web.load_length == 0.0 { self.cut_by_block(piece) } else { self.enqueue(piece) }
        }
        while let Some((_, id)) = self.queue.pop() {
            self.pieces[id].is_queued = false;
            let piece = self.pieces[id];
            if piece.reg.is_some() || piece.has_groups && self.assign_with_group(id) {
                continue;
            }
            let hints = self.hints(&piece);
            if let Some(reg) = self.best_free(&piece, &hints).or_else(|| self.evict_for(&piece, &hints)) {
                self.give(id, reg);
            } else if piece.weight.is_infinite() {
                return false;
            } else if piece.is_deferred {
                self.cut(id);
            } else {
                self.pieces[id].is_deferred = true;
                self.enqueue(id);
            }
        }
        true
    }

    /// Pieces that want a particular machine register come first, then those that cross blocks, longest first, then
    /// the rest in program order, which packs them tightly.
    pub fn enqueue(&mut self, id: PieceId) {
        if std::mem::replace(&mut self.pieces[id].is_queued, true) {
            return;
        }
        let piece = &self.pieces[id];
        let (start, end) = (piece.segments[0].start, piece.segments[piece.segments.len() - 1].end);
        let is_local = end <= self.layout.block_at(start).extent.end;
        let wants_register = |&site| matches!(self.sites[site].partners[0], Partner::Reg(_));
        let is_hinted = piece.has_partners && piece.sites.iter().any(wants_register);
        let (rank, key) = match (piece.is_deferred, is_local) {
            (true, _) => (0, (piece.weight * piece.points as f32).to_bits()),
            _ if tune("ORDER", 1.0) == 1.0 => (1, piece.weight.to_bits()),
            _ if tune("ORDER", 1.0) == 2.0 => {
                (1, (piece.sites.len() as f32 / (piece.points as f32 + tune("OB", 4.0))).to_bits())
            }
            (false, true) => (if tune("ORDER", 1.0) >= 3.0 { 3 } else { 1 }, !(start.index() as u32)),
            (false, false) if tune("ORDER", 1.0) == 4.0 => (2, piece.weight.to_bits()),
            (false, false) => (2, piece.points),
        };
        let rank = if rank > 0 && is_hinted { rank + 4 } else { rank };
        self.queue.push((rank << 32 | u64::from(key), id));
    }

    #[inline]
    pub fn hints(&self, piece: &Piece) -> Hints {
        let mut hints = Hints::new();
        if !piece.has_partners {
            return hints;
        }
        for &site in piece.sites {
            let site = &self.sites[site];
            for partner in &site.partners {
                let reg = match *partner {
                    Partner::None => break,
                    Partner::Reg(reg) => reg,
                    Partner::Site(other) => match self.sites[other] {
                        Site { reg: Some(reg), web, .. } if web != site.web => reg,
                        _ => continue,
                    },
                };
                match hints.iter_mut().find(|hint| hint.0 == reg) {
                    Some(known) => known.1 += site.gain,
                    None if piece.allowed.contains(reg) => hints.push((reg, site.gain)),
                    None => {}
                }
            }
        }
        hints
    }

    /// What it costs for a piece to have a register, beside the best that could be with no partners.
    #[inline]
    pub fn price(&self, piece: &Piece, reg: PhysReg, hints: &Hints) -> f32 {
        let units = self.file.units(reg);
        let saving = match units.without(self.used).overlaps(self.callee_saved) {
            true if self.used.overlaps(self.callee_saved) => self.prices.further_save(),
            true => self.prices.first_save(),
            false => 0.0,
        };
        let encoding = if self.low.overlaps(units) { 0.0 } else { piece.high_cost };
        saving + encoding - hints.iter().find(|hint| hint.0 == reg).map_or(0.0, |hint| hint.1)
    }

    #[inline]
    pub fn best_free(&self, piece: &Piece, hints: &Hints) -> Option<PhysReg> {
        let busy = self.busy_in(piece);
        let is_free = |reg| !self.file.units(reg).overlaps(busy);
        let mut best = (f32::INFINITY, None);
        for &(reg, _) in hints.iter().filter(|hint| is_free(hint.0)) {
            let price = self.price(piece, reg, hints);
            best = if price < best.0 { (price, Some(reg)) } else { best };
        }
        let least = piece.high_cost.min(0.0);
        for reg in self.candidates(piece) {
            if best.0 <= least {
                break;
            }
            if is_free(reg) {
                let price = self.price(piece, reg, hints);
                best = if price < best.0 { (price, Some(reg)) } else { best };
            }
        }
        best.1
    }

    /// Frees the register whose heaviest holder is lightest.
    fn evict_for(&mut self, piece: &Piece, hints: &Hints) -> Option<PhysReg> {
        let choices = piece.allowed.0.count_ones();
        let mut best = (piece.weight / EVICTION_MARGIN, None);
        // Calls come soon in a long piece, and the walk over its rivals finds the rest.
        let start = Segment {
            end: piece.segments[0].end.min(Point::new(piece.segments[0].start.index() + 256)),
            ..piece.segments[0]
        };
        let fixed = self.occupancy.fixed.during(start);
        for reg in hints.iter().map(|hint| hint.0).chain(self.candidates(piece)) {
            if self.file.units(reg).overlaps(fixed) {
                continue;
            }
            let mut heaviest = 0.0f32;
            let is_better = self.all_rivals(piece, reg, |rival| {
                let rival = &self.pieces[rival];
                // Of two that cannot be cut, the one with more choices may yet find another register.
                let weight =
                    if rival.allowed.0.count_ones() > choices { rival.weight.min(f32::MAX) } else { rival.weight };
                heaviest = heaviest.max(weight);
                heaviest < best.0
            });
            if is_better {
                best = (heaviest, Some(reg));
            }
        }
        let reg = best.1?;
        let mut victims = SmallVec::<[PieceId; 8]>::new();
        self.all_rivals(piece, reg, |rival| {
            victims.push(rival);
            true
        });
        for victim in victims {
            if self.take_back(victim).is_some() {
                self.enqueue(victim);
            }
        }
        Some(reg)
    }
}
