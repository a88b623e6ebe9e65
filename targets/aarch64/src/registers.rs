//! The roles that the procedure call standard and the frame give to registers.

use tinsel_codegen::regalloc::RegisterHooks;
use tinsel_patterns::aarch64::{RULES, op, reg};
use tinsel_selector::mir::{Access, Block, Cursor, Entity, Function, Inst, MemOperand, Opcode, Operand, Slot};
use tinsel_selector::tables::{PhysReg, UnitSet};
use tinsel_selector::{Error, Result, op as generic};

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

    fn low_cost_registers(&self) -> UnitSet {
        ALL
    }

    fn callee_saved(&self, _: &Function) -> UnitSet {
        NEEDS_SAVING
    }

    fn spill(&self, cursor: &mut Cursor, reg: PhysReg, slot: Slot) {
        access_slot(cursor, Access::Store, if is_vector(reg) { op::STRQi } else { op::STRXi }, reg, slot);
    }

    fn reload(&self, cursor: &mut Cursor, reg: PhysReg, slot: Slot) {
        access_slot(cursor, Access::Load, if is_vector(reg) { op::LDRQi } else { op::LDRXi }, reg, slot);
    }

    fn jump(&self, cursor: &mut Cursor, target: Block) {
        cursor.emit(op::B, 0, &[target.into()]);
    }
}

fn access_slot(cursor: &mut Cursor, access: Access, opcode: Opcode, reg: PhysReg, slot: Slot) {
    let bytes = u32::from(RULES.register(reg).bits / 8);
    let mem = MemOperand::of_slot(access, slot, bytes, cursor.function.slots[slot].align);
    cursor.emit_access(opcode, (access == Access::Load).into(), &[reg.into(), slot.into(), 0.into()], mem);
}

/// Turns the copies that allocation leaves into moves.
pub(crate) fn expand_copies(function: &mut Function) -> Result<()> {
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
