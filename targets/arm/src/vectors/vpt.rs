//! The VPT blocks that predicated instructions need.

use tinsel_ir::Result;
use tinsel_ir::mir::{Cursor, Inst, Opcode, Operand};
use tinsel_patterns::arm::op;
use tinsel_patterns::arm::variant::{opening_block, predicated};
use tinsel_pipeline::Pass;

/// The most instructions in one block.
const BLOCK_LENGTH: usize = 4;

/// Whether an instruction opens a block, into which nothing else may be moved.
pub(crate) fn opens_block(opcode: Opcode) -> bool {
    opcode == op::VPST || opening_block::base_of(opcode).is_some()
}

/// Puts each run of predicated instructions in a block, unless it is in one.
pub(crate) fn open_blocks(pass: &mut Pass) -> Result<()> {
    let function = &mut *pass.function;
    let insts = function.blocks().flat_map(|block| function.insts(block));
    let predicated: Vec<Inst> = insts.filter(|&inst| predicated::base_of(function.opcode(inst)).is_some()).collect();
    let runs: Vec<&[Inst]> =
        predicated.chunk_by(|&a, &b| function.next(a) == Some(b)).flat_map(|run| run.chunks(BLOCK_LENGTH)).collect();
    for run in runs {
        let length = Operand::Imm(run.len() as i64 - 1);
        let prev = function.prev(run[0]).map(|prev| (prev, function.opcode(prev)));
        if let Some((compare, opener)) = prev.and_then(|(prev, opcode)| Some((prev, opening_block::of(opcode)?))) {
            let operands = [function.operands(compare), &[length]].concat();
            function.rewrite(compare, opener, 1, &operands);
        } else if !prev.is_some_and(|(_, opcode)| opens_block(opcode)) {
            Cursor::before(function, run[0]).emit(op::VPST, 0, &[length]);
        }
    }
    Ok(())
}
