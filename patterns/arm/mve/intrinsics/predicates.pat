// Masks, and the numbers with a bit for each byte that C has for them.

// The mask for the same bytes in `n` lanes. Each follows its lowest byte.
intrinsic _mask_in(mask: lane_mask, const n)
    => if n == lanes(mask) { mask } else { G_SHUFFLE_VECTOR:[n, 1](mask, mask, lane * lanes(mask) / n) };

intrinsic arm_mve_pred_i2v(word: s32) -> d: lane_mask => _mask_in(G_BITCAST:v16s1(G_TRUNC:s16(word)), lanes(d));
intrinsic arm_mve_pred_v2i(mask: lane_mask) => G_ZEXT:s32(G_BITCAST:s16(_mask_in(mask, 16)));

for (w, n) in [(8, 16), (16, 8), (32, 4), (64, 2)] {
    intrinsic arm_mve_vctp#w(count: s32) => G_ICMP:[n, 1](ult, G_BUILD_VECTOR:[n, 32](lane), G_BUILD_VECTOR:[n, 32](count));
}
