//! Lengauer and Tarjan's algorithm with path compression, which is nearly linear on any graph.

use crate::analysis::Cfg;
use crate::mir::{Block, EntityVec};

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
}

#[derive(Clone, Default)]
pub(super) struct Search {
    /// Each block's vertex.
    numbers: EntityVec<Block, u32>,
    vertices: Vec<Vertex>,
    pending: Vec<(Block, u32)>,
    path: Vec<u32>,
}

impl Search {
    /// Each reachable block with its immediate dominator, which for the entry is itself.
    pub fn run(&mut self, block_count: usize, cfg: &Cfg) -> impl Iterator<Item = (Block, Block)> {
        self.numbers.reset(block_count, NONE);
        self.search(cfg);
        self.find_dominators(cfg);
        self.vertices.iter().map(|vertex| (vertex.block, self.vertices[vertex.dominator as usize].block))
    }

    fn search(&mut self, cfg: &Cfg) {
        self.vertices.clear();
        self.pending.extend(cfg.order().first().map(|&entry| (entry, 0)));
        while let Some((block, parent)) = self.pending.pop() {
            if self.numbers[block] != NONE {
                continue;
            }
            let index = self.vertices.len() as u32;
            self.numbers[block] = index;
            self.vertices.push(Vertex {
                block,
                parent,
                semi: index,
                dominator: parent,
                ancestor: parent,
                least: index,
                bucket: NONE,
                next_in_bucket: NONE,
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
                let least = self.least_above(self.numbers[predecessor], index);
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
}
