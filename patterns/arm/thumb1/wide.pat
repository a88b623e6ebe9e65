// 64-bit integers, with no long multiplication.

pattern t_low_addend(a, first) { small_addend(a, first); b with first = tADDSrr(a, b); }
select t_add_pair: G_ADD_PAIR:s32(al, ah, t_low_addend(al, first), bh) => { let (low, carry) = first; (low, tADCS(ah, bh, carry)) };
select t_sub_pair: G_SUB_PAIR:s32(al, ah, bl, bh) => { let (low, borrow) = tSUBSrr(al, bl); (low, tSBCS(ah, bh, borrow)) };
select t_negate_pair: G_SUB_PAIR:s32(0, ah, bl, bh) => { let (low, borrow) = tNEGS(bl); (low, tSBCS(ah, bh, borrow)) };

for (Name, name) in [(SHL, "llsl"), (LSHR, "llsr"), (ASHR, "lasr")] {
    runtime routine "__aeabi_{name}" = G_ARM_#Name#_PAIR s32;
    legalize G_ARM_#Name#_PAIR { runtime "__aeabi_{name}" s32; }
}

legalize G_MUL { runtime "__aeabi_lmul" s64 if has(for_size); }
for (X, extend) in [(S, sext), (U, zext)] {
    /// One step takes the place of the generic rule's two, which would otherwise win.
    op G_ARM_#X#MULL<T: s32>(out low: T, out high: T, a: T, b: T) {
        does { let r = extend(a, 64) * extend(b, 64); low = r[31:0]; high = r[63:32] }
    }
    legalize G_ARM_#X#MULL { lower; }
    lower product_without_high_half: G_#X#MUL_LOHI:s32(a, b) => G_ARM_#X#MULL(a, b);
}
// Neither sum can overflow.
lower product_of_halfwords: G_ARM_UMULL(a, b) => {
    let al = G_AND(a, 0xffff);
    let bl = G_AND(b, 0xffff);
    let ah = G_LSHR(a, 16);
    let first = G_ADD(G_LSHR(G_MUL(al, bl), 16), G_MUL(ah, bl));
    let bh = G_LSHR(b, 16);
    let second = G_ADD(G_MUL(al, bh), G_AND(first, 0xffff));
    (G_MUL(a, b), G_ADD(G_ADD(G_MUL(ah, bh), G_LSHR(first, 16)), G_LSHR(second, 16)))
};
lower signed_product_of_halfwords: G_ARM_SMULL(a, b) => {
    let (low, high) = G_ARM_UMULL(a, b);
    (low, G_SUB(G_SUB(high, G_AND(G_ASHR(a, 31), b)), G_AND(G_ASHR(b, 31), a)))
};
