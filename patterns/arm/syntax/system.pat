// What start-up code and the ports of operating systems use.

// ---- Exceptions

form(k: uimm16) { asm "udf{?} #{k}"  bits (0xf7f):12 k[15:12]  1010 k[11:0] }
form(k: uimm4) { asm "smc{?} #{k}"  bits (0xf7f):12 k:4  (0x8000):16  needs a_profile }
form(k: uimm16) { asm "hvc #{k}"  bits (0xf7e):12 k[15:12]  1000 k[11:0]  needs virtualization }
syntax {
    alias "swi{?} {k}": "svc{?} {k}";
    alias "bkpt": "bkpt #0";
    alias "udf{?}": "udf{?} #0";
    alias "eret", "movs pc, lr": "subs pc, lr, #0";
}
for (mode, code) in [("db", 0b00), ("ia", 0b11)], (mark, moves) in [("", 0), ("!", 1)] {
    form(k: bit_position) {
        asm  "srs{mode}{?} sp{mark}, #{k}"
        bits 1110 100 code:2 0 moves:1 0 1101  1100 0000 000 k:5  needs a_profile
    }
    form(base: GPR_SP) {
        asm  "rfe{mode}{?} {base}{mark}"
        bits 1110 100 code:2 0 moves:1 1 base:4  (0xc000):16  is terminator  needs a_profile
    }
}

// ---- Masking interrupts

for (name, masks) in [("cpsie", 0), ("cpsid", 1)] {
    for (which, code) in [("f", 0b001), ("if", 0b011), ("fi", 0b011)] {
        form() { asm "{name} {which}"  bits 1011 0110 011 masks:1 0 code:3 }
    }
    for (which, code) in [("a", 0b100), ("ai", 0b110), ("af", 0b101), ("aif", 0b111)] {
        form() { asm "{name} {which}"  bits 1011 0110 011 masks:1 0 code:3  needs a_profile }
    }
    for (which, code) in [("i", 0b010), ("f", 0b001), ("if", 0b011), ("aif", 0b111)] {
        form(mode: bit_position) {
            asm  "{name} {which}, #{mode}"
            bits (0xf3af):16  1000 01 masks:1 1 code:3 mode:5  needs a_profile
        }
    }
}
form(mode: bit_position) { asm "cps #{mode}"  bits (0xf3af):16  1000 0001 000 mode:5  needs a_profile }

// ---- Barriers and hints

for (option, code) in [("sy", 15), ("st", 14), ("ish", 11), ("ishst", 10), ("nsh", 7), ("nshst", 6), ("osh", 3), ("oshst", 2)] {
    syntax {
        alias "dsb {option}": "dsb #{code}";
        alias "dmb {option}": "dmb #{code}";
    }
}
syntax {
    alias "dsb": "dsb #15";
    alias "dmb": "dmb #15";
    alias "isb", "isb sy": "isb #15";
    alias "ssbb": "dsb #0";
    alias "pssbb": "dsb #4";
}
form(hint: Hint) { asm "{hint}"  bits (0xf3af80):24 hint:8 }
form() { asm "csdb{?}"  bits (0xf3af8014):32 }
for (text, code) in [("bti", 0x0f), ("pacbti r12, lr, sp", 0x0d), ("pac r12, lr, sp", 0x1d), ("aut r12, lr, sp", 0x2d)] {
    form() { asm "{text}"  bits (0xf3af80):24 code:8  needs v8_1m }
}

// ---- Coprocessors, and the state of the floating-point unit

form(p: uimm4, op1: uimm3, crn: uimm4, crm: uimm4, op2: uimm3) {
    asm  "mrc p{p}, #{op1}, APSR_nzcv, c{crn}, c{crm}, #{op2}"
    bits 1110 1110 op1:3 1 crn:4  1111 p:4 op2:3 1 crm:4
}
for name in ["mcr", "mrc"] {
    syntax { alias "{name} {p}, {op}, {t}, {n}, {m}": "{name} {p}, {op}, {t}, {n}, {m}, #0"; }
}
form() { asm "vmrs{?} APSR_nzcv, fpscr"  bits (0xeef1fa10):32  needs fp32 }
form(d: GPR) { asm "vmrs {d}, mvfr2"  bits (0xeef5):16  d:4 (0xa10):12  needs fp_armv8 }
for (name, code, unit) in [("fpscr_nzcvqc", 2, v8_1m), ("vpr", 12, mve), ("fpcxtns", 14, v8_1m), ("fpcxts", 15, v8_1m)] {
    form(d: GPR) { asm "vmrs {d}, {name}"  bits (0xeef):12 code:4  d:4 (0xa10):12  needs unit }
    form(m: GPR) { asm "vmsr {name}, {m}"  bits (0xeee):12 code:4  m:4 (0xa10):12  needs unit }
}

// ---- These may stand in an IT block, though the compiler never puts them there

for name in [
    "mrs", "msr", "vmrs", "vmsr", "mcr", "mrc", "mcrr", "mrrc", "dsb", "dmb", "isb", "tt", "ttt", "tta", "ttat",
    "bxns", "blxns", "vlstm", "vlldm",
] {
    syntax { alias "{name}{?} {operands...}": "{name} {operands}"; }
}
for name in ["nop", "yield", "wfe", "wfi", "sev", "dsb", "dmb", "isb"] { syntax { alias "{name}{?}": "{name}"; } }
