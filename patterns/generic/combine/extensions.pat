// Extensions and truncations that cancel, merge, or do what is already done.

for EXT in [G_ZEXT, G_SEXT, G_ANYEXT] {
    combine truncate_extension: G_TRUNC(EXT(x)) => x;
    combine truncate_past_extension: d @ G_TRUNC(EXT(x)) if width(d) < width(x) => G_TRUNC(x);
    combine truncate_part_of_extension: d @ G_TRUNC(EXT(x)) if width(d) > width(x) => EXT(x);
    combine extend_zero_extension: EXT(G_ZEXT(x)) => G_ZEXT(x);
}
for EXT in [G_SEXT, G_ANYEXT] {
    combine extend_sign_extension: EXT(G_SEXT(x)) => G_SEXT(x);
}
combine truncate_twice: G_TRUNC(G_TRUNC(x)) => G_TRUNC(x);
combine any_extend_truncation: G_ANYEXT(G_TRUNC(x)) => x;
combine zero_extend_truncation: G_ZEXT(t @ G_TRUNC(x)) => G_ZEXT_INREG(x, width(t));
combine sign_extend_truncation: G_SEXT(t @ G_TRUNC(x)) => G_SEXT_INREG(x, width(t));

combine redundant_zext: G_ZEXT_INREG(x, n) if fits_unsigned(x, n) => x;
combine redundant_sext: G_SEXT_INREG(x, n) if fits_signed(x, n) => x;

// Only the low bits of an operand count, and its own extension leaves those alone.
for OUTER in [G_ZEXT_INREG, G_SEXT_INREG], INNER in [G_ZEXT_INREG, G_SEXT_INREG] {
    combine extend_fewer_bits: OUTER(INNER(x, m), n) if n <= m => OUTER(x, n);
}
for INNER in [G_ZEXT_INREG, G_SEXT_INREG] {
    combine mask_inside_extension: G_AND(INNER(x, n), const m) if m >> n == 0 => G_AND(x, m);
    combine shift_out_extension: G_SHL(INNER(x, n), const by) if unsigned(by) + n >= width(x) => G_SHL(x, by);
}
combine mask_across_extension: G_AND:to_s64(inner @ G_ZEXT_INREG(x, n), const m) if m >> n != 0 && one_use(inner)
    => G_AND(x, m & low_mask(n));

// A narrow constant was sign-extended when its operation was widened. Zero-extended, it keeps the upper bits clear.
combine extend_mask: G_ZEXT_INREG:to_s64(G_AND(x, const m), n) if m >> n != 0 => G_AND(x, m & low_mask(n));
for OP in [G_OR, G_XOR] {
    combine extend_logic: G_ZEXT_INREG:to_s64(OP(x, const c), n) if c >> n != 0 && fits_unsigned(x, n) => OP(x, c & low_mask(n));
}
