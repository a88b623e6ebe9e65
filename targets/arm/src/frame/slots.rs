//! Replaces stack objects by a base register and an offset.

use tinsel_codegen::analysis::{Effects, LiveUnits};
use tinsel_codegen::frame::{FrameObjects, SlotUse};
use tinsel_ir::analysis::Cfg;
use tinsel_ir::mir::{Cursor, Function, Inst, Operand, Position};
use tinsel_ir::tables::{PhysReg, RegisterRole, UnitSet};
use tinsel_ir::{Machine, Result};
use tinsel_patterns::arm::{class, op, reg, variant};

use super::Stack;
use super::shape::Shape;
use crate::registers::{core_list, is_in};

/// An access whose offset its instruction cannot hold.
struct Distant {
    inst: Inst,
    index: usize,
    base: PhysReg,
    offset: i64,
}

pub(super) fn resolve(
    function: &mut Function,
    objects: &mut FrameObjects,
    shape: &Shape,
    machine: &Machine,
) -> Result<()> {
    let mut distant = Vec::new();
    // Thumb-1 has other instructions for a base that is not the stack pointer.
    if shape.stack == Stack::Thumb2 || !function.attributes.dynamic_stack {
        objects.resolve_near(function, shape.bytes())?;
    }
    for used @ &SlotUse { inst, index, .. } in &objects.uses {
        let (base, offset) = objects.address(function, used, shape.bytes())?;
        function.set_operand(inst, index, base.into());
        let opcode = function.opcode(inst);
        if let (op::ADDri12 | op::tADDrSP, &[Operand::Reg(to)]) = (opcode, function.results(inst)) {
            shape.stack.add(&mut Cursor::before(function, inst), to, base, offset);
            function.remove(inst);
            continue;
        }
        if base != reg::SP || !machine.rules.fits(opcode, index + 1, offset) {
            function[inst].opcode = variant::from_any_base::of(opcode).unwrap_or(opcode);
        }
        if machine.rules.fits(function.opcode(inst), index + 1, offset) {
            function.set_operand(inst, index + 1, offset.into());
        } else {
            distant.push(Distant { inst, index, base, offset });
        }
    }
    if !distant.is_empty() {
        let taken = machine.units(RegisterRole::Reserved) | machine.frame_registers(function);
        reach_all(function, distant, shape.usable() & !core_list(taken), machine);
    }
    Ok(())
}

/// Each gets its base from a register that is free just there, or else from one that it borrows.
#[cold]
fn reach_all(function: &mut Function, mut distant: Vec<Distant>, usable: u16, machine: &Machine) {
    let (rules, mut cfg, mut liveness) = (machine.rules, Cfg::default(), LiveUnits::default());
    cfg.compute(function, rules);
    liveness.compute(function, rules, &cfg);
    while let Some(block) = distant.last().and_then(|last| function.block_of(last.inst)) {
        let (mut live, mut next) = (liveness.live_out(block), function.last_inst(block));
        while let Some(inst) = next {
            next = function.prev(inst);
            let effects = Effects::of(function, inst, rules);
            live = effects.live_before(live);
            while let Some(access) = distant.pop_if(|last| last.inst == inst) {
                access.reach(function, usable, live, effects, machine);
            }
        }
    }
}

impl Distant {
    fn reach(&self, function: &mut Function, usable: u16, live: UnitSet, effects: Effects, machine: &Machine) {
        let Distant { inst, index, base, mut offset } = *self;
        let free = usable & !core_list(live);
        let candidates = if free == 0 { usable & !core_list(effects.reads | effects.writes) } else { free };
        let scratch = reg::R0.nth(candidates.trailing_zeros());
        debug_assert!(is_in(class::GPR, scratch));
        let after = Position::after(function, inst);
        let mut cursor = Cursor::before(function, inst);
        let borrowed = if free == 0 { 1 << candidates.trailing_zeros() } else { 0 };
        let stack = Stack::of(machine);
        stack.push(&mut cursor, borrowed);
        if borrowed != 0 && base == reg::SP {
            offset += 4;
        }
        let mut rests = [0xfff, 0x3fc, 0x7c].into_iter().map(|mask| offset & mask);
        let rest = rests.find(|&rest| machine.rules.fits(cursor.function.opcode(inst), index + 1, rest)).unwrap_or(0);
        stack.add(&mut cursor, scratch, base, offset - rest);
        cursor.function.set_operand(inst, index, scratch.into());
        cursor.function.set_operand(inst, index + 1, rest.into());
        cursor.position = after;
        stack.pop(&mut cursor, borrowed);
    }
}
