//! The dominator tree.

mod any_graph;

use super::Cfg;
use crate::mir::{Block, EntityVec, Function};

/// How many steps up the tree the quick way may take for each block.
const STEPS_PER_BLOCK: usize = 32;

/// A reachable block, at its position in reverse post-order.
#[derive(Clone, Copy)]
struct Vertex {
    /// The position of its immediate dominator, which is earlier. The entry has its own.
    parent: u32,
    size: u32,
    /// Where the next child's subtree starts in the tree's pre-order.
    next_child: u32,
}

/// A block's subtree is `size` consecutive places of the tree's pre-order. An unreachable block has none.
#[derive(Clone, Copy)]
struct Node {
    start: u32,
    size: u32,
    parent: Option<Block>,
}

/// Which blocks lie on every path from the entry to which others. Keep one and recompute it, so that its storage is
/// reused.
#[derive(Clone, Default)]
pub struct Dominators {
    nodes: EntityVec<Block, Node>,
    preorder: Vec<Block>,
    vertices: Vec<Vertex>,
    /// The edges that go back in the order.
    retreating: Vec<(Block, Block)>,
    search: any_graph::Search,
}

impl Dominators {
    /// Describes `function`, whose graph is `cfg`.
    pub fn compute(&mut self, function: &Function, cfg: &Cfg) {
        self.nodes.reset(function.block_count(), Node { start: u32::MAX, size: 0, parent: None });
        if self.follow_forward_edges(cfg).is_some() {
            self.number_tree(cfg);
            let agrees = |&(from, to): &(Block, Block)| self.parent(to).is_none_or(|above| self.dominates(above, from));
            if self.retreating.iter().all(agrees) {
                return;
            }
        }
        self.vertices.clear();
        self.vertices.resize(cfg.order().len(), Vertex::under(0));
        for (block, parent) in self.search.run(function.block_count(), cfg) {
            if let Some((position, parent)) = cfg.position(block).zip(cfg.position(parent)) {
                self.vertices[position as usize].parent = parent;
            }
        }
        self.number_tree(cfg);
    }

    /// The quick way, in one pass. It is right unless an edge enters a cycle from the side, and gives up if it is slow.
    fn follow_forward_edges(&mut self, cfg: &Cfg) -> Option<()> {
        self.vertices.clear();
        self.retreating.clear();
        let mut budget = STEPS_PER_BLOCK * cfg.order().len();
        for (position, &block) in (0..).zip(cfg.order()) {
            let mut parent = None;
            for &from in cfg.predecessors(block).iter().rev() {
                let mut other = cfg.position(from)?;
                if other >= position {
                    self.retreating.push((from, block));
                    continue;
                }
                let common = parent.get_or_insert(other);
                while *common != other {
                    (*common, other) = (other.min(*common), self.vertices[other.max(*common) as usize].parent);
                    budget = budget.checked_sub(1)?;
                }
            }
            self.vertices.push(Vertex::under(parent.unwrap_or(0)));
        }
        Some(())
    }

    fn number_tree(&mut self, cfg: &Cfg) {
        let (order, vertices) = (cfg.order(), &mut self.vertices[..]);
        self.preorder.clear();
        self.preorder.extend_from_slice(order);
        let Some(&entry) = order.first() else { return };
        for position in (1..vertices.len()).rev() {
            let Vertex { parent, size, .. } = vertices[position];
            vertices[parent as usize].size += size;
        }
        self.nodes[entry] = Node { start: 0, size: vertices[0].size, parent: None };
        for (position, &block) in order.iter().enumerate().skip(1) {
            let Vertex { parent, size, .. } = vertices[position];
            let start = vertices[parent as usize].next_child;
            (vertices[parent as usize].next_child, vertices[position].next_child) = (start + size, start + 1);
            self.nodes[block] = Node { start, size, parent: Some(order[parent as usize]) };
            self.preorder[start as usize] = block;
        }
    }

    /// Whether both blocks are reachable and every path to `block` goes through `above`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, above: Block, block: Block) -> bool {
        let above = &self.nodes[above];
        self.nodes[block].start.wrapping_sub(above.start) < above.size
    }

    /// The closest other block that dominates a reachable block. The entry has none.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// The reachable blocks, each followed at once by all that it dominates.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }
}

impl Vertex {
    fn under(parent: u32) -> Vertex {
        Vertex { parent, size: 1, next_child: 1 }
    }
}
