//! Division at widths that no library has: a loop that finds one bit of the quotient each time round.

use tinsel_ir::mir::{Cursor, Inst, Ty};
use tinsel_ir::{IntPred, op};
use tinsel_tables::RuleSet;

use super::repeat::Loop;

pub(super) fn lower(cursor: &mut Cursor, inst: Inst, rules: &RuleSet) {
    let [dividend, divisor] = cursor.function.input_pair(inst);
    let ty = cursor.ty(dividend);
    let start = [dividend, cursor.constant(ty, 0), cursor.constant(Ty::S32, ty.bits().into())];
    let mut repeat = Loop::open(cursor, rules);
    // The dividend leaves `bits` at the top as the quotient enters at the bottom.
    let [bits, remainder, count] = start.map(|start| repeat.carry(cursor, start));
    let overflows = cursor.compare_imm(IntPred::Slt, remainder, 0);
    let one = cursor.constant(ty, 1);
    let remainder = cursor.compute(op::G_FSHL, ty, &[remainder.into(), bits.into(), one.into()]);
    let fits = cursor.compare(IntPred::Uge, remainder, divisor);
    let fits = cursor.binary(op::G_OR, fits, overflows);
    let reduced = cursor.binary(op::G_SUB, remainder, divisor);
    let remainder = cursor.select(fits, reduced, remainder);
    let (bits, digit) = (cursor.binary(op::G_SHL, bits, one), cursor.convert(op::G_ZEXT, ty, fits));
    let bits = cursor.binary(op::G_OR, bits, digit);
    let count = cursor.binary_imm(op::G_ADD, count, -1);
    let again = cursor.compare_imm(IntPred::Ne, count, 0);
    repeat.close(cursor, again, [bits, remainder, count]);
    cursor.replace(inst, bits);
}
