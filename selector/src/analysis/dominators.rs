//! The dominator tree, by Lengauer and Tarjan's algorithm with path compression.

use super::Cfg;
use crate::mir::{Block, EntityVec, Function};

const NONE: u32 = u32::MAX;

/// A reachable block. Links are indices into the depth-first order.
#[derive(Clone, Copy)]
struct Vertex {
    block: Block,
    parent: u32,
    semi: u32,
    dominator: u32,
    /// A shortcut towards the root, and the vertex with the least `semi` among those that it skips.
    ancestor: u32,
    least: u32,
    /// The list of vertices whose semidominator this is.
    bucket: u32,
    next_in_bucket: u32,
    /// Where the next child's subtree starts in the tree's pre-order.
    next_child: u32,
}

/// A block's subtree is `size` consecutive places of the tree's pre-order. An unreachable block has none.
#[derive(Clone, Copy)]
struct Node {
    vertex: u32,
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
    pending: Vec<(Block, u32)>,
    path: Vec<u32>,
}

impl Dominators {
    /// Describes `function`, whose graph is `cfg`.
    pub fn compute(&mut self, function: &Function, cfg: &Cfg) {
        self.nodes.reset(function.block_count(), Node { vertex: NONE, start: NONE, size: 0, parent: None });
        self.search(cfg);
        self.find_dominators(cfg);
        self.number_tree();
    }

    fn search(&mut self, cfg: &Cfg) {
        self.vertices.clear();
        self.pending.extend(cfg.order().first().map(|&entry| (entry, 0)));
        while let Some((block, parent)) = self.pending.pop() {
            if self.nodes[block].vertex != NONE {
                continue;
            }
            let index = self.vertices.len() as u32;
            self.nodes[block].vertex = index;
            self.vertices.push(Vertex {
                block,
                parent,
                semi: index,
                dominator: parent,
                ancestor: parent,
                least: index,
                bucket: NONE,
                next_in_bucket: NONE,
                next_child: 1,
            });
            self.pending.extend(cfg.successors(block).iter().map(|&successor| (successor, index)));
        }
    }

    fn vertex(&mut self, index: u32) -> &mut Vertex {
        &mut self.vertices[index as usize]
    }

    fn find_dominators(&mut self, cfg: &Cfg) {
        for index in (0..self.vertices.len() as u32).rev() {
            let mut waiting = self.vertex(index).bucket;
            while waiting != NONE {
                let least = self.least_above(waiting, index);
                let dominator = if self.vertex(least).semi < index { least } else { index };
                self.vertex(waiting).dominator = dominator;
                waiting = self.vertex(waiting).next_in_bucket;
            }
            if index == 0 {
                break;
            }
            let mut semi = self.vertex(index).parent;
            for &predecessor in cfg.predecessors(self.vertex(index).block) {
                let least = self.least_above(self.nodes[predecessor].vertex, index);
                semi = semi.min(self.vertex(least).semi);
            }
            let next = std::mem::replace(&mut self.vertex(semi).bucket, index);
            (self.vertex(index).semi, self.vertex(index).next_in_bucket) = (semi, next);
        }
        for index in 1..self.vertices.len() as u32 {
            let Vertex { semi, dominator, .. } = *self.vertex(index);
            if dominator != semi {
                self.vertex(index).dominator = self.vertex(dominator).dominator;
            }
        }
    }

    /// The vertex with the least `semi` among `start` and those of its ancestors that come after `limit`.
    fn least_above(&mut self, start: u32, limit: u32) -> u32 {
        if start <= limit {
            return start;
        }
        let mut top = start;
        while self.vertex(top).ancestor > limit {
            self.path.push(top);
            top = self.vertex(top).ancestor;
        }
        while let Some(below) = self.path.pop() {
            let Vertex { ancestor, least, .. } = *self.vertex(top);
            let own = self.vertex(below).least;
            if self.vertex(least).semi < self.vertex(own).semi {
                self.vertex(below).least = least;
            }
            self.vertex(below).ancestor = ancestor;
            top = below;
        }
        self.vertex(start).least
    }

    fn number_tree(&mut self) {
        self.preorder.clear();
        let Some(&Vertex { block: entry, .. }) = self.vertices.first() else { return };
        self.preorder.resize(self.vertices.len(), entry);
        for vertex in self.vertices[1..].iter().rev() {
            let parent = self.vertices[vertex.dominator as usize].block;
            let node = &mut self.nodes[vertex.block];
            (node.size, node.parent) = (node.size + 1, Some(parent));
            let size = node.size;
            self.nodes[parent].size += size;
        }
        (self.nodes[entry].start, self.nodes[entry].size) = (0, self.vertices.len() as u32);
        for index in 1..self.vertices.len() as u32 {
            let Vertex { block, dominator, .. } = *self.vertex(index);
            let start = self.vertex(dominator).next_child;
            self.vertex(dominator).next_child += self.nodes[block].size;
            self.vertex(index).next_child = start + 1;
            self.nodes[block].start = start;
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
