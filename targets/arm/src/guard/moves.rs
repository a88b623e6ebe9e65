//! Conditional moves each bring an IT. Neighbours can share one, and a move can give way to what computes its source.

use smallvec::SmallVec;
use tinsel_codegen::analysis::{Effects, LiveUnits};
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Cursor, Function, Inst, Opcode, Operand, Position};
use tinsel_ir::tables::{Props, RuleSet, UnitSet};
use tinsel_patterns::arm::op::view;
use tinsel_patterns::arm::{Cond, op, variant};

use super::{IT_LENGTH, guarded_length, link};
use crate::registers::FLAGS;

/// How far before a move the computation of its source is sought.
const REACH: usize = 6;

/// An instruction that has an `unconditional` variant.
#[derive(Clone, Copy)]
struct Move {
    inst: Inst,
    plain: Opcode,
    target: Operand,
    source: Operand,
    condition: Cond,
}

impl Move {
    fn of(function: &Function, inst: Inst) -> Option<Move> {
        let plain = variant::unconditional::of(function.opcode(inst))?;
        Some(if view::MOVccr.covers(function.opcode(inst)) {
            let copy = function.view(inst, view::MOVccr);
            Move { inst, plain, target: copy.d, source: copy.m, condition: copy.cc }
        } else {
            let constant = function.view(inst, view::MOVcci);
            Move { inst, plain, target: constant.d, source: constant.k.into(), condition: constant.cc }
        })
    }
}

/// Conditional moves in a row, after which the flags are dead.
pub(super) struct Run {
    /// Last first, each with the computation that can take its place.
    moves: SmallVec<[(Move, Option<Inst>); IT_LENGTH as usize]>,
}

/// The runs that are worth an IT of their own, within each block the last first.
pub(super) fn find(function: &Function, rules: &RuleSet, cfg: &Cfg) -> Vec<Run> {
    let is_move = |inst: Inst| variant::unconditional::of(function.opcode(inst)).is_some();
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
            if let Some(copy) = Move::of(function, inst).filter(|copy| run.takes(copy.condition, live)) {
                run.moves.push((copy, computation(function, copy, live, rules)));
            } else if !run.moves.is_empty() {
                runs.extend(Some(std::mem::replace(&mut run, Run { moves: SmallVec::new() })).filter(Run::pays));
            }
            live = Effects::of(function, inst, rules).live_before(live);
        }
    }
    runs
}

/// The instruction whose result only this move reads, if it could run in the move's place.
fn computation(function: &Function, copy: Move, live_after: UnitSet, rules: &RuleSet) -> Option<Inst> {
    let (source, target) = (copy.source.reg()?, copy.target.reg()?);
    let (units, mut between) = (rules.units(source), UnitSet::EMPTY);
    if live_after.overlaps(units) || source == target {
        return None;
    }
    for inst in std::iter::successors(function.prev(copy.inst), |&inst| function.prev(inst)).take(REACH) {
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
            && info.operands[0].kind == rules.inst(function.opcode(copy.inst)).operands[0].kind;
        // An instruction that is itself delayed keeps its effects here, which only rules out more.
        return (is_free && !effects.reads.overlaps(between) && guarded_length(function, inst, rules) == Some(1))
            .then_some(inst);
    }
    None
}

impl Run {
    /// Whether the move before it can join it. Those with the opposite condition must all come first.
    fn takes(&self, own: Cond, live_after: UnitSet) -> bool {
        let (Some(&(last, _)), Some(&(next, _))) = (self.moves.first(), self.moves.last()) else {
            return !live_after.overlaps(FLAGS);
        };
        let (next, last) = (next.condition, last.condition);
        self.moves.len() < IT_LENGTH as usize && (own == next || own == next.opposite() && next == last)
    }

    fn pays(&self) -> bool {
        self.moves.len() > 1 || self.moves[0].1.is_some()
    }

    pub fn guard(&self, function: &mut Function, rules: &RuleSet) {
        let (last, first) = (self.moves[0].0, self.moves[self.moves.len() - 1].0);
        let (head, condition) = (function.block_of(first.inst).expect("the move is in a block"), first.condition);
        let join = function.split_block_after(last.inst, rules);
        let mut sides = [None; 2];
        for &(Move { inst, plain, target, source, condition: own }, computation) in self.moves.iter().rev() {
            let side = &mut sides[usize::from(own != condition)];
            let (block, length) = side.get_or_insert_with(|| (function.new_block_after(head), 0));
            *length += 1;
            if let Some(computation) = computation {
                function.set_result(computation, target);
                function.move_inst(computation, Position::End(*block));
                function.remove(inst);
            } else {
                function.rewrite(inst, plain, 1, &[target, source]);
                function.move_inst(inst, Position::End(*block));
            }
        }
        for (block, _) in sides.into_iter().flatten() {
            Cursor::new(function, Position::End(block)).emit(op::B, 0, &[join.into()]);
        }
        link(function, head, condition, sides[0].expect("the first move has the condition"), sides[1], join);
    }
}
