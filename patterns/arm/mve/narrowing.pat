// Narrowing: each lane goes into the bottom or the top half of a lane, whose other half stays.

types wide_lanes = v8s16 | v4s32;
list halved_lanes = [(v8s16, 16, 8), (v4s32, 32, 4)];

/// The bottom half of each lane of `b`, above that of `a`.
op G_ARM_VMOVNT<V: wide_lanes>(out d: V, a: V, b: V) {
    does d = if width(a) == 16 { vmovnt_8(a, b, 0, 16) } else { vmovnt_4(a, b, 0, 32) }
}
legalize G_ARM_VMOVNT { legal; }

// Signed, unsigned, or from signed to unsigned.
list saturations = [
    (NS, vqmovns, "n", "s", 0, 0, G_ASHR), (NU, vqmovnu, "n", "u", 1, 0, G_LSHR), (UN, vqmovun, "un", "s", 0, 1, G_ASHR),
];
for (X, F, _, _, _, _, _) in saturations {
    /// Each lane is saturated into its own bottom half.
    op G_ARM_VQMOV#X<V: wide_lanes | other_vector>(out d: V, a: V) { is lanewise  does d = F#_1(a, a, 0, width(a)) }
    legalize G_ARM_VQMOV#X { legal wide_lanes; }
}

for (V, w, n, half) in [(v8s16, 16, 8, 8), (v4s32, 32, 4, 16)] {
    imm half_shift#w range 1..half + 1;
    fn into_B#w(old, x) = vmovnt_#n(x, vshru_#n(old, old, half, w), 0, w);
    fn into_T#w(old, x) = vmovnt_#n(old, x, 0, w);
    pattern put_B#w(old, x) { G_ARM_VMOVNT:V(x, G_LSHR(old, G_ARM_SPLAT(half))); }
    pattern put_T#w(old, x) { G_ARM_VMOVNT:V(old, x); }

    inst VMOVNT_#w(out d: QPR, old: d, a: QPR) {
        asm  "vmovnt.i{w} {d}, {a}"
        bits 1111 1110 0011 0 (w == 32):1 01  d:3 1 1110 1000 a:3 1
        does d = into_T#w(old, a)  lanes w apart  needs mve
    }
    select vector_join_halves: put_T#w(old, a) => VMOVNT_#w(old, a);

    for (Part, part, is_top) in [(B, "b", 0), (T, "t", 1)] {
        inst VSHRN#Part#_#w(out d: QPR, old: d, a: QPR, k: half_shift#w) {
            asm  "vshrn{part}.i{w} {d}, {a}, #{k}"
            bits 1110 1110 10 (w - k):6  d:3 is_top:1 1111 1100 a:3 1
            does d = into_#Part#w(old, vshru_#n(a, a, k, w))  lanes w apart  needs mve
        }
        select vector_shift_halves#Part: put_#Part#w(old, shifted_down(a, G_ARM_SPLAT(const k))) => VSHRN#Part#_#w(old, a, k);

        for (X, F, name, x, u, to_unsigned, SHIFT) in saturations {
            inst VQMOV#X#Part#_#w(out d: QPR, old: d, a: QPR) {
                asm  "vqmov{name}{part}.{x}{w} {d}, {a}"
                bits 111 u:1 1110 0011 0 (w == 32):1 (!to_unsigned):1 1  d:3 is_top:1 1110 to_unsigned:1 000 a:3 1
                does d = into_#Part#w(old, F#_#n(a, a, 0, w))  lanes w apart  needs mve
            }
            // GNU as 2.40 encodes these as the forms that round, so it gets numbers.
            inst VQSHR#X#Part#_#w(out d: QPR, old: d, a: QPR, k: half_shift#w) {
                asm  ".inst.w 0xee80{is_top}f40 + ({u} << 28) + ({to_unsigned} << 7) + (({w} - {k}) << 16) + ({#d} << 13) + ({#a} << 1) @ vqshr{name}{part}.{x}{w} {d}, {a}, #{k}"
                bits 111 u:1 1110 10 (w - k):6  d:3 is_top:1 1111 to_unsigned:1 100 a:3 0
                does { let shifted = vshr#x#_#n(a, a, k, w); d = into_#Part#w(old, F#_#n(shifted, shifted, 0, w)) }
                lanes w apart  needs mve
            }
            select vector_saturate_into#Part: put_#Part#w(old, G_ARM_VQMOV#X(a)) => VQMOV#X#Part#_#w(old, a);
            select vector_shift_into#Part: put_#Part#w(old, G_ARM_VQMOV#X(SHIFT(a, G_ARM_SPLAT(const k)))) => VQSHR#X#Part#_#w(old, a, k);
        }
    }
    for (X, F, name, x, u, to_unsigned, _shift) in saturations {
        inst VQMOV#X#_#w(out d: QPR, a: d) {
            asm  "vqmov{name}b.{x}{w} {d}, {a}"
            bits 111 u:1 1110 0011 0 (w == 32):1 (!to_unsigned):1 1  d:3 0 1110 to_unsigned:1 000 a:3 1
            does d = F#_#n(a, a, 0, w)  lanes w apart  needs mve
        }
        select vector_saturate: G_ARM_VQMOV#X:V(a) => VQMOV#X#_#w(a);
    }
}
