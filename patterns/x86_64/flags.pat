// The flags, from the top: overflow, sign, zero, parity and carry. Only a comparison of floats defines parity here.

fn result_flags(r, overflow, carry) = overflow ++ (r < 0) ++ (r == 0) ++ undefined(1) ++ carry;
fn logic_flags(r) = result_flags(r, 0b0, 0b0);
fn add_flags(x, y) = result_flags(x + y, sadd_overflows(x, y), uadd_overflows(x, y));
fn sub_flags(x, y) = result_flags(x - y, ssub_overflows(x, y), x <u y);
fn borrow_flags(x, y, borrow) = {
    let r = x - y - zext(borrow, width(x));
    result_flags(r, (x ^ y) & (x ^ r) < 0, x <u y || borrow && x == y)
};
fn float_flags(x, y) = if feq(x, y) { 0b00100 } else if flt(x, y) { 0b00001 } else if flt(y, x) { 0b00000 } else { 0b00111 };
fn spoiled = undefined(5);

/// A condition on the flags, numbered as in encodings: flipping the lowest bit gives its opposite.
enum Cond { o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g }

fn holds(cc, f) = cc[0] ^ match cc[3:1] {
    0 => f[4], 1 => f[0], 2 => f[2], 3 => f[0] | f[2], 4 => f[3], 5 => f[1], 6 => f[3] ^ f[4], _ => f[2] | f[3] ^ f[4],
};

// The condition that holds after CMP when a predicate does.
fn int_cond(pred) -> Cond = match pred {
    IntPred.eq => e, IntPred.ne => ne, IntPred.ugt => a, IntPred.uge => ae, IntPred.ult => b, IntPred.ule => be,
    IntPred.sgt => g, IntPred.sge => ge, IntPred.slt => l, IntPred.sle => le,
};
// Likewise after UCOMISD, which takes unordered operands for both less and equal. So some need theirs exchanged.
fn is_direct(pred) = pred in [FloatPred.ogt, FloatPred.oge, FloatPred.one, FloatPred.ord, FloatPred.uno, FloatPred.ueq, FloatPred.ult, FloatPred.ule];
fn is_reversed(pred) = pred in [FloatPred.olt, FloatPred.ole, FloatPred.ugt, FloatPred.uge];
fn float_cond(pred) -> Cond = match pred {
    FloatPred.ogt => a, FloatPred.olt => a, FloatPred.oge => ae, FloatPred.ole => ae, FloatPred.ult => b, FloatPred.ugt => b,
    FloatPred.ule => be, FloatPred.uge => be, FloatPred.ord => np, FloatPred.uno => p, FloatPred.ueq => e, _ => ne,
};
