// Choosing between values. With no IT, each of these instructions is a branch over a move.
// Inline assembly may look for its own numbered labels past one, so they keep clear of the usual numbers.

inst tSelect(out d: Low, old: d, m: Low, cc: Cond, flags: Flags) {
    asm  "b{opposite(cc)}.n 9999f" "mov {d}, {m}; 9999:"
    bits 1101 (cc ^ 1):4 0000 0000  0100 0110 00 m:3 d:3
    does d = if holds(cc, flags) { m } else { old }
}
inst tSelectImm(out d: Low, out spoilt: Flags, old: d, k: uimm8, cc: Cond, flags: Flags) {
    asm  "b{opposite(cc)}.n 9999f" "movs {d}, #{k}; 9999:"
    bits 1101 (cc ^ 1):4 0000 0000  00100 d:3 k:8
    does { d = if holds(cc, flags) { k } else { old }; spoilt = undefined(4) }
}

select t_choose: G_SELECT:core(t_condition(cc, flags), a, b) => tSelect(b, a, cc, flags);
select t_choose_imm over t_choose, t_choose_else_imm: G_SELECT:core(t_condition(cc, flags), const k, b) => tSelectImm(b, k, cc, flags);
select t_choose_else_imm over t_choose: G_SELECT:core(t_condition(cc, flags), a, const k) => tSelectImm(a, k, opposite(cc), flags);

for (name, G, keeps_a) in [(smin, G_SMIN, lt), (smax, G_SMAX, gt), (umin, G_UMIN, lo), (umax, G_UMAX, hi)] {
    select t_#name: G:s32(a, b) => tSelect(a, b, opposite(Cond.keeps_a), tCMPrr(a, b));
    select t_#name#_imm: G:s32(a, const k) => tSelectImm(a, k, opposite(Cond.keeps_a), tCMPri(a, k));
}
select t_smax_zero: G_SMAX:s32(a, 0) => tBICS(a, tASRSri(a, 31));
select t_smin_zero: G_SMIN:s32(a, 0) => tANDS(tASRSri(a, 31), a);

// ---- Truth values as numbers, by the carry where that is shorter than a branch

// A value that is zero just when the operands of a comparison are equal.
pattern difference(p, value) {
    G_ICMP(p, a:word, 0) with value = a;
    G_ICMP(p, a:word, const k) if k in 1..8 with value = tSUBSri(a, k);
    G_ICMP(p, a:word, const k) if k in 8..256 with value = tSUBSri8(a, k);
    G_ICMP(p, a:word, const k) if k in -7..0 with value = tADDSri(a, -k);
    G_ICMP(p, a:word, b) with value = tSUBSrr(a, b);
}
// A subtraction that borrows just when a comparison holds.
pattern borrowing(subtraction) {
    G_ICMP(ult, a:word, b) with subtraction = tSUBSrr(a, b);
    G_ICMP(ult, a:word, const k) with subtraction = tSUBSri8(a, k);
    G_ICMP(ugt, a:word, b) with subtraction = tSUBSrr(b, a);
}

select t_truth: as_number(t_comparison(cc, flags)) if !has(execute_only) => tSelectImm(tMOVi(0), 1, cc, flags);
select t_truth_in_code: as_number(t_comparison(cc, flags)) if has(execute_only) => tSelectImm(MOVW(0), 1, cc, flags);
select t_equal: as_number(difference(eq, value)) => {
    let x = value;
    let (negated, carry) = tNEGS(x);
    tADCS(negated, x, carry)
};
select t_unequal: as_number(difference(ne, value)) => {
    let x = value;
    let (less, borrow) = tSUBSri(x, 1);
    tSBCS(x, less, borrow)
};
select t_below: as_number(borrowing(subtraction)) => { let (x, borrow) = subtraction; tNEGS(tSBCS(x, x, borrow)) };
select t_below_mask: G_SEXT(borrowing(subtraction)) => { let (x, borrow) = subtraction; tSBCS(x, x, borrow) };
select t_negative: as_number(G_ICMP(slt, a:word, 0)) => tLSRSri(a, 31);
select t_not_negative: as_number(G_ICMP(sgt, a:word, -1)) => tLSRSri(tMVNSr(a), 31);
