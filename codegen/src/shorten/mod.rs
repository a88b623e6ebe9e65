//! Replaces instructions by shorter ones that do the same, once registers are known.

mod forms;
mod liveness;

use tinsel_ir::mir::{Function, Operand, sign_extend};
use tinsel_ir::tables::{Bits, Evaluator, ExprId, InstInfo, Leaf, OperandKind, ShortOperand, Shortening, UnitSet};
use tinsel_ir::{Machine, Result};
use tinsel_mc::guards::Conditions;
use tinsel_mc::operands::{leaf_value, numbered, suits};
use tinsel_pipeline::Pass;

use self::forms::Form;
use self::liveness::{AcrossBlocks, Clobbered, RestOfBlock};
use crate::analysis::Effects;

/// Shortens functions. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub struct Shortener {
    known: Option<(Machine, Clobbered)>,
    /// For each opcode that has been met.
    forms: Vec<Option<Box<[Form]>>>,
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
        self.known.take_if(|known| known.0 != *machine);
        let (_, flags) = &*self.known.get_or_insert_with(|| {
            self.forms = rules.insts.iter().map(|_| None).collect();
            (*machine, Clobbered::of(rules))
        });
        let mut matcher = Matcher { machine, evaluator: rules.evaluator(), operands: &mut self.operands };
        let mut across = AcrossBlocks::default();
        let mut conditions = None;
        let mut next_block = function.entry();
        while let Some(block) = next_block {
            let mut rest = RestOfBlock::new(function, block);
            let mut next_inst = function.last_inst(block);
            while let Some(inst) = next_inst {
                next_inst = function.prev(inst);
                let (opcode, old) = (function.opcode(inst), function.operands(inst));
                let forms =
                    self.forms[usize::from(opcode.0)].get_or_insert_with(|| Form::all(rules.inst(opcode), machine));
                let mut is_dead = |units: UnitSet| {
                    let Effects { reads, writes } = rest.after(function, inst, flags);
                    let outlives_block = units.without(writes);
                    !units.overlaps(reads)
                        && (outlives_block.is_empty() || !across.is_live_out(function, block, outlives_block, flags))
                };
                let applies = |form: &&Form| {
                    form.admits(old)
                        && (form.keeps_operands || matcher.matches(form, rules.inst(opcode), old).is_some())
                        && (form.clobbered.is_empty() || is_dead(form.clobbered))
                        && (form.is_alike_under_guard
                            || conditions.get_or_insert_with(|| Conditions::of(function, rules)).on(block).is_none())
                };
                let Some(form) = forms.iter().find(applies) else { continue };
                if form.keeps_operands {
                    function[inst].opcode = form.rule.to;
                } else {
                    old[rules.inst(opcode).operands.len()..].iter().for_each(|&extra| matcher.operands.push(extra));
                    function.rewrite_allocated(inst, form.rule.to, form.to.results.into(), matcher.operands);
                }
                if let Some(fired) = &mut fired {
                    fired.push(form.rule);
                }
            }
            next_block = function.next_block(block);
        }
    }
}

struct Matcher<'a> {
    machine: &'a Machine,
    evaluator: Evaluator,
    /// Those of the shorter instruction, after a match.
    operands: &'a mut Vec<Operand>,
}

impl Matcher<'_> {
    /// Makes the operands for a form that admits the old ones, if its rule applies.
    #[inline(always)]
    fn matches(&mut self, form: &Form, from: &InstInfo, old: &[Operand]) -> Option<()> {
        self.operands.clear();
        for (source, declared) in form.rule.operands.iter().zip(form.to.operands) {
            let operand = match *source {
                ShortOperand::Same(index) => old[usize::from(index)],
                ShortOperand::Clobber(reg) => Operand::Reg(reg),
                ShortOperand::Computed(expr) => self.compute(expr, declared.kind, from, old)?,
            };
            self.operands.push(operand);
        }
        (form.is_exact || self.passes_the_rest(form, from, old)).then_some(())
    }

    fn passes_the_rest(&mut self, form: &Form, from: &InstInfo, old: &[Operand]) -> bool {
        let suit = self.operands.iter().zip(form.to.operands).all(|(&operand, declared)| {
            suits(operand, declared.kind, self.machine.rules, &mut self.evaluator)
                && declared.tied_to.is_none_or(|result| self.operands[usize::from(result)].reg() == operand.reg())
        });
        suit && form.rule.guard.is_none_or(|guard| self.evaluate(guard, from, old).is_some_and(Bits::is_true))
            && self.early_results_are_apart(form.to)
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
