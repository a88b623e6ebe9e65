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
        asm  "{name}.w {d}, {a}, {b}"
        bits 1110101 code:4 0 a:4  0000 d:4 0000 b:4
        does d = value  commutes a, b
    }
    inst I#S#rr(out d: GPR, out flags: Flags, a: GPR, b: GPR) {
        asm  "{name}s.w {d}, {a}, {b}"
        bits 1110101 code:4 1 a:4  0000 d:4 0000 b:4
        does { d = value; flags = status }  commutes a, b
    }
}
for (I, name, code, _, value, status) in ordered_operations {
    inst I#rr(out d: GPR, a: GPR, b: GPR) {
        asm  "{name}.w {d}, {a}, {b}"
        bits 1110101 code:4 0 a:4  0000 d:4 0000 b:4
        does d = value
    }
    inst I#S#rr(out d: GPR, out flags: Flags, a: GPR, b: GPR) {
        asm  "{name}s.w {d}, {a}, {b}"
        bits 1110101 code:4 1 a:4  0000 d:4 0000 b:4
        does { d = value; flags = status }
    }
}
for operations in [commuting_operations, ordered_operations], (I, name, code, First, value, status) in operations {
    inst I#ri(out d: GPR, a: First, b: mod_imm) {
        asm  "{name}.w {d}, {a}, #{b}"
        bits 11110 b[11] 0 code:4 0 a:4  0 b[10:8] d:4 b[7:0]
        does d = value
    }
    inst I#S#ri(out d: GPR, out flags: Flags, a: GPR, b: mod_imm) {
        asm  "{name}s.w {d}, {a}, #{b}"
        bits 11110 b[11] 0 code:4 1 a:4  0 b[10:8] d:4 b[7:0]
        does { d = value; flags = status }
    }
    inst I#rs(out d: GPR, a: GPR, m: GPR, how: Shift, n: shift_amount) {
        asm  "{name}.w {d}, {a}, {m}, {how} #{n}"
        bits 1110101 code:4 0 a:4  0 n[4:2] d:4 n[1:0] how:2 m:4
        does { let b = shift(m, how, n); d = value }
    }
    inst I#S#rs(out d: GPR, out flags: Flags, a: GPR, m: GPR, how: Shift, n: shift_amount) {
        asm  "{name}s.w {d}, {a}, {m}, {how} #{n}"
        bits 1110101 code:4 1 a:4  0 n[4:2] d:4 n[1:0] how:2 m:4
        does { let b = shift(m, how, n); d = value; flags = status }
    }
}

/// It also gives the address of a stack object.
inst ADDri12(out d: GPR, a: Base, b: uimm12) {
    asm  "addw {d}, {a}, #{b}"
    bits 11110 b[11] 100000 a:4  0 b[10:8] d:4 b[7:0]
    does d = a + b
}
inst SUBri12(out d: GPR, a: GPR_SP, b: uimm12) {
    asm  "subw {d}, {a}, #{b}"
    bits 11110 b[11] 101010 a:4  0 b[10:8] d:4 b[7:0]
    does d = a - b
}

inst MVNr(out d: GPR, m: GPR) { asm "mvn.w {d}, {m}"  bits 1110101 0011 0 1111  0000 d:4 0000 m:4  does d = ~m }
inst MVNs(out d: GPR, m: GPR, how: Shift, n: shift_amount) {
    asm  "mvn.w {d}, {m}, {how} #{n}"
    bits 1110101 0011 0 1111  0 n[4:2] d:4 n[1:0] how:2 m:4
    does d = ~shift(m, how, n)
}

for (I, name, code, addend) in [(ADC, "adc", 0b1010, b), (SBC, "sbc", 0b1011, ~b)] {
    inst I#rr(out d: GPR, a: GPR, b: GPR, carry: Flags) {
        asm  "{name}.w {d}, {a}, {b}"
        bits 1110101 code:4 0 a:4  0000 d:4 0000 b:4
        does d = a + addend + zext(carry[1], 32)
    }
    inst I#ri(out d: GPR, a: GPR, b: mod_imm, carry: Flags) {
        asm  "{name}.w {d}, {a}, #{b}"
        bits 11110 b[11] 0 code:4 0 a:4  0 b[10:8] d:4 b[7:0]
        does d = a + addend + zext(carry[1], 32)
    }
    inst I#rs(out d: GPR, a: GPR, m: GPR, how: Shift, n: shift_amount, carry: Flags) {
        asm  "{name}.w {d}, {a}, {m}, {how} #{n}"
        bits 1110101 code:4 0 a:4  0 n[4:2] d:4 n[1:0] how:2 m:4
        does { let b = shift(m, how, n); d = a + addend + zext(carry[1], 32) }
    }
    inst I#S#rr(out d: GPR, out flags: Flags, a: GPR, b: GPR, carry: Flags) {
        asm  "{name}s.w {d}, {a}, {b}"
        bits 1110101 code:4 1 a:4  0000 d:4 0000 b:4
        does { d = a + addend + zext(carry[1], 32); flags = carry_flags(a, addend, carry[1]) }
    }
    inst I#S#ri(out d: GPR, out flags: Flags, a: GPR, b: mod_imm, carry: Flags) {
        asm  "{name}s.w {d}, {a}, #{b}"
        bits 11110 b[11] 0 code:4 1 a:4  0 b[10:8] d:4 b[7:0]
        does { d = a + addend + zext(carry[1], 32); flags = carry_flags(a, addend, carry[1]) }
    }
}
