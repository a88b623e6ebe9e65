//! What an interrupt handler does round its ordinary frame.

use tinsel_codegen::analysis::Effects;
use tinsel_codegen::frame::FrameObjects;
use tinsel_ir::mir::{Cursor, Function, Inst};
use tinsel_ir::tables::Props;
use tinsel_ir::{Error, Machine, Result};
use tinsel_patterns::arm::{feature, op, reg};

use super::Stack;

/// r0 to r3, r12 and the link register, which the M profile's hardware saves.
const SCRATCH: u16 = 0x500f;
/// r0 and r1.
const TWO_WORDS: u16 = 0b11;
/// d0 to d7, which it saves too unless it is told not to.
const SCRATCH_DOUBLES: i64 = 0xff;

pub(super) struct Handler {
    /// On the A profile, how far the link register points past the place to resume at.
    overshoot: Option<i64>,
    /// Whether it must save d0 to d7 and FPSCR.
    saves_floats: bool,
    /// Likewise d16 to d31, which only other code uses.
    saves_upper_floats: bool,
}

impl Handler {
    pub fn of(function: &Function, objects: &FrameObjects, machine: &Machine) -> Result<Option<Handler>> {
        let Some(kind) = function.attributes.interrupt.as_deref() else { return Ok(None) };
        if !function.signature.results.is_empty() {
            return Err(Error::new("an interrupt handler cannot return a value"));
        }
        let overshoot = match kind {
            "" | "IRQ" | "FIQ" | "ABORT" => 4,
            "SWI" | "UNDEF" => 0,
            _ => {
                return Err(Error::new(format!("`{kind}` is no kind of interrupt"))
                    .note("the kinds are IRQ, FIQ, ABORT, SWI and UNDEF"));
            }
        };
        if !function.signature.params.is_empty() {
            return Err(Error::new("an interrupt handler cannot have parameters"));
        }
        // These CPUs always align the stack themselves, and have nothing else to save.
        if machine.has(feature::THUMB1) {
            return Ok(None);
        }
        // The unit may be off, so one that neither uses it nor asks leaves it alone. The M profile's hardware does the rest.
        let is_asked = function.attributes.saves_floats;
        let has_unit = machine.has(feature::FP32) && (is_asked || machine.has(feature::A_PROFILE));
        let uses_unit = || {
            let insts = function.blocks().flat_map(|block| function.insts(block));
            let mut own = insts.filter(|&inst| !machine.rules.props(function.opcode(inst)).contains(Props::CALL));
            own.any(|inst| {
                Effects::of(function, inst, machine.rules).writes.overlaps(machine.rules.span(reg::S0, reg::S31))
            })
        };
        let saves_floats = has_unit && (is_asked || uses_unit());
        let has_assembly = function.asms.values().iter().any(|asm| !asm.template.trim().is_empty());
        Ok(Some(Handler {
            overshoot: machine.has(feature::A_PROFILE).then_some(overshoot),
            saves_floats,
            saves_upper_floats: saves_floats && machine.has(feature::D32) && (objects.has_calls || has_assembly),
        }))
    }

    /// The interrupted code's stack may be aligned to a word only, so this aligns it and keeps the old pointer on top.
    pub fn enter(&self, cursor: &mut Cursor) {
        if self.overshoot.is_some() {
            Stack::Thumb2.push(cursor, SCRATCH);
        }
        cursor.emit(op::ReadSP, 1, &[reg::R0.into()]);
        cursor.emit(op::BICri, 1, &[reg::R1.into(), reg::R0.into(), 7.into()]);
        cursor.emit(op::WriteSP, 0, &[reg::R1.into()]);
        if self.saves_floats {
            cursor.emit(op::ReadFPSCR, 1, &[reg::R1.into()]);
        }
        Stack::Thumb2.push(cursor, TWO_WORDS);
        if self.saves_floats {
            cursor.emit(op::VPUSH, 0, &[SCRATCH_DOUBLES.into()]);
        }
        if self.saves_upper_floats {
            cursor.emit(op::VPUSH_upper, 0, &[]);
        }
    }

    /// The most stack that [`Handler::enter`] takes, with a word for aligning it.
    pub fn most_bytes(&self) -> u32 {
        let words = 1 + TWO_WORDS.count_ones() + self.overshoot.map_or(0, |_| SCRATCH.count_ones());
        let doubles =
            SCRATCH_DOUBLES.count_ones() * u32::from(self.saves_floats) + 16 * u32::from(self.saves_upper_floats);
        4 * words + 8 * doubles
    }

    pub fn leave(&self, cursor: &mut Cursor, exit: Inst) {
        if self.saves_upper_floats {
            cursor.emit(op::VPOP_upper, 0, &[]);
        }
        if self.saves_floats {
            cursor.emit(op::VPOP, 0, &[SCRATCH_DOUBLES.into()]);
        }
        Stack::Thumb2.pop(cursor, TWO_WORDS);
        if self.saves_floats {
            cursor.emit(op::WriteFPSCR, 0, &[reg::R1.into()]);
        }
        cursor.emit(op::WriteSP, 0, &[reg::R0.into()]);
        if let Some(overshoot) = self.overshoot {
            Stack::Thumb2.pop(cursor, SCRATCH);
            cursor.function.rewrite(exit, op::ExceptionReturn, 0, &[overshoot.into()]);
        }
    }
}
