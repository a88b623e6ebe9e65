// Comparisons, which only set the flags.

for (I, name, code, status) in [
    (CMP, "cmp", 0b1101, sub_flags(a, b)), (CMN, "cmn", 0b1000, add_flags(a, b)),
    (TST, "tst", 0b0000, logic_flags(a & b)), (TEQ, "teq", 0b0100, logic_flags(a ^ b)),
] {
    inst I#rr(out flags: Flags, a: GPR, b: GPR) {
        asm  "{name}{?}.w {a}, {b}"
        bits 1110101 code:4 1 a:4  0000 1111 0000 b:4
        does flags = status
    }
    inst I#ri(out flags: Flags, a: GPR, b: mod_imm) {
        asm  "{name}{?}.w {a}, #{b}"
        bits 11110 b[11] 0 code:4 1 a:4  0 b[10:8] 1111 b[7:0]
        does flags = status
    }
    inst I#rs(out flags: Flags, a: GPR, m: GPR, how: Shift, n: shift_amount) {
        asm  "{name}{?}.w {a}, {m}, {how} #{n}"
        bits 1110101 code:4 1 a:4  0 n[4:2] 1111 n[1:0] how:2 m:4
        does { let b = shift(m, how, n); flags = status }
    }
}
// The compare whose flags a subtraction could give.
for F in [rr, ri, rs] { variant comparing: SUB#F => CMP#F; }
variant comparing: SUBri12 => CMPri;

/// After VCMP: makes an unordered result look like an equal one. Any register is equal to itself.
inst UnorderedAsEqual(out flags: Flags, old: Flags) {
    asm  "it vs" "cmpvs r0, r0"
    bits 1011 1111 0110 1000  010000 1010 000 000
    does flags = if old[0] { 0b0110 } else { old }
}

// A strict bound is the same as the next value taken inclusively: `x < 256` is `x <= 255`.
fn inclusive_bound(p, k) = if p in [IntPred.ult, IntPred.slt] { k - 1 } else { k + 1 };
fn inclusive_cond(p) -> Cond = match p { IntPred.ult => ls, IntPred.ugt => hs, IntPred.slt => le, _ => ge };
fn has_inclusive_bound(p, k) = match p {
    IntPred.ult => k != 0, IntPred.ugt => k != -1, IntPred.slt => k != min_signed(k), IntPred.sgt => k != max_signed(k),
    _ => 0,
};
fn sign_cond(p) -> Cond = match p { IntPred.eq => pl, _ => mi };

// Something that is zero just when `cc` holds of `flags`, for `p` is `eq`. A shift has 16 bits where TST has 32.
pattern zero_test(p, cc, flags) {
    t @ G_AND(a, const m) if is_power_of_two(m) && one_use(t) with cc = sign_cond(p), flags = LSLSri(a, clz(m));
    t @ G_AND(a, const m) if is_low_mask(m) && one_use(t) with cc = int_cond(p), flags = LSLSri(a, clz(m));
    t @ G_AND(a, const m) if is_low_mask(~m) && one_use(t) with cc = int_cond(p), flags = LSRSri(a, ctz(m));
    t @ G_AND(a, const m) if one_use(t) with cc = int_cond(p), flags = TSTri(a, m);
    t @ G_AND(a, b) if one_use(t) with cc = int_cond(p), flags = TSTrr(a, b);
    t @ G_ZEXT_INREG(a, n) if one_use(t) with cc = int_cond(p), flags = LSLSri(a, 32 - n);
    t @ G_ZEXT(a) if one_use(t) with cc = int_cond(p), flags = LSLSri(a, 32 - width(a));
    t @ G_ADD(a, b) if one_use(t) with cc = int_cond(p), flags = CMNrr(a, b);
}

// The high halves are subtracted only for their flags, which leaves Z meaningless: so `>` has to turn into `<`.
fn is_less_or_not(p) = p in [IntPred.ult, IntPred.uge, IntPred.slt, IntPred.sge];
pattern pair_comparison(cc, flags) {
    G_ICMP_PAIR(p, al, ah, const kl, const kh) if is_less_or_not(p)
        with cc = int_cond(p), flags = SBCSri(ah, kh, CMPri(al, kl));
    G_ICMP_PAIR(p, al, ah, const kl, const kh) if p in [ugt, sgt] && kl != -1
        with cc = inclusive_cond(p), flags = SBCSri(ah, kh, CMPri(al, kl + 1));
    G_ICMP_PAIR(p, al, ah, bl, bh) if is_less_or_not(p) with cc = int_cond(p), flags = SBCSrr(ah, bh, CMPrr(al, bl));
    G_ICMP_PAIR(p, al, ah, bl, bh) if p in [ugt, ule, sgt, sle]
        with cc = int_cond(swapped(p)), flags = SBCSrr(bh, ah, CMPrr(bl, al));
}

fn equality_cond(p) -> Cond = match p { FloatPred.ueq => eq, _ => ne };
for (P, T) in [(H, f16), (S, f32), (D, f64)] {
    pattern T#_comparison(cc, flags) {
        G_FCMP(p, a:T, b) if has_float_cond(p) with cc = float_cond(p), flags = VCMP#P(a, b);
        G_FCMP(p, a:T, G_FCONSTANT(0)) if has_float_cond(p) with cc = float_cond(p), flags = VCMPZ#P(a);
        G_FCMP(p, a:T, b) if p in [one, ueq] with cc = equality_cond(p), flags = UnorderedAsEqual(VCMP#P(a, b));
    }
}

// An instruction whose result is true just when `cc` holds of `flags`.
pattern comparison(cc, flags) {
    G_ICMP(p, a:word, b) with cc = int_cond(p), flags = CMPrr(a, b);
    G_ICMP(p, a:word, const k) if k != -1 && k != 256 with cc = int_cond(p), flags = CMPri(a, k);
    G_ICMP(p, a:word, const k) if has_inclusive_bound(p, k)
        with cc = inclusive_cond(p), flags = CMPri(a, inclusive_bound(p, k));
    G_ICMP(p, a:word, const k) if k != 0 && k != min_signed(k) with cc = int_cond(p), flags = CMNri(a, -k);
    G_ICMP(p, a:word, const k) with cc = int_cond(p), flags = CMPri(a, k);
    G_ICMP(p, a:s32, s @ G_SHL(m, const n)) if one_use(s) with cc = int_cond(p), flags = CMPrs(a, m, lsl, n);
    G_ICMP(p, a:s32, s @ G_LSHR(m, const n)) if one_use(s) with cc = int_cond(p), flags = CMPrs(a, m, lsr, n);
    G_ICMP(p, a:s32, s @ G_ASHR(m, const n)) if one_use(s) with cc = int_cond(p), flags = CMPrs(a, m, asr, n);
    G_ICMP(p, zero_test(p, cc, flags), 0) if is_equality(p);
    G_ARM_UADD_OVERFLOWS(a, b) with cc = Cond.hs, flags = CMNrr(a, b);
    G_ARM_SADD_OVERFLOWS(a, b) with cc = Cond.vs, flags = CMNrr(a, b);
    G_ARM_SSUB_OVERFLOWS(a, b) with cc = Cond.vs, flags = CMPrr(a, b);
    pair_comparison(cc, flags);
    f16_comparison(cc, flags);
    f32_comparison(cc, flags);
    f64_comparison(cc, flags);
}

// Any truth value. One that is already in a register has only its lowest bit defined.
pattern condition(cc, flags) {
    comparison(cc, flags);
    G_TRUNC(x:s32) if known_zero(x) | 1 == -1 with cc = Cond.ne, flags = CMPri(x, 0);
    c with cc = Cond.ne, flags = LSLSri(c, 31);
}
