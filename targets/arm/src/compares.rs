//! Removes compares whose flags another instruction gives.

use smallvec::SmallVec;
use tinsel_codegen::analysis::Effects;
use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::{Block, Function, Inst, Opcode, Operand, Position};
use tinsel_ir::tables::{OperandKind, Props, RuleSet};
use tinsel_patterns::arm::{Cond, RULES, op, reg, variant};

use crate::frame::is_modified_immediate;
use crate::registers::{FLAGS, is_in};
use crate::vectors::opens_block;

/// How far apart two instructions may be. Those between them lose their short encodings, which set the flags.
const REACH: usize = 4;

/// Whether all that an instruction does is to set the flags from registers.
#[inline]
fn is_compare(function: &Function, inst: Inst, rules: &RuleSet) -> bool {
    matches!(function.results(inst), [Operand::Reg(reg::CPSR)])
        && !rules.props(function.opcode(inst)).intersects(Props::PINNED | Props::MEMORY)
        && !function.inputs(inst).contains(&Operand::Reg(reg::CPSR))
}

/// Within each block, lets arithmetic set the flags in place of a compare, and drops a compare that is repeated.
pub(crate) fn fold(function: &mut Function, rules: &RuleSet) {
    let mut next_block = function.entry();
    while let Some(block) = next_block {
        let mut next = function.first_inst(block);
        while let Some(inst) = next {
            next = function.next(inst);
            if !is_compare(function, inst, rules) {
                continue;
            }
            let earlier = std::iter::successors(function.prev(inst), |&inst| function.prev(inst));
            if repeats(function, inst, earlier, rules) || fold_one(function, inst, rules).is_some() {
                function.remove(inst);
            } else {
                next = delay(function, inst, rules).or(next);
            }
        }
        next_block = function.next_block(block);
    }
}

/// Moves a compare down to its first reader, so that what lay between can be short. Returns that reader.
fn delay(function: &mut Function, compare: Inst, rules: &RuleSet) -> Option<Inst> {
    let own = Effects::of(function, compare, rules);
    let mut later = std::iter::successors(function.next(compare), |&inst| function.next(inst)).take(REACH);
    let stop = later.find(|&inst| {
        own.conflicts_with(Effects::of(function, inst, rules))
            || rules.props(function.opcode(inst)).contains(Props::TERMINATOR)
            || opens_block(function.opcode(inst))
    })?;
    function.move_inst(compare, Position::Before(stop));
    Some(stop)
}

/// Whether the flags come from the same compare of the same values, given what ran before, latest first.
fn repeats(function: &Function, compare: Inst, earlier: impl Iterator<Item = Inst>, rules: &RuleSet) -> bool {
    let needed = Effects::of(function, compare, rules).reads | FLAGS;
    let changes = |&inst: &Inst| Effects::of(function, inst, rules).writes.overlaps(needed);
    earlier.take(2 * REACH).find(changes).is_some_and(|inst| {
        function.opcode(inst) == function.opcode(compare) && function.operands(inst) == function.operands(compare)
    })
}

/// Makes a neighbour set the flags as `compare` does.
fn fold_one(function: &mut Function, compare: Inst, rules: &RuleSet) -> Option<()> {
    let subtraction = match function.opcode(compare) {
        op::CMPri => &[op::SUBri, op::SUBri12][..],
        op::CMPrr => &[op::SUBrr],
        op::CMPrs => &[op::SUBrs],
        _ => return None,
    };
    let compared = Effects::of(function, compare, rules).reads;
    let subtracts_alike = |function: &Function, inst: Inst| {
        subtraction.contains(&function.opcode(inst)) && function.inputs(inst) == function.inputs(compare)
    };
    let is_test_of_zero = function.opcode(compare) == op::CMPri && function.imm(compare, 2) == 0;
    for step in [Function::prev, Function::next] {
        let mut at = compare;
        let is_earlier = step(function, compare) == function.prev(compare);
        for _ in 0..REACH {
            let Some(inst) = step(function, at) else { break };
            let effects = Effects::of(function, inst, rules);
            if (effects.reads | effects.writes).overlaps(FLAGS) {
                break;
            }
            let changes_operand = effects.writes.overlaps(compared);
            if subtracts_alike(function, inst) && !(is_earlier && changes_operand) {
                return set_flags(function, inst, rules);
            }
            if changes_operand && is_earlier && is_test_of_zero {
                let tests = tests_of_result(function, compare, rules)?;
                set_flags(function, inst, rules)?;
                tests
                    .into_iter()
                    .for_each(|(reader, index, test)| function.set_operand(reader, index, Operand::Imm(test as i64)));
                return Some(());
            }
            if changes_operand {
                break;
            }
            at = inst;
        }
    }
    None
}

fn set_flags(function: &mut Function, inst: Inst, rules: &RuleSet) -> Option<()> {
    let setting = variant::setting_flags::of(function.opcode(inst))?;
    let mut operands = SmallVec::<[Operand; 8]>::from_slice(function.operands(inst));
    operands.insert(1, reg::CPSR.into());
    let is_plain_immediate = matches!(function.opcode(inst), op::ADDri12 | op::SUBri12);
    let suits =
        operands.iter().zip(rules.inst(setting).operands).all(|(&operand, declared)| match (operand, declared.kind) {
            (Operand::Reg(reg), OperandKind::Register(class)) => is_in(class, reg),
            (Operand::Imm(number), _) if is_plain_immediate => is_modified_immediate(number as u32),
            _ => true,
        });
    suits.then(|| function.rewrite(inst, setting, 2, &operands))
}

/// For each reader of a compare with zero, its condition's place and one that looks only at N and Z.
fn tests_of_result(function: &Function, compare: Inst, rules: &RuleSet) -> Option<SmallVec<[(Inst, usize, Cond); 2]>> {
    let mut tests = SmallVec::new();
    let mut later = std::iter::successors(function.next(compare), |&inst| function.next(inst));
    for inst in later.by_ref().take(8 * REACH) {
        let effects = Effects::of(function, inst, rules);
        if effects.reads.overlaps(FLAGS) {
            let index = condition_index(function.opcode(inst), rules)?;
            let test = match Cond::ALL[function.imm(inst, index) as usize] {
                same @ (Cond::Eq | Cond::Ne | Cond::Mi | Cond::Pl) => same,
                Cond::Lt => Cond::Mi,
                Cond::Ge => Cond::Pl,
                _ => return None,
            };
            tests.push((inst, index, test));
        }
        if effects.writes.overlaps(FLAGS) {
            return Some(tests);
        }
    }
    later.next().is_none().then_some(tests)
}

fn condition_index(opcode: Opcode, rules: &RuleSet) -> Option<usize> {
    let condition = RULES.inst(op::Bcc).operands[0].kind;
    rules.inst(opcode).operands.iter().position(|operand| operand.kind == condition)
}

/// Drops a compare at the start of a block if the only block before it has just made the same one.
pub(crate) fn reuse_across_blocks(function: &mut Function, rules: &RuleSet, flow: &mut Flow) {
    let cfg = flow.graph(function, rules);
    // Later blocks first, so that each finds the compare of the one before it still there.
    for &block in cfg.order().iter().skip(1).rev() {
        let &[before] = cfg.predecessors(block) else { continue };
        let Some(compare) = first_compare(function, block, rules) else { continue };
        let own = std::iter::successors(function.prev(compare), |&inst| function.prev(inst));
        if repeats(function, compare, own.chain(function.insts_backwards(before)), rules) {
            function.remove(compare);
        }
    }
}

fn first_compare(function: &Function, block: Block, rules: &RuleSet) -> Option<Inst> {
    function.insts(block).take(2).find(|&inst| is_compare(function, inst, rules))
}
