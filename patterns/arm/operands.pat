// Immediates and shifted registers.

imm uimm3 range 0..8;
imm uimm8 range 0..256;
imm uimm12 range 0..4096;
imm uimm16 range 0..65536;
imm imm32;

fn is_shifted_byte(v) = clz(v) + ctz(v) >= 24;
fn is_repeated_byte(v) = v[31:16] == v[15:0] && (v[15:8] == 0 || v[7:0] == 0 || v[15:8] == v[7:0]);

/// A modified immediate: a byte at any position, or repeated as 0x00XY00XY, 0xXY00XY00 or 0xXYXYXYXY.
imm mod_imm(v) if is_shifted_byte(v) || is_repeated_byte(v) encode
    if v <u 256 { v }
    else if is_shifted_byte(v) { (clz(v) + 8)[4:0] ++ (v >> 24 - clz(v))[6:0] }
    else if v[15:8] == 0 { 0b01 ++ v[7:0] }
    else if v[7:0] == 0 { 0b10 ++ v[15:8] }
    else { 0b11 ++ v[7:0] };

/// How a register operand is shifted.
enum Shift { lsl, lsr, asr, ror }
imm shift_amount range 1..32;

fn shift(x, how, n) = match how { Shift.lsl => x << n, Shift.lsr => x >> n, Shift.asr => x >>s n, _ => ror(x, n) };

// `m`, shifted by a constant.
pattern shifted(m, how, n) {
    G_SHL(m, const n) with how = Shift.lsl;
    G_LSHR(m, const n) with how = Shift.lsr;
    G_ASHR(m, const n) with how = Shift.asr;
    G_ROTR(m, const n) with how = Shift.ror;
}

pattern not(x) { G_XOR(x, -1); }

// The low bits of `x`, extended.
pattern unsigned_byte(x) { G_ZEXT(x:s8); G_ZEXT_INREG(x, 8); G_AND(x, 0xff); }
pattern unsigned_half(x) { G_ZEXT(x:s16); G_ZEXT_INREG(x, 16); G_AND(x, 0xffff); }
pattern signed_byte(x) { G_SEXT(x:s8); G_SEXT_INREG(x, 8); }
pattern signed_half(x) { G_SEXT(x:s16); G_SEXT_INREG(x, 16); }

// `x` with only the bits of the constant `mask` kept.
pattern masked(x, mask) {
    G_AND(x, const mask);
    G_ZEXT_INREG(x, count) with mask = zext(low_mask(count), 32);
}
