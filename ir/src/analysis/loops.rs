//! Natural loops and how they nest.

use crate::analysis::{Cfg, Dominators};
use crate::mir::{Block, Entity, EntityVec, Function};

/// A natural loop: a header, and the blocks that it dominates and that lead back to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loop(u32);

impl Entity for Loop {
    fn new(index: usize) -> Loop {
        Loop(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
struct LoopData {
    header: Block,
    parent: Option<Loop>,
    /// A loop around this one, or itself: a short cut to the outermost while they are being found.
    outer: Loop,
    depth: u32,
    height: u32,
    /// The loops in this one, itself included, have the ranks from `rank` up to `rank + size`.
    rank: u32,
    size: u32,
    next_child_rank: u32,
}

/// The loops of a function. A cycle with several entries is no loop: its blocks belong to the loop around it.
#[derive(Clone, Default)]
pub struct Loops {
    loops: EntityVec<Loop, LoopData>,
    innermost: EntityVec<Block, Option<Loop>>,
    pending: Vec<Block>,
}

impl Loops {
    /// Describes `function` as it is now.
    pub fn compute(&mut self, function: &Function, cfg: &Cfg, dominators: &Dominators) {
        self.loops.clear();
        self.innermost.reset(function.block_count(), None);
        for &header in cfg.order().iter().rev() {
            self.pending.extend(cfg.predecessors(header).iter().filter(|&&from| dominators.dominates(header, from)));
            if !self.pending.is_empty() {
                self.collect(header, cfg);
            }
        }
        let mut next_rank = 0;
        for id in self.loops.keys().rev() {
            let LoopData { parent, size, .. } = self.loops[id];
            let depth = parent.map_or(0, |parent| self.loops[parent].depth) + 1;
            let next = parent.map_or(&mut next_rank, |parent| &mut self.loops[parent].next_child_rank);
            let rank = std::mem::replace(next, *next + size);
            self.loops[id] = LoopData { depth, rank, next_child_rank: rank + 1, ..self.loops[id] };
        }
    }

    /// Walks back from the pending latches, stepping over the inner loops, which are already known.
    fn collect(&mut self, header: Block, cfg: &Cfg) {
        let id = Loop::new(self.loops.len());
        let data =
            LoopData { header, parent: None, outer: id, depth: 0, height: 0, rank: 0, size: 1, next_child_rank: 0 };
        self.loops.push(data);
        self.innermost[header] = Some(id);
        while let Some(block) = self.pending.pop() {
            let Some(inner) = self.innermost[block].map(|inner| self.outermost(inner)) else {
                self.innermost[block] = Some(id);
                self.pending.extend(cfg.predecessors(block));
                continue;
            };
            if inner != id {
                let LoopData { header, height, size, .. } = self.loops[inner];
                (self.loops[inner].parent, self.loops[inner].outer) = (Some(id), id);
                self.loops[id].height = self.loops[id].height.max(height + 1);
                self.loops[id].size += size;
                self.pending.extend(cfg.predecessors(header));
            }
        }
    }

    fn outermost(&mut self, mut id: Loop) -> Loop {
        while self.loops[id].outer != id {
            self.loops[id].outer = self.loops[self.loops[id].outer].outer;
            id = self.loops[id].outer;
        }
        id
    }

    /// Every loop, each before the loops around it.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Loop> + use<> {
        self.loops.keys()
    }

    /// The smallest loop that a block is in.
    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    /// The loop that a block is the header of.
    #[inline]
    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost(block).filter(|&id| self.header(id) == block)
    }

    /// The block through which a loop is entered.
    #[inline]
    pub fn header(&self, id: Loop) -> Block {
        self.loops[id].header
    }

    /// The smallest loop around a loop.
    pub fn parent(&self, id: Loop) -> Option<Loop> {
        self.loops[id].parent
    }

    /// How many loops a block is in.
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |id| self.loops[id].depth)
    }

    /// How many levels of loops are inside a loop.
    pub fn height(&self, id: Loop) -> u32 {
        self.loops[id].height
    }

    /// Whether a block is in a loop, or in one inside it.
    #[inline]
    pub fn contains(&self, id: Loop, block: Block) -> bool {
        let LoopData { rank, size, .. } = self.loops[id];
        self.innermost(block).is_some_and(|inner| (rank..rank + size).contains(&self.loops[inner].rank))
    }

    /// Whether an edge leaves a loop.
    #[inline]
    pub fn is_exit(&self, from: Block, to: Block) -> bool {
        self.innermost(from).is_some_and(|id| !self.contains(id, to))
    }

    /// Whether an edge returns to the header of a loop from inside it.
    #[inline]
    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.headed_by(to).is_some_and(|id| self.contains(id, from))
    }
}
