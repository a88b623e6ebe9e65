// The floating-point unit, in its default mode: rounding to nearest, with subnormals.

// A register's number is split into four bits, `[h:l]`, and one more, `[x]`.
list precisions = [(S, f32, SPR, fp32, 0, 4, 1, 0), (D, f64, DPR, fp64, 1, 3, 0, 4)];

fn extreme_float(a, b, if_less, if_greater, if_equal) = if flt(a, b) { if_less } else if flt(b, a) { if_greater }
    else if feq(a, b) { if_equal } else if is_signalling(a) || is_signalling(b) { fadd(a, b) }
    else if is_nan(a) { b } else { a };

for (P, T, R, unit, sz, h, l, x) in precisions {
    for (I, name, code, value) in [
        (VADD, "vadd", 0b0110, fadd(a, b)), (VMUL, "vmul", 0b0100, fmul(a, b)),
        (VNMUL, "vnmul", 0b0101, fneg(fmul(a, b))),
    ] {
        inst I#P(out d: R, a: R, b: R) {
            asm  "{name}{?}.{T} {d}, {a}, {b}"
            bits 1110 1110 code[3] d[x] code[2:1] a[h:l]  d[h:l] 101 sz:1 a[x] code[0] b[x] 0 b[h:l]
            does d = value  commutes a, b  needs unit  latency float
        }
    }
    for (I, name, code, value) in [(VSUB, "vsub", 0b0111, fsub(a, b)), (VDIV, "vdiv", 0b1000, fdiv(a, b))] {
        inst I#P(out d: R, a: R, b: R) {
            asm  "{name}{?}.{T} {d}, {a}, {b}"
            bits 1110 1110 code[3] d[x] code[2:1] a[h:l]  d[h:l] 101 sz:1 a[x] code[0] b[x] 0 b[h:l]
            does d = value  needs unit  latency float
        }
    }
    for (I, name, code, version, value) in [
        (VMLA, "vmla", 0b0000, fp32, fadd(c, fmul(a, b))), (VMLS, "vmls", 0b0001, fp32, fsub(c, fmul(a, b))),
        (VNMLS, "vnmls", 0b0010, fp32, fsub(fmul(a, b), c)), (VNMLA, "vnmla", 0b0011, fp32, fsub(fneg(c), fmul(a, b))),
        (VFMA, "vfma", 0b1100, vfp4, fma(a, b, c)), (VFMS, "vfms", 0b1101, vfp4, fma(fneg(a), b, c)),
        (VFNMS, "vfnms", 0b1010, vfp4, fma(a, b, fneg(c))), (VFNMA, "vfnma", 0b1011, vfp4, fma(fneg(a), b, fneg(c))),
    ] {
        inst I#P(out d: R, c: d, a: R, b: R) {
            asm  "{name}{?}.{T} {d}, {a}, {b}"
            bits 1110 1110 code[3] d[x] code[2:1] a[h:l]  d[h:l] 101 sz:1 a[x] code[0] b[x] 0 b[h:l]
            does d = value  commutes a, b  needs unit, version  latency float_multiply_add
        }
    }
    for (I, name, code, version, value) in [
        (VMOV, "vmov{?}", 0b0_0000_0, fp32, m), (VABS, "vabs{?}", 0b0_0000_1, fp32, fabs(m)),
        (VNEG, "vneg{?}", 0b0_0001_0, fp32, fneg(m)), (VSQRT, "vsqrt{?}", 0b0_0001_1, fp32, fsqrt(m)),
        (VRINTX, "vrintx{?}", 0b0_0111_0, fp_armv8, fround(m, 0)), (VRINTP, "vrintp", 0b1_1010_0, fp_armv8, fround(m, 1)),
        (VRINTM, "vrintm", 0b1_1011_0, fp_armv8, fround(m, 2)), (VRINTZ, "vrintz{?}", 0b0_0110_1, fp_armv8, fround(m, 3)),
        (VRINTA, "vrinta", 0b1_1000_0, fp_armv8, fround(m, 4)), (VRINTN, "vrintn", 0b1_1001_0, fp_armv8, fround(m, 0)),
        (VRINTR, "vrintr{?}", 0b0_0110_0, fp_armv8, fround(m, 0)),
    ] {
        inst I#P(out d: R, m: R) {
            asm  "{name}.{T} {d}, {m}"
            bits 111 code[5] 1110 1 d[x] 11 code[4:1]  d[h:l] 101 sz:1 code[0] 1 m[x] 0 m[h:l]
            does d = value  needs unit, version
        }
    }
    for (I, name, code, if_less, if_greater, if_equal) in [
        (VMAXNM, "vmaxnm", 0, b, a, a & b), (VMINNM, "vminnm", 1, a, b, a | b),
    ] {
        inst I#P(out d: R, a: R, b: R) {
            asm  "{name}.{T} {d}, {a}, {b}"
            bits 1111 1110 1 d[x] 00 a[h:l]  d[h:l] 101 sz:1 a[x] code:1 b[x] 0 b[h:l]
            does d = extreme_float(a, b, if_less, if_greater, if_equal)
            commutes a, b  needs unit, fp_armv8
        }
    }
    inst VMOVcc#P(out d: R, old: d, m: R, cc: Cond, flags: Flags) {
        asm  "it {cc}" "vmov{cc}.{T} {d}, {m}"
        bits 1011 1111 cc:4 1000  1110 1110 1 d[x] 11 0000  d[h:l] 101 sz:1 01 m[x] 0 m[h:l]
        does d = if holds(cc, flags) { m } else { old }  needs unit
    }
    variant unconditional: VMOVcc#P => VMOV#P;

    // The unit's own flags are moved to the core's at once.
    inst VCMP#P(out flags: Flags, a: R, b: R) {
        asm  "vcmp{?}.{T} {a}, {b}" "vmrs{?} APSR_nzcv, fpscr"
        bits 1110 1110 1 a[x] 11 0100  a[h:l] 101 sz:1 01 b[x] 0 b[h:l]  (0xeef1fa10):32
        does flags = float_flags(a, b)  needs unit
    }
    inst VCMPZ#P(out flags: Flags, a: R) {
        asm  "vcmp{?}.{T} {a}, #0" "vmrs{?} APSR_nzcv, fpscr"
        bits 1110 1110 1 a[x] 11 0101  a[h:l] 101 sz:1 0100 0000  (0xeef1fa10):32
        does flags = float_flags(a, zext(0, width(a)))  needs unit
    }

    for (X, int, is_signed, from_int, to_int) in [
        (I, "s32", 1, signed_to_float, float_to_signed), (U, "u32", 0, unsigned_to_float, float_to_unsigned),
    ] {
        inst VCVT_#X#to#P(out d: R, m: SPR) {
            asm  "vcvt{?}.{T}.{int} {d}, {m}"
            bits 1110 1110 1 d[x] 11 1000  d[h:l] 101 sz:1 is_signed:1 1 m[0] 0 m[4:1]
            does d = from_int(m, 32 << sz)  needs unit  latency float
        }
        inst VCVT_#P#to#X(out d: SPR, m: R) {
            asm  "vcvt{?}.{int}.{T} {d}, {m}"
            bits 1110 1110 1 d[0] 11 110 is_signed:1  d[4:1] 101 sz:1 11 m[x] 0 m[h:l]
            does d = to_int(m, 32)  needs unit  latency float
        }
    }

    // A unit for single precision has these for double registers too.
    inst VLDR#P(out t: R, base: Base, offset: word_offset) {
        asm  "vldr{?} {t}, [{base}, #{offset}]"
        bits 1110 1101 offset[10] t[x] 01 base:4  t[h:l] 101 sz:1 offset[9:2]
        does t = load(base + offset, 4 << sz)  aligned 4  needs fp32  latency load
    }
    inst VSTR#P(t: R, base: Base, offset: word_offset) {
        asm  "vstr{?} {t}, [{base}, #{offset}]"
        bits 1110 1101 offset[10] t[x] 00 base:4  t[h:l] 101 sz:1 offset[9:2]
        does store(base + offset, t)  aligned 4  needs fp32
    }
    role spill: VSTR#P;
    role reload: VLDR#P;
}
// The step is that of a VLDM or VSTM of one register.
addressing f32 | f64 { offsets -1020..1021; steps size; }

// A constant in a byte: a sign, three bits of exponent and four of fraction.
fn single_from_byte(k) = k[7] ++ ~k[6] ++ sext(k[6], 5) ++ k[5:0] ++ zext(0, 19);
fn double_from_byte(k) = k[7] ++ ~k[6] ++ sext(k[6], 8) ++ k[5:0] ++ zext(0, 48);
inst VMOVSi(out d: SPR, k: uimm8) {
    asm  "fconsts{?} {d}, #{k}"
    bits 1110 1110 1 d[0] 11 k[7:4]  d[4:1] 1010 0000 k[3:0]
    does d = single_from_byte(k)  needs fp32
}
inst VMOVDi(out d: DPR, k: uimm8) {
    asm  "fconstd{?} {d}, #{k}"
    bits 1110 1110 1 d[4] 11 k[7:4]  d[3:0] 1011 0000 k[3:0]
    does d = double_from_byte(k)  needs fp64
}

inst VMOVSR(out d: SPR, t: GPR) {
    asm  "vmov{?} {d}, {t}"
    bits 1110 1110 0000 d[4:1]  t:4 1010 d[0] 001 0000
    does d = t  needs fp32
}
inst VMOVRS(out t: GPR, m: SPR) {
    asm  "vmov{?} {t}, {m}"
    bits 1110 1110 0001 m[4:1]  t:4 1010 m[0] 001 0000
    does t = m  needs fp32
}
role copy: VMOVS, VMOVD, VMOVSR, VMOVRS;
inst VMOVDRR(out d: DPR, low: GPR, high: GPR) {
    asm  "vmov{?} {d}, {low}, {high}"
    bits 1110 1100 0100 high:4  low:4 1011 00 d[4] 1 d[3:0]
    does d = high ++ low  needs fp32
}
inst VMOVRRD(out low: GPR, out high: GPR, m: DPR) {
    asm  "vmov{?} {low}, {high}, {m}"
    bits 1110 1100 0101 high:4  low:4 1011 00 m[4] 1 m[3:0]
    does { low = m[31:0]; high = m[63:32] }  needs fp32
}

inst VCVT_StoD(out d: DPR, m: SPR) {
    asm  "vcvt{?}.f64.f32 {d}, {m}"
    bits 1110 1110 1 d[4] 11 0111  d[3:0] 1010 11 m[0] 0 m[4:1]
    does d = fconvert(m, 64)  needs fp64  latency float
}
inst VCVT_DtoS(out d: SPR, m: DPR) {
    asm  "vcvt{?}.f32.f64 {d}, {m}"
    bits 1110 1110 1 d[0] 11 0111  d[4:1] 1011 11 m[4] 0 m[3:0]
    does d = fconvert(m, 32)  needs fp64  latency float
}
inst VCVT_HtoS(out d: SPR, m: SPR) {
    asm  "vcvtb{?}.f32.f16 {d}, {m}"
    bits 1110 1110 1 d[0] 11 0010  d[4:1] 1010 01 m[0] 0 m[4:1]
    does d = fconvert(m[15:0], 32)  needs fp32, fp16  latency float
}
inst VCVT_StoH(out d: SPR, m: SPR) {
    asm  "vcvtb{?}.f16.f32 {d}, {m}"
    bits 1110 1110 1 d[0] 11 0011  d[4:1] 1010 01 m[0] 0 m[4:1]
    does d = undefined(16) ++ fconvert(m, 16)  needs fp32, fp16  latency float
}

// ---- Constants and moves

fn single_byte(k) = k[31] ++ k[25:19];
fn double_byte(k) = k[63] ++ k[54:48];

select single_small: G_FCONSTANT:f32(k) if single_from_byte(single_byte(k)) == k[31:0]
    => VMOVSi(zext(single_byte(k), 32));
select double_small: G_FCONSTANT:f64(k) if double_from_byte(double_byte(k)) == k => VMOVDi(zext(double_byte(k), 32));
select single_constant: G_FCONSTANT:f32(k) => VMOVSR(MOVi32(k));
select double_constant: G_FCONSTANT:f64(k) => VMOVDRR(MOVi32(k), MOVi32(k >> 32));
select double_zero: G_FCONSTANT:f64(0) => { let zero = MOVi(0); VMOVDRR(zero, zero) };
select store_single_constant: G_STORE(G_FCONSTANT:f32(k), offset_address(base, offset)) mem(size == 4, align >= 4)
    => STRi(MOVi32(k), base, offset);

select single_from_bits: G_BITCAST:f32(x:s32) => VMOVSR(x);
select single_to_bits: G_BITCAST:s32(x:f32) => VMOVRS(x);
select double_from_bits: G_MERGE_VALUES:f64(low:s32, high) => VMOVDRR(low, high);
select double_to_bits: G_UNMERGE_VALUES:s32(x:f64) => VMOVRRD(x);

// ---- Arithmetic

pattern float_product(a, b) { p @ G_FMUL(a, b) if one_use(p); }
pattern addend_product(a, b) { float_product(a, b) if !has(slow_mla) || has(for_size); }
pattern fused(a, b, c) { G_FMA(a, b, c); G_FMULADD(a, b, c) if has(fast_fma); }

for (P, T, M, bytes, least) in [(H, f16, F16, 2, 2), (S, f32, S, 4, 4), (D, f64, D, 8, 4)] {
    select load_float: G_LOAD:T(offset_address(base, offset)) mem(size == bytes, align >= least) => VLDR#M(base, offset);
    select store_float: G_STORE:T(v, offset_address(base, offset)) mem(size == bytes, align >= least)
        => VSTR#M(v, base, offset);

    for (G, I) in [
        (G_FADD, VADD), (G_FSUB, VSUB), (G_FMUL, VMUL), (G_FDIV, VDIV), (G_FMINNUM, VMINNM), (G_FMAXNUM, VMAXNM),
    ] {
        select float_binary: G:T(a, b) => I#P(a, b);
    }
    for (G, I) in [
        (G_FNEG, VNEG), (G_FABS, VABS), (G_FSQRT, VSQRT), (G_FRINT, VRINTX), (G_FCEIL, VRINTP), (G_FFLOOR, VRINTM),
        (G_INTRINSIC_TRUNC, VRINTZ), (G_INTRINSIC_ROUND, VRINTA), (G_INTRINSIC_ROUNDEVEN, VRINTN), (G_FNEARBYINT, VRINTR),
    ] {
        select float_unary: G:T(x) => I#P(x);
    }
    select negated_product: G_FNEG:T(float_product(a, b)) => VNMUL#P(a, b);

    // These round twice, just as the separate instructions do.
    select add_product: G_FADD:T(c, addend_product(a, b)) => VMLA#P(c, a, b);
    select subtract_product over subtract_from_product: G_FSUB:T(c, addend_product(a, b)) => VMLS#P(c, a, b);
    select subtract_from_product: G_FSUB:T(addend_product(a, b), c) => VNMLS#P(c, a, b);
    select unfused_add: G_FMULADD:T(a, b, c) => VMLA#P(c, a, b);
    select unfused_subtract over unfused_subtract_from: G_FMULADD:T(G_FNEG(a), b, c) => VMLS#P(c, a, b);
    select unfused_subtract_from: G_FMULADD:T(a, b, G_FNEG(c)) => VNMLS#P(c, a, b);
    select fused_add over unfused_add: fused(a:T, b, c) => VFMA#P(c, a, b);
    select fused_subtract over fused_subtract_from, unfused_subtract, unfused_subtract_from:
        fused(G_FNEG:T(a), b, c) => VFMS#P(c, a, b);
    select fused_subtract_from over unfused_subtract, unfused_subtract_from: fused(a:T, b, G_FNEG(c))
        => VFNMS#P(c, a, b);
    select fused_negated: fused(G_FNEG:T(a), b, G_FNEG(c)) => VFNMA#P(c, a, b);

    for (X, from_int, to_int) in [(I, G_SITOFP, G_FPTOSI), (U, G_UITOFP, G_FPTOUI)] {
        select int_to_float: from_int:T(x:s32) => VCVT_#X#to#P(VMOVSR(x));
        select float_to_int: to_int:s32(x:T) => VMOVRS(VCVT_#P#to#X(x));
    }
}
for (P, T, N) in [(S, f32, 32), (D, f64, 64)], (X, Sign) in [(I, signed), (U, unsigned)] {
    select saturate_to_int: saturating_#Sign#s32(x:T, below, least, above, most)
        if are_#Sign#_limits(below, least, above, most, 32, N) => VMOVRS(VCVT_#P#to#X(x));
}
select single_to_double: G_FPEXT:f64(x:f32) => VCVT_StoD(x);
select double_to_single: G_FPTRUNC:f32(x:f64) => VCVT_DtoS(x);

// Where half precision is only ever stored, its bits live in core registers.
op G_ARM_FROM_HALF<T: f32, H: s16>(out d: T, x: H) { does d = fconvert(x, 32) }
op G_ARM_TO_HALF<H: s16, T: f32>(out d: H, x: T) { does d = fconvert(x, 16) }
legalize G_ARM_FROM_HALF, G_ARM_TO_HALF { legal; }
lower extend_half: G_FPEXT:f32(x:f16) if has(fp16) => G_ARM_FROM_HALF(G_BITCAST:s16(x));
lower truncate_to_half: G_FPTRUNC:f16(x:f32) if has(fp16) => G_BITCAST(G_ARM_TO_HALF(x));
select half_to_single: G_ARM_FROM_HALF(x) => VCVT_HtoS(VMOVSR(x));
select round_to_half: G_ARM_FROM_HALF(G_ARM_TO_HALF(x)) => VCVT_HtoS(VCVT_StoH(x));
select single_to_half: G_ARM_TO_HALF(x) => VMOVRS(VCVT_StoH(x));
