// Addition, subtraction and logic.

for (S, r, sf, N, T, Int) in sizes {
    for (I, name, code, value) in [
        (ADD, "add", 0b00_01011_0, a + b), (SUB, "sub", 0b10_01011_0, a - b),
        (AND, "and", 0b00_01010_0, a & b), (ORR, "orr", 0b01_01010_0, a | b), (EOR, "eor", 0b10_01010_0, a ^ b),
        (BIC, "bic", 0b00_01010_1, a & ~b), (ORN, "orn", 0b01_01010_1, a | ~b), (EON, "eon", 0b10_01010_1, a ^ ~b),
    ] {
        inst I#S#rr(out d: GPR, a: GPR, b: GPR) {
            asm  "{name} {r}{#d}, {r}{#a}, {r}{#b}"
            bits sf:1 code[7:1] 00 code[0] b:5 000000 a:5 d:5
            does d = gpr(value, N)
        }
        inst I#S#rs(out d: GPR, a: GPR, m: GPR, how: Shift, n: S#_bit) {
            asm  "{name} {r}{#d}, {r}{#a}, {r}{#m}, {how} #{n}"
            bits sf:1 code[7:1] how:2 code[0] m:5 n:6 a:5 d:5
            does { let b = zext(shift(zext(m, N), how, n), 64); d = gpr(value, N) }
        }
    }
    for (I, name, code, value) in [(NEG, "neg", 0b10_01011_0, -m), (MVN, "mvn", 0b01_01010_1, ~m)] {
        inst I#S(out d: GPR, m: GPR) {
            asm  "{name} {r}{#d}, {r}{#m}"
            bits sf:1 code[7:1] 00 code[0] m:5 000000 11111 d:5
            does d = gpr(value, N)
        }
    }
    for (I, name, code, value) in [(AND, "and", 0b00, a & b), (ORR, "orr", 0b01, a | b), (EOR, "eor", 0b10, a ^ b)] {
        inst I#S#ri(out d: GPR, a: GPR, b: S#_bitmask) {
            asm  "{name} {r}{#d}, {r}{#a}, #{b}"
            bits sf:1 code:2 100100 b:13 a:5 d:5
            does d = gpr(value, N)
        }
    }
}

for (I, name, code, First, value) in [(ADD, "add", 0, Base, a + b), (SUB, "sub", 1, GPR_SP, a - b)] {
    inst I#Wri(out d: GPR, a: GPR, b: add_imm) {
        asm  "{name} w{#d}, w{#a}, #{b}"
        bits 0 code:1 0 100010 b:13 a:5 d:5
        does d = gpr(value, 32)
    }
    inst I#Xri(out d: GPR, a: First, b: add_imm) { asm "{name} {d}, {a}, #{b}"  bits 1 code:1 0 100010 b:13 a:5 d:5  does d = value }
    for (S, r, sf, N, _, _) in sizes {
        inst I#S#rx(out d: GPR, a: GPR, m: GPR, how: Extend, n: extend_shift) {
            asm  "{name} {r}{#d}, {r}{#a}, w{#m}, {how} #{n}"
            bits sf:1 code:1 0 01011 001 m:5 (extend_code(how)):3 n:3 a:5 d:5
            does { let b = extend(m, how) << n; d = gpr(value, N) }
        }
    }
}
for (I, Carrying, name, carrying, code, addend) in [(ADDS, ADC, "adds", "adc", 0, b), (SUBS, SBC, "subs", "sbc", 1, ~b)] {
    inst I#X(out d: GPR, out flags: Flags, a: GPR, b: GPR) {
        asm  "{name} {d}, {a}, {b}"
        bits 1 code:1 1 01011 000 b:5 000000 a:5 d:5
        does { d = a + addend + code; flags = carry_flags(a, addend, code) }
    }
    inst Carrying#X(out d: GPR, a: GPR, b: GPR, carry: Flags) {
        asm  "{carrying} {d}, {a}, {b}"
        bits 1 code:1 0 11010000 b:5 000000 a:5 d:5
        does d = a + addend + zext(carry[1], 64)
    }
}

// ---- Addition and subtraction

pattern W_sum(a, b) { G_ADD:s32(a, b); }
pattern X_sum(a, b) { G_ADD:s64(a, b); G_PTR_ADD(a, b); }

for (S, _, _, _, _, Int) in sizes {
    select add: S#_sum(a, b) => ADD#S#rr(a, b);
    select add_imm: S#_sum(a, const k) => ADD#S#ri(a, k);
    select add_negative_imm: S#_sum(a, const k) if k < 0 => SUB#S#ri(a, -k);
    select add_shifted: S#_sum(a, shifted(m, how, n)) => ADD#S#rs(a, m, how, n);
    select add_extended over add_imm, add_negative_imm, add_shifted: S#_sum(a, S#_extended(m, how)) => ADD#S#rx(a, m, how, 0);
    select add_scaled: S#_sum(a, G_SHL(S#_extended(m, how), const n)) => ADD#S#rx(a, m, how, n);

    select sub: G_SUB:Int(a, b) => SUB#S#rr(a, b);
    select sub_imm over negate: G_SUB:Int(a, const k) => SUB#S#ri(a, k);
    select sub_shifted: G_SUB:Int(a, shifted(m, how, n)) => SUB#S#rs(a, m, how, n);
    select sub_extended over negate: G_SUB:Int(a, S#_extended(m, how)) => SUB#S#rx(a, m, how, 0);
    select negate: G_SUB:Int(0, m) => NEG#S(m);
}
select add_negated over add_shifted, add_extended: G_PTR_ADD(a, G_SUB(0, b)) => SUBXrr(a, b);
select add_pair: G_ADD_PAIR:s64(al, ah, bl, bh) => { let (low, carry) = ADDSX(al, bl); (low, ADCX(ah, bh, carry)) };
select sub_pair: G_SUB_PAIR:s64(al, ah, bl, bh) => { let (low, carry) = SUBSX(al, bl); (low, SBCX(ah, bh, carry)) };

// ---- Logic

for (S, T) in [(W, in_word), (X, s64)], (name, G, I, Inverting) in [(and, G_AND, AND, BIC), (or, G_OR, ORR, ORN), (xor, G_XOR, EOR, EON)] {
    select name: G:T(a, b) => I#S#rr(a, b);
    select name#_not over name#_shifted: G:T(a, not(b)) => Inverting#S#rr(a, b);
}
for (S, _, _, _, _, Int) in sizes {
    for (name, G, I) in [(and, G_AND, AND), (or, G_OR, ORR), (xor, G_XOR, EOR)] {
        select name#_imm: G:Int(a, const k) => I#S#ri(a, k);
        select name#_shifted: G:Int(a, shifted(m, how, n)) => I#S#rs(a, m, how, n);
    }
    select not: G_XOR:Int(x, -1) => MVN#S(x);
}
select not_truth: G_XOR:s1(x, -1) => EORWri(x, 1);

role add: ADDXri;
role subtract: SUBXri;
