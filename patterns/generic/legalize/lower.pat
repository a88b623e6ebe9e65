// Integer operations in terms of simpler ones of the same width.

lower compare_addresses: G_ICMP(p, a:ptr, b) => G_ICMP(p, G_PTRTOINT:[width(a)](a), G_PTRTOINT:[width(a)](b));

for (op, p) in [(G_SMIN, slt), (G_SMAX, sgt), (G_UMIN, ult), (G_UMAX, ugt)] {
    lower choose_by_compare: op(a, b) => G_SELECT(G_ICMP(p, a, b), a, b);
}
lower absolute: G_ABS(x) => { let sign = G_ASHR(x, width(x) - 1); G_SUB(G_XOR(x, sign), sign) };

// Carries.

lower add_with_carry: G_ADD_PAIR(al, ah, bl, bh) if width(al) > 1 => {
    let low = G_ADD(al, bl);
    (low, G_ADD(G_ADD(ah, bh), G_ZEXT:al(G_ICMP(ult, low, al))))
};
lower subtract_with_borrow: G_SUB_PAIR(al, ah, bl, bh) if width(al) > 1 =>
    (G_SUB(al, bl), G_SUB(G_SUB(ah, bh), G_ZEXT:al(G_ICMP(ult, al, bl))));
lower compare_high_then_low: G_ICMP_PAIR(p, al, ah, bl, bh) =>
    G_SELECT(G_ICMP(eq, ah, bh), G_ICMP(as_unsigned(p), al, bl), G_ICMP(p, ah, bh));

// Overflow and saturation.

lower add_carries: G_UADDO(a, b) => { let sum = G_ADD(a, b); (sum, G_ICMP(ult, sum, a)) };
lower subtract_borrows: G_USUBO(a, b) => (G_SUB(a, b), G_ICMP(ult, a, b));
lower add_overflows: G_SADDO(a, b) => {
    let sum = G_ADD(a, b);
    (sum, G_ICMP(slt, G_AND(G_XOR(sum, a), G_XOR(sum, b)), 0))
};
lower subtract_overflows: G_SSUBO(a, b) => {
    let difference = G_SUB(a, b);
    (difference, G_ICMP(slt, G_AND(G_XOR(a, b), G_XOR(difference, a)), 0))
};
lower multiply_carries: G_UMULO(a, b) => { let (low, high) = G_UMUL_LOHI(a, b); (low, G_ICMP(ne, high, 0)) };
lower multiply_overflows: G_SMULO(a, b) => {
    let (low, high) = G_SMUL_LOHI(a, b);
    (low, G_ICMP(ne, high, G_ASHR(low, width(a) - 1)))
};

lower saturate_at_all_ones: G_UADDSAT(a, b) => { let (sum, carries) = G_UADDO(a, b); G_SELECT(carries, -1, sum) };
lower saturate_at_zero: G_USUBSAT(a, b) => G_SELECT(G_ICMP(ult, a, b), 0, G_SUB(a, b));
for (saturate, checked) in [(G_SADDSAT, G_SADDO), (G_SSUBSAT, G_SSUBO)] {
    lower saturate_signed: saturate(a, b) => {
        let (wrapped, overflows) = checked(a, b);
        G_SELECT(overflows, G_XOR(G_ASHR(a, width(a) - 1), G_LSHR(G_CONSTANT:a(-1), 1)), wrapped)
    };
}

// Products and quotients. A target has the high half or both halves, and the quotient or both results.

for (both, high) in [(G_UMUL_LOHI, G_UMULH), (G_SMUL_LOHI, G_SMULH)] {
    lower two_products: both(a, b) => (G_MUL(a, b), high(a, b));
    lower high_half_of_product: high:fitting(a, b) => { let (_, upper) = both(a, b); upper };
}
lower signed_high_product unproved "a product of 128-bit values is wider than the prover's": G_SMULH(a, b) => {
    let correction = G_ADD(G_AND(G_ASHR(a, width(a) - 1), b), G_AND(G_ASHR(b, width(a) - 1), a));
    G_SUB(G_UMULH(a, b), correction)
};
for (both, divide, remainder) in [(G_UDIVREM, G_UDIV, G_UREM), (G_SDIVREM, G_SDIV, G_SREM)] {
    lower remainder_of_division: remainder(a, b) => { let (_, r) = both(a, b); r };
    lower multiply_back: both(a, b) => { let q = divide(a, b); (q, G_SUB(a, G_MUL(q, b))) };
}
lower divide_magnitudes unproved above s128 "a solver cannot follow quotients at every width": G_SDIV(a, b) => {
    let sign = G_ASHR(G_XOR(a, b), width(a) - 1);
    G_SUB(G_XOR(G_UDIV(G_ABS(a), G_ABS(b)), sign), sign)
};

// Bits.

lower trailing_zeros_by_reversal: G_CTTZ(x) => G_CTLZ(G_BITREVERSE(x));
// Counts in each two bits, then in each four and each byte; the product adds the bytes up.
lower count_ones: G_CTPOP(x) if width(x) <= 64 => {
    let twos = G_SUB(x, G_AND(G_LSHR(x, 1), 0x5555_5555_5555_5555));
    let fours = G_ADD(G_AND(twos, 0x3333_3333_3333_3333), G_AND(G_LSHR(twos, 2), 0x3333_3333_3333_3333));
    let bytes = G_AND(G_ADD(fours, G_LSHR(fours, 4)), 0x0f0f_0f0f_0f0f_0f0f);
    G_LSHR(G_MUL(bytes, 0x0101_0101_0101_0101), width(x) - 8)
};
for (extract, extend) in [(G_UBFX, G_LSHR), (G_SBFX, G_ASHR)] {
    lower field_by_shifts: extract(x, low, n) => extend(G_SHL(x, width(x) - low - n), width(x) - n);
}

// Funnel shifts. Shifting in two steps keeps each amount below the width.

pattern funnel_amount(n, by) {
    n if is_power_of_two(width(n)) && width(n) > 1 with by = G_AND(n, width(n) - 1);
    n if !is_power_of_two(width(n)) with by = G_UREM(n, width(n));
}
lower funnel_left: G_FSHL(a, b, funnel_amount(n, by)) => G_OR(G_SHL(a, by), G_LSHR(G_LSHR(b, 1), G_SUB(width(a) - 1, by)));
lower funnel_right: G_FSHR(a, b, funnel_amount(n, by)) => G_OR(G_SHL(G_SHL(a, 1), G_SUB(width(a) - 1, by)), G_LSHR(b, by));
lower funnel_left_known: G_FSHL(a, b, G_CONSTANT(n)) if n > 0 && n < width(a) => G_OR(G_SHL(a, n), G_LSHR(b, width(a) - n));
lower funnel_right_known: G_FSHR(a, b, G_CONSTANT(n)) if n > 0 && n < width(a) => G_OR(G_SHL(a, width(a) - n), G_LSHR(b, n));
lower funnel_left_bit: G_FSHL:s1(a, _, _) => a;
lower funnel_right_bit: G_FSHR:s1(_, b, _) => b;
lower rotate_by_funnel: G_ROTR(x, n) => G_FSHR(x, x, n);
