//! The dependences within one stretch of a block, and the order that hides most latency.

use tinsel_ir::tables::{Props, UnitSet};

use crate::analysis::Effects;

/// The longest stretch that is ordered at once, which keeps the work linear.
pub(super) const MAX_NODES: usize = 32;

/// Some of the nodes of a stretch.
type NodeSet = u32;

fn members(set: NodeSet) -> impl Iterator<Item = usize> {
    let rest = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rest.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Neighbouring instructions that move as one.
pub(super) struct Node {
    /// Its place in the block.
    pub first: usize,
    /// How many instructions it has. Each issues in one cycle.
    pub length: usize,
    pub effects: Effects,
    /// The cycles from its start until its results can be read.
    pub latency: usize,
    pub props: Props,
    /// It is a load that takes a cycle more, unless it overlaps the one before.
    pub may_overlap: bool,
}

#[derive(Clone, Copy, Default)]
struct Links {
    /// The nodes whose results it reads.
    producers: NodeSet,
    /// All that must come before it.
    predecessors: NodeSet,
    /// The least cycles from its start to the end of the stretch, if the code after that is not to wait.
    tail: usize,
    /// The longest way from its start to the end.
    height: usize,
}

#[derive(Default)]
pub(super) struct Graph {
    links: Vec<Links>,
    order: Vec<usize>,
}

impl Graph {
    /// The places of the nodes in an order that takes fewer cycles, if there is one. `is_ordered` is asked about
    /// pairs that both touch memory.
    pub fn better_order<'n>(
        &mut self,
        nodes: &[Node],
        following: impl Iterator<Item = &'n Node>,
        is_ordered: impl Fn(&Node, &Node) -> bool,
    ) -> Option<&[usize]> {
        if nodes.len() < 2 || nodes.iter().all(|node| node.latency <= node.length && !node.may_overlap) {
            return None;
        }
        self.link_results(nodes, following);
        let now = self.cycles(nodes, 0..nodes.len());
        if now == nodes.iter().map(|node| node.length).sum() {
            return None;
        }
        self.link_the_rest(nodes, is_ordered);
        self.list(nodes);
        (self.cycles(nodes, self.order.iter().copied()) < now).then_some(&self.order)
    }

    fn link_results<'n>(&mut self, nodes: &[Node], following: impl Iterator<Item = &'n Node>) {
        let (mut writers, mut written) = ([0u8; UnitSet::CAPACITY], UnitSet::EMPTY);
        self.links.clear();
        for (place, node) in nodes.iter().enumerate() {
            let producers = (node.effects.reads & written).indices().fold(0, |set, unit| set | 1 << writers[unit]);
            self.links.push(Links { producers, ..Links::default() });
            node.effects.writes.indices().for_each(|unit| writers[unit] = place as u8);
            written |= node.effects.writes;
        }
        let mut distance = 0;
        for reader in following {
            for writer in (reader.effects.reads & written).indices().map(|unit| usize::from(writers[unit])) {
                self.links[writer].tail = self.links[writer].tail.max(nodes[writer].latency.saturating_sub(distance));
            }
            (written, distance) = (written.without(reader.effects.writes), distance + reader.length);
        }
    }

    fn link_the_rest(&mut self, nodes: &[Node], is_ordered: impl Fn(&Node, &Node) -> bool) {
        let touches_memory = |node: &Node| node.props.intersects(Props::MEMORY);
        for (place, node) in nodes.iter().enumerate() {
            let mut before: NodeSet = 0;
            for (other, earlier) in nodes[..place].iter().enumerate().rev() {
                if before >> other & 1 == 0
                    && (earlier.effects.conflicts_with(node.effects)
                        || touches_memory(earlier) && touches_memory(node) && is_ordered(earlier, node))
                {
                    before |= 1 << other | self.links[other].predecessors;
                }
            }
            self.links[place].predecessors = before;
        }
        for place in (0..nodes.len()).rev() {
            let Links { producers, predecessors, tail, height } = self.links[place];
            let height = height.max(tail).max(nodes[place].length);
            self.links[place].height = height;
            for other in members(predecessors) {
                let delay = if producers >> other & 1 != 0 { nodes[other].latency } else { nodes[other].length };
                self.links[other].height = self.links[other].height.max(height + delay);
            }
        }
    }

    /// The first cycle from `now` at which a node's inputs are there.
    fn earliest(&self, nodes: &[Node], starts: &[usize], place: usize, now: usize, last: Option<usize>) -> usize {
        let producers = self.links[place].producers;
        // A load that also moves its base leaves no room for the next.
        let is_open = |last: usize| {
            nodes[last].may_overlap && nodes[last].effects.writes.len() == 1 && producers >> last & 1 == 0
        };
        let ready = members(producers).map(|other| starts[other] + nodes[other].latency).fold(now, usize::max);
        ready + usize::from(nodes[place].may_overlap && !last.is_some_and(is_open))
    }

    fn cycles(&self, nodes: &[Node], order: impl Iterator<Item = usize>) -> usize {
        let (mut starts, mut now, mut end, mut last) = ([0; MAX_NODES], 0, 0, None);
        for place in order {
            starts[place] = self.earliest(nodes, &starts, place, now, last.replace(place));
            now = starts[place] + nodes[place].length;
            end = end.max(starts[place] + self.links[place].tail);
        }
        end.max(now)
    }

    /// Takes next the node that can start soonest, and of those the one with the longest way to go.
    fn list(&mut self, nodes: &[Node]) {
        let (mut starts, mut now) = ([0; MAX_NODES], 0);
        let mut waiting = NodeSet::MAX >> (MAX_NODES - nodes.len());
        self.order.clear();
        while let Some((start, _, _, place)) = members(waiting)
            .filter(|&place| self.links[place].predecessors & waiting == 0)
            .map(|place| {
                let start = self.earliest(nodes, &starts, place, now, self.order.last().copied());
                (start, !nodes[place].may_overlap, !self.links[place].height, place)
            })
            .min()
        {
            (starts[place], now) = (start, start + nodes[place].length);
            waiting &= !(1 << place);
            self.order.push(place);
        }
    }
}
