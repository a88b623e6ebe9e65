//! The users of a few chosen values, and the order of instructions.

use tinsel_selector::mir::{Block, EntityVec, Function, Inst, Operand, Value};
use tinsel_selector::op;

use crate::optimize::flow::Flow;
use crate::optimize::insts::table;

/// A point in a function whose blocks are in reverse post-order.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub block: Block,
    pub order: u32,
}

/// An operand that reads a value. A phi reads at the end of the predecessor.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub inst: Inst,
    pub index: usize,
    pub spot: Spot,
    earlier: Option<u32>,
}

pub(super) struct Users {
    orders: EntityVec<Inst, u32>,
    latest: EntityVec<Value, Option<u32>>,
    uses: Vec<Use>,
}

impl Users {
    pub fn new(function: &Function, flow: &Flow, wanted: impl IntoIterator<Item = Value>) -> Users {
        let mut is_wanted = table(function.value_count(), false);
        wanted.into_iter().for_each(|value| is_wanted[value] = true);
        let mut users = Users {
            orders: table(function.inst_count(), 0),
            latest: table(function.value_count(), None),
            uses: Vec::new(),
        };
        let insts = || flow.cfg.order().iter().flat_map(|&block| function.insts(block).map(move |inst| (block, inst)));
        for (order, (_, inst)) in insts().enumerate() {
            users.orders[inst] = order as u32;
        }
        for (block, inst) in insts() {
            for (index, operand) in function.operands(inst).iter().enumerate().skip(function.result_count(inst)) {
                let Some(value) = operand.value().filter(|&value| is_wanted[value]) else { continue };
                let spot = match function.operands(inst).get(index + 1) {
                    Some(&Operand::Block(from)) if function.opcode(inst) == op::G_PHI => {
                        Spot { block: from, order: function.last_inst(from).map_or(0, |last| users.orders[last]) }
                    }
                    _ => Spot { block, order: users.orders[inst] },
                };
                users.add(value, Use { inst, index, spot, earlier: None });
            }
        }
        users
    }

    /// Notes one more use of a value.
    pub fn add(&mut self, value: Value, new: Use) {
        let earlier = self.latest[value].replace(self.uses.len() as u32);
        self.uses.push(Use { earlier, ..new });
    }

    /// The uses of a wanted value that are still there.
    pub fn of(&self, function: &Function, value: Value) -> impl Iterator<Item = Use> {
        let at = |index: Option<u32>| index.map(|index| self.uses[index as usize]);
        std::iter::successors(at(self.latest[value]), move |found| at(found.earlier)).filter(move |found| {
            function.block_of(found.inst).is_some()
                && function.operands(found.inst).get(found.index) == Some(&value.into())
        })
    }
}

impl Spot {
    /// Whether every path to `other` passes here first.
    pub fn precedes(self, other: Spot, flow: &Flow) -> bool {
        self.order < other.order && flow.dominators.dominates(self.block, other.block)
    }
}
