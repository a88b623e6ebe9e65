// Conversions of lanes that only intrinsics ask for. Those to integers saturate, where a generic opcode gives poison.

for (T, w, n, is_half, H) in float_sizes, Whole in [v#n#s#w] {
    imm fraction#w range 1..w + 1;
    for (X, x, u, Plain, plain) in [(S, s, 0, VFTOI, vftoi), (U, u, 1, VFTOU, vftou)] {
        for (I, F, To, From, to, from, is_fixed) in [(VFIX, vfix, Whole, T, x, f, 1), (VUNFIX, vunfix, T, Whole, f, x, 0)] {
            inst I#X#w(out d: QPR, a: QPR, k: fraction#w) {
                asm  "vcvt.{to}{w}.{from}{w} {d}, {a}, #{k}"
                bits 111 u:1 1111 10 (64 - k):6  d:3 0 11 (!is_half):1 is_fixed:1 0101 a:3 0
                does d = F#x#_#n(a, a, k, w)  lanes w apart  needs mve_float
            }
            op G_ARM_#I#X#w<V: To, W: From>(out d: V, a: W, k: fraction#w) { does d = F#x#_#n(a, a, k, w) }
            legalize G_ARM_#I#X#w { legal if has(mve_float); }
            select vector_fixed_point: G_ARM_#I#X#w(a, k) => I#X#w(a, k);
        }
        op G_ARM_VWHOLE#X#w<V: Whole, W: T>(out d: V, a: W) { is lanewise  does d = plain#_1(a, a, 0, w) }
        legalize G_ARM_VWHOLE#X#w { legal if has(mve_float); }
        select vector_to_whole: G_ARM_VWHOLE#X#w(a) => Plain#H(a);

        for (Mode, letter, code, mode) in [(A, "a", 0, 4), (N, "n", 1, 0), (P, "p", 2, 1), (M, "m", 3, 2)] {
            inst VCVT#Mode#X#w(out d: QPR, a: QPR) {
                asm  "vcvt{letter}.{x}{w}.f{w} {d}, {a}"
                bits 1111 1111 1011 (w / 16):2 11  d:3 0 00 code:2 u:1 100 a:3 0
                does { let whole = vrint_#n(a, a, mode, w); d = plain#_#n(whole, whole, 0, w) }  lanes w apart  needs mve_float
            }
            select vector_round_to_whole: G_ARM_VWHOLE#X#w(G_ARM_VFRINT#Mode(a)) => VCVT#Mode#X#w(a);
        }
    }
}

// Between single precision and the bottom or the top half of its lanes. GNU as 2.40 encodes the wrong registers for
// these, so it gets numbers.
for (Part, part, is_top) in [(B, "b", 0), (T, "t", 1)] {
    inst VFWIDEN#Part(out d: QPR, a: QPR) {
        asm  ".inst.w 0xfe3f{is_top}e01 + ({#d} << 13) + ({#a} << 1) @ vcvt{part}.f32.f16 {d}, {a}"
        bits 1111 1110 0011 1111  d:3 is_top:1 1110 0000 a:3 1
        does d = vfwiden_4(a, a, is_top, 32)  lanes 32 apart  needs mve_float
    }
    inst VFNARROW#Part(out d: QPR, old: d, a: QPR) {
        asm  ".inst.w 0xee3f{is_top}e01 + ({#d} << 13) + ({#a} << 1) @ vcvt{part}.f16.f32 {d}, {a}"
        bits 1110 1110 0011 1111  d:3 is_top:1 1110 0000 a:3 1
        does d = vfnarrow_4(old, a, is_top, 32)  lanes 32 apart  needs mve_float
    }
    op G_ARM_VFWIDEN#Part<V: v4f32, W: v8f16>(out d: V, a: W) { does d = vfwiden_4(a, a, is_top, 32) }
    op G_ARM_VFNARROW#Part<V: v8f16, W: v4f32>(out d: V, old: V, a: W) { does d = vfnarrow_4(old, a, is_top, 32) }
    legalize G_ARM_VFWIDEN#Part, G_ARM_VFNARROW#Part { legal if has(mve_float); }
    select vector_widen_halves: G_ARM_VFWIDEN#Part(a) => VFWIDEN#Part(a);
    select vector_narrow_to_halves: G_ARM_VFNARROW#Part(old, a) => VFNARROW#Part(old, a);
}
