//! Writes a finished allocation into the function.

use smallvec::SmallVec;
use tinsel_ir::mir::{Entity, Inst, Position, Slot};
use tinsel_ir::tables::PhysReg;

use super::problem::Problem;
use super::transfers::{Action, Transfer};
use super::{WebId, homes, slots};
use crate::regalloc::Rewriter;

struct Writer<'w, 'a, 'b> {
    out: &'w mut Rewriter<'a>,
    problem: &'w Problem<'b>,
    slots: &'b [Option<Slot>],
}

pub(super) fn apply(out: &mut Rewriter, problem: &Problem, transfers: &[Transfer]) {
    let is_stored = problem.scratch.alloc_slice_fill_copy(problem.webs.len(), false);
    let in_memory = transfers.iter().filter(|transfer| !matches!(transfer.action, Action::CopyFrom(_)));
    in_memory.for_each(|transfer| is_stored[transfer.web.index()] = true);
    let mut folded = bumpalo::collections::Vec::new_in(problem.scratch);
    for site in problem.sites.values().iter().filter(|site| !site.is_dropped) {
        if let Some(reg) = site.reg {
            out.function.put_register(out.function.place_of_operands(site.inst), site.index.into(), site.writes, reg);
            if site.writes && !site.is_undefined {
                out.note_written(out.file.units(reg));
            }
        } else if !site.is_undefined {
            is_stored[site.web.index()] = true;
            folded.push(site);
        }
    }
    let slots = slots::assign(out, problem, is_stored);
    homes::note(out.function, problem, slots);
    let mut writer = Writer { out, problem, slots };
    for gap in transfers.chunk_by(|a, b| a.gap == b.gap) {
        problem.layout.inst_at(gap[0].gap).into_iter().for_each(|inst| writer.fill_gap(inst, gap));
    }
    for site in folded {
        let at = Position::Before(site.inst);
        match writer.out.function.operand(site.inst, usize::from(site.writes)).reg() {
            Some(reg) if site.writes => writer.store(at, reg, site.web),
            Some(reg) => writer.load(at, reg, site.web),
            None => continue,
        }
        writer.out.function.remove(site.inst);
    }
    problem.redundant.iter().for_each(|&inst| out.function.remove(inst));
    for &inst in &problem.doubtful {
        let is_idle = !matches!(out.function.operands(inst), [to, from] if to.reg() != from.reg());
        if is_idle && out.function.block_of(inst).is_some() {
            out.function.remove(inst);
        }
    }
}

impl Writer<'_, '_, '_> {
    fn load(&mut self, at: Position, reg: PhysReg, web: WebId) {
        match (self.problem.webs[web].recipe, self.slots[web.index()]) {
            (Some(recipe), _) => self.out.rematerialize(at, reg, recipe),
            (None, slot) => self.out.reload(at, reg, slot.expect("a web that is loaded has a slot")),
        }
    }

    fn store(&mut self, at: Position, reg: PhysReg, web: WebId) {
        self.out.spill(at, reg, self.slots[web.index()].expect("a web that is stored has a slot"));
    }

    fn fill_gap(&mut self, before: Inst, transfers: &[Transfer]) {
        let at = Position::Before(before);
        let mut copies = SmallVec::<[(PhysReg, PhysReg, WebId); 8]>::new();
        for &Transfer { action, reg, web, .. } in transfers {
            if !matches!(action, Action::CopyFrom(_)) {
                self.copy_at_once(at, &mut copies);
            }
            match action {
                Action::Store | Action::LateStore => self.store(at, reg, web),
                Action::CopyFrom(from) => copies.push((reg, from, web)),
                Action::Load => self.load(at, reg, web),
            }
        }
        self.copy_at_once(at, &mut copies);
    }

    /// Makes copies as if they all read before any wrote. A cycle is broken through memory.
    fn copy_at_once(&mut self, at: Position, copies: &mut SmallVec<[(PhysReg, PhysReg, WebId); 8]>) {
        let mut parked = SmallVec::<[(PhysReg, Slot); 2]>::new();
        let file = self.out.file;
        while !copies.is_empty() {
            let is_unread = |to| copies.iter().all(|other| !file.units(other.1).overlaps(file.units(to)));
            let ready = copies.iter().position(|copy| is_unread(copy.0));
            let (to, from, web) = copies.remove(ready.unwrap_or(0));
            if ready.is_some() {
                self.out.copy(at, to, from);
            } else {
                let size = self.out.spill_size(self.problem.webs[web].class);
                let slot = self.slots[web.index()].unwrap_or_else(|| self.out.new_slot(size));
                self.out.spill(at, from, slot);
                parked.push((to, slot));
            }
        }
        parked.into_iter().for_each(|(to, slot)| self.out.reload(at, to, slot));
    }
}
