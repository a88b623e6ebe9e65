//! The roles that the procedure call standard and the frame give to registers.

use tinsel_codegen::regalloc::{RegisterHooks, access_slot};
use tinsel_patterns::aarch64::{RULES, op, reg};
use tinsel_selector::mir::{Block, Cursor, Function, Slot};
use tinsel_selector::tables::{PhysReg, UnitSet};

pub(crate) const FRAME_POINTER: PhysReg = reg::X29;
/// Holds the stack pointer as the prologue left it, in a function that moves that later.
pub(crate) const FRAME_BASE: PhysReg = reg::X19;
pub(crate) const SCRATCH: PhysReg = reg::X16;

/// A callee keeps only the low halves of these, so the class `Quad` leaves them out.
pub(crate) const HALF_SAVED: UnitSet = RULES.span(reg::V8, reg::V15);
/// What a function with no prologue must leave alone.
pub(crate) const NEEDS_SAVING: UnitSet = RULES.span(reg::X19, reg::X30).union(HALF_SAVED);
const ALL: UnitSet = RULES.span(reg::X0, reg::NZCV);
pub(crate) const CALL_CLOBBERED: UnitSet = ALL.without(RULES.span(reg::X19, reg::X29)).without(HALF_SAVED);

pub(crate) fn is_vector(reg: PhysReg) -> bool {
    (reg::V0..=reg::V31).contains(&reg)
}

/// The registers that a function's frame takes.
pub(crate) fn reserved(function: &Function) -> UnitSet {
    let unless = |is_taken: bool, reg| if is_taken { RULES.units(reg) } else { UnitSet::EMPTY };
    unless(function.attributes.frame_pointer, FRAME_POINTER) | unless(function.attributes.dynamic_stack, FRAME_BASE)
}

pub(crate) struct Registers;

impl RegisterHooks for Registers {
    fn allocatable(&self, function: &Function) -> UnitSet {
        let unsaved = if function.attributes.naked { NEEDS_SAVING } else { UnitSet::EMPTY };
        let never = RULES.units(SCRATCH) | RULES.units(reg::X18) | RULES.units(reg::NZCV);
        ALL.without(never | unsaved | reserved(function))
    }

    fn callee_saved(&self, _: &Function) -> UnitSet {
        NEEDS_SAVING
    }

    fn spill(&self, cursor: &mut Cursor, reg: PhysReg, slot: Slot) {
        access_slot(cursor, &RULES, if is_vector(reg) { op::STRQi } else { op::STRXi }, reg, slot);
    }

    fn reload(&self, cursor: &mut Cursor, reg: PhysReg, slot: Slot) {
        access_slot(cursor, &RULES, if is_vector(reg) { op::LDRQi } else { op::LDRXi }, reg, slot);
    }

    fn jump(&self, cursor: &mut Cursor, target: Block) {
        cursor.emit(op::B, 0, &[target.into()]);
    }
}
