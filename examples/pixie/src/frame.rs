//! The frame: the stack objects, and above them the return address if the function makes calls.

use tinsel::codegen::Pass;
use tinsel::codegen::frame::{FrameShape, build};
use tinsel::mir::{Cursor, Inst};
use tinsel::selector::tables::UnitSet;
use tinsel::{Error, Function, Result};

use crate::rules::{op, reg};

pub fn run(pass: &mut Pass) -> Result<()> {
    build(pass, |function, objects, context| {
        let saved_at = objects.bytes.next_multiple_of(8);
        let bytes = saved_at + if objects.has_calls { 8 } else { 0 };
        objects.resolve_near(function, bytes)?;
        if !objects.uses.is_empty() || i16::try_from(bytes).is_err() {
            return Err(Error::new("a Pixie function reaches only 32 KiB of its stack"));
        }
        objects.add_code(function, &context.machine, &Frame { bytes, link_at: objects.has_calls.then_some(saved_at) });
        Ok(bytes)
    })
}

struct Frame {
    bytes: u32,
    link_at: Option<u32>,
}

fn move_stack(cursor: &mut Cursor, step: i64) {
    if step != 0 {
        cursor.emit(op::ADDI, 1, &[reg::SP.into(), reg::SP.into(), step.into()]);
    }
}

impl FrameShape for Frame {
    fn prologue(&self, cursor: &mut Cursor) {
        self.grow(cursor, self.bytes);
        if let Some(offset) = self.link_at {
            cursor.emit(op::STG8, 0, &[reg::LR.into(), reg::SP.into(), i64::from(offset).into()]);
        }
    }

    fn epilogue(&self, function: &mut Function, exit: Inst, _: UnitSet) {
        let cursor = &mut Cursor::before(function, exit);
        if let Some(offset) = self.link_at {
            cursor.emit(op::LDG8, 1, &[reg::LR.into(), reg::SP.into(), i64::from(offset).into()]);
        }
        move_stack(cursor, self.bytes.into());
    }

    fn grow(&self, cursor: &mut Cursor, bytes: u32) {
        move_stack(cursor, -i64::from(bytes));
    }
}
