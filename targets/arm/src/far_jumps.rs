//! Thumb-1 jumps further than 2 KB with a `BL`, so a function that may be so long saves the link register on entry.

use tinsel_ir::mir::{Cursor, Function, Inst, Operand, Position, Value};
use tinsel_ir::{Context, Error, Result};
use tinsel_mc::most_bytes;
use tinsel_patterns::arm::{op, reg};
use tinsel_pipeline::Pass;

use crate::frame::LR;
use crate::registers::{POINTER, units};

const REACH: u64 = 2044;
/// What later passes may add: a prologue; an epilogue or a copied block for an exit or a jump; an address for a slot.
const PROLOGUE_BYTES: u64 = 64;
const TAIL_BYTES: u64 = 48;
const ADDRESS_BYTES: u64 = 16;
/// The stack pointer reaches this much of a frame, once the saved registers are counted.
const NEAR_FRAME_BYTES: u64 = 900;

/// Makes the frame that is still to be built save the link register, and cover the whole function, if need be.
pub(crate) fn prepare(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let (function, rules) = (&mut *pass.function, pass.context.rules());
    let Some(entry) = function.entry().filter(|_| !function.attributes.naked) else { return Ok(()) };
    let is_tail = |&block: &_| function.terminators(block, rules).count() < 2;
    let frame_bytes: u64 = function.slots.values().iter().map(|slot| u64::from(slot.size) + 8).sum();
    let has_far_slots = frame_bytes > NEAR_FRAME_BYTES || function.attributes.dynamic_stack;
    let is_far =
        |&inst: &Inst| has_far_slots && function.operands(inst).iter().any(|it| matches!(it, Operand::Slot(_)));
    let growth = PROLOGUE_BYTES
        + TAIL_BYTES * function.blocks().filter(is_tail).count() as u64
        + ADDRESS_BYTES * insts(function).filter(is_far).count() as u64;
    if may_jump_far(function, &pass.context, growth)? {
        let is_mark = |&inst: &Inst| matches!(function.opcode(inst), op::Prologue | op::Epilogue);
        Vec::from_iter(insts(function).filter(is_mark)).into_iter().for_each(|mark| function.remove(mark));
        let end = Position::before_terminators(function, entry, rules);
        Cursor::new(function, end).emit(op::CompilerBarrier, 0, &[Operand::writes(units(reg::LR))]);
    }
    Ok(())
}

/// Refuses a function that has outgrown what [`prepare`] allowed for.
pub(crate) fn check(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let function = &*pass.function;
    let saves_link = |inst| function.view_if(inst, op::view::tPUSH).is_some_and(|push| push.regs as u16 & LR != 0);
    let is_saved = function.entry().is_some_and(|entry| function.insts(entry).any(saves_link));
    if !is_saved && may_jump_far(function, &pass.context, 0)? {
        return Err(Error::new(
            "a jump may have to go further than 2 KB, which needs the link register saved on entry",
        )
        .note("make the function shorter"));
    }
    Ok(())
}

/// The result of a `G_RETURN_ADDRESS`. A plain copy could sink past a far jump.
pub(crate) fn return_address(function: &mut Function) -> Value {
    let start = Position::after_phis(function, function.entry().expect("the function has a body"));
    Cursor::new(function, start).compute(op::ReadLR, POINTER, &[reg::LR.into()])
}

fn insts(function: &Function) -> impl Iterator<Item = Inst> {
    function.blocks().flat_map(|block| function.insts(block))
}

fn may_jump_far(function: &Function, context: &Context, growth: u64) -> Result<bool> {
    let has_jumps = function.blocks().nth(1).is_some() || insts(function).any(|inst| function.opcode(inst) == op::tB);
    Ok(has_jumps && most_bytes(function, context.module, context.rules())? + growth > REACH)
}
