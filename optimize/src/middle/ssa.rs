//! Finds what a variable holds at a block, and makes the phis that this takes and no others.

use smallvec::SmallVec;
use tinsel_ir::analysis::Flow;
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Block, Cursor, EntityVec, Function, Inst, Position, Ty, Value};
use tinsel_ir::op;
use tinsel_ir::tables::RuleSet;

/// A block that sets the variable, or at which different settings of it meet.
struct Stop {
    block: Block,
    /// What the block leaves in the variable, if it sets that. The inner `None` stands for anything.
    setting: Option<Option<Value>>,
    is_join: bool,
    phi: Option<Value>,
    /// The nearest stop that dominates this one.
    above: Option<usize>,
}

/// Serves one variable after another, in a graph that stays as it is and has no unreachable block.
pub struct Ssa<'a> {
    flow: &'a Flow,
    rules: &'a RuleSet,
    frontiers: EntityVec<Block, SmallVec<[Block; 4]>>,
    /// Each block's place in the pre-order of the dominator tree.
    ranks: EntityVec<Block, u32>,
    /// Where each block is among the stops, while those are collected.
    places: EntityVec<Block, Option<u32>>,
    stops: Vec<Stop>,
    ty: Ty,
    unfilled: Vec<(Inst, Block)>,
}

impl<'a> Ssa<'a> {
    /// The flow must have its dominators.
    pub fn new(function: &Function, flow: &'a Flow, rules: &'a RuleSet) -> Ssa<'a> {
        let count = function.block_count();
        let (mut frontiers, mut ranks) = (table::<Block, _>(count, SmallVec::new()), table(count, 0));
        for (rank, &join) in (0..).zip(flow.dominators.preorder()) {
            ranks[join] = rank;
            for &from in flow.cfg.predecessors(join) {
                let mut next = Some(from);
                while let Some(block) = next.filter(|_| next != flow.dominators.parent(join))
                    && frontiers[block].last() != Some(&join)
                {
                    frontiers[block].push(join);
                    next = flow.dominators.parent(block);
                }
            }
        }
        let places = table(count, None);
        Ssa { flow, rules, frontiers, ranks, places, stops: Vec::new(), ty: Ty::S1, unfilled: Vec::new() }
    }

    /// Turns to a variable, given what some blocks leave in it. Of several settings in a block, the last counts.
    pub fn turn_to(&mut self, ty: Ty, settings: impl IntoIterator<Item = (Block, Option<Value>)>) {
        self.ty = ty;
        self.stops.clear();
        for (block, value) in settings {
            self.stop_at(block).setting = Some(value);
        }
        let mut done = 0;
        while let Some(block) = self.stops.get(done).map(|stop| stop.block) {
            for index in 0..self.frontiers[block].len() {
                self.stop_at(self.frontiers[block][index]).is_join = true;
            }
            done += 1;
        }
        self.stops.sort_unstable_by_key(|stop| self.ranks[stop.block]);
        for index in 0..self.stops.len() {
            let block = self.stops[index].block;
            self.places[block] = None;
            self.stops[index].above = self.dominating(index.checked_sub(1), block);
        }
    }

    fn stop_at(&mut self, block: Block) -> &mut Stop {
        let place = *self.places[block].get_or_insert_with(|| {
            self.stops.push(Stop { block, setting: None, is_join: false, phi: None, above: None });
            self.stops.len() as u32 - 1
        });
        &mut self.stops[place as usize]
    }

    /// The first that dominates a block, of a stop and those above it.
    fn dominating(&self, stop: Option<usize>, block: Block) -> Option<usize> {
        std::iter::successors(stop, |&stop| self.stops[stop].above)
            .find(|&stop| self.flow.dominators.dominates(self.stops[stop].block, block))
    }

    fn nearest(&self, block: Block) -> Option<usize> {
        let after = self.stops.partition_point(|stop| self.ranks[stop.block] <= self.ranks[block]);
        self.dominating(after.checked_sub(1), block)
    }

    /// What the variable holds when a block starts, or `None` if it has not been set.
    pub fn at_start(&mut self, function: &mut Function, block: Block) -> Option<Value> {
        let stop = self.nearest(block)?;
        let value = match self.stops[stop] {
            Stop { block: own, is_join: true, .. } if own == block => Some(self.phi(function, stop)),
            Stop { block: own, above, .. } if own == block => self.left_by(function, above?),
            _ => self.left_by(function, stop),
        };
        self.fill_phis(function);
        value
    }

    /// Likewise when it ends.
    pub fn at_end(&mut self, function: &mut Function, block: Block) -> Option<Value> {
        let value = self.left_by(function, self.nearest(block)?);
        self.fill_phis(function);
        value
    }

    /// Those that have been made for the variable at hand.
    pub fn phis(&self) -> impl Iterator<Item = (Block, Value)> {
        self.stops.iter().filter_map(|stop| Some((stop.block, stop.phi?)))
    }

    fn left_by(&mut self, function: &mut Function, stop: usize) -> Option<Value> {
        self.stops[stop].setting.unwrap_or_else(|| Some(self.phi(function, stop)))
    }

    fn phi(&mut self, function: &mut Function, stop: usize) -> Value {
        let block = self.stops[stop].block;
        *self.stops[stop].phi.get_or_insert_with(|| {
            let (value, phi) = empty_phi(function, block, self.ty);
            self.unfilled.push((phi, block));
            value
        })
    }

    fn fill_phis(&mut self, function: &mut Function) {
        while let Some((phi, block)) = self.unfilled.pop() {
            let mut inputs = SmallVec::<[_; 4]>::new();
            for &from in self.flow.cfg.predecessors(block) {
                let value = self.nearest(from).and_then(|stop| self.left_by(function, stop));
                let unset = || arbitrary(&mut super::at_end(function, from, self.rules), self.ty);
                inputs.push((value.unwrap_or_else(unset), from));
            }
            function.set_phi_inputs(phi, inputs);
        }
    }
}

/// Starts a block with a phi that has yet to get its inputs.
pub fn empty_phi(function: &mut Function, block: Block, ty: Ty) -> (Value, Inst) {
    let (value, first) = (function.new_value(ty), function.first_inst(block));
    let origin = first.map_or(function.origin, |first| function[first].origin).with_point(None);
    let position = first.map_or(Position::End(block), Position::Before);
    (value, function.insert(position, op::G_PHI, 1, &[value.into()], origin))
}

/// What memory holds before it is set. It is no poison, since a bit-field is set by reading its neighbours.
pub fn arbitrary(cursor: &mut Cursor, ty: Ty) -> Value {
    let undefined = cursor.undefined(ty);
    cursor.compute(op::G_FREEZE, ty, &[undefined.into()])
}

/// Whether a value's one use may take anything in its place. Several uses of a frozen value must agree.
pub fn is_arbitrary(function: &Function, value: Value) -> bool {
    let freeze = function.def_with(value, op::G_FREEZE).filter(|_| function.uses(value) == 1);
    let frozen = freeze.map_or(value, |freeze| function.unary(freeze).x);
    function.def_with(frozen, op::G_IMPLICIT_DEF).is_some()
}
