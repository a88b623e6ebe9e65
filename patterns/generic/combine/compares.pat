// Comparisons, and the truth values that they give.

combine constant_goes_right: G_ICMP(p, const c, x) => G_ICMP(swapped(p), x, c);
combine compare_with_itself: G_ICMP(p, x, x) => compare(p, 0, 0);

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

// Either extension of a narrow operand keeps equality, so use the one that it has already.
combine compare_signed_narrow: G_ICMP(p, G_ZEXT_INREG(x, n), const c) if is_equality(p) && c >> n == 0 && fits_signed(x, n)
    => G_ICMP(p, x, c << width(c) - n >>s width(c) - n);
