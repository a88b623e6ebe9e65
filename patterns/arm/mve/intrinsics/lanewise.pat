// The intrinsics that work on each lane by itself.

for (name, on_integers, on_floats) in [(abs, G_ABS(a), G_FABS(a)), (neg, G_SUB(0, a), G_FNEG(a))],
    (T, value) in [(int_vector, on_integers), (float_vector, on_floats)] {
    intrinsic arm_mve_#name#_predicated(a: T, mask: lane_mask, rest) => G_SELECT(mask, value, rest);
}
intrinsic arm_mve_mvn_predicated(a: int_vector, mask: lane_mask, rest) => G_SELECT(mask, G_XOR(a, -1), rest);

intrinsic arm_mve_vcls(a: int_vector) => G_SUB(G_CTLZ(G_XOR(a, G_ASHR(a, width(a) - 1))), 1);
for (name, value) in [(cls, arm_mve_vcls(a)), (clz, G_CTLZ(a)), (qneg, G_SSUBSAT(0, a)), (qabs, G_SMAX(a, G_SSUBSAT(0, a)))] {
    intrinsic arm_mve_#name#_predicated(a: int_vector, mask: lane_mask, rest) => G_SELECT(mask, value, rest);
}
intrinsic arm_mve_vrev_predicated(a: mve_vector, const size, mask: lane_mask, rest) if size in [16, 32, 64] && size > width(a)
    => G_SELECT(mask, G_SHUFFLE_VECTOR:a(a, a, lane ^ size / width(a) - 1), rest);

for (name, Op) in [(add, ADD), (sub, SUB), (mul, MUL)], (T, G) in [(int_vector, G_#Op), (float_vector, G_F#Op)] {
    intrinsic arm_mve_#name#_predicated(a: T, b, mask: lane_mask, rest) => G_SELECT(mask, G(a, b), rest);
}
for (name, G, second) in [
    (and, G_AND, _bits(b)), (orr, G_OR, _bits(b)), (eor, G_XOR, _bits(b)),
    (bic, G_AND, G_XOR(_bits(b), -1)), (orn, G_OR, G_XOR(_bits(b), -1)),
] {
    intrinsic arm_mve_#name#_predicated(a: mve_vector, b, mask: lane_mask, rest)
        => G_SELECT(mask, G_BITCAST:a(G(_bits(a), second)), rest);
}
for (name, T, Signed, Unsigned) in [
    (min, int_vector, G_SMIN, G_UMIN), (min, float_vector, G_FMINNUM, G_FMINNUM), (qadd, int_vector, G_SADDSAT, G_UADDSAT),
    (max, int_vector, G_SMAX, G_UMAX), (max, float_vector, G_FMAXNUM, G_FMAXNUM), (qsub, int_vector, G_SSUBSAT, G_USUBSAT),
] {
    intrinsic arm_mve_#name#_predicated(a: T, b, const u, mask: lane_mask, rest)
        => G_SELECT(mask, if u { Unsigned(a, b) } else { Signed(a, b) }, rest);
}

// These keep the operand that they overwrite.
intrinsic arm_mve_fma(a: float_vector, b, c) => G_FMA(a, b, c);
intrinsic arm_mve_fma_predicated(a: float_vector, b, c, mask: lane_mask) => G_SELECT(mask, G_FMA(a, b, c), c);
intrinsic arm_mve_vmla_n_predicated(sum: int_vector, a, word, mask: lane_mask)
    => G_SELECT(mask, G_ADD(sum, G_MUL(a, _spread:a(word))), sum);
intrinsic arm_mve_vmlas_n_predicated(a: int_vector, b, word, mask: lane_mask)
    => G_SELECT(mask, G_ADD(G_MUL(a, b), _spread:a(word)), a);
for (name, Op) in [(min, MIN), (max, MAX)] {
    intrinsic arm_mve_v#name#a_predicated(x: int_vector, y, mask: lane_mask) => G_SELECT(mask, G_U#Op(x, G_ABS(y)), x);
    intrinsic arm_mve_v#name#nma_predicated(x: float_vector, y, mask: lane_mask)
        => G_SELECT(mask, G_F#Op#NUM(G_FABS(x), G_FABS(y)), x);
}

for (name, I) in [(vidup, VIDUP), (vddup, VDDUP)] {
    intrinsic arm_mve_#name(start: s32, const step) -> d: int_vector => G_ARM_#I#_ON:d(start, step);
    intrinsic arm_mve_#name#_predicated(rest: int_vector, start, const step, mask: lane_mask)
        => { let (steps, next) = arm_mve_#name:rest(start, step); (G_SELECT(mask, steps, rest), next) };
}
for (name, I) in [(viwdup, VIWDUP), (vdwdup, VDWDUP)] {
    for (T, w, _, _) in lane_sizes {
        intrinsic arm_mve_#name(start: s32, end: s32, const step) -> _d: T => G_ARM_#I#w(start, end, step);
    }
    intrinsic arm_mve_#name#_predicated(rest: int_vector, start, end, const step, mask: lane_mask)
        => { let (steps, next) = arm_mve_#name:rest(start, end, step); (G_SELECT(mask, steps, rest), next) };
}

// ---- Arithmetic in lanes of twice the width

// Clamps signed lanes to what `bits` can hold.
intrinsic _saturate(x, const bits) => G_SMIN(G_SMAX(x, -(1 << bits - 1)), low_mask(bits - 1));

intrinsic arm_mve_vabd(a: float_vector, b, const _) => G_FABS(G_FSUB(a, b));
intrinsic arm_mve_abd_predicated(a: float_vector, b, const u, mask: lane_mask, rest)
    => G_SELECT(mask, arm_mve_vabd(a, b, u), rest);

for (name, value) in [
    (abd, G_ABS(G_SUB(x, y))), (hadd, G_ASHR(G_ADD(x, y), 1)), (rhadd, G_ASHR(G_ADD(G_ADD(x, y), 1), 1)),
    (mulh, G_ASHR(G_MUL(x, y), w)), (rmulh, G_ASHR(G_ADD(G_MUL(x, y), 1 << w - 1), w)),
] {
    intrinsic arm_mve_v#name(a: int_vector, b, const u)
        => { let w = width(a); let x = _extend(a, 2 * w, u); let y = _extend(b, 2 * w, u); G_TRUNC:a(value) };
    intrinsic arm_mve_#name#_predicated(a: int_vector, b, const u, mask: lane_mask, rest)
        => G_SELECT(mask, arm_mve_v#name(a, b, u), rest);
}
intrinsic arm_mve_vhsub(a: int_vector, b, const u) => if u { G_ARM_VHSUBU(a, b) } else { G_ARM_VHSUBS(a, b) };
intrinsic arm_mve_hsub_predicated(a: int_vector, b, const u, mask: lane_mask, rest) => G_SELECT(mask, arm_mve_vhsub(a, b, u), rest);
for (name, rounded) in [(qdmulh, product), (qrdmulh, G_ADD(product, 1 << w - 2))] {
    intrinsic arm_mve_v#name(a: int_vector, b) => {
        let w = width(a);
        let product = G_MUL(_extend(a, 2 * w, 0), _extend(b, 2 * w, 0));
        G_TRUNC:a(_saturate(G_ASHR(rounded, w - 1), w))
    };
    intrinsic arm_mve_#name#_predicated(a: int_vector, b, mask: lane_mask, rest)
        => G_SELECT(mask, arm_mve_v#name(a, b), rest);
}

// The even or the odd lanes, extended.
intrinsic _half(x, const u, const top)
    => _extend(G_SHUFFLE_VECTOR:[lanes(x) / 2, width(x)](x, x, 2 * lane + (if top { 1 } else { 0 })), 2 * width(x), u);
intrinsic arm_mve_vmull(a: int_vector, b, const u, const top) => G_MUL(_half(a, u, top), _half(b, u, top));
intrinsic arm_mve_vmull(a: v4s32, b, const u, const top) => G_BITCAST:v2s64(
    if u { if top { G_ARM_VMULLTU(a, b) } else { G_ARM_VMULLBU(a, b) } }
    else if top { G_ARM_VMULLTS(a, b) } else { G_ARM_VMULLBS(a, b) }
);
intrinsic arm_mve_mull_int_predicated(a: int_vector, b, const u, const top, mask: lane_mask, rest)
    => G_SELECT(mask, arm_mve_vmull(a, b, u, top), rest);
intrinsic arm_mve_vmovl_predicated(a: int_vector, const u, const top, mask: lane_mask, rest) => G_SELECT(mask, _half(a, u, top), rest);

// ---- Shifts by a constant, which to the right may be as large as the lanes are wide

intrinsic _shift_right(x, const by, const u) => if u { G_LSHR(x, by) } else { G_ASHR(x, by) };
intrinsic _shift_right(x, const by, const u, const rounds) => if !rounds && by < width(x) { _shift_right(x, by, u) } else {
    let nearly = _shift_right(x, by - 1, u);
    let shifted = _shift_right(nearly, 1, u);
    if rounds { G_SUB(nearly, shifted) } else { shifted }
};
fn shifts_lanes(x, by) = by >= 1 && by <= width(x);

intrinsic arm_mve_shl_imm_predicated(a: int_vector, const by, mask: lane_mask, rest) => G_SELECT(mask, G_SHL(a, by), rest);
intrinsic arm_mve_vrshr_imm(a: int_vector, const by, const u) if shifts_lanes(a, by) => _shift_right(a, by, u, 1);
for (name, rounds) in [(shr, 0), (vrshr, 1)] {
    intrinsic arm_mve_#name#_imm_predicated(a: int_vector, const by, const u, mask: lane_mask, rest) if shifts_lanes(a, by)
        => G_SELECT(mask, _shift_right(a, by, u, rounds), rest);
}

// ---- Narrowing. A mask is for the wider lanes.

// Puts the low halves of `x` in the even or the odd lanes of `old`. The lanes that it replaces are often poison.
intrinsic _put_halves(old, x, const top) => {
    let kept = G_BITCAST:x(G_FREEZE(old));
    G_BITCAST:old(if top { G_ARM_VMOVNT(kept, x) } else { G_ARM_VMOVNT(x, G_LSHR(kept, width(old))) })
};
intrinsic _saturate_halves(x, const u, const to_u) if to_u || !u
    => if u { G_ARM_VQMOVNU(x) } else if to_u { G_ARM_VQMOVUN(x) } else { G_ARM_VQMOVNS(x) };

intrinsic arm_mve_vmovn_predicated(old: int_vector, x: wide_lanes, const top, mask: lane_mask)
    => G_SELECT(_mask_in(mask, lanes(old)), _put_halves(old, x, top), old);
intrinsic arm_mve_vqmovn(old: int_vector, x: wide_lanes, const to_u, const u, const top)
    => _put_halves(old, _saturate_halves(x, u, to_u), top);
intrinsic arm_mve_vqmovn_predicated(old: int_vector, x: wide_lanes, const to_u, const u, const top, mask: lane_mask)
    => G_SELECT(_mask_in(mask, lanes(old)), arm_mve_vqmovn(old, x, to_u, u, top), old);

intrinsic arm_mve_vshrn(old: int_vector, x: wide_lanes, const by, const saturates, const rounds, const to_u, const u, const top)
    if shifts_lanes(x, by) => {
    let shifted = _shift_right(x, by, u, rounds);
    _put_halves(old, if saturates { _saturate_halves(shifted, u, to_u) } else { shifted }, top)
};
intrinsic arm_mve_vshrn_predicated(
    old: int_vector, x: wide_lanes, const by, const saturates, const rounds, const to_u, const u, const top, mask: lane_mask,
) if shifts_lanes(x, by)
    => G_SELECT(_mask_in(mask, lanes(old)), arm_mve_vshrn(old, x, by, saturates, rounds, to_u, u, top), old);
