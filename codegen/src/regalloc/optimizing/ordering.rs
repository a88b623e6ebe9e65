//! Gives the members of a group their registers together, in the order that the target asked for.

use bumpalo::collections::Vec;
use smallvec::SmallVec;
use tinsel_ir::mir::Entity;
use tinsel_ir::tables::{PhysReg, RegSet, UnitSet};

use super::problem::{Group, Problem};
use super::{GroupId, PieceId, SiteId};
use crate::analysis::Liveness;
use crate::regalloc::registers::only;
use crate::regalloc::{GroupOrder, Groups};

/// Registers for the first members of a group.
#[derive(Clone, Copy, Default)]
struct Choice {
    price: f32,
    regs: RegSet,
    units: UnitSet,
    last: Option<PhysReg>,
}

fn cheapest_of<'c>(choices: impl Iterator<Item = &'c Choice>) -> Option<Choice> {
    choices.min_by(|a, b| a.price.total_cmp(&b.price)).copied()
}

impl Problem<'_> {
    pub fn add_groups(&mut self, groups: &Groups, liveness: &Liveness) {
        for (order, members) in groups.iter() {
            let all = self.sites.values();
            let found = members.iter().filter_map(|&(inst, index)| {
                let step = liveness.point(inst).step();
                let first = all.partition_point(|site| site.point.step() < step);
                let mut of_step = (first..all.len()).take_while(|&id| all[id].point.step() == step);
                of_step.find(|&id| all[id].inst == inst && usize::from(all[id].index) == index && !all[id].is_dropped)
            });
            let sites = Vec::from_iter_in(found.map(SiteId::new), self.scratch).into_bump_slice();
            if sites.len() == members.len() && sites.len() > 1 {
                let id = self.groups.push(Group { order, sites });
                sites.iter().for_each(|&site| self.sites[site].group = Some(id));
            }
        }
    }

    #[inline]
    fn follows(&self, order: GroupOrder, before: PhysReg, after: PhysReg) -> bool {
        let [before, after] = [before, after].map(|reg| u32::from(self.rules.register(reg).number));
        after == before + 1 || order == GroupOrder::Ascending && after > before
    }

    fn is_in_order(&self, id: GroupId) -> bool {
        let Group { order, sites } = self.groups[id];
        sites.windows(2).all(|pair| match (self.sites[pair[0]].reg, self.sites[pair[1]].reg) {
            (Some(before), Some(after)) => self.follows(order, before, after),
            _ => false,
        })
    }

    /// Whether a piece is in a group that has what it asked for.
    #[inline]
    pub fn is_pinned(&self, id: PieceId) -> bool {
        let piece = &self.pieces[id];
        piece.has_groups && piece.sites.iter().filter_map(|&site| self.sites[site].group).any(|g| self.is_in_order(g))
    }

    /// Gives a waiting piece a register along with the rest of its first group, if it can.
    pub fn assign_with_group(&mut self, id: PieceId) -> bool {
        let group = self.pieces[id].sites.iter().find_map(|&site| self.sites[site].group);
        group.is_some_and(|group| self.put_in_order(group))
    }

    /// Moves the members of a group to free registers, if that puts them in order and pays.
    pub fn put_in_order(&mut self, id: GroupId) -> bool {
        let Group { order, sites } = self.groups[id];
        let members: SmallVec<[PieceId; 16]> = sites.iter().filter_map(|&site| self.sites[site].piece).collect();
        let is_repeat = |place: usize| members[..place].contains(&members[place]);
        if members.len() < sites.len()
            || self.is_in_order(id)
            || !self.afford(members.iter().map(|&member| members.len() + self.pieces[member].work()).sum())
            || (0..members.len()).any(is_repeat)
        {
            return false;
        }
        let (mut choices, mut longer) = (bumpalo::vec![in self.scratch; Choice::default()], Vec::new_in(self.scratch));
        let pinned: SmallVec<[bool; 16]> = members.iter().map(|&member| self.is_pinned(member)).collect();
        let former: SmallVec<[_; 16]> = members.iter().map(|&member| self.take_back(member)).collect();
        let mut to_beat = self.sites[sites[0]].cost * (sites.len() - 1) as f32;
        for ((&member, &former), is_pinned) in members.iter().zip(&former).zip(pinned) {
            let piece = &self.pieces[member];
            let hints = self.hints(piece);
            let busy = self.busy_in(piece);
            let apart = || self.cheapest(piece, &hints, busy).map_or(0.0, |best| best.0);
            to_beat += former.map_or_else(apart, |reg| self.price(piece, reg, &hints));
            for reg in self.candidates(piece).filter(|&reg| !is_pinned || former == Some(reg)) {
                let units = self.file.units(reg);
                let suits = |choice: &&Choice| {
                    !units.overlaps(choice.units) && choice.last.is_none_or(|last| self.follows(order, last, reg))
                };
                if !units.overlaps(busy)
                    && let Some(best) = cheapest_of(choices.iter().filter(suits))
                {
                    let price = best.price + self.price(piece, reg, &hints);
                    longer.push(Choice {
                        price,
                        regs: best.regs | only(reg),
                        units: best.units | units,
                        last: Some(reg),
                    });
                }
            }
            std::mem::swap(&mut choices, &mut longer);
            longer.clear();
        }
        let best = cheapest_of(choices.iter()).filter(|best| best.price < to_beat);
        let mut regs = former;
        if let Some(best) = best {
            regs = best.regs.indices().map(|index| Some(PhysReg(index as u8))).collect();
            regs.sort_by_key(|reg| reg.map(|reg| self.rules.register(reg).number));
        }
        for (&member, reg) in members.iter().zip(regs) {
            reg.into_iter().for_each(|reg| self.give(member, reg));
        }
        best.is_some()
    }
}
