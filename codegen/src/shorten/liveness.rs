//! Whether the registers that short forms clobber are live. Blocks may fall through by now, and this runs at `-O0`, so
//! it is cheaper and more particular than [`LiveUnits`](crate::analysis::LiveUnits).

use tinsel_ir::mir::{Block, EntityVec, Function, Inst, Operand};
use tinsel_ir::tables::{ClassInfo, InstInfo, OperandInfo, OperandKind, Props, RuleSet, ShortOperand, UnitSet};

use crate::analysis::Effects;

/// After so many rounds of liveness, all that a block does not overwrite counts as live.
const MAX_ROUNDS: usize = 4;

/// What the end of a block reads first and what it overwrites. It is worked out only as far up as it is asked for.
pub(super) struct RestOfBlock {
    next: Option<Inst>,
    effects: Effects,
}

impl RestOfBlock {
    pub fn new(function: &Function, block: Block) -> RestOfBlock {
        RestOfBlock { next: function.last_inst(block), effects: Effects::default() }
    }

    #[inline]
    pub fn after(&mut self, function: &Function, inst: Inst, flags: &Clobbered) -> Effects {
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
pub(super) struct Clobbered {
    pub rules: &'static RuleSet,
    /// For each opcode, whether its declared operands could name one.
    may_touch: Vec<bool>,
}

impl Clobbered {
    pub fn of(rules: &'static RuleSet) -> Clobbered {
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
        let may_be_skipped = self.rules.props(function.opcode(inst)).contains(Props::TERMINATOR);
        if may_be_skipped { Effects { writes: UnitSet::EMPTY, ..effects } } else { effects }
    }
}

/// Which units may be live from one block to another. It is worked out for the units that are asked about, and those
/// are flags, which hardly ever are.
#[derive(Default)]
pub(super) struct AcrossBlocks {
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
    pub fn is_live_out(&mut self, function: &Function, block: Block, units: UnitSet, flags: &Clobbered) -> bool {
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
        let stops = |last| rules.props(function.opcode(last)).contains(Props::NO_FALLTHROUGH);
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
