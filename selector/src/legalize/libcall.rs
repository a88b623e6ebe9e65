//! Turns an operation into a call.

use smallvec::SmallVec;
use tinsel_ir::insts::{input_values, result_values};
use tinsel_ir::mir::{Convention, Cursor, Inst, Ty, Value};

/// Calls `name` with the instruction's values, and takes its results from the call.
pub(super) fn replace(cursor: &mut Cursor, inst: Inst, name: &'static str, runtime: bool) {
    let function = &*cursor.function;
    let results: SmallVec<[Value; 2]> = result_values(function, inst).collect();
    let arguments: SmallVec<[Value; 4]> = input_values(function, inst).collect();
    let convention = if runtime { Convention::Runtime } else { Convention::C };
    let types: SmallVec<[Ty; 2]> = results.iter().map(|&result| function.ty(result)).collect();
    let returned = cursor.call_library(name, convention, &arguments, &types);
    cursor.function.remove(inst);
    results.into_iter().zip(returned).for_each(|(old, new)| cursor.function.replace_value(old, new));
}
