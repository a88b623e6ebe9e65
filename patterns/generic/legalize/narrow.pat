// Computing on the two halves of an integer. Halves that are still too wide are halved again.

fn half(x) = width(x) >> 1;

narrow undefined_halves: d @ G_IMPLICIT_DEF() => G_MERGE_VALUES(G_IMPLICIT_DEF:[half(d)](), G_IMPLICIT_DEF:[half(d)]());
narrow frozen_halves: G_FREEZE(x) => G_MERGE_VALUES(G_FREEZE(lo(x)), G_FREEZE(hi(x)));
narrow select_halves: G_SELECT(c, a, b) => G_MERGE_VALUES(G_SELECT(c, lo(a), lo(b)), G_SELECT(c, hi(a), hi(b)));
for op in [G_AND, G_OR, G_XOR] {
    narrow bitwise_halves: op(a, b) => G_MERGE_VALUES(op(lo(a), lo(b)), op(hi(a), hi(b)));
}
for reverse in [G_BSWAP, G_BITREVERSE] {
    narrow reversed_halves: reverse(x) => G_MERGE_VALUES(reverse(hi(x)), reverse(lo(x)));
}

for op in [G_ADD, G_SUB] {
    narrow carry_between_halves: op(a, b) => {
        let (low, high) = op#_PAIR(lo(a), hi(a), lo(b), hi(b));
        G_MERGE_VALUES(low, high)
    };
}
narrow product_of_halves unproved above s128 "a solver cannot follow products at every width": G_MUL(a, b) => {
    let (low, high) = G_UMUL_LOHI(lo(a), lo(b));
    G_MERGE_VALUES(low, G_ADD(G_ADD(high, G_MUL(lo(a), hi(b))), G_MUL(hi(a), lo(b))))
};
narrow product_of_signed_halves: G_MUL(a, b) if sign_bits(b) > half(b) && sign_bits(a) > half(a) => {
    let (low, high) = G_SMUL_LOHI(lo(a), lo(b));
    G_MERGE_VALUES(low, high)
};
narrow high_product_of_halves unproved above s64 "a solver cannot follow such long products": G_UMULH(a, b) => {
    let low = G_ZEXT:a(G_UMULH(lo(a), lo(b)));
    let (l1, h1) = G_UMUL_LOHI(hi(a), lo(b));
    let (l2, h2) = G_UMUL_LOHI(lo(a), hi(b));
    let (l3, h3) = G_UMUL_LOHI(hi(a), hi(b));
    let first = G_ADD(G_MERGE_VALUES:a(l1, h1), low);
    let second = G_ADD(G_MERGE_VALUES:a(l2, h2), G_ZEXT:a(lo(first)));
    G_ADD(G_ADD(G_MERGE_VALUES:a(l3, h3), G_ZEXT:a(hi(first))), G_ZEXT:a(hi(second)))
};

narrow equal_halves: G_ICMP(p, a, b) if is_equality(p) => G_ICMP(p, G_OR(G_XOR(lo(a), lo(b)), G_XOR(hi(a), hi(b))), 0);
narrow zero_halves: G_ICMP(p, a, 0) if is_equality(p) => G_ICMP(p, G_OR(lo(a), hi(a)), 0);
narrow negative_half: G_ICMP(p, a, 0) if p in [IntPred.slt, IntPred.sge] => G_ICMP(p, hi(a), 0);
narrow positive_half: G_ICMP(p, a, -1) if p in [IntPred.sgt, IntPred.sle] => G_ICMP(p, hi(a), -1);
narrow compare_halves: G_ICMP(p, a, b) if !is_equality(p) => G_ICMP_PAIR(p, lo(a), hi(a), lo(b), hi(b));

narrow leading_zeros_of_halves: G_CTLZ(x) =>
    G_MERGE_VALUES(G_SELECT(G_ICMP(eq, hi(x), 0), G_ADD(G_CTLZ(lo(x)), half(x)), G_CTLZ(hi(x))), 0);
narrow trailing_zeros_of_halves: G_CTTZ(x) =>
    G_MERGE_VALUES(G_SELECT(G_ICMP(eq, lo(x), 0), G_ADD(G_CTTZ(hi(x)), half(x)), G_CTTZ(lo(x))), 0);
narrow ones_of_halves unproved above s128 "a solver cannot count bits at every width":
    G_CTPOP(x) => G_MERGE_VALUES(G_ADD(G_CTPOP(lo(x)), G_CTPOP(hi(x))), 0);

// Shifts by a known amount. `G_CONSTANT(n)` matches it at any width.

for shift in [G_SHL, G_LSHR, G_ASHR] {
    narrow no_shift: shift(x, G_CONSTANT(0)) => x;
}
narrow short_left_shift: G_SHL(x, G_CONSTANT(n)) if n > 0 && n < half(x) =>
    G_MERGE_VALUES(G_SHL(lo(x), n), G_OR(G_SHL(hi(x), n), G_LSHR(lo(x), half(x) - n)));
narrow half_left_shift: G_SHL(x, G_CONSTANT(n)) if n == half(x) => G_MERGE_VALUES(0, lo(x));
narrow long_left_shift: G_SHL(x, G_CONSTANT(n)) if n > half(x) && n < width(x) =>
    G_MERGE_VALUES(0, G_SHL(lo(x), n - half(x)));
for (shift, extend) in [(G_LSHR, G_ZEXT), (G_ASHR, G_SEXT)] {
    narrow short_right_shift: shift(x, G_CONSTANT(n)) if n > 0 && n < half(x) =>
        G_MERGE_VALUES(G_OR(G_LSHR(lo(x), n), G_SHL(hi(x), half(x) - n)), shift(hi(x), n));
    narrow half_right_shift: shift(x, G_CONSTANT(n)) if n == half(x) => extend(hi(x));
    narrow long_right_shift: shift(x, G_CONSTANT(n)) if n > half(x) && n < width(x) => extend(shift(hi(x), n - half(x)));
}

// Shifts by any amount: shift within the halves, then see whether they move as wholes.

narrow left_shift: G_SHL(x, n) => {
    let within = G_AND(lo(n), half(x) - 1);
    let low = G_SHL(lo(x), within);
    let is_short = G_ICMP(ult, lo(n), half(x));
    G_MERGE_VALUES(G_SELECT(is_short, low, 0), G_SELECT(is_short, G_FSHL(hi(x), lo(x), lo(n)), low))
};
for (shift, extend) in [(G_LSHR, G_ZEXT), (G_ASHR, G_SEXT)] {
    narrow right_shift: shift(x, n) => {
        let high = shift(hi(x), G_AND(lo(n), half(x) - 1));
        let short = G_MERGE_VALUES:x(G_FSHR(hi(x), lo(x), lo(n)), high);
        G_SELECT(G_ICMP(ult, lo(n), half(x)), short, extend:x(high))
    };
}
