//! The analyses of control flow that passes share, kept until a pass changes the graph.

use tinsel_selector::analysis::{Cfg, Dominators};
use tinsel_selector::mir::{Block, Function};
use tinsel_selector::tables::RuleSet;

use crate::analysis::{Frequencies, Loops};

/// How much is up to date. Each level includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    #[default]
    Nothing,
    Graph,
    Dominators,
    Loops,
    Frequencies,
}

#[derive(Default)]
pub(super) struct Flow {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
    pub frequencies: Frequencies,
    level: Level,
}

impl Flow {
    /// Brings the analyses up to a level.
    pub fn require(&mut self, level: Level, function: &Function, rules: &RuleSet) {
        let is_missing = |part| self.level < part && part <= level;
        if is_missing(Level::Graph) {
            self.cfg.compute(function, rules);
        }
        if is_missing(Level::Dominators) {
            self.dominators.compute(function, &self.cfg);
        }
        if is_missing(Level::Loops) {
            self.loops.compute(function, &self.cfg, &self.dominators);
        }
        if is_missing(Level::Frequencies) {
            self.frequencies.compute(function, rules, &self.cfg, &self.loops);
        }
        self.level = self.level.max(level);
    }

    /// Forgets all that is above a level.
    pub fn keep_only(&mut self, level: Level) {
        self.level = self.level.min(level);
    }

    pub fn invalidate(&mut self) {
        self.level = Level::Nothing;
    }

    #[inline]
    pub fn frequency(&self, block: Block) -> f32 {
        self.frequencies.block(block)
    }

    #[inline]
    pub fn edge_frequency(&self, from: Block, to: Block) -> f32 {
        self.frequencies.edge(from, to, &self.cfg, &self.loops)
    }

    /// The one block that goes to this one.
    #[inline]
    pub fn only_predecessor(&self, block: Block) -> Option<Block> {
        if let [only] = self.cfg.predecessors(block) { Some(*only) } else { None }
    }
}
