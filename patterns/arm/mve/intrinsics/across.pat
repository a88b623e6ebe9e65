// The intrinsics that make a number of all lanes.

intrinsic _sum(terms) => G_VECREDUCE_ADD:[width(terms)](terms);
intrinsic _sum(terms, mask) => _sum(G_SELECT(mask, terms, 0));

for (name, bits) in [(addv, 32), (addlv, 64)] {
    intrinsic arm_mve_#name(x: int_vector, const u) => _sum(_extend(x, bits, u));
    intrinsic arm_mve_#name#_predicated(x: int_vector, const u, mask: lane_mask) => _sum(_extend(x, bits, u), mask);
}

for distances in [_extend(arm_mve_vabd(a, b, u), 32, 1)] {
    intrinsic arm_mve_vabav(const u, start: s32, a: int_vector, b) => G_ADD(start, _sum(distances));
    intrinsic arm_mve_vabav_predicated(const u, start: s32, a: int_vector, b, mask: lane_mask)
        => G_ADD(start, _sum(distances, mask));
}

intrinsic _add_to_halves(low: s32, high: s32, more) => {
    let total = G_ADD(G_OR(G_ZEXT:s64(low), G_SHL(G_ZEXT:s64(high), 32)), more);
    (G_TRUNC:s32(total), G_TRUNC:s32(G_LSHR(total, 32)))
};
intrinsic _products(a, b, const bits, const u) => G_MUL(_extend(a, bits, u), _extend(b, bits, u));
for is_plain in [!subtracts && !exchanges] {
    intrinsic arm_mve_vmldava(const u, const subtracts, const exchanges, start: s32, a: int_vector, b) if is_plain
        => G_ADD(start, _sum(_products(a, b, 32, u)));
    intrinsic arm_mve_vmldava_predicated(const u, const subtracts, const exchanges, start: s32, a: int_vector, b, mask: lane_mask)
        if is_plain => G_ADD(start, _sum(_products(a, b, 32, u), mask));
    intrinsic arm_mve_vmlldava(const u, const subtracts, const exchanges, low, high, a: int_vector, b) if is_plain
        => _add_to_halves(low, high, _sum(_products(a, b, 64, u)));
    intrinsic arm_mve_vmlldava_predicated(const u, const subtracts, const exchanges, low, high, a: int_vector, b, mask: lane_mask)
        if is_plain => _add_to_halves(low, high, _sum(_products(a, b, 64, u), mask));
}
for (How, _, _, s, x) in crossed_sums, is_it in [!u && subtracts == s && exchanges == x] {
    for (T, w, _, _) in lane_sizes {
        intrinsic arm_mve_vmldava(const u, const subtracts, const exchanges, start: s32, a: T, b) if is_it
            => G_ARM_VMLADAV#How#w(start, a, b);
    }
    for (T, w, _) in halved_lanes {
        intrinsic arm_mve_vmlldava(const u, const subtracts, const exchanges, low: s32, high, a: T, b) if is_it
            => G_ARM_VMLALDAV#How#w(low, high, a, b);
    }
}
intrinsic arm_mve_vmldava_predicated(const u, const subtracts, const exchanges, start: s32, a: int_vector, b, mask: lane_mask)
    if subtracts || exchanges => arm_mve_vmldava(u, subtracts, exchanges, start, G_FREEZE(a), G_SELECT(mask, b, 0));
intrinsic arm_mve_vmlldava_predicated(const u, const subtracts, const exchanges, low, high, a: int_vector, b, mask: lane_mask)
    if subtracts || exchanges => arm_mve_vmlldava(u, subtracts, exchanges, low, high, G_FREEZE(a), G_SELECT(mask, b, 0));

for (name, Op) in [(minv, MIN), (maxv, MAX)] {
    for (T, w, _, _) in lane_sizes {
        intrinsic arm_mve_#name(start: s32, x: T, const u) => if u { G_ARM_V#Op#VU_#w(start, x) } else { G_ARM_V#Op#VS_#w(start, x) };
    }
    intrinsic arm_mve_#name#_predicated(start: s32, x: int_vector, const u, mask: lane_mask)
        => arm_mve_#name(start, G_SELECT(mask, x, _spread:x(start)), u);
}
for (name, neutral) in [(min, G_BUILD_VECTOR:x(-1)), (max, G_BUILD_VECTOR:x(0))] {
    intrinsic arm_mve_#name#av(start: s32, x: int_vector) => arm_mve_#name#v(start, G_ABS(x), 1);
    intrinsic arm_mve_#name#av_predicated(start: s32, x: int_vector, mask: lane_mask)
        => arm_mve_#name#v(start, G_SELECT(mask, G_ABS(x), neutral), 1);
}

// A NaN stands in for a lane that is off.
for (name, I) in [(minnmv, VMINNMV), (maxnmv, VMAXNMV), (minnmav, VMINNMAV), (maxnmav, VMAXNMAV)] {
    for (T, w, _, _, _) in float_sizes {
        intrinsic arm_mve_#name(start: float, x: T)
            => G_BITCAST:start(G_TRUNC:[w](G_ARM_#I#w(G_ZEXT:s32(G_BITCAST:[w](start)), x)));
    }
    intrinsic arm_mve_#name#_predicated(start: float, x: float_vector, mask: lane_mask)
        => G_SELECT(G_VECREDUCE_OR:s1(mask), arm_mve_#name(start, G_SELECT(mask, x, max_signed(x))), start);
}

for (I, _, _, is_unsigned, s, x) in rounded_sums {
    intrinsic arm_mve_vrmlldavha(const u, const subtracts, const exchanges, low: s32, high, a: v4s32, b)
        if u == is_unsigned && subtracts == s && exchanges == x => G_ARM_#I(low, high, a, b);
}
intrinsic arm_mve_vrmlldavha_predicated(const u, const subtracts, const exchanges, low, high, a: v4s32, b, mask: lane_mask)
    => arm_mve_vrmlldavha(u, subtracts, exchanges, low, high, G_FREEZE(a), G_SELECT(mask, b, 0));
