// Interleaved loads and stores, gathers and scatters.

// Every `n`th lane from `first`.
intrinsic _member(all, const n, const first) -> d => G_BITCAST(G_SHUFFLE_VECTOR:[lanes(d), width(d)](all, all, n * lane + first));

intrinsic arm_mve_vld2q(address: ptr) -> d: mve_vector => {
    let all = G_LOAD:[2 * lanes(d), width(d)](address);
    (_member:d(all, 2, 0), _member:d(all, 2, 1))
};
intrinsic arm_mve_vld4q(address: ptr) -> d: mve_vector => {
    let all = G_LOAD:[4 * lanes(d), width(d)](address);
    (_member:d(all, 4, 0), _member:d(all, 4, 1), _member:d(all, 4, 2), _member:d(all, 4, 3))
};

intrinsic _joined(a, b) => G_SHUFFLE_VECTOR:[2 * lanes(a), width(a)](a, b, lane);
// The lanes of the `n` vectors that `a` and `b` hold between them, in turn.
intrinsic _in_turn(a, b, const n) => G_SHUFFLE_VECTOR:[2 * lanes(a), width(a)](a, b, lane % n * (2 * lanes(a) / n) + lane / n);

// clang always writes all the stages of a store together, so the last stands for them.
intrinsic arm_mve_vst2q(address: ptr, a: mve_vector, b, const stage) => if stage == 1 { G_STORE(_in_turn(a, b, 2), address) };
intrinsic arm_mve_vst4q(address: ptr, a: mve_vector, b, c, d, const stage)
    => if stage == 3 { G_STORE(_in_turn(_joined(a, b), _joined(c, d), 4), address) };

intrinsic _addresses(base: ptr32, offsets, const shift) => {
    let indices = _extend(offsets, 32, 1);
    G_PTR_ADD(G_BUILD_VECTOR:indices(base), if shift == 0 { indices } else { G_SHL(indices, shift) })
};
// An element in memory has `size` bits.
fn is_gathered(x, size, shift) = size in [8, 16, 32] && size <= width(x) && shift in 0..3;

intrinsic arm_mve_vldr_gather_offset_predicated(base, offsets: int_vector, const size, const shift, const u, mask: lane_mask)
    -> d: mve_vector if is_gathered(d, size, shift)
    => G_BITCAST(_extend(G_GATHER:[lanes(d), size](_addresses(base, offsets, shift), mask, 0), width(d), u));
intrinsic arm_mve_vstr_scatter_offset_predicated(base, offsets: int_vector, x: mve_vector, const size, const shift, mask: lane_mask)
    if is_gathered(x, size, shift)
    => G_SCATTER(G_TRUNC:[lanes(x), size](_bits(x)), _addresses(base, offsets, shift), mask);

// A lane of 64 bits is two words.
intrinsic _word_offsets(offsets, const shift)
    => { let words = G_BITCAST:v4s32(offsets); G_ARM_WORD_OFFSETS(if shift == 0 { words } else { G_SHL(words, shift) }) };
intrinsic arm_mve_vldr_gather_offset_predicated(base, offsets: v2s64, const size, const shift, const u, mask: v2s1)
    if size == 64 && shift in [0, 3]
    => G_BITCAST:v2s64(arm_mve_vldr_gather_offset_predicated:v4s32(base, _word_offsets(offsets, shift), 32, 0, u, _mask_in(mask, 4)));
intrinsic arm_mve_vstr_scatter_offset_predicated(base, offsets: v2s64, x: v2s64, const size, const shift, mask: v2s1)
    if size == 64 && shift in [0, 3]
    => arm_mve_vstr_scatter_offset_predicated(base, _word_offsets(offsets, shift), G_BITCAST:v4s32(x), 32, 0, _mask_in(mask, 4));

intrinsic arm_mve_vldr_gather_offset(base, offsets: vector, const size, const shift, const u)
    => arm_mve_vldr_gather_offset_predicated(base, offsets, size, shift, u, _all_lanes(offsets));
intrinsic arm_mve_vstr_scatter_offset(base, offsets: vector, x, const size, const shift)
    => arm_mve_vstr_scatter_offset_predicated(base, offsets, x, size, shift, _all_lanes(offsets));
intrinsic arm_mve_vldr_gather_offset(base, offsets: v2s64, const size, const shift, const u) if size == 64 && shift in [0, 3]
    => G_BITCAST:v2s64(arm_mve_vldr_gather_offset:v4s32(base, _word_offsets(offsets, shift), 32, 0, u));
intrinsic arm_mve_vstr_scatter_offset(base, offsets: v2s64, x: v2s64, const size, const shift) if size == 64 && shift in [0, 3]
    => arm_mve_vstr_scatter_offset(base, _word_offsets(offsets, shift), G_BITCAST:v4s32(x), 32, 0);

// ---- Lanes that hold whole addresses. With `wb` they all move on, whatever the mask.

intrinsic _moved(at, const by) => {
    let words = G_BITCAST:v4s32(at);
    G_BITCAST:at(G_ADD(words, G_BUILD_VECTOR:words(if width(at) == 64 && lane % 2 == 1 { 0 } else { by })))
};
for null in [G_INTTOPTR(G_CONSTANT:s32(0))] {
    intrinsic arm_mve_vldr_gather_base_predicated(at: vector, const by, mask: lane_mask)
        => arm_mve_vldr_gather_offset_predicated(null, _moved(at, by), width(at), 0, 1, mask);
    intrinsic arm_mve_vstr_scatter_base_predicated(at: vector, const by, x, mask: lane_mask)
        => arm_mve_vstr_scatter_offset_predicated(null, _moved(at, by), x, width(at), 0, mask);
}
intrinsic arm_mve_vldr_gather_base_wb_predicated(at: vector, const by, mask: lane_mask) -> d
    => (arm_mve_vldr_gather_base_predicated:d(at, by, mask), _moved(at, by));
intrinsic arm_mve_vstr_scatter_base_wb_predicated(at: vector, const by, x, mask: lane_mask)
    => { let (moved, _stored) = (_moved(at, by), arm_mve_vstr_scatter_base_predicated(at, by, x, mask)); moved };
for form in [base, base_wb] {
    intrinsic arm_mve_vldr_gather_#form(at: vector, const by) => arm_mve_vldr_gather_#form#_predicated(at, by, _all_lanes(at));
    intrinsic arm_mve_vstr_scatter_#form(at: vector, const by, x) => arm_mve_vstr_scatter_#form#_predicated(at, by, x, _all_lanes(at));
}
