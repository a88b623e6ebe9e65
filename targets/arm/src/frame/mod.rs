//! Lays out the stack frame, and adds the prologue and the epilogues.

mod arithmetic;
mod interrupt;
mod shape;
mod slots;

use tinsel_codegen::frame::FrameObjects;
use tinsel_codegen::optimize::FrameMarks;
use tinsel_patterns::arm::op;
use tinsel_selector::mir::Function;
use tinsel_selector::{Context, Result};

pub(crate) use self::arithmetic::is_modified_immediate;
use self::shape::Shape;
use self::slots::SlotResolver;
use crate::aapcs::STACK_ALIGN;

/// The storage that laying out frames reuses.
#[derive(Default)]
pub(crate) struct Frames {
    objects: FrameObjects,
    slots: SlotResolver,
}

impl Frames {
    pub fn lay_out(&mut self, function: &mut Function, context: &Context) -> Result<()> {
        let (objects, rules) = (&mut self.objects, context.machine.rules);
        objects.lay_out(function, rules, STACK_ALIGN)?;
        let shape = Shape::new(function, objects, context)?;
        self.slots.run(function, objects, &shape, &context.machine)?;
        objects.add_code(function, rules, &shape, FrameMarks::new(op::Prologue, op::Epilogue), op::Allocate);
        Ok(())
    }
}
