//! The optimising allocator. Values are joined into webs, webs are cut into pieces until each piece has a register,
//! and whatever of a web is in no piece lives in its slot.

mod assign;
mod coalesce;
mod costs;
mod edges;
mod encodings;
mod homes;
mod isolate;
mod layout;
mod min_cut;
mod occupancy;
mod ordering;
mod polish;
mod prepare;
mod problem;
mod region;
mod rewrite;
mod slots;
mod split;
mod timeline;
mod transfers;
mod webs;

use bumpalo::Bump;
use tinsel_ir::Result;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::analysis::{Cfg, Flow};
use tinsel_ir::mir::Function;
use tinsel_ir::tables::RuleSet;

use super::{Constraints, Groups, RegisterFile, Rewriter};
use crate::analysis::Liveness;

/// The analyses and the large arrays, kept from one function to the next.
#[derive(Default)]
pub(super) struct Optimizer {
    liveness: Liveness,
    groups: Groups,
    storage: problem::Storage,
}

/// The first step, and the only one that reorders or removes the function's own work.
pub(super) fn prepare(function: &mut Function, cfg: &Cfg, rules: &RuleSet, file: &RegisterFile, scratch: &Bump) {
    function.remove_unreachable_blocks(cfg);
    prepare::simplify_phis(function, cfg, scratch);
    prepare::shorten_overlaps(function, rules, file, cfg, scratch);
}

impl Optimizer {
    /// Returns false if the live sets or some instruction's operands defeated it. The function is then still in SSA form.
    pub fn allocate(
        &mut self,
        out: &mut Rewriter,
        flow: &mut Flow,
        needs: &mut Constraints,
        scratch: &Bump,
    ) -> Result<bool> {
        let Optimizer { liveness, groups, storage } = self;
        flow.require(Level::Frequencies, out.function, out.rules);
        let prices = costs::Prices::of(out.function);
        let edges = edges::split(out, &flow.cfg, &flow.loops, &flow.frequencies, prices, scratch);
        if edges.any() {
            flow.invalidate();
        }
        let cfg = flow.graph(out.function, out.rules);
        isolate::isolate(out, needs, &edges.block_costs, scratch)?;
        if !liveness.compute(out.function, out.rules, cfg) {
            return Ok(false);
        }

        groups.clear();
        (out.request.groups)(out.function, groups);
        let layout = layout::Layout::new(cfg, liveness, &edges.block_costs, scratch);
        let mut problem = webs::build(out, needs, &layout, liveness, prices, storage, scratch)?;
        problem.add_groups(groups, liveness);
        if !problem.assign_all() {
            return Ok(false);
        }
        problem.polish();
        let Some(plan) = transfers::plan(&mut problem) else { return Ok(false) };
        rewrite::apply(out, &problem, plan);
        if edges.any() {
            edges.rejoin_unused(out, scratch);
            flow.invalidate();
        }
        Ok(true)
    }
}

/// Which things belong together.
struct UnionFind<'b>(&'b mut [u32]);

impl<'b> UnionFind<'b> {
    fn new(len: usize, scratch: &'b Bump) -> UnionFind<'b> {
        UnionFind(scratch.alloc_slice_fill_with(len, |index| index as u32))
    }

    #[inline]
    fn find(&mut self, mut index: usize) -> usize {
        while self.0[index] as usize != index {
            self.0[index] = self.0[self.0[index] as usize];
            index = self.0[index] as usize;
        }
        index
    }

    /// The representative of `keep` goes on to represent both.
    #[inline]
    fn union(&mut self, keep: usize, other: usize) {
        let (keep, other) = (self.find(keep), self.find(other));
        self.0[other] = keep as u32;
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        struct $name(std::num::NonZeroU32);

        impl tinsel_ir::mir::Entity for $name {
            #[inline]
            fn new(index: usize) -> $name {
                $name(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )*};
}

ids! {
    /// Values that share their places, since copies join them and they are never live with different contents.
    WebId;
    /// A part of a web that gets one register.
    PieceId;
    /// An operand that reads or writes a web.
    SiteId;
    /// Edges that leave or enter the same blocks. A web is in one place on all the edges of a bundle.
    Bundle;
    /// Sites whose registers should be in order.
    GroupId;
}
