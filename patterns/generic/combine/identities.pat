// Operations that change nothing, or that a simpler one can do.

for OP in [G_ADD, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_ROTR, G_PTR_ADD, G_USUBSAT] {
    combine neutral_operand: OP(x, 0) => x;
}
combine times_zero: G_MUL(_, 0) => 0;
for OP in [G_SHL, G_LSHR, G_ASHR] {
    combine shifted_zero over neutral_operand: OP(0, _) => 0;
}
for OP in [G_AND, G_OR] {
    combine with_itself: OP(x, x) => x;
}
for OP in [G_SUB, G_XOR] {
    combine cancels_itself: OP(x, x) => 0;
}
combine same_arms: G_SELECT(_, x, x) => x;

combine redundant_mask: G_AND(x, const m) if known_zero(x) | m == all_ones => x;
combine empty_mask over redundant_mask: G_AND(x, const m) if maybe_one(x) & m == 0 => 0;
combine masked_term: G_AND:to_s64(either @ G_OR(x, y), const m) if one_use(either) && maybe_one(x) & m == 0 => G_AND(y, m);
combine all_bits_set over neutral_operand: G_OR(_, all_ones) => all_ones;

combine times_power_of_two: G_MUL(x, const c) if is_power_of_two(c) => G_SHL(x, ctz(c));
combine times_power_of_two_in_range over times_power_of_two: nsw G_MUL:whole_register(x, const c) if c > 1 && is_power_of_two(c)
    => nsw G_SHL(x, ctz(c));
combine times_minus_one over times_power_of_two: G_MUL(x, all_ones) => G_SUB(0, x);
combine add_negation: G_ADD(x, G_SUB(0, y)) => G_SUB(x, y);
combine subtract_negation: G_SUB(x, G_SUB(0, y)) => G_ADD(x, y);
combine add_back over add_negation, neutral_operand: G_ADD(G_SUB(x, y), y) => x;
combine take_back over subtract_negation: G_SUB(G_ADD(x, y), y) => x;
combine pointer_difference: G_SUB(G_PTRTOINT(G_PTR_ADD(base, offset)), G_PTRTOINT(base)) => offset;
combine spread_lowest_bit: G_SUB:whole_register(0, low @ G_AND(x, 1)) if one_use(low) => G_SEXT_INREG(x, 1);
combine double_swap: G_BSWAP(G_BSWAP(x)) => x;

combine pointer_round_trip: G_PTRTOINT(G_INTTOPTR(x)) => x;
combine bitcast_round_trip: G_BITCAST(G_BITCAST(x)) => x;
