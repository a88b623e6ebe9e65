// Arithmetic in half precision, which comes with the vector unit for floats. `float.pat` has its rules.
//
// A value is the lower half of a single register, and a result clears the upper. None of these may stand under an IT.

imm half_offset(v) range -510..511 step 2 encode if v < 0 { -v } else { 0x200 + v };

for (I, name, code, value) in [
    (VADD, "vadd", 0b00110, fadd(x, y)), (VSUB, "vsub", 0b00111, fsub(x, y)), (VMUL, "vmul", 0b00100, fmul(x, y)),
    (VNMUL, "vnmul", 0b00101, fneg(fmul(x, y))), (VDIV, "vdiv", 0b01000, fdiv(x, y)),
    (VMAXNM, "vmaxnm", 0b11000, extreme_float(x, y, y, x, x & y)), (VMINNM, "vminnm", 0b11001, extreme_float(x, y, x, y, x | y)),
] {
    inst I#H(out d: SPR, a: SPR, b: SPR) {
        asm  "{name}.f16 {d}, {a}, {b}"
        bits 111 code[4] 1110 code[3] d[0] code[2:1] a[4:1]  d[4:1] 1001 a[0] code[0] b[0] 0 b[4:1]
        does { let x = a[15:0]; let y = b[15:0]; d = zext(value, 32) }  needs mve_float  latency float
    }
}
for (I, name, code, value) in [
    (VMLA, "vmla", 0b0000, fadd(z, fmul(x, y))), (VMLS, "vmls", 0b0001, fsub(z, fmul(x, y))),
    (VNMLS, "vnmls", 0b0010, fsub(fmul(x, y), z)), (VFMA, "vfma", 0b1100, fma(x, y, z)), (VFMS, "vfms", 0b1101, fma(fneg(x), y, z)),
    (VFNMS, "vfnms", 0b1010, fma(x, y, fneg(z))), (VFNMA, "vfnma", 0b1011, fma(fneg(x), y, fneg(z))),
] {
    inst I#H(out d: SPR, c: d, a: SPR, b: SPR) {
        asm  "{name}.f16 {d}, {a}, {b}"
        bits 1110 1110 code[3] d[0] code[2:1] a[4:1]  d[4:1] 1001 a[0] code[0] b[0] 0 b[4:1]
        does { let x = a[15:0]; let y = b[15:0]; let z = c[15:0]; d = zext(value, 32) }
        needs mve_float  latency float_multiply_add
    }
}
for (I, name, code, value) in [
    (VABSH, "vabs.f16", 0b0_0000_1, fabs(x)), (VNEGH, "vneg.f16", 0b0_0001_0, fneg(x)), (VSQRTH, "vsqrt.f16", 0b0_0001_1, fsqrt(x)),
    (VRINTXH, "vrintx.f16", 0b0_0111_0, fround(x, 0)), (VRINTPH, "vrintp.f16", 0b1_1010_0, fround(x, 1)),
    (VRINTMH, "vrintm.f16", 0b1_1011_0, fround(x, 2)), (VRINTZH, "vrintz.f16", 0b0_0110_1, fround(x, 3)),
    (VRINTAH, "vrinta.f16", 0b1_1000_0, fround(x, 4)), (VRINTNH, "vrintn.f16", 0b1_1001_0, fround(x, 0)),
    (VRINTRH, "vrintr.f16", 0b0_0110_0, fround(x, 0)),
    (VCVT_ItoH, "vcvt.f16.s32", 0b0_1000_1, signed_to_float(m, 16)), (VCVT_UtoH, "vcvt.f16.u32", 0b0_1000_0, unsigned_to_float(m, 16)),
    (VCVT_HtoI, "vcvt.s32.f16", 0b0_1101_1, float_to_signed(x, 32)), (VCVT_HtoU, "vcvt.u32.f16", 0b0_1100_1, float_to_unsigned(x, 32)),
] {
    inst I(out d: SPR, m: SPR) {
        asm  "{name} {d}, {m}"
        bits 111 code[5] 1110 1 d[0] 11 code[4:1]  d[4:1] 1001 code[0] 1 m[0] 0 m[4:1]
        does { let x = m[15:0]; d = zext(value, 32) }  needs mve_float
    }
}
inst VCMPH(out flags: Flags, a: SPR, b: SPR) {
    asm  "vcmp.f16 {a}, {b}" "vmrs APSR_nzcv, fpscr"
    bits 1110 1110 1 a[0] 11 0100  a[4:1] 1001 01 b[0] 0 b[4:1]  (0xeef1fa10):32
    does flags = float_flags(a[15:0], b[15:0])  needs mve_float
}
inst VCMPZH(out flags: Flags, a: SPR) {
    asm  "vcmp.f16 {a}, #0" "vmrs APSR_nzcv, fpscr"
    bits 1110 1110 1 a[0] 11 0101  a[4:1] 1001 0100 0000  (0xeef1fa10):32
    does flags = float_flags(a[15:0], zext(0, 16))  needs mve_float
}
inst VLDRF16(out t: SPR, base: Base, offset: half_offset) {
    asm  "vldr.16 {t}, [{base}, #{offset}]"
    bits 1110 1101 offset[9] t[0] 01 base:4  t[4:1] 1001 offset[8:1]
    does t = zext(load16(base + offset), 32)  aligned 2  needs mve_float  latency load
}
inst VSTRF16(t: SPR, base: Base, offset: half_offset) {
    asm  "vstr.16 {t}, [{base}, #{offset}]"
    bits 1110 1101 offset[9] t[0] 00 base:4  t[4:1] 1001 offset[8:1]
    does store(base + offset, t[15:0])  aligned 2  needs mve_float
}

select half_constant: G_FCONSTANT:f16(k) => VMOVSR(MOVW(k & 0xffff));
select half_from_bits: G_BITCAST:f16(x:s16) => VMOVSR(x);
select half_to_bits: G_BITCAST:s16(x:f16) => VMOVRS(x);
select widen_half: G_FPEXT:f32(x:f16) => VCVT_HtoS(x);
select narrow_to_half: G_FPTRUNC:f16(x:f32) => VCVT_StoH(x);
