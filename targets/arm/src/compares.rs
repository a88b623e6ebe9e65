//! Removes compares whose flags another instruction gives.

use smallvec::SmallVec;
use tinsel_codegen::analysis::Effects;
use tinsel_codegen::passes::compares::{is_compare, is_repeated, reuse_across_blocks};
use tinsel_ir::Result;
use tinsel_ir::mir::{Function, Inst, Opcode, Operand, Position};
use tinsel_ir::tables::{OperandInfo, OperandKind, Props, RuleSet};
use tinsel_patterns::arm::op::view;
use tinsel_patterns::arm::{Cond, op, reg, variant};
use tinsel_pipeline::Pass;

use crate::branches::compare_with_number;
use crate::registers::{FLAGS, is_in};
use crate::vectors::opens_block;

/// How far apart two instructions may be. Those between them lose their short encodings, which set the flags.
const REACH: usize = 4;

/// Within each block, lets arithmetic set the flags in place of a compare, and drops a compare that is repeated.
pub(crate) fn fold(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let (function, rules) = (&mut *pass.function, pass.context.rules());
    let mut next_block = function.entry();
    while let Some(block) = next_block {
        let mut next = function.first_inst(block);
        while let Some(inst) = next {
            next = function.next(inst);
            if !is_compare(function, inst, rules, reg::CPSR) {
                continue;
            }
            if is_repeated(function, inst, std::iter::empty(), rules) || fold_one(function, inst, rules).is_some() {
                function.remove(inst);
            } else {
                next = delay(function, inst, rules).or(next);
            }
        }
        next_block = function.next_block(block);
    }
    Ok(())
}

/// Drops a compare that the block before has just made.
pub(crate) fn reuse_flags(pass: &mut Pass) -> Result<()> {
    let rules = pass.context.rules();
    let cfg = pass.flow.graph(pass.function, rules);
    reuse_across_blocks(pass.function, rules, cfg, reg::CPSR);
    Ok(())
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

/// Makes a neighbour set the flags as `compare` does.
fn fold_one(function: &mut Function, compare: Inst, rules: &RuleSet) -> Option<()> {
    variant::comparing::base_of(function.opcode(compare))?;
    let compared = Effects::of(function, compare, rules).reads;
    let subtracts_alike = |function: &Function, inst: Inst| {
        variant::comparing::of(function.opcode(inst)) == Some(function.opcode(compare))
            && function.inputs(inst) == function.inputs(compare)
    };
    let is_test_of_zero = compare_with_number(function, compare).is_some_and(|test| test.b == 0);
    for step in [Function::prev, Function::next] {
        let mut at = compare;
        let is_earlier = step(function, compare) == function.prev(compare);
        for _ in 0..REACH {
            let Some(inst) = step(function, at) else { break };
            let effects = Effects::of(function, inst, rules);
            let touches_flags = (effects.reads | effects.writes).overlaps(FLAGS);
            if touches_flags && variant::setting_flags::of(function.opcode(inst)) != Some(function.opcode(inst)) {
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
            if changes_operand || touches_flags {
                break;
            }
            at = inst;
        }
    }
    None
}

fn set_flags(function: &mut Function, inst: Inst, rules: &RuleSet) -> Option<()> {
    let setting = variant::setting_flags::of(function.opcode(inst))?;
    if setting == function.opcode(inst) {
        return Some(());
    }
    let mut operands = SmallVec::<[Operand; 8]>::from_slice(function.operands(inst));
    operands.insert(1, reg::CPSR.into());
    let suits = operands.iter().zip(rules.inst(setting).operands).enumerate().all(|(index, pair)| match pair {
        (&Operand::Reg(reg), &OperandInfo { kind: OperandKind::Register(class), .. }) => is_in(class, reg),
        (operand, _) => operand.imm().is_none_or(|number| rules.fits(setting, index, number)),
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
    let condition = rules.inst(op::Bcc).operands[view::Bcc.cc.index()].kind;
    rules.inst(opcode).operands.iter().position(|operand| operand.kind == condition)
}
