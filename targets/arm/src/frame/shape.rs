//! What a frame holds, and the code that builds it and takes it down.
//!
//! From the stack pointer on entry down lie the argument registers that are wanted in memory, the saved core registers,
//! the saved floating-point registers, and the objects.

use tinsel_codegen::frame::{FrameObjects, FrameShape, take_stack};
use tinsel_ir::mir::{Cursor, Function, Inst, Operand};
use tinsel_ir::tables::{PhysReg, RegisterRole, UnitSet};
use tinsel_ir::{Context, Level, Machine, Result};
use tinsel_patterns::arm::{RULES, op, reg};

use super::interrupt::Handler;
use super::stack::{CARRIERS, LR, MOST_BY_STEPS, Stack, transfer};
use crate::registers::{core_list, units};

// Register lists, with a bit for each number.
const ARGUMENTS: u16 = 0x000f;
const LOW_SAVED: u16 = 0x00f0;
const HIGH_SAVED: u16 = 0x0f00;
const R4: u16 = 1 << 4;
const PC: u16 = 1 << 15;

pub(super) struct Shape {
    machine: Machine,
    pub stack: Stack,
    handler: Option<Handler>,
    /// The argument registers that lie below the stack arguments.
    homed: u16,
    /// With the link register, unless it is empty.
    saved: u16,
    /// A run of double registers.
    saved_doubles: u16,
    object_bytes: u32,
    /// The most words of objects that are made room for by pushing spare registers.
    max_spare_words: u32,
    frame_pointer: Option<PhysReg>,
    frame_base: Option<PhysReg>,
}

impl Shape {
    pub fn new(function: &Function, objects: &FrameObjects, context: &Context) -> Result<Shape> {
        let (attributes, machine) = (&function.attributes, &context.machine);
        let (kept, align) = (objects.to_save, machine.stack_align());
        let doubles = (8..16).filter(|&number| kept.overlaps(units(reg::D0.nth(number))));
        let saved_doubles =
            doubles.clone().min().zip(doubles.max()).map_or(0, |(first, last)| (2u32 << last) - (1 << first));
        let mut shape = Shape {
            machine: *machine,
            stack: Stack::of(machine),
            handler: Handler::of(function, objects, machine)?,
            homed: ARGUMENTS & !(ARGUMENTS >> objects.bytes_below_entry.div_ceil(4).min(4)),
            saved: Some(core_list(kept)).filter(|&list| list != 0).map_or(0, |list| list | LR),
            saved_doubles: saved_doubles as u16,
            object_bytes: objects.bytes.next_multiple_of(4),
            max_spare_words: if context.level == Level::Size { 4 } else { 2 },
            frame_pointer: machine.register(RegisterRole::FramePointer).filter(|_| attributes.frame_pointer),
            frame_base: machine.register(RegisterRole::FrameBase).filter(|_| attributes.dynamic_stack),
        };
        if shape.stack != Stack::Thumb2 {
            shape.save_low_registers();
        }
        let needs_alignment =
            objects.has_calls || attributes.dynamic_stack || objects.align >= align || objects.outgoing_bytes > 0;
        if needs_alignment && !shape.bytes().is_multiple_of(align.bytes()) {
            // One more register costs no instruction, and unlike an argument register it can be popped at any exit.
            match LOW_SAVED & !shape.saved {
                unsaved if unsaved != 0 && shape.saved != 0 && shape.object_bytes == 0 => {
                    shape.saved |= 1 << unsaved.ilog2()
                }
                _ => shape.object_bytes += 4,
            }
        }
        Ok(shape)
    }

    /// Thumb-1 needs some to get at the high registers, at the link register, and far into the stack.
    fn save_low_registers(&mut self) {
        if self.saved & HIGH_SAVED != 0 {
            self.saved |= CARRIERS;
        } else if self.saved == LR || self.object_bytes > MOST_BY_STEPS {
            self.saved |= R4 | LR;
        }
    }

    /// A register that holds nothing just after the prologue's pushes, or just before an epilogue's pops.
    fn scratch(&self) -> Option<PhysReg> {
        (self.saved & R4 != 0).then_some(reg::R4)
    }

    /// How far the prologue moves the stack pointer.
    pub fn bytes(&self) -> u32 {
        4 * (self.homed.count_ones() + self.saved.count_ones())
            + 8 * self.saved_doubles.count_ones()
            + self.object_bytes
    }

    /// What an interrupt handler takes before it builds its frame.
    pub fn handler_bytes(&self) -> u32 {
        self.handler.as_ref().map_or(0, Handler::most_bytes)
    }

    /// The core registers that the body may change.
    pub fn usable(&self) -> u16 {
        if self.stack == Stack::Thumb2 { self.saved | ARGUMENTS | 1 << 12 } else { self.saved & LOW_SAVED | ARGUMENTS }
    }

    /// The saved registers that are pushed apart: in Thumb-2, so that the frame pointer lies next to the return address.
    fn pushed_later(&self) -> u16 {
        if self.frame_pointer.is_some() || self.stack != Stack::Thumb2 { self.saved & HIGH_SAVED } else { 0 }
    }

    /// Argument registers that are not `live`, one for each word of objects, if pushing or popping those will do.
    fn spare(&self, live: u16) -> Option<u16> {
        let words = self.object_bytes / 4;
        let is_adjacent = self.saved != 0 && self.saved_doubles == 0 && self.pushed_later() == 0;
        let list = (is_adjacent && words <= self.max_spare_words).then(|| ARGUMENTS & !(ARGUMENTS >> words))?;
        (list & live == 0).then_some(list)
    }
}

impl FrameShape for Shape {
    fn grow(&self, cursor: &mut Cursor, bytes: u32) {
        self.stack.shift(cursor, -i64::from(bytes), None);
    }

    fn prologue(&self, cursor: &mut Cursor) {
        self.handler.iter().for_each(|handler| handler.enter(cursor));
        self.stack.push(cursor, self.homed);
        let spare = self.spare(0);
        let first = self.saved & !self.pushed_later() | spare.unwrap_or(0);
        self.stack.push(cursor, first);
        if let Some(pointer) = self.frame_pointer {
            self.stack.add(cursor, pointer, reg::SP, (4 * (first.count_ones() - 2)).into());
        }
        self.stack.push(cursor, self.pushed_later());
        transfer(cursor, op::VPUSH, self.saved_doubles);
        take_stack(cursor, &self.machine, spare.map_or(self.object_bytes, |_| 0), |cursor, bytes| {
            self.stack.shift(cursor, -i64::from(bytes), self.scratch());
        });
        if let Some(base) = self.frame_base {
            cursor.emit(op::ReadSP, 1, &[base.into()]);
        }
    }

    fn epilogue(&self, function: &mut Function, exit: Inst, live: UnitSet) {
        let cursor = &mut Cursor::before(function, exit);
        if let Some(base) = self.frame_base {
            cursor.emit(op::WriteSP, 0, &[base.into()]);
        }
        let spare = self.spare(core_list(live));
        self.stack.shift(cursor, spare.map_or(self.object_bytes.into(), |_| 0), self.scratch());
        transfer(cursor, op::VPOP, self.saved_doubles);
        self.stack.pop(cursor, self.pushed_later());
        let last = self.saved & !self.pushed_later() | spare.unwrap_or(0);
        if cursor.function.opcode(exit) == op::RET && last != 0 && self.homed == 0 && self.handler.is_none() {
            let list = i64::from(last & !LR | PC);
            let opcode = if RULES.fits(op::tPOP_RET, 0, list) { op::tPOP_RET } else { op::POP_RET };
            return function.rewrite(exit, opcode, 0, &[list.into(), Operand::reads(live)]);
        }
        self.stack.pop(cursor, last);
        self.stack.shift(cursor, (4 * self.homed.count_ones()).into(), None);
        self.handler.iter().for_each(|handler| handler.leave(cursor, exit));
    }
}
