//! The parts of `custom` lowering that are the same on every target. All of it works on generic code.

mod assignment;
mod atomics;
mod calls;
mod constraints;
mod control;
mod exceptions;
mod inline_asm;
mod parts;
mod places;
mod probes;
mod protector;
mod results;
mod security;
mod stack;
mod va_list;
mod varargs;

pub use assignment::{Assignment, Location, Part};
pub use atomics::{call_atomic_library, fence_atomic};
#[doc(hidden)]
pub use calls::callee_of;
#[doc(hidden)]
pub use exceptions::lower_exceptions;
pub use stack::{prepare, save_everything, stack_on_entry};
pub use va_list::VaList;

use tinsel_ir::mir::{Convention, Cursor, Inst, MemOperand, Ty, Value};
use tinsel_ir::{Context, Error, Level, Result, op};

/// Calls a function of the C library that has at most one result.
pub fn call_library(cursor: &mut Cursor, name: &'static str, arguments: &[Value], result: Option<Ty>) -> Option<Value> {
    cursor.call_library(name, Convention::C, arguments, result.as_slice()).pop()
}

/// Lowers calls, returns, parameters and the stack by the target's `abi` and roles, and inline assembly by its
/// constraints, and has the library make an atomic access. If the argument registers are `homed`, it lowers
/// a `va_list` too.
///
/// # Errors
/// If the convention refuses a value, or the instruction is none of these.
pub fn lower(cursor: &mut Cursor, inst: Inst, context: &Context) -> Result<()> {
    let (machine, optimize) = (&context.machine, context.level != Level::None);
    let result = match cursor.function.opcode(inst) {
        op::G_PARAMS => return calls::lower_params(cursor.function, inst, machine, optimize),
        op::G_CALL => return calls::lower_call(cursor.function, inst, machine, context.module, optimize),
        op::INLINEASM => return inline_asm::lower(cursor.function, inst, context),
        op::G_RETURN => return calls::lower_return(cursor.function, inst, machine),
        op::G_DYN_STACKALLOC | op::G_FRAME_ADDRESS | op::G_RETURN_ADDRESS => Some(stack::lower(cursor, inst, machine)?),
        op::G_VASTART | op::G_VACOPY | op::G_VAARG if machine.abi().files.iter().any(|file| file.homed) => {
            varargs::lower(cursor, inst, machine)?
        }
        _ if cursor.function.mems(inst).first().is_some_and(MemOperand::is_atomic) => {
            return call_atomic_library(cursor.function, inst, machine.abi().pointer);
        }
        opcode => {
            let name = machine.rules.inst(opcode).name;
            return Err(Error::new(format!("a rule calls {name} `custom`, but the target has no code for it")));
        }
    };
    replace(cursor, inst, result);
    Ok(())
}

/// Removes an instruction, and gives the uses of its result, if any, the same bits as another value.
pub fn replace(cursor: &mut Cursor, inst: Inst, result: Option<Value>) {
    let Some(new) = result else { return cursor.function.remove(inst) };
    let new = cursor.reinterpret(cursor.ty(cursor.function.result(inst)), new);
    cursor.replace(inst, new);
}
