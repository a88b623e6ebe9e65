//! Puts the arithmetic on a loop's accumulators in the form that takes the fewest instructions.

use tinsel_ir::mir::{Cursor, Flags, Function, Inst, Opcode, Value};
use tinsel_ir::op;
use tinsel_ir::tables::RuleSet;

use super::is_supported;
use super::lanes::{constant_bits, splat_of};

/// Whether an operation with `flags` leaves its other operand as it is, given the bits of this one.
fn is_identity(opcode: Opcode, flags: Flags, bits: i64) -> bool {
    match opcode {
        op::G_ADD | op::G_OR | op::G_XOR => bits == 0,
        op::G_AND => bits == -1,
        op::G_MUL => bits == 1,
        _ => bits as u32 == (-0f32).to_bits() || bits == 0 && flags.contains(Flags::NSZ),
    }
}

/// `sum + select(mask, x, 0)` becomes `select(mask, sum + x, sum)`, which a tail-predicated loop does with no select.
/// A float product that may be fused with its sum is fused.
pub(super) fn reshape(function: &mut Function, inst: Inst, rules: &RuleSet) {
    let (opcode, flags) = (function.opcode(inst), function[inst].flags);
    let accumulates = matches!(opcode, op::G_ADD | op::G_OR | op::G_XOR | op::G_AND | op::G_MUL | op::G_FADD);
    if !accumulates || function.block_of(inst).is_none() || !is_supported(function.ty(function.value(inst, 0))) {
        return;
    }
    let [old, a, b] = [0, 1, 2].map(|index| function.value(inst, index));
    let only_for_this = |value: Value, opcode| function.def_with(value, opcode).filter(|_| function.uses(value) == 1);
    let masked = [(a, b), (b, a)].into_iter().find_map(|(sum, term)| {
        let select = only_for_this(term, op::G_SELECT).filter(|_| function.def_with(sum, op::G_PHI).is_some())?;
        let otherwise = constant_bits(function, splat_of(function, function.value(select, 3))?)?;
        is_identity(opcode, flags, otherwise).then(|| (function.value(select, 1), [sum, function.value(select, 2)]))
    });
    let [a, b] = masked.map_or([a, b], |masked| masked.1);
    let fused = [(a, b), (b, a)].into_iter().find_map(|(sum, term)| {
        let product = only_for_this(term, op::G_FMUL).filter(|&it| function.block_of(it) == function.block_of(inst))?;
        let may_fuse =
            opcode == op::G_FADD && [flags, function[product].flags].iter().all(|it| it.contains(Flags::CONTRACT));
        may_fuse.then(|| [function.value(product, 1), function.value(product, 2), sum])
    });
    let cursor = &mut Cursor::before(function, inst);
    let sum = match fused {
        Some(inputs) => cursor.compute(op::G_FMULADD, cursor.ty(old), &inputs.map(Into::into)),
        None if masked.is_some() => cursor.binary(opcode, a, b),
        None => return,
    };
    let new = masked.map_or(sum, |(mask, _)| cursor.select(mask, sum, a));
    function.replace_value(old, new);
    function.remove_with_dead_inputs(inst, rules);
}
