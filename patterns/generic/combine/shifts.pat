// Shifts by constants, and the bit fields that they cut out.

fn total(a, b) = unsigned(a) + unsigned(b);

for OP in [G_SHL, G_LSHR, G_ASHR] {
    combine shift_twice: OP(OP(x, const a), const b) if total(a, b) <u width(x) => OP(x, total(a, b));
}
combine spread_sign_twice: G_ASHR(G_ASHR(x, const a), const b) if total(a, b) >=u width(x) => G_ASHR(x, width(x) - 1);
combine sign_of_shifted: G_LSHR(G_ASHR(x, _), const by) if by == width(x) - 1 => G_LSHR(x, by);

combine zext_by_shifts: G_LSHR(G_SHL(x, const by), const by) if by in 1..width(x) => G_ZEXT_INREG(x, width(x) - unsigned(by));
combine sext_by_shifts: G_ASHR(G_SHL(x, const by), const by) if by in 1..width(x) => G_SEXT_INREG(x, width(x) - unsigned(by));

// An element's index that was itself a byte count, as in `p[(q - r) / 4]`.
for RIGHT in [G_LSHR, G_ASHR] {
    combine undo_exact_shift: G_SHL(exact RIGHT(x, const by), const by) => x;
}

combine field_of_zext: G_LSHR(inner @ G_ZEXT_INREG(x, n), const low) if low in 1..n && one_use(inner)
    => G_ZEXT_INREG(G_LSHR(x, low), n - low);
combine field_of_sext: G_ASHR(inner @ G_SEXT_INREG(x, n), const low) if low in 1..n && one_use(inner) && is_power_of_two(width(x))
    => G_SEXT_INREG(G_LSHR(x, low), n - low);
combine top_field: G_SEXT_INREG(G_LSHR(x, const low), n) if unsigned(low) + n == width(x) => G_ASHR(x, low);

combine shift_back: G_SHL:to_s64(G_LSHR(x, const right), const left) if left <=u right && right <u width(x) && ctz(maybe_one(x)) >= unsigned(right)
    => G_LSHR(x, right - left);
combine shifted_to_zero over neutral_operand, shifted_zero: G_LSHR(x, const by) if maybe_one(x) >> by == 0 => 0;

// One of two values that were packed side by side.
combine upper_term: G_LSHR:whole_register(disjoint G_OR(G_ZEXT(low), high), const by) if by >= width(low) => G_LSHR(high, by);
combine lower_term: d @ G_TRUNC(disjoint G_OR:whole_register(low, G_SHL(_, const by))) if by >= width(d) => G_TRUNC(low);

combine rotate_by_shifts: G_OR:whole_register(G_SHL(x, const left), G_LSHR(x, const right)) if total(left, right) == width(x)
    => G_ROTR(x, right);
combine rotate_right_by_shifts: G_OR:whole_register(G_SHL(x, G_SUB(const all, n)), G_LSHR(x, n)) if all == width(x) => G_ROTR(x, n);
combine rotate_left_by_shifts: G_OR:whole_register(G_SHL(x, n), G_LSHR(x, rest @ G_SUB(const all, n))) if all == width(x) => G_ROTR(x, rest);

combine funnel_right_of_itself: G_FSHR(x, x, n) => G_ROTR(x, n);
combine funnel_left_of_itself: G_FSHL(x, x, n) if is_power_of_two(width(x)) => G_ROTR(x, G_SUB(0, n));
combine rotate_less over neutral_operand: G_ROTR(x, const n) if n >=u width(x) => G_ROTR(x, unsigned(n) %u width(x));
