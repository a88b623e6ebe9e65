// Floating point, in the default mode: rounding to nearest, with subnormals.

// The name's letter, the assembler's, the `ftype` field, the width and the type.
list precisions = [(S, "s", 0, 32, f32), (D, "d", 1, 64, f64)];

inst FMOVr(out d: FPR, m: FPR) { asm "mov {d}.16b, {m}.16b"  bits 0100 1110 101 m:5 000111 m:5 d:5  does d = m }
inst FZERO(out d: FPR) { asm "movi d{#d}, #0"  bits (0x2f00e400 >> 5):27 d:5  does d = 0 }

for (P, p, ftype, N, T) in precisions {
    for (I, name, code, G, value) in [
        (FMUL, "fmul", 0, G_FMUL, fmul), (FDIV, "fdiv", 1, G_FDIV, fdiv), (FADD, "fadd", 2, G_FADD, fadd), (FSUB, "fsub", 3, G_FSUB, fsub),
    ] {
        inst I#P(out d: FPR, a: FPR, b: FPR) {
            asm  "{name} {p}{#d}, {p}{#a}, {p}{#b}"
            bits 000 11110 ftype:2 1 b:5 code:4 10 a:5 d:5
            does d = fpr(value(zext(a, N), zext(b, N)))
        }
        select float_arithmetic: G:T(a, b) => I#P(a, b);
    }
    for (I, name, code, G, value) in [
        (FABS, "fabs", 1, G_FABS, fabs(x)), (FNEG, "fneg", 2, G_FNEG, fneg(x)), (FSQRT, "fsqrt", 3, G_FSQRT, fsqrt(x)),
        (FRINTP, "frintp", 9, G_FCEIL, fround(x, 1)), (FRINTM, "frintm", 10, G_FFLOOR, fround(x, 2)),
        (FRINTZ, "frintz", 11, G_INTRINSIC_TRUNC, fround(x, 3)), (FRINTA, "frinta", 12, G_INTRINSIC_ROUND, fround(x, 4)),
        (FRINTX, "frintx", 14, G_FRINT, fround(x, 0)), (FRINTI, "frinti", 15, G_FNEARBYINT, fround(x, 0)),
        (FRINTN, "frintn", 8, G_INTRINSIC_ROUNDEVEN, fround(x, 0)),
    ] {
        inst I#P(out d: FPR, a: FPR) {
            asm  "{name} {p}{#d}, {p}{#a}"
            bits 000 11110 ftype:2 1 code:6 10000 a:5 d:5
            does { let x = zext(a, N); d = fpr(value) }
        }
        select float_unary: G:T(a) => I#P(a);
    }
    for (I, name, code, first) in [(FMADD, "fmadd", 0, zext(a, N)), (FMSUB, "fmsub", 1, fneg(zext(a, N)))] {
        inst I#P(out d: FPR, a: FPR, b: FPR, c: FPR) {
            asm  "{name} {p}{#d}, {p}{#a}, {p}{#b}, {p}{#c}"
            bits 000 11111 ftype:2 0 b:5 code:1 c:5 a:5 d:5
            does d = fpr(fma(first, zext(b, N), zext(c, N)))
        }
    }
    for G in [G_FMA, G_FMULADD] {
        select fused_add: G:T(a, b, c) => FMADD#P(a, b, c);
        select fused_subtract: G:T(G_FNEG(a), b, c) => FMSUB#P(a, b, c);
    }

    for (S, r, sf, M, _, Int) in sizes, (X, Z, x, u, from, to, From, To) in [
        (SCVTF, FCVTZS, "s", 0, signed_to_float, float_to_signed, G_SITOFP, G_FPTOSI),
        (UCVTF, FCVTZU, "u", 1, unsigned_to_float, float_to_unsigned, G_UITOFP, G_FPTOUI),
    ] {
        inst X#P#S(out d: FPR, a: GPR) {
            asm  "{x}cvtf {p}{#d}, {r}{#a}"
            bits sf:1 00 11110 ftype:2 1 00 01 u:1 000000 a:5 d:5
            does d = fpr(from(zext(a, M), N))
        }
        inst Z#S#P(out d: GPR, a: FPR) {
            asm  "fcvtz{x} {r}{#d}, {p}{#a}"
            bits sf:1 00 11110 ftype:2 1 11 00 u:1 000000 a:5 d:5
            does d = gpr(to(zext(a, N), M), M)
        }
        select to_float: From:T(a:Int) => X#P#S(a);
        select to_integer: To:Int(a:T) => Z#S#P(a);
    }
}
for (P, T, N) in [(S, f32, 32), (D, f64, 64)], (Size, _, _, M, _, Int) in sizes, (Z, Sign) in [(FCVTZS, signed), (FCVTZU, unsigned)] {
    select saturate_to_integer: saturating_#Sign#Int(a:T, below, least, above, most)
        if are_#Sign#_limits(below, least, above, most, M, N) => Z#Size#P(a);
}

for (To, to, to_code, N, T, From, from, from_code, M, U, G) in [
    (S, "s", 0, 32, f32, H, "h", 3, 16, f16, G_FPEXT), (D, "d", 1, 64, f64, H, "h", 3, 16, f16, G_FPEXT),
    (D, "d", 1, 64, f64, S, "s", 0, 32, f32, G_FPEXT), (S, "s", 0, 32, f32, D, "d", 1, 64, f64, G_FPTRUNC),
    (H, "h", 3, 16, f16, S, "s", 0, 32, f32, G_FPTRUNC), (H, "h", 3, 16, f16, D, "d", 1, 64, f64, G_FPTRUNC),
] {
    inst FCVT#To#From(out d: FPR, a: FPR) {
        asm  "fcvt {to}{#d}, {from}{#a}"
        bits 000 11110 from_code:2 1 0001 to_code:2 10000 a:5 d:5
        does d = fpr(fconvert(zext(a, M), N))
    }
    select change_precision: G:T(a:U) => FCVT#To#From(a);
}

// ---- Between the banks

for (p, S, r, sf, N) in [("s", W, "w", 0, 32), ("d", X, "x", 1, 64)] {
    inst FMOV_from#S(out d: FPR, a: GPR) {
        asm  "fmov {p}{#d}, {r}{#a}"
        bits sf:1 00 11110 0 sf:1 1 00 111 000000 a:5 d:5
        does d = fpr(zext(a, N))
    }
    inst FMOV_to#S(out d: GPR, a: FPR) {
        asm  "fmov {r}{#d}, {p}{#a}"
        bits sf:1 00 11110 0 sf:1 1 00 110 000000 a:5 d:5
        does d = gpr(a, N)
    }
}
inst FMOV_from_high(out d: FPR, old: d, a: GPR) { asm "fmov {d}.d[1], {a}"  bits (0x9eaf):16 000000 a:5 d:5  does d = a ++ old[63:0] }
inst FMOV_to_high(out d: GPR, a: FPR) { asm "fmov {d}, {a}.d[1]"  bits (0x9eae):16 000000 a:5 d:5  does d = a[127:64] }

for (S, T, Int) in [(W, f16, s16), (W, f32, s32), (X, f64, s64)] {
    select bits_to_float: G_BITCAST:T(a:Int) => FMOV_from#S(a);
    select float_to_bits: G_BITCAST:Int(a:T) => FMOV_to#S(a);
}
select join_quad: G_MERGE_VALUES:f128(low:s64, high) => FMOV_from_high(FMOV_fromX(low), high);
select split_quad: G_UNMERGE_VALUES:s64(x:f128) => (FMOV_toX(x), FMOV_to_high(x));

// Other constants are made as integers.
select float_zero: G_FCONSTANT(0) => FZERO();
