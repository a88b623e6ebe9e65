//! Moves pieces to registers that save a copy or allow a short encoding, now that every partner has one.

use smallvec::SmallVec;
use tinsel_ir::tables::PhysReg;

use super::PieceId;
use super::problem::Problem;

/// The most pieces that are moved to make room for one.
const MAX_DISPLACED: usize = 3;
/// Steps for each point, beyond a start that covers any small function.
const BUDGET: (usize, usize) = (10, 10_000);

impl Problem<'_> {
    pub fn polish(&mut self) {
        self.budget = (BUDGET.0 * self.layout.point_count() + BUDGET.1) as isize;
        self.groups.keys().for_each(|id| _ = self.put_in_order(id));
        self.pieces.keys().for_each(|id| self.improve(id));
    }

    fn improve(&mut self, id: PieceId) {
        let piece = &self.pieces[id];
        let Some(current) = piece.reg else { return };
        let is_low = self.low.overlaps(self.file.units(current));
        if !piece.has_partners && (is_low || piece.high_cost == 0.0) {
            return;
        }
        let hints = self.hints(piece);
        if (is_low || piece.high_cost == 0.0) && hints.iter().all(|hint| hint.0 == current) || self.is_pinned(id) {
            return;
        }
        let price = self.price(piece, current, &hints);
        let mut better = SmallVec::<[_; 8]>::new();
        let fixed = self.occupancy.fixed.among(self.file.usable_units(self.webs[piece.web].class), piece.segments);
        let mut consider = |reg| {
            if self.file.units(reg).overlaps(fixed) {
                return;
            }
            let other = self.price(piece, reg, &hints) - price;
            if other < 0.0 && better.iter().all(|&(_, known)| known != reg) {
                better.push((other, reg));
            }
        };
        hints.iter().for_each(|hint| consider(hint.0));
        if !is_low && piece.high_cost > 0.0 {
            self.candidates(piece).filter(|&reg| self.low.overlaps(self.file.units(reg))).for_each(consider);
        }
        better.sort_by(|a, b| a.0.total_cmp(&b.0));
        better.into_iter().any(|(change, reg)| self.try_move(id, current, reg, change));
    }

    /// Moves a piece, and its rivals to wherever is free, if that keeps the `change` in price below nothing.
    fn try_move(&mut self, id: PieceId, from: PhysReg, to: PhysReg, mut change: f32) -> bool {
        let mut moves = SmallVec::<[(PieceId, PhysReg); MAX_DISPLACED + 2]>::new();
        moves.push((id, to));
        let is_possible = self.afford(self.pieces[id].work())
            && self.all_rivals(&self.pieces[id], to, |rival| {
                if moves.iter().all(|known| known.0 != rival) {
                    moves.push((rival, to));
                }
                // Rivals in one register are never live together, so they cannot take each other's refuge.
                self.pieces[rival].reg == Some(to) && moves.len() <= MAX_DISPLACED + 1
            });
        if !is_possible {
            return false;
        }
        for (rival, refuge) in &mut moves[1..] {
            if !self.afford(self.pieces[*rival].work()) || self.is_pinned(*rival) {
                return false;
            }
            let piece = &self.pieces[*rival];
            let mut busy = self.busy_in(piece);
            if self.all_rivals(piece, from, |holder| holder == id) {
                busy = busy.without(self.file.units(from)) | self.file.units(to);
            }
            if self.candidates(piece).all(|reg| self.file.units(reg).overlaps(busy)) {
                return false;
            }
            let hints = self.hints(piece);
            let Some((price, reg)) = self.cheapest(piece, &hints, busy) else { return false };
            (*refuge, change) = (reg, change + price - self.price(piece, to, &hints));
        }
        if change >= -self.prices.further_save() / 16.0 {
            return false;
        }
        moves.iter().for_each(|&(id, _)| _ = self.take_back(id));
        moves.iter().for_each(|&(id, reg)| self.give(id, reg));
        true
    }
}
