//! Lays out the stack frame, and adds the prologue and the epilogues.

mod arithmetic;
mod interrupt;
mod shape;
mod slots;

use tinsel_codegen::analysis::Effects;
use tinsel_codegen::frame::FrameObjects;
use tinsel_patterns::arm::op;
use tinsel_selector::mir::{Cursor, Entity, Function, Inst, Position};
use tinsel_selector::tables::RuleSet;
use tinsel_selector::{Context, Error, Result};

pub(crate) use self::arithmetic::is_modified_immediate;
use self::shape::Shape;
use self::slots::SlotResolver;
use crate::aapcs::STACK_ALIGN;
use crate::registers::CORE;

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
        if follow_marks(function, &shape, rules) {
            return Ok(());
        }
        shape.prologue(&mut Cursor::new(function, Position::after_phis(function, entry)));
        for &exit in &objects.exits {
            shape.epilogue(function, exit, Effects::of(function, exit, rules).reads);
        }
        Ok(())
    }
}

/// Builds the frame and takes it down where shrink wrapping has said to, if it has.
fn follow_marks(function: &mut Function, shape: &Shape, rules: &RuleSet) -> bool {
    let mut found = false;
    for inst in (0..function.inst_count()).map(Inst::new) {
        match (function.opcode(inst), function.block_of(inst).and(function.next(inst))) {
            (op::Prologue, Some(_)) => shape.prologue(&mut Cursor::before(function, inst)),
            (op::Epilogue, Some(exit)) if function.opcode(exit) == op::B => shape.epilogue(function, exit, CORE),
            (op::Epilogue, Some(exit)) => shape.epilogue(function, exit, Effects::of(function, exit, rules).reads),
            _ => continue,
        }
        function.remove(inst);
        found = true;
    }
    found
}

/// Outgoing arguments lie at the stack pointer, so each allocation is followed by new room for them.
fn keep_room_for_arguments(function: &mut Function, bytes: u32) {
    for inst in (0..function.inst_count()).map(Inst::new) {
        if function.opcode(inst) == op::Allocate && function.block_of(inst).is_some() {
            arithmetic::grow_stack(&mut Cursor::new(function, Position::after(function, inst)), bytes);
        }
    }
}
