//! Moves pieces to registers that save a copy or allow a short encoding, now that every partner has one.

use smallvec::SmallVec;
use tinsel_selector::tables::PhysReg;

use super::PieceId;
use super::costs::tune;
use super::problem::Problem;

/// The most pieces that are moved to make room for one.
const MAX_DISPLACED: usize = 3;

impl Problem<'_> {
    pub fn polish(&mut self) {
        self.budget =
            self.budget.max(0).min(tune("PB", 50.0) as isize * self.layout.point_count() as isize + 10_000) + 1000;
        self.groups.keys().for_each(|id| _ = self.put_in_order(id));
        for _ in 0..tune("ROUNDS", 1.0) as usize {
            for id in self.pieces.keys() {
                self.improve(id);
            }
        }
    }

    fn improve(&mut self, id: PieceId) {
        let piece = self.pieces[id];
        let Some(current) = piece.reg else { return };
        let is_low = self.low.overlaps(self.file.units(current));
        if !piece.has_partners && (is_low || piece.high_cost <= 0.0) {
            return;
        }
        let hints = self.hints(&piece);
        let price = self.price(&piece, current, &hints);
        let mut better = SmallVec::<[_; 8]>::new();
        let mut consider = |reg| {
            let other = self.price(&piece, reg, &hints);
            if other < price && better.iter().all(|&(_, known)| known != reg) {
                better.push((other, reg));
            }
        };
        hints.iter().for_each(|hint| consider(hint.0));
        if !is_low && piece.high_cost > 0.0 {
            self.candidates(&piece).filter(|&reg| self.low.overlaps(self.file.units(reg))).for_each(consider);
        }
        better.sort_by(|a, b| a.0.total_cmp(&b.0));
        better.into_iter().any(|(_, reg)| self.try_move(id, reg));
    }

    /// Moves a piece, and its rivals to wherever is free, if that is cheaper on the whole.
    fn try_move(&mut self, id: PieceId, reg: PhysReg) -> bool {
        let mut moved = SmallVec::<[PieceId; MAX_DISPLACED + 2]>::from_slice(&[id]);
        let is_possible = self.all_rivals(&self.pieces[id], reg, |rival| {
            if !moved.contains(&rival) {
                moved.push(rival);
            }
            moved.len() <= tune("DISP", MAX_DISPLACED as f32) as usize + 1
        });
        if !is_possible
            || !self.afford(moved.iter().map(|&id| self.pieces[id].work()).sum())
            || moved.iter().any(|&id| self.is_pinned(id))
        {
            return false;
        }
        let (used, mut change) = (self.used, 0.0);
        let mut former = SmallVec::<[PhysReg; MAX_DISPLACED + 2]>::new();
        for &id in &moved {
            former.extend(self.take_back(id));
            change -= self.price(&self.pieces[id], former[former.len() - 1], &self.hints(&self.pieces[id]));
        }
        let all_placed = moved.iter().all(|&other| {
            let (piece, hints) = (&self.pieces[other], self.hints(&self.pieces[other]));
            let Some(reg) = (if other == id { Some(reg) } else { self.best_free(piece, &hints) }) else { return false };
            change += self.price(piece, reg, &hints);
            self.give(other, reg);
            true
        });
        if all_placed && change < -self.prices.further_save() / 16.0 {
            return true;
        }
        moved.iter().for_each(|&id| _ = self.take_back(id));
        moved.iter().zip(former).for_each(|(&id, reg)| self.give(id, reg));
        self.used = used;
        false
    }
}
