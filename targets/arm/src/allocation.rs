//! What the allocator asks about the registers.

use tinsel_codegen::passes::list_transfers;
use tinsel_codegen::regalloc::{Groups, RegisterHooks, access_slot};
use tinsel_ir::Machine;
use tinsel_ir::mir::{Block, Cursor, Function, Opcode, Slot};
use tinsel_ir::tables::{PhysReg, UnitSet};
use tinsel_patterns::arm::{RULES, class, feature, op};

use crate::registers::{CORE, FLOAT, LOW, NEEDS_SAVING, is_in, reserved};

pub(crate) struct Registers {
    machine: Machine,
}

impl Registers {
    pub fn new(machine: Machine) -> Registers {
        Registers { machine }
    }
}

impl RegisterHooks for Registers {
    fn allocatable(&self, function: &Function) -> UnitSet {
        let present = if self.machine.has(feature::FP32) { CORE | FLOAT } else { CORE };
        let unsaved = if function.attributes.naked { NEEDS_SAVING } else { UnitSet::EMPTY };
        present.without(reserved(function, &self.machine) | unsaved)
    }

    fn low_cost_registers(&self) -> UnitSet {
        LOW
    }

    fn callee_saved(&self, _: &Function) -> UnitSet {
        NEEDS_SAVING
    }

    fn spill(&self, cursor: &mut Cursor, reg: PhysReg, slot: Slot) {
        access_slot(cursor, &RULES, for_file_of(reg, [op::STRi, op::VSTRS, op::VSTRD, op::VSTRW]), reg, slot);
    }

    fn reload(&self, cursor: &mut Cursor, reg: PhysReg, slot: Slot) {
        access_slot(cursor, &RULES, for_file_of(reg, [op::LDRi, op::VLDRS, op::VLDRD, op::VLDRW]), reg, slot);
    }

    fn jump(&self, cursor: &mut Cursor, target: Block) {
        cursor.emit(op::B, 0, &[target.into()]);
    }

    fn groups(&self, function: &Function, groups: &mut Groups) {
        list_transfers(function, &crate::optimize::Thumb2, groups);
    }
}

/// The one of these accesses that moves a register.
fn for_file_of(reg: PhysReg, [core, single, double, quad]: [Opcode; 4]) -> Opcode {
    match reg {
        _ if is_in(class::QPR, reg) => quad,
        _ if is_in(class::DPR, reg) => double,
        _ if is_in(class::SPR, reg) => single,
        _ => core,
    }
}
