// The intrinsics that pass a carry from each word of a vector to the next. A word that is off passes on what it gets.

intrinsic _lane(v, const i) => G_EXTRACT_VECTOR_ELT:[width(v)](v, G_CONSTANT:s32(i));

// Each step gives a word and a carry. The second operand is the other term, or the amount to shift by.
intrinsic _add_step(x, y, carry) => {
    let sum = G_ADD(G_ADD(G_ZEXT:s64(x), G_ZEXT:s64(y)), G_ZEXT:s64(carry));
    (G_TRUNC:s32(sum), G_TRUNC:s32(G_LSHR(sum, 32)))
};
intrinsic _shift_step(x, by, carry) => {
    let wide = G_SHL(G_ZEXT:s64(x), G_ZEXT:s64(by));
    (G_OR(G_TRUNC:s32(wide), G_AND(carry, G_LSHR(-1, G_SUB(32, by)))), G_TRUNC:s32(G_LSHR(wide, 32)))
};
for kind in [add, shift] {
    intrinsic _#kind#_from(a, _b, carry, _mask, const _) => (a, carry);
    for i in [3, 2, 1, 0] {
        intrinsic _#kind#_from(a, b, carry, mask, const first) if first == i => {
            let (word, next) = _#kind#_step(_lane(a, i), _lane(b, i), carry);
            _#kind#_from(G_INSERT_VECTOR_ELT(a, word, G_CONSTANT:s32(i)), b, G_SELECT(_lane(mask, i), next, carry), mask, i + 1)
        };
    }
}

// The carry is a bit of FPSCR.
for (name, term) in [(vadc, b), (vsbc, G_XOR(b, -1))] {
    intrinsic arm_mve_#name#_predicated(rest: v4s32, a, b, status: s32, mask: v4s1) => {
        let (sum, carry) = _add_from(a, term, G_AND(G_LSHR(status, 29), 1), mask, 0);
        (G_SELECT(mask, sum, rest), G_SHL(carry, 29))
    };
    intrinsic arm_mve_#name(a: v4s32, b, status) => arm_mve_#name#_predicated(a, a, b, status, _all_lanes(a));
}

intrinsic arm_mve_vshlc(a: int_vector, carry: s32, const by)
    => { let (words, spilled) = G_ARM_VSHLC(G_BITCAST:v4s32(a), carry, by); (spilled, G_BITCAST:a(words)) };
intrinsic arm_mve_vshlc_predicated(a: int_vector, carry: s32, const by, mask: lane_mask) if by in 1..33 => {
    let (words, spilled) = _shift_from(G_BITCAST:v4s32(a), G_BUILD_VECTOR:v4s32(by), carry, _mask_in(mask, 4), 0);
    (spilled, G_SELECT(mask, G_BITCAST:a(words), a))
};
