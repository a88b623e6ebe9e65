// Floating point in SSE registers. An instruction on one lane keeps the others, which no value relies on.

// The name's letters, the assembler's, the prefix, the width and the type.
list precisions = [(SS, "ss", 0xf3, 32, f32), (SD, "sd", 0xf2, 64, f64)];

fn lane(value) = zext(value, 128) | undefined(128) << width(value);

inst MOVAPSrr(out d: XMM, a: XMM) { asm "movaps %{a}, %{d}"  bits two(32, 0x0f28, d, a)  does d = a }
inst ClearFloat(out d: XMM) { asm "xorps %{d}, %{d}"  bits two(32, 0x0f57, d, d)  does d = 0 }
for (I, name, code, value) in [(ANDPS, "andps", 0x0f54, a & b), (XORPS, "xorps", 0x0f57, a ^ b)] {
    inst I(out d: XMM, a: d, b: XMM) { asm "{name} %{b}, %{d}"  bits two(32, code, d, b)  does d = value  commutes a, b }
}

for (P, kind, prefix, N, T) in precisions {
    for (I, name, code, value) in [(ADD, "add", 0x0f58, fadd), (MUL, "mul", 0x0f59, fmul)] {
        inst I#P#rr(out d: XMM, a: d, b: XMM) {
            asm  "{name}{kind} %{b}, %{d}"
            bits prefix:8 two(32, code, d, b)
            does d = lane(value(zext(a, N), zext(b, N)))  commutes a, b
        }
    }
    for (I, name, code, value) in [(SUB, "sub", 0x0f5c, fsub), (DIV, "div", 0x0f5e, fdiv)] {
        inst I#P#rr(out d: XMM, a: d, b: XMM) {
            asm  "{name}{kind} %{b}, %{d}"
            bits prefix:8 two(32, code, d, b)
            does d = lane(value(zext(a, N), zext(b, N)))
        }
    }
    for (I, name, code, value) in [(ADD, "add", 0x0f58, fadd), (MUL, "mul", 0x0f59, fmul), (SUB, "sub", 0x0f5c, fsub), (DIV, "div", 0x0f5e, fdiv)] {
        select float_arithmetic: G_F#I:T(x, y) => I#P#rr(x, y);
        for (X, At) in places {
            inst I#P#r#X(out d: XMM, a: d, at: At) {
                asm  "{name}{kind} {at}, %{d}"
                bits prefix:8 X#_with(32, 0, code, d, at)
                does d = lane(value(zext(a, N), load(at, N >> 3)))
            }
            select float_with_memory: G_F#I:T(x, G_LOAD(X#_address(at)) mem(size == N >> 3, !atomic)) => I#P#r#X(x, at);
        }
        variant folded: I#P#rr => I#P#rm;
    }

    inst SQRT#P(out d: XMM, a: XMM) { asm "sqrt{kind} %{a}, %{d}"  bits prefix:8 two(32, 0x0f51, d, a)  does d = lane(fsqrt(zext(a, N))) }
    select root: G_FSQRT:T(x) => SQRT#P(x);

    // Bit 2 asks for the program's rounding mode, and bit 3 hides that the result is inexact.
    for (Name, G, how, mode) in [
        (Even, G_INTRINSIC_ROUNDEVEN, 8, 0), (Down, G_FFLOOR, 9, 2), (Up, G_FCEIL, 10, 1), (Inward, G_INTRINSIC_TRUNC, 11, 3),
        (Exact, G_FRINT, 4, 0), (Quiet, G_FNEARBYINT, 12, 0),
    ] {
        inst ROUND#P#Name(out d: XMM, a: XMM) {
            asm  "round{kind} ${how}, %{a}, %{d}"
            bits (0x66):8 two(32, 0x0f3a0a + (N >> 6), d, a) how:8
            does d = lane(fround(zext(a, N), mode))  needs rounding
        }
        select round: G:T(x) => ROUND#P#Name(x);
    }

    for (M, z, _, Int) in words {
        // It waits for the lanes that it keeps, so it gets a register that has just been cleared.
        inst CVTSI#M#P(out d: XMM, old: d, a: R#M) {
            asm  "cvtsi2{kind}{z} %{a}, %{d}"
            bits prefix:8 two(M, 0x0f2a, d, a)
            does d = lane(signed_to_float(a, N))
        }
        inst CVTT#P#M(out d: R#M, a: XMM) {
            asm  "cvtt{kind}2si %{a}, %{d}"
            bits prefix:8 two(M, 0x0f2c, d, a)
            does {
                let whole = float_to_signed(zext(a, N), 128);
                d = if is_nan(zext(a, N)) || sext(zext(whole, M), 128) != whole { zext(1 << M - 1, M) } else { zext(whole, M) }
            }
        }
        select to_float: G_SITOFP:T(x:Int) => CVTSI#M#P(ClearFloat(), x);
        select to_integer: G_FPTOSI:Int(x:T) => CVTT#P#M(x);
    }
}

for (I, name, prefix, M, N, G, From, To) in [
    (CVTSS2SD, "cvtss2sd", 0xf3, 32, 64, G_FPEXT, f32, f64), (CVTSD2SS, "cvtsd2ss", 0xf2, 64, 32, G_FPTRUNC, f64, f32),
] {
    inst I(out d: XMM, a: XMM) { asm "{name} %{a}, %{d}"  bits prefix:8 two(32, 0x0f5a, d, a)  does d = lane(fconvert(zext(a, M), N)) }
    select change_precision: G:To(x:From) => I(x);
}

// Only signed integers convert. A halved one keeps its lowest bit, so that it rounds as the whole would.
lower from_unsigned_word: G_UITOFP:real(x:s32) => G_SITOFP(G_ZEXT:s64(x));
lower to_unsigned_word: G_FPTOUI:s32(x:real) => G_TRUNC(G_FPTOSI:s64(x));
for (T, limit) in [(f32, 0x5f00_0000), (f64, 0x43e0_0000_0000_0000)] {
    lower from_unsigned: G_UITOFP:T(x:s64) => {
        let is_large = G_ICMP(slt, x, 0);
        let rounded = G_SITOFP:T(G_SELECT(is_large, G_OR(G_LSHR(x, 1), G_AND(x, 1)), x));
        G_SELECT(is_large, G_FADD(rounded, rounded), rounded)
    };
    lower to_unsigned: G_FPTOUI:s64(x:T) => {
        let top = G_FCONSTANT:T(limit);
        G_SELECT(G_FCMP(olt, x, top), G_FPTOSI:s64(x), G_XOR(G_FPTOSI:s64(G_FSUB(x, top)), -1 << 63))
    };
}

// ---- Between the banks

for (N, z) in [(32, "d"), (64, "q")] {
    inst MOV#N#xr(out d: XMM, a: R#N) { asm "mov{z} %{a}, %{d}"  bits (0x66):8 two(N, 0x0f6e, d, a)  does d = zext(a, 128) }
    inst MOV#N#rx(out d: R#N, a: XMM) { asm "mov{z} %{a}, %{d}"  bits (0x66):8 two(N, 0x0f7e, a, d)  does d = zext(a, N) }
}
inst MOVLHPS(out d: XMM, a: d, b: XMM) { asm "movlhps %{b}, %{d}"  bits two(32, 0x0f16, d, b)  does d = b[63:0] ++ a[63:0] }
inst MOVHLPS(out d: XMM, a: XMM) { asm "movhlps %{a}, %{d}"  bits two(32, 0x0f12, d, a)  does d = lane(a[127:64]) }

for (N, T, Int) in [(32, f16, s16), (32, f32, s32), (64, f64, s64)] {
    select bits_to_float: G_BITCAST:T(x:Int) => MOV#N#xr(x);
    select float_to_bits: G_BITCAST:Int(x:T) => MOV#N#rx(x);
}
select join_quad: G_MERGE_VALUES:f128(low:s64, high) => MOVLHPS(MOV64xr(low), MOV64xr(high));
select split_quad: G_UNMERGE_VALUES:s64(x:f128) => (MOV64rx(x), MOV64rx(MOVHLPS(x)));

for (T, mask, sign) in [(f32, MOV32xr(MOV32ri(0x7fff_ffff)), MOV32xr(MOV32ri(-1 << 31))), (f64, MOV64xr(MOVABS(low_mask(63))), MOV64xr(MOVABS(-1 << 63)))] {
    select clear_sign_bit: G_FABS:T(x) => ANDPS(x, mask);
    select flip_sign_bit: G_FNEG:T(x) => XORPS(x, sign);
}

// Other constants are made as integers.
select float_zero: G_FCONSTANT(0) => ClearFloat();
