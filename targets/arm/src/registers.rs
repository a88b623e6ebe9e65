//! Names for the registers that passes ask about.

use tinsel_ir::mir::Ty;
use tinsel_ir::tables::{ClassId, PhysReg, UnitSet};
use tinsel_patterns::arm::{RULES, reg};

pub(crate) const POINTER: Ty = Ty::pointer(0, 32);
pub(crate) const FLAGS: UnitSet = units(reg::CPSR);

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
