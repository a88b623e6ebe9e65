// Immediates, and shifted and extended registers.

imm uimm4: 64 range 0..16;
imm uimm5: 64 range 0..32;
imm uimm16: 64 range 0..65536;
/// Twelve bits, in place or shifted up by twelve.
imm add_imm(v): 64 range 0..1 << 24 if v < 4096 || v & 0xfff == 0 encode if v < 4096 { v } else { 0x1000 | v >> 12 };

// A run of ones, rotated, and repeated to fill the register. Turned so that a run starts at bit 0, its ones at the
// bottom and its zeros at the top make one period.
fn run_start(v) = ctz(v & (v + 1));
fn run_ones(v) = ctz(~ror(v, run_start(v)));
fn run_period(v) = run_ones(v) + clz(ror(v, run_start(v)));

for (S, _, _, N, _, _) in sizes {
    imm S#_bitmask(v): N if v != 0 && v != -1 && ror(v, run_period(v)) == v encode {
        let period = run_period(v);
        period[6] ++ (-run_start(v) & period - 1)[5:0] ++ (-2 * period | run_ones(v) - 1)[5:0]
    };
    imm S#_bit: 64 range 0..N;
    imm S#_count: 64 range 1..N + 1;
    imm S#_halfword: 64 range 0..N step 16;
}

enum Shift { lsl, lsr, asr }
fn shift(x, how, n) = match how { Shift.lsl => x << n, Shift.lsr => x >> n, _ => x >>s n };

// `m`, shifted by a constant.
pattern shifted(m, how, n) {
    G_SHL(m, const n) with how = Shift.lsl;
    G_LSHR(m, const n) with how = Shift.lsr;
    G_ASHR(m, const n) with how = Shift.asr;
}

enum Extend { uxtb, uxth, uxtw, sxtb, sxth, sxtw }
imm extend_shift: 64 range 0..5;
fn extend_code(how) = if how < Extend.sxtb { unsigned(how) } else { unsigned(how) + 1 };
fn extend(x, how) = match how {
    Extend.uxtb => zext(x[7:0], 64), Extend.uxth => zext(x[15:0], 64), Extend.uxtw => zext(x[31:0], 64),
    Extend.sxtb => sext(x[7:0], 64), Extend.sxth => sext(x[15:0], 64), _ => sext(x[31:0], 64),
};

pattern unsigned_word(x) { G_ZEXT(x:s32); G_ZEXT_INREG(x:s64, 32); G_AND(x:s64, 0xffff_ffff); }
pattern signed_word(x) { G_SEXT(x:s32); G_SEXT_INREG(x:s64, 32); }
pattern extended_subword(x, how) {
    G_ZEXT(x:s8) with how = Extend.uxtb;
    G_ZEXT(x:s16) with how = Extend.uxth;
    G_SEXT(x:s8) with how = Extend.sxtb;
    G_SEXT(x:s16) with how = Extend.sxth;
    G_ZEXT_INREG(x, 8) with how = Extend.uxtb;
    G_ZEXT_INREG(x, 16) with how = Extend.uxth;
    G_SEXT_INREG(x, 8) with how = Extend.sxtb;
    G_SEXT_INREG(x, 16) with how = Extend.sxth;
    G_AND(x, 0xff) with how = Extend.uxtb;
    G_AND(x, 0xffff) with how = Extend.uxth;
}
pattern W_extended(x, how) { extended_subword(x, how); }
pattern X_extended(x, how) {
    extended_subword(x, how);
    unsigned_word(x) with how = Extend.uxtw;
    signed_word(x) with how = Extend.sxtw;
}

pattern not(x) { G_XOR(x, -1); }
