// What the functions of libgcc, compiler-rt and the C library compute. A `libcall` is proved against these.

for (T, i) in [(s16, hi), (s32, si), (s64, di), (s128, ti)],
    (G, name) in [(G_MUL, mul), (G_SDIV, div), (G_UDIV, udiv), (G_SREM, mod), (G_UREM, umod)] {
    routine "__{name}{i}3" = G T;
}
// The amount of a shift and a count are an `int` at every width, so the other widths are no opcode's.
routine "__ashlsi3" = G_SHL s32;
routine "__lshrsi3" = G_LSHR s32;
routine "__ashrsi3" = G_ASHR s32;
routine "__popcountsi2" = G_CTPOP s32;
routine "__bswapsi2" = G_BSWAP s32;
routine "__bswapdi2" = G_BSWAP s64;

for (T, f) in [(f32, sf), (f64, df), (f128, tf)] {
    for (G, name) in [(G_FADD, add), (G_FSUB, sub), (G_FMUL, mul), (G_FDIV, div)] { routine "__{name}{f}3" = G T; }
    routine "__neg{f}2" = G_FNEG T;
    for (I, i) in [(s32, si), (s64, di), (s128, ti)] {
        routine "__float{i}{f}" = G_SITOFP T, I;
        routine "__floatun{i}{f}" = G_UITOFP T, I;
        routine "__fix{f}{i}" = G_FPTOSI I, T;
        routine "__fixuns{f}{i}" = G_FPTOUI I, T;
    }
}
for (S, s, L, l) in [
    (f16, hf, f32, sf), (f16, hf, f64, df), (f16, hf, f128, tf), (f32, sf, f64, df), (f32, sf, f128, tf), (f64, df, f128, tf),
] {
    routine "__extend{s}{l}2" = G_FPEXT L, S;
    routine "__trunc{l}{s}2" = G_FPTRUNC S, L;
}

// A target whose `long double` is not of quadruple precision declares those functions again.
for (T, suffix) in [(f32, "f"), (f64, ""), (f128, "l"), (f128, "f128")], (G, name) in [
    (G_FSQRT, sqrt), (G_FREM, fmod), (G_FMINNUM, fmin), (G_FMAXNUM, fmax), (G_FMA, fma), (G_FABS, fabs),
    (G_FCOPYSIGN, copysign), (G_FRINT, rint), (G_FNEARBYINT, nearbyint), (G_INTRINSIC_ROUNDEVEN, roundeven),
    (G_FCEIL, ceil), (G_FFLOOR, floor), (G_INTRINSIC_TRUNC, trunc), (G_INTRINSIC_ROUND, round),
] {
    routine "{name}{suffix}" = G T;
}
