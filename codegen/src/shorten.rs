//! Replaces instructions by shorter ones that do the same, once registers are known.

use smallvec::SmallVec;
use tinsel_selector::Machine;
use tinsel_selector::mir::{Block, EntityVec, Function, Inst, Operand, sign_extend};
use tinsel_selector::tables::{
    Bits, Evaluator, ExprId, InstInfo, Leaf, OperandKind, Props, RuleSet, ShortOperand, Shortening, UnitSet,
};

use crate::operands::{leaf_value, numbered, suits};

/// After so many rounds of liveness, all that a block does not overwrite counts as live.
const MAX_ROUNDS: usize = 4;

/// Applies to each instruction the first of its `shorten` rules that fits. Registers must be allocated.
pub fn shorten(function: &mut Function, machine: &Machine) {
    let rules = machine.rules;
    let mut matcher = Matcher { machine, evaluator: rules.evaluator(), operands: SmallVec::new() };
    let mut across = AcrossBlocks::default();
    let mut next_block = function.entry();
    while let Some(block) = next_block {
        // What the rest of the block reads first, and what it overwrites.
        let (mut read, mut written) = (UnitSet::EMPTY, UnitSet::EMPTY);
        let mut next_inst = function.last_inst(block);
        while let Some(inst) = next_inst {
            let info = rules.inst(function.opcode(inst));
            let (reads, writes) = reads_and_writes(function, inst, rules);
            let old = function.operands(inst);
            let mut is_dead = |units: UnitSet| {
                let outlives_block = units.without(written);
                !units.is_empty()
                    && !units.overlaps(read)
                    && (outlives_block.is_empty() || !across.is_live_out(function, block, outlives_block, rules))
            };
            if let Some(rule) = info.shorter.iter().find(|rule| matcher.matches(rule, info, old, &mut is_dead)) {
                matcher.operands.extend(old[info.operands.len()..].iter().copied());
                function.rewrite(inst, rule.to, rules.inst(rule.to).results.into(), &matcher.operands);
            }
            (read, written) = (read.without(writes) | reads, written | writes);
            next_inst = function.prev(inst);
        }
        next_block = function.next_block(block);
    }
}

/// The units that an instruction reads, and those that it writes on every way out of its block.
#[inline(always)]
fn reads_and_writes(function: &Function, inst: Inst, rules: &RuleSet) -> (UnitSet, UnitSet) {
    let (mut reads, mut writes) = (UnitSet::EMPTY, UnitSet::EMPTY);
    let results = function.result_count(inst);
    for (index, operand) in function.operands(inst).iter().enumerate() {
        match *operand {
            Operand::Reg(reg) if index < results => writes |= rules.units(reg),
            Operand::Reg(reg) => reads |= rules.units(reg),
            Operand::Reads(units) => reads |= units,
            Operand::Writes(units) => writes |= units,
            _ => {}
        }
    }
    // An earlier terminator may leave before this one writes.
    let may_be_skipped = rules.inst(function.opcode(inst)).props.contains(Props::TERMINATOR);
    (reads, if may_be_skipped { UnitSet::EMPTY } else { writes })
}

struct Matcher<'a> {
    machine: &'a Machine,
    evaluator: Evaluator,
    /// Those of the shorter instruction, after a match.
    operands: SmallVec<[Operand; 12]>,
}

impl Matcher<'_> {
    /// Tests the cheap things first: most candidates fail on a register class or a range.
    #[inline]
    fn matches(
        &mut self,
        rule: &Shortening,
        from: &InstInfo,
        old: &[Operand],
        is_dead: &mut impl FnMut(UnitSet) -> bool,
    ) -> bool {
        let rules = self.machine.rules;
        let to = rules.inst(rule.to);
        self.operands.clear();
        for (source, declared) in rule.operands.iter().zip(to.operands) {
            let operand = match *source {
                ShortOperand::Same(index) => old[usize::from(index)],
                ShortOperand::Clobber(reg) => Operand::Reg(reg),
                ShortOperand::Computed(expr) => match self.compute(expr, declared.kind, from, old) {
                    Some(operand) => operand,
                    None => return false,
                },
            };
            let is_tied = declared.tied_to.is_none_or(|result| self.operands[usize::from(result)] == operand);
            if !is_tied || !suits(operand, declared.kind, rules, &mut self.evaluator) {
                return false;
            }
            self.operands.push(operand);
        }
        self.machine.has(to.needs)
            && rule.guard.is_none_or(|guard| self.evaluate(guard, from, old).is_some_and(Bits::is_true))
            && self.early_results_are_apart(to)
            && rule.operands.iter().all(|source| match *source {
                ShortOperand::Clobber(reg) => is_dead(rules.units(reg)),
                _ => true,
            })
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
                let (reads, writes) = reads_and_writes(function, inst, rules);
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
