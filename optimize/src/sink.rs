//! Moves instructions to the blocks that use them, where those run less often.

use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::insts::{
    home, input_values, is_movable, loads_variable, may_change_memory, names_helper, result_values, table,
};
use tinsel_ir::mir::{Block, EntityVec, Function, Inst, MemOperand, Object, Operand, Position, Value};
use tinsel_ir::tables::RuleSet;
use tinsel_ir::{Result, op};
use tinsel_pipeline::Pass;

/// How many levels of the dominator tree an instruction may go down.
const MAX_DEPTH: usize = 48;
/// Frequencies closer than this count as equal.
const ROUNDING: f32 = 0.001;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let (function, context, flow) = pass.parts();
    let rules = context.rules();
    flow.require(Level::Graph, function, rules);
    if flow.cfg.order().len() == 1 {
        return Ok(());
    }
    flow.require(Level::Frequencies, function, rules);
    let mut sinker = Sinker {
        flow,
        needed_in: table(function.value_count(), None),
        changes_memory: table(function.block_count(), false),
        arrivals: table(function.block_count(), None),
    };
    for phi in flow.cfg.order().iter().flat_map(|&block| function.phis(block)) {
        function
            .phi_inputs(phi)
            .filter(|input| flow.cfg.position(input.1).is_some())
            .for_each(|(value, from)| sinker.note_use(function, value, from));
    }
    // In this order every user has found its place before its operands do.
    flow.cfg.order().iter().rev().for_each(|&block| sinker.sink_from(function, block, rules));
    Ok(())
}

struct Sinker<'a> {
    flow: &'a Flow,
    /// The lowest block that dominates the uses seen so far.
    needed_in: EntityVec<Value, Option<Block>>,
    /// Whether the part of the block seen so far may change memory.
    changes_memory: EntityVec<Block, bool>,
    /// The instruction that arrived last, and so stands first.
    arrivals: EntityVec<Block, Option<Inst>>,
}

impl Sinker<'_> {
    fn sink_from(&mut self, function: &mut Function, block: Block, rules: &RuleSet) {
        let mut next = function.last_inst(block);
        while let Some(inst) = next.filter(|&inst| function.opcode(inst) != op::G_PHI) {
            next = function.prev(inst);
            let is_needed_here =
                matches!(function.results(inst), &[Operand::Value(value)] if self.needed_in[value] == Some(block));
            let place =
                if is_needed_here { block } else { self.best_place(function, inst, block, rules).unwrap_or(block) };
            if place != block {
                let start = self.arrivals[place].replace(inst).map(Position::Before);
                function.move_inst(inst, start.unwrap_or_else(|| Position::after_phis(function, place)));
                function.drop_point(inst);
            }
            self.changes_memory[block] = self.changes_memory[block] || may_change_memory(function, inst, rules);
            for input in function.inputs(inst) {
                if let Operand::Value(value) = *input {
                    self.note_use(function, value, place);
                }
            }
        }
    }

    #[inline(always)]
    fn note_use(&mut self, function: &Function, value: Value, block: Block) {
        if let Some(other) = self.needed_in[value].replace(block).filter(|&other| other != block) {
            self.needed_in[value] = self.common_dominator(other, block).or_else(|| home(function, value));
        }
    }

    #[inline]
    fn common_dominator(&self, a: Block, b: Block) -> Option<Block> {
        self.ancestors(a).find(|&above| self.flow.dominators.dominates(above, b))
    }

    fn ancestors(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(Some(block), |&block| self.flow.dominators.parent(block)).take(MAX_DEPTH)
    }

    fn best_place(&self, function: &Function, inst: Inst, block: Block, rules: &RuleSet) -> Option<Block> {
        let mut needs = result_values(function, inst).filter_map(|value| self.needed_in[value]);
        let first = needs.next()?;
        let lowest = needs.try_fold(first, |a, b| self.common_dominator(a, b))?;
        if lowest == block || !is_movable(function, inst, rules) {
            return None;
        }
        let is_load = loads_variable(function, inst, rules) || may_be_freed(function, inst);
        // A constant or a comparison is best beside its user, even where that runs just as often.
        let is_constant = input_values(function, inst).all(|value| function.constant(value).is_some());
        let is_compare = matches!(function.opcode(inst), op::G_ICMP | op::G_FCMP);
        let must_save = if is_constant || is_compare { 1.0 + ROUNDING } else { 1.0 - ROUNDING };
        let (flow, mut best) = (self.flow, None::<Block>);
        for place in self.ancestors(lowest) {
            if place == block {
                let is_safe = !is_load || !self.changes_memory[block];
                return best.filter(|&best| is_safe && flow.frequency(best) < flow.frequency(block) * must_save);
            }
            if is_load && (self.changes_memory[place] || flow.only_predecessor(place).is_none()) {
                best = None;
            }
            let enters_loop = flow.loops.innermost(place).is_some_and(|id| !flow.loops.contains(id, block));
            let may_hold = !enters_loop && (!is_load || flow.only_predecessor(place).is_some());
            if may_hold && best.is_none_or(|best| flow.frequency(place) < flow.frequency(best) * 0.99) {
                best = Some(place);
            }
        }
        None
    }
}

/// Whether an instruction reads memory that a call may free. That it never changes holds only for as long as it exists.
fn may_be_freed(function: &Function, inst: Inst) -> bool {
    let is_lasting = |mem: &MemOperand| matches!(mem.object, Object::Slot(_) | Object::Symbol(_));
    let is_helper = |address| function.def(address).is_some_and(|def| names_helper(function, def));
    !function.mems(inst).iter().all(is_lasting) && !input_values(function, inst).all(is_helper)
}
