//! Turns an operation into a call.

use smallvec::SmallVec;

use crate::mir::{Convention, Cursor, HelperSymbol, Inst, Signature, Value};

/// Calls `name` with the instruction's values, and takes its results from the call.
pub(super) fn replace(cursor: &mut Cursor, inst: Inst, name: &'static str, runtime: bool) {
    let function = &*cursor.function;
    let values = |range: std::ops::Range<usize>| -> SmallVec<[Value; 4]> {
        range.filter_map(|index| function.operand(inst, index).value()).collect()
    };
    let count = function.result_count(inst);
    let (results, arguments) = (values(0..count), values(count..function.operands(inst).len()));
    let convention = if runtime { Convention::Runtime } else { Convention::C };
    let returned = call(cursor, name, convention, &arguments, &results);
    cursor.function.remove(inst);
    results.into_iter().zip(returned).for_each(|(old, new)| cursor.function.replace_value(old, new));
}

/// Calls a library function whose results have the types of `like`.
pub(super) fn call(
    cursor: &mut Cursor,
    name: &'static str,
    convention: Convention,
    arguments: &[Value],
    like: &[Value],
) -> SmallVec<[Value; 2]> {
    let ty = |&value: &Value| cursor.ty(value);
    let signature = Signature { convention, ..Signature::new(arguments.iter().map(ty), like.iter().map(ty)) };
    let callee = cursor.function.helper(HelperSymbol::External(name));
    cursor.call(callee.into(), signature.into(), arguments)
}
