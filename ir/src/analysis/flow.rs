//! The analyses of control flow that passes share, kept until a pass changes the graph.

use crate::analysis::{Cfg, Dominators, Frequencies, Loops};
use crate::mir::{Block, EntityVec, Function};
use crate::tables::RuleSet;

/// How much is up to date. Each level includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum Level {
    #[default]
    Nothing,
    Graph,
    Dominators,
    Loops,
    Frequencies,
}

/// The control flow of the function that a pipeline is working on.
#[derive(Default)]
pub struct Flow {
    #[doc(hidden)]
    pub cfg: Cfg,
    #[doc(hidden)]
    pub dominators: Dominators,
    #[doc(hidden)]
    pub loops: Loops,
    #[doc(hidden)]
    pub frequencies: Frequencies,
    level: Level,
    /// The function may have changed since.
    is_doubtful: bool,
    /// The frequencies are of this function, if perhaps of an earlier state.
    has_estimates: bool,
}

impl Flow {
    /// The graph as it was when the running pass first asked. It is found afresh only if an earlier pass changed it.
    pub fn graph(&mut self, function: &Function, rules: &RuleSet) -> &Cfg {
        self.require(Level::Graph, function, rules);
        &self.cfg
    }

    /// Brings the analyses up to a level.
    #[doc(hidden)]
    pub fn require(&mut self, level: Level, function: &Function, rules: &RuleSet) {
        self.settle(function, rules);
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
            self.has_estimates = true;
        }
        self.level = self.level.max(level);
    }

    /// Forgets all that is above a level.
    #[doc(hidden)]
    pub fn keep_only(&mut self, level: Level) {
        self.level = self.level.min(level);
    }

    #[doc(hidden)]
    pub fn invalidate(&mut self) {
        self.level = Level::Nothing;
    }

    /// Has the graph checked before its next use, after a pass that does not say what it has changed.
    #[doc(hidden)]
    pub fn doubt(&mut self) {
        self.is_doubtful = true;
    }

    /// Forgets everything if there is doubt and the graph has changed. A change of hints alone goes unnoticed.
    #[doc(hidden)]
    pub fn settle(&mut self, function: &Function, rules: &RuleSet) {
        if std::mem::take(&mut self.is_doubtful) && self.level > Level::Nothing && !self.cfg.describes(function, rules)
        {
            self.invalidate();
        }
    }

    /// Turns to another function.
    #[doc(hidden)]
    pub fn forget(&mut self) {
        (self.level, self.has_estimates) = (Level::Nothing, false);
    }

    /// How often each block runs, by the last frequencies that were worked out. A block that is newer than those gets
    /// its share of its predecessors' runs. The graph must be up to date.
    #[doc(hidden)]
    pub fn estimates(&mut self, function: &Function, rules: &RuleSet) -> EntityVec<Block, f32> {
        if !self.has_estimates {
            self.require(Level::Frequencies, function, rules);
        }
        let mut estimates = EntityVec::default();
        estimates.reset(function.block_count(), 0.0);
        for &block in self.cfg.order() {
            let share = |&from: &Block| estimates[from] / self.cfg.successors(from).len() as f32;
            let arriving = || self.cfg.predecessors(block).iter().map(share).sum();
            estimates[block] = self.frequencies.known(block).unwrap_or_else(arriving);
        }
        estimates
    }

    /// Whether the last frequencies that were worked out say that a block hardly ever runs.
    #[inline]
    #[doc(hidden)]
    pub fn is_cold(&self, block: Block) -> bool {
        self.has_estimates && self.frequencies.known(block).is_some_and(|frequency| frequency < Frequencies::COLD)
    }

    /// Whether they say that it runs more often than its function.
    pub fn is_repeated(&self, block: Block) -> bool {
        self.has_estimates && self.frequencies.known(block).is_some_and(|frequency| frequency > 1.01)
    }

    #[inline]
    #[doc(hidden)]
    pub fn frequency(&self, block: Block) -> f32 {
        self.frequencies.block(block)
    }

    #[inline]
    #[doc(hidden)]
    pub fn edge_frequency(&self, from: Block, to: Block) -> f32 {
        self.frequencies.edge(from, to, &self.cfg, &self.loops)
    }

    /// The one block that goes to this one.
    #[inline]
    #[doc(hidden)]
    pub fn only_predecessor(&self, block: Block) -> Option<Block> {
        if let [only] = self.cfg.predecessors(block) { Some(*only) } else { None }
    }
}
