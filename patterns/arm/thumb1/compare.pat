// Comparisons, as in `../compare.pat`.

pattern t_zero_test(p, cc, flags) {
    t @ G_AND(a, const m) if is_power_of_two(m) && one_use(t) with cc = sign_cond(p), flags = tLSLSri(a, clz(m));
    t @ G_AND(a, const m) if is_low_mask(m) && one_use(t) with cc = int_cond(p), flags = tLSLSri(a, clz(m));
    t @ G_AND(a, const m) if is_low_mask(~m) && one_use(t) with cc = int_cond(p), flags = tLSRSri(a, ctz(m));
    t @ G_AND(a, b) if one_use(t) with cc = int_cond(p), flags = tTSTrr(a, b);
    t @ G_ZEXT_INREG(a, n) if one_use(t) with cc = int_cond(p), flags = tLSLSri(a, 32 - n);
    t @ G_ZEXT(a) if one_use(t) with cc = int_cond(p), flags = tLSLSri(a, 32 - width(a));
}

pattern t_comparison(cc, flags) {
    G_ICMP(p, a:word, b) with cc = int_cond(p), flags = tCMPrr(a, b);
    G_ICMP(p, a:word, const k) with cc = int_cond(p), flags = tCMPri(a, k);
    G_ICMP(p, a:word, const k) if has_inclusive_bound(p, k) && (k == -1 || k == 256)
        with cc = inclusive_cond(p), flags = tCMPri(a, inclusive_bound(p, k));
    G_ICMP(p, a:word, const k) if k in -7..0 && (k != -1 || p != IntPred.sgt) with cc = int_cond(p), flags = tADDSri(a, -k);
    G_ICMP(p, a:word, const k) if k in -255..-7 with cc = int_cond(p), flags = tADDSri8(a, -k);
    G_ICMP(p, a:word, const k) if p == ult && k >u 256 && is_power_of_two(k) with cc = Cond.eq, flags = tLSRSri(a, ctz(k));
    G_ICMP(p, a:word, const k) if p == ugt && k >u 255 && is_low_mask(k) with cc = Cond.ne, flags = tLSRSri(a, popcount(k));
    G_ICMP(p, t_zero_test(p, cc, flags), 0) if is_equality(p);
    G_ARM_UADD_OVERFLOWS(a, b) with cc = Cond.hs, flags = tCMNrr(a, b);
    G_ARM_SADD_OVERFLOWS(a, b) with cc = Cond.vs, flags = tCMNrr(a, b);
    G_ARM_SSUB_OVERFLOWS(a, b) with cc = Cond.vs, flags = tCMPrr(a, b);
    G_ICMP_PAIR(p, al, ah, bl, bh) if is_less_or_not(p) with cc = int_cond(p), flags = tSBCS(ah, bh, tCMPrr(al, bl));
    G_ICMP_PAIR(p, al, ah, const kl, bh) if is_less_or_not(p) with cc = int_cond(p), flags = tSBCS(ah, bh, tCMPri(al, kl));
    G_ICMP_PAIR(p, al, ah, bl, bh) if p in [ugt, ule, sgt, sle]
        with cc = int_cond(swapped(p)), flags = tSBCS(bh, ah, tCMPrr(bl, al));
}

pattern t_condition(cc, flags) {
    t_comparison(cc, flags);
    G_TRUNC(x:s32) if known_zero(x) | 1 == -1 with cc = Cond.ne, flags = tCMPri(x, 0);
    c with cc = Cond.ne, flags = tLSLSri(c, 31);
}
