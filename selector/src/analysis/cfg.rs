//! The control-flow graph of the blocks that the entry reaches.

use std::ops::Range;

use tinsel_tables::RuleSet;

use crate::mir::{Block, EntityVec, Function};

#[derive(Clone, Default)]
struct Node {
    successors: Range<u32>,
    predecessors: Range<u32>,
    /// The position in reverse post-order, for a reachable block.
    position: Option<u32>,
    /// The last block that listed this one as a successor.
    listed_by: Option<Block>,
}

/// Edges, each listed once, and an order. Keep one and recompute it, so that its storage is reused.
#[derive(Clone, Default)]
pub struct Cfg {
    nodes: EntityVec<Block, Node>,
    edges: Vec<Block>,
    order: Vec<Block>,
    stack: Vec<(Block, Range<u32>)>,
}

impl Cfg {
    /// Describes `function` as it is now.
    pub fn compute(&mut self, function: &Function, rules: &RuleSet) {
        self.nodes.reset(function.block_count(), Node::default());
        self.edges.clear();
        self.order.clear();
        if let Some(entry) = function.entry() {
            self.enter(entry, function, rules);
        }
        while let Some((block, pending)) = self.stack.last_mut() {
            match pending.next().map(|edge| self.edges[edge as usize]) {
                Some(next) if self.nodes[next].position.is_none() => self.enter(next, function, rules),
                Some(_) => {}
                None => {
                    self.order.push(*block);
                    self.stack.pop();
                }
            }
        }
        self.order.reverse();
        self.list_predecessors();
    }

    fn enter(&mut self, block: Block, function: &Function, rules: &RuleSet) {
        let start = self.edges.len() as u32;
        for terminator in function.terminators(block, rules) {
            function.for_each_target(terminator, |target| {
                let node = &mut self.nodes[target];
                if node.listed_by.replace(block) != Some(block) {
                    node.predecessors.end += 1;
                    self.edges.push(target);
                }
            });
        }
        let node = &mut self.nodes[block];
        (node.successors, node.position) = (start..self.edges.len() as u32, Some(0));
        self.stack.push((block, node.successors.clone()));
    }

    fn list_predecessors(&mut self) {
        let mut next = self.edges.len() as u32;
        self.edges.extend_from_within(..);
        for (position, &block) in self.order.iter().enumerate() {
            let node = &mut self.nodes[block];
            let count = node.predecessors.end;
            (node.predecessors, node.position) = (next..next, Some(position as u32));
            next += count;
        }
        for &block in &self.order {
            for edge in self.nodes[block].successors.clone() {
                let listed = &mut self.nodes[self.edges[edge as usize]].predecessors;
                self.edges[listed.end as usize] = block;
                listed.end += 1;
            }
        }
    }

    /// The reachable blocks in reverse post-order: each comes after those that dominate it.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// A reachable block's position in [`Cfg::order`].
    #[inline]
    pub fn position(&self, block: Block) -> Option<u32> {
        self.nodes[block].position
    }

    /// The blocks that a reachable block may go to.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        self.edges_in(&self.nodes[block].successors)
    }

    /// The reachable blocks that may go to a block.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.edges_in(&self.nodes[block].predecessors)
    }

    fn edges_in(&self, range: &Range<u32>) -> &[Block] {
        &self.edges[range.start as usize..range.end as usize]
    }
}
