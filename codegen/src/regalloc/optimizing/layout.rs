//! The blocks as stretches of points, joined by bundles of edges.

use bumpalo::Bump;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Entity, Inst};

use super::{Bundle, UnionFind};
use crate::analysis::{Liveness, Point, Segment};

#[derive(Clone, Copy)]
pub(super) struct BlockSpan {
    pub block: Block,
    pub extent: Segment,
    pub entry: Bundle,
    pub exit: Bundle,
    /// Of one more instruction here.
    pub cost: f32,
}

impl BlockSpan {
    /// The first point that code can be put before.
    #[inline]
    pub fn first_gap(&self) -> Point {
        self.extent.start.next_step()
    }

    /// The last, which is where the terminators read.
    #[inline]
    pub fn last_gap(&self) -> Point {
        Point::new(self.extent.end.index() - 2)
    }
}

pub(super) struct Layout<'b> {
    /// In the order of their points.
    pub blocks: &'b [BlockSpan],
    /// As [`Liveness::steps`] gives them.
    steps: &'b [(u32, Option<Inst>)],
}

impl<'b> Layout<'b> {
    pub fn new(cfg: &Cfg, liveness: &'b Liveness, block_costs: &[f32], scratch: &'b Bump) -> Layout<'b> {
        let order = cfg.order();
        let mut ends = UnionFind::new(2 * order.len(), scratch);
        for (position, &block) in order.iter().enumerate() {
            for successor in cfg.successors(block).iter().filter_map(|&to| cfg.position(to)) {
                ends.union(2 * position + 1, 2 * successor as usize);
            }
        }
        let blocks = scratch.alloc_slice_fill_with(order.len(), |position| BlockSpan {
            block: order[position],
            extent: liveness.extent(order[position]),
            entry: Bundle::new(ends.find(2 * position)),
            exit: Bundle::new(ends.find(2 * position + 1)),
            cost: block_costs[order[position].index()],
        });
        Layout { blocks, steps: liveness.steps() }
    }

    pub fn point_count(&self) -> usize {
        2 * self.steps.len()
    }

    pub fn bundle_count(&self) -> usize {
        2 * self.blocks.len()
    }

    #[inline]
    pub fn block_at(&self, point: Point) -> &'b BlockSpan {
        &self.blocks[self.steps[point.step()].0 as usize]
    }

    /// The first instruction of a point's step, unless that starts a block.
    #[inline]
    pub fn inst_at(&self, point: Point) -> Option<Inst> {
        self.steps[point.step()].1
    }

    /// Whether a point is where one block ends and the next starts.
    #[inline]
    pub fn is_border(&self, point: Point) -> bool {
        point == point.reading() && self.steps.get(point.step()).is_none_or(|step| step.1.is_none())
    }

    /// The parts of a segment, one for each block.
    #[inline]
    pub fn by_block(&self, segment: Segment) -> impl ExactSizeIterator<Item = (Segment, &'b BlockSpan)> + use<'b> {
        let [first, last] = [segment.start.step(), (segment.end.index() - 1) / 2];
        self.blocks[self.steps[first].0 as usize..=self.steps[last].0 as usize].iter().map(move |block| {
            (Segment { start: segment.start.max(block.extent.start), end: segment.end.min(block.extent.end) }, block)
        })
    }
}
