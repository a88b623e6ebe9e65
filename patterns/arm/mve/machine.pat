// The M-profile vector extension: eight registers of 128 bits, and a predicate with one bit for each of their bytes.
//
// The target's `vectors` pass brings vectors of other sizes, masks and reductions to the types and opcodes of these files.

register q0..q7: 128 over s0..s31;
register vpr: 16;
// The bytes of each vector that a tail-predicated loop leaves on. `tail.pat` explains it.
fixed register lanes_on: 16;
class QPR: v4s32 = q0..q7;
class LowQPR: v4s32 = q0..q3;
class Predicate: s16 = vpr;
class Even: s32 = r0, r2, r4, r6, r12, lr, r8, r10;
class Odd: s32 = r1, r3, r5, r7, r9, r11;

types int_vector = v16s8 | v8s16 | v4s32;
types float_vector = v4f32 | v8f16;
types full_vector = int_vector | float_vector;
bank vpr { full_vector => QPR needs mve; }

// The type, the width of a lane, their number, and the size field of encodings.
list lane_sizes = [(v16s8, 8, 16, 0), (v8s16, 16, 8, 1), (v4s32, 32, 4, 2)];
// Likewise for floats, with the bit that encodings have for half precision, and what names end in.
list float_sizes = [(v4f32, 32, 4, 0, ""), (v8f16, 16, 8, 1, h)];
list doublings = [(2, 1), (4, 2), (8, 4), (16, 8)];

fn twice(x) = x ++ x;
fn splat32(x) = twice(twice(x[31:0]));
fn splat16(x) = splat32(twice(x[15:0]));
fn splat8(x) = splat16(twice(x[7:0]));

fn shift_lane(x, by, is_signed) = {
    let n = sext(by[7:0], 32);
    if n >= 0 { x << n } else if is_signed { x >>s -n } else { x >> -n }
};
// `x` times two to the power `n`, which may be negative.
fn scaled_by(x, n, is_unsigned, rounds, saturates) = if n < 0 {
    let nearly = if is_unsigned { x >> -n - 1 } else { x >>s -n - 1 };
    let shifted = if is_unsigned { nearly >> 1 } else { nearly >>s 1 };
    if rounds { nearly - shifted } else { shifted }
} else {
    let back = if is_unsigned { x << n >> n } else { x << n >>s n };
    if !saturates || back == x { x << n } else if is_unsigned { x | -1 } else { zext(signed_limit(x), width(x)) }
};
// The double that is two to the power `n`.
fn power_of_two(n) = zext(1023 + n, 64) << 52;
// The halves of a lane, which may be the parts of a complex number.
fn re(x) = zext(x, width(x) / 2);
fn im(x) = re(x >> width(x) / 2);
// The high half of twice a sum or difference of products, saturated.
fn doubled_products(a, b, c, d, subtracts, rounds, w) = {
    let first = sext(a, 2 * w + 2) * sext(b, 2 * w + 2);
    let second = sext(c, 2 * w + 2) * sext(d, 2 * w + 2);
    let high = (if subtracts { first - second } else { first + second }) + (rounds << w - 2) >>s w - 1;
    if high > max_signed(a) { zext(max_signed(a), w) } else if high < min_signed(a) { zext(min_signed(a), w) } else { zext(high, w) }
};
// A lane with two bits to spare.
fn s_wide(x) = sext(x, width(x) + 2);
fn u_wide(x) = zext(x, width(x) + 2);
fn doubled_high(a, b, round, w) = {
    let high = sext(a, 2 * w) * sext(b, 2 * w) + (round << w - 2) >>s w - 1;
    zext(if high > max_signed(a) { high - 1 } else { high }, w)
};
// The lower half of `x` becomes `value`, or the nearer bound.
fn narrowed(x, value, least, most, w) = {
    let wide = sext(value, 64);
    let clamped = if wide < least { sext(least, 64) } else if wide > most { sext(most, 64) } else { wide };
    zext(x >> w / 2, w / 2) ++ zext(clamped, w / 2)
};
// Lanes of single precision take subnormal operands and results as zero.
fn flush(x) = if width(x) == 32 { if zext(x, 32)[30:23] == 0 { x & min_signed(x) } else { x } } else { x };

// `vadd_4(a, b, k, 32)` works on each of four 32-bit lanes of `a` and `b`, with the same `k` for all.
for (F, lane) in [
    (vadd, a + b), (vsub, a - b), (vmul, a * b), (vabs, if a < 0 { -a } else { a }), (vneg, -a),
    (vclz, zext(clz(a), w)), (vcls, zext(clz(a ^ a >>s w - 1), w) - 1),
    (vqabs, if a == min_signed(a) { ~a } else if a < 0 { -a } else { a }), (vqneg, if a == min_signed(a) { ~a } else { -a }),
    (vmins, min(a, b)), (vmaxs, max(a, b)), (vminu, if a <u b { a } else { b }), (vmaxu, if a <u b { b } else { a }),
    (vqadds, if sadd_overflows(a, b) { zext(signed_limit(a), w) } else { a + b }),
    (vqaddu, if a + b <u a { a | -1 } else { a + b }),
    (vqsubs, if ssub_overflows(a, b) { zext(signed_limit(a), w) } else { a - b }),
    (vqsubu, if a <u b { a & 0 } else { a - b }),
    (vshls, shift_lane(a, b, 1)), (vshlu, shift_lane(a, b, 0)), (vshl, a << k), (vshrs, a >>s k), (vshru, a >> k),
    (vmovls, sext(zext(a, w / 2), w)), (vmovlu, zext(zext(a, w / 2), w)),
    (vabds, if a < b { b - a } else { a - b }), (vabdu, if a <u b { b - a } else { a - b }),
    (vhadds, zext(s_wide(a) + s_wide(b) + k >> 1, w)), (vhaddu, zext(u_wide(a) + u_wide(b) + k >> 1, w)),
    (vmulhs, smul_high(a, b)), (vmulhu, umul_high(a, b)), (vqdmulh, doubled_high(a, b, k, w)),
    (vmulls, sext(zext(a >> k, w / 2), w) * sext(zext(b >> k, w / 2), w)),
    (vmullu, zext(zext(a >> k, w / 2), w) * zext(zext(b >> k, w / 2), w)),
    (vqmovns, narrowed(a, a, -(1 << w / 2 - 1), low_mask(w / 2 - 1), w)),
    (vqmovnu, narrowed(a, u_wide(a), 0, low_mask(w / 2), w)), (vqmovun, narrowed(a, a, 0, low_mask(w / 2), w)),
    (vmovnt, zext(b, w / 2) ++ zext(a, w / 2)), (vrev, reverse_bytes(a)),
    (vcmp, sext(compare(k, a, b), w / 8)),
    (vfadd, flush(fadd(flush(a), flush(b)))), (vfsub, flush(fsub(flush(a), flush(b)))),
    (vfmul, flush(fmul(flush(a), flush(b)))),
    (vfmin, extreme_float(flush(a), flush(b), flush(a), flush(b), flush(a) | flush(b))),
    (vfmax, extreme_float(flush(a), flush(b), flush(b), flush(a), flush(a) & flush(b))), (vrint, fround(flush(a), k)),
    (vfcmp, sext(fcompare(k, flush(a), flush(b)), w / 8)),
    (vitof, signed_to_float(a, w)), (vutof, unsigned_to_float(a, w)),
    (vftoi, float_to_signed(a, w)), (vftou, float_to_unsigned(a, w)),
    (vfixs, float_to_signed(fmul(fconvert(a, 64), power_of_two(k)), w)),
    (vfixu, float_to_unsigned(fmul(fconvert(a, 64), power_of_two(k)), w)),
    (vunfixs, fconvert(fmul(signed_to_float(a, 64), power_of_two(-k)), w)),
    (vunfixu, fconvert(fmul(unsigned_to_float(a, 64), power_of_two(-k)), w)),
    (vfwiden, fconvert(if k { im(a) } else { re(a) }, w)),
    (vfnarrow, if k { fconvert(b, w / 2) ++ re(a) } else { im(a) ++ fconvert(b, w / 2) }),
    (vscale, scaled_by(a, sext(b[7:0], 32), k & 1, k & 2, k & 4)),
    (vbrsr, if k >= w { reverse_bits(a) } else { reverse_bits(a) >> w - k }),
    (vhsubs, zext(s_wide(a) - s_wide(b) >> 1, w)), (vhsubu, zext(u_wide(a) - u_wide(b) >> 1, w)),
    // These take two lanes as one. `k` is an angle, or says whether to exchange, to round and to subtract.
    (vcadd, if k == 90 { im(a) + re(b) ++ re(a) - im(b) } else { im(a) - re(b) ++ re(a) + im(b) }),
    (vhcadd, if k == 90 { vhadds_1(im(a), re(b), 0, w / 2) ++ vhsubs_1(re(a), im(b), 0, w / 2) }
        else { vhsubs_1(im(a), re(b), 0, w / 2) ++ vhadds_1(re(a), im(b), 0, w / 2) }),
    (vswap, re(a) ++ im(a)), (vswap_twice, re(re(a)) ++ im(re(a)) ++ re(im(a)) ++ im(im(a))),
    (vpart, twice(if k == 0 || k == 180 { re(a) } else { im(a) })),
    (vturn, match k { 0 => a, 90 => re(a) ++ fneg(im(a)), 180 => fneg(im(a)) ++ fneg(re(a)), _ => fneg(re(a)) ++ im(a) }),
    (vqdual, twice(doubled_products(
        if k & 1 { im(a) } else { re(a) }, re(b), if k & 1 { re(a) } else { im(a) }, im(b), k & 4, k >> 1 & 1, w / 2
    ))),
] {
    fn F#_1(a, b, k, w) = lane;
    for (n, m) in doublings {
        fn F#_#n(a, b, k, w) =
            F#_#m(zext(a >> m * w, m * w), zext(b >> m * w, m * w), k, w) ++ F#_#m(zext(a, m * w), zext(b, m * w), k, w);
    }
}
