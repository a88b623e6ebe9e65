// Division by a constant is a multiplication by its reciprocal (Granlund and Montgomery, 1994).

types dividend = to_s64 | vector;
types any_dividend = below s128 | s128 | vector;

// The multiplication is faster than a division, but longer, unless that is one for each lane.
fn may_grow(d) = !has(for_size) || lanes(d) > 1;
fn by_reciprocal(d) = popcount(d) > 1 && may_grow(d);

for OP in [G_UDIV, G_SDIV] {
    combine divide_by_one over udiv_by_power_of_two: OP:any_dividend(x, 1) => x;
}
combine udiv_by_power_of_two: G_UDIV:any_dividend(x, const d) if is_power_of_two(d) => G_LSHR(x, ctz(d));
combine urem_by_power_of_two: G_UREM:dividend(x, const d) if is_power_of_two(d) => G_AND(x, d - 1);

// A negative dividend first gains `d - 1`, so that the shift rounds towards zero.
combine sdiv_by_power_of_two: G_SDIV:any_dividend(x, const d) if d > 1 && is_power_of_two(d)
    => G_ASHR(G_ADD(x, G_LSHR(G_ASHR(x, width(x) - 1), width(x) - ctz(d))), ctz(d));
combine srem_by_power_of_two: G_SREM:dividend(x, const d) if d > 1 && is_power_of_two(d)
    => G_SUB(x, G_AND(G_ADD(x, G_LSHR(G_ASHR(x, width(x) - 1), width(x) - ctz(d))), -d));

combine sdiv_by_negative: G_SDIV:dividend(x, const d) if d < -1 && d != min_signed(d) && may_grow(d) => G_SUB(0, G_SDIV(x, -d));
combine srem_by_negative: G_SREM:vector(x, const d) if d < -1 && d != min_signed(d) && is_power_of_two(width(d))
    => G_SREM(x, -d);
combine urem_by_constant: G_UREM:dividend(x, const d) if by_reciprocal(d) => G_SUB(x, G_MUL(G_UDIV(x, d), d));
combine srem_by_constant: G_SREM:dividend(x, const d) if d > 0 && by_reciprocal(d) => G_SUB(x, G_MUL(G_SDIV(x, d), d));

// An odd number has an inverse modulo a power of two. Each of Newton's steps doubles the bits of it that are right.
fn newton(d, x) = x * (2 - d * x);
fn inverse(d) = newton(d, newton(d, newton(d, newton(d, newton(d, d)))));
for (DIV, SHIFT, shifted) in [(G_UDIV, G_LSHR, fold_LSHR), (G_SDIV, G_ASHR, fold_ASHR)] {
    combine exact_division over udiv_by_multiply, udiv_by_even, udiv_by_long_multiply, sdiv_by_multiply, sdiv_by_long_multiply, sdiv_by_power_of_two
        unproved "a solver cannot follow Newton's steps":
        exact DIV:dividend(x, const d) if d > 1 => G_MUL(exact SHIFT(x, ctz(d)), inverse(shifted(d, ctz(d))));
}

// `2^k / d` rounded up, and how much too large `d` times that is. A quotient is exact while the excess times the
// dividend stays below `2^k`.
fn reciprocal(d, k) = (1 << k) /u unsigned(d) + 1;
fn excess(d, k) = unsigned(d) - (1 << k) %u unsigned(d);
fn udiv_fits(x, d) = excess(d, width(d) + floor_log2(d)) <=u 1 << floor_log2(d) + clz(maybe_one(x));
fn sdiv_fits(d) = excess(d, width(d) + floor_log2(d) - 1) <=u 1 << floor_log2(d);

combine udiv_by_multiply unproved "a solver cannot bound the reciprocal's error":
    G_UDIV:dividend(x, const d) if by_reciprocal(d) && udiv_fits(x, d)
    => G_LSHR(G_UMULH(x, reciprocal(d, width(d) + floor_log2(d))), floor_log2(d));
// Once a shift has cleared the dividend's top bit, the rule above applies. No bits of a vector are known.
fn shifts_first(d) = d[0] == 0 && lanes(d) == 1;
combine udiv_by_even unproved "a solver cannot compare two wide divisions":
    G_UDIV:to_s64(x, const d) if by_reciprocal(d) && !udiv_fits(x, d) && shifts_first(d)
    => G_UDIV(G_LSHR(x, ctz(d)), d >> ctz(d));
// The reciprocal needs one more bit than fits, which stands for adding `x`. Halving first keeps that from overflowing.
combine udiv_by_long_multiply unproved "a solver cannot bound the reciprocal's error":
    G_UDIV:dividend(x, const d) if by_reciprocal(d) && !udiv_fits(x, d) && !shifts_first(d) => {
    let high = G_UMULH(x, ((2 << floor_log2(d)) - unsigned(d) << width(d)) /u unsigned(d) + 1);
    G_LSHR(G_ADD(G_LSHR(nuw G_SUB(x, high), 1), high), floor_log2(d))
};

combine sdiv_by_multiply unproved "a solver cannot bound the reciprocal's error":
    G_SDIV:dividend(x, const d) if d > 0 && by_reciprocal(d) && sdiv_fits(d) => {
    let high = G_SMULH(x, reciprocal(d, width(d) + floor_log2(d) - 1));
    G_SUB(G_ASHR(high, floor_log2(d) - 1), G_ASHR(x, width(x) - 1))
};
combine sdiv_by_long_multiply unproved "a solver cannot bound the reciprocal's error":
    G_SDIV:dividend(x, const d) if d > 0 && by_reciprocal(d) && !sdiv_fits(d) => {
    let high = G_ADD(G_SMULH(x, reciprocal(d, width(d) + floor_log2(d))), x);
    G_SUB(G_ASHR(high, floor_log2(d)), G_ASHR(x, width(x) - 1))
};

// Some of those shift by nothing.
for SHIFT in [G_LSHR, G_ASHR] {
    combine unshifted_lanes: SHIFT:vector(x, 0) => x;
}

// A dividend that cannot be negative needs no correction.
for (Signed, Unsigned) in [(G_SDIV, G_UDIV), (G_SREM, G_UREM)] {
    combine divide_natural over sdiv_by_power_of_two, srem_by_power_of_two, srem_by_constant, sdiv_by_multiply, sdiv_by_long_multiply:
        Signed:whole_register(x, const d) if d > 1 && known_zero(x) < 0 => Unsigned(x, d);
}
