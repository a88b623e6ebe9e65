// Extensions, bit fields, reversals and saturation.

imm bit_position range 0..32;
imm bit_count range 1..33;
imm rotation range 0..25 step 8;

list extensions = [
    (SXT, H, "sxt", "h", 0b000, sext(m[15:0], 32)), (UXT, H, "uxt", "h", 0b001, zext(m[15:0], 32)),
    (SXT, B, "sxt", "b", 0b100, sext(m[7:0], 32)), (UXT, B, "uxt", "b", 0b101, zext(m[7:0], 32)),
];
for (I, Size, name, size, code, value) in extensions {
    inst I#Size(out d: GPR, m: GPR) {
        asm  "{name}{size}{?}.w {d}, {m}"
        bits 1111 1010 0 code:3 1111  1111 d:4 1000 m:4
        does d = value
    }
    inst I#A#Size(out d: GPR, a: GPR, x: GPR, n: rotation) {
        asm  "{name}a{size}{?} {d}, {a}, {x}, ror #{n}"
        bits 1111 1010 0 code:3 a:4  1111 d:4 10 n[4:3] x:4
        does { let m = ror(x, n); d = a + value }  needs dsp
    }
}

for (I, name, is_unsigned, how) in [(SBFX, "sbfx", 0, asr), (UBFX, "ubfx", 1, lsr)] {
    inst I(out d: GPR, a: GPR, low: bit_position, n: bit_count) {
        asm  "{name}{?} {d}, {a}, #{low}, #{n}"
        bits 1111 0011 is_unsigned:1 100 a:4  0 low[4:2] d:4 low[1:0] 0 (n - 1):5
        does d = shift(a << 32 - low - n, Shift.how, 32 - n)  requires low + n <= 32
    }
}

fn field_mask(low, n) = ~(zext(-1, 32) << n) << low;
inst BFI(out d: GPR, old: d, a: GPR, low: bit_position, n: bit_count) {
    asm  "bfi{?} {d}, {a}, #{low}, #{n}"
    bits 1111 0011 0110 a:4  0 low[4:2] d:4 low[1:0] 0 (low + n - 1):5
    does d = old & ~field_mask(low, n) | a << low & field_mask(low, n)  requires low + n <= 32
}
inst BFC(out d: GPR, old: d, low: bit_position, n: bit_count) {
    asm  "bfc{?} {d}, #{low}, #{n}"
    bits 1111 0011 0110 1111  0 low[4:2] d:4 low[1:0] 0 (low + n - 1):5
    does d = old & ~field_mask(low, n)  requires low + n <= 32
}

list byte_reversals = [
    (REV, "rev", 0b00, reverse_bytes(m)),
    (REV16, "rev16", 0b01, ror(reverse_bytes(m), 16)),
    (REVSH, "revsh", 0b11, sext(reverse_bytes(m[15:0]), 32)),
];
for (I, name, code, value) in byte_reversals {
    inst I(out d: GPR, m: GPR) {
        asm  "{name}{?}.w {d}, {m}"
        bits 1111 1010 1001 m:4  1111 d:4 10 code:2 m:4
        does d = value
    }
}
inst RBIT(out d: GPR, m: GPR) {
    asm  "rbit{?} {d}, {m}"
    bits 1111 1010 1001 m:4  1111 d:4 1010 m:4
    does d = reverse_bits(m)
}
inst CLZ(out d: GPR, m: GPR) { asm "clz{?} {d}, {m}"  bits 1111 1010 1011 m:4  1111 d:4 1000 m:4  does d = clz(m) }

// The nearest value to the signed `x` that has `n` bits. The sticky Q flag is not modelled, and LLVM promises nothing of it.
fn clamp(x, least, most) = min(max(x, least), most);
fn saturate_signed(x, n) = { let least = sext(-1, width(x)) << n - 1; clamp(x, least, ~least) };
fn saturate_unsigned(x, n) = clamp(x, zext(0, width(x)), ~(sext(-1, width(x)) << n));

for (I, name, is_unsigned, Count, field, saturate) in [
    (SSAT, "ssat", 0, bit_count, n - 1, saturate_signed), (USAT, "usat", 1, bit_position, n, saturate_unsigned),
] {
    inst I(out d: GPR, n: Count, a: GPR) {
        asm  "{name}{?} {d}, #{n}, {a}"
        bits 1111 0011 is_unsigned:1 000 a:4  0000 d:4 000 field:5
        does d = saturate(a, n)
    }
    for (how, is_right) in [(lsl, 0), (asr, 1)] {
        inst I#_#how(out d: GPR, n: Count, a: GPR, by: shift_amount) {
            asm  "{name}{?} {d}, #{n}, {a}, {how} #{by}"
            bits 1111 0011 is_unsigned:1 0 is_right:1 0 a:4  0 by[4:2] d:4 by[1:0] 0 field:5
            does d = saturate(shift(a, Shift.how, by), n)
        }
    }
}

// ---- Extensions

select zext_byte over zext_bits, and_imm, and_low_bits: unsigned_byte(x) => UXTB(x);
select zext_half over zext_bits, and_low_bits: unsigned_half(x) => UXTH(x);
select sext_byte over sext_bits: signed_byte(x) => SXTB(x);
select sext_half over sext_bits: signed_half(x) => SXTH(x);
select zext_bit: G_ZEXT(x:s1) => ANDri(x, 1);
select sext_bit: G_SEXT(x:s1) => SBFX(x, 0, 1);
select zext_bits: G_ZEXT_INREG:s32(x, n) => UBFX(x, 0, n);
select sext_bits: G_SEXT_INREG:s32(x, n) => SBFX(x, 0, n);

// `a` plus an extended part of `x`.
pattern extended(a, result) {
    unsigned_byte(x) with result = UXTAB(a, x, 0);
    unsigned_half(x) with result = UXTAH(a, x, 0);
    signed_byte(x) with result = SXTAB(a, x, 0);
    signed_half(x) with result = SXTAH(a, x, 0);
    unsigned_byte(G_LSHR(x, const n)) with result = UXTAB(a, x, n);
    signed_byte(G_LSHR(x, const n)) with result = SXTAB(a, x, n);
}
select add_extended over add_imm, add_imm12, add_negative_imm, add_negative_imm12, add_shifted, add_scaled, multiply_add:
    sum(a, extended(a, result)) => result;

// ---- Bit fields

fn is_field(mask) = is_low_mask(mask >> ctz(mask));
fn needs_constant(mask) = !mod_imm(mask) && !mod_imm(~mask);
pattern shifted_right(x, n) { G_LSHR(x, const n); G_ASHR(x, const n); }

select and_low_bits: G_AND:s32(x, const m) if is_low_mask(m) && needs_constant(m) => UBFX(x, 0, popcount(m));
select clear_field: G_AND:s32(x, const m) if m < 0 && is_field(~m) && needs_constant(m)
    => BFC(x, ctz(~m), popcount(~m));
select unsigned_field: masked(shifted_right(x, low), m) if is_low_mask(m) && low + popcount(m) <= 32
    => UBFX(x, low, popcount(m));
select signed_field: G_SEXT_INREG:s32(shifted_right(x, low), n) if low + n <= 32 => SBFX(x, low, n);
for (name, shift_right, G, I) in [(unsigned, G_LSHR, G_UBFX, UBFX), (signed, G_ASHR, G_SBFX, SBFX)] {
    select name#_extract: G:s32(x, low, n) => I(x, low, n);
    select name#_field_by_shifts: shift_right:s32(G_SHL(x, const up), const down) if up in 0..32 && down < 32
        => I(x, down - up, 32 - down);
}
for (name, G, I) in [(unsigned, G_ZEXT, UBFX), (signed, G_SEXT, SBFX)] {
    select name#_field_by_truncation: G(t @ G_TRUNC(shifted_right(x:s32, low))) if low + width(t) <= 32
        => I(x, low, width(t));
}

// The low bits of `x`, moved up to the bits that `kept` lacks.
pattern field(x, kept) {
    masked(x, m) if m == ~kept && kept & 1 == 0;
    G_AND(G_SHL(x, const n), const m) if m == ~kept && n == ctz(m);
    G_SHL(masked(x, m), const n) if m << n == ~kept && n == ctz(~kept);
    G_SHL(x, const n) if n == ctz(~kept) && (known_zero(x) << n | low_mask(n)) & kept == kept;
    x if kept & 1 == 0 && known_zero(x) & kept == kept;
}
select insert_field over or_shifted, or_not, or_not_shifted: G_OR:s32(rest @ G_AND(old, const kept), field(x, kept))
    if is_field(~kept) && one_use(rest) => BFI(old, x, ctz(~kept), popcount(~kept));
select insert_into_zeros: G_OR:s32(old, part @ G_AND(moved @ G_SHL(x, const low), const m))
    if one_use(part) && one_use(moved) && is_field(m) && ctz(m) == low && maybe_one(old) & m == 0 => BFI(old, x, low, popcount(m));

// ---- Reversals and counts

select swap_bytes: G_BSWAP:s32(x) => REV(x);
select swap_half: G_BSWAP:s16(x) => REV16(x);
select swap_halves: G_ROTR:s32(G_BSWAP(x), 16) => REV16(x);
select swap_low_half: G_LSHR:s32(G_BSWAP(x), 16) if fits_unsigned(x, 16) => REV16(x);
select swap_signed_half: G_SEXT(G_BSWAP:s16(x)) => REVSH(x);
select swap_signed_low_half: G_ASHR:s32(G_BSWAP(x), 16) => REVSH(x);
select reverse_bits: G_BITREVERSE:s32(x) => RBIT(x);
select leading_zeros: G_CTLZ:s32(x) => CLZ(x);

// ---- Saturation

pattern clamped(x, least, most) { G_SMIN(G_SMAX(x, const least), const most); G_SMAX(G_SMIN(x, const most), const least); }
pattern clamped_from_zero(x, most) {
    G_SMIN(G_SMAX(x, 0), const most); G_SMAX(G_SMIN(x, const most), 0); G_UMIN(G_SMAX(x, 0), const most);
}
fn is_limit(most) = most > 0 && is_low_mask(most);

select clamp_signed: clamped(x:s32, least, most) if is_limit(most) && least == ~most => SSAT(popcount(most) + 1, x);
select clamp_unsigned: clamped_from_zero(x:s32, most) if is_limit(most) => USAT(popcount(most), x);
for (G, how) in [(G_SHL, lsl), (G_ASHR, asr)] {
    select clamp_signed_shifted: clamped(G:s32(x, const by), least, most) if is_limit(most) && least == ~most
        => SSAT_#how(popcount(most) + 1, x, by);
    select clamp_unsigned_shifted: clamped_from_zero(G:s32(x, const by), most) if is_limit(most)
        => USAT_#how(popcount(most), x, by);
}

// The limit that a sum has run into, by its sign.
pattern by_sign(x, negative, positive) {
    G_SELECT:s32(G_ICMP(slt, x, 0), const negative, const positive);
    G_SELECT:s32(G_ICMP(sgt, x, -1), const positive, const negative);
}
combine limit_by_sign: by_sign(x:s32, negative, positive) if negative == ~positive => G_XOR(G_ASHR(x, 31), positive);

// A mask's bits may be anything where the value's are known to be 0, so take those that make it cheapest.
combine mask_by_clearing over redundant_mask, empty_mask: G_AND:s32(x, const m)
    if m > 0xff && needs_constant(m) && !is_low_mask(m) && fits_unsigned(x, 16) && mod_imm(~m & 0xffff)
    => G_AND(x, m | -0x10000);
combine mask_of_halfword over redundant_mask, empty_mask: G_AND:s32(x, const m)
    if m < 0 && needs_constant(m) && !is_field(~m) && fits_unsigned(x, 16)
    => G_AND(x, m & 0xffff);
