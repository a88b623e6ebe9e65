// For targets with the flags N, Z, C and V: how they are set, and the conditions on them.

fn nz(r) = (r < 0) ++ (r == 0);
// C and V are kept or come from the shifter. Nothing may rely on either.
fn logic_flags(r) = nz(r) ++ undefined(2);
fn carry_flags(a, b, carry) = {
    let sum = zext(a, width(a) + 1) + zext(b, width(a) + 1) + zext(carry, width(a) + 1);
    let r = zext(sum, width(a));
    nz(r) ++ (sum < 0) ++ ((a ^ r) & (b ^ r) < 0)
};
fn add_flags(a, b) = carry_flags(a, b, 0);
fn sub_flags(a, b) = carry_flags(a, ~b, 1);
fn float_flags(a, b) = if feq(a, b) { 0b0110 } else if flt(a, b) { 0b1000 } else if flt(b, a) { 0b0010 } else { 0b0011 };

/// A condition on the flags, numbered as in encodings: flipping the lowest bit gives its opposite.
enum Cond { eq, ne, hs, lo, mi, pl, vs, vc, hi, ls, ge, lt, gt, le }

fn holds(cc, f) = cc[0] ^ match cc[3:1] {
    0 => f[2], 1 => f[1], 2 => f[3], 3 => f[0], 4 => f[1] & ~f[2], 5 => f[3] == f[0], _ => ~f[2] & (f[3] == f[0]),
};
fn opposite(cc) -> Cond = match cc {
    eq => ne, ne => eq, hs => lo, lo => hs, mi => pl, pl => mi, vs => vc, vc => vs,
    hi => ls, ls => hi, ge => lt, lt => ge, gt => le, le => gt,
};

// The condition that holds after CMP or VCMP when a predicate does.
fn int_cond(p) -> Cond = match p {
    IntPred.eq => eq, IntPred.ne => ne, IntPred.ugt => hi, IntPred.uge => hs, IntPred.ult => lo, IntPred.ule => ls,
    IntPred.sgt => gt, IntPred.sge => ge, IntPred.slt => lt, IntPred.sle => le,
};
fn has_float_cond(p) = !(p in [FloatPred.false, FloatPred.one, FloatPred.ueq, FloatPred.true]);
fn float_cond(p) -> Cond = match p {
    oeq => eq, ogt => gt, oge => ge, olt => mi, ole => ls, ord => vc, uno => vs, ugt => hi, uge => pl, ult => lt, ule => le,
    _ => ne,
};
