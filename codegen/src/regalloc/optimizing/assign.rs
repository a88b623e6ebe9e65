//! The main loop: each piece takes a free register, or one from lighter pieces, or is cut.

use smallvec::SmallVec;
use tinsel_ir::mir::Entity;
use tinsel_ir::tables::{PhysReg, UnitSet};

use super::PieceId;
use super::problem::{Partner, Piece, Problem, Site};
use crate::analysis::{Point, Segment};

/// A piece evicts only those that it outweighs by this factor, which bounds how often a register changes hands.
const EVICTION_MARGIN: f32 = 1.1;
/// Trying a piece with more points than this takes time in proportion to them.
const LONG: u32 = 1024;
/// How many long pieces are tried for each point, on average. The rest, which are the lightest, live in memory.
const MAX_LONG_TRIES: usize = 200;
/// How many times the same code may be cut by region.
const MAX_REGIONS: u8 = 2;
/// How far into a piece machine registers are looked for at once. The walk over its rivals finds the rest.
const GLANCE: usize = 256;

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
            let piece = self.new_piece(id, web.segments, web.sites, MAX_REGIONS);
            if web.load_length == 0.0 { self.cut_by_block(piece) } else { self.enqueue(piece) }
        }
        let mut long_budget = MAX_LONG_TRIES * self.layout.point_count();
        while let Some((_, id)) = self.queue.pop() {
            self.pieces[id].is_queued = false;
            let piece = self.pieces[id];
            if piece.reg.is_some() || piece.has_groups && self.assign_with_group(id) {
                continue;
            }
            if piece.points > LONG {
                let Some(left) = long_budget.checked_sub(piece.points as usize) else {
                    self.give_up(id);
                    continue;
                };
                long_budget = left;
            }
            let hints = self.hints(&piece);
            let free = self.best_free(&piece, &hints);
            if let Some(reg) = if free.is_some() || piece.is_deferred { free } else { self.evict_for(&piece, &hints) } {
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

    /// Pieces that want a particular machine register come first, and those that wait to be cut last. Otherwise the
    /// heaviest does, so that few are evicted.
    #[inline]
    pub fn enqueue(&mut self, id: PieceId) {
        let piece = &mut self.pieces[id];
        if std::mem::replace(&mut piece.is_queued, true) {
            return;
        }
        let (rank, key) = match piece.is_deferred {
            true => (0, piece.weight * piece.points as f32),
            false => (1 + u64::from(piece.wants_register), piece.weight),
        };
        self.queue.push((rank << 32 | u64::from(key.to_bits()), id));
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
        self.cheapest(piece, hints, self.busy_in(piece)).map(|best| best.1)
    }

    /// The best register that has none of the `busy` units, with its price.
    #[inline]
    pub fn cheapest(&self, piece: &Piece, hints: &Hints, busy: UnitSet) -> Option<(f32, PhysReg)> {
        let is_free = |reg| !self.file.units(reg).overlaps(busy);
        let mut best = (f32::INFINITY, None);
        for &(reg, _) in hints.iter().filter(|hint| is_free(hint.0)) {
            let price = self.price(piece, reg, hints);
            best = if price < best.0 { (price, Some(reg)) } else { best };
        }
        for reg in self.candidates(piece) {
            if best.0 <= 0.0 {
                break;
            }
            if is_free(reg) {
                let price = self.price(piece, reg, hints);
                best = if price < best.0 { (price, Some(reg)) } else { best };
            }
        }
        best.1.map(|reg| (best.0, reg))
    }

    /// Frees the register whose heaviest holder is lightest.
    fn evict_for(&mut self, piece: &Piece, hints: &Hints) -> Option<PhysReg> {
        let choices = piece.allowed.len();
        let mut best = (piece.weight / EVICTION_MARGIN, None);
        let start = Segment {
            end: piece.segments[0].end.min(Point::new(piece.segments[0].start.index() + GLANCE)),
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
                let weight = if rival.allowed.len() > choices { rival.weight.min(f32::MAX) } else { rival.weight };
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
