//! Finds the blocks that run under a guard, such as Thumb's IT.

use rustc_hash::FxHashMap;
use tinsel_ir::mir::{Block, Function, Inst, Operand};
use tinsel_ir::tables::{Guard, ImmForm, Props, RuleSet};

use crate::operands::leaf_value;

/// The condition on each guarded block, as assembly spells it.
#[derive(Default)]
pub struct Conditions(FxHashMap<Block, &'static str>);

impl Conditions {
    /// Follows each guard of a function to its label, and on to where a jump with no text goes from there.
    pub fn of(function: &Function, rules: &RuleSet) -> Conditions {
        let mut found = FxHashMap::default();
        // The condition in force, the block at which it ends, and the one that may follow it.
        let mut open: Option<(&str, Block, Option<&str>)> = None;
        let mut last = None;
        for block in function.blocks() {
            if let Some((_, end, next)) = open
                && end == block
            {
                let skip = last.filter(|&skip| {
                    let info = rules.inst(function.opcode(skip));
                    info.asm.is_empty() && !info.props.contains(Props::GENERIC)
                });
                let end = skip.and_then(|skip| label(function, skip)).filter(|&end| end != block);
                open = next.zip(end).map(|(condition, end)| (condition, end, None));
            }
            last = function.last_inst(block);
            found.extend(open.map(|(condition, ..)| (block, condition)));
            for inst in function.terminators(block, rules) {
                let guard = rules.guards.iter().find(|guard| guard.opcode == function.opcode(inst));
                if let Some((guard, end)) = guard.zip(label(function, inst)) {
                    let [then, otherwise] = spellings(guard, function.operands(inst), rules);
                    open = then.map(|then| (then, end, otherwise));
                }
            }
        }
        Conditions(found)
    }

    /// The condition on a block, if it has one.
    pub fn on(&self, block: Block) -> Option<&'static str> {
        self.0.get(&block).copied()
    }
}

fn label(function: &Function, inst: Inst) -> Option<Block> {
    function.operands(inst).iter().find_map(|operand| operand.block())
}

fn spellings(guard: &Guard, operands: &[Operand], rules: &RuleSet) -> [Option<&'static str>; 2] {
    let mut leaves = |leaf| leaf_value(leaf, rules.inst(guard.opcode), rules, |index| operands.get(index)?.imm());
    guard.conditions.map(|condition| {
        let ImmForm::Enum(names) = rules.imm_kind(guard.kind).form else { return None };
        names.get(rules.evaluator().eval(condition, &mut leaves)?.unsigned() as usize).copied()
    })
}
