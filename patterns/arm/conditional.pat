// Choosing between values. Each of these instructions is an IT block, and leaves `old` where its condition fails.

inst MOVccr(out d: GPR, old: d, m: GPR, cc: Cond, flags: Flags) {
    asm  "it {cc}" "mov{cc} {d}, {m}"
    bits 1011 1111 cc:4 1000  0100 0110 d[3] m:4 d[2:0]
    does d = if holds(cc, flags) { m } else { old }
}
for (I, name, code, value) in [(MOV, "mov", 0b0010, k), (MVN, "mvn", 0b0011, ~k)] {
    inst I#cci(out d: GPR, old: d, k: mod_imm, cc: Cond, flags: Flags) {
        asm  "it {cc}" "{name}{cc}.w {d}, #{k}"
        bits 1011 1111 cc:4 1000  11110 k[11] 0 code:4 0 1111  0 k[10:8] d:4 k[7:0]
        does d = if holds(cc, flags) { value } else { old }
    }
    variant unconditional: I#cci => I#i;
}
variant unconditional: MOVccr => MOVr;

// ---- Selects

select choose: G_SELECT:core(condition(cc, flags), a, b) => MOVccr(b, a, cc, flags);
select choose_imm over choose_else_imm: G_SELECT:core(condition(cc, flags), const k, b) => MOVcci(b, k, cc, flags);
select choose_else_imm: G_SELECT:core(condition(cc, flags), a, const k) => MOVcci(a, k, opposite(cc), flags);
for (P, T) in [(S, f16), (S, f32), (D, f64)] {
    select choose_float: G_SELECT:T(condition(cc, flags), a, b) => VMOVcc#P(b, a, cc, flags);
}

for (name, G, keeps_a) in [(smin, G_SMIN, lt), (smax, G_SMAX, gt), (umin, G_UMIN, lo), (umax, G_UMAX, hi)] {
    select name: G:s32(a, b) => MOVccr(a, b, opposite(Cond.keeps_a), CMPrr(a, b));
    select name#_imm: G:s32(a, const k) => MOVcci(a, k, opposite(Cond.keeps_a), CMPri(a, k));
}
select smax_zero: G_SMAX:s32(a, 0) => BICrs(a, a, asr, 31);
select smin_zero: G_SMIN:s32(a, 0) => ANDrs(a, a, asr, 31);

// ---- Truth values as numbers

// Those that arithmetic gives as 0 or 1 in fewer instructions than an IT block.
pattern computed_truth(result) {
    G_ICMP(eq, a:word, 0) with result = LSRri(CLZ(a), 5);
    G_ICMP(eq, a:word, const k) with result = LSRri(CLZ(SUBri(a, k)), 5);
    G_ICMP(eq, a:word, b) with result = LSRri(CLZ(SUBrr(a, b)), 5);
    G_ICMP(slt, a:word, 0) with result = LSRri(a, 31);
    G_ICMP(sgt, a:word, -1) with result = LSRri(MVNr(a), 31);
}
pattern as_number(truth) { truth; G_ZEXT(truth); }

select truth: as_number(comparison(cc, flags)) => MOVcci(MOVi(0), 1, cc, flags);
select truth_computed: as_number(computed_truth(result)) => result;
select truth_nonzero: as_number(G_ICMP(ne, a:word, 0)) => { let (less, borrow) = SUBSri(a, 1); SBCrr(a, less, borrow) };
select truth_mask: G_SEXT(comparison(cc, flags)) => MVNcci(MOVi(0), 0, cc, flags);
