//! Places the stores of one web.
//!
//! Contents that are written to a register must reach the slot before the register is given up. Wherever writes and
//! such places are connected, either all the writes store or all those places do, whichever is cheaper. Contents that
//! were loaded, or that are never given up, need nothing.

use bumpalo::Bump;
use bumpalo::collections::Vec;
use tinsel_ir::mir::Entity;

use super::Transfer;
use crate::regalloc::optimizing::{Bundle, UnionFind};

/// Where contents in a register come from or go to, within one block.
#[derive(Clone, Copy)]
pub(super) enum End {
    Bundle(Bundle),
    /// A write, or a place where the register is given up, with the store that could go there and its cost.
    Store(Transfer, f32),
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Whether a write reaches it, and whether it reaches a place where the register is given up.
    connected: [bool; 2],
    /// Of storing at the writes, and of storing at those places.
    costs: [f32; 2],
}

pub(super) struct Stores<'b> {
    flows: Vec<'b, [End; 2]>,
    nodes: &'b mut [Node],
    groups: UnionFind<'b>,
}

impl<'b> Stores<'b> {
    pub fn new(bundles: usize, scratch: &'b Bump) -> Stores<'b> {
        let nodes = scratch.alloc_slice_fill_copy(bundles, Node::default());
        Stores { flows: Vec::new_in(scratch), nodes, groups: UnionFind::new(bundles, scratch) }
    }

    /// Adds a flow. They must come in the order of their blocks.
    pub fn flow(&mut self, source: End, sink: End) {
        self.flows.push([source, sink]);
    }

    /// Adds the stores for the flows so far, and forgets those.
    pub fn place(&mut self, transfers: &mut Vec<Transfer>) {
        while self.spread(0) {}
        while self.spread(1) {}
        let nodes = &*self.nodes;
        let matters = |flow: &&[End; 2]| (0..2).all(|side| is_connected(nodes, flow[side], side));
        let flows: smallvec::SmallVec<[[End; 2]; 16]> = self.flows.iter().filter(matters).copied().collect();
        for flow in &flows {
            if let [End::Bundle(from), End::Bundle(to)] = *flow {
                self.groups.union(from.index(), to.index());
            }
        }
        for is_decided in [false, true] {
            for &flow in &flows {
                let (bundle, side, store, cost) = match flow {
                    [End::Store(store, cost), End::Bundle(bundle)] => (bundle, 0, store, cost),
                    [End::Bundle(bundle), End::Store(store, cost)] => (bundle, 1, store, cost),
                    [End::Store(store, _), End::Store(..)] if is_decided => {
                        transfers.push(store);
                        continue;
                    }
                    _ => continue,
                };
                let costs = &mut self.nodes[self.groups.find(bundle.index())].costs;
                if !is_decided {
                    costs[side] += cost;
                } else if side == usize::from(costs[1] < costs[0]) {
                    transfers.push(store);
                }
            }
        }
        for end in self.flows.drain(..).flatten() {
            if let End::Bundle(bundle) = end {
                (self.nodes[bundle.index()], self.groups.0[bundle.index()]) = (Node::default(), bundle.index() as u32);
            }
        }
    }

    /// Passes one side's connections along every flow, and returns whether any was new.
    fn spread(&mut self, side: usize) -> bool {
        let mut changed = false;
        for index in 0..self.flows.len() {
            let flow = self.flows[if side == 0 { index } else { self.flows.len() - 1 - index }];
            if let (true, End::Bundle(other)) = (is_connected(self.nodes, flow[side], side), flow[1 - side]) {
                changed |= !std::mem::replace(&mut self.nodes[other.index()].connected[side], true);
            }
        }
        changed
    }
}

fn is_connected(nodes: &[Node], end: End, side: usize) -> bool {
    match end {
        End::Bundle(bundle) => nodes[bundle.index()].connected[side],
        End::Store(..) => true,
    }
}
