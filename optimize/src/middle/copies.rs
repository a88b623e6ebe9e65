//! Gives some of a block's predecessors a copy of it, and mends the values that then have several definitions.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tinsel_ir::Context;
use tinsel_ir::analysis::Flow;
use tinsel_ir::analysis::flow::Level;
use tinsel_ir::debug::Split;
use tinsel_ir::edges::{PhiRepair, remove_unreachable, retarget};
use tinsel_ir::insts::table;
use tinsel_ir::mir::{Block, Cursor, EntityVec, Function, Inst, Operand, Position, Value};
use tinsel_ir::op;
use tinsel_ir::tables::{Props, RuleSet};

use super::ssa::Ssa;

/// Until [`Copies::finish`], a value of a block that has been copied means whichever of its definitions ran last.
#[derive(Default)]
pub struct Copies {
    repair: PhiRepair,
    /// A value, and a copy of it.
    values: Vec<(Value, Value)>,
    renamed: FxHashMap<Value, Value>,
}

/// Whether a block may exist twice, and its edges be led elsewhere.
pub fn can_copy(function: &Function, block: Block, rules: &RuleSet) -> bool {
    // Assembly may define labels.
    let is_unique = |inst| matches!(function.opcode(inst), op::INLINEASM | op::G_PARAMS);
    function.label(block).is_none() && !function.insts(block).any(is_unique) && has_plain_edges(function, block, rules)
}

pub fn has_plain_edges(function: &Function, block: Block, rules: &RuleSet) -> bool {
    function
        .terminators(block, rules)
        .all(|inst| matches!(function.opcode(inst), op::G_BR | op::G_BRCOND | op::G_SWITCH))
}

/// Adds an instruction like another, with new results, which `renamed` learns of. A phi keeps its inputs.
pub fn copy_inst(function: &mut Function, inst: Inst, at: Position, renamed: &mut FxHashMap<Value, Value>) -> Inst {
    let (data, results) = (function[inst], function.result_count(inst));
    let mut operands: SmallVec<[Operand; 6]> = function.resolved_operands(inst).collect();
    for (index, operand) in operands.iter_mut().enumerate() {
        match operand {
            Operand::Value(value) if index < results => {
                let new = function.new_value(function.ty(*value));
                renamed.insert(std::mem::replace(value, new), new);
            }
            Operand::Value(value) if data.opcode != op::G_PHI => *value = *renamed.get(value).unwrap_or(value),
            Operand::Site(site) => *site = function.call_sites.push(function.call_sites[*site].clone()),
            _ => {}
        }
    }
    let mems = SmallVec::<[_; 2]>::from_slice(function.mems(inst));
    let copy = function.insert(at, data.opcode, results, &operands, data.origin);
    function[copy].flags = data.flags;
    function.set_mems(copy, &mems);
    copy
}

impl Copies {
    /// Leads the edges from `sources` to a copy of `block`, which goes straight to `only` if that is given. The sources
    /// must not have been copied themselves.
    pub fn copy(
        &mut self,
        function: &mut Function,
        rules: &RuleSet,
        block: Block,
        sources: &[Block],
        only: Option<Block>,
    ) {
        let copy = function.new_block_after(sources[sources.len() - 1]);
        let mut next = function.first_inst(block);
        while let Some(inst) = next {
            if let Some(only) = only.filter(|_| rules.props(function.opcode(inst)).contains(Props::TERMINATOR)) {
                Cursor { origin: function[inst].origin, function, position: Position::End(copy) }.jump(only);
                break;
            }
            copy_inst(function, inst, Position::End(copy), &mut self.renamed);
            next = function.next(inst);
        }
        self.values.extend(self.renamed.drain());
        for &from in sources {
            retarget(function, from, rules, |old| (old == block).then_some(copy));
        }
        self.repair.stands_for(function, copy, block);
        [block, copy].into_iter().for_each(|changed| self.repair.changed(changed));
        for inst in function.terminators(copy, rules) {
            function.for_each_target(inst, |target| self.repair.changed(target));
        }
    }

    pub fn finish(mut self, function: &mut Function, flow: &mut Flow, context: &Context) {
        let rules = context.rules();
        self.values.sort_unstable();
        function.settle_variables(context.machine.abi().pointer.bits());
        let split = |value| {
            let branch = function.last_inst(tinsel_ir::insts::home(function, value)?)?;
            Some(Split { value, branch, phis: Vec::new() })
        };
        let copied = self.values.chunk_by(|a, b| a.0 == b.0).take_while(|_| function.debug.is_some());
        let mut splits = Vec::from_iter(copied.filter_map(|copies| split(copies[0].0)));
        self.repair.finish(function, flow, rules);
        remove_unreachable(function, flow, rules);
        flow.require(Level::Dominators, function, rules);
        let mut is_copied: EntityVec<Value, bool> = table(function.value_count(), false);
        self.values.iter().for_each(|&(value, _)| is_copied[value] = function.uses(value) > 0);
        let mut uses = Vec::new();
        for &block in flow.cfg.order() {
            for inst in function.insts(block) {
                let (results, is_phi) = (function.result_count(inst), function.opcode(inst) == op::G_PHI);
                for (index, operand) in function.operands(inst).iter().enumerate().skip(results) {
                    let Some(value) = operand.value().filter(|&value| is_copied[value]) else { continue };
                    let from = function.operands(inst).get(index + 1).and_then(|it| it.block()).filter(|_| is_phi);
                    if tinsel_ir::insts::home(function, value) != Some(from.unwrap_or(block)) {
                        uses.push((value, inst, index, from.unwrap_or(block), is_phi));
                    }
                }
            }
        }
        uses.sort_unstable();
        let mut ssa = Ssa::new(function, flow, rules);
        for uses in uses.chunk_by(|a, b| a.0 == b.0) {
            let value = uses[0].0;
            let copies = self.values[self.values.partition_point(|pair| pair.0 < value)..].iter();
            let definitions = copies.take_while(|pair| pair.0 == value).map(|pair| pair.1).chain([value]);
            let setting = |value| Some((tinsel_ir::insts::home(function, value)?, Some(value)));
            ssa.turn_to(function.ty(value), definitions.filter_map(setting));
            for &(_, inst, index, block, is_at_end) in uses {
                let reaching = if is_at_end { ssa.at_end(function, block) } else { ssa.at_start(function, block) };
                function.set_operand(inst, index, reaching.expect("a definition ran on every path").into());
            }
            if let Ok(index) = splits.binary_search_by_key(&value, |split| split.value) {
                splits[index].phis.extend(ssa.phis().map(|(_, phi)| phi));
            }
        }
        function.split_variables(&splits);
    }
}
