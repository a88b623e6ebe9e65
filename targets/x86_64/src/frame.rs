//! Lays out the stack frame. Below the return address lie the saved registers and then the objects.

use tinsel_codegen::frame::{FrameObjects, FrameShape, build, keep_across_assembly, take_stack};
use tinsel_ir::mir::{Cursor, Function, Inst};
use tinsel_ir::tables::{PhysReg, RegisterRole, UnitSet};
use tinsel_ir::{Context, Error, Machine, Result};
use tinsel_patterns::x86_64::{RULES, op, reg};
use tinsel_pipeline::Pass;

const WORD: u32 = 8;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    build(pass, lay_out)
}

/// Gives the size of the frame, with the return address.
fn lay_out(function: &mut Function, objects: &mut FrameObjects, context: &Context) -> Result<u32> {
    let machine = &context.machine;
    let shape = Shape::new(function, objects, machine);
    // Two pushes keep the stack aligned.
    let own = shape.frame_pointer.or(shape.frame_base);
    let pair = [own, shape.frame_base.or(own)];
    let pushes = keep_across_assembly(
        function,
        machine.rules,
        machine.frame_registers(function),
        objects.written,
        |cursor, is_after| match is_after {
            false => pair.iter().flatten().for_each(|&reg| push(cursor, reg)),
            true => pair.iter().flatten().rev().for_each(|&reg| pop(cursor, reg)),
        },
    )?;
    objects.bytes_beyond = 2 * WORD * u32::from(pushes);
    let frame_bytes = WORD * (1 + shape.saved.len() as u32) + shape.object_bytes;
    objects.resolve_near(function, frame_bytes)?;
    if let Some(far) = objects.uses.first() {
        return Err(Error::new("this address lies over 2 GiB from the stack pointer").at(function[far.inst].origin));
    }
    objects.add_code(function, machine, &shape);
    Ok(frame_bytes)
}

fn push(cursor: &mut Cursor, reg: PhysReg) {
    cursor.emit(op::PUSH, 0, &[reg.into()]);
}

fn pop(cursor: &mut Cursor, reg: PhysReg) {
    cursor.emit(op::POP, 1, &[reg.into()]);
}

fn move_stack(cursor: &mut Cursor, bytes: i64) {
    if bytes != 0 {
        cursor.emit(op::MoveSP, 0, &[bytes.into()]);
    }
}

struct Shape {
    machine: Machine,
    /// In the order of their pushes. The frame pointer comes first, and with the return address makes the frame's record.
    saved: Vec<PhysReg>,
    object_bytes: u32,
    frame_pointer: Option<PhysReg>,
    frame_base: Option<PhysReg>,
}

impl Shape {
    fn new(function: &Function, objects: &FrameObjects, machine: &Machine) -> Shape {
        let attributes = &function.attributes;
        let order = [reg::RBP, reg::R15, reg::R14, reg::R13, reg::R12, reg::RBX].into_iter();
        let saved: Vec<_> = order.filter(|&reg| objects.to_save.overlaps(RULES.units(reg))).collect();
        let must_align = objects.has_calls || objects.align.bytes() > WORD || attributes.dynamic_stack;
        let pushed = WORD * (1 + saved.len() as u32);
        let whole =
            (pushed + objects.bytes).next_multiple_of(if must_align { machine.abi().stack_align } else { WORD });
        Shape {
            machine: *machine,
            saved,
            object_bytes: whole - pushed,
            frame_pointer: machine.register(RegisterRole::FramePointer).filter(|_| attributes.frame_pointer),
            frame_base: machine.register(RegisterRole::FrameBase).filter(|_| attributes.dynamic_stack),
        }
    }
}

impl FrameShape for Shape {
    fn prologue(&self, cursor: &mut Cursor) {
        for &reg in &self.saved {
            push(cursor, reg);
            if Some(reg) == self.frame_pointer {
                cursor.emit(op::ReadSP, 1, &[reg.into()]);
            }
        }
        match self.object_bytes {
            WORD => _ = cursor.emit(op::Pad, 0, &[]),
            bytes => take_stack(cursor, &self.machine, bytes, |cursor, bytes| self.grow(cursor, bytes)),
        }
        if let Some(base) = self.frame_base {
            cursor.emit(op::ReadSP, 1, &[base.into()]);
        }
    }

    fn epilogue(&self, function: &mut Function, exit: Inst, live: UnitSet) {
        let mut cursor = Cursor::before(function, exit);
        if let Some(base) = self.frame_base {
            cursor.emit(op::WriteSP, 0, &[base.into()]);
        }
        match self.object_bytes {
            WORD if !live.overlaps(RULES.units(reg::RCX)) => pop(&mut cursor, reg::RCX),
            bytes => move_stack(&mut cursor, bytes.into()),
        }
        self.saved.iter().rev().for_each(|&reg| pop(&mut cursor, reg));
    }

    fn grow(&self, cursor: &mut Cursor, bytes: u32) {
        move_stack(cursor, -i64::from(bytes));
    }
}
