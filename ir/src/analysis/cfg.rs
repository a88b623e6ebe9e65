//! The control-flow graph of the blocks that the entry reaches.

use std::ops::Range;

use tinsel_tables::{Props, RuleSet};

use crate::mir::{Block, EntityVec, Function};

/// The position of a block that nothing reaches.
const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    successors: Span,
    predecessors: Span,
    /// In reverse post-order.
    position: u32,
    /// The last visit that found this block among the successors.
    listed_in: u32,
}

/// Some of the edges.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// Edges, each listed once, and an order. Keep one and recompute it, so that its storage is reused.
#[derive(Clone, Default)]
pub struct Cfg {
    nodes: EntityVec<Block, Node>,
    successors: Vec<Block>,
    predecessors: Vec<Block>,
    order: Vec<Block>,
    stack: Vec<(Block, Range<usize>)>,
    /// How many times a block's terminators have been read since the nodes were made.
    visits: u32,
}

impl Cfg {
    /// Describes `function` as it is now.
    pub fn compute(&mut self, function: &Function, rules: &RuleSet) {
        let none = Span::default();
        self.nodes.reset(
            function.block_count(),
            Node { successors: none, predecessors: none, position: NOWHERE, listed_in: 0 },
        );
        self.successors.clear();
        self.order.clear();
        self.visits = 0;
        let Some(mut block) = function.entry() else { return };
        let mut pending = self.enter(block, function, rules);
        loop {
            if let Some(next) = pending.next().map(|edge| self.successors[edge]) {
                let node = &mut self.nodes[next];
                node.predecessors.len += 1;
                if node.position == NOWHERE {
                    self.stack.push((block, pending));
                    (block, pending) = (next, self.enter(next, function, rules));
                }
            } else {
                self.order.push(block);
                let Some(outer) = self.stack.pop() else { break };
                (block, pending) = outer;
            }
        }
        self.order.reverse();
        self.list_predecessors();
    }

    /// Whether [`Cfg::compute`] would change nothing, which takes half of its time to find out.
    pub fn describes(&mut self, function: &Function, rules: &RuleSet) -> bool {
        let Cfg { nodes, successors, order, visits, .. } = self;
        if nodes.len() != function.block_count() || order.first().copied() != function.entry() || *visits > u32::MAX / 2
        {
            return false;
        }
        order.iter().all(|&block| {
            let (mut expected, mut agrees) = (successors[nodes[block].successors.range()].iter(), true);
            for_each_successor(function, block, rules, nodes, visits, |to| agrees &= expected.next() == Some(&to));
            agrees && expected.next().is_none()
        })
    }

    #[inline(always)]
    fn enter(&mut self, block: Block, function: &Function, rules: &RuleSet) -> Range<usize> {
        let start = self.successors.len();
        for_each_successor(function, block, rules, &mut self.nodes, &mut self.visits, |to| self.successors.push(to));
        let node = &mut self.nodes[block];
        (node.successors, node.position) =
            (Span { start: start as u32, len: (self.successors.len() - start) as u32 }, 0);
        start..self.successors.len()
    }

    fn list_predecessors(&mut self) {
        let mut start = 0;
        self.predecessors.clone_from(&self.successors);
        for (position, &block) in self.order.iter().enumerate() {
            let node = &mut self.nodes[block];
            let count = node.predecessors.len;
            (node.predecessors, node.position) = (Span { start, len: 0 }, position as u32);
            start += count;
        }
        for &block in &self.order {
            for &to in &self.successors[self.nodes[block].successors.range()] {
                let listed = &mut self.nodes[to].predecessors;
                self.predecessors[listed.range().end] = block;
                listed.len += 1;
            }
        }
    }

    /// The reachable blocks in reverse post-order: each comes after those that dominate it.
    #[inline]
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// A reachable block's position in [`Cfg::order`].
    #[inline]
    pub fn position(&self, block: Block) -> Option<u32> {
        Some(self.nodes[block].position).filter(|&position| position != NOWHERE)
    }

    /// The blocks that a reachable block may go to.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        &self.successors[self.nodes[block].successors.range()]
    }

    /// The reachable blocks that may go to a block, in order.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[self.nodes[block].predecessors.range()]
    }
}

/// Calls `visit` once with each block that a block may go to.
#[inline(always)]
fn for_each_successor(
    function: &Function,
    block: Block,
    rules: &RuleSet,
    nodes: &mut EntityVec<Block, Node>,
    visits: &mut u32,
    mut visit: impl FnMut(Block),
) {
    *visits += 1;
    let (this_visit, mut next) = (*visits, function.last_inst(block));
    while let Some(inst) = next.filter(|&inst| rules.props(function.opcode(inst)).contains(Props::TERMINATOR)) {
        next = function.prev(inst);
        function.for_each_target(
            inst,
            #[inline(always)]
            |target| {
                if std::mem::replace(&mut nodes[target].listed_in, this_visit) != this_visit {
                    visit(target);
                }
            },
        );
    }
}

impl Function {
    /// Removes the blocks that the entry does not reach, by a graph that is up to date, and the phi inputs from them.
    pub fn remove_unreachable_blocks(&mut self, cfg: &Cfg) {
        if cfg.order().len() == self.block_count() {
            return;
        }
        let unreachable: Vec<_> = self.blocks().filter(|&block| cfg.position(block).is_none()).collect();
        for &block in &unreachable {
            while let Some(inst) = self.last_inst(block) {
                self.remove(inst);
            }
            self.unplace_block(block);
        }
        for &block in cfg.order().iter().filter(|_| !unreachable.is_empty()) {
            self.edit_phis(block, |inputs| inputs.retain(|input| cfg.position(input.1).is_some()));
        }
    }
}
