// Addition, subtraction and logic. Each has a form that also sets the flags, with `S` in its name.

list commuting_operations = [
    (ADD, "add", 0b1000, GPR_SP, a + b, add_flags(a, b)),
    (AND, "and", 0b0000, GPR, a & b, logic_flags(a & b)),
    (ORR, "orr", 0b0010, GPR, a | b, logic_flags(a | b)),
    (EOR, "eor", 0b0100, GPR, a ^ b, logic_flags(a ^ b)),
];
list ordered_operations = [
    (SUB, "sub", 0b1101, GPR_SP, a - b, sub_flags(a, b)),
    (RSB, "rsb", 0b1110, GPR, b - a, sub_flags(b, a)),
    (BIC, "bic", 0b0001, GPR, a & ~b, logic_flags(a & ~b)),
    (ORN, "orn", 0b0011, GPR, a | ~b, logic_flags(a | ~b)),
];

for (I, name, code, _, value, status) in commuting_operations {
    inst I#rr(out d: GPR, a: GPR, b: GPR) {
        asm  "{name}{?}.w {d}, {a}, {b}"
        bits 1110101 code:4 0 a:4  0000 d:4 0000 b:4
        does d = value  commutes a, b
    }
    inst I#S#rr(out d: GPR, out flags: Flags, a: GPR, b: GPR) {
        asm  "{name}s{?}.w {d}, {a}, {b}"
        bits 1110101 code:4 1 a:4  0000 d:4 0000 b:4
        does { d = value; flags = status }  commutes a, b
    }
    variant setting_flags: I#rr => I#S#rr;
}
for (I, name, code, _, value, status) in ordered_operations {
    inst I#rr(out d: GPR, a: GPR, b: GPR) {
        asm  "{name}{?}.w {d}, {a}, {b}"
        bits 1110101 code:4 0 a:4  0000 d:4 0000 b:4
        does d = value
    }
    inst I#S#rr(out d: GPR, out flags: Flags, a: GPR, b: GPR) {
        asm  "{name}s{?}.w {d}, {a}, {b}"
        bits 1110101 code:4 1 a:4  0000 d:4 0000 b:4
        does { d = value; flags = status }
    }
    variant setting_flags: I#rr => I#S#rr;
}
for operations in [commuting_operations, ordered_operations], (I, name, code, First, value, status) in operations {
    inst I#ri(out d: GPR, a: First, b: mod_imm) {
        asm  "{name}{?}.w {d}, {a}, #{b}"
        bits 11110 b[11] 0 code:4 0 a:4  0 b[10:8] d:4 b[7:0]
        does d = value
    }
    inst I#S#ri(out d: GPR, out flags: Flags, a: GPR, b: mod_imm) {
        asm  "{name}s{?}.w {d}, {a}, #{b}"
        bits 11110 b[11] 0 code:4 1 a:4  0 b[10:8] d:4 b[7:0]
        does { d = value; flags = status }
    }
    inst I#rs(out d: GPR, a: GPR, m: GPR, how: Shift, n: shift_amount) {
        asm  "{name}{?}.w {d}, {a}, {m}, {how} #{n}"
        bits 1110101 code:4 0 a:4  0 n[4:2] d:4 n[1:0] how:2 m:4
        does { let b = shift(m, how, n); d = value }
    }
    inst I#S#rs(out d: GPR, out flags: Flags, a: GPR, m: GPR, how: Shift, n: shift_amount) {
        asm  "{name}s{?}.w {d}, {a}, {m}, {how} #{n}"
        bits 1110101 code:4 1 a:4  0 n[4:2] d:4 n[1:0] how:2 m:4
        does { let b = shift(m, how, n); d = value; flags = status }
    }
    for F in [ri, rs] { variant setting_flags: I#F => I#S#F; }
}

/// It also gives the address of a stack object.
inst ADDri12(out d: GPR, a: Base, b: uimm12) {
    asm  "addw{?} {d}, {a}, #{b}"
    bits 11110 b[11] 100000 a:4  0 b[10:8] d:4 b[7:0]
    does d = a + b
}
inst SUBri12(out d: GPR, a: GPR_SP, b: uimm12) {
    asm  "subw{?} {d}, {a}, #{b}"
    bits 11110 b[11] 101010 a:4  0 b[10:8] d:4 b[7:0]
    does d = a - b
}
role add: ADDri, ADDri12;
role subtract: SUBri, SUBri12;
// These suit only the numbers that are modified immediates too.
for I in [ADD, SUB] { variant setting_flags: I#ri12 => I#S#ri; }

inst MVNr(out d: GPR, m: GPR) { asm "mvn{?}.w {d}, {m}"  bits 1110101 0011 0 1111  0000 d:4 0000 m:4  does d = ~m }
inst MVNs(out d: GPR, m: GPR, how: Shift, n: shift_amount) {
    asm  "mvn{?}.w {d}, {m}, {how} #{n}"
    bits 1110101 0011 0 1111  0 n[4:2] d:4 n[1:0] how:2 m:4
    does d = ~shift(m, how, n)
}

for (I, name, code, addend) in [(ADC, "adc", 0b1010, b), (SBC, "sbc", 0b1011, ~b)] {
    inst I#rr(out d: GPR, a: GPR, b: GPR, carry: Flags) {
        asm  "{name}{?}.w {d}, {a}, {b}"
        bits 1110101 code:4 0 a:4  0000 d:4 0000 b:4
        does d = a + addend + zext(carry[1], 32)
    }
    inst I#ri(out d: GPR, a: GPR, b: mod_imm, carry: Flags) {
        asm  "{name}{?} {d}, {a}, #{b}"
        bits 11110 b[11] 0 code:4 0 a:4  0 b[10:8] d:4 b[7:0]
        does d = a + addend + zext(carry[1], 32)
    }
    inst I#rs(out d: GPR, a: GPR, m: GPR, how: Shift, n: shift_amount, carry: Flags) {
        asm  "{name}{?}.w {d}, {a}, {m}, {how} #{n}"
        bits 1110101 code:4 0 a:4  0 n[4:2] d:4 n[1:0] how:2 m:4
        does { let b = shift(m, how, n); d = a + addend + zext(carry[1], 32) }
    }
    inst I#S#rr(out d: GPR, out flags: Flags, a: GPR, b: GPR, carry: Flags) {
        asm  "{name}s{?}.w {d}, {a}, {b}"
        bits 1110101 code:4 1 a:4  0000 d:4 0000 b:4
        does { d = a + addend + zext(carry[1], 32); flags = carry_flags(a, addend, carry[1]) }
    }
    inst I#S#ri(out d: GPR, out flags: Flags, a: GPR, b: mod_imm, carry: Flags) {
        asm  "{name}s{?} {d}, {a}, #{b}"
        bits 11110 b[11] 0 code:4 1 a:4  0 b[10:8] d:4 b[7:0]
        does { d = a + addend + zext(carry[1], 32); flags = carry_flags(a, addend, carry[1]) }
    }
}

// ---- Addition and subtraction

pattern sum(a, b) { G_ADD(a, b); G_PTR_ADD(a, b); }

// Folding this would put the constant in a register, which pays only if the shift goes and size does not matter.
pattern kept_shift(s) {
    s @ G_SHL(_, const _) if has(for_size) || !one_use(s);
    s @ G_LSHR(_, const _) if has(for_size) || !one_use(s);
}

select add: sum(a, b) => ADDrr(a, b);
select add_imm over add_imm12, add_negative_imm12: sum(a, const k) => ADDri(a, k);
select add_imm12: sum(a, const k) => ADDri12(a, k);
select add_negative_imm over add_imm, add_negative_imm12: sum(a, const k) if k < 0 => SUBri(a, -k);
select add_negative_imm12 over add_imm12: sum(a, const k) => SUBri12(a, -k);
select add_shifted: sum(a, shifted(m, how, n)) => ADDrs(a, m, how, n);
select add_imm_to_shifted: G_ADD:s32(kept_shift(a), const k) => ADDri(a, k);
select add_negated: G_PTR_ADD(a, G_SUB(0, b)) => SUBrr(a, b);

select sub: G_SUB:s32(a, b) => SUBrr(a, b);
select sub_imm over sub_from_imm: G_SUB:s32(a, const k) => SUBri(a, k);
select sub_from_imm: G_SUB:s32(const k, a) => RSBri(a, k);
select sub_shifted over sub_from_shifted: G_SUB:s32(a, shifted(m, how, n)) => SUBrs(a, m, how, n);
select sub_from_shifted: G_SUB:s32(shifted(m, how, n), a) => RSBrs(a, m, how, n);

select abs: G_ABS:s32(x) => SUBrs(EORrs(x, x, asr, 31), x, asr, 31);

// ---- Logic

for (name, G, I) in [(and, G_AND, AND), (or, G_OR, ORR), (xor, G_XOR, EOR)] {
    select name: G:s32(a, b) => I#rr(a, b);
    select name#_imm: G:s32(a, const k) => I#ri(a, k);
    select name#_shifted: G:s32(a, shifted(m, how, n)) => I#rs(a, m, how, n);
}
for (name, G, I) in [(and, G_AND, BIC), (or, G_OR, ORN)] {
    select name#_not over name#_shifted: G:s32(a, not(b)) => I#rr(a, b);
    select name#_inverted_imm: G:s32(a, const k) if !mod_imm(k) => I#ri(a, ~k);
    select name#_not_shifted: G:s32(a, not(shifted(m, how, n))) => I#rs(a, m, how, n);
}
select not over xor_imm: G_XOR:s32(x, -1) => MVNr(x);
select not_shifted: G_XOR:s32(shifted(m, how, n), -1) => MVNs(m, how, n);
