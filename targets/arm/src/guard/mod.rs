//! If-conversion: short blocks run under an IT instead of being branched round.
//!
//! A guarded block stays a block, and `IT` the branch round it, so liveness, the verifier and the simulator need know
//! nothing of predication. No later pass may move those blocks, or change how many instructions they hold.

mod moves;

use tinsel_codegen::analysis::Effects;
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Block, Cursor, Flags, Function, Inst, Position};
use tinsel_ir::tables::{Effect, Props, RuleSet};
use tinsel_ir::{Context, Level, Result};
use tinsel_patterns::arm::op::view;
use tinsel_patterns::arm::{Cond, op, reg};
use tinsel_pipeline::Pass;

use crate::branches::Fork;
use crate::registers::FLAGS;
use crate::zero_tests::zero_test;

/// The most instructions under one IT.
const IT_LENGTH: u32 = 4;
/// A taken branch costs about as much as two instructions that are skipped.
const WORTH_SKIPPING: u32 = 2;

/// A block that only a fork leads to, and that can run under an IT.
#[derive(Clone, Copy)]
struct Side {
    block: Block,
    /// In machine instructions, without a final jump.
    length: u32,
    /// `None` if it leaves the function.
    next: Option<Block>,
}

pub(crate) fn if_convert(pass: &mut Pass) -> Result<()> {
    let (function, context, rules) = (&mut *pass.function, &pass.context, pass.context.rules());
    let cfg = pass.flow.graph(function, rules);
    let split = moves::find(function, rules, cfg);
    let mut changed = false;
    for &block in cfg.order() {
        let Some(fork) = Fork::ending(function, block).filter(|fork| fork.taken != fork.otherwise) else {
            continue;
        };
        let sides = [fork.taken, fork.otherwise].map(|side| Side::of(function, side, cfg, rules));
        changed |= convert(function, block, fork, sides, context).is_some();
    }
    for run in &split {
        run.guard(function, rules);
    }
    if changed {
        tinsel_codegen::passes::fall_through(function, &context.machine);
    } else if split.is_empty() {
        pass.keep_graph();
    }
    Ok(())
}

impl Side {
    fn of(function: &Function, block: Block, cfg: &Cfg, rules: &RuleSet) -> Option<Side> {
        if cfg.predecessors(block).len() != 1 || function.label(block).is_some() || function.entry() == Some(block) {
            return None;
        }
        // Each instruction takes a place at least, but for the jump.
        if function.insts(block).nth(IT_LENGTH as usize + 1).is_some() {
            return None;
        }
        let mut side = Side { block, length: 0, next: None };
        for inst in function.insts(block) {
            if let Some(jump) = function.view_if(inst, view::B) {
                side.next = Some(jump.to);
            } else {
                side.length =
                    Some(side.length + guarded_length(function, inst, rules)?).filter(|&all| all <= IT_LENGTH)?;
            }
        }
        (side.length > 0).then_some(side)
    }
}

/// How many places under an IT an instruction takes, if it can stand there.
fn guarded_length(function: &Function, inst: Inst, rules: &RuleSet) -> Option<u32> {
    let (info, effects) = (rules.inst(function.opcode(inst)), Effects::of(function, inst, rules));
    let transfers = info.props.intersects(Props::CALL | Props::TERMINATOR) && !info.props.contains(Props::RETURN);
    let suits = info.props.contains(Props::PREDICABLE) && !(effects.reads | effects.writes).overlaps(FLAGS);
    // An unwinder could not tell whether the stack pointer has moved.
    let moves_stack = || info.does.iter().any(|effect| matches!(effect, Effect::SetRegister(reg::SP, _)));
    let suits = suits && (info.props.contains(Props::RETURN) || !moves_stack());
    (suits && !transfers).then_some(info.lines.into())
}

fn convert(
    function: &mut Function,
    head: Block,
    fork: Fork,
    sides: [Option<Side>; 2],
    context: &Context,
) -> Option<()> {
    let for_size = context.level == Level::Size;
    let hints = function[fork.test].flags;
    let is_predictable = hints.intersects(Flags::LIKELY | Flags::UNLIKELY) && !hints.contains(Flags::GUESSED);
    if is_predictable && !for_size || sides.iter().all(Option::is_none) {
        return None;
    }
    // With `CBZ` the branch needs no compare, which an IT does.
    let loses_cbz = zero_test(function, fork, context.machine.rules).is_some();
    let (condition, first, second, join) = match sides {
        [Some(then), Some(other)] if then.next.is_some() && then.next == other.next => {
            let limit = if for_size { IT_LENGTH } else { WORTH_SKIPPING + u32::from(!loses_cbz) };
            (then.length + other.length <= limit).then_some((fork.condition, then, Some(other), then.next?))?
        }
        _ => {
            let ways = [(fork.condition, sides[0], fork.otherwise), (fork.condition.opposite(), sides[1], fork.taken)];
            ways.into_iter().find_map(|(condition, side, join)| {
                let side = side.filter(|side| side.next.is_none_or(|next| next == join))?;
                // Moving the side up must not put a jump on the way round it.
                let after_head = function.next_block(head)?;
                let is_inline = after_head == side.block;
                let falls_to_join =
                    if is_inline { function.next_block(side.block) } else { Some(after_head) } == Some(join);
                let saves_jump = !is_inline && side.next.is_some();
                let limit = if for_size { IT_LENGTH * u32::from(saves_jump) } else { WORTH_SKIPPING };
                (falls_to_join && !loses_cbz && side.length <= limit).then_some((condition, side, None, join))
            })?
        }
    };
    function.remove(fork.test);
    function.remove(fork.jump);
    link(function, head, condition, (first.block, first.length), second.map(|side| (side.block, side.length)), join);
    Some(())
}

/// Ends `head` with an IT over a block, or two with opposite conditions. Each comes with its length.
fn link(
    function: &mut Function,
    head: Block,
    condition: Cond,
    (first, first_length): (Block, u32),
    second: Option<(Block, u32)>,
    mut join: Block,
) {
    let (last, second_length) = second.unwrap_or((first, 0));
    let mut previous = head;
    for block in std::iter::once(first).chain(second.map(|second| second.0)) {
        function.unplace_block(block);
        function.place_block_after(block, std::mem::replace(&mut previous, block));
    }
    // A jump that is really made has to stand outside.
    if function.next_block(last) != Some(join) {
        let onward = std::mem::replace(&mut join, function.new_block_after(last));
        Cursor::new(function, Position::End(join)).emit(op::B, 0, &[onward.into()]);
    }
    for (block, opcode) in [(first, op::SkipElse), (last, op::B)] {
        let ends_in_jump = |&jump: &Inst| matches!(function.opcode(jump), op::B | op::SkipElse);
        if let Some(jump) = function.last_inst(block).filter(ends_in_jump) {
            function.rewrite(jump, opcode, 0, &[join.into()]);
        }
    }
    let shape = ((1 << (second_length + 1)) - 1) << (IT_LENGTH - first_length - second_length);
    let otherwise = second.map_or(join, |second| second.0);
    let mut cursor = Cursor::new(function, Position::End(head));
    cursor.emit(op::IT, 0, &[(condition as i64).into(), reg::CPSR.into(), i64::from(shape).into(), otherwise.into()]);
    cursor.emit(op::B, 0, &[first.into()]);
}
