//! A lane of 32 bits is a single-precision register, which shows once registers are allocated.

use tinsel_codegen::analysis::Effects;
use tinsel_ir::mir::{Entity, Function, Inst, Operand};
use tinsel_ir::tables::{PhysReg, RuleSet};
use tinsel_ir::{Result, op as generic};
use tinsel_patterns::arm::op::{self, view};
use tinsel_patterns::arm::reg;
use tinsel_pipeline::Pass;

use crate::registers::units;

/// How far apart the two halves of a move through a core register may be.
const REACH: usize = 8;

/// Makes a copy of each move between a lane and a float, for the passes that follow to remove, and reads the two lanes
/// of a double register at once.
pub(crate) fn copy_lanes(pass: &mut Pass) -> Result<()> {
    pass.keep_graph();
    let (function, rules) = (&mut *pass.function, pass.context.machine.rules);
    for rewrite in [copy_directly, read_pair] {
        let mut next = 0;
        while let Some(inst) =
            function.find_by_opcode(next, |opcode| matches!(opcode, op::VGET32 | op::VSET32 | op::VMOVSR))
        {
            next = inst.index() + 1;
            rewrite(function, inst, rules);
        }
    }
    Ok(())
}

/// The number of the single register.
fn single(vector: Operand, lane: i64) -> Option<u32> {
    Some(4 * u32::from(vector.reg()?.0 - reg::Q0.0) + lane as u32)
}

fn copy_directly(function: &mut Function, inst: Inst, rules: &RuleSet) -> Option<()> {
    let (to, word) = match function.view_if(inst, view::VSET32) {
        Some(set) => (reg::S0.nth(single(set.d, set.i)?), set.x.reg()?),
        None => function.view_if(inst, view::VMOVSR).and_then(|it| it.d.reg().zip(it.t.reg()))?,
    };
    let last_write = |reg: PhysReg| {
        let earlier = std::iter::successors(function.prev(inst), |&inst| function.prev(inst)).take(REACH);
        earlier.enumerate().find(|&(_, inst)| Effects::of(function, inst, rules).writes.overlaps(units(reg)))
    };
    let (distance, reader) = last_write(word)?;
    let from = match function.view_if(reader, view::VGET32) {
        Some(get) => reg::S0.nth(single(get.v, get.i)?),
        None => function.view_if(reader, view::VMOVRS)?.m.reg()?,
    };
    let is_unchanged = last_write(from).is_none_or(|write| write.0 > distance);
    is_unchanged.then(|| function.rewrite(inst, generic::COPY, 1, &[to.into(), from.into()]))
}

fn read_pair(function: &mut Function, inst: Inst, _: &RuleSet) -> Option<()> {
    let (first, second) =
        (function.view_if(inst, view::VGET32)?, function.view_if(function.next(inst)?, view::VGET32)?);
    if first.v != second.v || first.i != second.i ^ 1 || first.x == second.x {
        return None;
    }
    let (low, high) = if first.i < second.i { (first.x, second.x) } else { (second.x, first.x) };
    function.rewrite(inst, op::VMOVRRD, 2, &[low, high, reg::D0.nth(single(first.v, first.i)? / 2).into()]);
    function.remove(second.inst);
    Some(())
}
