//! The roles that the procedure call standard and the frame give to registers.

use tinsel_codegen::regalloc::{RegisterHooks, access_slot};
use tinsel_ir::mir::{Block, Cursor, Function, Slot};
use tinsel_ir::tables::{PhysReg, UnitSet};
use tinsel_ir::{Error, Machine, Result, op as generic};
use tinsel_patterns::aarch64::{RULES, op, reg};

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

/// The registers that carry arguments and that a program may fix.
const ARGUMENTS: UnitSet = RULES.span(reg::X1, reg::X7);

/// What the allocator asks about the registers.
pub(crate) struct Registers {
    /// Those that belong to the program or its platform, by a feature such as `reserve_x20`.
    pub fixed: UnitSet,
}

impl Registers {
    pub fn new(machine: &Machine) -> Registers {
        let names = machine.features.indices().filter_map(|index| RULES.features.get(index)?.strip_prefix("reserve_"));
        let fixed = names.filter_map(|name| RULES.register_named(name));
        Registers { fixed: fixed.fold(UnitSet::EMPTY, |all, reg| all | RULES.units(reg)) }
    }

    pub fn lacks_arguments(&self) -> bool {
        self.fixed.overlaps(ARGUMENTS)
    }

    /// The convention cannot pass a value in another register than its own.
    pub fn check_arguments(&self, function: &Function) -> Result<()> {
        let insts = function.blocks().flat_map(|block| function.insts(block));
        for copy in insts.filter(|&inst| function.opcode(inst) == generic::COPY) {
            let mut named = function.operands(copy).iter().filter_map(|operand| operand.reg());
            if let Some(reg) = named.find(|&reg| RULES.units(reg).overlaps(self.fixed & ARGUMENTS)) {
                let message = format!("a value must be passed in {}, which is reserved", RULES.register(reg).name);
                return Err(Error::new(message).at(function[copy].origin));
            }
        }
        Ok(())
    }
}

impl RegisterHooks for Registers {
    fn allocatable(&self, function: &Function) -> UnitSet {
        let unsaved = if function.attributes.naked { NEEDS_SAVING } else { UnitSet::EMPTY };
        let never = RULES.units(SCRATCH) | RULES.units(reg::X18) | RULES.units(reg::NZCV);
        ALL.without(never | self.fixed | unsaved | reserved(function))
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
