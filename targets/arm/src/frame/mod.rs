//! Lays out the stack frame, and adds the prologue and the epilogues.

mod arithmetic;
mod interrupt;
mod shape;
mod slots;
mod stack;

use tinsel_codegen::frame::{build, keep_across_assembly};
use tinsel_ir::Result;
use tinsel_ir::mir::Align;
use tinsel_ir::tables::RegisterRole;
use tinsel_pipeline::Pass;

use self::shape::Shape;
pub(crate) use self::stack::{LR, Stack, members};
use crate::registers::core_list;

pub(crate) fn run(pass: &mut Pass) -> Result<()> {
    let stack = Stack::of(&pass.context.machine);
    if stack != Stack::Thumb2 {
        // One instruction only makes the address of a word.
        pass.function.slots.values_mut().iter_mut().for_each(|slot| slot.align = slot.align.max(Align::of(4)));
    }
    build(pass, |function, objects, context| {
        let (shape, machine) = (Shape::new(function, objects, context)?, &context.machine);
        slots::resolve(function, objects, &shape, machine)?;
        objects.add_code(function, machine, &shape);
        // The frame pointer is not needed again, and system calls pass their number in it.
        let pointer = machine.units(RegisterRole::FramePointer);
        let base = machine.frame_registers(function).without(pointer);
        let pushes = keep_across_assembly(function, machine.rules, base, objects.written, |cursor, is_after| {
            // Two words leave the stack aligned. The second is only stored, as it may be an output.
            if is_after {
                stack.pop(cursor, core_list(base));
                stack.shift(cursor, 4, None);
            } else {
                stack.push(cursor, core_list(base | pointer));
            }
        })?;
        objects.bytes_beyond = shape.handler_bytes() + 8 * u32::from(pushes);
        Ok(shape.bytes())
    })
}
