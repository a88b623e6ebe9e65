// The intrinsics that round and convert floats.

for (T, w, n, _, _) in float_sizes, Whole in [v#n#s#w] {
    intrinsic _converted(a: T, const u) => if u { G_ARM_VWHOLEU#w(a) } else { G_ARM_VWHOLES#w(a) };
    intrinsic _converted(a: Whole, const u) => if u { G_UITOFP:T(a) } else { G_SITOFP:T(a) };
    for (From, I) in [(T, VFIX), (Whole, VUNFIX)] {
        intrinsic arm_mve_vcvt_fix(const u, a: From, const bits) => if u { G_ARM_#I#U#w(a, bits) } else { G_ARM_#I#S#w(a, bits) };
    }
}
intrinsic arm_mve_vcvt_fp_int_predicated(a: mve_vector, const u, mask: lane_mask, rest) => G_SELECT(mask, _converted(a, u), rest);
intrinsic arm_mve_vcvt_fix_predicated(const u, rest: mve_vector, a, const bits, mask: lane_mask)
    => G_SELECT(mask, arm_mve_vcvt_fix(u, a, bits), rest);

for (mode, G) in [(a, G_INTRINSIC_ROUND), (n, G_INTRINSIC_ROUNDEVEN), (p, G_FCEIL), (m, G_FFLOOR), (x, G_FRINT), (z, G_INTRINSIC_TRUNC)] {
    intrinsic _round_#mode(v: float_vector) => G(v);
    intrinsic arm_mve_vrint#mode#_predicated(v: float_vector, mask: lane_mask, rest) => G_SELECT(mask, G(v), rest);
}
for mode in [a, n, p, m] {
    intrinsic arm_mve_vcvt#mode(const u, x: float_vector) => _converted(_round_#mode(x), u);
    intrinsic arm_mve_vcvt#mode#_predicated(const u, rest: int_vector, x, mask: lane_mask)
        => G_SELECT(mask, arm_mve_vcvt#mode(u, x), rest);
}

intrinsic arm_mve_vcvt_widen(a: v8f16, const top) => if top { G_ARM_VFWIDENT(a) } else { G_ARM_VFWIDENB(a) };
intrinsic arm_mve_vcvt_widen_predicated(rest: v4f32, a, const top, mask: lane_mask) => G_SELECT(mask, arm_mve_vcvt_widen(a, top), rest);
intrinsic arm_mve_vcvt_narrow(old: v8f16, a: v4f32, const top) => if top { G_ARM_VFNARROWT(old, a) } else { G_ARM_VFNARROWB(old, a) };
intrinsic arm_mve_vcvt_narrow_predicated(old: v8f16, a, const top, mask: lane_mask)
    => G_SELECT(_mask_in(mask, 8), arm_mve_vcvt_narrow(old, a, top), old);
