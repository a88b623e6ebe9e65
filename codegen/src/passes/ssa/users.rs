//! The users of a few chosen values, and the order of instructions.

use tinsel_ir::analysis::Flow;
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Block, EntityVec, Function, Inst, Operand, Value};
use tinsel_ir::op;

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
        let (mut order, mut phi_uses) = (0, Vec::new());
        for &block in flow.cfg.order() {
            for inst in function.insts(block) {
                users.orders[inst] = order;
                for (index, input) in (function.result_count(inst)..).zip(function.inputs(inst)) {
                    let Some(value) = input.value().filter(|&value| is_wanted[value]) else { continue };
                    if function.opcode(inst) == op::G_PHI {
                        phi_uses.push(users.uses.len());
                    }
                    users.add(value, Use { inst, index, spot: Spot { block, order }, earlier: None });
                }
                order += 1;
            }
        }
        for place in phi_uses {
            let Use { inst, index, spot, .. } = &mut users.uses[place];
            if let Operand::Block(from) = function.operand(*inst, *index + 1) {
                *spot = Spot { block: from, order: function.last_inst(from).map_or(0, |last| users.orders[last]) };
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
