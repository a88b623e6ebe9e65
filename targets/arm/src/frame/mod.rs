//! Lays out the stack frame, and adds the prologue and the epilogues.

mod arithmetic;
mod interrupt;
mod shape;
mod slots;

use tinsel_codegen::frame::{FrameObjects, keep_across_assembly};
use tinsel_codegen::passes::FrameMarks;
use tinsel_ir::mir::Function;
use tinsel_ir::tables::UnitSet;
use tinsel_ir::{Context, Result};
use tinsel_patterns::arm::op;

pub(crate) use self::arithmetic::is_modified_immediate;
use self::arithmetic::shrink_stack;
use self::shape::{Shape, pop, push};
use self::slots::SlotResolver;
use crate::aapcs::STACK_ALIGN;
use crate::registers::{FRAME_BASE, FRAME_POINTER, core_list, units};

/// The storage that laying out frames reuses.
#[derive(Default)]
pub(crate) struct Frames {
    objects: FrameObjects,
    slots: SlotResolver,
}

impl Frames {
    /// Gives the size of the frame.
    pub fn lay_out(&mut self, function: &mut Function, context: &Context) -> Result<u32> {
        let (objects, rules) = (&mut self.objects, context.machine.rules);
        objects.lay_out(function, rules, STACK_ALIGN)?;
        let shape = Shape::new(function, objects, context)?;
        self.slots.run(function, objects, &shape, &context.machine)?;
        objects.add_code(function, rules, &shape, FrameMarks::new(op::Prologue, op::Epilogue), op::Allocate);
        // The frame pointer is not needed again, and system calls pass their number in it.
        let base = if function.attributes.dynamic_stack { units(FRAME_BASE) } else { UnitSet::EMPTY };
        keep_across_assembly(function, rules, base, objects.written, |cursor, is_after| {
            // Two words leave the stack aligned. The second is only stored, as it may be an output.
            if is_after {
                pop(cursor, core_list(base));
                shrink_stack(cursor, 4);
            } else {
                push(cursor, core_list(base | units(FRAME_POINTER)));
            }
        })?;
        Ok(shape.bytes())
    }
}
