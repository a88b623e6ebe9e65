//! Conditional moves each bring an IT. Neighbours can share one, and a move can give way to what computes its source.

use smallvec::SmallVec;
use tinsel_codegen::analysis::{Effects, LiveUnits};
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Cursor, Function, Inst, Opcode, Operand, Position};
use tinsel_ir::tables::{Props, RuleSet, UnitSet};
use tinsel_patterns::arm::op;

use super::{IT_LENGTH, guarded_length, link};
use crate::registers::FLAGS;

/// How far before a move the computation of its source is sought.
const REACH: usize = 6;

// The operands of a conditional move.
const SOURCE: usize = 2;
const CONDITION: usize = 3;

/// The plain form of a conditional move.
fn unconditional(opcode: Opcode) -> Option<Opcode> {
    match opcode {
        op::MOVccr => Some(op::MOVr),
        op::MOVcci => Some(op::MOVi),
        op::MVNcci => Some(op::MVNi),
        op::VMOVccS => Some(op::VMOVS),
        op::VMOVccD => Some(op::VMOVD),
        _ => None,
    }
}

/// Conditional moves in a row, after which the flags are dead.
pub(super) struct Run {
    /// Last first, each with the computation that can take its place.
    moves: SmallVec<[(Inst, Option<Inst>); IT_LENGTH as usize]>,
}

/// The runs that are worth an IT of their own, within each block the last first.
pub(super) fn find(function: &Function, rules: &RuleSet, cfg: &Cfg) -> Vec<Run> {
    let is_move = |inst: Inst| unconditional(function.opcode(inst)).is_some();
    let mut runs = Vec::new();
    for &block in cfg.order() {
        let read = |inst| Effects::of(function, inst, rules).reads;
        // Only the flags and the moves' own registers are asked about.
        let Some(wanted) = function.insts(block).filter(|&inst| is_move(inst)).map(read).reduce(UnitSet::union) else {
            continue;
        };
        let (mut live, mut run) =
            (LiveUnits::nearby(function, rules, cfg, block, wanted | FLAGS), Run { moves: SmallVec::new() });
        for inst in function.insts_backwards(block) {
            if is_move(inst) && run.takes(function, inst, live) {
                run.moves.push((inst, computation(function, inst, live, rules)));
            } else if !run.moves.is_empty() {
                runs.extend(Some(std::mem::replace(&mut run, Run { moves: SmallVec::new() })).filter(Run::pays));
            }
            live = Effects::of(function, inst, rules).live_before(live);
        }
    }
    runs
}

/// The instruction whose result only this move reads, if it could run in the move's place.
fn computation(function: &Function, copy: Inst, live_after: UnitSet, rules: &RuleSet) -> Option<Inst> {
    let (source, target) = (function.operand(copy, SOURCE).reg()?, function.operand(copy, 0).reg()?);
    let (units, mut between) = (rules.units(source), UnitSet::EMPTY);
    if live_after.overlaps(units) || source == target {
        return None;
    }
    for inst in std::iter::successors(function.prev(copy), |&inst| function.prev(inst)).take(REACH) {
        let effects = Effects::of(function, inst, rules);
        if !(effects.reads | effects.writes).overlaps(units) {
            between |= effects.writes;
            continue;
        }
        let info = rules.inst(function.opcode(inst));
        let is_free = function.results(inst) == [Operand::Reg(source)]
            && !info.props.intersects(Props::PINNED | Props::MEMORY)
            && info.requires.is_none()
            && info.operands.iter().all(|operand| operand.tied_to.is_none() && !operand.early)
            && info.operands[0].kind == rules.inst(function.opcode(copy)).operands[0].kind;
        // An instruction that is itself delayed keeps its effects here, which only rules out more.
        return (is_free && !effects.reads.overlaps(between) && guarded_length(function, inst, rules) == Some(1))
            .then_some(inst);
    }
    None
}

impl Run {
    /// Whether the move before it can join it. Those with the opposite condition must all come first.
    fn takes(&self, function: &Function, inst: Inst, live_after: UnitSet) -> bool {
        let (Some(&(last, _)), Some(&(next, _))) = (self.moves.first(), self.moves.last()) else {
            return !live_after.overlaps(FLAGS);
        };
        let [own, next, last] = [inst, next, last].map(|inst| function.imm(inst, CONDITION));
        self.moves.len() < IT_LENGTH as usize && (own == next || own == next ^ 1 && next == last)
    }

    fn pays(&self) -> bool {
        self.moves.len() > 1 || self.moves[0].1.is_some()
    }

    pub fn guard(&self, function: &mut Function, rules: &RuleSet) {
        let (last, first) = (self.moves[0].0, self.moves[self.moves.len() - 1].0);
        let (head, condition) =
            (function.block_of(first).expect("the move is in a block"), function.imm(first, CONDITION));
        let join = function.split_block_after(last, rules);
        let mut sides = [None; 2];
        for &(inst, computation) in self.moves.iter().rev() {
            let side = &mut sides[usize::from(function.imm(inst, CONDITION) != condition)];
            let (block, length) = side.get_or_insert_with(|| (function.new_block_after(head), 0));
            *length += 1;
            let target = function.operand(inst, 0);
            if let Some(computation) = computation {
                function.set_operand(computation, 0, target);
                function.move_inst(computation, Position::End(*block));
                function.remove(inst);
            } else {
                let plain = unconditional(function.opcode(inst)).expect("it is a conditional move");
                function.rewrite(inst, plain, 1, &[target, function.operand(inst, SOURCE)]);
                function.move_inst(inst, Position::End(*block));
            }
        }
        for (block, _) in sides.into_iter().flatten() {
            Cursor::new(function, Position::End(block)).emit(op::B, 0, &[join.into()]);
        }
        link(function, head, condition, sides[0].expect("the first move has the condition"), sides[1], join);
    }
}
