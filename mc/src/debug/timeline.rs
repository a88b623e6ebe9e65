//! Which of a variable's bindings holds at each moment of the function as it was built.
//!
//! Moments are numbered in the pre-order of the dominator tree, so a binding holds over runs of numbers.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use tinsel_ir::analysis::{Cfg, Dominators};
use tinsel_ir::debug::Formula;
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Block, Entity, EntityVec};

/// A block's place in the pre-order, above the serial number of a point.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Time(u64);

impl Time {
    /// Nothing is bound then.
    pub const NEVER: Time = Time(u64::MAX);

    fn new(place: u32, serial: u32) -> Time {
        Time(u64::from(place) << 32 | u64::from(serial))
    }
}

#[derive(Clone, Default)]
struct Node {
    /// The places of the blocks that it dominates.
    places: std::ops::Range<u32>,
    frontier: SmallVec<[Block; 2]>,
}

pub(super) struct Clock<'a> {
    cfg: &'a Cfg,
    nodes: EntityVec<Block, Node>,
}

#[derive(Clone, Copy, PartialEq)]
enum State<'a> {
    Lost,
    Bound(&'a Formula),
    /// Whatever all the ways into the join with this index agree on.
    Joined(usize),
}

/// From each time on, in order, what holds.
pub(super) struct Timeline<'a>(Vec<(Time, State<'a>)>);

impl<'a> Timeline<'a> {
    /// For what holds wherever the variable is in scope.
    pub fn always(formula: &'a Formula) -> Timeline<'a> {
        Timeline(vec![(Time(0), State::Bound(formula))])
    }

    fn index(&self, time: Time) -> usize {
        self.0.partition_point(|change| change.0 <= time) - 1
    }

    /// What holds at a time, and the first and the last time at which that is sure to.
    pub fn at(&self, time: Time) -> (Option<&'a Formula>, [Time; 2]) {
        let index = self.index(time);
        let formula = if let State::Bound(formula) = self.0[index].1 { Some(formula) } else { None };
        (formula, [self.0[index].0, self.0.get(index + 1).map_or(Time::NEVER, |next| Time(next.0.0 - 1))])
    }
}

impl<'a> Clock<'a> {
    pub fn new(cfg: &'a Cfg, dominators: &Dominators) -> Clock<'a> {
        let count = cfg.order().iter().map(|block| block.index() + 1).max().unwrap_or(0);
        let mut nodes: EntityVec<Block, Node> = table(count, Node::default());
        for (place, &block) in dominators.preorder().iter().enumerate().rev() {
            nodes[block].places = place as u32..nodes[block].places.end.max(place as u32 + 1);
            if let Some(parent) = dominators.parent(block) {
                nodes[parent].places.end = nodes[parent].places.end.max(nodes[block].places.end);
            }
        }
        for &join in cfg.order().iter().filter(|&&block| cfg.predecessors(block).len() > 1) {
            for &from in cfg.predecessors(join) {
                for above in std::iter::successors(Some(from), |&block| dominators.parent(block)) {
                    if Some(above) == dominators.parent(join) || nodes[above].frontier.last() == Some(&join) {
                        break;
                    }
                    nodes[above].frontier.push(join);
                }
            }
        }
        Clock { cfg, nodes }
    }

    pub fn time(&self, moment: Option<(Block, u32)>) -> Time {
        let reached = moment.and_then(|(block, serial)| Some((self.nodes.get(block)?, serial)));
        reached
            .filter(|(node, _)| !node.places.is_empty())
            .map_or(Time::NEVER, |(node, serial)| Time::new(node.places.start, serial))
    }

    /// Whether a time is in a block or in one that it dominates.
    pub fn is_under(&self, block: Block, time: Time) -> bool {
        self.nodes.get(block).is_some_and(|node| node.places.contains(&((time.0 >> 32) as u32)))
    }

    /// Where bindings from some blocks may meet others.
    fn joins(&self, mut pending: Vec<Block>) -> Vec<Block> {
        let (mut joins, mut known) = (Vec::new(), FxHashSet::default());
        pending.dedup();
        while let Some(block) = pending.pop() {
            for &join in self.nodes[block].frontier.iter().filter(|&&join| known.insert(join)) {
                joins.push(join);
                pending.push(join);
            }
        }
        joins
    }

    /// `bindings` are in the order in which they were made. One with no formula loses the variable.
    pub fn timeline<'f>(&self, bindings: impl Iterator<Item = ((Block, u32), Option<&'f Formula>)>) -> Timeline<'f> {
        let change = |(moment, formula): (_, Option<_>)| {
            (self.time(Some(moment)), moment.0, formula.map_or(State::Lost, State::Bound))
        };
        let own = Vec::from_iter(bindings.map(change).filter(|change| change.0 != Time::NEVER));
        // A lone binding holds just where it dominates.
        let joins = if own.len() > 1 { self.joins(own.iter().map(|change| change.1).collect()) } else { Vec::new() };
        let at_joins =
            joins.iter().enumerate().map(|(index, &join)| (self.time(Some((join, 0))), join, State::Joined(index)));
        let mut changes = Vec::from_iter(at_joins.chain(own));
        changes.sort_by_key(|change| change.0);

        let mut timeline = Timeline(vec![(Time(0), State::Lost)]);
        // The end of each subtree that is open, and what held before it.
        let mut open = Vec::<(Time, State)>::new();
        for (time, block, state) in changes {
            while let Some(outer) = open.pop_if(|outer| outer.0 <= time) {
                timeline.0.push(outer);
            }
            open.push((Time::new(self.nodes[block].places.end, 0), timeline.0[timeline.0.len() - 1].1));
            timeline.0.push((time, state));
        }
        timeline.0.extend(open.into_iter().rev());
        self.settle(&joins, &mut timeline);
        timeline
    }

    fn settle(&self, joins: &[Block], timeline: &mut Timeline) {
        const MAX_ROUNDS: usize = 16;
        let mut agreed = vec![None; joins.len()];
        let is_settled = (0..MAX_ROUNDS).any(|_| {
            let mut has_changed = false;
            for (index, &join) in joins.iter().enumerate().rev() {
                let mut arriving = self.cfg.predecessors(join).iter().filter_map(|&from| {
                    match timeline.0[timeline.index(self.time(Some((from, u32::MAX))))].1 {
                        State::Joined(other) => agreed[other],
                        state => Some(state),
                    }
                });
                let first = agreed[index].or_else(|| arriving.next());
                let new = first.map(|first| {
                    if first != State::Lost && arriving.all(|other| other == first) { first } else { State::Lost }
                });
                has_changed |= std::mem::replace(&mut agreed[index], new) != new;
            }
            !has_changed
        });
        for (_, state) in &mut timeline.0 {
            if let State::Joined(index) = *state {
                *state = agreed[index].filter(|_| is_settled).unwrap_or(State::Lost);
            }
        }
    }
}
