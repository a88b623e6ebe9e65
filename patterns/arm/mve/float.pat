// Lanes of floats. Single precision flushes subnormals to zero, which no generic opcode does, so these have their own.

fn signs(w) = splat(zext(1 << w - 1, 32), w);

// What the `vectors` pass puts in the place of each generic opcode.
for (G, I) in [
    (FADD, VFADD), (FSUB, VFSUB), (FMUL, VFMUL), (FMA, VFMA), (FMULADD, VFMA), (FMINNUM, VFMIN), (FMAXNUM, VFMAX),
    (FRINT, VFRINTX), (FCEIL, VFRINTP), (FFLOOR, VFRINTM),
    (INTRINSIC_ROUNDEVEN, VFRINTN), (INTRINSIC_TRUNC, VFRINTZ), (INTRINSIC_ROUND, VFRINTA),
] {
    variant flushing: G_#G => G_ARM_#I;
}

for (I, F, name, code, scalar_code) in [
    (VFADD, vfadd, "vadd", 0b00_0, 0b0_0_1111_0100), (VFSUB, vfsub, "vsub", 0b01_0, 0b0_1_1111_0100),
    (VFMUL, vfmul, "vmul", 0b10_1, 0b1_0_1110_0110),
] {
    op G_ARM_#I<V: float_vector>(out d: V, a: V, b: V) { does d = if width(a) == 16 { F#_8(a, b, 0, 16) } else { F#_4(a, b, 0, 32) } }
    legalize G_ARM_#I { legal; }
    for (T, w, n, is_half, H) in float_sizes {
        inst I#H(out d: QPR, a: QPR, b: QPR) {
            asm  "{name}.f{w} {d}, {a}, {b}"
            bits 111 code[2] 1111 00 code[1] is_half:1 a:3 0  d:3 0 1101 010 code[0] b:3 0
            does d = F#_#n(a, b, 0, w)  lanes w apart  needs mve_float
        }
        inst I#r#H(out d: QPR, a: QPR, x: GPR) {
            asm  "{name}.f{w} {d}, {a}, {x}"
            bits 111 is_half:1 1110 0011 a:3 scalar_code[9]  d:3 scalar_code[8:0] x:4
            does d = F#_#n(a, splat#w(x), 0, w)  lanes w apart  needs mve_float
        }
        inst I#H#_t(out d: QPR, old: d, a: QPR, b: QPR, p: Predicate) {
            asm  "{name}t.f{w} {d}, {a}, {b}"
            bits 111 code[2] 1111 00 code[1] is_half:1 a:3 0  d:3 0 1101 010 code[0] b:3 0
            does d = by_predicate(p, F#_#n(a, b, 0, w), old)  lanes w apart  needs mve_float
        }
        variant merging: I#H => I#H#_t;
        inst I#r#H#_t(out d: QPR, old: d, a: QPR, x: GPR, p: Predicate) {
            asm  "{name}t.f{w} {d}, {a}, {x}"
            bits 111 is_half:1 1110 0011 a:3 scalar_code[9]  d:3 scalar_code[8:0] x:4
            does d = by_predicate(p, F#_#n(a, splat#w(x), 0, w), old)  lanes w apart  needs mve_float
        }
        variant merging: I#r#H => I#r#H#_t;
        select vector_float: G_ARM_#I:T(a, b) => I#H(a, b);
        select vector_float_with_scalar: G_ARM_#I:T(a, G_ARM_SPLAT(x)) => I#r#H(a, x);
    }
}

for (T, w, n, is_half, H) in float_sizes {
    inst VFABD#H(out d: QPR, a: QPR, b: QPR) {
        asm  "vabd.f{w} {d}, {a}, {b}"
        bits 1111 1111 001 is_half:1 a:3 0  d:3 0 1101 0100 b:3 0
        does d = vfsub_#n(a, b, 0, w) & ~signs(w)  lanes w apart  needs mve_float
    }
    select vector_float_distance: G_FABS:T(difference @ G_ARM_VFSUB(a, b)) if one_use(difference) => VFABD#H(a, b);
}

// Only the second operand can come from a core register.
for I in [VFADD, VFMUL], (T, _, _, _, H) in float_sizes {
    select vector_float_with_first_scalar over vector_float_with_scalar: G_ARM_#I:T(G_ARM_SPLAT(x), b) => I#r#H(b, x);
}

for (I, F, name, code) in [(VFMAX, vfmax, "vmaxnm", 0), (VFMIN, vfmin, "vminnm", 1)] {
    op G_ARM_#I<V: float_vector>(out d: V, a: V, b: V) { does d = if width(a) == 16 { F#_8(a, b, 0, 16) } else { F#_4(a, b, 0, 32) } }
    legalize G_ARM_#I { legal; }
    for (T, w, n, is_half, H) in float_sizes {
        inst I#H(out d: QPR, a: QPR, b: QPR) {
            asm  "{name}.f{w} {d}, {a}, {b}"
            bits 1111 1111 00 code:1 is_half:1 a:3 0  d:3 0 1111 0101 b:3 0
            does d = F#_#n(a, b, 0, w)  lanes w apart  needs mve_float
        }
        select vector_float_extreme: G_ARM_#I:T(a, b) => I#H(a, b);
    }
    for (T, w, n, is_half, H) in float_sizes, value in [F#_#n(c & ~signs(w), a & ~signs(w), 0, w)] {
        inst I#A#H(out d: QPR, c: d, a: QPR) {
            asm  "{name}a.f{w} {d}, {a}"
            bits 111 is_half:1 1110 0011 1111  d:3 code:1 1110 1000 a:3 1
            does d = value  lanes w apart  needs mve_float
        }
        inst I#A#H#_t(out d: QPR, c: d, a: QPR, p: Predicate) {
            asm  "{name}at.f{w} {d}, {a}"
            bits 111 is_half:1 1110 0011 1111  d:3 code:1 1110 1000 a:3 1
            does d = by_predicate(p, value, c)  lanes w apart  needs mve_float
        }
        variant merging: I#A#H => I#A#H#_t;
        select vector_float_extreme_size: G_ARM_#I:T(G_FABS(c), G_FABS(a)) => I#A#H(c, a);
    }
}
for (I, name, code, mode) in [
    (VFRINTX, "x", 0b001, 0), (VFRINTP, "p", 0b111, 1), (VFRINTM, "m", 0b101, 2), (VFRINTZ, "z", 0b011, 3),
    (VFRINTA, "a", 0b010, 4), (VFRINTN, "n", 0b000, 0),
] {
    op G_ARM_#I<V: float_vector>(out d: V, a: V) { does d = if width(a) == 16 { vrint_8(a, a, mode, 16) } else { vrint_4(a, a, mode, 32) } }
    legalize G_ARM_#I { legal; }
    for (T, w, n, is_half, H) in float_sizes {
        inst I#H(out d: QPR, a: QPR) {
            asm  "vrint{name}.f{w} {d}, {a}"
            bits 1111 1111 1011 (w / 16):2 10  d:3 0 01 code:3 100 a:3 0
            does d = vrint_#n(a, a, mode, w)  lanes w apart  needs mve_float
        }
        select vector_round: G_ARM_#I:T(a) => I#H(a);
    }
}

fn vfma_1(a, b, c) = flush(fma(flush(a), flush(b), flush(c)));
fn fused_1(a, b, c, w) = vfma_1(zext(a, w), zext(b, w), zext(c, w));
for (n, m) in doublings {
    fn fused_#n(a, b, c, w) = fused_#m(a >> m * w, b >> m * w, c >> m * w, w) ++ fused_#m(a, b, c, w);
}
op G_ARM_VFMA<V: float_vector>(out d: V, a: V, b: V, c: V) {
    commutes a, b  does d = if width(a) == 16 { fused_8(a, b, c, 16) } else { fused_4(a, b, c, 32) }
}
legalize G_ARM_VFMA { legal; }

for (T, w, n, is_half, H) in float_sizes {
    inst VFMAQ#H(out d: QPR, c: d, a: QPR, b: QPR) {
        asm  "vfma.f{w} {d}, {a}, {b}"
        bits 1110 1111 000 is_half:1 a:3 0  d:3 0 1100 0101 b:3 0
        does d = fused_#n(a, b, c, w)  lanes w apart  needs mve_float
    }
    inst VFMAQ#H#_t(out d: QPR, c: d, a: QPR, b: QPR, p: Predicate) {
        asm  "vfmat.f{w} {d}, {a}, {b}"
        bits 1110 1111 000 is_half:1 a:3 0  d:3 0 1100 0101 b:3 0
        does d = by_predicate(p, fused_#n(a, b, c, w), c)  lanes w apart  needs mve_float
    }
    variant merging: VFMAQ#H => VFMAQ#H#_t;
    for (I, name, code, value) in [
        (VFMAQr, "vfma", 0, fused_#n(a, splat#w(x), c, w)), (VFMASQr, "vfmas", 1, fused_#n(c, a, splat#w(x), w)),
    ] {
        inst I#H(out d: QPR, c: d, a: QPR, x: GPR) {
            asm  "{name}.f{w} {d}, {a}, {x}"
            bits 111 is_half:1 1110 0011 a:3 1  d:3 code:1 1110 0100 x:4
            does d = value  lanes w apart  needs mve_float
        }
        inst I#H#_t(out d: QPR, c: d, a: QPR, x: GPR, p: Predicate) {
            asm  "{name}t.f{w} {d}, {a}, {x}"
            bits 111 is_half:1 1110 0011 a:3 1  d:3 code:1 1110 0100 x:4
            does d = by_predicate(p, value, c)  lanes w apart  needs mve_float
        }
        variant merging: I#H => I#H#_t;
    }
    select vector_fused: G_ARM_VFMA:T(a, b, c) => VFMAQ#H(c, a, b);
    select vector_fused_by_scalar: G_ARM_VFMA:T(a, G_ARM_SPLAT(x), c) => VFMAQr#H(c, a, x);
    // The addend of the form above is overwritten, so a splat there would have to be copied each time.
    select vector_fused_plus_scalar over vector_fused_by_scalar: G_ARM_VFMA:T(a, b, G_ARM_SPLAT(x)) => VFMASQr#H(a, b, x);

    for (I, name, code, value) in [
        (VFABS, "vabs.f{w}", 0b0_10, a & ~signs(w)), (VFNEG, "vneg.f{w}", 0b0_11, a ^ signs(w)),
        (VITOF, "vcvt.f{w}.s{w}", 0b1_00, vitof_#n(a, a, 0, w)), (VUTOF, "vcvt.f{w}.u{w}", 0b1_01, vutof_#n(a, a, 0, w)),
        (VFTOI, "vcvt.s{w}.f{w}", 0b1_10, vftoi_#n(a, a, 0, w)), (VFTOU, "vcvt.u{w}.f{w}", 0b1_11, vftou_#n(a, a, 0, w)),
    ] {
        inst I#H(out d: QPR, a: QPR) {
            asm  "{name} {d}, {a}"
            bits 1111 1111 1011 (w / 16):2 code[2] 1  d:3 0 011 code[1:0] 100 a:3 0
            does d = value  lanes w apart  needs mve_float
        }
    }
    for Whole in [v#n#s#w] {
        for (G, I, To, From) in [
            (G_FABS, VFABS, T, T), (G_FNEG, VFNEG, T, T), (G_SITOFP, VITOF, T, Whole),
            (G_UITOFP, VUTOF, T, Whole), (G_FPTOSI, VFTOI, Whole, T), (G_FPTOUI, VFTOU, Whole, T),
        ] {
            select vector_float_unary: G:To(a:From) => I#H(a);
        }
        legalize G_FABS, G_FNEG { legal T if has(mve_float); }
        legalize G_SITOFP, G_UITOFP { legal T, Whole if has(mve_float); }
        legalize G_FPTOSI, G_FPTOUI { legal Whole, T if has(mve_float); }
    }
}
