// What start-up code and operating systems use.

for (name, code, level) in [("svc", 0b000, 1), ("hvc", 0b000, 2), ("smc", 0b000, 3), ("hlt", 0b010, 0)] {
    form(k: uimm16) { asm "{name} #{k}"  bits 1101 0100 code:3 k:16 000 level:2 }
}
form(k: uimm16) { asm "udf #{k}"  bits (0):16 k:16 }

// ---- Barriers and hints

imm uimm7: 64 range 0..128;
form(k: uimm7) { asm "hint #{k}"  bits (0xd5032):20 k:7 11111 }
for (text, number) in [("csdb", 20), ("paciasp", 25), ("autiasp", 29), ("bti", 32), ("bti c", 34), ("bti j", 36), ("bti jc", 38)] {
    syntax { alias "{text}": "hint #{number}"; }
}
for (option, code) in [
    ("sy", 15), ("st", 14), ("ld", 13), ("ish", 11), ("ishst", 10), ("ishld", 9), ("nsh", 7), ("nshst", 6), ("nshld", 5),
    ("osh", 3), ("oshst", 2), ("oshld", 1),
], name in ["dsb", "dmb"] {
    syntax { alias "{name} {option}": "{name} #{code}"; }
}
syntax { alias "isb", "isb sy": "isb #15"; }

// ---- The processor's state

for (name, op1, op2, most) in [("spsel", 0, 5, 1), ("daifset", 3, 6, 15), ("daifclr", 3, 7, 15)] {
    form(k: uimm4) { asm "msr {name}, #{k}"  bits 1101 0101 000 00 op1:3 0100 k:4 op2:3 11111  requires k <= most }
}
for Group in [ReadWrite, WriteOnly, FloatControl, FloatStatus] {
    form(r: Group) { asm "msr {r}, xzr"  bits 1101 0101 000 r:16 11111 }
}

// ---- Caches and translation

form(op1: uimm3, crn: uimm4, crm: uimm4, op2: uimm3, t: OrZero) {
    asm  "sys #{op1}, c{crn}, c{crm}, #{op2}, x{t}"
    bits 1101 0101 0000 1 op1:3 crn:4 crm:4 op2:3 t:5
}
for (text, op1, crn, crm, op2) in [
    ("ic ivau", 3, 7, 5, 1), ("dc ivac", 0, 7, 6, 1), ("dc isw", 0, 7, 6, 2), ("dc csw", 0, 7, 10, 2), ("dc cisw", 0, 7, 14, 2),
    ("dc zva", 3, 7, 4, 1), ("dc cvac", 3, 7, 10, 1), ("dc cvau", 3, 7, 11, 1), ("dc civac", 3, 7, 14, 1),
    ("at s1e1r", 0, 7, 8, 0), ("at s1e1w", 0, 7, 8, 1), ("at s1e0r", 0, 7, 8, 2), ("at s1e0w", 0, 7, 8, 3),
    ("tlbi vae1", 0, 8, 7, 1), ("tlbi aside1", 0, 8, 7, 2), ("tlbi vaae1", 0, 8, 7, 3), ("tlbi vale1", 0, 8, 7, 5),
    ("tlbi vae1is", 0, 8, 3, 1), ("tlbi aside1is", 0, 8, 3, 2), ("tlbi vaae1is", 0, 8, 3, 3), ("tlbi vale1is", 0, 8, 3, 5),
] {
    syntax { alias "{text}, {t}": "sys #{op1}, c{crn}, c{crm}, #{op2}, {t}"; }
}
for (text, op1, crn, crm, op2) in [
    ("ic ialluis", 0, 7, 1, 0), ("ic iallu", 0, 7, 5, 0), ("tlbi vmalle1", 0, 8, 7, 0), ("tlbi vmalle1is", 0, 8, 3, 0),
    ("tlbi alle1", 4, 8, 7, 4), ("tlbi alle1is", 4, 8, 3, 4), ("tlbi alle2", 4, 8, 7, 0), ("tlbi alle2is", 4, 8, 3, 0),
    ("tlbi alle3", 6, 8, 7, 0), ("tlbi alle3is", 6, 8, 3, 0),
] {
    syntax { alias "{text}": "sys #{op1}, c{crn}, c{crm}, #{op2}, xzr"; }
}
