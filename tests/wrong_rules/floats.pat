// Zeros, infinities, NaNs and rounding.

// Wrong: -0 + 0 is 0.
combine plus_zero: G_FADD:f32(x, G_FCONSTANT(0)) => x;

// Wrong: 0 - 0 is 0, and its negation is -0.
combine negate: G_FSUB:f32(G_FCONSTANT(0), x) => G_FNEG(x);

// Wrong: infinity minus itself is a NaN.
combine itself: G_FSUB:f32(x, x) => 0;

// Wrong: a NaN is not equal to itself.
combine reflexive: G_FCMP(oeq, x:f32, x) => 1;

// Wrong: the opposite of an ordered comparison is unordered.
combine inverted: G_XOR(G_FCMP(olt, a:f32, b), 1) => G_FCMP(oge, a, b);

// Wrong: the zeros are equal, and their bits are not.
combine by_bits: G_FCMP(oeq, x:f32, G_FCONSTANT(0)) => G_ICMP(eq, G_BITCAST:s32(x), 0);

// Wrong: -0 is not below 0, and keeps its sign.
combine magnitude: G_FABS:f32(x) => G_SELECT(G_FCMP(olt, x, 0), G_FNEG(x), x);

// Wrong: the minimum of a number and a quiet NaN is the number.
combine least: G_FMINNUM:f32(a, b) => G_SELECT(G_FCMP(olt, a, b), a, b);

// Wrong: a negation keeps the bits of a NaN, and arithmetic need not.
combine by_product: G_FNEG:f32(x) => G_FMUL(x, 0xbf800000);

// Wrong: arithmetic may give any NaN, not the one that the pattern names.
combine some_nan: G_FCONSTANT:f32(0x7fc00000) => G_FDIV(G_FCONSTANT:f32(0), 0);

// Wrong: likewise, where the NaN is then read as an integer.
combine nan_bits: G_CONSTANT:s32(0x7fc00000) => G_BITCAST(G_FDIV:f32(G_FCONSTANT:f32(0), 0));

// Wrong: arithmetic need not keep the payload of a quiet NaN.
combine quiet: G_BITCAST:f32(G_OR:s32(x, 0x7fc00000)) => G_FADD(G_BITCAST:f32(G_OR(x, 0x7fc00000)), 0);

// Wrong: the sign of a computed NaN is anything, and the result takes it for a number.
combine sign_of_nan: G_FABS:f32(x) => G_FCOPYSIGN(x, G_FMUL(G_FABS(x), G_FABS(x)));

// Wrong: a signalling NaN does not come back from a wider format as it went.
combine round_trip: G_FNEG:f32(G_FNEG(x)) => G_FPTRUNC(G_FPEXT:f64(x));

// Wrong: a word has more digits than a float.
combine through_float: G_FPTOSI:s32(G_SITOFP:f32(x:s32)) => x;

// Wrong: rounding twice differs from rounding once.
combine by_steps: G_FPTRUNC:f16(x:f64) => G_FPTRUNC(G_FPTRUNC:f32(x));

// Wrong: a third has no exact reciprocal.
combine third: G_FDIV:f32(x, G_FCONSTANT(0x40400000)) => G_FMUL(x, 0x3eaaaaab);

// Wrong: `rint` follows the rounding mode, and `roundeven` does not.
//! says rounding mode
combine fixed_mode: G_FRINT:f32(x) => G_INTRINSIC_ROUNDEVEN(x);

// Wrong: `nearbyint` raises no inexact exception, and `rint` does.
//! says rounding mode
combine raises: G_FNEARBYINT:f32(x) => G_FRINT(x);

// Wrong: a half rounds to even in one, and away from zero in the other.
combine ties: G_INTRINSIC_ROUND:f32(x) => G_INTRINSIC_ROUNDEVEN(x);
