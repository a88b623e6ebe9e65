// The intrinsics that multiply fractions, polynomials and complex numbers.

// The word is a factor, or the term that is added.
for (name, factor, term, rounding) in [
    (vqdmlah, _spread:a(word), a, 0), (vqrdmlah, _spread:a(word), a, 1), (vqdmlash, a, _spread:a(word), 0), (vqrdmlash, a, _spread:a(word), 1),
] {
    intrinsic arm_mve_#name(a: int_vector, b, word: s32) => {
        let w = width(a);
        let sum = G_ADD(G_MUL(_extend(factor, 2 * w, 0), _extend(b, 2 * w, 0)), G_SHL(_extend(term, 2 * w, 0), w - 1));
        G_TRUNC:a(_saturate(G_ASHR(G_ADD(sum, rounding << w - 2), w - 1), w))
    };
    intrinsic arm_mve_#name#_predicated(a: int_vector, b, word, mask: lane_mask) => G_SELECT(mask, arm_mve_#name(a, b, word), a);
}

intrinsic arm_mve_vqdmull(a: wide_lanes, b, const top) => { let product = arm_mve_vmull(a, b, 0, top); G_SADDSAT(product, product) };

// `_carryless_8(a, b, from)` multiplies by eight bits of `b`, and adds with no carries.
intrinsic _carryless_1(a, b, const from) => G_MUL(a, G_AND(b, 1 << from));
for (n, m) in doublings {
    intrinsic _carryless_#n(a, b, const from) => G_XOR(_carryless_#m(a, b, from), _carryless_#m(a, b, from + m));
}
for (T, w) in [(v16s8, 8), (v8s16, 16)] {
    intrinsic arm_mve_vmull_poly(a: T, b, const top) => _carryless_#w(_half(a, 1, top), _half(b, 1, top), 0);
}
for (name, plain) in [(vqdmull, vqdmull), (mull_poly, vmull_poly)] {
    intrinsic arm_mve_#name#_predicated(a: int_vector, b, const top, mask: lane_mask, rest)
        => G_SELECT(mask, arm_mve_#plain(a, b, top), rest);
}

// ---- Complex numbers. An angle counts quarter turns, but for a sum it chooses between one and three.

for (T, w, _, _) in lane_sizes {
    intrinsic arm_mve_vcaddq(const is_whole, const turn, a: T, b)
        => if is_whole { G_ARM_VCADD#w(a, b, 90 + 180 * turn) } else { G_ARM_VHCADD#w(a, b, 90 + 180 * turn) };
    for (I, _, x, r, s) in dual_products {
        intrinsic arm_mve_vqdmlad(old: T, a, b, const exchanges, const rounds, const subtracts)
            if exchanges == x && rounds == r && subtracts == s => G_ARM_#I#w(old, a, b);
    }
}
for (T, w, _, _, _) in float_sizes {
    intrinsic arm_mve_vcaddq(const is_whole, const turn, a: T, b) if is_whole => G_ARM_VFCADD#w(a, b, 90 + 180 * turn);
    intrinsic arm_mve_vcmulq(const turns, a: T, b) => G_ARM_VCMUL#w(a, b, 90 * turns);
    intrinsic arm_mve_vcmlaq(const turns, c: T, a, b) => G_ARM_VCMLA#w(c, a, b, 90 * turns);
}
intrinsic arm_mve_vcaddq_predicated(const is_whole, const turn, rest: mve_vector, a, b, mask: lane_mask)
    => G_SELECT(mask, arm_mve_vcaddq(is_whole, turn, a, b), rest);
intrinsic arm_mve_vqdmlad_predicated(old: int_vector, a, b, const exchanges, const rounds, const subtracts, mask: lane_mask)
    => G_SELECT(mask, arm_mve_vqdmlad(old, a, b, exchanges, rounds, subtracts), old);
intrinsic arm_mve_vcmulq_predicated(const turns, rest: float_vector, a, b, mask: lane_mask)
    => G_SELECT(mask, arm_mve_vcmulq(turns, a, b), rest);
intrinsic arm_mve_vcmlaq_predicated(const turns, c: float_vector, a, b, mask: lane_mask)
    => G_SELECT(mask, arm_mve_vcmlaq(turns, c, a, b), c);
