// Single-precision lanes. They flush subnormals to zero, which no generic opcode does, and so have opcodes of their own.

// What the `vectors` pass puts in the place of each generic opcode.
for (G, I) in [
    (FADD, VFADD), (FSUB, VFSUB), (FMUL, VFMUL), (FMA, VFMA), (FMULADD, VFMA), (FMINNUM, VFMIN), (FMAXNUM, VFMAX),
    (FRINT, VFRINTX), (FCEIL, VFRINTP), (FFLOOR, VFRINTM),
    (INTRINSIC_ROUNDEVEN, VFRINTN), (INTRINSIC_TRUNC, VFRINTZ), (INTRINSIC_ROUND, VFRINTA),
] {
    variant flushing: G_#G => G_ARM_#I;
}

for (I, F, name, code, scalar_code) in [
    (VFADD, vfadd, "vadd", 0b00_0, 0b0_0_1111_0100), (VFSUB, vfsub, "vsub", 0b01_0, 0b0_1_1111_0100),
    (VFMUL, vfmul, "vmul", 0b10_1, 0b1_0_1110_0110),
] {
    inst I(out d: QPR, a: QPR, b: QPR) {
        asm  "{name}.f32 {d}, {a}, {b}"
        bits 111 code[2] 1111 00 code[1] 0 a:3 0  d:3 0 1101 010 code[0] b:3 0
        does d = F#_4(a, b, 0, 32)  lanes 32 apart  needs mve_float
    }
    inst I#r(out d: QPR, a: QPR, x: GPR) {
        asm  "{name}.f32 {d}, {a}, {x}"
        bits 1110 1110 0011 a:3 scalar_code[9]  d:3 scalar_code[8:0] x:4
        does d = F#_4(a, splat32(x), 0, 32)  lanes 32 apart  needs mve_float
    }
    op G_ARM_#I<V: v4f32>(out d: V, a: V, b: V) { does d = F#_4(a, b, 0, 32) }
    legalize G_ARM_#I { legal; }
    select vector_float: G_ARM_#I(a, b) => I(a, b);
    select vector_float_with_scalar: G_ARM_#I(a, G_ARM_SPLAT(x)) => I#r(a, x);
}

// Only the second operand can come from a core register.
for I in [VFADD, VFMUL] {
    select vector_float_with_first_scalar over vector_float_with_scalar: G_ARM_#I(G_ARM_SPLAT(x), b) => I#r(b, x);
}

for (I, F, name, code) in [(VFMAX, vfmax, "vmaxnm", 0), (VFMIN, vfmin, "vminnm", 1)] {
    inst I(out d: QPR, a: QPR, b: QPR) {
        asm  "{name}.f32 {d}, {a}, {b}"
        bits 1111 1111 00 code:1 0 a:3 0  d:3 0 1111 0101 b:3 0
        does d = F#_4(a, b, 0, 32)  lanes 32 apart  needs mve_float
    }
    op G_ARM_#I<V: v4f32>(out d: V, a: V, b: V) { does d = F#_4(a, b, 0, 32) }
    legalize G_ARM_#I { legal; }
    select vector_float_extreme: G_ARM_#I(a, b) => I(a, b);
}
for (I, name, code, mode) in [
    (VFRINTX, "x", 0b001, 0), (VFRINTP, "p", 0b111, 1), (VFRINTM, "m", 0b101, 2), (VFRINTZ, "z", 0b011, 3),
    (VFRINTA, "a", 0b010, 4), (VFRINTN, "n", 0b000, 0),
] {
    inst I(out d: QPR, a: QPR) {
        asm  "vrint{name}.f32 {d}, {a}"
        bits 1111 1111 1011 1010  d:3 0 01 code:3 100 a:3 0
        does d = vrint_4(a, a, mode, 32)  lanes 32 apart  needs mve_float
    }
    op G_ARM_#I<V: v4f32>(out d: V, a: V) { does d = vrint_4(a, a, mode, 32) }
    legalize G_ARM_#I { legal; }
    select vector_round: G_ARM_#I(a) => I(a);
}

fn vfma_1(a, b, c) = flush(fma(flush(a), flush(b), flush(c)));
fn vfma_4(a, b, c) = vfma_1(a[127:96], b[127:96], c[127:96]) ++ vfma_1(a[95:64], b[95:64], c[95:64])
    ++ vfma_1(a[63:32], b[63:32], c[63:32]) ++ vfma_1(a[31:0], b[31:0], c[31:0]);

inst VFMAQ(out d: QPR, c: d, a: QPR, b: QPR) {
    asm  "vfma.f32 {d}, {a}, {b}"
    bits 1110 1111 0000 a:3 0  d:3 0 1100 0101 b:3 0
    does d = vfma_4(a, b, c)  lanes 32 apart  needs mve_float
}
for (I, name, code, value) in [
    (VFMAQr, "vfma", 0, vfma_4(a, splat32(x), c)), (VFMASQr, "vfmas", 1, vfma_4(c, a, splat32(x))),
] {
    inst I(out d: QPR, c: d, a: QPR, x: GPR) {
        asm  "{name}.f32 {d}, {a}, {x}"
        bits 1110 1110 0011 a:3 1  d:3 code:1 1110 0100 x:4
        does d = value  lanes 32 apart  needs mve_float
    }
}
op G_ARM_VFMA<V: v4f32>(out d: V, a: V, b: V, c: V) { commutes a, b  does d = vfma_4(a, b, c) }
legalize G_ARM_VFMA { legal; }
select vector_fused: G_ARM_VFMA(a, b, c) => VFMAQ(c, a, b);
select vector_fused_by_scalar: G_ARM_VFMA(a, G_ARM_SPLAT(x), c) => VFMAQr(c, a, x);
// The addend of the form above is overwritten, so a splat there would have to be copied each time.
select vector_fused_plus_scalar over vector_fused_by_scalar: G_ARM_VFMA(a, b, G_ARM_SPLAT(x)) => VFMASQr(a, b, x);

for (I, name, code, value) in [
    (VFABS, "vabs.f32", 0b0_10, a & splat32(0x7fff_ffff)), (VFNEG, "vneg.f32", 0b0_11, a ^ splat32(0x8000_0000)),
    (VITOF, "vcvt.f32.s32", 0b1_00, vitof_4(a, a, 0, 32)), (VUTOF, "vcvt.f32.u32", 0b1_01, vutof_4(a, a, 0, 32)),
    (VFTOI, "vcvt.s32.f32", 0b1_10, vftoi_4(a, a, 0, 32)), (VFTOU, "vcvt.u32.f32", 0b1_11, vftou_4(a, a, 0, 32)),
] {
    inst I(out d: QPR, a: QPR) {
        asm  "{name} {d}, {a}"
        bits 1111 1111 1011 10 code[2] 1  d:3 0 011 code[1:0] 100 a:3 0
        does d = value  lanes 32 apart  needs mve_float
    }
}
for (G, I, To, From) in [
    (G_FABS, VFABS, v4f32, v4f32), (G_FNEG, VFNEG, v4f32, v4f32), (G_SITOFP, VITOF, v4f32, v4s32),
    (G_UITOFP, VUTOF, v4f32, v4s32), (G_FPTOSI, VFTOI, v4s32, v4f32), (G_FPTOUI, VFTOU, v4s32, v4f32),
] {
    select vector_float_unary: G:To(a:From) => I(a);
}
legalize G_FABS, G_FNEG { legal v4f32 if has(mve_float); }
legalize G_SITOFP, G_UITOFP { legal v4f32, v4s32 if has(mve_float); }
legalize G_FPTOSI, G_FPTOUI { legal v4s32, v4f32 if has(mve_float); }
