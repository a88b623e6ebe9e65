//! The roles that the procedure call standard and the frame give to registers.

use tinsel_ir::Machine;
use tinsel_ir::mir::{Function, Ty};
use tinsel_ir::tables::{ClassId, PhysReg, UnitSet};
use tinsel_patterns::arm::{RULES, feature, reg};

pub(crate) const POINTER: Ty = Ty::pointer(0, 32);

/// Points at the saved copy of itself, which the return address follows. Nothing is addressed through it.
pub(crate) const FRAME_POINTER: PhysReg = reg::R7;
/// Holds the stack pointer as the prologue left it, in a function that moves that later.
pub(crate) const FRAME_BASE: PhysReg = reg::R6;

pub(crate) const LOW: UnitSet = RULES.span(reg::R0, reg::R7);
pub(crate) const CORE: UnitSet = RULES.span(reg::R0, reg::LR);
pub(crate) const FLOAT: UnitSet = RULES.span(reg::S0, reg::S31);
pub(crate) const FLAGS: UnitSet = units(reg::CPSR);
pub(crate) const CALLEE_SAVED: UnitSet = RULES.span(reg::R4, reg::R11).union(RULES.span(reg::S16, reg::S31));
/// What a function with no prologue must leave alone.
pub(crate) const NEEDS_SAVING: UnitSet = CALLEE_SAVED.union(units(reg::LR));
pub(crate) const CALL_CLOBBERED: UnitSet =
    CORE.union(FLOAT).without(CALLEE_SAVED).union(FLAGS).union(units(reg::APSR_GE)).union(units(reg::VPR));

#[inline]
pub(crate) const fn units(reg: PhysReg) -> UnitSet {
    RULES.units(reg)
}

#[inline]
pub(crate) fn is_in(class: ClassId, reg: PhysReg) -> bool {
    RULES.class(class).members.contains(reg)
}

/// The core registers among these units, with a bit for each number.
pub(crate) fn core_list(among: UnitSet) -> u16 {
    (0..16).filter(|&number| among.overlaps(units(reg::R0.nth(number)))).fold(0, |list, number| list | 1 << number)
}

/// The registers that a function keeps from the allocator.
pub(crate) fn reserved(function: &Function, machine: &Machine) -> UnitSet {
    let roles = [
        (FRAME_POINTER, function.attributes.frame_pointer),
        (FRAME_BASE, function.attributes.dynamic_stack),
        (reg::R9, machine.has(feature::RESERVE_R9)),
    ];
    roles.into_iter().filter(|role| role.1).fold(UnitSet::EMPTY, |all, role| all | units(role.0))
}
