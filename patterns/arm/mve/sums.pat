// Sums across lanes, and the accumulators of loops. These apply before the `vectors` pass splits wide vectors.

// ---- One instruction extends lanes, multiplies them and adds them to a number

fn fits_register(x) = lanes(x) in [4, 8, 16] && width(x) in [8, 16, 32] && lanes(x) * width(x) <= 128;

// Where only some `terms` count, `first` is `a` with zeros in the other lanes, and `second` is `b` with no poison.
pattern counted(terms, a, b, first, second) {
    terms with first = a, second = b;
    G_SELECT(mask:any, terms, 0) with first = G_SELECT(mask, a, 0), second = G_FREEZE(b);
}

/// Integers that leave a part of a register empty. No other lanes have eight bits.
types few_bytes = odd_vector | v8s8;
pattern few_integers(a) { a:few_bytes if width(a) == 8; a:v4s16; }

for (X, EXT) in [(S, G_SEXT), (U, G_ZEXT)] {
    pattern X#_products(a, b) {
        G_MUL:vector(EXT(a), EXT(b));
        EXT:vector(exact_product @ G_MUL(EXT(a), EXT(b))) if width(a) + width(b) <= width(exact_product);
    }
    combine sum_extended over sum_plain_products: G_VECREDUCE_ADD:total(counted(EXT:vector(a), a, a, first, _second))
        if fits_register(a) && has(mve) => G_ARM_VADDV#X(0, first);
    combine sum_extended_products: G_VECREDUCE_ADD:total(counted(X#_products(a, b), a, b, first, second))
        if fits_register(a) && has(mve) => G_ARM_VMLAV#X(0, first, second);
    combine sum_mixed_products over sum_extended_products: G_VECREDUCE_ADD:total(counted(X#_products(a, b), a, b, first, second))
        if fits_register(b) && width(a) >= 8 && width(a) < width(b) && has(mve) => G_ARM_VMLAV#X(0, EXT:b(first), second);

    for (T, w, n) in halved_lanes {
        combine fill_for_sum: G_ARM_VADDV#X(c, few_integers(a)) if fits_register(a) && lanes(a) == n => G_ARM_VADDV#X(c, EXT:T(a));
        combine fill_for_products: G_ARM_VMLAV#X(c, few_integers(a), b) if fits_register(a) && lanes(a) == n
            => G_ARM_VMLAV#X(c, EXT:T(a), EXT:T(b));
    }
}
combine sum_plain: G_VECREDUCE_ADD:total(a:vector) if fits_register(a) && has(mve) => G_ARM_VADDVU(0, a);
combine sum_plain_products: G_VECREDUCE_ADD:total(counted(G_MUL:vector(a, b), a, b, first, second))
    if fits_register(a) && has(mve) => G_ARM_VMLAVU(0, first, second);

// From another block, the vectors would have to stay in their registers.
pattern sum_from_zero(start, total) {
    sum @ G_ARM_VADDVS(0, a:int_vector) if one_use(sum) with total = G_ARM_VADDVS(start, a);
    sum @ G_ARM_VADDVU(0, a:int_vector) if one_use(sum) with total = G_ARM_VADDVU(start, a);
    sum @ G_ARM_VMLAVS(0, a:int_vector, b) if one_use(sum) with total = G_ARM_VMLAVS(start, a, b);
    sum @ G_ARM_VMLAVU(0, a:int_vector, b) if one_use(sum) with total = G_ARM_VMLAVU(start, a, b);
}
combine start_sum over add_negation: G_ADD(sum_from_zero(start, total), start) => total;

// ---- A tail-predicated loop does `select(mask, sum + x, sum)` with no select

pattern some_terms(mask, x, neutral) { terms @ G_SELECT(mask:vector, x, neutral) if has(mve) && one_use(terms); }

for (G, neutral) in [(G_ADD, 0), (G_OR, 0), (G_XOR, 0), (G_AND, all_ones), (G_MUL, 1)] {
    combine accumulate_some: G:vector(sum, some_terms(mask, x, neutral)) if is_phi(sum) => G_SELECT(mask, G(sum, x), sum);
}

pattern some_floats(mask, x) { some_terms(mask, x, G_FCONSTANT(zero)) if zero == min_signed(x); }
pattern float_accumulator(sum, mask, total) {
    contract nsz G_FADD:vector(sum, some_terms(mask, x, G_FCONSTANT(0))) with total = contract G_FADD(sum, x);
    contract G_FADD:vector(sum, some_floats(mask, x)) with total = contract G_FADD(sum, x);
    nsz G_FADD:vector(sum, some_terms(mask, x, G_FCONSTANT(0))) with total = G_FADD(sum, x);
    G_FADD:vector(sum, some_floats(mask, x)) with total = G_FADD(sum, x);
}
combine accumulate_some_floats: float_accumulator(sum, mask, total) if width(sum) in [16, 32] && is_phi(sum)
    => G_SELECT(mask, total, sum);

combine fuse_lanes: contract G_FADD:vector(product @ contract G_FMUL(a, b), c)
    if (width(c) == 32 && has(mve) || width(c) == 16 && has(mve_float)) && one_use(product) => G_FMULADD(a, b, c);
