//! Which register or spill slot holds each value that a variable needs, at each final instruction.
//!
//! A place holds a value if it does so on every way there. Facts start at the instructions that define values, and at the
//! edges where a phi takes its input, so no pass after allocation can make one false by what it does not know.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::debug::{FunctionDebug, Held, Home, Stage};
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Block, EntityVec, Function, Value};
use tinsel_ir::op;
use tinsel_ir::tables::{Props, RuleSet, UnitSet};

use super::Shown;
use super::facts::{Fact, State};
use super::routes::{Fate, Routes};
use super::transfers::{Place, Source, Transfers};
use crate::unwind::registers::Registers;

/// Some instructions, by their numbers, at which a value is in one place.
#[derive(Clone)]
pub(super) struct Stay {
    pub insts: Range<usize>,
    pub place: Place,
    /// The place holds so much more than the value.
    pub excess: i32,
    /// The one instruction is a call that spoils the place.
    pub ends_in_call: bool,
}

struct Flow<'a> {
    function: &'a Function,
    debug: &'a FunctionDebug,
    rules: &'a RuleSet,
    routes: Routes<'a>,
    transfers: Transfers,
    /// For each instruction, unless it stands among those of an earlier block.
    stages: Vec<Stage>,
    insts: EntityVec<Block, Range<usize>>,
    /// The selected block that begins where each final one does, and its first instruction.
    begins: EntityVec<Block, Option<(Block, usize)>>,
    /// Nothing of an instruction's selected block runs before it.
    is_start: Vec<bool>,
    /// Only the last walk lists these.
    stays: Option<Vec<(Value, Stay)>>,
}

/// The stays of each value, in order and apart. It takes their moments from instructions that can show no values.
pub(super) fn find(
    function: &Function,
    debug: &FunctionDebug,
    code: &mut [Shown],
    registers: &Registers,
) -> FxHashMap<Value, Vec<Stay>> {
    let (Some(cfg), Some(entry)) = (&debug.values.cfg, function.entry()) else { return FxHashMap::default() };
    let mut flow = Flow::new(function, debug, cfg, code, registers);
    let blocks = Vec::from_iter(function.blocks());
    let mut positions: EntityVec<Block, usize> = table(function.block_count(), 0);
    blocks.iter().enumerate().for_each(|(position, &block)| positions[block] = position);
    let mut on_entry: Vec<Option<State>> = vec![None; blocks.len()];
    let arrived = |&(reg, value): &(_, Value)| Fact::new(Place::Reg(reg), Held::Value(value));
    let mut facts = Vec::from_iter(debug.values.arguments.iter().map(arrived));
    facts.sort_unstable_by_key(Fact::key);
    on_entry[0] = Some(State { facts, within: Some(entry) });
    let (mut pending, mut position) = (BTreeSet::from([0]), 0);
    while let Some(&next) = pending.range(position..).next().or(pending.first()) {
        position = next;
        pending.remove(&position);
        flow.walk(blocks[position], on_entry[position].clone().unwrap_or_default(), code, |to, mut state| {
            state.facts.sort_unstable_by_key(Fact::key);
            state.facts.dedup_by_key(|fact| fact.key());
            let has_changed = match &mut on_entry[positions[to]] {
                Some(known) => known.meet(&state),
                unknown => unknown.replace(state).is_none(),
            };
            pending.extend(has_changed.then_some(positions[to]));
        });
    }
    flow.stays = Some(Vec::new());
    for (&block, state) in blocks.iter().zip(on_entry) {
        state.into_iter().for_each(|state| flow.walk(block, state, code, |_, _| {}));
    }
    let mut stays = flow.stays.unwrap_or_default();
    stays.sort_unstable_by_key(|(value, stay)| (*value, stay.place, stay.excess, stay.insts.start, stay.insts.end));
    stays.chunk_by(|a, b| a.0 == b.0).map(|own| (own[0].0, cover(own))).collect()
}

/// Few stays that cover all of some, which are sorted by place and start.
fn cover(all: &[(Value, Stay)]) -> Vec<Stay> {
    let mut joined = Vec::<Stay>::new();
    for (_, stay) in all {
        let goes_on = |last: &&mut Stay| {
            (last.place, last.excess, last.insts.end) == (stay.place, stay.excess, stay.insts.start)
                && !last.ends_in_call
                && !stay.ends_in_call
        };
        match joined.last_mut().filter(goes_on) {
            Some(last) => last.insts.end = stay.insts.end,
            None => joined.push(stay.clone()),
        }
    }
    joined.sort_by_key(|stay| stay.insts.start);
    let (mut chosen, mut rest, mut covered) = (Vec::new(), &joined[..], 0);
    while let Some(first) = rest.first() {
        let start = covered.max(first.insts.start);
        let begun;
        (begun, rest) = rest.split_at(rest.partition_point(|stay| stay.insts.start <= start));
        if let Some(best) = begun
            .iter()
            .max_by_key(|stay| (stay.insts.end, !stay.ends_in_call, stay.excess == 0))
            .filter(|best| best.insts.end > start)
        {
            chosen.push(Stay { insts: start..best.insts.end, ..best.clone() });
            covered = best.insts.end;
        }
    }
    chosen
}

fn selected(stage: &Stage) -> Option<Block> {
    if let Stage::In(block, ..) = *stage { Some(block) } else { None }
}

/// Drops some facts, which were true up to an instruction.
fn end(state: &mut State, stays: &mut Option<Vec<(Value, Stay)>>, end: usize, is_over: impl Fn(&Fact) -> bool) {
    state.facts.retain(|fact| {
        let is_over = is_over(fact);
        if let Some(stays) = stays.as_mut().filter(|_| is_over && (fact.since as usize) < end) {
            stays.extend(stay(fact, fact.since as usize..end, false));
        }
        !is_over
    });
}

fn stay(&Fact { place, held, excess, .. }: &Fact, insts: Range<usize>, ends_in_call: bool) -> Option<(Value, Stay)> {
    let Held::Value(value) = held else { return None };
    Some((value, Stay { insts, place, excess, ends_in_call }))
}

impl<'a> Flow<'a> {
    fn new(
        function: &'a Function,
        debug: &'a FunctionDebug,
        cfg: &'a Cfg,
        code: &mut [Shown],
        registers: &Registers,
    ) -> Flow<'a> {
        let (blocks, rules) = (function.block_count(), registers.machine.rules);
        let stage = |shown: &Shown| debug.at(function[shown.inst].origin).map_or(Stage::Between, |point| point.stage);
        let mut stages = Vec::from_iter(code.iter().map(stage));
        let mut fates: EntityVec<Block, _> = table(blocks, Fate::Vanished);
        debug.values.merged.iter().for_each(|&block| fates[block] = Fate::Merged);
        // Points were given in order.
        let mut earliest: EntityVec<Block, _> = table(blocks, None);
        for (shown, block) in code.iter().zip(&stages).filter_map(|(shown, stage)| Some((shown, selected(stage)?))) {
            let point = function[shown.inst].origin.point();
            earliest[block] = earliest[block].or(point).min(point);
            // A path may have been led past a block that only jumps.
            if !rules.props(function.opcode(shown.inst)).contains(Props::NO_FALLTHROUGH)
                || cfg.successors(block).len() != 1
            {
                fates[block] = Fate::Present;
            }
        }
        let is_absent = |stage: &&mut Stage| selected(stage).is_some_and(|block| fates[block] == Fate::Vanished);
        stages.iter_mut().filter(is_absent).for_each(|stage| *stage = Stage::Between);

        let (mut insts, mut begins): (EntityVec<Block, _>, EntityVec<Block, _>) =
            (table(blocks, 0..0), table(blocks, None));
        let (mut last_of, mut start): (EntityVec<Block, usize>, _) = (table(blocks, 0), 0);
        for block in function.blocks() {
            let own = start..start + function.insts(block).count();
            own.clone().for_each(|count| selected(&stages[count]).into_iter().for_each(|block| last_of[block] = count));
            // Scheduling may have mixed two blocks. The second only begins when the first is done.
            let mut current = None;
            for count in own.clone() {
                match selected(&stages[count]) {
                    Some(new) if current.is_some_and(|current| current != new && last_of[current] > count) => {
                        (stages[count], code[count].moment, earliest[new]) = (Stage::Between, None, None);
                    }
                    new => current = new.or(current),
                }
            }
            let first = own.clone().find_map(|count| Some((selected(&stages[count])?, count)));
            begins[block] = first.filter(|&(first, count)| count == own.start || first == block);
            (start, insts[block]) = (own.end, own);
        }
        let mut is_start = vec![false; code.len()];
        for own in insts.values() {
            let mut run = None;
            for (count, block) in own.clone().filter_map(|count| Some((count, selected(&stages[count])?))) {
                let (_, first) =
                    *run.insert(run.filter(|run: &(Block, usize)| run.0 == block).unwrap_or((block, count)));
                is_start[first] |= function[code[count].inst].origin.point() == earliest[block];
            }
        }
        let word_bits = registers.machine.abi().pointer.bits();
        let mut has_phis: EntityVec<Block, _> = table(blocks, false);
        debug.values.phi_blocks().for_each(|block| has_phis[block] = true);
        let routes = Routes { values: &debug.values, cfg, fates, has_phis, word_bits, known: FxHashMap::default() };
        let transfers = Transfers::of(function, debug, code, registers);
        Flow { function, debug, rules, routes, transfers, stages, insts, begins, is_start, stays: None }
    }

    /// Goes on to the selected block of an instruction, and lets its phis take their inputs before another.
    fn enter(&mut self, state: &mut State, first: usize, at: usize) {
        let Stage::In(to, ..) = self.stages[first] else { return };
        let from = state.within.replace(to);
        from.into_iter().for_each(|from| self.routes.find(from));
        let Flow { routes, stays, debug, .. } = self;
        let open = from.map_or(&[][..], |from| routes.between(from, to));
        if !open.is_empty() && !open.iter().flatten().any(|block| routes.has_phis[*block]) {
            return;
        }
        let mut new = from.map_or_else(Vec::new, |from| routes.phis(&state.facts, from, open));
        let homes = &debug.values.homes[debug.values.homes.partition_point(|home| home.0 < to)..];
        for &(_, phi, home) in homes.iter().take_while(|home| home.0 == to && self.is_start[first]) {
            let place = match home {
                Home::Reg(reg) => Some(Place::Reg(reg)),
                Home::Slot(slot) => debug.offset_of(slot).map(Place::Stack),
            };
            new.extend(place.map(|place| Fact::new(place, Held::Value(phi))));
        }
        new.sort_unstable_by_key(Fact::key);
        new.dedup_by_key(|fact| fact.key());
        let passed = if open.is_empty() { routes.before(to) } else { Some(open.iter().flatten().copied().collect()) };
        let is_passed = |block| passed.as_ref().is_none_or(|passed| passed.contains(&block));
        end(state, stays, at, |fact| routes.is_phi_of(fact.held, is_passed));
        state.add(new, at);
    }

    fn execute(&mut self, state: &mut State, count: usize, shown: &Shown) {
        let (transfer, rules) = (self.transfers.all[count].clone(), self.rules);
        if transfer.spoiled.is_empty() && transfer.overwritten.is_empty() {
            return;
        }
        let (mut new, mut defined) = (SmallVec::<[Fact; 8]>::new(), SmallVec::<[_; 2]>::new());
        for &(to, source) in &self.transfers.copies[transfer.copies.start as usize..transfer.copies.end as usize] {
            match source {
                Source::Copy(from, bits, step) => {
                    let copy = |&fact: &Fact| {
                        let fits = match fact.held {
                            Held::Value(value) => self.debug.values.needed_bits(value) <= bits,
                            Held::Number(_) => bits >= self.routes.word_bits && step == 0,
                        };
                        Some(Fact { place: to, excess: fact.excess.checked_add(step)?, ..fact }).filter(|_| fits)
                    };
                    new.extend(state.facts.iter().filter(|fact| fact.place == from).filter_map(copy));
                }
                Source::Number(number) => new.push(Fact::new(to, Held::Number(number))),
                Source::Value(value) => {
                    new.push(Fact::new(to, Held::Value(value)));
                    defined.push(Held::Value(value));
                }
            }
        }
        let units = |place| if let Place::Reg(reg) = place { rules.units(reg) } else { UnitSet::EMPTY };
        let is_over = |fact: &Fact| match fact.place {
            Place::Stack(offset) if transfer.overwritten.contains(&offset) => true,
            place => units(place).overlaps(transfer.spoiled) || defined.contains(&fact.held),
        };
        let opcode = self.function.opcode(shown.inst);
        let is_call = rules.props(opcode).contains(Props::CALL);
        if let Some(stays) = self.stays.as_mut().filter(|_| is_call) {
            stays.extend(
                state.facts.iter().filter(|fact| is_over(fact)).filter_map(|fact| stay(fact, count..count + 1, true)),
            );
        }
        // An instruction of several lines may spoil a place at any of them.
        let is_long = is_call || opcode == op::INLINEASM || rules.inst(opcode).lines > 1;
        end(state, &mut self.stays, count + usize::from(!is_long), is_over);
        new.dedup_by_key(|fact| fact.key());
        state.add(new, count + 1);
    }

    /// Follows a final block, and gives `leave` the state at the start of each that it goes to.
    fn walk(&mut self, block: Block, mut state: State, code: &[Shown], mut leave: impl FnMut(Block, State)) {
        let (function, insts) = (self.function, self.insts[block].clone());
        state.facts.iter_mut().for_each(|fact| fact.since = insts.start as u32);
        let mut go_to = |flow: &mut Flow, to: Block, state: &State| {
            if flow.stays.is_none() {
                let mut state = state.clone();
                if let Some((_, first)) =
                    flow.begins[to].filter(|&(begun, _)| begun == to || Some(begun) != state.within)
                {
                    flow.enter(&mut state, first, 0);
                }
                leave(to, state);
            }
        };
        let mut props = Props::NONE;
        for count in insts.clone() {
            match self.stages[count] {
                Stage::In(selected, ..) if Some(selected) != state.within => self.enter(&mut state, count, count),
                Stage::Merged => state.within = None,
                _ => {}
            }
            self.execute(&mut state, count, &code[count]);
            props = self.rules.props(function.opcode(code[count].inst));
            if props.contains(Props::TERMINATOR) {
                let mut targets = SmallVec::<[Block; 2]>::new();
                function.for_each_target(code[count].inst, |target| targets.push(target));
                targets.sort_unstable();
                targets.dedup();
                targets.into_iter().for_each(|target| go_to(self, target, &state));
            }
        }
        if let Some(next) = function.next_block(block).filter(|_| !props.contains(Props::NO_FALLTHROUGH)) {
            go_to(self, next, &state);
        }
        end(&mut state, &mut self.stays, insts.end, |_| true);
    }
}
