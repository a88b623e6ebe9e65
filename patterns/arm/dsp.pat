// The DSP extension: multiplies of halfwords, and saturating arithmetic.
//
// An `op` whose name is an instruction's after `G_ARM_` is the intrinsic `llvm.arm.` of that name.

fn bottom(x) = sext(x[15:0], 32);
fn top(x) = x >>s 16;
fn long(x) = sext(x, 64);

// ---- Instructions that are their own intrinsics

fn saturating_sum(a, b) = saturate_signed(long(a) + long(b), 32)[31:0];
fn saturating_difference(a, b) = saturate_signed(long(a) - long(b), 32)[31:0];

for (I, name, code, value) in [
    (QADD, "qadd", 0b00, saturating_sum(a, b)), (QDADD, "qdadd", 0b01, saturating_sum(a, saturating_sum(b, b))),
    (QSUB, "qsub", 0b10, saturating_difference(a, b)),
    (QDSUB, "qdsub", 0b11, saturating_difference(a, saturating_sum(b, b))),
] {
    inst I(out d: GPR, a: GPR, b: GPR) {
        asm  "{name}{?} {d}, {a}, {b}"
        bits 1111 1010 1000 b:4  1111 d:4 10 code:2 a:4
        does d = value  needs dsp
    }
}

fn distance8(a, b) = { let difference = zext(a, 32) - zext(b, 32); max(difference, -difference) };
fn byte_distances(a, b) =
    distance8(a[7:0], b[7:0]) + distance8(a[15:8], b[15:8]) + distance8(a[23:16], b[23:16]) + distance8(a[31:24], b[31:24]);

// Each has a form that gives `value`, and one that adds it to a third register.
for (I, name, Adding, adding, code, value) in [
    (SMULBB, "smulbb", SMLABB, "smlabb", 0b001_00, bottom(a) * bottom(b)),
    (SMULBT, "smulbt", SMLABT, "smlabt", 0b001_01, bottom(a) * top(b)),
    (SMULTB, "smultb", SMLATB, "smlatb", 0b001_10, top(a) * bottom(b)),
    (SMULTT, "smultt", SMLATT, "smlatt", 0b001_11, top(a) * top(b)),
    (SMUAD, "smuad", SMLAD, "smlad", 0b010_00, bottom(a) * bottom(b) + top(a) * top(b)),
    (SMUADX, "smuadx", SMLADX, "smladx", 0b010_01, bottom(a) * top(b) + top(a) * bottom(b)),
    (SMULWB, "smulwb", SMLAWB, "smlawb", 0b011_00, (long(a) * long(bottom(b)))[47:16]),
    (SMULWT, "smulwt", SMLAWT, "smlawt", 0b011_01, (long(a) * long(top(b)))[47:16]),
    (SMUSD, "smusd", SMLSD, "smlsd", 0b100_00, bottom(a) * bottom(b) - top(a) * top(b)),
    (SMUSDX, "smusdx", SMLSDX, "smlsdx", 0b100_01, bottom(a) * top(b) - top(a) * bottom(b)),
    (SMMUL, "smmul", SMMLA, "smmla", 0b101_00, smul_high(a, b)),
    (SMMULR, "smmulr", SMMLAR, "smmlar", 0b101_01, (sext(a, 64) * sext(b, 64) + (1 << 31))[63:32]),
    (USAD8, "usad8", USADA8, "usada8", 0b111_00, byte_distances(a, b)),
] {
    inst I(out d: GPR, a: GPR, b: GPR) {
        asm  "{name}{?} {d}, {a}, {b}"
        bits 1111 1011 0 code[4:2] a:4  1111 d:4 00 code[1:0] b:4
        does d = value  needs dsp
    }
    inst Adding(out d: GPR, a: GPR, b: GPR, c: GPR) {
        asm  "{adding}{?} {d}, {a}, {b}, {c}"
        bits 1111 1011 0 code[4:2] a:4  c:4 d:4 00 code[1:0] b:4
        does d = c + value  needs dsp
    }
    op G_ARM_#I<T: s32>(out d: T, a: T, b: T) { does d = value }
    op G_ARM_#Adding<T: s32>(out d: T, a: T, b: T, c: T) { does d = c + value }
    legalize G_ARM_#I, G_ARM_#Adding { legal if has(dsp); }
    select dsp_multiply: G_ARM_#I(a, b) => I(a, b);
    select dsp_multiply_add: G_ARM_#Adding(a, b, c) => Adding(a, b, c);
}

// These add `value` to a 64-bit sum. Each product fits 32 bits, but the sum of two may not.
for (I, name, code, value) in [
    (SMLALBB, "smlalbb", 0b0_1000, long(bottom(a) * bottom(b))),
    (SMLALBT, "smlalbt", 0b0_1001, long(bottom(a) * top(b))),
    (SMLALTT, "smlaltt", 0b0_1011, long(top(a) * top(b))),
    (SMLALD, "smlald", 0b0_1100, long(bottom(a) * bottom(b)) + long(top(a) * top(b))),
    (SMLALDX, "smlaldx", 0b0_1101, long(bottom(a) * top(b)) + long(top(a) * bottom(b))),
    (SMLSLD, "smlsld", 0b1_1100, long(bottom(a) * bottom(b)) - long(top(a) * top(b))),
    (SMLSLDX, "smlsldx", 0b1_1101, long(bottom(a) * top(b)) - long(top(a) * bottom(b))),
] {
    inst I(out low: GPR, out high: GPR, a: GPR, b: GPR, cl: low, ch: high) {
        asm  "{name}{?} {low}, {high}, {a}, {b}"
        bits 1111 1011 110 code[4] a:4  low:4 high:4 code[3:0] b:4
        does { let r = (ch ++ cl) + value; low = r[31:0]; high = r[63:32] }  needs dsp
    }
    op G_ARM_#I<W: s64, T: s32>(out d: W, a: T, b: T, c: W) { does d = c + value }
    op G_ARM_#I#_PAIR<T: s32>(out low: T, out high: T, a: T, b: T, cl: T, ch: T) {
        does { let r = (ch ++ cl) + value; low = r[31:0]; high = r[63:32] }
    }
    legalize G_ARM_#I { narrow; }
    legalize G_ARM_#I#_PAIR { legal if has(dsp); }
    narrow dsp_sum_as_pair: G_ARM_#I(a, b, c)
        => { let (low, high) = G_ARM_#I#_PAIR(a, b, lo(c), hi(c)); G_MERGE_VALUES(low, high) };
    select dsp_long_multiply_add: G_ARM_#I#_PAIR(a, b, cl, ch) => I(a, b, cl, ch);
}

// ---- Saturation

for (name, I, G, value) in [
    (saturating_add, QADD, G_SADDSAT, saturating_sum(a, b)),
    (saturating_subtract, QSUB, G_SSUBSAT, saturating_difference(a, b)),
] {
    op G_ARM_#I<T: s32>(out d: T, a: T, b: T) { does d = value }
    legalize G_ARM_#I { lower; }
    legalize G { legal s32 if has(dsp); }
    lower saturation_intrinsic: G_ARM_#I(a, b) => G(a, b);
    select name: G:s32(a, b) => I(a, b);
}
select saturating_add_doubled: G_SADDSAT:s32(a, G_SADDSAT(b, b)) => QDADD(a, b);
select saturating_subtract_doubled: G_SSUBSAT:s32(a, G_SADDSAT(b, b)) => QDSUB(a, b);

// These two are in every CPU. Only a constant `n` can be selected.
for (I, saturate) in [(SSAT, saturate_signed), (USAT, saturate_unsigned)] {
    op G_ARM_#I<T: s32>(out d: T, x: T, n: T) { does d = saturate(x, n) }
    legalize G_ARM_#I { legal; }
    select saturate_to_width: G_ARM_#I(x, const n) => I(n, x);
    for (G, how) in [(G_SHL, lsl), (G_ASHR, asr)] {
        select saturate_shifted: G_ARM_#I(s @ G(x, const by), const n) if one_use(s) => I#_#how(n, x, by);
    }
}

// ---- Ordinary arithmetic that they do

pattern top_half(x) { G_ASHR(x, 16); }

select multiply_bottoms: G_MUL:s32(signed_half(a), signed_half(b)) => SMULBB(a, b);
select multiply_bottom_top: G_MUL:s32(signed_half(a), top_half(b)) => SMULBT(a, b);
select multiply_tops: G_MUL:s32(top_half(a), top_half(b)) => SMULTT(a, b);
select multiply_bottom over multiply_by_power, multiply_by_power_plus_one, multiply_by_power_minus_one,
    multiply_by_one_minus_power: G_MUL:s32(a, signed_half(b)) if sign_bits(a) > 16 => SMULBB(a, b);

pattern product_of_halves(c, result) {
    product(signed_half(a), signed_half(b)) with result = SMLABB(a, b, c);
    product(signed_half(a), top_half(b)) with result = SMLABT(a, b, c);
    product(top_half(a), top_half(b)) with result = SMLATT(a, b, c);
    product(a, signed_half(b)) if sign_bits(a) > 16 with result = SMLABB(a, b, c);
}
select multiply_add_halves over add_extended, add_shifted, add_scaled: G_ADD:s32(c, product_of_halves(c, result))
    => result;

select long_multiply_add_bottoms: G_ARM_SMLALBB_PAIR(signed_half(a), signed_half(b), cl, ch) => SMLALBB(a, b, cl, ch);

legalize G_SMULH { legal s32 if has(dsp); }
select multiply_high: G_SMULH:s32(a, b) => SMMUL(a, b);
select multiply_add_high over add_imm, add_imm12, add_negative_imm, add_negative_imm12, multiply_add, add_extended:
    G_ADD:s32(c, high @ G_SMULH(a, b)) if one_use(high) => SMMLA(a, b, c);

// Only the high word of a long sum, whose low word starts at zero or at a half.
for (low_start, high) in [(0, G_SMULH(a, b)), (min_signed(a), G_ARM_SMMULR(a, b))] {
    combine high_word_of_sum: (low, _) @ G_ARM_SMLAL(a, b, const start, c) if has(dsp) && unused(low) && start == low_start
        => (G_IMPLICIT_DEF(), G_ADD(high, c));
}
combine add_rounded_high over add_negation: G_ADD:s32(c, high @ G_ARM_SMMULR(a, b)) if one_use(high) => G_ARM_SMMLAR(a, b, c);

combine accumulate_product_of_halves over add_negation: G_ADD:s64(c, G_SEXT(product(a:s32, b)))
    if has(dsp) && sign_bits(a) > 16 && sign_bits(b) > 16 => G_ARM_SMLALBB(a, b, c);
combine accumulate_positive_product: G_ADD:s64(c, nneg G_ZEXT(product(a:s32, b))) if has(dsp) && sign_bits(a) > 16 && sign_bits(b) > 16
    => G_ARM_SMLALBB(a, b, c);

// A long number fits a word if its high half only repeats the sign of the low one.
combine clamp_to_word: G_SMIN:s64(floored @ G_SMAX(x, const low), const high) if low == -(1 << 31) && high == low_mask(31) && one_use(floored)
    => G_SEXT(G_SELECT(G_ICMP(eq, hi(x), G_ASHR(lo(x), 31)), lo(x), G_XOR(G_ASHR(hi(x), 31), low_mask(31))));
