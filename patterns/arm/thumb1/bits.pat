// Extensions, bit fields, reversals and counts. A field takes two shifts.

select t_zext_byte: unsigned_byte(x) => tUXTB(x);
select t_zext_half: unsigned_half(x) => tUXTH(x);
select t_sext_byte: signed_byte(x) => tSXTB(x);
select t_sext_half: signed_half(x) => tSXTH(x);

for (name, G, G_INREG, Down) in [(unsigned, G_ZEXT, G_ZEXT_INREG, tLSRSri), (signed, G_SEXT, G_SEXT_INREG, tASRSri)] {
    // `n` bits of `x`, from bit `low` up.
    pattern name#_bits(x, low, n) {
        G(x:s1) with low = 0, n = 1;
        G_INREG:s32(x, n) with low = 0;
        G_INREG:s32(shifted_right(x, low), n);
        G(t @ G_TRUNC(shifted_right(x:s32, low))) with n = width(t);
    }
    select t_#name#_field: name#_bits(x, low, n) => Down(tLSLSri(x, 32 - low - n), 32 - n);
}

select t_and_low_bits: G_AND:s32(x, const m) if is_low_mask(m) && m > 255 => tLSRSri(tLSLSri(x, clz(m)), clz(m));
select t_and_high_bits: G_AND:s32(x, const m) if is_low_mask(~m) => tLSLSri(tLSRSri(x, ctz(m)), ctz(m));
select t_clear_bits: G_AND:s32(x, const m) if !is_low_mask(~m) && !has(execute_only) => tBICS(x, tMOVi(~m));
select t_masked_field: G_AND:s32(shifted_right(x, low), const m) if is_low_mask(m)
    => tLSRSri(tLSLSri(x, clz(m) - low), clz(m));

// The low bits of `x` that `m` keeps, moved up by `n`.
pattern raised_bits(x, m, n) {
    G_SHL:s32(t @ G_AND(x, const m), const n) if one_use(t);
    G_SHL:s32(t @ G_ZEXT_INREG(x, count), const n) if one_use(t) with m = zext(low_mask(count), 32);
    G_AND:s32(t @ G_SHL(x, const n), const kept) if one_use(t) && ctz(kept) == n with m = kept >> n;
}
select t_raised_field: raised_bits(x, m, n) if is_low_mask(m) && n in 1..32 => tLSRSri(tLSLSri(x, clz(m)), clz(m) - n);

select t_swap_bytes: G_BSWAP:s32(x) => tREV(x);
select t_swap_half: G_BSWAP:s16(x) => tREV16(x);
select t_swap_halves: G_ROTR:s32(G_BSWAP(x), 16) => tREV16(x);
select t_swap_low_half: G_LSHR:s32(G_BSWAP(x), 16) if fits_unsigned(x, 16) => tREV16(x);
select t_swap_signed_half: G_SEXT(G_BSWAP:s16(x)) => tREVSH(x);

legalize G_CTLZ, G_BITREVERSE { lower s32; }
include <generic/legalize/reverse.pat>;

// The library's counts promise nothing for zero.
for (Name, name, value) in [(CTLZ, "clz", clz(x)), (CTTZ, "ctz", ctz(x))] {
    op G_ARM_NONZERO_#Name<T: s32>(out d: T, x: T) { does { d = value; if x == 0 { poison } } }
    routine "__{name}si2" = G_ARM_NONZERO_#Name s32;
    legalize G_ARM_NONZERO_#Name { libcall "__{name}si2" s32; }
}
/// One step takes the place of the generic rule's two, which would otherwise win.
op G_ARM_CTTZ<T: s32>(out d: T, x: T) { does d = ctz(x) }
legalize G_ARM_CTTZ { lower; }
lower trailing_zeros_without_reversal: G_CTTZ:s32(x) => G_ARM_CTTZ(x);
for (G, Nonzero) in [(G_CTLZ, G_ARM_NONZERO_CTLZ), (G_ARM_CTTZ, G_ARM_NONZERO_CTTZ)] {
    lower count_in_library: G:s32(x) => G_SELECT(G_ICMP(eq, x, 0), 32, Nonzero(x));
}
