//! Replaces instructions by shorter ones that do the same, once registers are known.

mod liveness;

use tinsel_ir::mir::{Function, Operand, sign_extend};
use tinsel_ir::tables::{
    Bits, Evaluator, ExprId, InstInfo, Leaf, OperandKind, Props, ShortOperand, Shortening, UnitSet,
};
use tinsel_ir::{Machine, Result};
use tinsel_mc::guards::Conditions;
use tinsel_mc::operands::{leaf_value, numbered, suits};
use tinsel_pipeline::Pass;

use self::liveness::{AcrossBlocks, Clobbered, RestOfBlock};
use crate::analysis::Effects;

/// Shortens functions. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub struct Shortener {
    clobbered: Option<Clobbered>,
    operands: Vec<Operand>,
}

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.with_storage(|shortener: &mut Shortener, pass| {
        shortener.run_noting(pass.function, &pass.context.machine, pass.shortenings.take());
    });
    Ok(())
}

impl Shortener {
    /// Applies to each instruction the first of its `shorten` rules that fits. Registers must be allocated.
    pub fn run(&mut self, function: &mut Function, machine: &Machine) {
        self.run_noting(function, machine, None);
    }

    fn run_noting(
        &mut self,
        function: &mut Function,
        machine: &Machine,
        mut fired: Option<&mut Vec<&'static Shortening>>,
    ) {
        let rules = machine.rules;
        self.clobbered.take_if(|known| !std::ptr::eq(known.rules, rules));
        let flags = &*self.clobbered.get_or_insert_with(|| Clobbered::of(rules));
        let mut matcher = Matcher { machine, evaluator: rules.evaluator(), operands: &mut self.operands };
        let mut across = AcrossBlocks::default();
        let mut conditions = None;
        let mut next_block = function.entry();
        while let Some(block) = next_block {
            let mut rest = RestOfBlock::new(function, block);
            let mut next_inst = function.last_inst(block);
            while let Some(inst) = next_inst {
                next_inst = function.prev(inst);
                let info = rules.inst(function.opcode(inst));
                if info.shorter.is_empty() {
                    continue;
                }
                let old = function.operands(inst);
                let mut is_dead = |units: UnitSet| {
                    let Effects { reads, writes } = rest.after(function, inst, flags);
                    let outlives_block = units.without(writes);
                    !units.overlaps(reads)
                        && (outlives_block.is_empty() || !across.is_live_out(function, block, outlives_block, flags))
                };
                for rule in info.shorter {
                    if matcher
                        .matches(rule, info, old)
                        .is_some_and(|clobbered| clobbered.is_empty() || is_dead(clobbered))
                        && (is_alike_under_guard(info, rules.inst(rule.to))
                            || conditions.get_or_insert_with(|| Conditions::of(function, rules)).on(block).is_none())
                    {
                        old[info.operands.len()..].iter().for_each(|&extra| matcher.operands.push(extra));
                        function.rewrite_allocated(inst, rule.to, rules.inst(rule.to).results.into(), matcher.operands);
                        if let Some(fired) = &mut fired {
                            fired.push(rule);
                        }
                        break;
                    }
                }
            }
            next_block = function.next_block(block);
        }
    }
}

/// A guard has counted the machine instructions that follow it, and each must take its condition.
fn is_alike_under_guard(long: &InstInfo, short: &InstInfo) -> bool {
    !long.props.contains(Props::PREDICABLE) || short.props.contains(Props::PREDICABLE) && short.lines == long.lines
}

struct Matcher<'a> {
    machine: &'a Machine,
    evaluator: Evaluator,
    /// Those of the shorter instruction, after a match.
    operands: &'a mut Vec<Operand>,
}

impl Matcher<'_> {
    /// If a rule applies, the units that it clobbers, which must be dead. Most fail early, on a class or a range.
    #[inline(always)]
    fn matches(&mut self, rule: &Shortening, from: &InstInfo, old: &[Operand]) -> Option<UnitSet> {
        let (rules, to) = (self.machine.rules, self.machine.rules.inst(rule.to));
        let (mut has_early, mut clobbered) = (false, UnitSet::EMPTY);
        self.operands.clear();
        for (source, declared) in rule.operands.iter().zip(to.operands) {
            let operand = match *source {
                ShortOperand::Same(index) => &old[usize::from(index)],
                ShortOperand::Clobber(reg) if rules.is_zero(reg) => &Operand::Reg(reg),
                ShortOperand::Clobber(reg) => {
                    // A register with no units is never known to be dead.
                    clobbered |= Some(rules.units(reg)).filter(|units| !units.is_empty())?;
                    &Operand::Reg(reg)
                }
                ShortOperand::Computed(expr) => &self.compute(expr, declared.kind, from, old)?,
            };
            if !suits(*operand, declared.kind, rules, &mut self.evaluator)
                || declared.tied_to.is_some_and(|result| self.operands[usize::from(result)].reg() != operand.reg())
            {
                return None;
            }
            has_early |= declared.early;
            self.operands.push(*operand);
        }
        let applies = self.machine.has(to.needs)
            && rule.guard.is_none_or(|guard| self.evaluate(guard, from, old).is_some_and(Bits::is_true))
            && (!has_early || self.early_results_are_apart(to));
        applies.then_some(clobbered)
    }

    fn early_results_are_apart(&self, to: &InstInfo) -> bool {
        let units = |operand: &Operand| operand.reg().map_or(UnitSet::EMPTY, |reg| self.machine.rules.units(reg));
        let (results, inputs) = self.operands.split_at(to.results.into());
        let mut early = results.iter().zip(to.operands).filter(|(_, declared)| declared.early);
        early.all(|(result, _)| inputs.iter().all(|input| !units(input).overlaps(units(result))))
    }

    fn compute(&mut self, expr: ExprId, kind: OperandKind, from: &InstInfo, old: &[Operand]) -> Option<Operand> {
        let rules = self.machine.rules;
        let value = i64::try_from(self.evaluate(expr, from, old)?.signed()).ok()?;
        match kind {
            OperandKind::Immediate(kind) => {
                let kind = rules.imm_kind(kind);
                let held = sign_extend(value, kind.width.into());
                (held == value || kind.bits(held).unsigned() == value as u128).then_some(Operand::Imm(held))
            }
            OperandKind::Register(class) => numbered(class, value, rules).map(Operand::Reg),
            OperandKind::Typed(_) => None,
        }
    }

    fn evaluate(&mut self, expr: ExprId, from: &InstInfo, old: &[Operand]) -> Option<Bits> {
        let Machine { rules, features, .. } = *self.machine;
        self.evaluator.eval(expr, &mut |leaf| match leaf {
            Leaf::Feature(index) => Some(Bits::number(features.has(index.into()).into())),
            _ => leaf_value(leaf, from, rules, |index| match old[index] {
                Operand::Reg(reg) => Some(rules.register(reg).number.into()),
                operand => operand.imm(),
            }),
        })
    }
}
