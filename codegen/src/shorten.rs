//! Replaces instructions by shorter ones that do the same, once registers are known.

use tinsel_selector::Machine;
use tinsel_selector::mir::{Block, EntityVec, Function, Inst, Operand, sign_extend};
use tinsel_selector::tables::{
    Bits, Evaluator, ExprId, InstInfo, Leaf, OperandKind, Props, RuleSet, ShortOperand, Shortening, UnitSet,
};

use crate::analysis::Effects;
use crate::operands::{leaf_value, numbered, suits};

/// After so many rounds of liveness, all that a block does not overwrite counts as live.
const MAX_ROUNDS: usize = 4;

/// Shortens functions. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub struct Shortener {
    operands: Vec<Operand>,
}

impl Shortener {
    /// Applies to each instruction the first of its `shorten` rules that fits. Registers must be allocated.
    pub fn run(&mut self, function: &mut Function, machine: &Machine) {
        let rules = machine.rules;
        let mut matcher = Matcher { machine, evaluator: rules.evaluator(), operands: &mut self.operands };
        let mut across = AcrossBlocks::default();
        let mut next_block = function.entry();
        while let Some(block) = next_block {
            let mut rest = RestOfBlock { next: function.last_inst(block), effects: Effects::default() };
            let mut next_inst = function.last_inst(block);
            while let Some(inst) = next_inst {
                next_inst = function.prev(inst);
                let info = rules.inst(function.opcode(inst));
                if info.shorter.is_empty() {
                    continue;
                }
                let old = function.operands(inst);
                let mut is_dead = |units: UnitSet| {
                    let Effects { reads, writes } = rest.after(function, inst, rules);
                    let outlives_block = units.without(writes);
                    !units.is_empty()
                        && !units.overlaps(reads)
                        && (outlives_block.is_empty() || !across.is_live_out(function, block, outlives_block, rules))
                };
                let mut is_harmless = |source: &ShortOperand| !matches!(*source, ShortOperand::Clobber(reg) if !is_dead(rules.units(reg)));
                let fits =
                    |rule: &&Shortening| matcher.matches(rule, info, old) && rule.operands.iter().all(&mut is_harmless);
                if let Some(rule) = info.shorter.iter().find(fits) {
                    old[info.operands.len()..].iter().for_each(|&extra| matcher.operands.push(extra));
                    function.rewrite(inst, rule.to, rules.inst(rule.to).results.into(), matcher.operands);
                }
            }
            next_block = function.next_block(block);
        }
    }
}

/// What the end of a block reads first and what it overwrites. It is worked out only as far up as it is asked for.
struct RestOfBlock {
    next: Option<Inst>,
    effects: Effects,
}

impl RestOfBlock {
    #[inline]
    fn after(&mut self, function: &Function, inst: Inst, rules: &RuleSet) -> Effects {
        while let Some(later) = self.next.filter(|&later| later != inst) {
            let own = sure_effects(function, later, rules);
            self.effects =
                Effects { reads: own.live_before(self.effects.reads), writes: self.effects.writes | own.writes };
            self.next = function.prev(later);
        }
        self.effects
    }
}

/// What an instruction reads, and what it writes on every way out of its block.
#[inline(always)]
fn sure_effects(function: &Function, inst: Inst, rules: &RuleSet) -> Effects {
    let effects = Effects::of(function, inst, rules);
    // An earlier terminator may leave before this one writes.
    let may_be_skipped = rules.inst(function.opcode(inst)).props.contains(Props::TERMINATOR);
    if may_be_skipped { Effects { writes: UnitSet::EMPTY, ..effects } } else { effects }
}

struct Matcher<'a> {
    machine: &'a Machine,
    evaluator: Evaluator,
    /// Those of the shorter instruction, after a match.
    operands: &'a mut Vec<Operand>,
}

impl Matcher<'_> {
    /// Whether a rule applies, provided that what it clobbers is dead. Most fail early, on a class or a range.
    #[inline(always)]
    fn matches(&mut self, rule: &Shortening, from: &InstInfo, old: &[Operand]) -> bool {
        let (rules, to) = (self.machine.rules, self.machine.rules.inst(rule.to));
        let mut has_early = false;
        self.operands.clear();
        for (source, declared) in rule.operands.iter().zip(to.operands) {
            let operand = match *source {
                ShortOperand::Same(index) => &old[usize::from(index)],
                ShortOperand::Clobber(reg) => &Operand::Reg(reg),
                ShortOperand::Computed(expr) => &match self.compute(expr, declared.kind, from, old) {
                    Some(operand) => operand,
                    None => return false,
                },
            };
            if !suits(*operand, declared.kind, rules, &mut self.evaluator)
                || declared.tied_to.is_some_and(|result| self.operands[usize::from(result)].reg() != operand.reg())
            {
                return false;
            }
            has_early |= declared.early;
            self.operands.push(*operand);
        }
        self.machine.has(to.needs)
            && rule.guard.is_none_or(|guard| self.evaluate(guard, from, old).is_some_and(Bits::is_true))
            && (!has_early || self.early_results_are_apart(to))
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
            Leaf::Feature(index) => Some(Bits::number((features.0 >> index & 1).into())),
            _ => leaf_value(leaf, from, rules, |index| match old[index] {
                Operand::Reg(reg) => Some(rules.register(reg).number.into()),
                operand => operand.imm(),
            }),
        })
    }
}

/// Which units may be live from one block to another. It is worked out for the units that are asked about, and those
/// are flags, which hardly ever are.
#[derive(Default)]
struct AcrossBlocks {
    examined: UnitSet,
    /// The examined units that some block reads before it writes them.
    exposed: UnitSet,
    /// The exposed units that may be live into each block. Filled only if there are any.
    live_in: EntityVec<Block, UnitSet>,
    /// The last block asked about, and what is live out of it. A jump table may have many targets.
    latest: Option<(Block, UnitSet)>,
}

impl AcrossBlocks {
    #[inline]
    fn is_live_out(&mut self, function: &Function, block: Block, units: UnitSet, rules: &RuleSet) -> bool {
        if !self.examined.includes(units) {
            self.examine(function, self.examined | units, rules);
        }
        if !self.exposed.overlaps(units) {
            return false;
        }
        if let Some((_, live)) = self.latest.filter(|latest| latest.0 == block) {
            return live.overlaps(units);
        }
        let live = self.live_out(function, block, rules);
        self.latest = Some((block, live));
        live.overlaps(units)
    }

    fn live_out(&self, function: &Function, block: Block, rules: &RuleSet) -> UnitSet {
        let mut live = UnitSet::EMPTY;
        for terminator in function.terminators(block, rules) {
            function.for_each_target(terminator, |target| live |= self.live_in[target]);
        }
        let stops = |last| rules.inst(function.opcode(last)).props.contains(Props::NO_FALLTHROUGH);
        if let Some(next) = function.next_block(block).filter(|_| !function.last_inst(block).is_some_and(stops)) {
            live |= self.live_in[next];
        }
        live
    }

    fn examine(&mut self, function: &Function, units: UnitSet, rules: &RuleSet) {
        let first_accesses = |block| {
            let (mut read, mut overwritten) = (UnitSet::EMPTY, UnitSet::EMPTY);
            for inst in function.insts(block) {
                let Effects { reads, writes } = sure_effects(function, inst, rules);
                read |= reads.without(overwritten);
                overwritten |= writes.without(read);
                if (read | overwritten).includes(units) {
                    break;
                }
            }
            (read & units, overwritten)
        };
        (self.examined, self.latest) = (units, None);
        self.exposed = function.blocks().fold(UnitSet::EMPTY, |exposed, block| exposed | first_accesses(block).0);
        if self.exposed.is_empty() {
            return;
        }
        self.live_in.reset(function.block_count(), UnitSet::EMPTY);
        let mut open = Vec::new();
        for block in function.blocks() {
            let (read, overwritten) = first_accesses(block);
            self.live_in[block] = read;
            let through = self.exposed.without(read | overwritten);
            open.extend((!through.is_empty()).then_some((block, through)));
        }
        for _ in 0..MAX_ROUNDS {
            let mut changed = false;
            for &(block, through) in open.iter().rev() {
                let live = self.live_out(function, block, rules) & through;
                changed |= !self.live_in[block].includes(live);
                self.live_in[block] |= live;
            }
            if !changed {
                return;
            }
        }
        open.into_iter().for_each(|(block, through)| self.live_in[block] |= through);
    }
}
