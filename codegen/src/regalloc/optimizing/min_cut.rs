//! Decides on which bundles a piece is in a register, as a minimum cut.
//!
//! A node's supply is what it saves by being in the register, and is negative if that is a loss. A link's capacity is
//! what it costs for the piece to be in the register at one end of a block and not at the other. Flow is sent from
//! gains to losses, and the nodes that a leftover gain still reaches form the smallest best region. The graph is priced
//! only as the search gets to it, which keeps most searches close to the piece's sites.

/// What one block adds to the network.
#[derive(Clone, Copy, Default)]
pub(super) struct Terms {
    /// At the entry and at the exit.
    pub supply: [f32; 2],
    /// From the entry to the exit, and back.
    pub capacity: [f32; 2],
}

#[derive(Clone, Copy, Default)]
struct Node {
    supply: f32,
    first_end: Option<End>,
    /// The solution for which all its links are priced.
    priced: u32,
    /// The solution for which `supply` is valid.
    supplied: u32,
    /// The solution in whose region it is.
    chosen: u32,
    search: u32,
    reached_by: Option<End>,
}

#[derive(Clone, Copy)]
struct Link {
    nodes: [Option<u32>; 2],
    next_end: [Option<End>; 2],
    capacity: [f32; 2],
    priced: u32,
}

/// One end of a link.
#[derive(Clone, Copy)]
struct End(u32);

impl End {
    #[inline]
    fn link(self) -> usize {
        self.0 as usize / 2
    }

    #[inline]
    fn side(self) -> usize {
        self.0 as usize % 2
    }
}

#[derive(Default)]
pub(super) struct Network {
    nodes: Vec<Node>,
    links: Vec<Link>,
    /// For each bundle, the graph that it was last in and its node there.
    nodes_of_bundles: Vec<(u32, u32)>,
    graph: u32,
    solution: u32,
    search: u32,
    sources: Vec<u32>,
    frontier: Vec<u32>,
    /// Steps taken since this was last read.
    pub work: usize,
}

impl Network {
    pub fn clear(&mut self, bundles: usize) {
        self.nodes.clear();
        self.links.clear();
        self.graph = self.graph.wrapping_add(1);
        if self.graph == 0 {
            (self.graph, self.nodes_of_bundles) = (1, Vec::new());
        }
        self.nodes_of_bundles.resize(bundles.max(self.nodes_of_bundles.len()), (0, 0));
        (self.solution, self.search) = (0, 0);
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Adds the next link, and returns the nodes of its bundles.
    #[inline]
    pub fn link(&mut self, bundles: [Option<usize>; 2]) -> [Option<u32>; 2] {
        let mut link = Link { nodes: [None; 2], next_end: [None; 2], capacity: [0.0; 2], priced: 0 };
        for (side, bundle) in bundles.into_iter().enumerate() {
            let Some(known) = bundle.map(|bundle| &mut self.nodes_of_bundles[bundle]) else { continue };
            if known.0 != self.graph {
                *known = (self.graph, self.nodes.len() as u32);
                self.nodes.push(Node::default());
            }
            link.nodes[side] = Some(known.1);
            link.next_end[side] =
                self.nodes[known.1 as usize].first_end.replace(End((2 * self.links.len() + side) as u32));
        }
        self.links.push(link);
        link.nodes
    }

    /// Starts a solution by pricing the only links that can supply a gain. Returns the most that it can save.
    pub fn begin(&mut self, gainful: &[u32], terms: &impl Fn(usize) -> Terms) -> f32 {
        self.solution += 1;
        self.sources.clear();
        gainful.iter().for_each(|&link| self.price_link(link as usize, terms));
        self.sources.iter().map(|&node| self.nodes[node as usize].supply.max(0.0)).sum()
    }

    /// Finishes the solution, and returns what its region saves. It gives up once it cannot save more than `to_beat`.
    pub fn solve(&mut self, bound: f32, to_beat: f32, budget: usize, terms: &impl Fn(usize) -> Terms) -> Option<f32> {
        let sources = self.sources.len();
        (0..sources).for_each(|index| self.price_node(self.sources[index], terms));
        let gain = |network: &Network| -> f32 {
            network.sources[..sources].iter().map(|&node| network.nodes[node as usize].supply.max(0.0)).sum()
        };
        let mut most = bound.min(gain(self));
        for index in 0..sources {
            let source = self.sources[index];
            while self.nodes[source as usize].supply > 0.0 && !self.is_chosen(source) {
                most -= self.send_from(source, terms);
                if most <= to_beat || self.work > budget {
                    return None;
                }
            }
        }
        Some(gain(self)).filter(|&saving| saving > to_beat)
    }

    #[inline]
    pub fn is_chosen(&self, node: u32) -> bool {
        self.nodes[node as usize].chosen == self.solution
    }

    #[inline]
    fn price_link(&mut self, index: usize, terms: &impl Fn(usize) -> Terms) {
        let link = &mut self.links[index];
        if std::mem::replace(&mut link.priced, self.solution) == self.solution {
            return;
        }
        self.work += 1;
        let Terms { supply, capacity } = terms(index);
        link.capacity = capacity;
        for (id, supply) in link.nodes.into_iter().zip(supply).filter_map(|(id, supply)| Some((id?, supply))) {
            let node = &mut self.nodes[id as usize];
            if std::mem::replace(&mut node.supplied, self.solution) != self.solution {
                node.supply = 0.0;
                self.sources.push(id);
            }
            node.supply += supply;
        }
    }

    #[inline]
    fn price_node(&mut self, id: u32, terms: &impl Fn(usize) -> Terms) {
        let node = &mut self.nodes[id as usize];
        let mut next = node.first_end.filter(|_| std::mem::replace(&mut node.priced, self.solution) != self.solution);
        while let Some(end) = next {
            self.price_link(end.link(), terms);
            next = self.links[end.link()].next_end[end.side()];
        }
    }

    /// Searches outwards, sends what it can to each loss that it meets, and returns the total. If that is nothing, all
    /// that it reached is in the region.
    fn send_from(&mut self, source: u32, terms: &impl Fn(usize) -> Terms) -> f32 {
        self.search += 1;
        self.frontier.clear();
        self.frontier.push(source);
        (self.nodes[source as usize].search, self.nodes[source as usize].reached_by) = (self.search, None);
        let (mut visited, mut sent) = (0, 0.0);
        while let Some(&id) = self.frontier.get(visited) {
            visited += 1;
            let mut next = self.nodes[id as usize].first_end;
            while let Some(end) = next {
                self.work += 1;
                let link = self.links[end.link()];
                next = link.next_end[end.side()];
                let Some(to) = link.nodes[1 - end.side()].filter(|_| link.capacity[end.side()] > 0.0) else { continue };
                if self.nodes[to as usize].search == self.search || self.is_chosen(to) {
                    continue;
                }
                self.price_node(to, terms);
                (self.nodes[to as usize].search, self.nodes[to as usize].reached_by) = (self.search, Some(end));
                if self.nodes[to as usize].supply < 0.0 {
                    sent += self.augment(source, to);
                    if self.nodes[source as usize].supply <= 0.0 {
                        return sent;
                    }
                } else {
                    self.frontier.push(to);
                }
            }
        }
        if sent == 0.0 {
            self.frontier.iter().for_each(|&id| self.nodes[id as usize].chosen = self.solution);
        }
        sent
    }

    fn augment(&mut self, source: u32, sink: u32) -> f32 {
        let mut amount = self.nodes[source as usize].supply.min(-self.nodes[sink as usize].supply);
        let mut at = sink;
        while let Some(end) = self.nodes[at as usize].reached_by.filter(|_| amount > 0.0) {
            let link = &self.links[end.link()];
            (amount, at) = (amount.min(link.capacity[end.side()]), link.nodes[end.side()].unwrap_or(source));
            self.work += 1;
        }
        at = sink;
        while let Some(end) = self.nodes[at as usize].reached_by.filter(|_| amount > 0.0) {
            let link = &mut self.links[end.link()];
            link.capacity[end.side()] -= amount;
            link.capacity[1 - end.side()] += amount;
            at = link.nodes[end.side()].unwrap_or(source);
        }
        self.nodes[source as usize].supply -= amount;
        self.nodes[sink as usize].supply += amount;
        amount
    }
}
