// The M-profile vector extension: eight registers of 128 bits, and a predicate with one bit for each of their bytes.
//
// The target's `vectors` pass brings vectors of other sizes, masks and reductions to the types and opcodes of these files.

feature mve, mve_float;

register q0..q7: 128 over s0..s31;
register vpr: 16;
class QPR: v4s32 = q0..q7;
class Predicate: s16 = vpr;

types int_vector = v16s8 | v8s16 | v4s32;
types full_vector = int_vector | v4f32;
bank vpr { full_vector => QPR needs mve; }

// The type, the width of a lane, their number, and the size field of encodings.
list lane_sizes = [(v16s8, 8, 16, 0), (v8s16, 16, 8, 1), (v4s32, 32, 4, 2)];
list doublings = [(2, 1), (4, 2), (8, 4), (16, 8)];

fn twice(x) = x ++ x;
fn splat32(x) = twice(twice(x[31:0]));
fn splat16(x) = splat32(twice(x[15:0]));
fn splat8(x) = splat16(twice(x[7:0]));

fn shift_lane(x, by, is_signed) = {
    let n = sext(by[7:0], 32);
    if n >= 0 { x << n } else if is_signed { x >>s -n } else { x >> -n }
};
// Vector floats take subnormal operands and results as zero.
fn flush(x) = if x[30:23] == 0 { x & 0x8000_0000 } else { x };

// `vadd_4(a, b, k, 32)` works on each of four 32-bit lanes of `a` and `b`, with the same `k` for all.
for (F, lane) in [
    (vadd, a + b), (vsub, a - b), (vmul, a * b), (vabs, if a < 0 { -a } else { a }), (vneg, -a),
    (vclz, zext(clz(a), w)),
    (vmins, min(a, b)), (vmaxs, max(a, b)), (vminu, if a <u b { a } else { b }), (vmaxu, if a <u b { b } else { a }),
    (vqadds, if sadd_overflows(a, b) { zext(signed_limit(a), w) } else { a + b }),
    (vqaddu, if a + b <u a { a | -1 } else { a + b }),
    (vqsubs, if ssub_overflows(a, b) { zext(signed_limit(a), w) } else { a - b }),
    (vqsubu, if a <u b { a & 0 } else { a - b }),
    (vshls, shift_lane(a, b, 1)), (vshlu, shift_lane(a, b, 0)), (vshl, a << k), (vshrs, a >>s k), (vshru, a >> k),
    (vmovls, sext(zext(a, w / 2), w)), (vmovlu, zext(zext(a, w / 2), w)),
    (vcmp, sext(compare(k, a, b), w / 8)),
    (vfadd, flush(fadd(flush(a), flush(b)))), (vfsub, flush(fsub(flush(a), flush(b)))),
    (vfmul, flush(fmul(flush(a), flush(b)))),
    (vfcmp, sext(fcompare(k, flush(a), flush(b)), 4)),
    (vitof, signed_to_float(a, 32)), (vutof, unsigned_to_float(a, 32)),
    (vftoi, float_to_signed(a, 32)), (vftou, float_to_unsigned(a, 32)),
] {
    fn F#_1(a, b, k, w) = lane;
    for (n, m) in doublings {
        fn F#_#n(a, b, k, w) =
            F#_#m(zext(a >> m * w, m * w), zext(b >> m * w, m * w), k, w) ++ F#_#m(zext(a, m * w), zext(b, m * w), k, w);
    }
}
