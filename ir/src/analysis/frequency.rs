//! An estimate, from the shape of the graph and the hints on branches, of how often each block runs.

use super::Loops;
use crate::analysis::Cfg;
use crate::mir::{Block, EntityVec, Flags, Function};
use crate::op::view;
use crate::tables::{Props, RuleSet};

/// How likely an edge is beside an ordinary one, if it leaves a loop.
const EXIT_WEIGHT: f32 = 1.0 / 15.0;
/// Likewise, if nothing after it returns, or it closes a cycle that is no loop.
const UNLIKELY_WEIGHT: f32 = 1.0 / 4096.0;
/// How much more often a branch goes the way that the program expects, and the way that a guess does.
const EXPECTED_ODDS: f32 = 128.0;
const GUESSED_ODDS: f32 = 5.0 / 3.0;
const MAX_TRIPS: f32 = 1024.0;
/// Each level of loops costs a walk over the loops. Loops around this many levels count as running once.
const MAX_LEVELS: u32 = 8;
const RANGE: (f32, f32) = (1e-12, 1e18);

#[derive(Clone, Copy)]
struct Node {
    frequency: f32,
    /// The sum of the weights of its edges.
    total_weight: f32,
    is_doomed: bool,
    /// The target of its hinted branch, and what that does to the weight of the edge.
    hint: Option<(Block, f32)>,
}

/// A block, in the form that sending runs down the graph needs.
#[derive(Clone, Copy)]
struct Stop {
    arriving: f32,
    /// For a header, the frequency of its back edges.
    returning: f32,
    /// For a header, how often it runs each time that its loop is entered.
    trips: f32,
    /// For a header, the height of its loop.
    height: Option<u32>,
    /// Where its edges start and end in the list.
    edges: (u32, u32),
}

/// How often blocks run and edges are taken, for each call of the function.
#[derive(Clone, Default)]
pub struct Frequencies {
    nodes: EntityVec<Block, Node>,
    /// By position.
    stops: Vec<Stop>,
    /// The position of each edge's target, and how likely it is.
    edges: Vec<(u32, f32)>,
    /// The position of each block in a loop, and the height of the smallest such loop.
    looping: Vec<(u32, u32)>,
}

impl Frequencies {
    /// What runs less often than this is not worth the time that it takes to make it faster.
    #[doc(hidden)]
    pub const COLD: f32 = 1.0 / 32.0;

    /// Describes `function` as it is now.
    pub fn compute(&mut self, function: &Function, rules: &RuleSet, cfg: &Cfg, loops: &Loops) {
        let blank = Node { frequency: 0.0, total_weight: 0.0, is_doomed: false, hint: None };
        self.nodes.reset(function.block_count(), blank);
        for &block in cfg.order().iter().rev() {
            let (successors, returns) =
                (cfg.successors(block), |inst| rules.props(function.opcode(inst)).contains(Props::RETURN));
            self.nodes[block].is_doomed = successors.iter().all(|&to| self.nodes[to].is_doomed)
                && !function.terminators(block, rules).any(returns);
            if successors.len() > 1 {
                self.nodes[block].hint = hint(function, rules, block);
            }
        }
        self.list_edges(cfg, loops);
        let levels = loops.all().map(|id| loops.height(id) + 1).max().unwrap_or(0);
        for height in 0..levels.min(MAX_LEVELS) {
            let Frequencies { stops, edges, looping, .. } = self;
            let involved = || looping.iter().filter(|block| block.1 <= height).map(|block| block.0 as usize);
            involved().for_each(|position| (stops[position].arriving, stops[position].returning) = (0.0, 0.0));
            for position in involved() {
                let restarts = stops[position].height == Some(height);
                send_on(stops, edges, position, restarts);
            }
            for position in involved() {
                let stop = &mut stops[position];
                if stop.height == Some(height) {
                    stop.trips = 1.0 / (1.0 - stop.returning).max(1.0 / MAX_TRIPS);
                }
            }
        }
        self.stops.iter_mut().for_each(|stop| stop.arriving = 0.0);
        (0..self.stops.len()).for_each(|position| send_on(&mut self.stops, &self.edges, position, position == 0));
        cfg.order().iter().zip(&self.stops).for_each(|(&block, stop)| self.nodes[block].frequency = stop.arriving);
    }

    fn list_edges(&mut self, cfg: &Cfg, loops: &Loops) {
        self.stops.clear();
        self.edges.clear();
        self.looping.clear();
        for (own, &from) in (0..).zip(cfg.order()) {
            let (first, mut total) = (self.edges.len(), 0.0);
            for &to in cfg.successors(from) {
                let weight = self.weight(from, to, cfg, loops);
                total += weight;
                if let Some(position) =
                    cfg.position(to).filter(|&position| position > own || loops.is_back_edge(from, to))
                {
                    self.edges.push((position, weight));
                }
            }
            self.edges[first..].iter_mut().for_each(|edge| edge.1 /= total);
            self.nodes[from].total_weight = total;
            let (height, edges) =
                (loops.headed_by(from).map(|id| loops.height(id)), (first as u32, self.edges.len() as u32));
            self.stops.push(Stop { arriving: 0.0, returning: 0.0, trips: 1.0, height, edges });
            if let Some(id) = loops.innermost(from) {
                self.looping.push((own, loops.height(id)));
            }
        }
    }

    #[inline]
    fn weight(&self, from: Block, to: Block, cfg: &Cfg, loops: &Loops) -> f32 {
        let odds = self.nodes[from].hint.filter(|hint| hint.0 == to).map_or(1.0, |hint| hint.1);
        odds * self.shape_weight(from, to, cfg, loops)
    }

    #[inline]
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

    /// Likewise, unless the block is newer than the frequencies or was unreachable.
    #[inline]
    #[doc(hidden)]
    pub fn known(&self, block: Block) -> Option<f32> {
        Some(self.nodes.get(block)?.frequency).filter(|&frequency| frequency > 0.0)
    }

    /// How often an edge is taken.
    #[inline]
    pub fn edge(&self, from: Block, to: Block, cfg: &Cfg, loops: &Loops) -> f32 {
        self.block(from) * (self.weight(from, to, cfg, loops) / self.nodes[from].total_weight)
    }
}

/// Sends the runs that have arrived at a block, or else one afresh, along its edges.
#[inline]
fn send_on(stops: &mut [Stop], edges: &[(u32, f32)], position: usize, restarts: bool) {
    let stop = &mut stops[position];
    stop.arriving = (if restarts { 1.0 } else { stop.arriving } * stop.trips).clamp(RANGE.0, RANGE.1);
    let (frequency, (start, end)) = (stop.arriving, stop.edges);
    for &(to, likelihood) in &edges[start as usize..end as usize] {
        let target = &mut stops[to as usize];
        *(if to as usize > position { &mut target.arriving } else { &mut target.returning }) += frequency * likelihood;
    }
}

fn hint(function: &Function, rules: &RuleSet, block: Block) -> Option<(Block, f32)> {
    if let Some(branch) = function.terminators(block, rules).find_map(|inst| function.view_if(inst, view::G_BR_UNWIND))
    {
        return Some((branch.pad, UNLIKELY_WEIGHT));
    }
    let branch = function.terminators(block, rules).find(|&inst| function[inst].flags.intersects(Flags::HINTS))?;
    let flags = function[branch].flags;
    let odds = if flags.contains(Flags::GUESSED) { GUESSED_ODDS } else { EXPECTED_ODDS };
    let target = function.operands(branch).iter().find_map(|operand| operand.block())?;
    Some((target, if flags.contains(Flags::LIKELY) { odds } else { odds.recip() }))
}
