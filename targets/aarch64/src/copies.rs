//! Turns the copies that allocation leaves into moves.

use tinsel_ir::mir::{Entity, Function, Inst, Operand};
use tinsel_ir::{Error, Result, op as generic};
use tinsel_patterns::aarch64::{op, reg};

use crate::registers::is_vector;

pub(crate) fn expand(function: &mut Function) -> Result<()> {
    for inst in (0..function.inst_count()).map(Inst::new) {
        if function.opcode(inst) != generic::COPY || function.block_of(inst).is_none() {
            continue;
        }
        function[inst].opcode = match *function.operands(inst) {
            [Operand::Reg(to), Operand::Reg(reg::SP)] if !is_vector(to) => {
                function.rewrite(inst, op::ReadSP, 1, &[to.into()]);
                continue;
            }
            [Operand::Reg(to), Operand::Reg(from)] if to != reg::SP => match (is_vector(to), is_vector(from)) {
                (false, false) => op::MOVr,
                (true, true) => op::FMOVr,
                (true, false) => op::FMOV_fromX,
                (false, true) => op::FMOV_toX,
            },
            _ => return Err(Error::new("no instruction makes this copy").at(function[inst].origin)),
        };
    }
    Ok(())
}
