// The intrinsics that shift by a variable, or that saturate, widen or insert what they shift.

for (I, is_saturating, is_rounding) in [(VSHL, 0, 0), (VRSHL, 0, 1), (VQSHL, 1, 0), (VQRSHL, 1, 1)] {
    intrinsic arm_mve_vshl_vector(a: int_vector, by, const saturates, const rounds, const u)
        if saturates == is_saturating && rounds == is_rounding => if u { G_ARM_#I#U(a, by) } else { G_ARM_#I#S(a, by) };
}
intrinsic arm_mve_vshl_vector_predicated(a: int_vector, by, const saturates, const rounds, const u, mask: lane_mask, rest)
    => G_SELECT(mask, arm_mve_vshl_vector(a, by, saturates, rounds, u), rest);
intrinsic arm_mve_vshl_scalar(a: int_vector, by: s32, const saturates, const rounds, const u)
    => arm_mve_vshl_vector(a, _spread:a(by), saturates, rounds, u);
intrinsic arm_mve_vshl_scalar_predicated(a: int_vector, by: s32, const saturates, const rounds, const u, mask: lane_mask)
    => G_SELECT(mask, arm_mve_vshl_scalar(a, by, saturates, rounds, u), a);

intrinsic arm_mve_vqshl_imm(a: int_vector, const by, const u) => if u { G_ARM_VQSHLU(a, by) } else { G_ARM_VQSHLS(a, by) };
intrinsic arm_mve_vqshl_imm_predicated(a: int_vector, const by, const u, mask: lane_mask, rest)
    => G_SELECT(mask, arm_mve_vqshl_imm(a, by, u), rest);
intrinsic arm_mve_vqshlu_imm(a: int_vector, const by) => G_ARM_VQSHLU(G_SMAX(a, 0), by);
intrinsic arm_mve_vqshlu_imm_predicated(a: int_vector, const by, mask: lane_mask, rest)
    => G_SELECT(mask, arm_mve_vqshlu_imm(a, by), rest);

intrinsic arm_mve_vshll_imm(a: int_vector, const by, const u, const top) if shifts_lanes(a, by) => G_SHL(_half(a, u, top), by);
intrinsic arm_mve_vshll_imm_predicated(a: int_vector, const by, const u, const top, mask: lane_mask, rest)
    => G_SELECT(mask, arm_mve_vshll_imm(a, by, u, top), rest);

intrinsic arm_mve_vsli(a: int_vector, b, const by) if by >= 0 && by < width(a) => G_OR(G_AND(a, low_mask(by)), G_SHL(b, by));
intrinsic arm_mve_vsri(a: int_vector, b, const by) if shifts_lanes(a, by)
    => if by == width(a) { a } else { G_OR(G_AND(a, ~low_mask(width(a) - by)), G_LSHR(b, by)) };
for name in [vsli, vsri] {
    intrinsic arm_mve_#name#_predicated(a: int_vector, b, const by, mask: lane_mask) => G_SELECT(mask, arm_mve_#name(a, b, by), a);
}

for (_, w, _, _) in lane_sizes {
    intrinsic arm_mve_vbrsr(a: mve_vector, count: s32) if width(a) == w => G_BITCAST:a(G_ARM_VBRSR#w(_bits(a), count));
}
intrinsic arm_mve_vbrsr_predicated(rest: mve_vector, a, count, mask: lane_mask) => G_SELECT(mask, arm_mve_vbrsr(a, count), rest);
