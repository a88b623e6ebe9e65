//! About how many machine instructions generic code becomes.

use tinsel_ir::Context;
use tinsel_ir::mir::{Block, Function, Inst, is_block_operation};
use tinsel_ir::op::{self, view};

/// What a call takes beside its arguments, with the moves that keep values safe from it.
pub const CALL: u32 = 3;

pub fn inst_size(function: &Function, inst: Inst, context: &Context) -> u32 {
    match function.opcode(inst) {
        op::G_CONSTANT | op::G_FRAME_INDEX | op::G_PHI | op::G_PARAMS | op::G_BR | op::G_UNREACHABLE | op::G_RETURN => {
            0
        }
        op::G_LIFETIME_START | op::G_LIFETIME_END | op::G_IMPLICIT_DEF | op::G_FREEZE | op::COPY => 0,
        op::G_TRUNC | op::G_ANYEXT | op::G_PTRTOINT | op::G_INTTOPTR | op::G_BITCAST => 0,
        op::G_PTR_ADD => function.constant(function.view(inst, view::G_PTR_ADD).offset).is_none().into(),
        op::G_CALL => CALL + function.call(inst).map_or(0, |call| call.arguments.len() as u32),
        op::G_SWITCH => 2 + function.switch_cases(inst).len() as u32,
        opcode if is_block_operation(opcode) => CALL + 1,
        _ => {
            let first = function.operands(inst).first().and_then(|first| first.value()).map(|it| function.ty(it));
            let word = context.machine.abi().pointer.bits();
            first.filter(|ty| ty.is_scalar()).map_or(1, |ty| ty.bits().div_ceil(word))
        }
    }
}

pub fn block_size(function: &Function, block: Block, context: &Context) -> u32 {
    function.insts(block).map(|inst| inst_size(function, inst, context)).sum()
}
