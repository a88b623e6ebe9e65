//! The VPT blocks that predicated instructions need.

use tinsel_ir::Result;
use tinsel_ir::mir::{Cursor, Function, Inst, Opcode, Operand};
use tinsel_patterns::arm::op::{self, view};
use tinsel_patterns::arm::variant::{merging, opening_block, predicated};
use tinsel_pipeline::Pass;

/// The most instructions in one block.
const BLOCK_LENGTH: usize = 4;

/// Whether an instruction opens a block, into which nothing else may be moved.
pub(crate) fn opens_block(opcode: Opcode) -> bool {
    opcode == op::VPST || opening_block::base_of(opcode).is_some()
}

/// Whether an instruction must be in a block.
pub(crate) fn is_predicated(opcode: Opcode) -> bool {
    predicated::base_of(opcode).or(merging::base_of(opcode)).is_some()
}

/// Puts each run of predicated instructions in a block, unless it is in one.
pub(crate) fn open_blocks(pass: &mut Pass) -> Result<()> {
    let function = &mut *pass.function;
    let insts = function.blocks().flat_map(|block| function.insts(block));
    let may_join = |&inst: &Inst| {
        is_predicated(function.opcode(inst)) || function.view_if(inst, view::VPSEL).is_some_and(|it| it.d == it.b)
    };
    let members: Vec<Inst> = insts.filter(may_join).collect();
    let runs: Vec<&[Inst]> = members.chunk_by(|&a, &b| function.next(a) == Some(b)).collect();
    for mut run in runs {
        while !run.is_empty() {
            // A select joins a block, as a move, only to keep it open for what follows.
            let is_needy = |&inst: &Inst| is_predicated(function.opcode(inst));
            let length = run.iter().take(BLOCK_LENGTH).rposition(is_needy).map(|last| last + 1);
            let length = length.filter(|_| is_needy(&run[0]) || comparison_before(function, run[0]).is_some());
            length.inspect(|&length| open(function, &run[..length]));
            run = &run[length.unwrap_or(1)..];
        }
    }
    Ok(())
}

/// The comparison just before an instruction, and its form that opens a block.
fn comparison_before(function: &Function, inst: Inst) -> Option<(Inst, Opcode)> {
    function.prev(inst).and_then(|prev| Some((prev, opening_block::of(function.opcode(prev))?)))
}

fn open(function: &mut Function, run: &[Inst]) {
    for &inst in run {
        if let Some(select) = function.view_if(inst, view::VPSEL) {
            function.rewrite(inst, op::VMOVQ_t, 1, &[select.d, select.b, select.a, select.p]);
        }
    }
    let length = Operand::Imm(run.len() as i64 - 1);
    if let Some((compare, opener)) = comparison_before(function, run[0]) {
        let operands = [function.operands(compare), &[length]].concat();
        function.rewrite(compare, opener, 1, &operands);
    } else if !function.prev(run[0]).is_some_and(|prev| opens_block(function.opcode(prev))) {
        Cursor::before(function, run[0]).emit(op::VPST, 0, &[length]);
    }
}
