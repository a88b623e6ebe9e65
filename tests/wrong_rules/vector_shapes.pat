// Rules that are right for some vectors, and wrong for other lane widths or counts.

// Wrong: lanes may have other than 32 bits.
combine magnitude: G_ABS:other_vector(x) => { let sign = G_ASHR(x, 31); G_SUB(G_XOR(x, sign), sign) };

// Wrong: lanes may have 17 bits.
//! says s17
combine shifted_out: G_SHL:vector(G_SHL(x, 8), 8) if width(x) in 9..18 => 0;

// Wrong: lanes may have one bit, where a shift by one is too long.
//! says s1
combine doubled: G_ADD:vector(x, x) => G_SHL(x, 1);

// Wrong: lanes may have 256 bits, whose count does not fit in eight.
//! unknown
combine small_count: G_CTPOP:vector(x) if width(x) > 8 => G_ZEXT_INREG(G_CTPOP(x), 8);

// Wrong: the same for integers of every size, where vectors are only among the types.
//! says s17
types some = int | vector;
combine mixed: d @ G_TRUNC:some(G_SHL(x:some, 8)) if width(d) <= 8 || width(x) == 17 => 0;

// Wrong: a vector of three quadruple floats is an odd one too.
combine short_sign: G_FABS:odd_vector(G_FNEG(x)) if width(x) == 128 => x;

// Wrong: the sum of three equal lanes is not that of four.
combine four_lanes: G_VECREDUCE_ADD(ones @ G_OR:vector(G_AND(_, 0), 1)) if lanes(ones) in 3..5 && width(ones) == 8 => 4;

// Wrong: five lanes are in no sample.
combine five_lanes: G_VECREDUCE_ADD(ones @ G_OR:vector(G_AND(_, 0), 1)) if lanes(ones) in 2..9 && width(ones) == 8
    => if lanes(ones) == 5 { 4 } else { lanes(ones) };

// Wrong: 256 lanes of one wrap to zero in a byte.
combine never_zero: G_ICMP(eq, G_VECREDUCE_ADD:s8(G_OR:vector(G_AND(_, 0), 1)), 0) => 0;

// Wrong: with 32 lanes, there are more than 16.
combine few_lanes: G_ICMP(ugt, G_VECREDUCE_ADD:s8(G_AND:v32s8(_, 1)), 16) => 0;

// Wrong: with 100 lanes, it shifts.
combine by_count: G_ADD:vector(x, 0) if width(x) > 1 => G_SHL(x, if lanes(x) == 100 { 1 } else { 0 });

// Wrong: a carry crosses from one lane of 8 bits into the next.
combine other_lanes: G_BITCAST:v4s16(G_ADD:v8s8(a, b)) => G_ADD(G_BITCAST:v4s16(a), G_BITCAST:v4s16(b));

// Wrong: one condition for all lanes is not a mask, and the arms are exchanged.
combine one_condition: G_SELECT:v4s32(G_XOR(c:s1, 1), a, b) => G_SELECT(c, a, b);

// Wrong: a legalisation rule on any vector may meet lanes of one bit.
//! unknown
lower twice: G_ADD:vector(x, x) => G_SHL(x, 1);

// Wrong: the same, where only lanes of 9 bits go wrong.
//! unknown
lower negated: G_SUB:odd_vector(a, b) => G_ADD(G_ADD(a, G_XOR(b, -1)), if width(a) == 9 { 0 } else { 1 });
