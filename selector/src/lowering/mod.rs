//! The parts of `custom` lowering that are the same on every target. All of it works on generic code.

mod assignment;
mod atomics;
mod calls;
mod inline_asm;
mod parts;
mod protector;
mod results;
mod stack;

pub use assignment::{Assignment, CallingConvention, Location, Part};
pub use atomics::{call_atomic_library, fence_atomic};
#[doc(hidden)]
pub use calls::callee_of;
pub use inline_asm::{AsmConstraints, AsmPlace, lower_inline_asm};
pub use stack::{FrameLowering, prepare};

use tinsel_ir::mir::{Convention, Cursor, Function, Inst, MemOperand, Ty, Value};
use tinsel_ir::{Context, Error, Level, Result, op};

/// Calls a function of the C library that has at most one result.
pub fn call_library(cursor: &mut Cursor, name: &'static str, arguments: &[Value], result: Option<Ty>) -> Option<Value> {
    cursor.call_library(name, Convention::C, arguments, result.as_slice()).pop()
}

/// Lowers a `G_PARAMS`, `G_CALL` or `G_RETURN`, or has the library make an atomic access. A target's last resort is to
/// call this.
///
/// # Errors
/// If the convention refuses a value, or the instruction is none of these.
#[inline]
pub fn lower_transfer(
    function: &mut Function,
    inst: Inst,
    convention: &impl CallingConvention,
    context: &Context,
) -> Result<()> {
    let optimize = context.level != Level::None;
    match function.opcode(inst) {
        op::G_PARAMS => calls::lower_params(function, inst, convention, optimize),
        op::G_CALL => calls::lower_call(function, inst, convention, context.module, optimize),
        op::G_RETURN => calls::lower_return(function, inst, convention),
        _ if function.mems(inst).first().is_some_and(MemOperand::is_atomic) => {
            call_atomic_library(function, inst, convention.pointer())
        }
        opcode => {
            let name = context.machine.rules.inst(opcode).name;
            Err(Error::new(format!("a rule calls {name} `custom`, but the target has no code for it")))
        }
    }
}

/// Removes an instruction, and gives the uses of its result, if any, the same bits as another value.
pub fn replace(cursor: &mut Cursor, inst: Inst, result: Option<Value>) {
    let Some(new) = result else { return cursor.function.remove(inst) };
    let new = cursor.reinterpret(cursor.ty(cursor.function.value(inst, 0)), new);
    cursor.replace(inst, new);
}
