//! Turns a function into a [`Problem`].

use bumpalo::Bump;
use bumpalo::collections::Vec;
use tinsel_ir::mir::{Entity, EntityVec, Inst, Operand, Value};
use tinsel_ir::tables::{RegSet, UnitSet};
use tinsel_ir::{Result, op};

use super::coalesce::{Coalescer, Member};
use super::costs::Prices;
use super::encodings::{Encodings, Wishes};
use super::layout::{BlockSpan, Layout};
use super::occupancy::Occupancy;
use super::problem::{Allowed, Partner, Problem, Site, Storage, Web};
use super::{SiteId, WebId};
use crate::analysis::{Liveness, Point, Segment};
use crate::regalloc::constraints::Mention;
use crate::regalloc::{Constraints, Rewriter};

/// Optional work may take this many steps for each point, beyond a start that covers any small function.
const BUDGET: (usize, usize) = (40, 10_000);

/// A copy between values, as the sites that write and read.
struct Copy {
    cost: f32,
    to: SiteId,
    from: SiteId,
}

struct Scan<'s, 'a, 'b> {
    out: &'s mut Rewriter<'a>,
    liveness: &'b Liveness,
    prices: Prices,
    sites: &'s mut EntityVec<SiteId, Site>,
    encodings: &'s mut Encodings,
    occupancy: &'s mut Occupancy,
    /// For each site.
    values: Vec<'b, Value>,
    narrowed: Vec<'b, RegSet>,
    coalescer: Coalescer<'b>,
    copies: Vec<'b, Copy>,
    /// Values that have to be in one web.
    bound: Vec<'b, (Value, Value)>,
    /// For each unit, the point from which its contents as a machine register have not been marked as held.
    held_until: [Point; UnitSet::CAPACITY],
    scratch: &'b Bump,
}

pub(super) fn build<'a: 'b, 'b>(
    out: &mut Rewriter<'a>,
    needs: &mut Constraints,
    layout: &'b Layout<'b>,
    liveness: &'b Liveness,
    prices: Prices,
    storage: &'b mut Storage,
    scratch: &'b Bump,
) -> Result<Problem<'b>> {
    let Storage { sites, encodings, occupancy, network, queue, cutting } = storage;
    sites.clear();
    queue.clear();
    encodings.reset(out.rules, out.file);
    occupancy.reset(layout.point_count(), out.file.allocatable());
    let members = scratch.alloc_slice_fill_with(out.function.value_count(), |index| {
        let contents = Value::new(index);
        Member { segments: liveness.interval(contents), contents, allowed: RegSet::ALL }
    });
    let mut scan = Scan {
        out,
        liveness,
        prices,
        sites,
        encodings,
        occupancy,
        values: Vec::with_capacity_in(layout.point_count() * 3 / 2, scratch),
        narrowed: Vec::new_in(scratch),
        coalescer: Coalescer::new(members, scratch),
        copies: Vec::new_in(scratch),
        bound: Vec::new_in(scratch),
        held_until: [Point::default(); UnitSet::CAPACITY],
        scratch,
    };
    let [mut redundant, mut doubtful] = [(); 2].map(|()| Vec::with_capacity_in(layout.point_count() / 8, scratch));
    for block in layout.blocks {
        let mut next = scan.out.function.first_inst(block.block);
        while let Some(inst) = next {
            next = scan.out.function.next(inst);
            if scan.out.function.opcode(inst) == op::G_PHI {
                let result = scan.out.function.result(inst);
                scan.bound.extend(scan.out.function.phi_inputs(inst).map(|input| (result, input.0)));
                redundant.push(inst);
            } else {
                if matches!(scan.out.function.opcode(inst), op::COPY | op::G_IMPLICIT_DEF) {
                    doubtful.push(inst);
                }
                needs.gather(scan.out.function, inst, scan.out.rules, scan.out.file)?;
                scan.visit(inst, block, needs);
            }
        }
    }
    scan.coalesce();
    let mut watched = Vec::new_in(scratch);
    let (webs, narrowed) = (scan.gather_webs(&mut redundant, &mut watched), scan.narrowed.into_bump_slice());
    let (rules, file, low) = (out.rules, out.file, out.request.machine.compact());
    Ok(Problem {
        rules,
        file,
        layout,
        scratch,
        prices,
        low,
        callee_saved: out.request.saved,
        used: out.written(),
        sites,
        narrowed,
        pieces: EntityVec::with_capacity(webs.len() * 3 / 2),
        webs,
        groups: EntityVec::default(),
        occupancy,
        network,
        queue,
        cutting,
        redundant,
        doubtful,
        watched,
        budget: (BUDGET.0 * layout.point_count() + BUDGET.1) as isize,
    })
}

impl<'b> Scan<'_, '_, 'b> {
    fn visit(&mut self, inst: Inst, block: &BlockSpan, needs: &Constraints) {
        let (point, opcode) = (self.liveness.point(inst), self.out.function.opcode(inst));
        // Terminators share a step, so what one writes may be written before the next reads.
        let is_terminator = point == block.last_gap();
        let precedes_terminator = is_terminator && self.out.function.next(inst).is_some();
        self.hold_machine_registers(needs, point, block, precedes_terminator);
        let first_input = self.sites.len();
        let (rules, file) = (self.out.rules, self.out.file);
        let mut wishes = self.encodings.wishes(opcode, self.out.function.operands(inst), rules, file);
        if wishes.ties != 0 {
            let wished = needs.inputs.iter().filter(|input| wishes.ties >> input.index & 1 != 0);
            let dying = wished.filter(|input| !self.liveness.is_live_at(input.value, point.writing()));
            wishes.ties &= dying.fold(0, |places, input| places | 1 << input.index);
        }
        let likes_low = wishes.likes_low && (wishes.ties != 0 || !wishes.needs_tie);
        let high_cost =
            if likes_low { self.prices.high_register(needs.inputs.len() + needs.results.len()) } else { 0.0 };
        let site = |mention: &Mention, point, writes| Site {
            allowed: Allowed::Class(mention.class),
            point,
            inst,
            index: mention.index as u16,
            writes,
            is_dropped: false,
            is_undefined: opcode == op::G_IMPLICIT_DEF,
            is_from_nothing: needs.inputs.is_empty(),
            may_fold: opcode == op::G_IMPLICIT_DEF,
            high_cost,
            reg: None,
            web: WebId::new(0),
            piece: None,
            group: None,
            cost: block.cost,
            partners: [Partner::None; 2],
            gain: block.cost,
        };
        for input in &needs.inputs {
            self.add(site(input, point, false), input);
            if let Some(result) = input.tied_to.map(|result| &needs.results[usize::from(result)]) {
                self.bound.push((result.value, input.value));
                if result.early || is_terminator {
                    self.adjust(input.value, |segments| segments[0].end = point);
                }
            }
        }
        for result in &needs.results {
            let is_early = result.early || is_terminator;
            self.add(site(result, if is_early { point } else { point.writing() }, true), result);
            if is_early {
                self.adjust(result.value, |segments| segments[0].start = point);
            }
        }
        if opcode == op::COPY {
            self.pair_copy(inst, first_input);
        } else if wishes.ties != 0 && needs.results.len() == 1 {
            self.pair_two_address(wishes, first_input, needs);
        }
    }

    #[inline]
    fn add(&mut self, mut site: Site, &Mention { value, class, allowed, .. }: &Mention) {
        let member = &mut self.coalescer.members[value.index()];
        member.allowed = member.allowed & allowed;
        if allowed != self.out.file.usable(class) {
            site.allowed = Allowed::Narrowed(self.narrowed.len() as u32);
            self.narrowed.push(allowed);
        }
        self.sites.push(site);
        self.values.push(value);
    }

    fn adjust(&mut self, value: Value, change: impl FnOnce(&mut [Segment])) {
        let member = &mut self.coalescer.members[value.index()];
        let segments = self.scratch.alloc_slice_copy(member.segments);
        change(segments);
        member.segments = segments;
    }

    #[inline]
    fn hold_machine_registers(&mut self, needs: &Constraints, point: Point, block: &BlockSpan, is_early: bool) {
        for unit in needs.reads.indices() {
            let start = std::mem::replace(&mut self.held_until[unit], point).max(block.extent.start).min(point);
            self.occupancy.fix(UnitSet::only(unit), Segment { start, end: point.writing() });
        }
        self.out.note_written(needs.writes);
        let writes = needs.writes & self.out.file.allocatable();
        if !writes.is_empty() {
            let start = if is_early { point } else { point.writing() };
            self.occupancy.fix(writes, Segment { start, end: point.next_step() });
            writes.indices().for_each(|unit| self.held_until[unit] = start);
        }
    }

    fn pair_copy(&mut self, inst: Inst, first_site: usize) {
        let (function, file, rules) = (&*self.out.function, self.out.file, self.out.rules);
        let size = |operand: Operand| match operand {
            Operand::Reg(reg) if file.allocatable().overlaps(file.units(reg)) => {
                Some(u32::from(rules.register(reg).bits) / 8)
            }
            _ => Some(self.out.spill_size(function.class(operand.value()?)?)),
        };
        let &[to, from] = function.operands(inst) else { return };
        let classes = [to, from].map(|operand| function.class(operand.value()?));
        let may_fold = classes[0].is_some() && classes[0] == classes[1] || size(to) == size(from);
        let (first, second) = (SiteId::new(first_site), SiteId::new(first_site + 1));
        let mut pair = |site: SiteId, partner| {
            (self.sites[site].partners[0], self.sites[site].may_fold) = (partner, may_fold);
        };
        match (to, from) {
            (Operand::Value(to), Operand::Value(from)) => {
                pair(first, Partner::Site(second));
                pair(second, Partner::Site(first));
                if may_fold {
                    self.coalescer.members[to.index()].contents = self.coalescer.members[from.index()].contents;
                    self.copies.push(Copy { cost: self.sites[first].cost, to: second, from: first });
                }
            }
            (Operand::Value(_), Operand::Reg(reg)) | (Operand::Reg(reg), Operand::Value(_)) => {
                pair(first, Partner::Reg(reg))
            }
            _ => {}
        }
    }

    /// Pairs a result with the inputs that die here and that a short form could tie it to.
    fn pair_two_address(&mut self, wishes: Wishes, first_input: usize, needs: &Constraints) {
        let (result, gain) =
            (SiteId::new(first_input + needs.inputs.len()), self.prices.three_addresses(wishes.needs_tie));
        let tied = needs.inputs.iter().enumerate().filter(|(_, input)| wishes.ties >> input.index & 1 != 0);
        for (place, (offset, _)) in tied.take(2).enumerate() {
            let input = SiteId::new(first_input + offset);
            (self.sites[result].partners[place], self.sites[result].gain) = (Partner::Site(input), gain);
            (self.sites[input].partners[0], self.sites[input].gain) = (Partner::Site(result), gain);
        }
    }

    fn coalesce(&mut self) {
        self.bound.iter().for_each(|&(a, b)| self.coalescer.join(a, b, true));
        // After a second return, a value that seemed dead is read again, so nothing else may have used its slot.
        if self.out.function.attributes.calls_returns_twice {
            return;
        }
        self.copies.sort_unstable_by_key(|copy| (!copy.cost.to_bits(), copy.to));
        for copy in &self.copies {
            let (to, from) = (self.values[copy.to.index()], self.values[copy.from.index()]);
            // In a web with other definitions, a constant could no longer be made again.
            if self.out.function.uses(from) == 1 || self.out.recipe(from).is_none() {
                self.coalescer.join(to, from, false);
            }
        }
    }

    fn gather_webs(
        &mut self,
        redundant: &mut Vec<'b, Inst>,
        watched: &mut Vec<'b, (WebId, SiteId, Value)>,
    ) -> EntityVec<WebId, Web<'b>> {
        for &Copy { to, from, .. } in &self.copies {
            if self.coalescer.leader(self.values[to.index()]) == self.coalescer.leader(self.values[from.index()]) {
                (self.sites[to].is_dropped, self.sites[from].is_dropped) = (true, true);
                redundant.push(self.sites[to].inst);
            }
        }
        let ids = self.scratch.alloc_slice_fill_copy(self.out.function.value_count(), None);
        let mut webs: EntityVec<WebId, Web> = EntityVec::with_capacity(self.sites.len() / 2);
        // For each web, its first value, how many sites it has, and whether they all see what the first made of nothing.
        let mut tallies = Vec::with_capacity_in(self.sites.len() / 2, self.scratch);
        for id in self.sites.keys() {
            let (site, value) = (&mut self.sites[id], self.values[id.index()]);
            let (leader, class) = (self.coalescer.leader(value), self.out.function.class(value));
            let Some(class) = class.filter(|_| !site.is_dropped) else { continue };
            site.web = *ids[leader.index()].get_or_insert_with(|| {
                tallies.push((value, 0, site.is_from_nothing));
                let segments = self.coalescer.segments(leader);
                webs.push(Web {
                    segments,
                    sites: &[],
                    class,
                    recipe: None,
                    load_length: 1.0,
                    has_short_load: true,
                    store_cost: 0.0,
                    is_split: false,
                })
            });
            let (first, count, is_uniform) = &mut tallies[site.web.index()];
            let contents = |value: Value| self.coalescer.members[value.index()].contents;
            *is_uniform = *is_uniform && site.writes == (*count == 0) && contents(value) == contents(*first);
            *count += 1;
            webs[site.web].store_cost += if site.writes && !site.is_undefined { site.cost } else { 0.0 };
        }
        if let Some(debug) = &self.out.function.debug {
            for copy in self.copies.iter().filter(|copy| debug.values.is_needed_phi(self.values[copy.to.index()])) {
                let web = ids[self.coalescer.leader(self.values[copy.from.index()]).index()];
                watched.extend(web.map(|web| (web, copy.from, self.values[copy.to.index()])));
            }
        }
        let mut total = 0;
        tallies.iter_mut().for_each(|tally| (tally.1, total) = (total, total + tally.1));
        let lists = self.scratch.alloc_slice_fill_copy(total, SiteId::new(0));
        for (id, site) in self.sites.iter().filter(|(_, site)| !site.is_dropped) {
            let next = &mut tallies[site.web.index()].1;
            (lists[*next], *next) = (id, *next + 1);
        }
        let (lists, mut start): (&'b [SiteId], _) = (lists, 0);
        for (web, (value, end, is_uniform)) in webs.values_mut().iter_mut().zip(tallies) {
            web.sites = &lists[std::mem::replace(&mut start, end)..end];
            if is_uniform && let Some(recipe) = self.out.recipe(value) {
                let segments = self.scratch.alloc_slice_copy(web.segments);
                segments[0].start = segments[0].start.reading();
                self.sites[web.sites[0]].is_dropped = true;
                let load_length = self.out.length(recipe) as f32;
                *web = Web {
                    segments,
                    sites: &web.sites[1..],
                    recipe: Some(recipe),
                    load_length,
                    has_short_load: self.sites[web.sites[0]].high_cost > 0.0,
                    store_cost: 0.0,
                    ..*web
                };
                redundant.push(recipe);
            }
        }
        webs
    }
}
