// 64-bit integers, in pairs of registers.

// ---- Carry chains

// The second operand of each half. `first` also gives the `carry` that `second` takes.
pattern low_addend(a, first) {
    const k if k < 0 with first = SUBSri(a, -k);
    const k with first = ADDSri(a, k);
    b with first = ADDSrr(a, b);
}
pattern high_addend(a, carry, second) {
    const k with second = ADCri(a, k, carry);
    G_ASHR(m, const n) with second = ADCrs(a, m, asr, n, carry);
    b with second = ADCrr(a, b, carry);
}
select add_pair: G_ADD_PAIR:s32(al, ah, low_addend(al, first), high_addend(ah, carry, second))
    => { let (low, carry) = first; (low, second) };
select sub_pair: G_SUB_PAIR:s32(al, ah, bl, bh) => { let (low, borrow) = SUBSrr(al, bl); (low, SBCrr(ah, bh, borrow)) };
select sub_pair_imm: G_SUB_PAIR:s32(al, ah, bl, const k)
    => { let (low, borrow) = SUBSrr(al, bl); (low, SBCri(ah, k, borrow)) };
select negate_pair: G_SUB_PAIR:s32(0, 0, bl, bh)
    => { let (low, borrow) = RSBSri(bl, 0); (low, SBCrs(bh, bh, lsl, 1, borrow)) };

// ---- Shifts by a variable

legalize G_ARM_SHL_PAIR, G_ARM_LSHR_PAIR, G_ARM_ASHR_PAIR { legal; }

// A shift by 32 or more gives 0, and so does one by a small negative amount: only the terms that apply are left.
select shl_pair: G_ARM_SHL_PAIR(al, ah, n) => {
    let high = ORRrr(ORRrr(LSLrr(ah, n), LSRrr(al, RSBri(n, 32))), LSLrr(al, SUBri(n, 32)));
    (LSLrr(al, n), high)
};
select shl_word_to_pair: G_ARM_SHL_PAIR(al, 0, n)
    => (LSLrr(al, n), ORRrr(LSRrr(al, RSBri(n, 32)), LSLrr(al, SUBri(n, 32))));
select shl_one_to_pair: G_ARM_SHL_PAIR(one @ G_CONSTANT(1), 0, n) => (LSLrr(one, n), LSLrr(one, SUBri(n, 32)));
select lshr_pair: G_ARM_LSHR_PAIR(al, ah, n)
    => (ORRrr(ORRrr(LSRrr(al, n), LSLrr(ah, RSBri(n, 32))), LSRrr(ah, SUBri(n, 32))), LSRrr(ah, n));
select ashr_pair: G_ARM_ASHR_PAIR(al, ah, n) => {
    let near = ORRrr(LSRrr(al, n), LSLrr(ah, RSBri(n, 32)));
    let (beyond, flags) = SUBSri(n, 32);
    (MOVccr(near, ASRrr(ah, beyond), pl, flags), ASRrr(ah, n))
};

// ---- Multiply and accumulate

for (name, X, extend, widen) in [(signed, S, G_SEXT, sext), (unsigned, U, G_ZEXT, zext)] {
    op G_ARM_#X#MLAL<T: s32>(out low: T, out high: T, a: T, b: T, cl: T, ch: T) {
        commutes a, b
        does { let r = widen(a, 64) * widen(b, 64) + (ch ++ cl); low = r[31:0]; high = r[63:32] }
    }
    legalize G_ARM_#X#MLAL { legal; }
    select name#_long_multiply_add: G_ARM_#X#MLAL(a, b, cl, ch) => X#MLAL(a, b, cl, ch);
}
pattern long_product(c, accumulate) {
    product(G_SEXT(a:s32), G_SEXT(b:s32)) with accumulate = G_ARM_SMLAL(a, b, lo(c), hi(c));
    product(G_SEXT(a:s32), const k) if k == sext(k[31:0], 64) with accumulate = G_ARM_SMLAL(a, k, lo(c), hi(c));
    product(G_ZEXT(a:s32), G_ZEXT(b:s32)) with accumulate = G_ARM_UMLAL(a, b, lo(c), hi(c));
}
combine accumulate_long_product: G_ADD:s64(c, long_product(c, accumulate))
    => { let (low, high) = accumulate; G_MERGE_VALUES(low, high) };

// ---- A volatile access stays one instruction

op G_ARM_LOAD_PAIR<T: s32, P: ptr32>(out low: T, out high: T, address: P) {
    does { low = load32(address); high = load32(address + 4) }
}
op G_ARM_STORE_PAIR<T: s32, P: ptr32>(low: T, high: T, address: P) {
    does { store(address, low); store(address + 4, high) }
}
legalize G_ARM_LOAD_PAIR, G_ARM_STORE_PAIR { legal; }
/// LDRD that does not load its base first, which an interrupt can upset on Cortex-M3.
inst LDRD_apart(out early t: GPR, out u: GPR, base: GPR_SP) {
    asm  "ldrd{?} {t}, {u}, [{base}]"
    bits 1110 1001 1101 base:4  t:4 u:4 0000 0000
    does { t = load32(base); u = load32(base + 4) }  aligned 4
}

narrow load_volatile_pair: G_LOAD:s64(address) mem(size == 8, align >= 4, volatile, !atomic)
    => { let (low, high) = G_ARM_LOAD_PAIR(address); G_MERGE_VALUES(low, high) };
narrow store_volatile_pair: G_STORE:s64(v, address) mem(size == 8, align >= 4, volatile, !atomic)
    => G_ARM_STORE_PAIR(lo(v), hi(v), address);
select load_pair: G_ARM_LOAD_PAIR(address) mem(size == 8, align >= 4) => LDRD_apart(address);
select store_pair: G_ARM_STORE_PAIR(low, high, address) mem(size == 8, align >= 4) => STRDi(low, high, address, 0);
