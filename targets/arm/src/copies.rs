//! Turns the copies that allocation leaves into moves.

use tinsel_ir::mir::{Cursor, Entity, Function, Inst, Operand};
use tinsel_ir::tables::PhysReg;
use tinsel_ir::{Error, Machine, Result, op as generic};
use tinsel_patterns::arm::{class, feature, op, reg};

use crate::registers::is_in;

#[derive(Clone, Copy, PartialEq, Eq)]
enum File {
    Core,
    Single,
    Double,
    Quad,
}

fn file_of(reg: PhysReg) -> Option<File> {
    let files =
        [(class::GPR_SP, File::Core), (class::SPR, File::Single), (class::DPR, File::Double), (class::QPR, File::Quad)];
    files.into_iter().find(|file| is_in(file.0, reg)).map(|file| file.1)
}

fn as_copy(function: &Function, inst: Inst) -> Option<(PhysReg, PhysReg)> {
    if function.opcode(inst) != generic::COPY {
        return None;
    }
    let &[Operand::Reg(to), Operand::Reg(from)] = function.operands(inst) else { return None };
    Some((to, from))
}

/// Replaces every `COPY`.
pub(crate) fn expand(function: &mut Function, machine: &Machine) -> Result<()> {
    let mut next = 0;
    while let Some(inst) = function.find_by_opcode(next, |opcode| opcode == generic::COPY) {
        next = inst.index() + 1;
        let Some((to, from)) = as_copy(function, inst) else { continue };
        function[inst].opcode = match (file_of(to), file_of(from)) {
            (Some(File::Core), Some(File::Core)) => op::MOVr,
            (Some(File::Quad), Some(File::Quad)) => op::VMOVQ,
            (Some(File::Single), Some(File::Single)) => op::VMOVS,
            (Some(File::Single), Some(File::Core)) | (Some(File::Core), Some(File::Single))
                if move_as_double(function, inst, to, from) =>
            {
                continue;
            }
            (Some(File::Single), Some(File::Core)) => op::VMOVSR,
            (Some(File::Core), Some(File::Single)) => op::VMOVRS,
            (Some(File::Double), Some(File::Double)) if machine.has(feature::FP64) => op::VMOVD,
            (Some(File::Double), Some(File::Double)) => {
                let [to, from] = [to, from].map(|double| reg::S0.nth(2 * u32::from(double.0 - reg::D0.0)));
                Cursor::before(function, inst).emit(op::VMOVS, 1, &[to.into(), from.into()]);
                function.rewrite(inst, op::VMOVS, 1, &[to.nth(1).into(), from.nth(1).into()]);
                continue;
            }
            _ => {
                let [to, from] = [to, from].map(|reg| machine.rules.register(reg).name);
                return Err(Error::new(format!("no instruction copies {from} to {to}")).at(function[inst].origin));
            }
        };
    }
    Ok(())
}

/// Joins a copy between a core register and the low half of a double one with that of the high half, if it is next.
fn move_as_double(function: &mut Function, inst: Inst, to: PhysReg, from: PhysReg) -> bool {
    let Some((next, (next_to, next_from))) =
        function.next(inst).and_then(|next| Some((next, as_copy(function, next)?)))
    else {
        return false;
    };
    let double = |low: PhysReg, high: PhysReg, other: PhysReg| {
        let number = u32::from(low.0.checked_sub(reg::S0.0)?);
        (number % 2 == 0 && high == low.nth(1) && is_in(class::GPR, other)).then(|| reg::D0.nth(number / 2))
    };
    if let Some(double) = double(to, next_to, next_from) {
        function.rewrite(inst, op::VMOVDRR, 1, &[double.into(), from.into(), next_from.into()]);
    } else if let Some(double) = double(from, next_from, next_to).filter(|_| to != next_to) {
        function.rewrite(inst, op::VMOVRRD, 2, &[to.into(), next_to.into(), double.into()]);
    } else {
        return false;
    }
    function.remove(next);
    true
}
