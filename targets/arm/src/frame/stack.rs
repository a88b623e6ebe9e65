//! Moves the stack pointer, and registers to and from the stack, in either instruction set. Nothing here touches the flags.

use tinsel_ir::Machine;
use tinsel_ir::mir::{Cursor, Opcode};
use tinsel_ir::tables::PhysReg;
use tinsel_patterns::arm::{RULES, feature, op, reg};

use super::arithmetic;

// Register lists, with a bit for each number.
const LOW: u16 = 0x00ff;
const HIGH: u16 = 0x1f00;
pub(crate) const LR: u16 = 1 << 14;
/// Thumb-1 pushes and pops high registers through these, which must have been saved.
pub(super) const CARRIERS: u16 = 0x0030;

/// How far one instruction of Thumb-1 moves the stack pointer.
const SHORT_STEP: u32 = 508;
/// Any further, and it is shorter to add a constant.
pub(super) const MOST_BY_STEPS: u32 = 3 * SHORT_STEP;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stack {
    Thumb2,
    /// With the instruction that makes any constant.
    Thumb1(Opcode),
}

impl Stack {
    pub fn of(machine: &Machine) -> Stack {
        match machine.has(feature::THUMB2) {
            true => Stack::Thumb2,
            false => Stack::Thumb1(if machine.has(feature::EXECUTE_ONLY) { op::MOVi32 } else { op::tMOVi32 }),
        }
    }

    pub fn push(self, cursor: &mut Cursor, list: u16) {
        if self == Stack::Thumb2 {
            return move_list(cursor, [op::tPUSH, op::PUSH1, op::PUSH], 0, list);
        }
        transfer(cursor, op::tPUSH, list & !HIGH);
        for pair in Vec::from_iter(members(list & HIGH)).chunks(2) {
            members(CARRIERS).zip(pair).for_each(|(carrier, &high)| copy(cursor, carrier, high));
            transfer(cursor, op::tPUSH, carriers(pair.len()));
        }
    }

    /// On Thumb-1, a list with the link register must have a low register too.
    pub fn pop(self, cursor: &mut Cursor, list: u16) {
        if self == Stack::Thumb2 {
            return move_list(cursor, [op::tPOP, op::POP1, op::POP], 1, list);
        }
        for pair in Vec::from_iter(members(list & HIGH)).chunks(2).rev() {
            transfer(cursor, op::tPOP, carriers(pair.len()));
            members(CARRIERS).zip(pair).for_each(|(carrier, &high)| copy(cursor, high, carrier));
        }
        if list & LR != 0 {
            let carrier = members(list & LOW).last().expect("a low register is saved with it");
            cursor.emit(
                op::tLDRsp,
                1,
                &[carrier.into(), reg::SP.into(), i64::from(4 * (list & LOW).count_ones()).into()],
            );
            copy(cursor, reg::LR, carrier);
        }
        transfer(cursor, op::tPOP, list & LOW);
        self.shift(cursor, if list & LR != 0 { 4 } else { 0 }, None);
    }

    /// Adds to the stack pointer. A `scratch` register keeps Thumb-1's code short however far that goes.
    pub fn shift(self, cursor: &mut Cursor, bytes: i64, scratch: Option<PhysReg>) {
        let distance = bytes.unsigned_abs() as u32;
        match (self, scratch) {
            (Stack::Thumb2, _) => arithmetic::move_stack(cursor, bytes),
            (Stack::Thumb1(constant), Some(scratch)) if distance > MOST_BY_STEPS => {
                cursor.emit(constant, 1, &[scratch.into(), bytes.into()]);
                cursor.emit(op::ADDspr, 0, &[scratch.into()]);
            }
            _ => (0..distance).step_by(SHORT_STEP as usize).for_each(|done| {
                let step = i64::from(SHORT_STEP.min(distance - done));
                cursor.emit(if bytes < 0 { op::tSUBsp } else { op::tADDsp }, 0, &[step.into()]);
            }),
        }
    }

    /// `to = base + amount`, for two different registers.
    pub fn add(self, cursor: &mut Cursor, to: PhysReg, base: PhysReg, amount: i64) {
        let Stack::Thumb1(constant) = self else { return arithmetic::add(cursor, to, base, amount) };
        if base == reg::SP && RULES.fits(op::tADDrSP, op::view::tADDrSP.b.index(), amount) {
            cursor.emit(op::tADDrSP, 1, &[to.into(), base.into(), amount.into()]);
        } else if amount == 0 {
            copy(cursor, to, base);
        } else {
            cursor.emit(constant, 1, &[to.into(), amount.into()]);
            cursor.emit(op::tADDrr, 1, &[to.into(), to.into(), base.into()]);
        }
    }
}

pub(crate) fn members(list: u16) -> impl Iterator<Item = PhysReg> {
    (0..16).filter(move |number| list >> number & 1 != 0).map(|number| reg::R0.nth(number))
}

fn carriers(count: usize) -> u16 {
    CARRIERS & !(CARRIERS << count)
}

fn copy(cursor: &mut Cursor, to: PhysReg, from: PhysReg) {
    cursor.emit(op::MOVr, 1, &[to.into(), from.into()]);
}

fn move_list(cursor: &mut Cursor, [short, single, wide]: [Opcode; 3], results_of_single: usize, list: u16) {
    match list.count_ones() {
        0 => {}
        _ if RULES.fits(short, 0, list.into()) => transfer(cursor, short, list),
        1 => _ = cursor.emit(single, results_of_single, &[reg::R0.nth(list.ilog2()).into()]),
        _ => transfer(cursor, wide, list),
    }
}

pub(super) fn transfer(cursor: &mut Cursor, opcode: Opcode, list: u16) {
    if list != 0 {
        cursor.emit(opcode, 0, &[i64::from(list).into()]);
    }
}
