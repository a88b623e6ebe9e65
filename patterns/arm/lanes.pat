// The DSP extension's arithmetic on the two halfwords or four bytes of a register.

// One lane's exact sum or difference, and what each kind of instruction makes of it.
fn exact(x, y, is_unsigned, subtracts) = {
    let a = if is_unsigned { zext(x, 32) } else { sext(x, 32) };
    let b = if is_unsigned { zext(y, 32) } else { sext(y, 32) };
    if subtracts { a - b } else { a + b }
};
enum LaneResult { wrapped, saturated, halved }
fn lane(x, y, is_unsigned, subtracts, kind) = {
    let r = exact(x, y, is_unsigned, subtracts);
    zext(match kind {
        LaneResult.wrapped => r,
        LaneResult.saturated => if is_unsigned { saturate_unsigned(r, width(x)) } else { saturate_signed(r, width(x)) },
        _ => r >>s 1,
    }, width(x))
};
fn lane_ge(x, y, is_unsigned, subtracts) =
    exact(x, y, is_unsigned, subtracts) >= (if is_unsigned && !subtracts { 1 << width(x) } else { 0 });

for (P, p, u, kind) in [
    (S, "s", 0, LaneResult.wrapped), (Q, "q", 0, LaneResult.saturated), (SH, "sh", 0, LaneResult.halved),
    (U, "u", 1, LaneResult.wrapped), (UQ, "uq", 1, LaneResult.saturated), (UH, "uh", 1, LaneResult.halved),
] {
    // `m` is `b`, with its halves exchanged for ASX and SAX.
    for (Op, m, high, low) in [
        (ADD16, b, 0, 0), (SUB16, b, 1, 1), (ASX, ror(b, 16), 0, 1), (SAX, ror(b, 16), 1, 0),
    ] {
        fn P#Op#_result(a, b) = lane(a[31:16], m[31:16], u, high, kind) ++ lane(a[15:0], m[15:0], u, low, kind);
        fn P#Op#_ge(a, b) = sext(lane_ge(a[31:16], m[31:16], u, high), 2) ++ sext(lane_ge(a[15:0], m[15:0], u, low), 2);
    }
    for (Op, s) in [(ADD8, 0), (SUB8, 1)] {
        fn P#Op#_result(a, b) = lane(a[31:24], b[31:24], u, s, kind) ++ lane(a[23:16], b[23:16], u, s, kind)
            ++ lane(a[15:8], b[15:8], u, s, kind) ++ lane(a[7:0], b[7:0], u, s, kind);
        fn P#Op#_ge(a, b) = lane_ge(a[31:24], b[31:24], u, s) ++ lane_ge(a[23:16], b[23:16], u, s)
            ++ lane_ge(a[15:8], b[15:8], u, s) ++ lane_ge(a[7:0], b[7:0], u, s);
    }
    for (Op, name, code) in [
        (ADD8, "add8", 0b000), (ADD16, "add16", 0b001), (ASX, "asx", 0b010),
        (SUB8, "sub8", 0b100), (SUB16, "sub16", 0b101), (SAX, "sax", 0b110),
    ], meaning in [{ d = P#Op#_result(a, b); if kind == LaneResult.wrapped { apsr_ge = P#Op#_ge(a, b) } }] {
        inst P#Op(out d: GPR, a: GPR, b: GPR) {
            asm  "{p}{name}{?} {d}, {a}, {b}"
            bits 1111 1010 1 code:3 a:4  1111 d:4 0 u:1 (kind):2 b:4
            does meaning  needs dsp
        }
        op G_ARM_#P#Op<T: s32>(out d: T, a: T, b: T) { does meaning }
        legalize G_ARM_#P#Op { legal if has(dsp); }
        select parallel: G_ARM_#P#Op(a, b) => P#Op(a, b);
    }
}

// Each byte from `a` where its GE flag is set. That stays in order with what sets the flags.
fn by_lane_flags(a, b, ge) = {
    let mask = sext(ge[3], 8) ++ sext(ge[2], 8) ++ sext(ge[1], 8) ++ sext(ge[0], 8);
    a & mask | b & ~mask
};
inst SEL(out d: GPR, a: GPR, b: GPR) {
    asm  "sel{?} {d}, {a}, {b}"
    bits 1111 1010 1010 a:4  1111 d:4 1000 b:4
    does d = by_lane_flags(a, b, apsr_ge)  is side_effects  needs dsp
}
op G_ARM_SEL<T: s32>(out d: T, a: T, b: T) { does d = by_lane_flags(a, b, apsr_ge)  is side_effects }
legalize G_ARM_SEL { legal if has(dsp); }
select choose_lanes: G_ARM_SEL(a, b) => SEL(a, b);

// A narrow value is the lowest lane, and the others are its undefined upper bits.
for (T, n) in [(s8, 8), (s16, 16)], (G, I) in [(G_SADDSAT, QADD), (G_SSUBSAT, QSUB), (G_UADDSAT, UQADD), (G_USUBSAT, UQSUB)] {
    legalize G { legal T if has(dsp); }
    select saturate_lowest_lane: G:T(a, b) => I#n(a, b);
}

// ---- Bytes 0 and 2, extended to halfwords

fn add_halves(a, b) = (a[31:16] + b[31:16]) ++ (a[15:0] + b[15:0]);

for (I, name, code, value) in [
    (SXT, "sxt", 0b010, sext(m[23:16], 16) ++ sext(m[7:0], 16)), (UXT, "uxt", 0b011, m & 0x00ff00ff),
] {
    inst I#B16(out d: GPR, x: GPR, n: rotation) {
        asm  "{name}b16{?} {d}, {x}, ror #{n}"
        bits 1111 1010 0 code:3 1111  1111 d:4 10 n[4:3] x:4
        does { let m = ror(x, n); d = value }  needs dsp
    }
    inst I#AB16(out d: GPR, a: GPR, x: GPR, n: rotation) {
        asm  "{name}ab16{?} {d}, {a}, {x}, ror #{n}"
        bits 1111 1010 0 code:3 a:4  1111 d:4 10 n[4:3] x:4
        does { let m = ror(x, n); d = add_halves(a, value) }  needs dsp
    }
    op G_ARM_#I#B16<T: s32>(out d: T, m: T) { does d = value }
    op G_ARM_#I#AB16<T: s32>(out d: T, a: T, m: T) { does d = add_halves(a, value) }
    legalize G_ARM_#I#B16, G_ARM_#I#AB16 { legal if has(dsp); }
    select extend_lanes: G_ARM_#I#B16(rotated(x, n)) => I#B16(x, n);
    select add_extended_lanes: G_ARM_#I#AB16(a, rotated(x, n)) => I#AB16(a, x, n);
}
// Bytes 1 and 3 come down alike by a shift or a rotation.
pattern rotated(x, n) { G_ROTR(x, const n); G_LSHR(x, 8) with n = 8; x with n = 0; }

select odd_bytes: G_AND:s32(G_LSHR(x, 8), 0x00ff00ff) => UXTB16(x, 8);

// ---- Saturating and packing halfwords

imm signed_half_width range 1..17;
imm unsigned_half_width range 0..16;

for (I, name, is_unsigned, Count, field, saturate) in [
    (SSAT16, "ssat16", 0, signed_half_width, n - 1, saturate_signed),
    (USAT16, "usat16", 1, unsigned_half_width, n, saturate_unsigned),
], value in [saturate(top(a), n)[15:0] ++ saturate(bottom(a), n)[15:0]] {
    inst I(out d: GPR, n: Count, a: GPR) {
        asm  "{name}{?} {d}, #{n}, {a}"
        bits 1111 0011 is_unsigned:1 010 a:4  0000 d:4 0000 field:4
        does d = value  needs dsp
    }
    op G_ARM_#I<T: s32>(out d: T, a: T, n: T) { does d = value }
    legalize G_ARM_#I { legal if has(dsp); }
    select saturate_lanes: G_ARM_#I(a, const n) => I(n, a);
}

inst PKHBT(out d: GPR, a: GPR, m: GPR, n: bit_position) {
    asm  "pkhbt{?} {d}, {a}, {m}, lsl #{n}"
    bits 1110 1010 1100 a:4  0 n[4:2] d:4 n[1:0] 00 m:4
    does d = (m << n)[31:16] ++ a[15:0]  needs dsp
}
inst PKHTB(out d: GPR, a: GPR, m: GPR, n: shift_amount) {
    asm  "pkhtb{?} {d}, {a}, {m}, asr #{n}"
    bits 1110 1010 1100 a:4  0 n[4:2] d:4 n[1:0] 10 m:4
    does d = a[31:16] ++ (m >>s n)[15:0]  needs dsp
}

pattern packed(result) {
    G_OR(unsigned_half(a), G_SHL(m, const n)) if n >= 16 with result = PKHBT(a, m, n);
    G_OR(unsigned_half(a), G_AND(m, 0xffff0000)) with result = PKHBT(a, m, 0);
    G_OR(G_AND(a, 0xffff0000), G_LSHR(m, 16)) with result = PKHTB(a, m, 16);
}
select pack_halves over insert_field, or_shifted, or_not_shifted, or_not: packed(result) => result;
