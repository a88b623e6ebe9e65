// Comparisons, which only set the flags.

for (S, r, sf, N, T, Int) in sizes {
    for (I, name, code, status) in [(CMP, "cmp", 1, sub_flags), (CMN, "cmn", 0, add_flags)] {
        inst I#S#rr(out flags: Flags, a: GPR, b: GPR) {
            asm  "{name} {r}{#a}, {r}{#b}"
            bits sf:1 code:1 1 01011 000 b:5 000000 a:5 11111
            does flags = status(zext(a, N), zext(b, N))
        }
        inst I#S#ri(out flags: Flags, a: GPR, b: add_imm) {
            asm  "{name} {r}{#a}, #{b}"
            bits sf:1 code:1 1 100010 b:13 a:5 11111
            does flags = status(zext(a, N), zext(b, N))
        }
    }
    inst CMP#S#rx(out flags: Flags, a: GPR, m: GPR, how: Extend) {
        asm  "cmp {r}{#a}, w{#m}, {how}"
        bits sf:1 11 01011 001 m:5 (extend_code(how)):3 000 a:5 11111
        does flags = sub_flags(zext(a, N), zext(extend(m, how), N))
    }
    inst TST#S#rr(out flags: Flags, a: GPR, b: GPR) {
        asm  "tst {r}{#a}, {r}{#b}"
        bits sf:1 11 01010 000 b:5 000000 a:5 11111
        does flags = nz(zext(a & b, N)) ++ zext(0, 2)
    }
    inst TST#S#ri(out flags: Flags, a: GPR, b: S#_bitmask) {
        asm  "tst {r}{#a}, #{b}"
        bits sf:1 11 100100 b:13 a:5 11111
        does flags = nz(zext(a & b, N)) ++ zext(0, 2)
    }
    for (Form, Second, second, is_imm) in [(rr, GPR, "{r}{#b}", 0), (ri, uimm5, "#{b}", 1)] {
        /// Compares if the condition holds, and otherwise sets the flags to a constant.
        inst CCMP#S#Form(out flags: Flags, a: GPR, b: Second, otherwise: uimm4, cc: Cond, old: Flags) {
            asm  "ccmp {r}{#a}, {second}, #{otherwise}, {cc}"
            bits sf:1 11 11010010 b:5 cc:4 is_imm:1 0 a:5 0 otherwise:4
            does flags = if holds(cc, old) { sub_flags(zext(a, N), zext(b, N)) } else { otherwise[3:0] }
        }
    }

    pattern S#_comparison(cc, flags) {
        G_ICMP(p, a:T, b) with cc = int_cond(p), flags = CMP#S#rr(a, b);
        G_ICMP(p, a:T, const k) with cc = int_cond(p), flags = CMP#S#ri(a, k);
        G_ICMP(p, a:T, const k) if k < 0 with cc = int_cond(p), flags = CMN#S#ri(a, -k);
    }
    pattern S#_folded_comparison(cc, flags) {
        G_ICMP(p, a:Int, S#_extended(m, how)) with cc = int_cond(p), flags = CMP#S#rx(a, m, how);
        G_ICMP(p, t @ G_AND:Int(a, const m), 0) if is_equality(p) && one_use(t) with cc = int_cond(p), flags = TST#S#ri(a, m);
        G_ICMP(p, t @ G_AND:Int(a, b), 0) if is_equality(p) && one_use(t) with cc = int_cond(p), flags = TST#S#rr(a, b);
    }
}
inst SBCSX(out flags: Flags, a: GPR, b: GPR, carry: Flags) {
    asm  "sbcs xzr, {a}, {b}"
    bits 111 11010000 b:5 000000 a:5 11111
    does flags = carry_flags(a, ~b, carry[1])
}
for (P, p, ftype, N, T) in precisions {
    inst FCMP#P(out flags: Flags, a: FPR, b: FPR) {
        asm  "fcmp {p}{#a}, {p}{#b}"
        bits 000 11110 ftype:2 1 b:5 001000 a:5 00000
        does flags = float_flags(zext(a, N), zext(b, N))
    }
    inst FCMPZ#P(out flags: Flags, a: FPR) {
        asm  "fcmp {p}{#a}, #0.0"
        bits 000 11110 ftype:2 1 00000 001000 a:5 01000
        does flags = float_flags(zext(a, N), zext(0, N))
    }
    pattern P#_comparison(cc, flags) {
        G_FCMP(q, a:T, b) if has_float_cond(q) with cc = float_cond(q), flags = FCMP#P(a, b);
        G_FCMP(q, a:T, G_FCONSTANT(0)) if has_float_cond(q) with cc = float_cond(q), flags = FCMPZ#P(a);
    }
}

// Flags under which a predicate holds.
fn satisfying(p) = match p {
    IntPred.eq => 0b0100, IntPred.ule => 0b0100, IntPred.sle => 0b0100, IntPred.ugt => 0b0010, IntPred.uge => 0b0010,
    IntPred.slt => 0b1000, _ => 0,
};
pattern integer_comparison(cc, flags) { W_comparison(cc, flags); X_comparison(cc, flags); }
// The second comparison runs only if the first has not settled the answer.
for (Both, G, undecided, settled) in [(both, G_AND, first, satisfying(inverted(q))), (either, G_OR, opposite(first), satisfying(q))] {
    pattern Both(cc, flags) {
        G(integer_comparison(first, old), G_ICMP(q, c:s32, e)) with cc = int_cond(q), flags = CCMPWrr(c, e, settled, undecided, old);
        G(integer_comparison(first, old), G_ICMP(q, c:s32, const e)) with cc = int_cond(q), flags = CCMPWri(c, e, settled, undecided, old);
        G(integer_comparison(first, old), G_ICMP(q, c:doubleword, e)) with cc = int_cond(q), flags = CCMPXrr(c, e, settled, undecided, old);
        G(integer_comparison(first, old), G_ICMP(q, c:doubleword, const e)) with cc = int_cond(q), flags = CCMPXri(c, e, settled, undecided, old);
    }
}

// An instruction whose result is true just when `cc` holds of `flags`.
pattern comparison(cc, flags) {
    integer_comparison(cc, flags);
    W_folded_comparison(cc, flags);
    X_folded_comparison(cc, flags);
    G_ICMP(p, G_ZEXT:s32(a), 0) if is_equality(p) with cc = int_cond(p), flags = TSTWri(a, low_mask(width(a)));
    // The high halves are subtracted only for their flags, which leaves Z meaningless: so `>` has to turn into `<`.
    G_ICMP_PAIR(p, al:s64, ah, bl, bh) if p in [ult, uge, slt, sge] with cc = int_cond(p), flags = SBCSX(ah, bh, CMPXrr(al, bl));
    G_ICMP_PAIR(p, al:s64, ah, bl, bh) if p in [ugt, ule, sgt, sle] with cc = int_cond(swapped(p)), flags = SBCSX(bh, ah, CMPXrr(bl, al));
    S_comparison(cc, flags);
    D_comparison(cc, flags);
    both(cc, flags);
    either(cc, flags);
}

// Any truth value. One that is already in a register has only its lowest bit defined.
pattern condition(cc, flags) {
    comparison(cc, flags);
    c with cc = Cond.ne, flags = TSTWri(c, 1);
}
