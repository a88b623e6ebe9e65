// Choosing between values. The upper bits of a narrow value are undefined, so the wide forms serve every width.

for (I, name, code, otherwise) in [(CSEL, "csel", 0b00, b), (CSINC, "csinc", 0b01, b + 1), (CSNEG, "csneg", 0b11, -b)] {
    inst I(out d: GPR, a: GPR, b: GPR, cc: Cond, flags: Flags) {
        asm  "{name} {d}, {a}, {b}, {cc}"
        bits 1 code[1] 0 11010100 b:5 cc:4 0 code[0] a:5 d:5
        does d = if holds(cc, flags) { a } else { otherwise }
    }
}
for (I, name, code, otherwise) in [(CSEL, "csel", 0b00, 0), (CSINC, "csinc", 0b01, 1), (CSINV, "csinv", 0b10, -1)] {
    inst I#_zero(out d: GPR, a: GPR, cc: Cond, flags: Flags) {
        asm  "{name} {d}, {a}, xzr, {cc}"
        bits 1 code[1] 0 11010100 11111 cc:4 0 code[0] a:5 d:5
        does d = if holds(cc, flags) { a } else { sext(otherwise, 64) }
    }
}
for (I, name, code, value) in [(CSET, "cset", 0b01, 1), (CSETM, "csetm", 0b10, -1)] {
    inst I(out d: GPR, cc: Cond, flags: Flags) {
        asm  "{name} {d}, {cc}"
        bits 1 code[1] 0 11010100 11111 (cc ^ 1):4 0 code[0] 11111 d:5
        does d = if holds(cc, flags) { value } else { 0 }
    }
}
inst FCSEL(out d: FPR, a: FPR, b: FPR, cc: Cond, flags: Flags) {
    asm  "fcsel d{#d}, d{#a}, d{#b}, {cc}"
    bits 000 11110 01 1 b:5 cc:4 11 a:5 d:5
    does d = fpr(if holds(cc, flags) { a[63:0] } else { b[63:0] })
}

pattern simple_condition(cc, flags) { integer_comparison(cc, flags); c with cc = Cond.ne, flags = TSTWri(c, 1); }

select choose: G_SELECT:core(condition(cc, flags), a, b) => CSEL(a, b, cc, flags);
select choose_float: G_SELECT:short_float(condition(cc, flags), a, b) => FCSEL(a, b, cc, flags);
for (I, k) in [(CSEL, 0), (CSINC, 1), (CSINV, -1)] {
    select choose_or_constant over choose: G_SELECT:core(simple_condition(cc, flags), a, const v) if v == k && (k != -1 || width(v) > 1)
        => I#_zero(a, cc, flags);
    select choose_constant_or over choose, choose_or_constant: G_SELECT:core(simple_condition(cc, flags), const v, b)
        if v == k && (k != -1 || width(v) > 1) => I#_zero(b, opposite(cc), flags);
}

for (S, _, _, _, _, Int) in sizes {
    for (G, keeps_a) in [(G_SMIN, lt), (G_SMAX, gt), (G_UMIN, lo), (G_UMAX, hi)] {
        select extreme: G:Int(a, b) => CSEL(a, b, Cond.keeps_a, CMP#S#rr(a, b));
    }
    select abs: G_ABS:Int(x) => CSNEG(x, x, pl, CMP#S#ri(x, 0));
    select add_truth over add_imm, add_negative_imm, add_shifted, add_extended, multiply_add, add_scaled:
        G_ADD:Int(a, G_ZEXT(integer_comparison(cc, flags))) => CSINC(a, a, opposite(cc), flags);
}

pattern as_number(truth) { truth; G_ZEXT:core(truth); }
select truth: as_number(comparison(cc, flags)) => CSET(cc, flags);
select truth_mask: G_SEXT:core(integer_comparison(cc, flags)) => CSETM(cc, flags);
