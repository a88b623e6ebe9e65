//! What an interrupt handler does round its ordinary frame.

use tinsel_patterns::arm::{feature, op, reg};
use tinsel_selector::mir::{Cursor, Function, Inst};
use tinsel_selector::{Error, Machine, Result};

use super::shape::{pop, push};

/// r0 to r3, r12 and the link register, which the M profile's hardware saves.
const SCRATCH: u16 = 0x500f;
/// r0 and r1.
const TWO_WORDS: u16 = 0b11;

pub(super) struct Handler {
    /// On the A profile, how far the link register points past the place to resume at.
    overshoot: Option<i64>,
}

impl Handler {
    pub fn of(function: &Function, machine: &Machine) -> Result<Option<Handler>> {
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
        Ok(Some(Handler { overshoot: machine.has(feature::A_PROFILE).then_some(overshoot) }))
    }

    /// The interrupted code's stack may be aligned to a word only, so this aligns it and keeps the old pointer on top.
    pub fn enter(&self, cursor: &mut Cursor) {
        if self.overshoot.is_some() {
            push(cursor, SCRATCH);
        }
        cursor.emit(op::ReadSP, 1, &[reg::R0.into()]);
        cursor.emit(op::BICri, 1, &[reg::R1.into(), reg::R0.into(), 7.into()]);
        cursor.emit(op::WriteSP, 0, &[reg::R1.into()]);
        push(cursor, TWO_WORDS);
    }

    pub fn leave(&self, cursor: &mut Cursor, exit: Inst) {
        pop(cursor, TWO_WORDS);
        cursor.emit(op::WriteSP, 0, &[reg::R0.into()]);
        if let Some(overshoot) = self.overshoot {
            pop(cursor, SCRATCH);
            cursor.function.rewrite(exit, op::ExceptionReturn, 0, &[overshoot.into()]);
        }
    }
}
