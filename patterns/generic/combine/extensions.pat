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
combine restore_truncated over zero_extend_truncation: G_ZEXT(t @ G_TRUNC(x)) if fits_unsigned(x, width(t)) => x;
// On a machine of 64 bits, a narrow value comes in a whole register and is often wanted as a word.
for (EXT, fits) in [(G_ZEXT, fits_unsigned), (G_SEXT, fits_signed)] {
    combine restore_part over zero_extend_truncation, sign_extend_truncation:
        EXT:s32(t @ G_TRUNC(x:s64)) if fits(x, width(t)) => G_TRUNC(x);
}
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

combine extend_mask: G_ZEXT_INREG:to_s64(G_AND(x, const m), n) if m >> n != 0 && !fits_unsigned(x, n)
    => G_AND(x, m & low_mask(n));

// A comparison gives 0 or 1 anyway, and saying so makes later extensions redundant.
combine extend_truth: G_ANYEXT(c @ G_ICMP(_, _, _)) => G_ZEXT(c);

// Likewise, a choice between narrow values is made between the wide ones that they come from.
combine select_before_truncation: G_SELECT(c, G_TRUNC(a), G_TRUNC(b)) => G_TRUNC(G_SELECT(c, a, b));
combine select_wide_or_constant: G_SELECT(c, G_TRUNC(a), const b) if width(b) < 64 => G_TRUNC(G_SELECT:a(c, a, unsigned(b)));
combine select_constant_or_wide: G_SELECT(c, const a, G_TRUNC(b)) if width(a) < 64 => G_TRUNC(G_SELECT:b(c, unsigned(a), b));
for (EXT, f) in [(G_ZEXT, unsigned), (G_SEXT, signed), (G_ANYEXT, unsigned)] {
    combine select_extended_constants: EXT:to_s64(narrow @ G_SELECT(c, const a, const b)) if one_use(narrow) => G_SELECT(c, f(a), f(b));
}
