//! Chooses the instruction that transfers a run of registers: LDM, STM, LDRD, STRD, VLDM or VSTM.

use tinsel_ir::Machine;
use tinsel_ir::mir::{Align, Opcode, Operand};
use tinsel_ir::tables::PhysReg;
use tinsel_patterns::arm::op::view;
use tinsel_patterns::arm::{RULES, class, feature, op, reg};
use tinsel_pipeline::{AccessRun, GroupOrder, Planned, Transfer};

use crate::registers::is_in;

#[inline]
pub(crate) fn transfer(opcode: Opcode) -> Option<Transfer> {
    match opcode {
        op::LDRi | op::STRi => Some(Transfer::new(Align::of(4), 4).ordered(GroupOrder::Ascending, 3)),
        // With eight registers, bringing them together beforehand costs more than it saves.
        op::tLDRi | op::tSTRi => Some(Transfer::new(Align::of(4), 1)),
        op::VLDRS | op::VSTRS | op::VLDRD | op::VSTRD => {
            Some(Transfer::new(Align::of(4), 8).ordered(GroupOrder::Consecutive, 2))
        }
        _ => None,
    }
}

pub(crate) fn merge(machine: &Machine, run: &AccessRun) -> Option<Vec<Planned>> {
    if run.is_repeated && machine.has(feature::OVERLAPPING_LOADS) && !pays_where_loads_overlap(run) {
        return None;
    }
    let planned = match run.opcode {
        op::LDRi | op::STRi => core(machine, run),
        op::tLDRi | op::tSTRi => short(run),
        op::VLDRS => floats(run, 4, [op::VLDMS, op::VLDMS_update, op::VLDMSDB_update]),
        op::VSTRS => floats(run, 4, [op::VSTMS, op::VSTMS_update, op::VSTMSDB_update]),
        op::VLDRD => floats(run, 8, [op::VLDMD, op::VLDMD_update, op::VLDMDDB_update]),
        op::VSTRD => floats(run, 8, [op::VSTMD, op::VSTMD_update, op::VSTMDDB_update]),
        _ => None,
    };
    planned.map(|planned| vec![planned]).or_else(|| through_first_result(run))
}

/// There a transfer of several words takes a cycle more than single ones, which only a long load that moves its base wins back.
fn pays_where_loads_overlap(run: &AccessRun) -> bool {
    match run.registers.len() {
        1 => true,
        count => run.step.is_some() && (run.opcode != op::STRi && count >= 4),
    }
}

fn number(reg: PhysReg) -> u8 {
    RULES.register(reg).number
}

/// The list of some registers, if their numbers rise.
fn list(registers: &[PhysReg]) -> Option<Operand> {
    let is_rising = registers.is_sorted_by(|&a, &b| number(a) < number(b));
    is_rising.then(|| Operand::Imm(registers.iter().fold(0, |list: i32, &reg| list | 1 << number(reg)).into()))
}

fn core(machine: &Machine, run: &AccessRun) -> Option<Planned> {
    let is_listed = run.registers.contains(&run.base);
    if run.step.is_some() && (is_listed || run.base == reg::SP) {
        return None;
    }
    if let &[only] = run.registers {
        return single(run, only.into());
    }
    let multiple = core_multiple(run);
    // Only the 16-bit forms beat a pair, which is never slower.
    let is_low = run.registers.iter().chain([&run.base]).all(|&reg| is_in(class::LOW, reg));
    let is_short = |planned: &Planned| {
        is_low && (matches!(planned.0, op::LDM_update | op::STM_update) || planned.0 == op::LDM && is_listed)
    };
    if multiple.as_ref().is_some_and(is_short) { multiple } else { pair(machine, run).or(multiple) }
}

/// Thumb-1's transfers start at their base, and either load it or move it on.
fn short(run: &AccessRun) -> Option<Planned> {
    let (base, list) = (Operand::Reg(run.base), list(run.registers).filter(|_| run.offset == 0 && run.step.is_none())?);
    match (run.opcode, run.registers.contains(&run.base)) {
        (op::tLDRi, true) => Some((op::tLDM, vec![base, list])),
        (op::tLDRi, false) if run.may_clobber_base => Some((op::tLDM_update, vec![base, base, list])),
        (op::tSTRi, false) if run.may_clobber_base => Some((op::tSTM_update, vec![base, base, list])),
        _ => None,
    }
}

fn single(run: &AccessRun, data: Operand) -> Option<Planned> {
    let step =
        run.step.filter(|step| run.offset == 0 && RULES.fits(op::LDR_post, view::LDR_post.offset.index(), *step))?;
    let (base, step) = (Operand::Reg(run.base), Operand::Imm(step));
    Some(if run.opcode == op::LDRi {
        (op::LDR_post, vec![data, base, base, step])
    } else {
        (op::STR_post, vec![base, data, base, step])
    })
}

fn core_multiple(run: &AccessRun) -> Option<Planned> {
    let (base, list, bytes) = (Operand::Reg(run.base), list(run.registers)?, 4 * run.registers.len() as i64);
    let [up, up_moving, down, down_moving] = match run.opcode {
        op::LDRi => [op::LDM, op::LDM_update, op::LDMDB, op::LDMDB_update],
        _ => [op::STM, op::STM_update, op::STMDB, op::STMDB_update],
    };
    match run.step {
        Some(step) if run.offset == 0 && step == bytes => Some((up_moving, vec![base, base, list])),
        Some(step) if run.offset == -bytes && step == -bytes => Some((down_moving, vec![base, base, list])),
        // Moving a base that nothing reads allows the 16-bit form.
        None if run.offset == 0 && run.may_clobber_base && !run.registers.contains(&run.base) => {
            Some((up_moving, vec![base, base, list]))
        }
        None if run.offset == 0 => Some((up, vec![base, list])),
        None if run.offset == -bytes => Some((down, vec![base, list])),
        _ => None,
    }
}

fn pair(machine: &Machine, run: &AccessRun) -> Option<Planned> {
    let (&[first, second], is_load) = (run.registers, run.opcode == op::LDRi) else { return None };
    // Cortex-M3 erratum 602117: an interrupted LDRD is restarted with the base that it has already overwritten.
    let may_be_m3 = ![feature::A_PROFILE, feature::DSP, feature::V8M].into_iter().any(|feature| machine.has(feature));
    let amount = run.step.unwrap_or(run.offset);
    if !RULES.fits(op::LDRDi, view::LDRDi.offset.index(), amount) || is_load && may_be_m3 && first == run.base {
        return None;
    }
    let ([t, u, base], amount) = ([first, second, run.base].map(Operand::Reg), Operand::Imm(amount));
    match (run.step, is_load) {
        (None, _) => Some((if is_load { op::LDRDi } else { op::STRDi }, vec![t, u, base, amount])),
        (Some(_), true) if run.offset == 0 => Some((op::LDRD_post, vec![t, u, base, base, amount])),
        (Some(_), false) if run.offset == 0 => Some((op::STRD_post, vec![base, t, u, base, amount])),
        (Some(step), true) if run.offset == step => Some((op::LDRD_pre, vec![t, u, base, base, amount])),
        (Some(step), false) if run.offset == step => Some((op::STRD_pre, vec![base, t, u, base, amount])),
        _ => None,
    }
}

/// Many words away from the base: one of the registers to be loaded takes their address first.
fn through_first_result(run: &AccessRun) -> Option<Vec<Planned>> {
    const FEWEST: usize = 5;
    let pays = run.opcode == op::LDRi && run.step.is_none() && run.registers.len() >= FEWEST && run.offset > 0;
    let (address, list) = (Operand::Reg(run.registers[0]), list(run.registers).filter(|_| pays)?);
    Some(vec![(op::ADDri12, vec![address, run.base.into(), run.offset.into()]), (op::LDM, vec![address, list])])
}

fn floats(run: &AccessRun, size: i64, [up, up_moving, down_moving]: [Opcode; 3]) -> Option<Planned> {
    let is_consecutive = run.registers.is_sorted_by(|&a, &b| number(a) + 1 == number(b));
    let (base, bytes) = (Operand::Reg(run.base), size * run.registers.len() as i64);
    let list = list(run.registers).filter(|_| is_consecutive)?;
    match run.step {
        None if run.offset == 0 => Some((up, vec![base, list])),
        Some(_) if run.base == reg::SP => None,
        Some(step) if run.offset == 0 && step == bytes => Some((up_moving, vec![base, base, list])),
        Some(step) if run.offset == -bytes && step == -bytes => Some((down_moving, vec![base, base, list])),
        _ => None,
    }
}
