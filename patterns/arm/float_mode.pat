// FPSCR, which holds both the floating-point unit's modes and what has happened to it.

enum FloatStatus { fpscr }

// The flags, for comparisons, saturation and exceptions.
fn status_bits = 0xf800_009f;
// What a reset leaves alone: the field in which MVE says that no loop is tail-predicated.
fn loop_bits = 0x7_0000;
fn reserved_bits = 0x6060;

for G in [G_ARM_GET_FPSCR, G_GET_FPENV, G_GET_FPMODE] {
    op G<T: s32>(out d: T) { does d = fpscr  is side_effects }
    legalize G { legal if has(fp32); }
    select read_float_status: G() => ReadFPSCR();
}
for G in [G_ARM_SET_FPSCR, G_SET_FPENV] {
    op G<T: s32>(m: T) { does fpscr = m  is changes_float_mode }
    legalize G { legal if has(fp32); }
    select write_float_status: G(m) => WriteFPSCR(m);
}

op G_READ_REGISTER_FloatStatus<T: s32>(out d: T, r: FloatStatus) { does d = fpscr  is side_effects }
op G_WRITE_REGISTER_FloatStatus<T: s32>(r: FloatStatus, m: T) { does fpscr = m  is changes_float_mode }
op G_SET_FPMODE<T: s32>(m: T) { does fpscr = fpscr & status_bits | m & ~status_bits  is changes_float_mode }
op G_SET_ROUNDING<T: s32>(mode: T) { does fpscr = with_rounding(fpscr, mode)  is changes_float_mode }
legalize G_READ_REGISTER_FloatStatus, G_WRITE_REGISTER_FloatStatus, G_SET_FPMODE, G_SET_ROUNDING { lower if has(fp32); }

lower read_named_float_status: G_READ_REGISTER_FloatStatus(_) => G_ARM_GET_FPSCR();
lower write_named_float_status: G_WRITE_REGISTER_FloatStatus(_, m) => G_ARM_SET_FPSCR(m);
lower set_float_modes: G_SET_FPMODE(m)
    => G_ARM_SET_FPSCR(G_OR(G_AND(G_ARM_GET_FPSCR(), status_bits), G_AND(m, ~status_bits)));
lower set_rounding: G_SET_ROUNDING(mode)
    => G_ARM_SET_FPSCR(G_OR(G_AND(G_ARM_GET_FPSCR(), ~0xc0_0000), G_SHL(G_AND(G_SUB(mode, 1), 3), 22)));

for (G, kept) in [(G_RESET_FPENV, loop_bits), (G_RESET_FPMODE, loop_bits | status_bits | reserved_bits)] {
    op G() { does fpscr = fpscr & kept  is changes_float_mode }
    legalize G { lower if has(fp32); }
    lower reset_float_status: G() => G_ARM_SET_FPSCR(G_AND(G_ARM_GET_FPSCR(), kept));
}

/// The run-time library's floats always round to nearest.
op G_GET_ROUNDING<T: s32>(out d: T) { does d = if has(fp32) { rounding_in(fpscr) } else { 1 }  is side_effects }
legalize G_GET_ROUNDING { lower; }
lower get_rounding: G_GET_ROUNDING() if has(fp32) => G_AND(G_LSHR(G_ADD(G_ARM_GET_FPSCR(), 1 << 22), 22), 3);
lower get_soft_rounding: G_GET_ROUNDING() if !has(fp32) => 1;

// Conversions that round by the mode. The integer stays in a float's register.
fn rounded(x, mode) = match mode { 0 => fround(x, 0), 1 => fround(x, 1), 2 => fround(x, 2), _ => fround(x, 3) };
for (I, int, is_signed, to_int) in [(VCVTR, "s32", 1, float_to_signed), (VCVTRU, "u32", 0, float_to_unsigned)],
    meaning in [{ d = to_int(rounded(m, fpscr[23:22]), 32) }]
{
    op G_ARM_#I<S: f32, T: f32 | f64>(out d: S, m: T) { does meaning  is side_effects }
    for (P, T, R, unit, sz, h, l, x) in precisions {
        inst I#P(out d: SPR, m: R) {
            asm  "vcvtr{?}.{int}.{T} {d}, {m}"
            bits 1110 1110 1 d[0] 11 110 is_signed:1  d[4:1] 101 sz:1 01 m[x] 0 m[h:l]
            does meaning  is side_effects  needs unit
        }
        legalize G_ARM_#I { legal f32, T if has(unit); }
        select convert_by_mode: G_ARM_#I(m:T) => I#P(m);
    }
}
