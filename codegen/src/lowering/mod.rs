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
pub use calls::{lower_call, lower_params, lower_return};
pub use inline_asm::{AsmConstraints, AsmPlace, lower_inline_asm};
pub use stack::{allocate_on_stack, prepare};

use tinsel_selector::mir::{CallData, Cursor, HelperSymbol, Signature, Ty, Value};

/// Calls a function of the C library that has at most one result.
pub fn call_library(cursor: &mut Cursor, name: &'static str, arguments: &[Value], result: Option<Ty>) -> Option<Value> {
    let signature = Signature::new(arguments.iter().map(|&argument| cursor.ty(argument)), result);
    let callee = cursor.function.helper(HelperSymbol::External(name));
    cursor.call(callee.into(), CallData::from(signature), arguments).pop()
}
