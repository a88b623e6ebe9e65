// The opcodes that a function of the C library stands for, with its name for doubles.

list math_functions = [
    (G_FSQRT, sqrt), (G_FREM, fmod), (G_FMINNUM, fmin), (G_FMAXNUM, fmax), (G_FMA, fma), (G_FRINT, rint),
    (G_FNEARBYINT, nearbyint), (G_FCEIL, ceil), (G_FFLOOR, floor), (G_INTRINSIC_TRUNC, trunc), (G_INTRINSIC_ROUND, round),
];
