//! An estimate, from the shape of the graph and the hints on branches, of how often each block runs.

use tinsel_selector::analysis::Cfg;
use tinsel_selector::mir::{Block, EntityVec, Flags, Function};
use tinsel_selector::tables::{Props, RuleSet};

use super::Loops;

/// How likely an edge is beside an ordinary one, if it leaves a loop.
const EXIT_WEIGHT: f32 = 1.0 / 15.0;
/// Likewise, if nothing after it returns, or it closes a cycle that is no loop.
const UNLIKELY_WEIGHT: f32 = 1.0 / 4096.0;
/// How much more often a branch goes the way that the program expects, and the way that a guess does.
const EXPECTED_ODDS: f32 = 128.0;
const GUESSED_ODDS: f32 = 5.0 / 3.0;
const MAX_TRIPS: f32 = 1024.0;
/// Each level of loops costs a walk over the function. Loops around this many levels count as running once.
const MAX_LEVELS: u32 = 8;
const RANGE: (f32, f32) = (1e-12, 1e18);

#[derive(Clone, Copy)]
struct Node {
    frequency: f32,
    /// The sum of the weights of its edges.
    total_weight: f32,
    /// For a header, how often it runs each time that its loop is entered.
    trips: f32,
    /// For a header, the frequency of its back edges.
    returning: f32,
    is_doomed: bool,
    /// The target of its hinted branch, and what that does to the weight of the edge.
    hint: Option<(Block, f32)>,
}

/// How often blocks run and edges are taken, for each call of the function.
#[derive(Clone, Default)]
pub struct Frequencies {
    nodes: EntityVec<Block, Node>,
}

impl Frequencies {
    /// Describes `function` as it is now.
    pub fn compute(&mut self, function: &Function, rules: &RuleSet, cfg: &Cfg, loops: &Loops) {
        let blank =
            Node { frequency: 0.0, total_weight: 0.0, trips: 1.0, returning: 0.0, is_doomed: false, hint: None };
        self.nodes.reset(function.block_count(), blank);
        for &block in cfg.order().iter().rev() {
            let returns = |inst| rules.inst(function.opcode(inst)).props.contains(Props::RETURN);
            self.nodes[block].is_doomed = !function.terminators(block, rules).any(returns)
                && cfg.successors(block).iter().all(|&to| self.nodes[to].is_doomed);
            self.nodes[block].hint = hint(function, rules, block);
        }
        for &from in cfg.order() {
            self.nodes[from].total_weight =
                cfg.successors(from).iter().map(|&to| self.weight(from, to, cfg, loops)).sum();
        }
        let levels = loops.all().map(|id| loops.height(id) + 1).max().unwrap_or(0);
        for height in 0..levels.min(MAX_LEVELS) {
            self.propagate(cfg, loops, Some(height));
            for id in loops.all().filter(|&id| loops.height(id) == height) {
                let header = &mut self.nodes[loops.header(id)];
                header.trips = 1.0 / (1.0 - header.returning).max(1.0 / MAX_TRIPS);
            }
        }
        self.propagate(cfg, loops, None);
    }

    /// Sends one run down the graph from the entry, and one afresh from the header of each loop of this height.
    fn propagate(&mut self, cfg: &Cfg, loops: &Loops, height: Option<u32>) {
        self.nodes.values_mut().iter_mut().for_each(|node| (node.frequency, node.returning) = (0.0, 0.0));
        for (position, &block) in cfg.order().iter().enumerate() {
            let restarts = position == 0 || loops.headed_by(block).is_some_and(|id| Some(loops.height(id)) == height);
            let node = &mut self.nodes[block];
            node.frequency = (if restarts { 1.0 } else { node.frequency } * node.trips).clamp(RANGE.0, RANGE.1);
            for &to in cfg.successors(block) {
                let taken = self.edge(block, to, cfg, loops);
                if cfg.position(to) > cfg.position(block) {
                    self.nodes[to].frequency += taken;
                } else if loops.is_back_edge(block, to) {
                    self.nodes[to].returning += taken;
                }
            }
        }
    }

    fn weight(&self, from: Block, to: Block, cfg: &Cfg, loops: &Loops) -> f32 {
        let odds = self.nodes[from].hint.filter(|hint| hint.0 == to).map_or(1.0, |hint| hint.1);
        odds * self.shape_weight(from, to, cfg, loops)
    }

    fn shape_weight(&self, from: Block, to: Block, cfg: &Cfg, loops: &Loops) -> f32 {
        if self.nodes[to].is_doomed || cfg.position(to) <= cfg.position(from) && !loops.is_back_edge(from, to) {
            UNLIKELY_WEIGHT
        } else if loops.is_exit(from, to) {
            EXIT_WEIGHT
        } else {
            1.0
        }
    }

    /// How often a block runs. It is above 0 for every reachable block.
    #[inline]
    pub fn block(&self, block: Block) -> f32 {
        self.nodes[block].frequency
    }

    /// How often an edge is taken.
    #[inline]
    pub fn edge(&self, from: Block, to: Block, cfg: &Cfg, loops: &Loops) -> f32 {
        self.block(from) * (self.weight(from, to, cfg, loops) / self.nodes[from].total_weight)
    }
}

fn hint(function: &Function, rules: &RuleSet, block: Block) -> Option<(Block, f32)> {
    let branch = function.terminators(block, rules).find(|&inst| function[inst].flags.intersects(Flags::HINTS))?;
    let flags = function[branch].flags;
    let odds = if flags.contains(Flags::GUESSED) { GUESSED_ODDS } else { EXPECTED_ODDS };
    let target = function.operands(branch).iter().find_map(|operand| operand.block())?;
    Some((target, if flags.contains(Flags::LIKELY) { odds } else { odds.recip() }))
}
