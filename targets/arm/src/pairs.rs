//! Joins the copies between two core registers and the halves of a double one.

use tinsel_ir::Result;
use tinsel_ir::mir::{Entity, Function, Inst};
use tinsel_ir::op::{self as generic, view};
use tinsel_ir::tables::PhysReg;
use tinsel_patterns::arm::{class, op, reg};
use tinsel_pipeline::Pass;

use crate::registers::is_in;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let mut next = 0;
    while let Some(copy) = pass.function.find_by_opcode(next, |opcode| opcode == generic::COPY) {
        next = copy.index() + 1;
        join_with_next(pass.function, copy);
    }
    Ok(())
}

fn join_with_next(function: &mut Function, inst: Inst) -> Option<()> {
    let registers = |inst| function.view_if(inst, view::COPY).and_then(|copy| copy.d.reg().zip(copy.x.reg()));
    let (to, from) = registers(inst).filter(|&(to, from)| is_in(class::SPR, to) != is_in(class::SPR, from))?;
    let next = function.next(inst)?;
    let (next_to, next_from) = registers(next)?;
    let double = |low: PhysReg, high: PhysReg, core: [PhysReg; 2]| {
        let number = is_in(class::SPR, low).then(|| u32::from(low.0 - reg::S0.0))?;
        let are_halves = number % 2 == 0 && high == low.nth(1);
        (are_halves && core.iter().all(|&reg| is_in(class::GPR, reg))).then(|| reg::D0.nth(number / 2))
    };
    if let Some(double) = double(to, next_to, [from, next_from]) {
        function.rewrite(inst, op::VMOVDRR, 1, &[double.into(), from.into(), next_from.into()]);
    } else {
        let double = double(from, next_from, [to, next_to]).filter(|_| to != next_to)?;
        function.rewrite(inst, op::VMOVRRD, 2, &[to.into(), next_to.into(), double.into()]);
    }
    function.remove(next);
    Some(())
}
