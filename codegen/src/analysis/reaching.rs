//! Which instruction last wrote each register unit.

use std::collections::VecDeque;

use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Entity, Function, Inst};
use tinsel_ir::tables::{Props, RuleSet, UnitSet};

use super::Effects;

/// How far back in its block the definition that reaches an instruction is looked for.
const MAX_SCAN: usize = 256;

/// Where the contents of some registers come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// They are as the caller left them, on every path.
    Entry,
    /// This instruction is the last to write any part of them, and it writes them all, on every path.
    Inst(Inst),
    /// It differs between paths or between their parts, or is too far away to tell.
    Several,
}

/// The definitions that reach the start of each block, for some of the register units.
#[derive(Clone, Default)]
pub struct ReachingDefinitions {
    tracked: UnitSet,
    /// A row for each block, with a column for each tracked unit. `None` stands for no path seen yet.
    incoming: Vec<Option<Source>>,
    last_writes: Vec<Option<Source>>,
    is_pending: Vec<bool>,
    pending: VecDeque<Block>,
}

impl ReachingDefinitions {
    /// Describes the `tracked` units of `function` as it is now.
    pub fn compute(&mut self, function: &Function, rules: &RuleSet, cfg: &Cfg, tracked: UnitSet) {
        self.tracked = tracked;
        let width = tracked.indices().count();
        for table in [&mut self.incoming, &mut self.last_writes] {
            table.clear();
            table.resize(function.block_count() * width, None);
        }
        self.is_pending.clear();
        self.is_pending.resize(function.block_count(), true);
        for &block in cfg.order() {
            for inst in function.insts(block) {
                // An earlier terminator may leave before this one writes.
                let is_branch = |prev| rules.props(function.opcode(prev)).contains(Props::TERMINATOR);
                let source =
                    if function.prev(inst).is_some_and(is_branch) { Source::Several } else { Source::Inst(inst) };
                for unit in (Effects::of(function, inst, rules).writes & tracked).indices() {
                    let cell = self.cell(block, unit);
                    self.last_writes[cell] = Some(source);
                }
            }
        }
        if let Some(entry) = function.entry() {
            self.incoming[entry.index() * width..][..width].fill(Some(Source::Entry));
        }
        self.pending.extend(cfg.order());
        while let Some(block) = self.pending.pop_front() {
            self.is_pending[block.index()] = false;
            for &to in cfg.successors(block) {
                let mut changed = false;
                for column in 0..width {
                    let (from, to) = (block.index() * width + column, to.index() * width + column);
                    let merged = merge(self.incoming[to], self.last_writes[from].or(self.incoming[from]));
                    changed |= std::mem::replace(&mut self.incoming[to], merged) != merged;
                }
                if changed && !std::mem::replace(&mut self.is_pending[to.index()], true) {
                    self.pending.push_back(to);
                }
            }
        }
    }

    fn cell(&self, block: Block, unit: usize) -> usize {
        let below = self.tracked & UnitSet((1 << unit) - 1);
        block.index() * self.tracked.0.count_ones() as usize + below.0.count_ones() as usize
    }

    /// Where the contents of `units` come from at the start of a block.
    pub fn at_start(&self, block: Block, units: UnitSet) -> Source {
        if !self.tracked.includes(units) {
            return Source::Several;
        }
        let sources = units.indices().map(|unit| self.incoming[self.cell(block, unit)]);
        sources.fold(None, merge).unwrap_or(Source::Several)
    }

    /// Where the contents of `units` come from just before an instruction.
    pub fn before(&self, function: &Function, rules: &RuleSet, inst: Inst, units: UnitSet) -> Source {
        let earlier = std::iter::successors(function.prev(inst), |&inst| function.prev(inst));
        for (distance, earlier) in earlier.enumerate() {
            let writes = Effects::of(function, earlier, rules).writes;
            if writes.overlaps(units) || distance == MAX_SCAN {
                return if writes.includes(units) { Source::Inst(earlier) } else { Source::Several };
            }
        }
        function.block_of(inst).map_or(Source::Several, |block| self.at_start(block, units))
    }
}

fn merge(a: Option<Source>, b: Option<Source>) -> Option<Source> {
    match (a, b) {
        (Some(a), Some(b)) if a != b => Some(Source::Several),
        _ => a.or(b),
    }
}
