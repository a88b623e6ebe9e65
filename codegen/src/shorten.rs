//! Replaces instructions by shorter ones that do the same, once registers are known.

use tinsel_selector::Machine;
use tinsel_selector::mir::{Block, EntityVec, Function, Inst, Operand, sign_extend};
use tinsel_selector::tables::{
    Bits, ClassInfo, Evaluator, ExprId, InstInfo, Leaf, OperandInfo, OperandKind, Props, RuleSet, ShortOperand,
    Shortening, UnitSet,
};

use crate::analysis::Effects;
use crate::operands::{leaf_value, numbered, suits};

/// After so many rounds of liveness, all that a block does not overwrite counts as live.
const MAX_ROUNDS: usize = 4;

/// Shortens functions. Keep one for each thread, so that its storage is reused.
#[derive(Default)]
pub struct Shortener {
    clobbered: Option<Clobbered>,
    operands: Vec<Operand>,
}

impl Shortener {
    /// Applies to each instruction the first of its `shorten` rules that fits. Registers must be allocated.
    pub fn run(&mut self, function: &mut Function, machine: &Machine) {
        let rules = machine.rules;
        self.clobbered.take_if(|known| !std::ptr::eq(known.rules, rules));
        let flags = &*self.clobbered.get_or_insert_with(|| Clobbered::of(rules));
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
                    let Effects { reads, writes } = rest.after(function, inst, flags);
                    let outlives_block = units.without(writes);
                    !units.overlaps(reads)
                        && (outlives_block.is_empty() || !across.is_live_out(function, block, outlives_block, flags))
                };
                for rule in info.shorter {
                    if matcher
                        .matches(rule, info, old)
                        .is_some_and(|clobbered| clobbered.is_empty() || is_dead(clobbered))
                    {
                        old[info.operands.len()..].iter().for_each(|&extra| matcher.operands.push(extra));
                        function.rewrite_allocated(inst, rule.to, rules.inst(rule.to).results.into(), matcher.operands);
                        break;
                    }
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
    fn after(&mut self, function: &Function, inst: Inst, flags: &Clobbered) -> Effects {
        while let Some(later) = self.next.filter(|&later| later != inst) {
            let own = flags.effects(function, later);
            self.effects =
                Effects { reads: own.live_before(self.effects.reads), writes: self.effects.writes | own.writes };
            self.next = function.prev(later);
        }
        self.effects
    }
}

/// The registers that short forms clobber, which few other instructions touch.
struct Clobbered {
    rules: &'static RuleSet,
    /// For each opcode, whether its declared operands could name one.
    may_touch: Vec<bool>,
}

impl Clobbered {
    fn of(rules: &'static RuleSet) -> Clobbered {
        let sources = rules.insts.iter().flat_map(|info| info.shorter).flat_map(|rule| rule.operands);
        let clobbered = |source: &ShortOperand| {
            if let ShortOperand::Clobber(reg) = *source { rules.units(reg) } else { UnitSet::EMPTY }
        };
        let units = sources.map(clobbered).fold(UnitSet::EMPTY, UnitSet::union);
        let has_one = |class: &ClassInfo| class.members.indices().any(|reg| rules.registers[reg].units.overlaps(units));
        let classes: Vec<bool> = rules.classes.iter().map(has_one).collect();
        let names_one = |operand: &OperandInfo| matches!(operand.kind, OperandKind::Register(class) if classes[usize::from(class.0)]);
        let may_touch = |info: &InstInfo| {
            info.props.intersects(Props::GENERIC | Props::MOVES_LIST) || info.operands.iter().any(names_one)
        };
        Clobbered { rules, may_touch: rules.insts.iter().map(may_touch).collect() }
    }

    /// What an instruction reads, and what it writes on every way out of its block, as far as these registers go.
    #[inline(always)]
    fn effects(&self, function: &Function, inst: Inst) -> Effects {
        let has_more = matches!(function.operands(inst).last(), Some(Operand::Reads(_) | Operand::Writes(_)));
        if !has_more && !self.may_touch[usize::from(function.opcode(inst).0)] {
            return Effects::default();
        }
        let effects = Effects::of(function, inst, self.rules);
        // An earlier terminator may leave before this one writes.
        let may_be_skipped = self.rules.inst(function.opcode(inst)).props.contains(Props::TERMINATOR);
        if may_be_skipped { Effects { writes: UnitSet::EMPTY, ..effects } } else { effects }
    }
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
    fn is_live_out(&mut self, function: &Function, block: Block, units: UnitSet, flags: &Clobbered) -> bool {
        if !self.examined.includes(units) {
            self.examine(function, self.examined | units, flags);
        }
        if !self.exposed.overlaps(units) {
            return false;
        }
        if let Some((_, live)) = self.latest.filter(|latest| latest.0 == block) {
            return live.overlaps(units);
        }
        let live = self.live_out(function, block, flags.rules);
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

    fn examine(&mut self, function: &Function, units: UnitSet, flags: &Clobbered) {
        let first_accesses = |block| {
            let (mut read, mut overwritten) = (UnitSet::EMPTY, UnitSet::EMPTY);
            for inst in function.insts(block) {
                let Effects { reads, writes } = flags.effects(function, inst);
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
                let live = self.live_out(function, block, flags.rules) & through;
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
