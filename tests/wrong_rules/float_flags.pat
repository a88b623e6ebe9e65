// `contract` and `nsz`, and rounding twice.

// Wrong: the product has not allowed fusing.
combine sum_only: contract G_FADD:f32(G_FMUL(a, b), c) => G_FMA(a, b, c);

// Wrong: the sum has not allowed fusing.
combine product_only: G_FADD:f32(contract G_FMUL(a, b), c) => G_FMA(a, b, c);

// Wrong: the flag spreads to the product, which may then be fused.
//! says contract
combine spread_inwards: contract G_FADD:f32(G_FMUL(a, b), c) => contract G_FADD(contract G_FMUL(a, b), c);

// Wrong: the flag spreads to the sum, which may then be fused with whatever gives `c`.
//! says contract
combine spread_outwards: G_FADD:f32(contract G_FMUL(a, b), c) => contract G_FADD(G_FMUL(a, b), c);

// Wrong: the product may now be fused with a sum that uses it.
//! says contract
combine gained_by_product: G_FMUL:f64(a, b) => contract G_FMUL(b, a);

// Wrong: a flag on a negation says nothing of the difference.
//! says contract
combine from_negation: G_FSUB:f32(a, contract G_FNEG(b)) => contract G_FADD(a, b);

// Wrong: a fused product may not be rounded twice.
combine unfused: contract G_FMA:f32(a, b, c) => contract G_FADD(contract G_FMUL(a, b), c);

// Wrong: the target may round once, where the program rounds twice.
combine left_to_target: G_FADD:f32(G_FMUL(a, b), c) => G_FMULADD(a, b, c);

// Wrong: -0 + 0 is 0.
combine plus_zero: contract G_FADD:f32(x, G_FCONSTANT(0)) => x;

// Wrong: the outer sum is exact about its zero: -0 + -0 is -0.
combine zero_outwards: G_FADD:f32(nsz G_FMUL(a, b), c) => nsz G_FADD(G_FMUL(a, b), c);

// Wrong: 1 / -0 is not 1 / 0, though the quotient may have either zero.
combine zero_inwards: nsz G_FDIV:f32(a, G_FMUL(b, c)) => nsz G_FDIV(a, nsz G_FMUL(b, c));

// Wrong: only a zero may have either sign.
combine any_sign: nsz G_FSUB:f32(a, b) => nsz G_FSUB(b, a);

// Wrong: the sum that stays may have `contract`, and so differ from the other.
combine either_sum: G_SELECT:f32(_, G_FADD(a, b), kept @ G_FADD(a, b)) => kept;

// Wrong: the product that stays may have `nsz`.
combine either_product: G_SELECT:f32(_, G_FMUL(a, b), kept @ G_FMUL(a, b)) => kept;

// Wrong: single precision has too few digits for a product of halves and a third, so rounding twice does harm.
lower half_fused unproved "a solver is too slow":
    G_FMA:f16(a, b, c) => G_FPTRUNC(G_FADD(G_FMUL(G_FPEXT:f32(a), G_FPEXT:f32(b)), G_FPEXT:f32(c)));

// Wrong: the same, with a fused product in single precision.
lower half_fused unproved "a solver is too slow":
    G_FMA:f16(a, b, c) => G_FPTRUNC(G_FMA(G_FPEXT:f32(a), G_FPEXT:f32(b), G_FPEXT:f32(c)));

// Wrong: the same, one format up.
lower single_fused unproved "a solver is too slow":
    G_FMA:f32(a, b, c) => G_FPTRUNC(G_FADD(G_FMUL(G_FPEXT:f64(a), G_FPEXT:f64(b)), G_FPEXT:f64(c)));
