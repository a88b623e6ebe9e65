//! What the register allocator needs to know, and the frame that follows from its work.

use tinsel::codegen::frame::FrameObjects;
use tinsel::codegen::lowering::CallingConvention;
use tinsel::codegen::regalloc::{RegisterHooks, access_slot};
use tinsel::mir::{Block, Cursor, Operand, Position, Slot};
use tinsel::selector::tables::{PhysReg, RuleSet, UnitSet};
use tinsel::{Error, Function, Result, op as generic};

use crate::Pixie;
use crate::rules::{RULES, op, reg};

pub const ALLOCATABLE: UnitSet = RULES.span(reg::R0, reg::R13);

impl RegisterHooks for Pixie {
    fn allocatable(&self, _: &Function) -> UnitSet {
        ALLOCATABLE
    }

    fn spill(&self, cursor: &mut Cursor, reg: PhysReg, slot: Slot) {
        access_slot(cursor, &RULES, op::STG8, reg, slot);
    }

    fn reload(&self, cursor: &mut Cursor, reg: PhysReg, slot: Slot) {
        access_slot(cursor, &RULES, op::LDG8, reg, slot);
    }

    fn jump(&self, cursor: &mut Cursor, target: Block) {
        cursor.emit(op::JMP, 0, &[target.into()]);
    }
}

/// Makes copies into moves and stack objects into offsets from `sp`. The return address lies above the objects.
pub fn lay_out(objects: &mut FrameObjects, function: &mut Function, rules: &'static RuleSet) -> Result<()> {
    let insts = function.blocks().flat_map(|block| function.insts(block));
    for copy in insts.filter(|&inst| function.opcode(inst) == generic::COPY).collect::<Vec<_>>() {
        function[copy].opcode = op::MOV;
    }

    objects.lay_out(function, rules, Pixie.stack_align())?;
    let saved_at = objects.bytes.next_multiple_of(8);
    let bytes = saved_at + if objects.has_calls { 8 } else { 0 };
    let in_reach = |offset: i64| match i16::try_from(offset) {
        Ok(_) => Ok(Operand::Imm(offset)),
        Err(_) => Err(Error::new("a Pixie function reaches only 32 KiB of its stack")),
    };
    for used in &objects.uses {
        let (base, offset) = objects.address(function, used, bytes, [reg::SP; 2])?;
        function.set_operand(used.inst, used.index, base.into());
        function.set_operand(used.inst, used.index + 1, in_reach(offset)?);
    }
    let Some(entry) = function.entry().filter(|_| bytes > 0) else { return Ok(()) };

    let (sp, lr, saved_at) = (reg::SP.into(), reg::LR.into(), in_reach(saved_at.into())?);
    let start = Position::after_phis(function, entry);
    let mut cursor = Cursor::new(function, start);
    cursor.emit(op::ADDI, 1, &[sp, sp, in_reach(-i64::from(bytes))?]);
    if objects.has_calls {
        cursor.emit(op::STG8, 0, &[lr, sp, saved_at]);
    }
    for &exit in &objects.exits {
        let mut cursor = Cursor::before(function, exit);
        if objects.has_calls {
            cursor.emit(op::LDG8, 1, &[lr, sp, saved_at]);
        }
        cursor.emit(op::ADDI, 1, &[sp, sp, in_reach(bytes.into())?]);
    }
    Ok(())
}
