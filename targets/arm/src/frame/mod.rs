//! Lays out the stack frame, and adds the prologue and the epilogues.

mod arithmetic;
mod interrupt;
mod shape;
mod slots;

use tinsel_codegen::analysis::Effects;
use tinsel_codegen::frame::FrameObjects;
use tinsel_patterns::arm::op;
use tinsel_selector::mir::{Cursor, Entity, Function, Inst, Position};
use tinsel_selector::{Context, Error, Result};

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
        let Some(entry) = function.entry() else { return Ok(()) };
        if function.attributes.naked {
            return match objects.uses.first() {
                Some(used) => Err(Error::new("a naked function cannot use the stack").at(function[used.inst].origin)),
                None => Ok(()),
            };
        }
        let shape = Shape::new(function, objects, context)?;
        self.slots.run(function, objects, &shape, &context.machine)?;
        if function.attributes.dynamic_stack {
            keep_room_for_arguments(function, objects.outgoing_bytes);
        }
        shape.prologue(&mut Cursor::new(function, Position::after_phis(function, entry)));
        for &exit in &objects.exits {
            shape.epilogue(function, exit, Effects::of(function, exit, rules).reads);
        }
        Ok(())
    }
}

/// Outgoing arguments lie at the stack pointer, so each allocation is followed by new room for them.
fn keep_room_for_arguments(function: &mut Function, bytes: u32) {
    for inst in (0..function.inst_count()).map(Inst::new) {
        if function.opcode(inst) == op::Allocate && function.block_of(inst).is_some() {
            arithmetic::grow_stack(&mut Cursor::new(function, Position::after(function, inst)), bytes);
        }
    }
}
