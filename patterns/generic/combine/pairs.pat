// Double-width operations whose halves are known, or are not used.

for (PAIR, OP) in [(G_ADD_PAIR, G_ADD), (G_SUB_PAIR, G_SUB)] {
    combine low_half_of_pair: (_, high) @ PAIR(al, _, bl, _) if unused(high) => (OP(al, bl), G_IMPLICIT_DEF());
    combine pair_without_carry: PAIR(al, ah, 0, bh) => (al, OP(ah, bh));
}
combine pair_onto_zero over pair_without_carry: G_ADD_PAIR(0, ah, bl, bh) => (bl, G_ADD(ah, bh));

for LOHI in [G_UMUL_LOHI, G_SMUL_LOHI] {
    combine low_half_of_product: (_, high) @ LOHI:to_s64(a, b) if unused(high) => (G_MUL(a, b), G_IMPLICIT_DEF());
    combine product_of_zero over product_of_one: LOHI:to_s64(_, 0) => (0, 0);
}
combine product_of_one: G_UMUL_LOHI:to_s64(x, 1) => (x, 0);
// One instruction multiplies extended words.
combine shift_after_product: G_MUL:s64(shifted @ G_SHL(a, const by), b)
    if one_use(shifted) && (fits_signed(a, 32) && fits_signed(b, 32) || fits_unsigned(a, 32) && fits_unsigned(b, 32))
    => G_SHL(G_MUL(a, b), by);

combine compare_low_halves: G_ICMP_PAIR(p, al:to_s64, const high, bl, const high) => G_ICMP(as_unsigned(p), al, bl);
combine compare_high_halves: G_ICMP_PAIR(p, _, ah:to_s64, const low, bh)
    if low == 0 && p in [ult, uge, slt, sge] || low == all_ones && p in [ugt, ule, sgt, sle]
    => G_ICMP(p, ah, bh);

// Wide operations on operands that fit in half the width.
for OP in [G_UDIV, G_UREM] {
    combine divide_low_halves: OP:s64(a, b) if fits_unsigned(b, 32) && fits_unsigned(a, 32)
        => G_ZEXT(OP(G_TRUNC:s32(a), G_TRUNC:s32(b)));
}
combine compare_extended: G_ICMP(p, a:s64, b) if fits_signed(b, 32) && fits_signed(a, 32)
    => G_ICMP(p, G_TRUNC:s32(a), G_TRUNC:s32(b));

combine only_high_half over low_half_of_product: (low, _) @ G_SMUL_LOHI:to_s64(a, b) if unused(low) => (G_IMPLICIT_DEF(), G_SMULH(a, b));
combine pair_of_disjoint_lows over low_half_of_pair: G_ADD_PAIR(al, ah, bl, bh) if maybe_one(bl) & maybe_one(al) == 0
    => (G_OR(al, bl), G_ADD(ah, bh));
