// Shifts of one or two core registers, which come with the vector unit. Each `op` is the intrinsic of its name.

imm long_shift(v) range 1..33 encode v & 31;
imm saturation(v) range 48..65 step 16 encode v == 48;

fn amount_in(x) = sext(x[7:0], 32);
fn within_48(x, is_unsigned) = if is_unsigned { if x >> 48 == 0 { x } else { zext(low_mask(48), 64) } }
    else if x == sext(x[47:0], 64) { x } else if x < 0 { zext(-1 << 47, 64) } else { zext(low_mask(47), 64) };

for (I, name, code, u, n) in [
    (UQSHL, "uqshl", 0, 1, k), (URSHR, "urshr", 1, 1, -k), (SRSHR, "srshr", 2, 0, -k), (SQSHL, "sqshl", 3, 0, k),
], single in [{ d = scaled_by(a, n, u, 1, 1) }], pair in [{ let r = scaled_by(ah ++ al, n, u, 1, 1); low = r[31:0]; high = r[63:32] }] {
    inst I(out d: GPR, a: d, k: long_shift) {
        asm  "{name} {d}, #{k}"
        bits (0xea5):12 d:4  0 k[4:2] 1111 k[1:0] code:2 1111
        does single  needs mve
    }
    inst I#L(out low: Even, out high: Odd, al: low, ah: high, k: long_shift) {
        asm  "{name}l {low}, {high}, #{k}"
        bits (0xea5):12 low[3:1] 1  0 k[4:2] high[3:1] 1 k[1:0] code:2 1111
        does pair  needs mve
    }
    op G_ARM_MVE_#I<T: s32>(out d: T, a: T, k: long_shift) { does single }
    op G_ARM_MVE_#I#L<T: s32>(out low: T, out high: T, al: T, ah: T, k: long_shift) { does pair }
    legalize G_ARM_MVE_#I, G_ARM_MVE_#I#L { legal if has(mve); }
    select exact_shift: G_ARM_MVE_#I(a, k) => I(a, k);
    select exact_long_shift: G_ARM_MVE_#I#L(al, ah, k) => I#L(al, ah, k);
}

// A negative amount in a register shifts the other way.
for (Plain, plain_name, I, name, is_right, n) in [
    (LSLL, "lsll", UQRSHL, "uqrshl", 0, amount_in(by)), (ASRL, "asrl", SQRSHR, "sqrshr", 1, -amount_in(by)),
], plain in [{ let r = scaled_by(ah ++ al, n, !is_right, 0, 0); low = r[31:0]; high = r[63:32] }],
    single in [{ d = scaled_by(a, n, !is_right, 1, 1) }],
    // QEMU and the manual differ on what is left of 64 bits after a shift by 48 or more, so that stays open.
    pair in [{
        let whole = scaled_by(ah ++ al, n, !is_right, 1, 1);
        let r = if limit == 64 { whole } else if n <= -48 { undefined(64) } else { within_48(whole, !is_right) };
        low = r[31:0]; high = r[63:32]
    }] {
    inst Plain(out early low: Even, out early high: Odd, al: low, ah: high, by: GPR) {
        asm  "{plain_name} {low}, {high}, {by}"
        bits (0xea5):12 low[3:1] 0  by:4 high[3:1] 1 00 is_right:1 0 1101
        does plain  needs mve
    }
    inst I(out early d: GPR, a: d, by: GPR) {
        asm  "{name} {d}, {by}"
        bits (0xea5):12 d:4  by:4 1111 00 is_right:1 0 1101
        does single  needs mve
    }
    inst I#L(out early low: Even, out early high: Odd, al: low, ah: high, by: GPR, limit: saturation) {
        asm  "{name}l {low}, {high}, #{limit}, {by}"
        bits (0xea5):12 low[3:1] 1  by:4 high[3:1] 1 limit:1 0 is_right:1 0 1101
        does pair  needs mve
    }
    op G_ARM_MVE_#Plain<T: s32>(out low: T, out high: T, al: T, ah: T, by: T) { does plain }
    op G_ARM_MVE_#I<T: s32>(out d: T, a: T, by: T) { does single }
    op G_ARM_MVE_#I#L<T: s32>(out low: T, out high: T, al: T, ah: T, by: T, limit: saturation) { does pair }
    legalize G_ARM_MVE_#Plain, G_ARM_MVE_#I, G_ARM_MVE_#I#L { legal if has(mve); }
    select long_shift_by: G_ARM_MVE_#Plain(al, ah, by) => Plain(al, ah, by);
    select exact_shift_by: G_ARM_MVE_#I(a, by) => I(a, by);
    select exact_long_shift_by: G_ARM_MVE_#I#L(al, ah, by, limit) => I#L(al, ah, by, limit);
}

for (I, name, code, value) in [(LSLL, "lsll", 0, whole << k), (LSRL, "lsrl", 1, whole >> k), (ASRL, "asrl", 2, whole >>s k)] {
    inst I#i(out low: Even, out high: Odd, al: low, ah: high, k: long_shift) {
        asm  "{name} {low}, {high}, #{k}"
        bits (0xea5):12 low[3:1] 0  0 k[4:2] high[3:1] 1 k[1:0] code:2 1111
        does { let whole = ah ++ al; let r = value; low = r[31:0]; high = r[63:32] }  needs mve
    }
}
for (Plain, Back) in [(LSLL, LSRL), (ASRL, LSLL)] {
    select long_shift_imm: G_ARM_MVE_#Plain(al, ah, const k) if k > 0 => Plain#i(al, ah, k);
    select long_shift_back_imm: G_ARM_MVE_#Plain(al, ah, const k) if k < 0 => Back#i(al, ah, -k);
}

// C's shifts of 64 bits.
for (name, shifted) in [(SHL, LSLL(al, ah, n)), (LSHR, LSLL(al, ah, RSBri(n, 0))), (ASHR, ASRL(al, ah, n))] {
    select shift_pair_at_once: G_ARM_#name#_PAIR(al, ah, n) => shifted;
}
select word_of_pair: G_OR:s32(G_SHL(ah, const left), G_LSHR(al, const k)) if left + k == 32 && k < 32 && one_use(al) && one_use(ah)
    => { let (low, _high) = LSRLi(al, ah, k); low };
