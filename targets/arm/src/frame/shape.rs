//! What a frame holds, and the code that builds it and takes it down.
//!
//! From the stack pointer on entry down lie the argument registers that are wanted in memory, the saved core registers,
//! the saved floating-point registers, and the objects.

use tinsel_codegen::frame::{FrameObjects, FrameShape};
use tinsel_ir::mir::{Cursor, Function, Inst, Opcode, Operand};
use tinsel_ir::tables::{PhysReg, RegisterRole, UnitSet};
use tinsel_ir::{Context, Level, Result};
use tinsel_patterns::arm::{RULES, op, reg};

use super::arithmetic::{add, grow_stack, shrink_stack};
use super::interrupt::Handler;
use crate::registers::{core_list, units};

// Register lists, with a bit for each number.
const ARGUMENTS: u16 = 0x000f;
const LOW_SAVED: u16 = 0x00f0;
const HIGH_SAVED: u16 = 0x0f00;
const LR: u16 = 1 << 14;
const PC: u16 = 1 << 15;

pub(super) struct Shape {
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
            handler: Handler::of(function, objects, machine)?,
            homed: ARGUMENTS & !(ARGUMENTS >> objects.bytes_below_entry.div_ceil(4).min(4)),
            saved: Some(core_list(kept)).filter(|&list| list != 0).map_or(0, |list| list | LR),
            saved_doubles: saved_doubles as u16,
            object_bytes: objects.bytes.next_multiple_of(4),
            max_spare_words: if context.level == Level::Size { 4 } else { 2 },
            frame_pointer: machine.register(RegisterRole::FramePointer).filter(|_| attributes.frame_pointer),
            frame_base: machine.register(RegisterRole::FrameBase).filter(|_| attributes.dynamic_stack),
        };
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
        self.saved | ARGUMENTS | 1 << 12
    }

    /// The saved registers that are pushed apart, so that the frame pointer lies next to the return address.
    fn pushed_later(&self) -> u16 {
        if self.frame_pointer.is_some() { self.saved & HIGH_SAVED } else { 0 }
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
        grow_stack(cursor, bytes);
    }

    fn prologue(&self, cursor: &mut Cursor) {
        self.handler.iter().for_each(|handler| handler.enter(cursor));
        push(cursor, self.homed);
        let spare = self.spare(0);
        let first = self.saved & !self.pushed_later() | spare.unwrap_or(0);
        push(cursor, first);
        if let Some(pointer) = self.frame_pointer {
            add(cursor, pointer, reg::SP, (4 * (first.count_ones() - 2)).into());
        }
        push(cursor, self.pushed_later());
        transfer(cursor, op::VPUSH, self.saved_doubles);
        grow_stack(cursor, spare.map_or(self.object_bytes, |_| 0));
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
        shrink_stack(cursor, spare.map_or(self.object_bytes, |_| 0));
        transfer(cursor, op::VPOP, self.saved_doubles);
        pop(cursor, self.pushed_later());
        let last = self.saved & !self.pushed_later() | spare.unwrap_or(0);
        if cursor.function.opcode(exit) == op::RET && last != 0 && self.homed == 0 && self.handler.is_none() {
            let list = i64::from(last & !LR | PC);
            let opcode = if RULES.fits(op::tPOP_RET, 0, list) { op::tPOP_RET } else { op::POP_RET };
            return function.rewrite(exit, opcode, 0, &[list.into(), Operand::reads(live)]);
        }
        pop(cursor, last);
        shrink_stack(cursor, 4 * self.homed.count_ones());
        self.handler.iter().for_each(|handler| handler.leave(cursor, exit));
    }
}

pub(crate) fn push(cursor: &mut Cursor, list: u16) {
    move_list(cursor, [op::tPUSH, op::PUSH1, op::PUSH], 0, list);
}

pub(crate) fn pop(cursor: &mut Cursor, list: u16) {
    move_list(cursor, [op::tPOP, op::POP1, op::POP], 1, list);
}

fn move_list(cursor: &mut Cursor, [short, single, wide]: [Opcode; 3], results_of_single: usize, list: u16) {
    match list.count_ones() {
        0 => {}
        _ if RULES.fits(short, 0, list.into()) => transfer(cursor, short, list),
        1 => _ = cursor.emit(single, results_of_single, &[reg::R0.nth(list.ilog2()).into()]),
        _ => transfer(cursor, wide, list),
    }
}

fn transfer(cursor: &mut Cursor, opcode: Opcode, list: u16) {
    if list != 0 {
        cursor.emit(opcode, 0, &[i64::from(list).into()]);
    }
}
