// Moves, arithmetic and logic.

list flag_settings = [("", 0), ("s", 1)];
// The shifts that are encoded as if by zero.
list odd_shifts = [("lsr #32", 0b01), ("asr #32", 0b10), ("rrx", 0b11)];

// ---- Moves

form(d: GPR_SP, m: GPR_SP) { asm "mov{?} {d}, {m}"  bits (0xea4f):16  0000 d:4 0000 m:4  requires d != sp || m != sp }
for (name, code) in [("mov", 0b0010), ("mvn", 0b0011)] {
    form(d: GPR, k: mod_imm) { asm "{name}s{?} {d}, #{k}"  bits 11110 k[11] 0 code:4 1 1111  0 k[10:8] d:4 k[7:0] }
    form(d: GPR, m: GPR) { asm "{name}s{?} {d}, {m}"  bits 1110101 code:4 1 1111  0000 d:4 0000 m:4 }
    for (s, S) in flag_settings, (shift, how) in odd_shifts {
        form(d: GPR, m: GPR) { asm "{name}{s}{?} {d}, {m}, {shift}"  bits 1110101 code:4 S:1 1111  0000 d:4 00 how:2 m:4 }
    }
}
form(d: GPR, m: GPR, how: Shift, n: shift_amount) {
    asm  "mvns{?} {d}, {m}, {how} #{n}"
    bits (0xea7f):16  0 n[4:2] d:4 n[1:0] how:2 m:4
}

// ---- The stack pointer and the program counter as operands

for (name, test, code, plain) in [("add", "cmn", 0b1000, 0b00000), ("sub", "cmp", 0b1101, 0b01010)] {
    for (s, S) in flag_settings {
        form(d: GPR_SP, k: mod_imm) {
            asm  "{name}{s}{?} {d}, sp, #{k}"
            bits 11110 k[11] 0 code:4 S:1 1101  0 k[10:8] d:4 k[7:0]
        }
        form(d: GPR_SP, m: GPR) { asm "{name}{s}{?} {d}, sp, {m}"  bits 1110101 code:4 S:1 1101  0000 d:4 0000 m:4 }
        form(d: GPR_SP, m: GPR, how: Shift, n: shift_amount) {
            asm  "{name}{s}{?} {d}, sp, {m}, {how} #{n}"
            bits 1110101 code:4 S:1 1101  0 n[4:2] d:4 n[1:0] how:2 m:4
            requires d != sp || how == Shift.lsl && n < 4
        }
    }
    form(d: GPR, k: uimm12) { asm "{name}w{?} {d}, pc, #{k}"  bits 11110 k[11] 1 plain:5 1111  0 k[10:8] d:4 k[7:0] }
    form(k: mod_imm) { asm "{test}{?} sp, #{k}"  bits 11110 k[11] 0 code:4 1 1101  0 k[10:8] 1111 k[7:0] }
    form(m: GPR) { asm "{test}{?} sp, {m}"  bits 1110101 code:4 1 1101  0000 1111 0000 m:4 }
}

// ---- Shifted registers

list carrying_operations = [(ADC, "adc", 0b1010, GPR, 0, 0), (SBC, "sbc", 0b1011, GPR, 0, 0)];
for (_, name, code, _, _, _) in carrying_operations {
    form(d: GPR, a: GPR, m: GPR, how: Shift, n: shift_amount) {
        asm  "{name}s{?} {d}, {a}, {m}, {how} #{n}"
        bits 1110101 code:4 1 a:4  0 n[4:2] d:4 n[1:0] how:2 m:4
    }
}
for operations in [commuting_operations, ordered_operations, carrying_operations], (_, name, code, _, _, _) in operations,
    (s, S) in flag_settings, (shift, how) in odd_shifts
{
    form(d: GPR, a: GPR, m: GPR) { asm "{name}{s}{?} {d}, {a}, {m}, {shift}"  bits 1110101 code:4 S:1 a:4  0000 d:4 00 how:2 m:4 }
}
for (name, code) in [("cmp", 0b1101), ("cmn", 0b1000), ("tst", 0b0000), ("teq", 0b0100)], (shift, how) in odd_shifts {
    form(a: GPR, m: GPR) { asm "{name}{?} {a}, {m}, {shift}"  bits 1110101 code:4 1 a:4  0000 1111 00 how:2 m:4 }
}
for (_, _, name, size, code, _) in extensions {
    form(d: GPR, m: GPR, n: rotation) {
        asm  "{name}{size}{?} {d}, {m}, ror #{n}"
        bits 1111 1010 0 code:3 1111  1111 d:4 10 n[4:3] m:4  requires n != 0
    }
}
form(d: GPR, a: GPR, m: GPR) { asm "pkhtb{?} {d}, {a}, {m}, asr #32"  bits 1110 1010 1100 a:4  0000 d:4 0010 m:4  needs dsp }

// ---- Multiplications that no rule uses

for (name, code, low_bits) in [("smmls", 0b110, 0), ("smmlsr", 0b110, 1)] {
    form(d: GPR, a: GPR, b: GPR, c: GPR) {
        asm  "{name}{?} {d}, {a}, {b}, {c}"
        bits 1111 1011 0 code:3 a:4  c:4 d:4 low_bits:4 b:4  needs dsp
    }
}
for (name, code, low_bits) in [("umaal", 0b110, 0b0110), ("smlaltb", 0b100, 0b1010)] {
    form(low: GPR, high: GPR, a: GPR, b: GPR) {
        asm  "{name}{?} {low}, {high}, {a}, {b}"
        bits 1111 1011 1 code:3 a:4  low:4 high:4 low_bits:4 b:4  requires low != high  needs dsp
    }
}

// ---- Other spellings

// The 16-bit forms name their result once.
for name in ["add", "sub", "and", "eor", "orr", "bic", "adc", "sbc", "lsl", "lsr", "asr", "ror"] {
    syntax { alias "{name}{s?} {d}, {d}, {m}": "{name}{s?}.n {d}, {m}"; }
}
for name in ["and", "eor", "orr", "adc"] { syntax { alias "{name}{s?} {d}, {m}, {d}": "{name}{s?}.n {d}, {m}"; } }
syntax {
    alias "add{?} {d}, {d}, {m}", "add{?} {d}, {m}, {d}": "add{?}.n {d}, {m}";
    alias "sub{?} sp, sp, {k}": "sub{?}.n sp, {k}";
    alias "mul{s?} {d}, {d}, {m}", "muls {d}, {m}": "mul{s?}.n {d}, {m}, {d}";
    alias "mul{?} {d}, {m}": "mul{?} {d}, {m}, {d}";
    alias "cpy{?} {d}, {m}": "mov{?} {d}, {m}";
    alias "{any} {operands...}, lsl #0", "{any} {operands...}, ror #0": "{any} {operands}";
    alias "pkhbt{?} {d}, {a}, {m}": "pkhbt{?} {d}, {a}, {m}, lsl #0";
    alias "pkhtb{?} {d}, {a}, {m}": "pkhbt{?} {d}, {m}, {a}, lsl #0";
}
for (s, _) in flag_settings {
    for name in ["add", "sub", "rsb", "and", "eor", "orr", "orn", "bic", "adc", "sbc", "lsl", "lsr", "asr", "ror"] {
        syntax { alias "{name}{s}{?} {d}, {rest...}": "{name}{s}{?} {d}, {d}, {rest}"; }
    }
    for name in ["lsl", "lsr", "asr", "ror"] {
        syntax { alias "mov{s}{?} {d}, {m}, {name} {n}": "{name}{s}{?} {d}, {m}, {n}"; }
    }
    syntax {
        alias "lsl{s}{?} {d}, {m}, #0": "mov{s}{?} {d}, {m}";
        alias "lsr{s}{?} {d}, {m}, #32": "mov{s}{?} {d}, {m}, lsr #32";
        alias "asr{s}{?} {d}, {m}, #32": "mov{s}{?} {d}, {m}, asr #32";
        alias "rrx{s}{?} {d}, {m}": "mov{s}{?} {d}, {m}, rrx";
        alias "neg{s}{?} {d}, {m}": "rsb{s}{?} {d}, {m}, #0";
    }

    // A number that does not fit may fit the opposite operation.
    for (one, other, sign) in [("add", "sub", "-"), ("and", "bic", "~"), ("orr", "orn", "~"), ("adc", "sbc", "~")],
        (from, to) in [(one, other), (other, one)]
    {
        syntax { alias "{from}{s}{?} {d}, {a}, #{k}": "{to}{s}{?}.w {d}, {a}, #{sign}({k})"; }
    }
    syntax {
        alias "mov{s}{?} {d}, #{k}": "mvn{s}{?} {d}, #~({k})";
        alias "mvn{s}{?} {d}, #{k}": "mov{s}{?}.w {d}, #~({k})";
    }
}
for (from, to, test, opposite_test) in [("add", "sub", "cmn", "cmp"), ("sub", "add", "cmp", "cmn")] {
    syntax {
        alias "{from}{?} {d}, {a}, #{k}": "{from}w{?} {d}, {a}, #{k}";
        alias "{from}w{?} {d}, {a}, #{k}": "{to}w{?} {d}, {a}, #-({k})";
        alias "{test}{?} {a}, #{k}": "{opposite_test}{?}.w {a}, #-({k})";
    }
}
syntax { alias "mov{?} {d}, #{k}": "movw{?} {d}, #{k}"; }
for name in ["sdiv", "udiv"] { syntax { alias "{name}{?} {d}, {m}": "{name}{?} {d}, {d}, {m}"; } }
for x in ["s", "u"], name in ["xtab", "xtah", "xtab16", "xtb16"] {
    syntax { alias "{x}{name}{?} {operands...}": "{x}{name}{?} {operands}, ror #0"; }
}
