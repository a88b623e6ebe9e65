// Shifts of lanes that only intrinsics ask for.

// By the low byte of each lane of `b`, and to the right if that is negative. `arithmetic.pat` has the plain instruction.
for (X, x, u) in [(S, "s", 0), (U, "u", 1)] {
    for (I, name, rounds, saturates) in [(VRSHL, "vrshl", 1, 0), (VQSHL, "vqshl", 0, 1), (VQRSHL, "vqrshl", 1, 1)],
        how in [u + 2 * rounds + 4 * saturates] {
        op G_ARM_#I#X<V: int_vector>(out d: V, a: V, b: V) { is lanewise  does d = vscale_1(a, b, how, width(a)) }
        for (_T, w, n, size) in lane_sizes {
            inst I#X#_#w(out d: QPR, a: QPR, b: QPR) {
                asm  "{name}.{x}{w} {d}, {a}, {b}"
                bits 111 u:1 1111 00 size:2 b:3 0  d:3 0 010 rounds:1 010 saturates:1 a:3 0
                does d = vscale_#n(a, b, how, w)  lanes w apart  needs mve
            }
        }
    }
    op G_ARM_VSHL#X<V: int_vector>(out d: V, a: V, b: V) { is lanewise  does d = shift_lane(a, b, !u) }
    for I in [VSHL, VRSHL, VQSHL, VQRSHL] {
        legalize G_ARM_#I#X { legal if has(mve); }
        for (T, w, _n, _size) in lane_sizes { select vector_scale: G_ARM_#I#X:T(a, b) => I#X#_#w(a, b); }
    }
    for (T, w, n, size) in lane_sizes, (I, name, rounds, value) in [
        (VQSHL, "vqshl", 0, vscale_#n(a, splat#w(by), u + 4, w)), (VQRSHL, "vqrshl", 1, vscale_#n(a, splat#w(by), u + 6, w)),
    ] {
        inst I#X#r_#w(out d: QPR, a: d, by: GPR) {
            asm  "{name}.{x}{w} {d}, {by}"
            bits 111 u:1 1110 0011 size:2 rounds:1 1  d:3 1 1110 1110 by:4
            does d = value  lanes w apart  needs mve
        }
        select vector_scale_by_scalar: G_ARM_#I#X:T(a, G_ARM_SPLAT(by)) if one_use(a) => I#X#r_#w(a, by);
    }
}

// The low bits of each lane in reverse.
for (T, w, n, size) in lane_sizes, value in [vbrsr_#n(a, a, zext(count[7:0], 32), w)] {
    inst VBRSR#w(out d: QPR, a: QPR, count: GPR) {
        asm  "vbrsr.{w} {d}, {a}, {count}"
        bits 1111 1110 00 size:2 a:3 1  d:3 1 1110 0110 count:4
        does d = value  lanes w apart  needs mve
    }
    op G_ARM_VBRSR#w<V: T, N: s32>(out d: V, a: V, count: N) { does d = value }
    legalize G_ARM_VBRSR#w { legal if has(mve); }
    select vector_reverse_bits: G_ARM_VBRSR#w(a, count) => VBRSR#w(a, count);
}

// The whole register, with a word for the bits that come in and go out.
for meaning in [{ d = a << k | zext(carry, 128) & ~(zext(-1, 128) << k); spilled = zext(a >> 128 - k, 32) }] {
    inst VSHLC(out d: QPR, out spilled: GPR, a: d, carry: spilled, k: long_shift) {
        asm  "vshlc {d}, {spilled}, #{k}"
        bits 1110 1110 101 k:5  d:3 0 1111 1100 spilled:4
        does meaning  lanes 32 across  needs mve
    }
    op G_ARM_VSHLC<V: v4s32, T: s32>(out d: V, out spilled: T, a: V, carry: T, k: long_shift) { does meaning }
}
legalize G_ARM_VSHLC { legal if has(mve); }
select vector_shift_whole: G_ARM_VSHLC(a, carry, k) => VSHLC(a, carry, k);
