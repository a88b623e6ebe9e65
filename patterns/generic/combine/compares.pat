// Comparisons, and the truth values that they give.

combine constant_goes_right: G_ICMP(p, const c, x) => G_ICMP(swapped(p), x, c);
combine compare_with_itself: G_ICMP(p, x, x) => compare(p, 0, 0);

combine above_zero over constant_goes_right: G_ICMP(ugt, x:whole_register, 0) => G_ICMP(ne, x, 0);
combine compare_before_adding: G_ICMP(p, sum @ G_ADD:whole_register(x, const a), const b) if is_equality(p) && one_use(sum)
    => G_ICMP(p, x, b - a);

combine invert_compare: G_XOR(c @ G_ICMP(p, a, b), 1) if one_use(c) => G_ICMP(inverted(p), a, b);
combine invert_float_compare: G_XOR(c @ G_FCMP(p, a, b), 1) if one_use(c) => G_FCMP(15 - unsigned(p), a, b);
combine select_on_negation: G_SELECT(G_XOR(c, 1), a, b) => G_SELECT(c, b, a);

for EXT in [G_ZEXT, G_SEXT] {
    combine truth_is_true: G_ICMP(ne, EXT(c:s1), 0) => c;
    combine truth_is_false: G_ICMP(eq, EXT(c:s1), 0) => G_XOR(c, 1);
}
for OP in [G_SUB, G_XOR] {
    combine difference_is_zero: G_ICMP(p, d @ OP(a, b), 0) if is_equality(p) && one_use(d) => G_ICMP(p, a, b);
}

// This spares the legalizer extending a value again, and the combiner finding that needless.
combine compare_before_truncation: G_ICMP(p, t @ G_TRUNC(x:s32), const c) if !is_signed(p) && fits_unsigned(x, width(t))
    => G_ICMP(p, x, unsigned(c));

// Either extension of a narrow operand keeps equality, so use the one that it has already.
combine compare_signed_narrow: G_ICMP(p, G_ZEXT_INREG(x, n), const c) if is_equality(p) && c >> n == 0 && fits_signed(x, n)
    && is_power_of_two(width(x))
    => G_ICMP(p, x, c << width(c) - n >>s width(c) - n);

// A test of a range, as in `(uint8_t)(c - '0') < 10`. A sum that would wrap round fails it either way.
combine range_test over compare_signed_narrow: G_ICMP(p, wrapped @ G_ZEXT_INREG(G_ADD:to_s64(x, const c), n), const k)
    if p in [ult, uge, ugt, ule] && k <u c & low_mask(n) && one_use(wrapped) && fits_unsigned(x, n) && is_power_of_two(width(x))
    => G_ICMP(p, G_ADD(x, c | ~low_mask(n)), k);

// Choosing twice needs neither truth value in a register.
types chosen_twice = s8 | s16 | s32 | ptr;
pattern own_comparison(c) { c @ G_ICMP(_, _, _) if one_use(c); }
pattern both_hold(c, d) {
    whole @ G_AND(own_comparison(c), own_comparison(d)) if one_use(whole);
    whole @ G_SELECT(own_comparison(c), own_comparison(d), 0) if one_use(whole);
}
pattern either_holds(c, d) {
    whole @ G_OR(own_comparison(c), own_comparison(d)) if one_use(whole);
    whole @ G_SELECT(own_comparison(c), 1, own_comparison(d)) if one_use(whole);
}
combine select_on_both: G_SELECT(both_hold(c, d), a:chosen_twice, b) => G_SELECT(c, G_SELECT(d, a, b), b);
combine select_on_either: G_SELECT(either_holds(c, d), a:chosen_twice, b) => G_SELECT(c, a, G_SELECT(d, a, b));

// Whether tests of the same bit in two words both hold, as a number. In `passed`, that bit is the test's outcome.
pattern bit_test(bit, passed) {
    G_ICMP(ne, G_AND(x:s32, const bit), 0) with passed = x;
    G_ICMP(eq, G_AND(x:s32, const bit), 0) with passed = G_XOR(x, -1);
}
combine both_bits: G_ZEXT:s32(both @ G_SELECT(bit_test(bit, first), bit_test(other, second), 0))
    if bit == other && is_power_of_two(bit) && one_use(both) => G_AND(G_LSHR(G_AND(first, G_FREEZE(second)), ctz(bit)), 1);
